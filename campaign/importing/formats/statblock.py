"""One character as posted: their figures, their gear in words, and any tables of it."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from campaign.core.amounts import parse_weight, plain
from campaign.core.errors import Refused, quoted
from campaign.gear import catalog
from campaign.gear.typed_item import COINS, OwnItems
from campaign.importing import figures
from campaign.importing.cells import Labeled, validated
from campaign.importing.formats.blocks import Block
from campaign.importing.formats.inventory import packed_rows, weighed_rows
from campaign.importing.formats.party import MOST_POUNDS
from campaign.importing.formats.sections import name_in
from campaign.importing.formats.totals import TOLERANCE
from campaign.importing.reading import Reading, listed
from campaign.importing.sheet_fields import MEANINGS, read_role, read_sheet_fields
from campaign.importing.typed_gear import as_armor, fitted, read_gear
from campaign.sheets.load import Burden, Jumper
from campaign.sheets.sheet import ABILITIES, Sheet, SheetItem, Weight

UNNAMED = "Unnamed"
# Prose can hold any one figure by chance. One of these, or two of any, make a character.
TELLING = {"class", "strength", "dexterity"}
MATTER = {*TELLING, "ancestry", "level", "hd", "move", "save", "load", "size"}


@dataclass(frozen=True)
class _Lines(Labeled):
    numbers: dict[str, int]

    def place(self, meaning: str) -> str:
        return f"Line {self.numbers[meaning]}, {meaning.replace('_', ' ')}"


def is_a_character(block: Block) -> bool:
    meanings = block.texts.keys() - {"load", "weight"}
    has_gear = bool(block.gear or block.tables)
    is_enough = len(meanings) > 1 and (meanings & MATTER or has_gear)
    return bool(meanings & TELLING or is_enough or ("name" in meanings and has_gear))


def _load(cells: Labeled, gear: Decimal, reading: Reading) -> Decimal | None:
    """A bare number may be pounds, coins or slots, so it must be near what the gear weighs."""

    def parse(text: str) -> Decimal:
        text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", text[: figures.LONGEST_FIGURE])
        stated = re.match(r"([0-9.]+)(?: ?(?:/|of) ?[0-9]+)? ?([^\s(\[/]*)", text)
        if not stated or stated[2]:
            return parse_weight("".join(stated.groups()) if stated else text)
        pounds, coins = parse_weight(stated[1]), parse_weight(stated[1], "cn")
        near = [load for load in (pounds, coins) if gear / 2 <= load <= gear * 2]
        if gear and not near:
            raise Refused(f"{quoted(text)} has no unit, and is far from what the gear weighs.")
        load = near[0] if near else coins if pounds > MOST_POUNDS else pounds
        if load != pounds:
            reading.assume(f"{cells.where}: the load of {quoted(text)} is in coins.")
        return load

    load: Decimal | None = cells.tolerated("load", lambda t: validated(Weight, parse(t)), reading)
    return load


def _worded_gear(block: Block, own: OwnItems, reading: Reading, whose: str) -> list[SheetItem]:
    items = read_gear("\n".join(block.gear), own, reading, whose)
    aside = re.search(r"\(([^()]{3,80})\)", block.texts.get("ac", ""))
    if aside and not block.tables and not any(item.armor for item in items):
        pieces = (as_armor(p.strip()) for p in re.split(r"[,+&/](?![0-9])| and ", aside[1]))
        named = {item.name for item in items}
        known = (catalog.look_up(piece) for piece in pieces)
        if worn := [
            item for item in known if item and item.kind == "armor" and item.name not in named
        ]:
            reading.assume(f"{whose}: the armor class gives {listed(i.name for i in worn)}.")
            items = worn + items
    stored = read_gear("\n".join(block.stored), own, reading, whose)
    return [*items, *(replace(item, stored=True, worn=False) for item in stored)]


def _items(block: Block, cells: Labeled, own: OwnItems, reading: Reading) -> list[SheetItem]:
    entries = [entry for table in block.tables for entry in weighed_rows(table, own, reading)]
    tabled = packed_rows(entries, reading, cells.where)
    names = {catalog.key_of(entry.item.name) for entry in entries}
    worded = _worded_gear(block, own, reading, cells.where)
    if again := [item for item in worded if catalog.key_of(item.name) in names]:
        repeated = listed(item.name for item in again)
        reading.assume(f"{cells.where}: {repeated} counts once, as the table gives it.")
    items = [*tabled, *(item for item in worded if item not in again)]
    load = _load(cells, weight := Burden.of(items).weight, reading)
    if load is None or abs(load - weight) <= TOLERANCE:
        return items
    if not any(entry.row.text("weight") or entry.row.text("total") for entry in entries):
        return (
            fitted(items, load, reading, cells.where)
            if items
            else [*catalog.armor_and_total(None, load)]
        )
    reading.assume(
        f"{cells.place('load')}: it states a total of {plain(load)} lb, but the items add up to "
        f"{plain(weight)} lb, which is what counts."
    )
    return items


def _without_slowing(
    data: dict[str, Any], items: list[SheetItem], cells: Labeled, reading: Reading
) -> None:
    """People post the move that their load leaves them, and the load must not count twice."""
    whose, written = cells.where, cells.text("move")
    if data.get("move") in (2, 3, 4) and re.match(r"[234]0 ?(?:['’′]|f)", written):
        reading.assume(
            f"{whose}: {quoted(written)} is a move in a round, so move {data['move'] * 3}."
        )
        data["move"] *= 3
    is_burdened = any(item.armor in ("mail", "plate") for item in items)
    sheet = Sheet("", strength=data.get("strength"), items=tuple(items))
    if data.get("move", 12) < 12 and (is_burdened or Jumper.of(sheet).move < 12):
        reading.assume(f"{whose}: base move 12. Their move of {data['move']} may reflect the load.")
        data["move"] = Decimal(12)


def _spoken_of(block: Block, cells: Labeled, items: list[SheetItem]) -> set[str]:
    """Neither coins alone nor an armor class is a list of all that someone carries."""
    words = " ".join([*block.gear, *block.stored])
    if block.tables or re.search(r"[^\W\d]", re.sub(f"(?i){'|'.join(COINS)}", "", words)):
        return {"items"}
    said = {"coins": block.gear, "armor": any(i.armor for i in items), "load": cells.text("load")}
    return {key for key, is_said in said.items() if is_said and items}


def add_block(block: Block, own: OwnItems, reading: Reading, name: str) -> None:
    """`name` is for a block that is only gear."""
    is_character = is_a_character(block)
    if is_character:
        name = block.texts.get("name") or (name_in(block.title.text) if block.title else UNNAMED)
    cells = _Lines(quoted(name) if is_character else "The inventory", block.texts, block.numbers)
    data = read_sheet_fields(cells, reading, strict=False) if is_character else {}
    read = {"name", "player", "role", *MEANINGS} if is_character else set()
    for meaning in block.texts.keys() - read - {"load"}:
        reading.ignore(f"{cells.place(meaning)}: {quoted(block.texts[meaning])}.", important=True)
    if block.title and not (is_character and "name" not in block.texts):
        reading.ignore(f"Line {block.title.number}: {quoted(block.title.text)}.")
    items = _items(block, cells, own, reading)
    if not is_character:
        if items:
            reading.add({"name": name, "items": items}, where=cells.where, given=["items"])
        return
    if not (items or data.keys() & MATTER):
        reading.ignore(
            f"{cells.where}, of whom nothing that matters was understood.", important=True
        )
        return
    reading.understand(f"{cells.where}: {', '.join(data).replace('_', ' ') or 'the name'}.")
    is_monster = "hd" in block.texts and not data.keys() & {"class", *ABILITIES}
    if is_monster and data.pop("xp", None):
        reading.ignore(f"{cells.place('xp')}, which is the award for a monster.")
    if is_monster and "size" not in data:
        reading.assume(f"{cells.where}: no size is given. A new creature is medium.")
    if not is_monster:
        _without_slowing(data, items, cells, reading)
        for what, has in (("Strength", "strength" in data), ("gear or load", items)):
            if not has:
                reading.assume(f"{cells.where}: the text gives no {what}.")
    is_named = "name" in block.texts or block.title
    given = {*data, *(["name"] if is_named else []), *_spoken_of(block, cells, items)}
    reading.add(
        {**data, "name": name, "items": items},
        where=cells.where,
        given=given,
        role=read_role(cells, reading) or ("creature" if is_monster else None),
        player=cells.text("player")[:100],
    )
