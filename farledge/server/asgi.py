"""The server: static files, live streams, and Django on a fixed number of threads."""

import asyncio
import os
import signal
import threading
from types import FrameType
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from servestatic import ServeStaticASGI

from farledge.notifications import courier
from farledge.server.bodies import with_whole_bodies
from farledge.server.live import (
    LISTENER,
    watcher,
)

# With the watcher's and the courier's, that makes ten database connections.
THREADS = 8
LIVE = reverse("live")
_wsgi: Any = get_wsgi_application()
django = with_whole_bodies(WSGIMiddleware(_wsgi, workers=THREADS))


def _end_streams_on_signals() -> None:
    """The server waits for open responses before it stops, and a stream never ends by itself."""
    loop = asyncio.get_running_loop()
    servers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(watcher.close)
        if callable(handler := servers[signal.Signals(number)]):
            handler(number, frame)

    for number in servers:
        signal.signal(number, stop)


async def _lifespan(receive: Any, send: Any) -> None:
    await receive()
    if threading.current_thread() is threading.main_thread():  # not under runserver's reloader
        _end_streams_on_signals()
    watching = asyncio.create_task(watcher.run())
    threading.Thread(target=courier.run_for_ever, name="courier", daemon=True).start()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    watcher.close()
    await watching
    # A thread whose request was cut off waits for ever, and Python would wait for it.
    last_resort = threading.Timer(0.3, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()
    await send({"type": "lifespan.shutdown.complete"})


async def _live(scope: Any, receive: Any, send: Any) -> None:
    async def unless_admitted(message: Any) -> None:
        if LISTENER not in scope:
            await send(message)

    await django(scope, receive, unless_admitted)
    if LISTENER in scope:
        await watcher.stream(scope[LISTENER], receive, send)


async def _site(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "lifespan":
        await _lifespan(receive, send)
    elif scope["path"] == LIVE:
        await _live(scope, receive, send)
    else:
        await django(scope, receive, send)


application = ServeStaticASGI(
    _site, autorefresh=settings.DEBUG, max_age=0 if settings.DEBUG else 60
)
for finder in get_finders():
    for storage in finder.storages.values():  # type: ignore[attr-defined]
        application.add_files(storage.location, settings.STATIC_URL)
