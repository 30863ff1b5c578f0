"""Taking things off a sheet, and putting them back."""

from collections.abc import Mapping
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import BaseModel

from campaign.core.errors import Stale
from campaign.core.value_types import AS_RECORDED
from campaign.gear import piles
from campaign.log.chain import Json
from campaign.models import Character, Item, Member, Removal
from campaign.sheets.sentences import Pile, piles_in_words
from campaign.sheets.services import Edit, editing
from campaign.sheets.sheet import ITEM, item_data
from campaign.treasure.coins import Goods

MOST_KEPT = 10  # for each sheet
KEPT_FOR = timedelta(days=7)
PLACE = ("dropped", "stored", "whereabouts", "left_at", "left_place")


class _Removed(BaseModel):
    ref: str
    item: Json
    inside: str
    left_at: str
    left_place: str = ""
    held: list[str]  # the refs of what it held, which stayed


def take_off(item: Item) -> _Removed:
    """What it held stays where it was: in the next container out, on the ground or in store."""
    removed = _Removed(
        ref=item.ref,
        item=item_data(item.value()),
        inside=item.parent.ref if item.parent else "",
        left_at=item.left_at,
        left_place=item.left_place,
        held=list(item.contents.values_list("ref", flat=True)),
    )
    place = {name: getattr(item, name) for name in PLACE} if item.dropped or item.stored else {}
    item.contents.update(parent=item.parent, **place)
    item.delete()
    return removed


def _remove(edit: Edit, refs: list[str]) -> None:
    """Removes items. Each is read afresh, since removing a container moves what it held."""
    named, removed, removals = [], [], edit.character.removals
    for ref in refs:
        item = piles.current_item(edit.character, ref, viewer=edit.actor)
        named.append(Pile(name=item.name, quantity=item.quantity))
        removed.append(take_off(item).model_dump())
    edit.note("removed", *((pile.name, pile.quantity) for pile in named))
    removals.create(summary=piles_in_words(named), items=removed)
    removals.exclude(pk__in=removals.order_by("-pk").values("pk")[:MOST_KEPT]).delete()


def delete_item(member: Member, *, character: Character, ref: str, seen: int | None = None) -> None:
    with editing(member, character) as edit:
        piles.check_pile(piles.current_item(edit.character, ref, viewer=edit.actor), seen)
        _remove(edit, [ref])


def remove_goods(member: Member, *, character: Character, goods: Goods) -> None:
    """A container's contents go only if they are named too."""
    with editing(member, character) as edit:
        refs = []
        for ref, count in goods.items():
            item = piles.current_item(edit.character, ref, viewer=edit.actor)
            piles.check_enough(item, count)
            refs.append(piles.part_of(item, count).ref)
        _remove(edit, refs)


def _recent(character: Character) -> QuerySet[Removal]:
    return character.removals.filter(at__gt=timezone.now() - KEPT_FOR)


def recent_removals(character: Character) -> list[Removal]:
    return list(_recent(character).defer("items").order_by("-pk"))


def _put_back(character: Character, removed: _Removed, rows: Mapping[str, Item]) -> Item:
    value = ITEM.validate_python(removed.item, context=AS_RECORDED)
    parent, columns = rows.get(removed.inside), Item.columns_of(value)
    lying = {"left_at": removed.left_at, "left_place": removed.left_place}
    item = character.items.create(ref=removed.ref, parent=parent, **lying, **columns)
    # What has been moved since then stays where it now is.
    place = {name: getattr(item, name) for name in PLACE}
    unmoved = character.items.filter(ref__in=removed.held, parent=parent, **place)
    unmoved.update(
        parent=item, dropped=False, stored=False, whereabouts="", left_at="", left_place=""
    )
    return item if removed.held else piles.settle(item)


def undo_removal(member: Member, *, character: Character, ref: str) -> None:
    with editing(member, character) as edit:
        removal = _recent(edit.character).filter(ref=ref).first()
        if removal is None:
            raise Stale("That has already been put back, or was removed too long ago.")
        rows, back = {row.ref: row for row in edit.character.items.all()}, []
        for removed in map(_Removed.model_validate, reversed(removal.items)):
            rows[removed.ref] = item = _put_back(edit.character, removed, rows)
            back.append((item.name, removed.item.get("quantity", 1)))
        edit.note("restored", *reversed(back))
        removal.delete()
