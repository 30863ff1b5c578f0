"""The Idempotency-Key header."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from campaign.core.errors import Refused
from campaign.core.idempotency import Repeated, check_same_body, idempotent_write
from campaign.core.value_types import NAME_LENGTH, printable
from campaign.log.chain import digest
from campaign.models import Submission
from farledge.api.access import ApiRequest

Answer = TypeVar("Answer")


def key_of(request: ApiRequest, otherwise: str = "") -> str:
    key = printable(request.headers.get("Idempotency-Key", otherwise))
    if len(key) > NAME_LENGTH:
        raise Refused(f"An idempotency key can have at most {NAME_LENGTH} characters.")
    return key


def idempotent(request: ApiRequest, body: object, act: Callable[[], Answer]) -> Answer:
    """What `act` gave the first time that this key was sent. It must be JSON, such as an id.

    Check the caller's rights first, and read the thing afterward, so that a repeat does both too.
    """
    if not (key := key_of(request)):
        return act()
    sent = Submission(
        key=digest(f"{request.path} {key}"),
        sender=request.auth.user_id or 0,
        body=digest(json.dumps(to_jsonable_python(body), sort_keys=True)),
    )
    sent_before: Any = Submission.objects.filter(key=sent.key, sender=sent.sender)
    # Looked for first, since some writes do much before they claim their key.
    if not sent_before.exists():
        with suppress(Repeated), idempotent_write(sent) as write:
            write.commit(answer := act())
            return answer
    check_same_body(first := sent_before.get(), sent)
    earlier: Answer = first.answer
    return earlier
