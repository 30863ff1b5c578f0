"""One long request, from its body to its answer. No thread waits on the client.

The worker's answer goes into a file as fast as it comes, and out again as fast as it is read. A
browser that would be kept waiting is sent to a page that shows progress, and then the answer.
"""

import asyncio
import logging
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from io import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NoReturn

from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django_htmx.http import HttpResponseClientRedirect

from campaign.core.progress import Progress
from campaign.models import Work
from farledge.server import errors
from farledge.server.bodies import STALL_SECONDS, hung_up, receive_body
from farledge.server.jobs.job_store import carry_on, end, keep_answer
from farledge.server.jobs.messages import CHUNK, End, Head
from farledge.server.jobs.pool import pool

logger = logging.getLogger(__name__)

JOB = "farledge.job"
BROWSER_WAITS_SECONDS = 3
RENEWAL_SECONDS = 1
WAITING = Progress("Waiting its turn")

_store_thread = ThreadPoolExecutor(1, "job-store")


class _Over(Exception):
    """Ends all of a job's tasks."""


async def _in_the_store(write: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Runs a write to the job store. None if the database is away: the lease then runs out."""

    def attempt() -> Any:
        connection.close_if_unusable_or_obsolete()
        try:
            return write(*args, **kwargs)
        except DatabaseError as error:
            logger.warning("Long work could not be noted: %s", error)

    return await asyncio.get_running_loop().run_in_executor(_store_thread, attempt)


async def _send_head(send: Any, head: Head) -> None:
    headers = [(name.encode(), value.strip().encode("latin-1")) for name, value in head.headers]
    await send({"type": "http.response.start", "status": head.status, "headers": headers})


async def _send_response(send: Any, response: HttpResponse) -> None:
    await _send_head(send, Head(response.status_code, list(response.items())))
    await send({"type": "http.response.body", "body": response.content})


@dataclass
class Job:
    request: HttpRequest
    work: Work
    if_stopped: str  # what its reader is told
    progress: Progress = WAITING
    head: Head | None = None
    end: End | None = None
    has_reader: bool = True
    has_answered: bool = False
    news: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_from_a_page(self) -> bool:
        headers = self.request.headers
        wants_a_page = "text/html" in headers.get("Accept", "") or "HX-Request" in headers
        return self.request.method == "POST" and wants_a_page and self.request.user.is_authenticated

    async def run(self, receive: Any, send: Any) -> None:
        with SpooledTemporaryFile(CHUNK) as body, SpooledTemporaryFile(CHUNK) as answer:
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._keep_the_books())
                    await receive_body(receive, body)
                    listening = tasks.create_task(self._listen(receive))
                    working = tasks.create_task(self._have_it_answered(body, answer))
                    if await self._begins_soon():
                        await self._pass_on(answer, send)
                    else:
                        listening.cancel()
                        await self._send_to_progress_page(send)
                        await working
                        await self._keep(answer)
                    raise _Over
            except* _Over:
                pass
            except* OSError as failures:  # a client that stalled or left, or a full disk
                logger.warning("Long work was given up: %r", failures.exceptions[0])
            finally:
                await _in_the_store(end, self.work)
        if not self.has_answered:
            await _send_response(send, errors.work_stopped(self.request, self.if_stopped))

    async def _keep_the_books(self) -> NoReturn:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(pool.closing.wait(), RENEWAL_SECONDS)
                raise _Over
            is_wanted = await _in_the_store(
                carry_on, self.work, self.progress, has_reader=self.has_reader
            )
            if is_wanted is False:
                raise _Over

    async def _listen(self, receive: Any) -> NoReturn:
        await hung_up(receive)
        raise _Over

    async def _have_it_answered(self, body: IO[bytes], answer: IO[bytes]) -> None:
        variables = {k: v for k, v in self.request.META.items() if isinstance(v, str)}
        async with pool.worker() as worker, aclosing(worker.answer(variables, body)) as said:
            self.progress = Progress("Working")
            async for message in said:
                match message:
                    case Progress():
                        self.progress = message
                    case Head():
                        self.head = message
                    case End():
                        self.end = message
                    case bytes():
                        answer.seek(0, SEEK_END)
                        answer.write(message)
                self.news.set()

    async def _more_news(self) -> None:
        self.news.clear()
        await self.news.wait()

    async def _begins_soon(self) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(BROWSER_WAITS_SECONDS if self.is_from_a_page else None):
                while not (self.head or self.end):
                    await self._more_news()
        return bool(self.head or self.end)

    async def _pass_on(self, answer: IO[bytes], send: Any) -> None:
        """An answer that is not whole is left unfinished, so that its reader can tell."""
        if self.head is None:
            return
        self.has_answered, sent = True, 0
        await _send_head(send, self.head)
        while True:
            answer.seek(sent)
            if chunk := answer.read(CHUNK):
                sent += len(chunk)
                async with asyncio.timeout(STALL_SECONDS):
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            elif self.end:
                break
            else:
                await self._more_news()
        if self.end.is_whole:
            await send({"type": "http.response.body"})

    async def _send_to_progress_page(self, send: Any) -> None:
        self.has_reader, self.has_answered = False, True
        is_htmx = "HX-Request" in self.request.headers
        redirect = HttpResponseClientRedirect if is_htmx else HttpResponseRedirect
        await _send_response(send, redirect(self.work.get_absolute_url()))

    async def _keep(self, answer: IO[bytes]) -> None:
        if self.end and self.end.is_whole:
            answer.seek(0)
            content = await asyncio.to_thread(zlib.compress, answer.read())
            await _in_the_store(keep_answer, self.work, self.head, content)
