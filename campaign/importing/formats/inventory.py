"""Tables of equipment, one item a row."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from campaign.core.amounts import counted
from campaign.core.errors import quoted
from campaign.core.value_types import Name
from campaign.gear import catalog
from campaign.gear.typed_item import OwnItems
from campaign.importing.formats.item_rows import MEANINGS, read_item
from campaign.importing.formats.nesting import nested
from campaign.importing.formats.stowage import (
    heads_stored_gear,
    is_a_beast,
    is_elsewhere,
    is_gone,
    remarked,
)
from campaign.importing.formats.table import Table, TableRow
from campaign.importing.formats.totals import Weighed, without_totals
from campaign.importing.formats.weights import settle_weights
from campaign.importing.headings import is_about_gear, meaning_of
from campaign.importing.reading import Reading
from campaign.sheets.sheet import ABILITIES, SheetItem

ON_THE_BODY = {"worn", "equipped", "body"}
AT_HAND = {"carried", "hand", "hands", "in hand", "held", "belt", "self", "back", "dropped"}
_LIMIT = re.compile(
    r"(?i)(?:max(?:imum)?\.? |carry(?:ing)? |weight |remaining |current )*"
    r"(?:capacity|limit|allowance|remaining|max(?:imum)?|unencumbered|encumbered|free"
    r"|(?:max|can) carry"
    r"|(?:light|medium|heavy|max(?:imum)?) (?:load|encumbrance|weight)):?(?: ?\(.*\))?"
)


def _is_about_the_bearer(row: TableRow) -> bool:
    """Whether a row is about the character, such as "Max load" at the foot of a list."""
    meaning = meaning_of(row.name)[0]
    return meaning in (*ABILITIES, "move", "level", "body_weight") or bool(
        _LIMIT.fullmatch(row.name[:100])
    )


def _is_heading(row: TableRow) -> bool:
    is_thing = catalog.choices_for(row.name[:100]) and row.name.lower() not in ("armor", "armour")
    is_container = catalog.recognize(row.name[:100]).is_container
    is_a_place = heads_stored_gear(row.name) and (row.name.isupper() or not is_a_beast(row.name))
    says_so = is_about_gear(row.name) or is_a_place or is_gone(row.name) or row.name.endswith(":")
    return row.is_only_a_name and says_so and not (is_thing or is_container)


def names_between_rows(table: Table) -> list[TableRow]:
    """Rows that may say whose gear follows: the first row is one, and each holds only a name."""
    rows = [TableRow(table, *row) for row in table.below]
    alone = [row for row in rows if row.is_only_a_name and re.fullmatch(r"\w+:?", row.name)]
    names = [r for r in alone if not (_is_heading(r) and r.name[-1] != ":") and not r.is_total]
    names = [r for r in names if not (catalog.choices_for(r.name[:100]) or is_about_gear(r.name))]
    is_weighed = any(row.text("weight") or row.text("total") for row in rows)
    return names if len(names) > 1 and names[0] is rows[0] and is_weighed else []


def weighed_rows(
    table: Table, own: OwnItems, reading: Reading, headings: Collection[int] = ()
) -> list[Weighed]:
    """`headings` are the numbers of rows that are known not to be items."""
    table.take("load", to_mean="weight")
    table.take("gp", to_mean="value")
    settle_weights(table, reading)
    wanted = ["quantity", "total" if "total" in table.columns else "weight"]
    table.account_for_columns(reading, {table.key, "owner", *MEANINGS}, wanted)
    entries, totals, heading = [], [], table.caption
    for row in table.entries(reading):
        if row.is_total:
            totals.append(row)
        elif row.number in headings or _is_heading(row):
            heading = row.name
            reading.understand(f"{row.where}: the heading {quoted(heading)}.")
        elif _is_about_the_bearer(row):
            reading.ignore(
                f"{row.where}, which is not an item: {quoted(row.name)}.", important=True
            )
        elif is_gone(heading) or "gone" in map(remarked, [*row.remarks, row.text("owner")]):
            reading.ignore(f"{row.where}: {quoted(row.name)}, which is not theirs.", important=True)
        else:
            item = read_item(row, own, reading)
            heading = "" if row.is_only_a_name and item.is_container else heading
            if heads_stored_gear(heading):
                item = replace(item, stored=True)
                reading.assume(f"What is under {quoted(heading)} is stored, and not carried.")
            entries.append(Weighed(row, item))
    entries = without_totals(entries, totals, reading)
    if entries:
        rows = f"{entries[0].row.number} to {entries[-1].row.number}"
        reading.understand(f"{counted(len(entries), 'item')}, in rows {rows}.")
    return entries


def _holders(
    entries: list[Weighed], items: list[SheetItem], reading: Reading
) -> Iterator[int | None]:
    """The place in `items` of each entry's container. One that has no row is added to them."""
    named: defaultdict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        named[catalog.key_of(entry.row.name)].append(index)
    for index, row in enumerate(entry.row for entry in entries):
        place = re.sub(r"(?i)^(?:in|inside|on) (?!hand)", "", row.text("container"))[:200]
        rows = [each for each in named[catalog.key_of(place)] if place and each != index]
        if len(rows) > 1:
            raise row.refusal("container", f"Several rows are called {quoted(place)}. Rename one.")
        if place.lower() in ON_THE_BODY:
            items[index] = replace(items[index], worn=True)
        elif is_elsewhere(place):
            reading.assume(f"What is at {quoted(place)} is stored, and not carried.")
        elif place and not rows and place.lower() not in AT_HAND:
            reading.assume(f"{quoted(place)} has no row: it is carried and weighs 0 lb.")
            rows = named[catalog.key_of(place)] = [len(items)]
            name, magic = row.value("container", Name), catalog.is_magic_bag(place)
            items.append(SheetItem(name, container=True, weightless_contents=magic))
        yield rows[0] if rows else None


def packed_rows(entries: list[Weighed], reading: Reading, whose: str) -> list[SheetItem]:
    items = [entry.item for entry in entries]
    holders = list(_holders(entries, items, reading))
    outermost = nested(items, holders + [None] * (len(items) - len(holders)))
    if not any(entry.row.text("worn") for entry in entries if entry.item.armor):
        return reading.wear_best_armor(outermost, whose)
    if not any(item.armor and item.worn for item in outermost):
        reading.assume(f"{whose}: no armor is worn, since none is marked as worn.")
    return outermost
