"""One row of an inventory, as an item."""

import re
from dataclasses import replace
from decimal import Decimal

from campaign.core.amounts import GOLD_IN, ZERO, plain, rounded
from campaign.core.errors import Refused, quoted
from campaign.core.value_types import Name
from campaign.gear import catalog
from campaign.gear.typed_item import OwnItems, counted_name, read_entry
from campaign.importing.cells import validated
from campaign.importing.formats.stowage import is_a_beast, is_elsewhere, remarked
from campaign.importing.formats.table import EACH, TableRow
from campaign.importing.formats.weights import seems_to_be_for_all
from campaign.importing.reading import Reading
from campaign.importing.typed_gear import likeliest
from campaign.sheets.sheet import Armor, ItemKind, Quantity, SheetItem, Value
from campaign.sheets.spellings import words_in

MEANINGS = {
    "quantity", "weight", "total", "value", "worn", "carried", "container", "dropped", "stored",
    "kind", "armor", "unit",
}  # fmt: skip
KINDS: dict[str, ItemKind] = {
    "weapon": "weapon",
    "armor": "armor",
    "armour": "armor",
    "treasure": "treasure",
}
LIGHTEST_ARMOR = 10
GARMENTS = {
    "armor", "armour", "brigandine", "lamellar", "byrnie", "shirt", "jerkin", "jack", "corselet",
}  # fmt: skip
NOT_A_SUIT = {
    "shield",
    "buckler",
    "helm",
    "helmet",
    "barding",
    "gauntlets",
    "greaves",
    "bracers",
    "horse",
}


def _usual(
    row: TableRow, name: str, weight: Decimal | None, total: Decimal | None, own: OwnItems
) -> SheetItem:
    """What the name tells. It holds a count only where no figure beside it would be misread."""
    usual = own.get(catalog.key_of(name)) or catalog.recognize(name, weight or total)
    usual = replace(usual, name=usual.name if usual.denomination else name, quantity=1)
    says_each = EACH.search(row.text("weight")[:100]) or row.table.says_each
    if row.text("quantity") or (weight is not None and not says_each) or total is not None:
        return usual
    try:
        if weight is not None:
            count, bare = counted_name(name)[0]
            return replace(catalog.recognize(bare, weight), quantity=count or 1) if count else usual
        typed = likeliest(read_entry(name, own))
    except Refused:
        return usual
    is_known = usual.weight and typed.quantity == catalog.recognize(name).quantity
    return usual if is_known or not typed.weight else typed


def _value(row: TableRow, item: SheetItem, reading: Reading) -> Decimal | None:
    def priced(text: str) -> str:
        unit = row.table.columns["value"].unit
        return f"{text} {unit}" if unit in GOLD_IN and text[-1].isdigit() else text

    value: Decimal | None = row.tolerated(
        "value", lambda text: validated(Value, priced(text)), reading, important=False
    )
    # A price beside a heap of coins is what the heap is worth.
    return None if item.denomination in GOLD_IN else value or None


def _weighed(
    row: TableRow, item: SheetItem, each: Decimal | None, total: Decimal | None, reading: Reading
) -> SheetItem:
    if each and total and not row.text("quantity") and total % each == 0:
        item = replace(item, quantity=int(total / each))
    # Each was rounded on its way from kilograms, so allow a hundredth a piece.
    if (
        each is not None
        and total is not None
        and abs(each * item.quantity - total) * 100 > item.quantity
    ):
        raise row.refusal("total", f"{plain(total)} lb is not {item.quantity} × {plain(each)} lb.")
    if each is None and total is not None and item.quantity:
        each = rounded(total / item.quantity)
        if each * item.quantity != total:
            name, value = (
                f"{item.name[:85]} (×{item.quantity})",
                (item.value or ZERO) * item.quantity,
            )
            return replace(item, name=name, quantity=1, weight=total, value=value or None)
    if each is None:
        each = item.weight
        source = "the catalog's weight" if each else "none being given"
        reading.assume(f"{row.where}: {quoted(item.name)} weighs {plain(each)} lb, {source}.")
    return replace(item, weight=each)


def _likely_armor(item: SheetItem, pounds: Decimal) -> Armor | None:
    """The class of armor, if any, of something heavy that the catalog does not know."""
    words = words_in(re.split(r"(?i)[(\[]| of ", item.name)[0])
    group, is_a_garment = catalog.armor_group(item.name), GARMENTS.intersection(words[-1:])
    if NOT_A_SUIT.intersection(words) and not re.search(r"(?i)[&+,/]|\b(?:and|with)\b", item.name):
        return None
    is_just_that = len(words) == 1 and pounds >= catalog.LIGHTEST_METAL_ARMOR
    if group and (item.worn or item.kind == "armor" or "shield" in words or is_just_that):
        return group
    if is_a_garment or (item.kind == "armor" and not NOT_A_SUIT.intersection(words)):
        return group or ("light" if pounds <= 25 else "mail" if pounds <= 50 else "plate")
    return None


def _as_armor(row: TableRow, item: SheetItem, pounds: Decimal, reading: Reading) -> SheetItem:
    if item.armor and 0 < pounds < 3 and len(words_in(item.name)) == 1:  # a splint, or some leather
        return replace(item, armor=None, kind="gear")
    if item.armor or (pounds < LIGHTEST_ARMOR and item.kind != "armor"):
        return item
    group = _likely_armor(item, pounds) if pounds >= LIGHTEST_ARMOR else None
    if pounds < LIGHTEST_ARMOR and not NOT_A_SUIT.intersection(words_in(item.name)):
        group = None if pounds else catalog.armor_group(item.name)
    if group or (item.worn and pounds >= catalog.LIGHTEST_METAL_ARMOR):
        reading.assume(f"{row.where}: {quoted(item.name)} counts as {group or 'no'} armor.")
    return replace(item, armor=group, kind="armor") if group else item


def _count(text: str) -> str:
    """The count in "x6" or "2 flasks". A length counts as one thing."""
    if re.fullmatch(r"(?i)[0-9]+ ?(?:['’′]|ft\.?|feet)", text):
        return "1"
    return re.sub(r"(?<=[0-9]) [^\W\d]+\.?$", "", text[:100]).strip("xX× ") or text


def read_item(row: TableRow, own: OwnItems, reading: Reading) -> SheetItem:
    name, total, weight = row.value(row.table.key, Name), row.pounds("total"), row.pounds("weight")
    usual, place = _usual(row, name, weight, total, own), row.text("container")
    quantity = row.value("quantity", Quantity, tidy=_count)
    said = set(map(remarked, row.remarks))
    is_left = row.table.marks("carried") and not row.flag("carried")
    if is_away := is_left or "elsewhere" in said or is_a_beast(row.name):
        reading.assume(f"{row.where}: {quoted(row.name)} is stored, and not carried.")
    item = replace(
        usual,
        quantity=usual.quantity if quantity is None else quantity,
        kind=KINDS.get(row.text("kind").lower().removesuffix("s"), usual.kind),
        armor=catalog.armor_group(row.text("armor")) or usual.armor,
        worn=row.flag("worn") or "worn" in said,
        dropped=row.flag("dropped") or place.lower() == "dropped",
        stored=row.flag("stored") or is_away or is_elsewhere(place),
    )
    item = replace(item, value=_value(row, item, reading) or usual.value)
    item = _as_armor(row, item, weight or total or ZERO, reading)
    if item.weightless_contents:
        reading.assume(f"{row.where}: what is inside {quoted(item.name)} weighs nothing.")
    each = ZERO if row.table.says_each or row.text("total") else weight or ZERO
    if seems_to_be_for_all(item.name, each, item.quantity):
        reading.assume(f"{row.where}: the weight is for each of the {item.quantity}, not for all.")
    return _weighed(row, item, weight, total, reading)
