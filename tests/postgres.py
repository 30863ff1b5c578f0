"""A PostgreSQL server of our own, in a temporary folder."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.site import free_port

_FOUND = [
    *Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"),
    *filter(None, [shutil.which("pg_ctl")]),
]
PG_CTL = _FOUND[0] if _FOUND else None


class Postgres:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)

    def control(self, *words):
        command = [PG_CTL, "-D", "data", *words]
        subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )

    def start(self):
        self.control("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k {self.folder}")

    def crash(self):
        self.control("stop", "-m", "immediate")


@contextmanager
def own_postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder)
        server.control("init", "-o", "-U postgres -A trust -E UTF8 --locale=C --no-sync")
        server.start()
        try:
            yield server
        finally:
            server.crash()


if __name__ == "__main__":
    # Runs the command given, with DATABASE_URL pointing at such a server.
    with own_postgres() as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": postgres.url}))
