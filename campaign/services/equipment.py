from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from campaign import visibility
from campaign.models import Character, Item, Member
from campaign.models.characters import ITEM_FIELDS, column_value
from campaign.rules import catalog
from campaign.rules import sheet as values
from campaign.rules.amounts import plain
from campaign.rules.changes import changes_between
from campaign.rules.errors import Refused, Stale
from campaign.rules.load import Burden
from campaign.services.characters import Edit, changing, editing, kept_character, store_items
from campaign.services.log import acting


def current_item(character: Character, ref: str) -> Item:
    item = character.items.select_related("parent").filter(ref=ref).first()
    if item is None:
        raise Stale(f"{character.name} no longer has that item.")
    return item


def _note(edit: Edit, action: str, name: str, quantity: int) -> None:
    edit.notes |= {"action": action, "item": name, "quantity": quantity}


def _with_contents(item: Item) -> list[Item]:
    found, level = [item], [item]
    while level := list(Item.objects.filter(parent__in=level)):
        found += level
    return found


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
        parent = current_item(edit.character, inside) if inside else None
        item = replace(item, worn=False) if parent else item
        _note(edit, "added", item.name, item.quantity)
        if row := _twin(edit.character, item, parent):
            row.quantity += item.quantity
            row.save(update_fields=["quantity"])
        else:
            row = store_items(edit.character, [item], parent)[0]
    return row


def _facts(item: Item) -> dict[str, Any]:
    fields = {f"item {name.replace('_', ' ')}": getattr(item, name) for name in ITEM_FIELDS}
    return {**fields, "item inside": item.parent}


def update_item(member: Member, *, character: Character, ref: str, **fields: Any) -> None:
    """Change only the fields given. `inside` is a container's ref, or blank for none."""
    with editing(member, character) as edit:
        item = current_item(edit.character, ref)
        before = _facts(item)
        if "inside" in fields:
            inside = fields.pop("inside")
            item.parent = current_item(edit.character, inside) if inside else None
            if item.parent in _with_contents(item):
                message = f"{item.name} cannot go inside itself, or inside something that it holds."
                raise Refused(message, field="inside")
            item.worn = item.worn and item.parent is None
        elif fields.get("worn") or fields.get("dropped") or fields.get("stored"):
            item.parent = None
        for name, value in fields.items():
            setattr(item, name, column_value(name, value))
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
        item = current_item(edit.character, ref)
        if not item.quantity:
            raise Stale(f"{item.name}: there is none left.")
        item.quantity -= 1
        item.save(update_fields=["quantity"])
        _note(edit, "used", item.name, 1)


def delete_item(member: Member, *, character: Character, ref: str) -> None:
    """What it held stays where it was: in the next container out, on the ground or in store."""
    with editing(member, character) as edit:
        item = current_item(edit.character, ref)
        place = {
            name: getattr(item, name) for name in ("dropped", "stored", "whereabouts", "left_at")
        }
        item.contents.update(parent=item.parent, **(place if item.dropped or item.stored else {}))
        _note(edit, "removed", item.name, item.quantity)
        item.delete()


def _transfer(
    actor: Member, item: Item, quantity: int, to: Character, *, found: bool = False
) -> None:
    giver = item.character
    loses, gains = ("lost", "found") if found else ("gave", "received")

    def as_known(character: Character) -> dict[str, str]:
        return {"ref": "", "name": "someone unseen"} if character.is_hidden else character.mention

    with changing(actor, to) as receiving, changing(actor, giver) as giving:
        pile = item if quantity == item.quantity else split_off(item, quantity)
        for edit, action, other in ((giving, loses, to), (receiving, gains, giver)):
            _note(edit, action, pile.name, pile.quantity)
            edit.notes["other"] = as_known(other)
            if found:
                edit.notes["obstacle"] = {"ref": item.left_at, "name": item.whereabouts}
        Item.objects.filter(pk__in=[i.pk for i in _with_contents(pile)]).update(character=to)
        pile.character, pile.parent, pile.worn = to, None, False
        pile.dropped, pile.stored, pile.whereabouts, pile.left_at = False, False, "", ""
        _settle(pile)


def hand_over(
    member: Member, *, character: Character, ref: str, to: Character, quantity: int | None = None
) -> None:
    with acting(member) as actor:
        item = current_item(kept_character(actor, character), ref)
        if quantity is not None and not 1 <= quantity <= item.quantity:
            message = f"{character.name} has {item.quantity:,} of those to give."
            raise Refused(message, field="quantity")
        if to.pk == character.pk:
            raise Refused(f"{character.name} has that already.", field="to")
        receiver = visibility.characters(actor).get(pk=to.pk)
        _transfer(actor, item, quantity or item.quantity, receiver)


def pick_up(member: Member, *, item: Item, by: Character) -> None:
    """Anyone may pick up what was left at an obstacle, whoever left it."""
    with acting(member) as actor:
        finder = kept_character(actor, by)
        item = current_item(visibility.characters(actor).get(pk=item.character_id), item.ref)
        if not item.left_at:
            raise Stale(f"Someone has already picked up the {item.name}.")
        if finder.pk == item.character_id:
            update_item(actor, character=finder, ref=item.ref, dropped=False)
        else:
            _transfer(actor, item, item.quantity, finder, found=True)


def purse(character: Character, denomination: str) -> list[Item]:
    """Loose coins on the person, as against those in a bag or in store."""
    loose = character.items.filter(parent=None, dropped=False, stored=False)
    return list(loose.filter(denomination=denomination))


def set_coins(
    member: Member, *, character: Character, counts: Mapping[values.Denomination, int]
) -> None:
    with editing(member, character) as edit:
        before = {}
        for denomination, count in counts.items():
            piles = purse(edit.character, denomination)
            before[denomination] = sum(pile.quantity for pile in piles)
            if count != before[denomination]:
                Item.objects.filter(pk__in=[pile.pk for pile in piles]).delete()
                store_items(edit.character, [catalog.coins(denomination, count)] if count else [])
        edit.notes["changes"] = changes_between(before, counts)


def set_total(member: Member, *, character: Character, total: Decimal) -> None:
    """Make the load come to `total`, with one line standing for all that is not listed."""
    with editing(member, character) as edit:
        rows = edit.character.items
        rows.filter(kind="bundle", parent=None, contents=None, dropped=False, stored=False).delete()
        listed = replace(edit.character.jumper(), burden=Burden.of(edit.character.inventory())).load
        if total < listed:
            message = f"The listed items already weigh {plain(listed)} lb. Drop or remove some."
            raise Refused(message, field="total")
        store_items(edit.character, catalog.armor_and_total(None, total - listed))


def leave_behind(
    member: Member, character: Character, drops: Mapping[str, int], *, at: dict[str, str] | None
) -> Character:
    """Drop so many of each item at an obstacle. A count of 0 takes it off but keeps it."""
    with editing(member, character) as edit:
        names = []
        for item in edit.character.items.filter(ref__in=list(drops)):
            if drops[item.ref]:
                item = split_off(item, drops[item.ref])
                item.dropped, item.parent = True, None
                item.left_at, item.whereabouts = (at["ref"], at["name"]) if at else ("", "")
            else:
                item.worn = False
            item.save()
            names.append(item.name)
        if names:
            _note(edit, "left" if any(drops.values()) else "took off", ", ".join(names), 1)
            edit.notes["obstacle"] = at
    return edit.character
