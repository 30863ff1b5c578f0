import os
import re
import shutil
import ssl
import stat
import subprocess
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from ipaddress import ip_address

import httpx
import ifaddr
import psutil
import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaign.accounts.services import make_token
from farledge.commands import serve
from farledge.server import network
from tests.cast import client_for
from tests.conftest import need
from tests.demo import Demo
from tests.site import LOGS, LOOPBACK, ROOT, Site, certify_localhost, free_port, wait_for

NGINX = shutil.which("nginx", path="/usr/sbin:/usr/local/bin:/opt/homebrew/bin")
CADDY = shutil.which("caddy")
PUBLIC, PRIVATE = ["203.0.113.9", "93.184.216.34"], ["192.168.1.20", "10.1.2.3", "100.101.1.2"]


@pytest.mark.process
def test_the_deployment_check_is_clean(tmp_path):
    site = Site(tmp_path / "site", FARLEDGE_URL="https://jump.example.org")
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


@pytest.fixture
def adapters(monkeypatch):
    addresses = [ifaddr.IP(text, 24, "eth") for text in ("127.0.0.1", *PUBLIC, *PRIVATE)]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [ifaddr.Adapter("eth", "eth", addresses)])


def test_the_local_network_is_private_addresses_alone(db, adapters, monkeypatch):
    class Bound(str):
        def getsockname(self):
            return self, 8000

    monkeypatch.setattr(serve, "_bind", lambda address, port: Bound(address))
    assert serve._sockets_for(network.LAN, 8000) == ["127.0.0.1", *PRIVATE]
    said = f"{serve._greeting(network.LAN, 8000)} {network.names_for(network.LAN)}"
    assert [said.count(each) > 1 for each in PRIVATE] == [True] * 3
    assert [each for each in PUBLIC if each in said] == []


def test_only_a_host_that_is_named_serves_a_public_address(adapters):
    assert set(PUBLIC) < set(network.names_for("0.0.0.0"))
    assert network.names_for("127.0.0.1") == ["127.0.0.1"]


def test_a_computers_name_that_is_no_host_name_is_left_out(adapters, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "Gwen's MacBook")
    assert network.names_for(network.LAN) == PRIVATE


def test_a_server_for_the_local_network_does_not_listen_everywhere(empty_site):
    with empty_site.serving("--lan") as site:
        sockets = psutil.Process(site.process.pid).net_connections()
        listening = [ip_address(each.laddr.ip) for each in sockets if each.status == "LISTEN"]
    assert listening
    assert not any(each.is_unspecified or each.is_global for each in listening)


@pytest.mark.process
def test_the_database_and_its_journal_are_private_in_any_folder(tmp_path):
    def modes():
        return {stat.S_IMODE(path.stat().st_mode) for path in site.data.glob("farledge.sqlite3*")}

    (site := Site(tmp_path / "site")).data.chmod(0o755)
    with site.serving(umask=0o022):
        assert (modes(), len(list(site.data.glob("farledge.sqlite3*")))) == ({0o600}, 3)
        for path in site.data.glob("farledge.sqlite3*"):
            path.chmod(0o644)
        site.run("showmigrations")
        assert modes() == {0o600}


@pytest.mark.process
def test_an_export_is_private(tmp_path):
    Demo(Site(tmp_path / "site")).site.run("export", 1, file := tmp_path / "campaign.jsonl")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_host_with_accents_is_served_with_hsts_for_itself_alone(shared_site):
    as_proxied = {"Host": "xn--wrfel-kva.example", "X-Forwarded-Proto": "https"}
    with shared_site(FARLEDGE_URL="https://würfel.example").serving() as site:
        page = httpx.get(f"{site.url}/sign-in/", headers=as_proxied, **LOOPBACK)
        manifest = httpx.get(f"{site.url}/static/manifest.webmanifest", **LOOPBACK)
    assert (page.status_code, page.headers["Strict-Transport-Security"]) == (
        200,
        "max-age=31536000",
    )
    assert manifest.headers["Content-Type"] == "application/manifest+json"


def test_a_server_clears_sessions_that_have_expired(committed, server):
    gone, kept = (client_for(who).session.session_key for who in (committed.gm, committed.player))
    Session.objects.filter(pk=gone).update(expire_date=timezone.now() - timedelta(seconds=1))
    wait_for(lambda: [each.pk for each in Session.objects.all()] == [kept])


def from_the_manual(language, site):
    text = re.search(
        rf"```{language}\n(.*?)```", (ROOT / "docs/hosting/installing.md").read_text(), re.S
    )[1]
    return text.replace("127.0.0.1:8000", f"127.0.0.1:{site.port}")


@contextmanager
def running(command, folder, **options):
    LOGS.append(log := folder / "proxy.log")
    with log.open("w") as file, subprocess.Popen(command, stderr=file, **options) as proxy:
        try:
            yield
        finally:
            proxy.terminate()


@contextmanager
def nginx(folder, site, plain_port, secure_port):
    """Gives the certificate to trust."""
    need(NGINX, "No nginx. Get it with: apt install nginx-light")
    servers = from_the_manual("nginx", site)
    servers = servers.replace("listen 443", f"listen 127.0.0.1:{secure_port}")
    servers = servers.replace("listen 80", f"listen 127.0.0.1:{plain_port}")
    servers = servers.replace("/etc/letsencrypt/live/jump.example.org", str(folder))
    servers = servers.replace("//jump.example.org", f"//localhost:{secure_port}")
    assert "proxy_read_timeout 1h" in servers
    temporary = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {temporary} {servers} }}")
    certificate, _ = certify_localhost(folder)
    with running([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"], folder):
        yield certificate


@contextmanager
def caddy(folder, site, plain_port, secure_port):
    """It makes its own certificate for localhost, and is kept from installing its authority."""
    need(CADDY, "No Caddy. Get it with: apt install caddy")
    options = f"""{{
        admin off
        skip_install_trust
        http_port {plain_port}
        https_port {secure_port}
        default_bind 127.0.0.1
    }}
    """
    block = from_the_manual("caddyfile", site).replace("jump.example.org", "localhost")
    (folder / "Caddyfile").write_text(options + block)
    home = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    with running([CADDY, "run"], folder, cwd=folder, env=os.environ | home):
        wait_for(lambda: list(folder.glob("caddy/certificates/*/*/*.crt")))
        yield folder / "caddy/pki/authorities/local/root.crt"


@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_a_live_roll_through_the_manuals_proxy(committed, shared_site, tmp_path, proxy):
    plain_port, secure_port = free_port(), free_port()
    site = shared_site(FARLEDGE_URL=(origin := f"https://localhost:{secure_port}"))
    user, jump = committed.player.user, committed.ask()
    user.password = PBKDF2PasswordHasher().encode("correct horse", "salt", iterations=1)
    user.save()
    as_gm = {"Authorization": f"Bearer {make_token(user=committed.gm.user, name='bot')}"}
    with site.serving(), proxy(tmp_path, site, plain_port, secure_port) as certificate:
        trust = ssl.create_default_context(cafile=certificate)
        browser = httpx.Client(base_url=origin, verify=trust, trust_env=False, timeout=20)

        def sign_in_page():
            with suppress(httpx.TransportError):
                return browser.get("/sign-in/")

        token = wait_for(sign_in_page).cookies["csrftoken"]
        moved = browser.get(f"http://localhost:{plain_port}/join/x/?a=b")
        assert re.fullmatch(r"https://localhost(:\d+)?/join/x/\?a=b", moved.headers["Location"])
        form = {"username": "pat", "password": "correct horse", "csrfmiddlewaretoken": token}
        form["form_key"] = "a key"
        signed_in = browser.post("/sign-in/", data=form, headers={"Origin": origin})
        assert re.search("sessionid=.*Secure", signed_in.headers["Set-Cookie"])
        assert browser.get("/static/css/base.css").status_code == 200
        with closing(browser), browser.stream("GET", "/live/") as live:
            assert next(lines := live.iter_lines()).startswith("data:")
            path = f"/api/v1/campaigns/{jump.campaign_id}/jumps/{jump.ref}/confirm"
            assert browser.post(path, headers=as_gm).json()["status"] == "rolled"
            assert any(line.endswith(f": {committed.campaign.revision}}}") for line in lines)
