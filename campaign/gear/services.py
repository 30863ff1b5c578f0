"""Adding, changing and arranging the items on a sheet, and setting its total load."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, Literal

from campaign.core.amounts import ZERO, plain
from campaign.core.errors import Refused, Stale
from campaign.core.locking import acting
from campaign.gear import catalog, piles
from campaign.gear.leaving_behind import TAKE_OFF, describe, still_to_leave
from campaign.gear.piles import current_item, split_off
from campaign.log import visibility
from campaign.log.changes import Change, Named, changes_between
from campaign.log.events import Mention
from campaign.models import Character, Item, Member
from campaign.models.characters import ITEM_COLUMNS
from campaign.sheets import armor
from campaign.sheets.access import editable_character
from campaign.sheets.events import EditNotes
from campaign.sheets.item_rows import store_items
from campaign.sheets.load import Burden
from campaign.sheets.sentences import Pile
from campaign.sheets.services import Edit, editing
from campaign.sheets.sheet import SheetItem, walk
from campaign.sheets.tracked_fields import item_field
from campaign.treasure.coins import Goods
from campaign.treasure.services import move_between


def _item(edit: Edit, ref: str) -> Item:
    return current_item(edit.character, ref, viewer=edit.actor)


def _take_off_suits(edit: Edit, for_this: str) -> tuple[Change, ...]:
    """One suit is worn at a time."""
    suits = armor.worn_suits(edit.character.inventory())
    edit.character.items.filter(ref__in=[suit.ref for suit in suits]).update(worn=False)
    return tuple(Change(field="suit", before=suit.name, after=for_this) for suit in suits)


def _add(edit: Edit, item: SheetItem, parent: Item | None) -> Item:
    character = edit.character
    item = replace(item, ref="", worn=item.worn and not character.is_stash)
    item = replace(item, worn=False, dropped=False, stored=False) if parent else item
    if item.is_worn_suit and not item.is_put_down:
        edit.notes["changes"] = edit.notes.get("changes", ()) + _take_off_suits(edit, item.name)
    if row := piles.twin_of(character, item, parent):
        piles.join(row, item)
        return row
    return store_items(character, [item], parent)[0]


def dressed(character: Character, items: Iterable[SheetItem]) -> Iterator[SheetItem]:
    """A second suit of armor is carried, and a stash or an animal wears nothing."""
    is_armored = bool(character.jumper().burden.armor)
    for item in items:
        is_worn = item.worn and not character.is_storage and not (item.armor and is_armored)
        is_armored |= bool(is_worn and item.armor)
        yield replace(item, worn=is_worn)


def put_on_sheet(edit: Edit, items: Sequence[SheetItem], inside: str = "") -> list[Item]:
    parent = _item(edit, inside) if inside else None
    edit.note("added", *((item.name, item.quantity) for item in items))
    if held := [inner for item in items for inner in walk(item.contents)]:
        edit.notes["contents"] = tuple(Pile(name=i.name, quantity=i.quantity) for i in held)
    return [_add(edit, item, parent) for item in items]


def add_items(
    member: Member, *, character: Character, items: Sequence[SheetItem], inside: str = ""
) -> list[Item]:
    with editing(member, character) as edit:
        return put_on_sheet(edit, items, inside)


def add_item(member: Member, *, character: Character, item: SheetItem, inside: str = "") -> Item:
    return add_items(member, character=character, items=[item], inside=inside)[0]


def _tracked_fields(item: Item) -> dict[str, Any]:
    fields = {item_field(n): getattr(item, c) for n, c in ITEM_COLUMNS.items()}
    return {**fields, "item inside": item.parent and Named(item.parent.ref, item.parent.name)}


def update_item(member: Member, *, character: Character, ref: str, **fields: Any) -> None:
    """Change only the fields given. `inside` is a container's ref, or blank for none."""
    with editing(member, character) as edit:
        item = _item(edit, ref)
        before, was_dropped, lay_at = _tracked_fields(item), item.dropped, item.whereabouts
        is_put_on = fields.get("worn") and not item.worn
        if "inside" in fields or any(map(fields.get, ("worn", "dropped", "stored"))):
            item.parent = None
        if inside := fields.pop("inside", ""):
            item.worn = False
        for column, value in Item.columns(fields).items():
            setattr(item, column, value)
        if inside:
            piles.pack(item, _item(edit, inside))
        if item.left_at and not item.dropped:
            edit.notes["obstacle"] = Mention(ref=item.left_at, name=lay_at)
            item.lie_at()
            if item.armor and "worn" not in fields:
                item.worn = False  # it takes time to put on
        if not (item.dropped or item.stored):
            item.whereabouts = ""
        if not item.quantity:
            item.used = 0
        item.value()  # refuses more used than it has uses
        if changes := changes_between(before, _tracked_fields(item)):
            edit.note("changed", (item.name, item.quantity))
            if is_put_on and armor.worn_suits((item.value(),)):
                changes += _take_off_suits(edit, item.name)
            edit.notes["changes"] = changes
            if was_dropped and not item.dropped:
                piles.settle(item)
            else:
                item.save()


def use_up(edit: Edit, uses: Mapping[str, int], action: str = "used") -> None:
    """Takes so many uses of each item, by its ref. Fewer than none gives them back."""
    items = {_item(edit, ref): count for ref, count in uses.items()}
    left = sum(item.value().uses_left for item in items)
    for item, count in items.items():
        if count > item.value().uses_left:
            raise Stale(f"{item}: there is none left.")
        finished, item.used = divmod(item.used + count, item.uses)
        item.quantity -= finished
        item.save(update_fields=["quantity", "used"])
    edit.note(action, *((item.name, abs(count)) for item, count in items.items()))
    if any(item.uses > 1 for item in items):
        now = left - sum(uses.values())
        edit.notes["changes"] = changes_between({"uses left": left}, {"uses left": now})


def use_one(member: Member, *, character: Character, ref: str) -> None:
    with editing(member, character) as edit:
        use_up(edit, {ref: 1})


def pick_up_item(member: Member, *, item: Item, by: Character) -> None:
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
            obstacle = Mention(ref=item.left_at, name=item.whereabouts)
            move_between(actor, owner, finder, lambda: [item], found_at=obstacle)


def leave_behind(
    member: Member,
    character: Character,
    drops: Mapping[str, int],
    *,
    at: Mention | None,
    place: str = "near",
    notes: EditNotes | None = None,
) -> Character:
    """Drop so many of each item at an obstacle. A count of 0 takes it off but keeps it.

    `notes` are for the entry.
    """
    with editing(member, character) as edit:
        left = still_to_leave(edit.character.inventory(), drops)
        for value, count in left:
            item = _item(edit, value.ref)
            if count == TAKE_OFF:
                item.worn = False
            else:
                item = item if count == value.pieces else split_off(item, count)
                item.dropped, item.parent = True, None
                item.whereabouts = ""
                if at:
                    item.whereabouts = at.name
                    item.lie_at(at.ref, place)
            item.save()
        if any(count for _, count in left):
            edit.note("left", (", ".join(describe(*each) for each in left), 1))
        else:
            edit.note("took off", (", ".join(value.name for value, _ in left), 1))
        edit.notes["obstacle"] = at
        edit.notes |= notes or EditNotes()
    return edit.character


ItemPlace = Literal["carried", "dropped", "stored"]


def _settle(row: Item) -> None:
    row.refresh_from_db(fields=["quantity", "used"])  # another of the rows may just have joined it
    piles.settle(row)


def pack_goods(member: Member, *, character: Character, goods: Goods, inside: str) -> None:
    with editing(member, character) as edit:
        holder = piles.current_item(edit.character, inside, viewer=edit.actor)
        piles.check_reach(edit.actor, holder)
        rows = piles.set_aside(edit.character, goods, viewer=edit.actor)
        edit.note("packed", *((row.name, row.quantity) for row in rows))
        edit.notes["place"] = holder.name
        for row in rows:
            piles.pack(row, holder)
            row.worn, row.whereabouts = False, ""
            row.lie_at()
            _settle(row)


def place_goods(
    member: Member, *, character: Character, goods: Goods, place: ItemPlace, whereabouts: str = ""
) -> None:
    """Moves things to another place on the same sheet, taking them out of any container."""
    with editing(member, character) as edit:
        rows = piles.set_aside(edit.character, goods, viewer=edit.actor)
        edit.note(place, *((row.name, row.quantity) for row in rows))
        edit.notes["place"] = whereabouts = "" if place == "carried" else whereabouts
        for row in rows:
            # What lies at an obstacle stays on its board, unless it is said to be somewhere else.
            if not (row.dropped and place == "dropped" and not whereabouts):
                row.whereabouts = whereabouts
                row.lie_at()
            row.parent, row.dropped, row.stored = None, place == "dropped", place == "stored"
            _settle(row)


def split_stack(member: Member, *, character: Character, ref: str, quantity: int) -> str:
    """Returns the ref of the new stack."""
    with editing(member, character) as edit:
        item = piles.current_item(edit.character, ref, viewer=edit.actor)
        if not 0 < quantity < item.quantity:
            message = f"The stack has {item.quantity:,}, and each part needs at least 1."
            raise Refused(message, field="quantity")
        edit.note("split", (item.name, quantity))
        return piles.split_off(item, quantity).ref


def set_total(member: Member, *, character: Character, total: Decimal) -> None:
    """Make the load come to `total`, with one line standing for all that is not listed."""
    with editing(member, character) as edit:
        jumper = edit.character.jumper()
        if total == jumper.load:
            return
        unlisted = edit.character.items.filter(
            kind="bundle", parent=None, contents=None, dropped=False, stored=False
        )
        unlisted.filter(name=catalog.BUNDLE_NAME).delete()
        room = total - replace(jumper, burden=Burden.of(edit.character.inventory())).load
        # Lines with names of their own, such as "Camp gear", shrink only if they must.
        for line in unlisted:
            if room < 0 and (weight := line.weight * line.quantity):
                kept = max(weight + room, ZERO)
                note = changes_between({f"{line.name}, lb": weight}, {f"{line.name}, lb": kept})
                edit.notes["changes"] = edit.notes.get("changes", ()) + note
                line.weight, line.quantity, room = kept, 1, room + weight - kept
                line.save(update_fields=["weight", "quantity"])
        if room < 0:
            message = (
                f"The listed items already weigh {plain(total - room)} lb. Drop or remove some."
            )
            raise Refused(message, field="total")
        store_items(edit.character, catalog.armor_and_total(None, room))
