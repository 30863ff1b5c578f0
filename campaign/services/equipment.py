from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db.models import Q

from campaign import visibility
from campaign.entries.sheets import SheetChanged
from campaign.models import Character, Item, Member
from campaign.models.characters import ITEM_FIELDS, column_value
from campaign.rules import leaving
from campaign.rules import sheet as values
from campaign.rules.changes import Named, changes_between
from campaign.rules.errors import Refused, Stale
from campaign.services.characters import Edit, changing, editable_character, editing, store_items
from campaign.services.coins_and_totals import purse as purse
from campaign.services.coins_and_totals import set_coins as set_coins
from campaign.services.coins_and_totals import set_total as set_total
from campaign.services.locking import Actor, acting

RECENT_ENTRIES = 5000


def what_became_of(viewer: Member, ref: str, *, on: Character | None = None) -> str:
    """The latest entry about an item, in words. Blank if there is no recent one."""
    recent = visibility.entries(viewer).filter(
        Q(body__contains=ref) | Q(parts__contains=ref),
        kind=SheetChanged.kind,
        seq__gt=viewer.campaign.revision - RECENT_ENTRIES,
    )
    entries = (recent.filter(character=on.ref) if on else recent).order_by("-seq")
    events = (visibility.event_for(viewer, entry, SheetChanged) for entry in entries.iterator())
    return next((event.sentence() for event in events if ref in event.touched), "")


def current_item(character: Character, ref: str, *, viewer: Member | None = None) -> Item:
    item = character.items.select_related("parent").filter(ref=ref).first()
    if item is None:
        fate = what_became_of(viewer, ref, on=character) if viewer else ""
        raise Stale(f"{character} no longer has that item. {fate}".strip())
    return item


def _item(edit: Edit, ref: str) -> Item:
    return current_item(edit.character, ref, viewer=edit.actor)


def _note(edit: Edit, action: str, name: str, quantity: int) -> None:
    edit.notes |= {"action": action, "item": name, "quantity": quantity}


def _with_contents(item: Item) -> list[Item]:
    found, level = [item], [item]
    while level := list(Item.objects.filter(parent__in=level)):
        found += level
    return found


def pieces_inside(item: Item) -> int:
    return sum(each.quantity for each in _with_contents(item)[1:])


def split_off(item: Item, quantity: int) -> Item:
    """That many of the item, as a pile of their own. Any contents stay with the rest."""
    taken, kept = item.value().split(quantity)
    if kept is None:
        return item
    item.quantity, item.weight = kept.quantity, kept.weight
    item.save(update_fields=["quantity", "weight"])
    return store_items(item.character, [taken], item.parent)[0]


def _twin(character: Character, item: values.Item, parent: Item | None) -> Item | None:
    """A pile that this item would simply join."""
    if item.container or item.contents or item.worn:
        return None
    alike = {name: column_value(name, getattr(item, name)) for name in ITEM_FIELDS}
    del alike["quantity"]
    room = values.LARGEST_QUANTITY - item.quantity
    return character.items.filter(parent=parent, quantity__lte=room, contents=None, **alike).first()


def _settle(item: Item) -> None:
    """Save an item that has moved, joining it to its like if there is one."""
    twin = None if item.contents.exists() else _twin(item.character, item.value(), item.parent)
    if twin and twin.pk != item.pk:
        twin.quantity += item.quantity
        twin.save(update_fields=["quantity"])
        item.delete()
    else:
        item.save()


def add_item(member: Member, *, character: Character, item: values.Item, inside: str = "") -> Item:
    with editing(member, character) as edit:
        parent = _item(edit, inside) if inside else None
        item = replace(item, worn=False, dropped=False, stored=False) if parent else item
        _note(edit, "added", item.name, item.quantity)
        if row := _twin(edit.character, item, parent):
            row.quantity += item.quantity
            row.save(update_fields=["quantity"])
        else:
            row = store_items(edit.character, [item], parent)[0]
    return row


def _facts(item: Item) -> dict[str, Any]:
    fields = {f"item {name.replace('_', ' ')}": getattr(item, name) for name in ITEM_FIELDS}
    return {**fields, "item inside": item.parent and Named(item.parent.ref, item.parent.name)}


def _pack(item: Item, holder: Item) -> None:
    """From now on it is wherever its container is."""
    if holder in _with_contents(item):
        message = f"{item} cannot go inside itself, or inside something that it holds."
        raise Refused(message, field="inside")
    item.parent, item.dropped, item.stored = holder, False, False


def update_item(member: Member, *, character: Character, ref: str, **fields: Any) -> None:
    """Change only the fields given. `inside` is a container's ref, or blank for none."""
    with editing(member, character) as edit:
        item = _item(edit, ref)
        before = _facts(item)
        if "inside" in fields or any(map(fields.get, ("worn", "dropped", "stored"))):
            item.parent = None
        if inside := fields.pop("inside", ""):
            item.worn = False
        for name, value in fields.items():
            setattr(item, name, column_value(name, value))
        if inside:
            _pack(item, _item(edit, inside))
        if not item.dropped:
            item.left_at = ""
        if not (item.dropped or item.stored):
            item.whereabouts = ""
        if changes := changes_between(before, _facts(item)):
            _note(edit, "changed", item.name, item.quantity)
            edit.notes["changes"] = changes
            if before["item dropped"] and not item.dropped:
                _settle(item)
            else:
                item.save()


def use_one(member: Member, *, character: Character, ref: str) -> None:
    with editing(member, character) as edit:
        item = _item(edit, ref)
        if not item.quantity:
            raise Stale(f"{item}: there is none left.")
        item.quantity -= 1
        item.save(update_fields=["quantity"])
        _note(edit, "used", item.name, 1)


def _check_pile(item: Item, seen: int | None) -> None:
    """ "All of it" means as many as the person was shown."""
    if seen not in (None, item.quantity):
        raise Stale(
            f"{item} went from {seen:,} to {item.quantity:,} after you opened the page, "
            "so nothing was done. Check it and try again."
        )


def delete_item(member: Member, *, character: Character, ref: str, seen: int | None = None) -> None:
    """What it held stays where it was: in the next container out, on the ground or in store."""
    with editing(member, character) as edit:
        item = _item(edit, ref)
        _check_pile(item, seen)
        place = {
            name: getattr(item, name) for name in ("dropped", "stored", "whereabouts", "left_at")
        }
        item.contents.update(parent=item.parent, **(place if item.dropped or item.stored else {}))
        _note(edit, "removed", item.name, item.quantity)
        item.delete()


def _transfer(
    actor: Actor, item: Item, quantity: int, to: Character, *, found: bool = False
) -> None:
    giver = item.character
    loses, gains = ("lost", "found") if found else ("gave", "received")

    def as_known(character: Character) -> dict[str, str]:
        return {"ref": "", "name": "someone unseen"} if character.is_hidden else character.mention

    with changing(actor, to) as receiving, changing(actor, giver) as giving:
        pile = item if quantity == item.quantity else split_off(item, quantity)
        moved = _with_contents(pile)
        contents = [{"name": each.name, "quantity": each.quantity} for each in moved[1:]]
        for edit, action, other in ((giving, loses, to), (receiving, gains, giver)):
            _note(edit, action, pile.name, pile.quantity)
            edit.notes |= {"other": as_known(other), "contents": contents}
            if found:
                edit.notes["obstacle"] = {"ref": item.left_at, "name": item.whereabouts}
        Item.objects.filter(pk__in=[each.pk for each in moved]).update(character=to)
        pile.character, pile.parent, pile.worn = to, None, False
        pile.dropped, pile.stored, pile.whereabouts, pile.left_at = False, False, "", ""
        _settle(pile)


def hand_over(
    member: Member,
    *,
    character: Character,
    ref: str,
    to: Character,
    quantity: int | None = None,
    seen: int | None = None,
    held: int | None = None,
) -> None:
    """`seen` and `held` are the count of it, and of what it holds, on the giver's page."""
    with acting(member) as actor:
        item = current_item(editable_character(actor, character), ref, viewer=actor)
        if held is not None and held != pieces_inside(item):
            raise Stale(
                f"What {item} holds changed after you opened the page, so nothing was done. "
                "Check the sheet, or send this again to hand it over as it is."
            )
        if quantity is None:
            _check_pile(item, seen)
        if quantity is not None and not 1 <= quantity <= item.quantity:
            message = f"{character} has {item.quantity:,} of those to give."
            raise Refused(message, field="quantity")
        if to.pk == character.pk:
            raise Refused(f"{character} has that already.", field="to")
        receiver = visibility.characters(actor).get(pk=to.pk)
        _transfer(actor, item, quantity or item.quantity, receiver)


def pick_up(member: Member, *, item: Item, by: Character) -> None:
    """Anyone may pick up what was left at an obstacle, whoever left it."""
    with acting(member) as actor:
        finder = editable_character(actor, by)
        owner = visibility.characters(actor).get(pk=item.character_id)
        item = current_item(owner, item.ref, viewer=actor)
        if not item.left_at:
            raise Stale(f"That is no longer lying here. {what_became_of(actor, item.ref)}".strip())
        if finder.pk == item.character_id:
            update_item(actor, character=finder, ref=item.ref, dropped=False)
        else:
            _transfer(actor, item, item.quantity, finder, found=True)


def leave_behind(
    member: Member, character: Character, drops: Mapping[str, int], *, at: dict[str, str] | None
) -> Character:
    """Drop so many of each item at an obstacle. A count of 0 takes it off but keeps it."""
    with editing(member, character) as edit:
        left = leaving.still_to_leave(edit.character.inventory(), drops)
        for value, count in left:
            item = _item(edit, value.ref)
            if count == leaving.TAKE_OFF:
                item.worn = False
            else:
                item = item if count == value.pieces else split_off(item, count)
                item.dropped, item.parent = True, None
                item.left_at, item.whereabouts = (at["ref"], at["name"]) if at else ("", "")
            item.save()
        if any(count for _, count in left):
            _note(edit, "left", ", ".join(leaving.describe(*each) for each in left), 1)
        else:
            _note(edit, "took off", ", ".join(value.name for value, _ in left), 1)
        edit.notes["obstacle"] = at
    return edit.character
