"""Receiving a request's whole body before Django sees any of it, so that no thread waits for it.

WSGI takes a body with no stated length for an empty one, and one that was cut off for a short one.
Either would act on something that nobody sent.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from math import inf
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings

CHUNK = 256 * 1024
STALL_SECONDS = 60


class CutOff(ConnectionError):
    pass


async def receive_body(receive: Any, body: IO[bytes], most: float = inf) -> int:
    """Returns its length, and leaves the file at its start. It stops once it is past `most`."""
    more = True
    while more and body.tell() <= most:
        try:
            message = await asyncio.wait_for(receive(), STALL_SECONDS)
        except TimeoutError:
            raise CutOff("The client fell silent.") from None
        if message["type"] == "http.disconnect":
            raise CutOff("The client hung up.")
        body.write(message.get("body", b""))
        more = message.get("more_body", False)
    length = body.tell()
    body.seek(0)
    return length


async def hung_up(receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


class Body:
    """A body that has been received, and can be received again."""

    def __init__(self, file: IO[bytes], length: int, client: Any) -> None:
        self.file, self.length, self.client = file, length, client

    def from_the_start(self) -> Any:
        self.file.seek(0)
        more = True

        async def receive() -> Any:
            nonlocal more
            if not more:
                return await self.client()
            chunk = self.file.read(CHUNK)
            more = self.file.tell() < self.length
            return {"type": "http.request", "body": chunk, "more_body": more}

        return receive


@asynccontextmanager
async def whole_body(scope: Any, receive: Any) -> AsyncIterator[tuple[Body, bool]]:
    """With whether it was left unread, which one over the usual limit is.

    That looks empty to Django, which either refuses it or hands it over as long work.
    """
    headers, limit = dict(scope["headers"]), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    stated, is_chunked = int(headers.get(b"content-length", 0)), b"transfer-encoding" in headers
    with SpooledTemporaryFile(CHUNK) as file:
        if not is_chunked and not 0 < stated <= limit:
            yield Body(file, 0, receive), stated > limit
            return
        length = await receive_body(receive, file, limit)
        kept = [header for header in scope["headers"] if header[0] != b"content-length"]
        scope["headers"] = [*kept, (b"content-length", str(length).encode())]
        yield Body(file, length, receive), False
