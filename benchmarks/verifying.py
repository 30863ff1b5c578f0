"""Writing out a long history, and verifying it."""

import os
import subprocess
import time

import psutil

from benchmarks.history import history_of
from benchmarks.support import site
from tests.site import COMMAND


def cost(server, *words, output=os.devnull):
    start, peak = time.perf_counter(), 0
    with (
        open(output, "w") as file,
        psutil.Popen(
            [*COMMAND, *map(str, words)], env=server.env, stdout=file, stdin=subprocess.DEVNULL
        ) as process,
    ):
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    assert process.returncode == 0
    return f"{words[0]} {time.perf_counter() - start:.1f} s in {peak >> 20} MB"


def run():
    server = site()
    for size in (100_000, 1_000_000):
        player, _ = history_of(size)
        file = server.data / "history.jsonl"
        exporting = cost(server, "history", player.campaign_id, output=file)
        print(f"  {size:,} entries: {exporting}; {cost(server, 'verify', file)}", flush=True)
