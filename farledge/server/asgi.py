"""The server: static files, live streams, long work, and Django on a fixed number of threads."""

import asyncio
import logging
import os
import signal
import threading
from contextlib import suppress
from types import FrameType
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from farledge.notifications.dispatcher import run_for_ever
from farledge.server import cleanup
from farledge.server.bodies import CutOff, whole_body
from farledge.server.jobs.job import JOB
from farledge.server.jobs.pool import pool
from farledge.server.live import LISTENER, watcher
from farledge.server.static_files import with_static_files

# Each has a database connection, as do the watcher, the dispatcher, the cleanup and the job store.
THREADS = 8
_wsgi: Any = get_wsgi_application()
django = WSGIMiddleware(_wsgi, workers=THREADS)


# An answer is left unfinished on purpose when a download is broken off.
logging.getLogger("uvicorn.error").addFilter(
    lambda record: "without completing response" not in record.getMessage()
)


def _close() -> None:
    watcher.close()
    pool.close()


def _end_streams_on_signals() -> None:
    """The server waits for open responses before it stops, and a stream never ends by itself."""
    loop = asyncio.get_running_loop()
    servers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(_close)
        if callable(handler := servers[signal.Signals(number)]):
            handler(number, frame)

    for number in servers:
        signal.signal(number, stop)


async def _lifespan(receive: Any, send: Any) -> None:
    await receive()
    if threading.current_thread() is threading.main_thread():  # not under runserver's reloader
        _end_streams_on_signals()
    watching = asyncio.create_task(watcher.run())
    threading.Thread(target=run_for_ever, name="dispatcher", daemon=True).start()
    threading.Thread(target=cleanup.run_for_ever, name="cleanup", daemon=True).start()
    pool.open()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    _close()
    await watching
    # A thread whose request was cut off waits for ever, and Python would wait for it.
    last_resort = threading.Timer(0.3, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()
    await send({"type": "lifespan.shutdown.complete"})


async def _request(scope: Any, receive: Any, send: Any) -> None:
    """Django sees each one first, and may leave a note in the scope in place of answering."""

    async def unless_handed_over(message: Any) -> None:
        if LISTENER not in scope and JOB not in scope:
            await send(message)

    async with whole_body(scope, receive) as (body, is_unread):
        await django(scope, body.from_the_start(), unless_handed_over)
        if JOB in scope:
            await scope[JOB].run(receive if is_unread else body.from_the_start(), send)
    if LISTENER in scope:
        await watcher.stream(scope[LISTENER], receive, send)


async def _site(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "lifespan":
        await _lifespan(receive, send)
        return
    with suppress(CutOff):
        await _request(scope, receive, send)


application = with_static_files(_site)
