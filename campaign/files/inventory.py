"""A spreadsheet of one character's equipment, one item a row."""

from collections import defaultdict
from dataclasses import replace

from campaign.files.nesting import nested
from campaign.files.reading import Reading
from campaign.files.table import Row, Table
from campaign.rules import catalog
from campaign.rules import sheet as values
from campaign.rules.amounts import ZERO, plain, rounded
from campaign.rules.errors import quoted
from campaign.rules.sheet import Item
from campaign.rules.values import Name

LIGHTEST_ARMOR = 20
PLACES: dict[str, dict[str, bool]] = {
    **{word: {} for word in ("carried", "hand", "in hand", "held", "belt", "self")},
    **{word: {"worn": True} for word in ("worn", "equipped", "body")},
    **{word: {"stored": True} for word in ("stored", "storage", "town", "in town", "home", "bank")},
    "dropped": {"dropped": True},
}
KINDS: dict[str, values.ItemKind] = {
    "weapon": "weapon",
    "armor": "armor",
    "armour": "armor",
    "treasure": "treasure",
}


def _weighed(row: Row, item: Item, reading: Reading) -> Item:
    each, total = row.pounds("weight"), row.pounds("total")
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
            return replace(
                item, name=f"{item.name[:85]} (×{item.quantity})", quantity=1, weight=total
            )
    if each is None:
        each = item.weight
        source = "the catalog's weight" if each else "none being given"
        reading.assume(f"Row {row.number}: {quoted(item.name)} weighs {plain(each)} lb, {source}.")
    return replace(item, weight=each)


def _item(row: Row, reading: Reading) -> Item:
    usual = catalog.recognize(row.value(row.table.key, Name), row.pounds("weight"))
    quantity = row.value("quantity", values.Quantity, tidy=lambda text: text.strip("xX× ") or text)
    item = replace(
        usual,
        quantity=1 if quantity is None else quantity,
        kind=KINDS.get(row.text("kind").lower().removesuffix("s"), usual.kind),
        armor=catalog.armor_group(row.text("armor")) or usual.armor,
        worn=row.flag("worn"),
        dropped=row.flag("dropped"),
        stored=row.flag("stored"),
    )
    if item.kind == "armor" and not item.armor and "shield" not in item.name.lower():
        item = replace(item, armor=catalog.armor_group(item.name))
    if item.worn and not item.armor and (row.pounds("weight") or ZERO) >= LIGHTEST_ARMOR:
        item = replace(item, armor=catalog.armor_group(item.name))
        reading.assume(
            f"Row {row.number}: {quoted(item.name)} counts as {item.armor or 'no'} armor."
        )
    if item.weightless_contents:
        reading.assume(f"Row {row.number}: {quoted(item.name)} is a magic bag.")
    if item.quantity >= 10 and usual.quantity > 1 and (row.pounds("weight") or ZERO) >= 1:
        reading.assume(
            f"Row {row.number}: the weight is for each of the {item.quantity}, not for all."
        )
    return _weighed(row, item, reading)


def read_inventory(table: Table, name: str) -> Reading:
    reading = Reading("an inventory spreadsheet")
    if "weight" not in table.columns and "load" in table.columns:
        table.columns["weight"] = table.columns.pop("load")
    used = {table.key, "quantity", "weight", "total", "worn", "container", "dropped", "stored"}
    rows = list(table.rows(reading, used | {"kind", "armor"}))
    if not rows:
        return reading
    items = [_item(row, reading) for row in rows]
    named: defaultdict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        named[row.text(table.key).casefold()].append(index)
    holders: list[int | None] = [None] * len(rows)
    for index, row in enumerate(rows):
        place = row.text("container").casefold()
        if len(named[place]) > 1:
            raise row.refusal("container", f"Several rows are called {quoted(place)}. Rename one.")
        if named[place]:
            holders[index] = named[place][0]
        elif place in PLACES:
            items[index] = replace(items[index], **PLACES[place])  # type: ignore[arg-type]
        elif place:
            reading.assume(
                f"{quoted(row.text('container'))} has no row: it is carried and weighs 0 lb."
            )
            holders[index], named[place] = len(items), [len(items)]
            items.append(Item(row.value("container", Name), container=True))
            holders.append(None)
    outermost = nested(items, holders)
    if "worn" not in table.columns:
        outermost = reading.wear_best_armor(outermost, "The inventory")
    reading.add({"name": name, "items": outermost}, where="The inventory", given=["items"])
    return reading
