"""A server's worker processes. One stays ready, and more are started when it is busy."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pickle import UnpicklingError
from typing import IO, Any

from farledge import processes
from farledge.server.jobs import messages
from farledge.server.jobs.messages import CHUNK, End

MOST_AT_ONCE = 4
# One that has worked for longer may have taken much memory, which only its end gives back.
REUSED_WITHIN_SECONDS = 10


class Worker:
    def __init__(self) -> None:
        self.process, self.is_free = processes.start("farledge.server.jobs.worker"), True
        self.thread = ThreadPoolExecutor(1, "worker")  # it only waits on the pipes

    def _exchange(self, variables: dict[str, str], body: IO[bytes]) -> Iterator[Any]:
        requests, answers = self.process.stdin, self.process.stdout
        assert requests and answers
        try:
            messages.send(requests, variables)
            while chunk := body.read(CHUNK):
                messages.send(requests, chunk)
            messages.send(requests, b"")
            while not self.is_free:
                message = messages.receive(answers)
                self.is_free = isinstance(message, End)
                yield message
        except (OSError, EOFError, UnpicklingError):
            yield End(is_whole=False)

    async def answer(self, variables: dict[str, str], body: IO[bytes]) -> AsyncGenerator[Any, None]:
        """What it says, the last of which is an `End`."""
        self.is_free = False
        said, loop = self._exchange(variables, body), asyncio.get_running_loop()
        while (message := await loop.run_in_executor(self.thread, next, said, None)) is not None:
            yield message

    def kill(self) -> None:
        """The database undoes whatever it had not committed."""
        self.process.kill()
        self.thread.submit(self.process.communicate)
        self.thread.shutdown(wait=False)


class Pool:
    def __init__(self) -> None:
        self.room = asyncio.Semaphore(MOST_AT_ONCE)
        self.ready: Worker | None = None
        self.closing = asyncio.Event()

    def open(self) -> None:
        if not (self.ready or self.closing.is_set()):
            self.ready = Worker()

    def close(self) -> None:
        self.closing.set()
        if self.ready:
            self.ready.kill()
            self.ready = None

    @asynccontextmanager
    async def worker(self) -> AsyncIterator[Worker]:
        """Leaving before it has finished kills it."""
        async with self.room:
            worker, self.ready = self.ready, None
            if worker is None or worker.process.poll() is not None:
                worker = Worker()
            began = time.monotonic()
            try:
                yield worker
            finally:
                is_fit = worker.is_free and time.monotonic() - began < REUSED_WITHIN_SECONDS
                if is_fit and not (self.ready or self.closing.is_set()):
                    self.ready = worker
                else:
                    worker.kill()
                    self.open()


pool = Pool()
