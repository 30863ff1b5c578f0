"""Which requests are long."""

from typing import NamedTuple

from django.http import HttpRequest

from campaign.models.fields import REF_LENGTH
from campaign.views.access import ACT, READ
from jumps.services.group_rolls import MOST_IN_ONE_GO


class Long(NamedTuple):
    title: str
    methods: tuple[str, ...] = ACT
    from_bytes: int = 0  # a request with a smaller body is quick
    if_stopped: str = "You can go back and start it again."


_ALL_OR_NOTHING = "An import is saved whole or not at all. If it is not there, start it again."
_DOWNLOAD = Long("Downloading a history", READ)
_READING = Long("Reading a file of characters")
_ROLLING = Long(
    "Rolling for a large group",
    from_bytes=MOST_IN_ONE_GO * (REF_LENGTH + len('"",')),
    if_stopped="The rolls that were made stand. Roll again for those who have not jumped.",
)
LONG = {
    "import-campaign": Long("Importing a campaign", if_stopped=_ALL_OR_NOTHING),
    "export": Long("Exporting a campaign", READ),
    "history-csv": _DOWNLOAD,
    "history-jsonl": _DOWNLOAD,
    "verify": Long("Verifying a history"),
    "import-characters": _READING,
    "read-import-again": _READING,
    "review-import": Long("Importing characters", if_stopped=_ALL_OR_NOTHING),
    # An address takes its name from its first method.
    "api:list_characters": Long(
        "Importing a character", from_bytes=10_000, if_stopped=_ALL_OR_NOTHING
    ),
    "roll-for": _ROLLING,
    "api:roll_for_characters": _ROLLING,
}


def is_long(request: HttpRequest, long: Long) -> bool:
    length = int(request.META.get("CONTENT_LENGTH") or 0)
    return request.method in long.methods and length >= long.from_bytes
