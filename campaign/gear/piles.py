"""Finding, splitting and joining the rows of an inventory. Call these inside `recording_change`."""

from django.db.models import Q

from campaign.core.errors import Refused, Stale
from campaign.core.text import bidi_isolate
from campaign.log import visibility
from campaign.models import Character, Item, Member
from campaign.sheets.events import SheetChanged
from campaign.sheets.item_rows import store_items
from campaign.sheets.sheet import DENOMINATIONS, LARGEST_QUANTITY, MOST_USES, SheetItem
from campaign.treasure.coins import Goods, gather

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


def check_pile(item: Item, seen: int | None) -> None:
    """ "All of it" means as many as the person was shown."""
    if seen not in (None, item.quantity):
        raise Stale(
            f"{item} went from {seen:,} to {item.quantity:,} after you opened the page, "
            "so nothing was done. Check it and try again."
        )


def check_enough(item: Item, count: int) -> None:
    if count > item.quantity:
        raise Stale(f"{item.character} has only {item.quantity:,} × {item} left.")


def held_by(*containers: Item) -> list[Item]:
    found, level = [], list(containers)
    while level := list(Item.objects.filter(parent__in=level)):
        found += level
    return found


def pieces_inside(item: Item) -> int:
    return sum(each.quantity for each in held_by(item))


def split_off(item: Item, quantity: int) -> Item:
    """Makes that many of the item a pile of their own. Any contents stay with the rest."""
    taken, kept = item.value().split(quantity)
    if kept is None:
        return item
    item.quantity, item.weight = kept.quantity, kept.weight
    item.save(update_fields=["quantity", "weight"])
    pile = store_items(item.character, [taken], item.parent)[0]
    if item.left_at:
        pile.lie_at(item.left_at, item.left_place)
        pile.save(update_fields=["left_at", "left_place"])
    return pile


def part_of(item: Item, quantity: int) -> Item:
    """Splits off that many, except that a whole bundle stays a bundle."""
    return item if quantity == item.quantity else split_off(item, quantity)


def lying_with(item: Item) -> Item | None:
    """It, or the container that it is in, if that lies at an obstacle."""
    while item.parent:
        item = item.parent
    return item if item.left_at else None


def check_reach(member: Member, item: Item) -> None:
    """What lies at an obstacle is picked up there, by someone in its place."""
    if not member.is_gm and (lying := lying_with(item)):
        raise Refused(f"{lying} lies at {bidi_isolate(lying.whereabouts)}. Pick it up first.")


def set_aside(character: Character, goods: Goods, *, viewer: Member) -> list[Item]:
    """The goods as whole rows. Nothing is split unless all of them are there."""
    rows = {row.ref: row for row in character.items.select_related("parent")}
    for ref in goods.keys() - rows.keys() - set(DENOMINATIONS):
        current_item(character, ref, viewer=viewer)
    portions = gather(character.sheet(character.inventory()), goods)
    if not portions:
        raise Refused("Choose something first.")
    for item, _ in portions:
        check_reach(viewer, rows[item.ref])
    return [part_of(rows[item.ref], count) for item, count in portions]


def twin_of(
    character: Character,
    item: SheetItem,
    parent: Item | None,
    left_at: str = "",
    left_place: str = "",
) -> Item | None:
    """Another pile that this item would simply join. A pile has at most one that is open."""
    if item.is_container or item.worn:
        return None
    alike = Item.columns_of(item) | {"parent": parent, "contents": None}
    alike |= {"left_at": left_at, "left_place": left_place}
    room = LARGEST_QUANTITY - alike.pop("quantity")
    alike["used__lte"] = 0 if alike.pop("used") else MOST_USES
    return character.items.filter(quantity__lte=room, **alike).exclude(ref=item.ref).first()


def join(twin: Item, item: SheetItem) -> None:
    twin.quantity += item.quantity
    twin.used += item.used
    twin.save(update_fields=["quantity", "used"])


def settle(item: Item) -> Item:
    """Save an item that has moved, joining it to its like if there is one."""
    twin = twin_of(item.character, item.value(), item.parent, item.left_at, item.left_place)
    if twin is None or item.contents.exists():
        item.save()
        return item
    join(twin, item.value())
    item.delete()
    return twin


def pack(item: Item, holder: Item) -> None:
    """Puts an item in a container, so that it is wherever that container is."""
    if holder in (item, *held_by(item)):
        message = f"{item} cannot go inside itself, or inside something that it holds."
        raise Refused(message, field="inside")
    item.parent, item.dropped, item.stored = holder, False, False
