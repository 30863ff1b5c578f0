"""All that a browser with an empty cache is sent for a campaign's page."""

import re
from posixpath import dirname, normpath

import httpx

from benchmarks.support import campaign_of, headers_for, site

LINKED = re.compile(
    r"""(?:src|href|data-worker)="(/static/[^"]+)"|(?:import|from) "(\./[^"]+)"|url\(([\w./]+)\)"""
)


def run():
    gm, *_ = campaign_of(12, 100)
    waiting, sizes = [gm.campaign.get_absolute_url()], {}
    with (
        site().serving() as server,
        httpx.Client(base_url=server.url, headers=headers_for(gm), trust_env=False) as browser,
    ):
        while waiting:
            if (path := waiting.pop()) not in sizes:
                response = browser.get(path).raise_for_status()
                sizes[path] = response.num_bytes_downloaded + sum(
                    len(k + v) + 4 for k, v in response.headers.items()
                )
                for absolute, *relative in LINKED.findall(response.text):
                    waiting.append(absolute or normpath(f"{dirname(path)}/{''.join(relative)}"))
    print(f"  a first visit: {sum(sizes.values()) / 1000:.0f} kB as sent, in {len(sizes)} files")
