from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from more_itertools import map_reduce

from campaign.core.text import list_names
from farledge.history.forms import as_filter
from jumps.rolls.timeline import TimelineEntry

AnyEvent = TypeVar("AnyEvent")


class Line(NamedTuple):
    text: str
    seqs: Iterable[int]  # the entries behind it

    @property
    def entries(self) -> str:
        return as_filter(self.seqs)


class Deed(NamedTuple):
    who: object
    what: str
    seqs: Iterable[int]


def of_kind(kind: type[AnyEvent], entries: Iterable[TimelineEntry]) -> dict[int, AnyEvent]:
    """By the number of each one's entry."""
    return {entry.seq: entry.event for entry in entries if isinstance(entry.event, kind)}


def together(deeds: Iterable[Deed], *, each: bool = False) -> list[Line]:
    """One sentence for all of whom the same is said."""
    lines = []
    for what, alike in map_reduce(deeds, lambda deed: deed.what).items():
        who = list_names(deed.who for deed in alike) + " each" * (each and len(alike) > 1)
        lines.append(Line(f"{who} {what}.", [seq for deed in alike for seq in deed.seqs]))
    return lines


def joined(opening: str, lines: Iterable[Line]) -> Line:
    told = list(lines)
    text = " ".join([opening, *(line.text for line in told)])
    return Line(text, [seq for line in told for seq in line.seqs])
