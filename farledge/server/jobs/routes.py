"""Which requests are long."""

from typing import NamedTuple

from django.http import HttpRequest
from django.urls import resolve, reverse

from campaign.core.http import ACT, READ
from campaign.models.fields import REF_LENGTH
from jumps.obstacles.group_rolls import MOST_IN_ONE_GO


class LongRoute(NamedTuple):
    title: str
    begins_at: str = ""  # the name of a page with the same arguments
    methods: tuple[str, ...] = ACT
    from_bytes: int = 0  # a request with a smaller body is quick
    if_stopped: str = "You can start it again."

    def takes(self, request: HttpRequest) -> bool:
        length = int(request.META.get("CONTENT_LENGTH") or 0)
        return request.method in self.methods and length >= self.from_bytes

    @property
    def stopped(self) -> str:
        return f"{self.title} was stopped. {self.if_stopped}"


_WHOLE = "An import is saved whole or not at all, so if it is not here, start it again."
_DOWNLOAD = LongRoute("Downloading the history", "history", READ)
_READING = LongRoute("Reading the file", "import-characters")
_ROLLING = LongRoute(
    "Rolling for the group",
    "obstacle",
    from_bytes=MOST_IN_ONE_GO * (REF_LENGTH + len('"",')),
    if_stopped="The rolls that were made stand. Roll again for those who have not jumped.",
)
LONG = {
    "import-campaign": LongRoute("Importing a campaign", "home", if_stopped=_WHOLE),
    "export": LongRoute("Exporting the campaign", "settings", READ),
    "download-backup": LongRoute("Downloading the backup", "account", READ),
    "history-csv": _DOWNLOAD,
    "history-jsonl": _DOWNLOAD,
    "verify": LongRoute("Verifying the history", "verify"),
    "import-characters": _READING,
    "read-import-again": _READING,
    "review-import": LongRoute("Importing characters", "table", if_stopped=_WHOLE),
    "roll-for": _ROLLING,
    "api:roll_for_characters": _ROLLING._replace(begins_at=""),
    # An address takes its name from its first method.
    "api:list_characters": LongRoute("Importing a character", from_bytes=10_000, if_stopped=_WHOLE),
}


def is_long(request: HttpRequest) -> bool:
    long = LONG.get(request.resolver_match.view_name) if request.resolver_match else None
    return long is not None and long.takes(request)


def at(path: str) -> tuple[LongRoute, str]:
    """What is done at this address, and the page to go back to from it."""
    long = LONG[(route := resolve(path)).view_name]
    if not long.begins_at:
        return long, reverse("work")
    where = {name: route.kwargs[name] for name in route.kwargs.keys() & {"campaign_id", "ref"}}
    return long, reverse(long.begins_at, kwargs=where)
