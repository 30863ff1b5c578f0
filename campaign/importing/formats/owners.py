"""A party's gear in one list, with the owner of each thing."""

import re
from collections import defaultdict
from dataclasses import replace

from campaign.core.amounts import plain
from campaign.core.errors import quoted
from campaign.gear.catalog_data import ANIMALS
from campaign.gear.typed_item import OwnItems
from campaign.importing.formats.inventory import names_between_rows, packed_rows, weighed_rows
from campaign.importing.formats.table import Table
from campaign.importing.formats.totals import Weighed
from campaign.importing.merging import SUMMARY
from campaign.importing.reading import Reading, checked_sheet
from campaign.importing.typed_gear import fitted
from campaign.sheets.load import Burden
from campaign.sheets.sheet import Role, SheetItem, sheet_data

NOBODY = "Party gear"
DITTO = {"", '"', "''", "〃", "”", "ditto"}
UNCLAIMED = {"unclaimed", "unassigned", "nobody", "all", "everyone"}
ROLES: dict[str, Role] = {
    **dict.fromkeys([NOBODY.lower(), "party", "group", "shared", "common", "stash"], "stash"),
    **dict.fromkeys([*map(str.lower, ANIMALS), "horse", "pony", "donkey"], "animal"),
}


def _by_owner(table: Table, own: OwnItems, reading: Reading) -> list[tuple[str, Weighed]]:
    for meaning in ("name", "player") if table.key == "item" else ("player",):
        table.take(meaning, to_mean="owner")
    column, owned = table.columns.get("owner"), []
    between = (
        {} if column else {row.number: row.name.rstrip(":") for row in names_between_rows(table)}
    )
    if not (column or between or table.caption):
        raise table.unclear("no column says whose each thing is. Choose one as the owner.")
    # To the left of the items, a name is often written once for all the rows that follow it.
    runs_down = column and column.index < table.columns[table.key].index
    owner = NOBODY if column else owner_in(table.caption)
    for entry in weighed_rows(table, own, reading, between):
        written = entry.row.text("owner")
        if column and not written:
            owner = owner if runs_down else NOBODY
            reading.assume(f"{entry.row.where} names no owner, so it goes to {quoted(owner)}.")
        above = (between[number] for number in reversed(between) if number < entry.row.number)
        owner = next(above, owner) if written in DITTO else written
        owned.append((NOBODY if owner.lower() in UNCLAIMED else owner, entry))
    return owned


def owner_in(caption: str) -> str:
    """The owner in a caption such as "Ann" or "Ann's gear"."""
    return re.split(r"['’]s ", caption)[0]


def _equip(reading: Reading, name: str, items: list[SheetItem]) -> None:
    """Someone who came from another table of this file, or else someone new."""
    for at, found in enumerate(reading.found):
        if name.casefold() in (found.sheet.name.casefold(), found.player.casefold()):
            has_armor = any(item.armor for item in items)
            own = (i for i in found.sheet.items if not (has_armor and i.armor))
            whole = [*(item for item in own if item.kind != "bundle"), *items]
            stated = Burden.of(found.sheet.items).weight
            if "load" in found.given and stated > Burden.of(whole).weight:
                whole = fitted(whole, stated, reading, quoted(name))
            elif "load" in found.given and stated < Burden.of(whole).weight:
                reading.assume(
                    f"{quoted(name)}: the gear outweighs the load of {plain(stated)} lb."
                )
            sheet = checked_sheet(sheet_data(found.sheet) | {"items": whole}, quoted(name))
            reading.found[at] = replace(found, sheet=sheet, given=found.given - SUMMARY | {"items"})
            return
    role = ROLES.get(name.lower())
    reading.add({"name": name, "items": items}, where=quoted(name), role=role)


def add_gear_by_owner(tables: list[Table], own: OwnItems, reading: Reading) -> None:
    names: dict[str, str] = {}
    entries: defaultdict[str, list[Weighed]] = defaultdict(list)
    for table in tables:
        for owner, entry in _by_owner(table, own, reading):
            entries[names.setdefault(owner.casefold(), owner)].append(entry)
    for name, theirs in entries.items():
        _equip(reading, name, packed_rows(theirs, reading, quoted(name)))
