"""The real command and the real server, in processes of their own."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).parent.parent
# CI points this at an installed package, to try it as a new user would.
COMMAND = (
    [installed]
    if (installed := os.environ.get("FARLEDGE_UNDER_TEST"))
    else [sys.executable, ROOT / "manage.py"]
)
# The last would make each of some hundred processes compile the whole project again.
NOT_INHERITED = ("DJANGO_", "FARLEDGE_", "DATABASE_URL", "PYTHONDONTWRITEBYTECODE")
# Loading certificates, which plain HTTP never uses, takes a client longer than its request.
LOOPBACK = {"trust_env": False, "verify": False}
# Of the servers that this test has started. `conftest.py` shows them if it fails.
LOGS = []


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def certify_localhost(folder):
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem "
        "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "fullchain.pem", folder / "privkey.pem"


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


class Site:
    def __init__(self, data, **variables):
        self.data, self.port, self.process = Path(data), free_port(), None
        self.data.mkdir(exist_ok=True)
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)
        }
        self.env = {**inherited, "FARLEDGE_DATA": str(data), **variables}
        self.env.setdefault("FARLEDGE_BACKUPS", "off")  # each would cost a test a process
        self.url = f"http://127.0.0.1:{self.port}"

    def run(self, *words, ok=True):
        done = subprocess.run(
            [*COMMAND, *map(str, words)],
            env=self.env,
            cwd=self.data,
            capture_output=True,
            text=True,
        )
        assert (done.returncode == 0) == ok, done.stderr
        return done

    def start(self, *flags, **options):
        self.launch([*COMMAND, "serve", "--port", self.port, *flags], **options)

    def launch(self, words, **options):
        descriptor, self.log = tempfile.mkstemp(".log", dir=self.data)
        self.process = subprocess.Popen(
            list(map(str, words)),
            env=self.env,
            cwd=self.data,
            stdout=descriptor,
            stderr=descriptor,
            start_new_session=True,
            **options,
        )
        os.close(descriptor)
        LOGS.append(Path(self.log))
        wait_for(self.is_ready)

    def is_ready(self):
        assert self.process.poll() is None, self.output
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", **LOOPBACK).status_code == 200

    @property
    def output(self):
        return Path(self.log).read_text()

    @property
    def setup_link(self):
        return re.search(r"http\S+/setup/\S+", self.output)[0]

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def worker(self):
        """The one that stays ready for long work."""
        (worker,) = wait_for(self.workers)
        return worker

    def stop(self, number=signal.SIGINT):
        if self.process.poll() is None:
            os.killpg(self.process.pid, number)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    @contextmanager
    def serving(self, *flags, **options):
        try:
            self.start(*flags, **options)
            yield self
        finally:
            self.stop()
        assert "Traceback" not in self.output, self.output

    def api(self, token):
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60, **LOOPBACK)
