import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager

import httpx
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from farledge.server import network
from tests.conftest import need
from tests.site import ROOT, Site, certify_localhost, free_port, wait_for

NGINX = shutil.which("nginx", path="/usr/sbin:/usr/local/bin:/opt/homebrew/bin")


def test_the_deployment_check_is_clean(tmp_path):
    site = Site(tmp_path / "site", FARLEDGE_URL="https://jump.example.org")
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_serving_the_network_allows_this_machines_addresses(monkeypatch):
    monkeypatch.setattr(network, "lan_addresses", lambda: ["192.168.1.20"])
    assert "192.168.1.20" in network.names_for("0.0.0.0")
    assert "192.168.1.20" not in network.names_for("127.0.0.1")


def test_a_computers_name_that_is_no_host_name_is_left_out(monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "Gwen's MacBook")
    assert network.names_for("0.0.0.0") == network.lan_addresses()


@contextmanager
def nginx_from_the_manual(folder, port, site):
    server = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)[1]
    server = server.replace("443", f"127.0.0.1:{port}").replace("8000", str(site.port))
    server = server.replace("/etc/letsencrypt/live/jump.example.org", str(folder))
    temporary = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {temporary} {server} }}")
    certify_localhost(folder)
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
        try:
            wait_for((folder / "pid").exists)
            yield ssl.create_default_context(cafile=folder / "fullchain.pem")
        finally:
            nginx.terminate()


def test_behind_nginx_over_tls_with_live_updates(committed, shared_site, tmp_path):
    need(NGINX, "No nginx. Get it with: apt install nginx-light")
    origin = f"https://localhost:{(port := free_port())}"
    site = shared_site(FARLEDGE_URL=origin)
    user = committed.player.user
    user.password = PBKDF2PasswordHasher().encode("correct horse", "salt", iterations=1)
    user.save()
    with (
        site.serving(),
        nginx_from_the_manual(tmp_path, port, site) as trust,
        httpx.Client(base_url=origin, verify=trust, trust_env=False, timeout=20) as browser,
    ):
        token = browser.get("/sign-in/").cookies["csrftoken"]
        form = {"username": "pat", "password": "correct horse", "csrfmiddlewaretoken": token}
        signed_in = browser.post("/sign-in/", data=form, headers={"Origin": origin})
        assert re.search("sessionid=.*Secure", signed_in.headers["Set-Cookie"])
        assert browser.get("/static/base.css").status_code == 200
        with browser.stream("GET", "/live/") as live:
            committed.roll()
            assert any(
                line.endswith(f": {committed.campaign.revision}}}") for line in live.iter_lines()
            )
