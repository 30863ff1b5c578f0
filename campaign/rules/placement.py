"""The difference between two inventories, from which the first can be made into the second."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from campaign.rules.errors import Refused
from campaign.rules.sheet import Item, walk


class Placed(NamedTuple):
    item: Item  # without its contents
    inside: str  # its container's ref, or blank
    place: int  # among the others there, from 0


def placed(items: Iterable[Item], inside: str = "") -> Iterator[Placed]:
    for place, item in enumerate(items):
        yield Placed(replace(item, contents=()) if item.contents else item, inside, place)
        yield from placed(item.contents, item.ref)


def difference(before: Iterable[Item], after: Iterable[Item]) -> tuple[list[str], list[Placed]]:
    """The refs to take out, and what to put in. Items that stay keep their order."""
    old, new = list(placed(before)), list(placed(after))
    same = {(row.item, row.inside) for row in old} & {(row.item, row.inside) for row in new}
    return (
        [row.item.ref for row in old if (row.item, row.inside) not in same],
        [row for row in new if (row.item, row.inside) not in same],
    )


def only_grew(before: Iterable[Item], after: Iterable[Item]) -> bool:
    """Whether all that was there still is, as it was or in a larger pile."""
    now = {row.item.ref: row for row in placed(after)}
    return all(
        (row := now.get(item.ref))
        and (replace(row.item, quantity=item.quantity), row.inside) == (item, inside)
        and row.item.quantity >= item.quantity
        for item, inside, _ in placed(before)
    )


def rearranged(
    items: Iterable[Item], taken_out: Collection[str], put_in: Iterable[Placed]
) -> tuple[Item, ...]:
    held: defaultdict[str, list[Item]] = defaultdict(list)
    for row in placed(items):
        if row.item.ref not in taken_out:
            held[row.inside].append(row.item)
    for row in sorted(put_in, key=lambda row: row.place):
        held[row.inside].insert(row.place, row.item)

    def contents(ref: str) -> tuple[Item, ...]:
        return tuple(
            replace(item, contents=contents(item.ref)) if item.ref in held else item
            for item in held.pop(ref, ())
        )

    result = contents("")
    refs = [item.ref for item in walk(result)]
    if held or len(set(refs)) < len(refs):
        raise Refused("Its items do not fit together.")
    return result


def with_refs(items: Iterable[Item], refs: Iterator[str]) -> tuple[Item, ...]:
    """`refs` are in the order of `walk`."""
    return tuple(
        replace(item, ref=next(refs, ""), contents=with_refs(item.contents, refs)) for item in items
    )
