"""Adding and changing the items on a sheet, and what is left at an obstacle."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from campaign import visibility
from campaign.models import Character, Item, Member
from campaign.models.characters import ITEM_COLUMNS
from campaign.proof.chain import Json
from campaign.rules import leaving
from campaign.rules import sheet as values
from campaign.rules.changes import Named, changes_between
from campaign.rules.errors import Stale
from campaign.services import piles
from campaign.services.characters import Edit, editable_character, editing, store_items
from campaign.services.locking import acting
from campaign.services.transfers import move_between

from campaign.services.coins_and_totals import purse as purse
from campaign.services.coins_and_totals import set_coins as set_coins
from campaign.services.coins_and_totals import set_total as set_total
from campaign.services.piles import current_item as current_item
from campaign.services.piles import split_off as split_off
from campaign.services.removing import delete_item as delete_item
from campaign.services.transfers import hand_over as hand_over


def _item(edit: Edit, ref: str) -> Item:
    return current_item(edit.character, ref, viewer=edit.actor)


def _add(character: Character, item: values.Item, parent: Item | None) -> Item:
    item = replace(item, ref="", worn=item.worn and not character.is_stash)
    item = replace(item, worn=False, dropped=False, stored=False) if parent else item
    if row := piles.twin_of(character, item, parent):
        row.quantity += item.quantity
        row.save(update_fields=["quantity"])
        return row
    return store_items(character, [item], parent)[0]


def add_items(
    member: Member, *, character: Character, items: Sequence[values.Item], inside: str = ""
) -> list[Item]:
    with editing(member, character) as edit:
        parent = _item(edit, inside) if inside else None
        edit.note("added", *((item.name, item.quantity) for item in items))
        if held := [inner for item in items for inner in values.walk(item.contents)]:
            edit.notes["contents"] = [{"name": i.name, "quantity": i.quantity} for i in held]
        return [_add(edit.character, item, parent) for item in items]


def add_item(member: Member, *, character: Character, item: values.Item, inside: str = "") -> Item:
    return add_items(member, character=character, items=[item], inside=inside)[0]


def _facts(item: Item) -> dict[str, Any]:
    fields = {f"item {n.replace('_', ' ')}": getattr(item, c) for n, c in ITEM_COLUMNS.items()}
    return {**fields, "item inside": item.parent and Named(item.parent.ref, item.parent.name)}


def update_item(member: Member, *, character: Character, ref: str, **fields: Any) -> None:
    """Change only the fields given. `inside` is a container's ref, or blank for none."""
    with editing(member, character) as edit:
        item = _item(edit, ref)
        before = _facts(item)
        if "inside" in fields or any(map(fields.get, ("worn", "dropped", "stored"))):
            item.parent = None
        if inside := fields.pop("inside", ""):
            item.worn = False
        for column, value in Item.columns(fields).items():
            setattr(item, column, value)
        if inside:
            piles.pack(item, _item(edit, inside))
        if item.left_at and not item.dropped:
            edit.notes["obstacle"] = {"ref": item.left_at, "name": before["item whereabouts"]}
            item.lie_at()
            if item.armor and "worn" not in fields:
                item.worn = False  # it takes time to put on
        if not (item.dropped or item.stored):
            item.whereabouts = ""
        if changes := changes_between(before, _facts(item)):
            edit.note("changed", (item.name, item.quantity))
            edit.notes["changes"] = changes
            if before["item dropped"] and not item.dropped:
                piles.settle(item)
            else:
                item.save()


def use_one(member: Member, *, character: Character, ref: str) -> None:
    with editing(member, character) as edit:
        item = _item(edit, ref)
        if not item.quantity:
            raise Stale(f"{item}: there is none left.")
        item.quantity -= 1
        item.save(update_fields=["quantity"])
        edit.note("used", (item.name, 1))


def pick_up(member: Member, *, item: Item, by: Character) -> None:
    """Anyone may pick up what was left at an obstacle, whoever left it."""
    with acting(member) as actor:
        finder = editable_character(actor, by)
        owner = visibility.characters(actor).get(pk=item.character_id)
        item = current_item(owner, item.ref, viewer=actor)
        if not item.left_at:
            fate = piles.what_became_of(actor, item.ref)
            raise Stale(f"That is no longer lying here. {fate}".strip())
        if finder.pk == item.character_id:
            update_item(actor, character=finder, ref=item.ref, dropped=False)
        else:
            obstacle = {"ref": item.left_at, "name": item.whereabouts}
            move_between(actor, owner, finder, lambda: [item], found_at=obstacle)


def leave_behind(
    member: Member,
    character: Character,
    drops: Mapping[str, int],
    *,
    at: dict[str, str] | None,
    place: str = "near",
    notes: Json | None = None,
) -> Character:
    """Drop so many of each item at an obstacle. A count of 0 takes it off but keeps it.

    `notes` are for the entry, if it is not for a jump.
    """
    with editing(member, character) as edit:
        left = leaving.still_to_leave(edit.character.inventory(), drops)
        for value, count in left:
            item = _item(edit, value.ref)
            if count == leaving.TAKE_OFF:
                item.worn = False
            else:
                item = item if count == value.pieces else split_off(item, count)
                item.dropped, item.parent = True, None
                item.whereabouts = ""
                if at:
                    item.whereabouts = at["name"]
                    item.lie_at(at["ref"], place)
            item.save()
        if any(count for _, count in left):
            edit.note("left", (", ".join(leaving.describe(*each) for each in left), 1))
        else:
            edit.note("took off", (", ".join(value.name for value, _ in left), 1))
        edit.notes |= {"obstacle": at, **(notes or {})}
    return edit.character
