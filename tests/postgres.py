"""A PostgreSQL server of our own, in a temporary folder."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.site import LOGS, free_port

_FOUND = [
    *Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"),
    *filter(None, [shutil.which("pg_ctl")]),
]
PG_CTL = _FOUND[0] if _FOUND else None
LOG_VARIABLE = "TEST_POSTGRES_LOG"


class Postgres:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.log, self.pid_file = Path(folder, "log"), Path(folder, "data/postmaster.pid")
        LOGS.append(self.log)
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

    def limit_files(self, size):
        """A write past this size then fails, as on a full disk."""
        server = psutil.Process(int(self.pid_file.read_text().split()[0]))
        for process in (server, *server.children()):
            # As its own user, which needs no privilege. A backend may have ended by now.
            command = ["prlimit", f"--pid={process.pid}", f"--fsize={size}:"]
            subprocess.run(command, user=self.user, check=process is server)

    @property
    def is_running(self):
        return self.pid_file.exists()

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
            if server.is_running:
                server.crash()


if __name__ == "__main__":
    # Runs the command given, with DATABASE_URL pointing at such a server.
    with own_postgres() as postgres:
        variables = {"DATABASE_URL": postgres.url, LOG_VARIABLE: str(postgres.log)}
        status = subprocess.call(sys.argv[1:], env=os.environ | variables)
        if status and (kept := os.environ.get("KEPT_LOGS")):
            shutil.copy(postgres.log, Path(kept) / "postgres.log")
        sys.exit(status)
