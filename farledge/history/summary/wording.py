from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from campaign.core.text import list_names
from campaign.log.events import Event

AnyEvent = TypeVar("AnyEvent")


def of_kind(kind: type[AnyEvent], events: Iterable[Event]) -> list[AnyEvent]:
    return [event for event in events if isinstance(event, kind)]


def together(told: Iterable[tuple[object, str]], *, each: bool = False) -> list[str]:
    """One sentence for all of whom the same is said."""
    alike = defaultdict(list)
    for who, what in told:
        alike[what].append(who)
    return [
        f"{list_names(people)} {'each ' if each and len(people) > 1 else ''}{what}."
        for what, people in alike.items()
    ]
