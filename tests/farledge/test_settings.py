import json
import ssl
import subprocess
import sys

import pytest
from django.db import connection

from farledge.environment import Environment
from farledge.notifications.tls import trusting
from tests.demo import Demo
from tests.mocks import mock_mail
from tests.site import ROOT, Site, certify_localhost


def setting(site, name):
    code = f"from django.conf import settings; print(settings.{name})"
    return site.run("shell", "--no-imports", "-c", code).stdout.strip()


def read(method, value):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VARIABLE", value)
        environment = Environment()
        return getattr(environment, method)("VARIABLE"), environment.faults


@pytest.mark.process
def test_a_secret_key_may_begin_with_a_dollar(tmp_path):
    assert setting(Site(tmp_path, FARLEDGE_SECRET_KEY="$ecret"), "SECRET_KEY") == "$ecret"


@pytest.mark.parametrize(
    "password", ["hun/ter2", "hun?ter2", "hun[ter2", "12/hunter", "12?hun=ter", "a@hun?ter"]
)
@pytest.mark.parametrize(
    ("method", "address"),
    [("database", "postgres://me:{}@127.0.0.1/db"), ("mail", "smtp://me:{}@127.0.0.1:25")],
)
def test_a_password_that_breaks_its_address_is_a_fault_with_a_hint(method, address, password):
    settings, (fault,) = read(method, address.format(password))
    assert "%2F" in fault.hint
    assert "hun" not in f"{settings} {fault}"


@pytest.mark.process
@pytest.mark.parametrize("words", [["serve"], ["migrate"], ["demo"], ["check"]])
def test_every_command_names_a_bad_setting_and_prints_no_secret(tmp_path, words):
    site = Site(tmp_path, DATABASE_URL="postgres://me:hun/ter2@127.0.0.1/db")
    said = site.run(*words, ok=False).stderr
    assert "DATABASE_URL has a port or a password that cannot be read" in said
    assert "hun" not in said
    assert "ter2" not in said
    assert "HINT" in said if words == ["check"] else said.count("\n") == 1
    assert not list(tmp_path.glob("*.sqlite3"))


@pytest.mark.parametrize(
    ("method", "value", "expected"),
    [
        ("hosts", "a.example, B.example,", ["a.example", "b.example"]),
        ("flag", " Yes ", True),
        ("site", "HTTPS://Jump.Example.org/", "https://jump.example.org"),
        ("site", "https://Würfel.example:8443", "https://xn--wrfel-kva.example:8443"),
        ("hosts", "straße.example", ["xn--strae-oqa.example"]),
        ("origins", "https://würfel.example/", ["https://xn--wrfel-kva.example"]),
    ],
)
def test_settings_as_people_type_them(method, value, expected):
    assert read(method, value) == (expected, [])


@pytest.mark.parametrize(
    ("method", "value", "hint"),
    [
        ("hosts", "http://a.example", "no http://"),
        ("flag", "ture", "true or false"),
        ("site", "https://me:hunter@a.example", "should look like"),
        ("site", "https://a.example:port", "should look like"),
        ("origins", "chat.example.org", "https://chat.example.org"),
        ("database", "mysql://me:hunter@127.0.0.1/db", "postgres://"),
        ("mail", "smtp+tls://me:hunter@127.0.0.1:465", "smtps://"),
        ("database", "sqlite://", "Leave it unset"),
        ("mail", "smtp://", "smtp+tls://"),
        ("mail", "mail.example.org", "smtp+tls://"),
    ],
)
def test_a_bad_setting_says_what_to_write(method, value, hint):
    _, (fault,) = read(method, value)
    assert hint in fault.hint
    assert "hunter" not in str(fault)


@pytest.mark.parametrize(
    ("address", "port", "protocol"),
    [("smtps://h", 465, "SSL"), ("smtps://h:2465", 2465, "SSL"), ("smtps://h:587", 587, "TLS")],
)
def test_smtps_is_tls_from_the_start_except_on_a_port_for_starttls(address, port, protocol):
    settings, _ = read("mail", address)
    used = [name for name in ("SSL", "TLS") if settings.get(f"EMAIL_USE_{name}")]
    assert (settings["EMAIL_PORT"], used) == (port, [protocol])


@pytest.mark.parametrize(
    ("address", "port", "is_tls"),
    [
        ("smtp://me:pw@mail.example:587", 587, True),
        ("smtp://me:pw@mail.example:25?EMAIL_USE_TLS=0", 25, True),
        ("smtp://me:pw@127.example", 587, True),
        ("smtp+tls://mail.example", 587, True),
        ("smtp://me:pw@localhost:1025", 1025, False),
        ("smtp://me:pw@[::1]:25", 25, False),
        ("smtp://mail.example:25", 25, False),
    ],
)
def test_a_mail_password_leaves_this_machine_only_under_tls(address, port, is_tls):
    settings, _ = read("mail", address)
    assert (settings["EMAIL_PORT"], bool(settings.get("EMAIL_USE_TLS"))) == (port, is_tls)


@pytest.mark.process
def test_mail_goes_by_smtps_to_a_server_that_the_system_trusts(tmp_path):
    certificate, key = certify_localhost(tmp_path)
    (context := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)).load_cert_chain(
        certificate, key
    )
    send = "from django.core.mail import send_mail; send_mail('Hi', 'There', None, ['pat@a.test'])"
    with mock_mail(ssl_context=context) as mailbox:
        mail = {"FARLEDGE_MAIL_URL": f"smtps://localhost:{mailbox.port}"}
        site = Site(tmp_path / "site", FARLEDGE_URL="http://localhost", **mail)
        assert "CERTIFICATE_VERIFY_FAILED" in site.run("shell", "-c", send, ok=False).stderr
        site.env["SSL_CERT_FILE"] = str(certificate)
        site.run("shell", "-c", send)
    assert mailbox.text_to("pat").strip() == "There"


def test_a_hash_needs_escaping_only_in_a_password_for_mail():
    assert read("database", "postgres://me:hun#ter@127.0.0.1/db")[0]["PASSWORD"] == "hun#ter"
    assert "%23" in read("mail", "smtp://me:hun#ter@127.0.0.1")[1][0].hint


def test_a_setting_may_name_another_variable(monkeypatch):
    monkeypatch.setenv("OTHER", "postgres://127.0.0.1/db?user=me@example.org")
    settings, faults = read("database", "$OTHER")
    assert (settings["NAME"], faults) == ("db", [])


@pytest.mark.process
def test_a_useless_host_is_only_a_warning(tmp_path):
    site = Site(tmp_path, FARLEDGE_HOSTS="jump.test:8000,jump.test")
    assert "no http:// and no port" in site.run("demo").stderr


def test_an_escaped_password_is_read():
    settings, faults = read("database", "postgres://me:a%2Fb%23@127.0.0.1/db")
    assert (settings["PASSWORD"], faults) == ("a/b#", [])


def test_there_are_root_certificates_where_the_system_has_none(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    assert not ssl.create_default_context().get_ca_certs()
    context = trusting.__wrapped__()
    assert context.get_ca_certs()
    assert context.check_hostname


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has its own setting.")
def test_sqlite_asks_macos_to_flush_the_drive(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)


@pytest.mark.process
def test_a_history_is_ascii_and_verifies_as_powershell_saves_it(tmp_path):
    demo, name = Demo(site := Site(tmp_path / "site")), "Éowyn \N{DRAGON}"
    with site.serving():
        demo.gm.post("/campaigns/1/characters", json={"name": name}).raise_for_status()
    history = site.run("history", 1).stdout
    assert history.isascii()
    assert json.dumps(name) in history
    (file := tmp_path / "history.jsonl").write_text(history, "utf-16", newline="\r\n")
    assert "The history holds" in site.run("verify", file, "--against", file).stdout
    second = [sys.executable, ROOT / "static/check_history.py", file]
    assert b"The history holds" in subprocess.check_output(second)


@pytest.mark.process
def test_no_command_relies_on_the_default_encoding(tmp_path):
    strict = {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "always::EncodingWarning"}
    site, said = Site(tmp_path / "site", **strict), ""
    for words in (["demo"], ["export", 1, "file"], ["import", "file"], ["backup", "copy"]):
        said += site.run(*words).stderr
    said += site.run("restore", "copy").stderr
    ours = [ROOT / package for package in ("farledge", "campaign", "jumps")]
    assert [folder for folder in ours if f"{folder}/" in said] == []
