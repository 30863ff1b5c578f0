"""Leaving gear behind for a jump."""

from collections.abc import Iterable, Mapping

from campaign.sheets.sheet import SheetItem, at_hand

TAKE_OFF = 0

# How many of each item, by ref, to leave behind; TAKE_OFF keeps it, but not worn.
Drops = Mapping[str, int]


def describe(item: SheetItem, count: int) -> str:
    if count == TAKE_OFF:
        return f"{item.portion(item.pieces)} (taken off, still carried)"
    return item.portion(count)


def still_to_leave(items: Iterable[SheetItem], drops: Drops) -> list[tuple[SheetItem, int]]:
    """The part of `drops` that is still carried. The rest was given away, used or stored since."""
    chosen = ((item, drops[item.ref]) for item in at_hand(items) if item.ref in drops)
    return [
        (item, min(count, item.pieces))
        for item, count in chosen
        if item.pieces and (item.worn or count != TAKE_OFF)
    ]


def described(items: Iterable[SheetItem], drops: Drops) -> list[str]:
    """A request and its roll record these, and the verifier makes them again."""
    return [describe(item, count) for item, count in still_to_leave(items, drops)]


def can_leave(items: Iterable[SheetItem], drops: Drops) -> bool:
    pieces = {item.ref: item.pieces for item in at_hand(items)}
    return all(0 <= count <= pieces.get(ref, -1) for ref, count in drops.items())
