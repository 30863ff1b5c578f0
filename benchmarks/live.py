"""A thousand open pages: idle, and hearing of confirms."""

import asyncio
import re
import resource
import time
from statistics import quantiles
from urllib.parse import urlencode

import psutil
from django.urls import reverse

from benchmarks.support import FORM, LIVE, ask, campaign_of, headers_for, site
from tests.cast import what_a_page_sends

CAMPAIGNS, PAGES, CONFIRMS_A_SECOND, IDLE_SECONDS = 150, 1000, 2, 30


class Page:
    def __init__(self, port, member):
        self.port, self.campaign, self.headers = port, member.campaign_id, headers_for(member)
        self.path, self.fetches, self.seen = member.campaign.get_absolute_url(), [], 0

    async def send(self, method, path, body="", **extra):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        headers = {**self.headers, **extra, "Host": "localhost", "Connection": "close"}
        if body:
            headers |= {"Content-Type": FORM, "Content-Length": len(body)}
        lines = [f"{method} {path} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items()), "", body]
        writer.write("\r\n".join(lines).encode())
        assert int((await reader.readline()).split()[1]) < 400
        return reader, writer

    async def request(self, method, path, **extra):
        reader, writer = await self.send(method, path, **extra)
        body = await reader.read()
        writer.close()
        return body

    async def refresh(self):
        seen = dict.fromkeys(["Seen-Revision", "Seen-Version"], self.seen)
        body = await self.request("GET", self.path, **LIVE, **seen)
        self.seen = re.search(rb'data-revision="(\d+)"', body)[1].decode()
        self.fetches.append((time.perf_counter(), b"Waiting on" in body))

    async def listen(self, reader, writer):
        try:
            heard = await reader.readuntil(b"}")
            self.seen = int(heard.rpartition(b":")[2][:-1])
            while event := await reader.readuntil(b"}"):
                if event.rpartition(b"{")[2] != heard.rpartition(b"{")[2]:
                    heard = event
                    await self.refresh()
        finally:
            writer.close()


async def delays(confirms, pages):
    """The 95th percentile, from sending a confirm to a page having its result."""
    sent, tasks = {}, []
    for gm, path, form in confirms:
        await asyncio.sleep(1 / CONFIRMS_A_SECOND)
        sent[gm.campaign] = time.perf_counter()
        tasks.append(asyncio.create_task(gm.request("POST", path, body=urlencode(form))))
    await asyncio.gather(*tasks)

    def wait(page):
        start = sent[page.campaign]
        return next((at - start for at, pending in page.fetches if at > start and not pending), 0)

    while not all(waits := [wait(page) for page in pages]):
        await asyncio.sleep(1)
    return quantiles(waits, n=20)[-1]


async def streaming(server, confirms, pages):
    listening = [
        asyncio.create_task(page.listen(*await page.send("GET", "/live/"))) for page in pages
    ]
    process = psutil.Process(server.process.pid)
    process.cpu_percent()
    await asyncio.sleep(IDLE_SECONDS)
    cpu, memory = process.cpu_percent(), process.memory_info().rss >> 20
    connections = sum(file.path.endswith("-wal") for file in process.open_files())
    print(
        f"  {len(pages):,} idle pages: {cpu:.1f}% of a core, "
        f"{memory} MB, {connections} database connections; "
        f"its ready worker, {server.worker().memory_info().rss >> 20} MB"
    )
    delay = await delays(confirms, pages)
    start = time.perf_counter()
    await asyncio.to_thread(server.stop)
    print(f"  Ctrl-C with all of them open: {time.perf_counter() - start:.2f} s")
    await asyncio.gather(*listening, return_exceptions=True)
    return delay


def run():
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    server, tables, pages = site(), [], []
    for number in range(CAMPAIGNS):
        gm, players, party = campaign_of(6, 8, players=len(range(number, PAGES, CAMPAIGNS)) - 1)
        pages += (own := [Page(server.port, member) for member in (gm, *players)])
        tables.append((gm, party[0], own[0]))

    confirms = [
        (
            page,
            reverse("confirm", args=[gm.campaign_id, ask(gm, hero).ref]),
            what_a_page_sends(gm.campaign_id),
        )
        for gm, hero, page in tables
    ]
    with server.serving():
        delay = asyncio.run(streaming(server, confirms, pages))
    print(f"  confirm to updated page, 95th percentile: {delay * 1e3:.0f} ms")
