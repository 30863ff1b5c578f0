"""Which requests are long."""

from typing import NamedTuple

from django.http import HttpRequest
from django.urls import ResolverMatch

from campaign.views.access import ACT, READ


class Long(NamedTuple):
    title: str
    methods: tuple[str, ...] = ACT
    from_bytes: int = 0  # a request with a smaller body is quick


_DOWNLOAD = Long("Downloading a history", READ)
_READING = Long("Reading a file of characters")
LONG = {
    "import-campaign": Long("Importing a campaign"),
    "export": Long("Exporting a campaign", READ),
    "history-csv": _DOWNLOAD,
    "history-jsonl": _DOWNLOAD,
    "verify": Long("Verifying a history"),
    "import-characters": _READING,
    "read-import-again": _READING,
    "review-import": Long("Importing characters"),
    "api:add_character": Long("Importing a character", from_bytes=10_000),
    # These are about thirty characters' refs.
    "roll-for": Long("Rolling for a large group", from_bytes=700),
    "api:roll_for_characters": Long("Rolling for a large group", from_bytes=480),
}


def title_if_long(request: HttpRequest, route: ResolverMatch) -> str:
    long, length = LONG.get(route.view_name), int(request.META.get("CONTENT_LENGTH") or 0)
    is_long = long and request.method in long.methods and length >= long.from_bytes
    return long.title if long and is_long else ""
