"""The demo campaign on a real site, played through the API."""

import shutil
from contextlib import suppress
from functools import cache

import httpx
from django.conf import settings

from tests.site import Site

JUMPS = "/campaigns/1/jumps"


def _set_up(site):
    site.run("demo")
    return site.run("token", "gm").stdout.strip()


@cache
def _on_sqlite():
    """Made once and then copied, which spares each test the migrations."""
    site = Site(settings.DATA / "demo")
    return site.data, _set_up(site)


class Demo:
    def __init__(self, site):
        self.site = site
        if "DATABASE_URL" in site.env:
            self.token = _set_up(site)
        else:
            data, self.token = _on_sqlite()
            shutil.copytree(data, site.data, dirs_exist_ok=True)
        self.acknowledged = {}

    @property
    def gm(self):
        return self.site.api(self.token)

    def characters(self):
        return [each["id"] for each in self.gm.get("/campaigns/1/characters").json()["items"]]

    def jump(self, api, character):
        """Ask and confirm, as a client that retries would. Returns the last status, if any."""
        with suppress(httpx.TransportError):
            reply = api.post(JUMPS, json={"character": character, "kind": "running", "gap": 9})
            if reply.status_code in (201, 409):
                reply = api.post(f"{JUMPS}/{reply.json()['id']}/confirm")
            if reply.status_code == 200:
                assert reply.json()["id"] not in self.acknowledged
                self.acknowledged[reply.json()["id"]] = reply.json()["dice"]
            return reply.status_code

    def verify(self, *flags):
        (file := self.site.data / "history.jsonl").write_text(self.site.run("history", 1).stdout)
        return self.site.run("verify", file, *flags).stdout

    def check_nothing_lost(self):
        with self.gm as gm:
            assert {
                ref: gm.get(f"{JUMPS}/{ref}").json()["dice"] for ref in self.acknowledged
            } == self.acknowledged
        assert "The history holds" in self.verify()
