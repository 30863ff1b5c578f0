"""A spreadsheet of a party, one character a row."""

import re
from functools import partial
from typing import Annotated, Any

from campaign.files.reading import Reading
from campaign.files.table import Row, Table
from campaign.rules import catalog
from campaign.rules import sheet as values
from campaign.rules.amounts import plain
from campaign.rules.errors import Refused, quoted
from campaign.rules.values import AnyCase, Name, Word

SCHEMAS: dict[str, Any] = {
    "name": Name,
    "ancestry": Word,
    "class": Word,
    "exceptional": values.Percentile,
    **{ability: values.Score for ability in values.ABILITIES if ability != "strength"},
    "size": Annotated[values.Size, AnyCase],
    "save": values.Save,
}
OTHER_COLUMNS = {"level", "move", "strength", "proficient", "armor", "load", "player", "role"}
ROLES: dict[str, values.Role] = {
    **dict.fromkeys(["adventurer", "pc", "character", "player", "player character"], "adventurer"),
    **dict.fromkeys(["hireling", "henchman", "retainer", "follower"], "hireling"),
    **dict.fromkeys(["creature", "monster", "npc"], "creature"),
}
LEAST_FEET_A_TURN = 60  # nothing walks at move 60, and Basic gives move 6 as 60
_LEVELS = re.compile(r"[0-9]{1,2}( ?/ ?[0-9]{1,2})+")
_MOVE = re.compile(r"""([0-9]{1,4}) ?(?:(['’′]|ft\.?|feet)|["”″])?(?: ?\(.*\))?""", re.I)


def _one_level(row: Row, reading: Reading, text: str) -> str:
    if not _LEVELS.fullmatch(text):
        return text
    highest = max(map(int, text.split("/")))
    reading.assume(f"Row {row.number}: level {highest}, the highest of {quoted(text)}.")
    return str(highest)


def _move_rate(row: Row, reading: Reading, text: str) -> str:
    if not (match := _MOVE.fullmatch(text)):
        return text
    rate = int(match[1])
    move = f"{rate / 10:g}" if match[2] or rate >= LEAST_FEET_A_TURN else str(rate)
    if move != text:
        reading.assume(f"Row {row.number}: {quoted(text)} is move {move}, where a human has 12.")
    return move


def _role(row: Row, reading: Reading) -> values.Role | None:
    text = row.text("role")
    if text and text.lower() not in ROLES:
        reading.ignore(f"Row {row.number}: the role {quoted(text)}.")
    return ROLES.get(text.lower())


def _equipment(row: Row, reading: Reading) -> tuple[values.Item, ...]:
    armor, load = row.parsed("armor", catalog.worn_armor), row.pounds("load")
    known = armor and catalog.look_up(armor.name)
    if armor and armor.armor and not (known and known.name in catalog.USUAL_ARMOR):
        reading.assume(f"Row {row.number}: {quoted(armor.name)} counts as {armor.armor} armor.")
    if load is None:
        reading.assume(f"Row {row.number} gives no load, so a new character carries only armor.")
    elif armor and load < armor.weight:
        reading.assume(
            f"Row {row.number}: the load of {plain(load)} lb includes {quoted(armor.name)}, "
            f"though that usually weighs {plain(armor.weight)} lb."
        )
    return catalog.armor_and_total(armor, load)


def _add_character(row: Row, reading: Reading) -> None:
    columns = row.table.columns
    data = {meaning: row.value(meaning, schema) for meaning, schema in SCHEMAS.items()}
    data["level"] = row.value("level", values.Level, tidy=partial(_one_level, row, reading))
    data["move"] = row.value("move", values.Move, tidy=partial(_move_rate, row, reading))
    data["strength"], percentile = row.parsed("strength", values.parse_strength) or (None, None)
    data["exceptional"] = data["exceptional"] or percentile
    data["proficient"] = row.flag("proficient") if "proficient" in columns else None
    data = {meaning: value for meaning, value in data.items() if value is not None}
    reading.add(
        {**data, "items": _equipment(row, reading)},
        where=f"Row {row.number}",
        given={*data, *columns.keys() & {"armor"}, *filter(row.text, ["load"])},
        role=_role(row, reading),
        player=row.value("player", Word) or "",
    )


def read_party(table: Table) -> Reading:
    reading, table.key = Reading("a party spreadsheet"), "name"
    if "load" not in table.columns and "total" in table.columns:
        table.columns["load"] = table.columns.pop("total")
    if "load" not in table.columns and "weight" in table.columns:
        raise Refused(
            f"Row {table.header_number}, column {quoted(table.columns['weight'].title)}: "
            "this could be body weight or what is carried. Rename it Load or Body weight."
        )
    for row in table.rows(reading, {*SCHEMAS, *OTHER_COLUMNS}):
        _add_character(row, reading)
    return reading
