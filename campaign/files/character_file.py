"""Farledge's own character file."""

import json
from collections import Counter
from dataclasses import replace
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from campaign.files.reading import Reading
from campaign.rules import catalog
from campaign.rules.errors import Refused, cause, explain, quoted
from campaign.rules.sheet import (
    DEEPEST_NESTING,
    Item,
    NamedRoll,
    Quantity,
    Role,
    Sheet,
    parse_strength,
    sheet_data,
)
from campaign.rules.values import AnyCase, Note

SHEET_KEYS = {*Sheet.__slots__, "class"} - {"character_class"}
# A file from before these existed says nothing of them, so importing it must not clear them.
LATER_KEYS = {"constitution", "intelligence", "wisdom", "charisma", "rolls"}
# These change in play, so no file clears them by leaving them out.
KEPT_KEYS = {"hp", "max_hp", "ac", "xp", "alignment", "body_weight", "carries", "shared"}
ITEM_KEYS = set(Item.__slots__) - {"ref"}
ROLL_KEYS = set(NamedRoll.__slots__)
OTHER_SPELLINGS = {
    "race": "ancestry",
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
    "hit_points": "hp",
    "armor_class": "ac",
    "armour_class": "ac",
    "experience": "xp",
    "armour": "armor",
    "qty": "quantity",
    "platinum": "pp",
    "gold": "gp",
    "electrum": "ep",
    "silver": "sp",
    "copper": "cp",
}
_QUANTITY: TypeAdapter[int] = TypeAdapter(Quantity)
_NOTE: TypeAdapter[str] = TypeAdapter(Note)
_ROLE: TypeAdapter[Role | None] = TypeAdapter(Annotated[Role | None, AnyCase])


def _known(data: dict[str, Any], keys: set[str], reading: Reading, where: str) -> dict[str, Any]:
    kept = {}
    for written, value in data.items():
        key = written.strip().lower().replace(" ", "_")
        key = OTHER_SPELLINGS.get(key, key)
        if key in kept:
            raise Refused(f"{where}: {quoted(key)} is given twice.")
        if key not in keys:
            reading.ignore(f"{where}: the key {quoted(written)}.")
        elif value is not None and not (isinstance(value, str) and not value.strip()):
            kept[key] = value
    return kept


def _items(listed: Any, reading: Reading, where: str, depth: int = 1) -> Any:
    """Anything that is not shaped like items is passed on, for the schema to name."""
    if not isinstance(listed, list):
        return listed
    if listed and depth > DEEPEST_NESTING:
        raise Refused(f"{where}: containers can nest at most {DEEPEST_NESTING} deep.")
    items = []
    for item in listed:
        if isinstance(item, dict):
            item = _known(item, ITEM_KEYS, reading, f"{where}, items")
            name = str(item.get("name", ""))[:200]
            usual = catalog.look_up(name)
            item.setdefault("kind", "armor" if "armor" in item else usual.kind if usual else "gear")
            if "weight" not in item:
                reading.assume(f"{where}: {quoted(name)} has no weight, so it counts as 0 lb.")
            item["contents"] = _items(item.get("contents", []), reading, where, depth + 1)
        items.append(item)
    return items


def _coins(data: dict[str, Any], reading: Reading, where: str) -> list[Item]:
    given = data.pop("coins", {})
    counts = given if isinstance(given, dict) else {"gp": given}
    if "gems" in data:
        counts = {**counts, "gems": data.pop("gems")}
    known = _known(counts, set(catalog.COIN_NAMES), probe := Reading(""), where)
    if probe.ignored:
        raise Refused(f"{where}, coins: the denominations are {', '.join(catalog.COIN_NAMES)}.")
    try:
        piles = [
            catalog.coins(d, _QUANTITY.validate_python(known.get(d, 0))) for d in catalog.COIN_NAMES
        ]
    except ValidationError as error:
        raise Refused(f"{where}, coins: {cause(error.errors()[0])}") from None
    return [pile for pile in piles if pile.quantity]


def read_characters(listed: list[dict[str, Any]]) -> Reading:
    reading = Reading("a character file")
    for number, written in enumerate(listed, 1):
        where = f"Character {number}" if len(listed) > 1 else "The character"
        data = _known(
            written, {*SHEET_KEYS, "coins", "gems", "role", "private_notes"}, reading, where
        )
        if "strength" in data and not str(data["strength"]).replace(".", "").isdigit():
            try:
                data["strength"], percentile = parse_strength(str(data["strength"]))
            except Refused as refusal:
                raise Refused(f"{where}, strength: {refusal}") from None
            data.setdefault("exceptional", percentile)
        if isinstance(rolls := data.get("rolls"), list):
            data["rolls"] = [
                _known(roll, ROLL_KEYS, reading, f"{where}, rolls")
                if isinstance(roll, dict)
                else roll
                for roll in rolls
            ]
        coins, items = _coins(data, reading, where), _items(data.get("items", []), reading, where)
        data["items"] = items + coins if isinstance(items, list) else items
        try:
            role = _ROLE.validate_python(data.pop("role", None))
        except ValidationError as error:
            raise Refused(f"{where}, role: {explain(error)}") from None
        try:
            private_notes = _NOTE.validate_python(data.pop("private_notes", "")) or None
        except ValidationError as error:
            raise Refused(f"{where}, private_notes: {explain(error)}") from None
        optional = KEPT_KEYS if "rolls" in data else KEPT_KEYS | LATER_KEYS
        given = SHEET_KEYS - (optional - data.keys())
        reading.add(data, where=where, given=given, role=role, private_notes=private_notes)
    return reading


def _with_kinds(items: list[dict[str, Any]]) -> None:
    """A reader guesses a missing kind from the name, so say it even when it is the default."""
    for item in items:
        item.setdefault("kind", "gear")
        _with_kinds(item.get("contents", []))


def character_data(
    sheet: Sheet, role: str = "adventurer", private_notes: str = ""
) -> dict[str, Any]:
    plain_piles = [
        item
        for item in sheet.items
        if item.denomination and item.quantity
        if replace(item, ref="") == catalog.coins(item.denomination, item.quantity)
    ]
    piles = Counter(item.denomination for item in plain_piles)
    purse = [item for item in plain_piles if piles[item.denomination] == 1]
    data = sheet_data(replace(sheet, items=tuple(i for i in sheet.items if i not in purse)))
    _with_kinds(data.get("items", []))
    counts = catalog.purse(purse)
    coins = {name: counts[name] for name in catalog.COIN_NAMES if name in counts}
    data |= {} if role == "adventurer" else {"role": role}
    data |= {"private_notes": private_notes} if private_notes else {}
    return {**data, "coins": coins} if coins else data


def write_character(sheet: Sheet, role: str = "adventurer", private_notes: str = "") -> str:
    data = character_data(sheet, role, private_notes)
    data.setdefault("rolls", [])  # so that it is not taken for a file from before LATER_KEYS
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
