"""Receiving a request's whole body before Django sees any of it.

WSGI takes a body with no stated length for an empty one, and one that was cut off for a short one.
Either would act on something that nobody sent.
"""

from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings

CHUNK = 256 * 1024


def with_whole_bodies(application: Any) -> Any:
    async def receive_first(scope: Any, receive: Any, send: Any) -> None:
        headers, limit = dict(scope["headers"]), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        # Anything longer is refused unread, or is a campaign file, which has its own checksum.
        stated = int(headers.get(b"content-length", 0))
        if b"transfer-encoding" not in headers and not 0 < stated <= limit:
            await application(scope, receive, send)
            return
        with SpooledTemporaryFile(CHUNK) as body:
            more = True
            while more and body.tell() <= limit:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                body.write(message.get("body", b""))
                more = message.get("more_body", False)
            length = body.tell()
            body.seek(0)

            async def replay() -> dict[str, Any]:
                chunk = body.read(CHUNK)
                return {"type": "http.request", "body": chunk, "more_body": body.tell() < length}

            kept = [header for header in scope["headers"] if header[0] != b"content-length"]
            scope["headers"] = [*kept, (b"content-length", str(length).encode())]
            await application(scope, replay, send)

    return receive_first
