"""Leaving gear behind for a jump."""

from collections.abc import Iterable, Mapping

from campaign.rules.sheet import Item, at_hand

TAKE_OFF = 0

# How many of each item, by ref, to leave behind; TAKE_OFF keeps it, but not worn.
Drops = Mapping[str, int]


def describe(item: Item, count: int) -> str:
    if count == TAKE_OFF:
        return f"{item.portion(item.pieces)} (taken off, still carried)"
    return item.portion(count)


def still_to_leave(items: Iterable[Item], drops: Drops) -> list[tuple[Item, int]]:
    """As much of a choice as can be carried out. The rest was given away, used or stored since."""
    chosen = ((item, drops[item.ref]) for item in at_hand(items) if item.ref in drops)
    return [
        (item, min(count, item.pieces))
        for item, count in chosen
        if item.pieces and (item.worn or count != TAKE_OFF)
    ]
