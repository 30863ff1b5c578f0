"""Two processes on PostgreSQL against one."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import psutil

from tests.demo import Demo
from tests.postgres import own_postgres
from tests.site import Site

CLIENTS, SECONDS = 8, 10


def run():
    with own_postgres() as postgres, tempfile.TemporaryDirectory() as folder:
        variables = {"DATABASE_URL": postgres.url, "FARLEDGE_REQUESTS_A_MINUTE": str(10**9)}
        demo, rates = Demo(Site(Path(folder), **variables)), []

        def client(until):
            served = 0
            while time.perf_counter() < until:
                connection = HTTPConnection("127.0.0.1", demo.site.port)
                connection.request(
                    "GET",
                    "/api/v1/campaigns/1/jumps",
                    headers={"Authorization": f"Bearer {demo.token}"},
                )
                assert connection.getresponse().read().startswith(b'{"items"')
                connection.close()
                served += 1
            return served

        for workers in (1, 2):
            with demo.site.serving("--workers", str(workers)), ThreadPoolExecutor(CLIENTS) as pool:
                for seconds in (3, SECONDS):  # the first warms up
                    psutil.cpu_percent()
                    served = sum(pool.map(client, [time.perf_counter() + seconds] * CLIENTS))
                rates.append(served / SECONDS)
                print(
                    f"  {workers}: {rates[-1]:.0f} requests a second, "
                    f"with {psutil.cpu_count()} cores {psutil.cpu_percent():.0f}% busy"
                )
        print(f"  two against one: {rates[1] / rates[0]:.2f}×")
