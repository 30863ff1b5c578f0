"""Someone asks and confirms in their own campaign, while someone else keeps the server busy."""

import re
import time
import timeit
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from statistics import quantiles

import httpx
from django.conf import settings
from django.db import connection
from django.urls import reverse

from benchmarks.history import long_campaign
from benchmarks.support import campaign_of, headers_for, site
from campaign.accounts.services import make_token
from campaign.models import Campaign
from farledge import archive
from jumps.obstacles.services import create_obstacle
from tests import heavy
from tests.cast import what_a_page_sends
from tests.site import LOOPBACK, wait_for

LEAST_SECONDS = 10
PAUSE_SECONDS = 0.05
LARGE = 400_000


def token_for(member):
    return make_token(user=member.user, name="benchmark")


class Bystander:
    def __init__(self, server):
        gm, _, (self.hero,) = campaign_of(1, 8)
        self.api, self.jumps = server.api(token_for(gm)), f"/campaigns/{gm.campaign_id}/jumps"

    def waits_during(self, work, least_seconds=LEAST_SECONDS):
        """The time of each request, and how many were not answered as they should be."""
        replies, ask = [], {"character": self.hero.ref, "kind": "running", "gap": 9}

        def keep_at_it():
            until = time.monotonic() + least_seconds
            work()
            while time.monotonic() < until:
                work()
            connection.close()

        with ThreadPoolExecutor(1) as pool:
            working = pool.submit(keep_at_it)
            while not working.done():
                replies.append(asked := self.api.post(self.jumps, json=ask))
                time.sleep(PAUSE_SECONDS)
                if asked.is_success:
                    replies.append(self.api.post(f"{self.jumps}/{asked.json()['id']}/confirm"))
                    time.sleep(PAUSE_SECONDS)
            working.result()
        failed = sum(not reply.is_success for reply in replies)
        return [reply.elapsed.total_seconds() for reply in replies], failed


class Busy:
    """A GM who is signed in, and has a token."""

    def __init__(self, server, gm):
        self.gm, self.api = gm, server.api(token_for(gm))
        self.api.timeout = None
        options = {"base_url": server.url, "headers": headers_for(gm), "timeout": None}
        self.pages = httpx.Client(**options, **LOOPBACK)

    def url(self, name, *args):
        return reverse(name, args=[self.gm.campaign_id, *args])

    def post(self, url, expected, file=None, **fields):
        fields |= what_a_page_sends(self.gm.campaign_id)
        reply = self.pages.post(url, data=fields, files=file and {"file": ("file", file)})
        assert expected in f"{reply.status_code} {reply.text}", (reply, reply.text[-2000:])
        return reply.text

    def preview(self, file, expected="Check the import"):
        return self.post(self.url("import-characters"), expected, file)

    def save(self, file, actions):
        """As the page would, but without parsing it, which would slow this process's timing."""
        page = self.preview(file)

        def value(name):
            return page.partition(f'name="{name}"')[2].partition('value="')[2].partition('"')[0]

        fields = {f"c{n}-action": action for n, action in enumerate(actions)}
        fields |= {f"c{n}-previewed": value(f"c{n}-previewed") for n in range(len(actions))}
        self.post(self.url("review-import"), "302", reading=value("reading"), save="", **fields)

    def download(self, name, *, whole):
        with self.pages.stream("GET", self.url(name)) as reply:
            for _ in reply.iter_raw():
                if not whole:
                    break
        assert reply.status_code in ((200,) if whole else (200, 429))

    def verify_and_leave(self):
        with suppress(httpx.TimeoutException):
            self.pages.post(self.url("verify"), timeout=2)


def eight_times(work):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: work(), range(8)))


def exported(campaign_id):
    with (path := settings.DATA / f"{campaign_id}.jsonl").open("wb") as file:
        file.writelines(archive.export_campaign(campaign_id))
    return path


def refused_files(server):
    busy = Busy(server, campaign_of(1, 8)[0])
    page, api = heavy.empty_items(2_000_000), heavy.empty_items(7_800_000)
    styles, cells = heavy.workbook_of_styles(200_000), heavy.workbook_of_cells(437_000)
    large = heavy.party_file(60, 2000)

    def by_api():
        reply = busy.api.post(f"/campaigns/{busy.gm.campaign_id}/characters", content=api)
        assert reply.status_code == 422

    yield "2 MB of empty items, by page", lambda: busy.preview(page, "values")
    yield "7.8 MB of them, by API", by_api
    yield "A workbook of 200,000 styles", lambda: busy.preview(styles, "styles")
    yield "A workbook of 437,000 cells", lambda: busy.preview(cells, "cells")
    yield "A file of 60 × 2,000 items", lambda: busy.preview(large, "at most")


def parties(server):
    files, table = [heavy.party_file(200, 25, weight) for weight in (1, 2)], heavy.party_table(200)
    busy = Busy(server, gm := campaign_of(0, 8)[0])

    def add_and_update():
        busy.save(files[0], ["new"] * 200)
        made = gm.campaign.characters.order_by("pk").values_list("ref", flat=True)
        busy.save(files[1], made[:200])

    yield "Saving 200 sheets with 5,000 items, then updating them", add_and_update
    crowded = Busy(server, gm := campaign_of(0, 8)[0])
    refs = [creature.ref for creature in heavy.add_sheets(gm, 1000, role="creature")]
    yield "Previewing 200 rows among 1,000 characters", lambda: crowded.preview(table)
    pit = create_obstacle(gm, name="Pit", gap=Decimal(9))
    roll = crowded.url("roll-for", pit.ref)
    yield "Rolling for 1,000 creatures", lambda: crowded.post(roll, "302", who=refs)
    laden = Busy(server, gm := campaign_of(0, 8)[0])
    heavy.add_sheets(gm, 29, items=2000, item_name="\N{DRAGON}" * 95)
    yield "Exporting 29 sheets of 2,000 items", lambda: laden.download("export", whole=True)
    file = exported(gm.campaign_id).read_bytes()
    yield "Importing those", lambda: laden.post(reverse("import-campaign"), "302", file)


def campaigns(server):
    busy = Busy(server, gm := long_campaign(40_000)[0])
    file = exported(gm.campaign_id).read_bytes()
    yield "Importing 40,000 entries", lambda: busy.post(reverse("import-campaign"), "302", file)
    yield "Exporting them", lambda: busy.download("export", whole=True)
    yield (
        "Eight downloads, hung up",
        lambda: eight_times(lambda: busy.download("history-jsonl", whole=False)),
    )
    yield "Verify, eight times at once", lambda: eight_times(busy.verify_and_leave)

    def purge_while_read():
        if Campaign.objects.filter(pk=gm.campaign_id).exists():
            with busy.pages.stream("GET", busy.url("export")):
                busy.post(busy.url("delete-campaign"), "302", name="Benchmark")
                busy.post(busy.url("purge-campaign"), "302", name="Benchmark")
        wait_for(lambda: not Campaign.everything.filter(pk=gm.campaign_id).exists(), 600)

    yield "Purging them while they are read", purge_while_read
    path = exported(long_campaign(LARGE)[0].campaign_id)
    yield f"Importing {LARGE:,} entries, by command", lambda: server.run("import", path)


def backups(server):
    """The server's own, which it makes again whenever its last is missing."""
    long_campaign(100_000)

    def is_made():
        return any(settings.BACKUPS.glob("*.sqlite3"))

    for _ in range(3):
        for path in settings.BACKUPS.glob("*.sqlite3"):
            path.unlink()
        wait_for(lambda: any(settings.BACKUPS.glob(".draft-*")))
        yield "An automatic backup of 100,000 entries", lambda: wait_for(is_made, 600)


def refusals_alone(server):
    """With the growth in the most memory that the server and its worker have had. Linux only."""

    def peak_megabytes():
        statuses = (Path(f"/proc/{pid}/status").read_text() for pid in processes)
        return sum(int(re.search(r"VmHWM:\s+(\d+)", status)[1]) for status in statuses) >> 10

    processes = server.process.pid, server.worker().pid
    before = peak_megabytes()
    for name, refuse in refused_files(server):
        seconds = max(timeit.repeat(refuse, number=1, repeat=3))
        print(f"Refusing {name!r}: {seconds:.2f} s, {peak_megabytes() - before} MB so far")


def measure(server, *groups, least_seconds=LEAST_SECONDS):
    bystander = Bystander(server)
    bystander.waits_during(lambda: time.sleep(1))  # to warm it
    idle = quantiles(bystander.waits_during(lambda: time.sleep(30))[0], n=20)[-1]
    print(f"Idle, the 95th percentile is {idle * 1000:.0f} ms. Ratios are against that.")
    for cases in groups:
        for name, work in cases(server):
            began = time.monotonic()
            waits, failed = bystander.waits_during(work, least_seconds)
            print(
                f"{name}: 95th percentile {quantiles(waits, n=20)[-1] / idle:.1f}×, "
                f"worst {max(waits) / idle:.1f}×, {failed} of {len(waits)} failed, "
                f"in {time.monotonic() - began:.0f} s",
                flush=True,
            )


def run_backups():
    with site(FARLEDGE_BACKUPS="on").serving() as server:
        measure(server, backups, least_seconds=0)


def run():
    run_backups()
    with site().serving() as server:
        refusals_alone(server)
        measure(server, refused_files, parties, campaigns)
