"""A character's items as rows."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from more_itertools import partition

from campaign.models import Character, Item
from campaign.models.characters import BURDEN
from campaign.models.fields import new_ref
from campaign.sheets.load import Burden
from campaign.sheets.sheet import SheetItem, item_data, walk

Insert = Callable[[list[Item]], object]


def burden_data(items: Iterable[SheetItem]) -> Any:
    return BURDEN.dump_python(Burden.of(items), mode="json")


def unsaved_items(
    character: Character,
    items: Iterable[SheetItem],
    parent: Item | None = None,
    *,
    keep_refs: bool = False,
) -> Iterator[Item]:
    """Unsaved rows for the items, with each container before its contents."""
    for item in items:
        ref = (keep_refs and item.ref) or new_ref()
        yield (row := Item(character=character, parent=parent, ref=ref, **Item.columns_of(item)))
        yield from unsaved_items(character, item.contents, row, keep_refs=keep_refs)


def insert_items(rows: list[Item], insert: Insert = Item.objects.bulk_create) -> None:
    """A level at a time, since each needs its container's key."""
    while rows:
        ready, rows = map(list, partition(lambda row: row.parent and not row.parent.pk, rows))
        insert(ready)


def store_items(
    character: Character, items: Iterable[SheetItem], parent: Item | None = None
) -> list[Item]:
    """Returns the top level."""
    insert_items(rows := list(unsaved_items(character, items, parent)))
    return [row for row in rows if row.parent is parent]


def replacements(
    character: Character, items: tuple[SheetItem, ...], *, holder: Character
) -> list[Item] | None:
    """Unsaved rows to take the place of all of theirs, or None if those would be the same.

    An item that the character already has keeps its ref, and stays where it was left.
    """
    had = character.inventory()
    if [*map(item_data, had)] == [*map(item_data, items)]:
        return None
    refs = [item.ref for item in walk(items) if item.ref]
    are_theirs = len(set(refs)) == len(refs) and {i.ref for i in walk(had)} >= set(refs)
    lying = {row.ref: row for row in character.items.exclude(left_at="")}
    rows = list(unsaved_items(holder, items, keep_refs=are_theirs))
    for row in (row for row in rows if row.dropped and row.ref in lying):
        row.lie_at(lying[row.ref].left_at, lying[row.ref].left_place)
    return rows
