"""A table of a party or of monsters, one a row."""

import re

from campaign.core.amounts import GOLD_IN, ZERO, counted, plain
from campaign.core.errors import quoted
from campaign.core.value_types import Name, Word
from campaign.gear import catalog
from campaign.gear.typed_item import OwnItems
from campaign.importing import sheet_fields
from campaign.importing.cells import validated
from campaign.importing.formats.table import Table, TableRow
from campaign.importing.reading import Reading
from campaign.importing.sheet_fields import is_a_group, read_role, read_sheet_fields
from campaign.importing.typed_gear import fitted, is_mostly_gear, read_gear, with_armor
from campaign.sheets.load import Burden
from campaign.sheets.sheet import DENOMINATIONS, Quantity, Role, SheetItem
from campaign.treasure.coins import coins

GEAR = ("weapons", "item", "other_gear")
MEANINGS = {*sheet_fields.MEANINGS, *GOLD_IN, *GEAR, "armor", "load", "player", "role"}
MOST_POUNDS = 300  # more than this is likelier to be coins


def _coins(row: TableRow, reading: Reading) -> list[SheetItem]:
    def count(text: str) -> int:
        counted: int = validated(Quantity, re.sub(r"(?i)[pgesc]p$", "", text))
        return counted

    counts = {coin: row.tolerated(coin, count, reading) for coin in DENOMINATIONS}
    return [coins(coin, number) for coin, number in counts.items() if number]


def _armor(row: TableRow, reading: Reading) -> SheetItem | None:
    armor = row.parsed("armor", lambda text: catalog.worn_armor(text[:100]))
    known = armor and catalog.look_up(armor.name)
    if armor and armor.armor and not (known and known.name in catalog.USUAL_ARMOR):
        reading.assume(f"{row.where}: {quoted(armor.name)} counts as {armor.armor} armor.")
    return armor


def _equipment(row: TableRow, own: OwnItems, reading: Reading) -> tuple[list[SheetItem], set[str]]:
    """The items, and what of them the row speaks of."""
    armor, load, coins = _armor(row, reading), row.pounds("load"), _coins(row, reading)
    if (
        load
        and load > MOST_POUNDS
        and row.text("load").isdecimal()
        and not row.table.unit_of("load")
    ):
        reading.assume(f"{row.where}: the load of {plain(load)} is in pounds, and not in coins.")
    if words := "\n".join(filter(None, map(row.text, GEAR))):
        gear = read_gear(words, own, reading, row.where)
        items = [*with_armor(gear, armor), *coins]
        return items if load is None else fitted(items, load, reading, row.where), {"items"}
    given = {*row.table.columns.keys() & {"armor"}, *filter(row.text, ["load"])}
    purse = Burden.of(coins).weight
    if load is not None and purse > load:
        reading.ignore(f"{row.where}: the coins, which outweigh the load.", important=True)
        coins, purse = [], ZERO
    if armor and load is not None and load < armor.weight:
        reading.assume(
            f"{row.where}: the load of {plain(load)} lb includes {quoted(armor.name)}, "
            f"though that usually weighs {plain(armor.weight)} lb."
        )
    rest = None if load is None else load - purse
    return [*catalog.armor_and_total(armor, rest), *coins], given | (
        {"coins"} if any(map(row.text, GOLD_IN)) else set()
    )


def _add(
    row: TableRow, role: Role | None, own: OwnItems, reading: Reading, has_gear_elsewhere: bool
) -> None:
    data = {"name": row.value(row.table.key, Name), **read_sheet_fields(row, reading)}
    if "proficient" in row.table.columns:
        data["proficient"] = row.flag("proficient")
    items, given = _equipment(row, own, reading)
    role = read_role(row, reading) or role
    if role != "creature" and not given & {"load", "items"} and not has_gear_elsewhere:
        whose = row.where if "load" in row.table.columns else "The table"
        reading.assume(f"{whose} gives no load, so a new character carries only what it lists.")
    if role != "creature" and data.get("move", 12) < 12 and items:
        reading.assume(f"{row.where}: move {plain(data['move'])} is before any load slows them.")
    reading.add(
        {**data, "items": items},
        where=row.where,
        given={*data, *given},
        role=role,
        player=row.value("player", Word) or "",
    )


def _warn_of_unread_gear(table: Table, own: OwnItems, reading: Reading) -> None:
    """Such as a column of ticks under "Shield", or of lists under "Misc"."""
    read = {column.index for column in table.columns.values()}
    for index, title in enumerate(table.titles):
        cells = ", ".join(table.cells_under(index)[:10]) if index not in read else ""
        if cells and (catalog.choices_for(title[:100]) or is_mostly_gear(cells, own)):
            label = quoted(table.labels[index])
            reading.assume(f"The gear in column {label} is not added to anyone's load.")


def add_party(
    table: Table,
    own: OwnItems,
    reading: Reading,
    role: Role | None = None,
    *,
    has_gear_elsewhere: bool = False,
) -> None:
    table.key = "monster" if "monster" in table.columns else "name"
    if table.key not in table.columns:
        raise table.unclear("no column gives the characters' names. Choose one as the name.")
    if role == "creature":
        table.columns.pop("xp", None)  # a monster's is the award for it
    table.take("total", to_mean="load")
    table.take("carried", to_mean="load")
    table.take("owner", to_mean="player")
    if role == "creature" or "load" in table.columns:
        table.take("weight", to_mean="body_weight")
    elif weight := table.columns.get("weight"):
        raise table.unclear(f"{quoted(weight.title)} could be body weight or the load. Say which.")
    wanted = ["move"] if role == "creature" else ["strength", "load"]
    rows = list(table.rows(reading, {table.key, *MEANINGS}, wanted))
    _warn_of_unread_gear(table, own, reading)
    has_figures = any(not row.is_only_a_name for row in rows)
    for row in rows:
        if has_figures and row.is_only_a_name and is_a_group(row.name):
            reading.ignore(f"{row.where}, which is a heading: {quoted(row.name)}.")
        else:
            _add(row, role, own, reading, has_gear_elsewhere)
            if has_figures and row.is_only_a_name:
                reading.assume(f"{row.where}: {quoted(row.name)} is a character, with only a name.")
    if role == "creature" and "size" not in table.columns:
        reading.assume("The table gives no sizes. A new creature is medium.")
    if role != "creature" and "strength" not in table.columns:
        reading.assume("The table gives no Strength. A new character counts as average.")
    reading.understand(f"{counted(len(rows), table.row_word.lower())} under the header.")
