"""One character in JSON: our own keys, or those that people and other programs use for them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from campaign.files.cells import Labeled
from campaign.files.facts import read_facts, read_role
from campaign.files.headings import meaning_of
from campaign.files.reading import Reading, listed
from campaign.files.typed_gear import read_gear
from campaign.rules import catalog
from campaign.rules.amounts import GOLD_IN
from campaign.rules.errors import Refused, cause, explain, quoted
from campaign.rules.gear_entry import OwnItems
from campaign.rules.sheet import (
    ABILITIES,
    DEEPEST_NESTING,
    Item,
    NamedRoll,
    Quantity,
    Sheet,
    Weight,
)
from campaign.rules.spellings import words_in
from campaign.rules.values import Note, Word

SHEET_KEYS = {*Sheet.__slots__, "class"} - {"character_class"}
OTHER_KEYS = {"coins", "gems", "role", "player", "private_notes", "load", "armor"}
# Other programs keep a character's figures under one of these.
GROUPS = {
    "character", "stats", "abilities", "attributes", "scores", "ability_scores", "details", "info",
    "attr",
}  # fmt: skip
# A file that gives none of these, and much that we do not know, is not a character file.
MATTER = {*ABILITIES, "items", "coins", "load", "armor", "move", "save", "size", "level", "class"}
SHORT_KEYS = {"st": "strength", "dx": "dexterity", "cls": "class", "purse": "coins"}
ITEM_KEYS = set(Item.__slots__) - {"ref"}
ROLL_KEYS = set(NamedRoll.__slots__)
_QUANTITY: TypeAdapter[int] = TypeAdapter(Quantity)
_NOTE: TypeAdapter[str] = TypeAdapter(Note)


def _key(written: str, keys: set[str]) -> str:
    """Our name for a key, whether it is "Hit points", "hitPoints" or "hp"."""
    key = "_".join(words_in(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written[:100])))
    meaning = meaning_of(key)[0] or SHORT_KEYS.get(key, key)
    other = {"item": "items" if "items" in keys else "name", "money": "coins"}.get(meaning, meaning)
    return key if key in keys or meaning_of(key)[1] else other


def _flattened(data: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for written, value in data.items():
        if isinstance(value, dict) and (_key(written, GROUPS) in GROUPS):
            yield from _flattened(value)
        else:
            yield written, value


def _known(data: dict[str, Any], keys: set[str], reading: Reading, where: str) -> dict[str, Any]:
    kept = {}
    for written, value in _flattened(data):
        if (key := _key(written, keys)) in kept:
            raise Refused(f"{where}: {quoted(key)} is given twice.")
        if key not in keys:
            could_matter = bool(value) and not isinstance(value, str)
            reading.ignore(f"{where}: the key {quoted(written)}.", weighty=could_matter)
        elif value is not None and not (isinstance(value, str) and not value.strip()):
            kept[key] = value
    return kept


def _recognized(
    item: dict[str, Any], reading: Reading, where: str, *, wears: bool
) -> dict[str, Any]:
    name = str(item.get("name", ""))[:200]
    if catalog.is_magic_bag(name) and "weightless_contents" not in item:
        reading.assume(f"{where}: what is inside {quoted(name)} weighs nothing.")
        return item | {"weightless_contents": True}
    if (
        "armor" not in item
        and len(catalog.choices_for(name)) < 2
        and (group := catalog.armor_by_name(name))
    ):
        worn = item.get("worn", wears)
        reading.assume(f"{where}: {quoted(name)} is {group} armor{', and worn' * (worn is True)}.")
        return item | {"armor": group, "worn": worn}
    return item


def _items(written: Any, reading: Reading, where: str, depth: int = 1) -> Any:
    """Anything that is not shaped like items is passed on, for the schema to name."""
    if not isinstance(written, list):
        return written
    if written and depth > DEEPEST_NESTING:
        raise Refused(f"{where}: containers can nest at most {DEEPEST_NESTING} deep.")
    items, says_worn = [], any(isinstance(item, dict) and "worn" in item for item in written)
    for item in written:
        if isinstance(item, dict):
            item = _known(item, ITEM_KEYS, reading, f"{where}, items")
            name = str(item.get("name", ""))[:200]
            usual = catalog.look_up(name)
            if "kind" not in item:  # our own files always say
                item = _recognized(item, reading, where, wears=depth == 1 and not says_worn)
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


def _figures(data: dict[str, Any], reading: Reading, where: str) -> None:
    """Read those that are written as in a stat block, or as {"value": 16}."""
    texts = {}
    for key in data.keys() & {*ABILITIES, "class", "level", "move", "hp"}:
        if isinstance(value := data[key], dict) and (parts := _figure_parts(value)):
            data[key] = value = "/".join(map(str, parts[: 2 if key == "hp" else 1]))
        is_written = isinstance(value, str) and not value.lstrip("-").replace(".", "").isdigit()
        if is_written and (key != "class" or ("level" not in data and re.search("[0-9]", value))):
            texts[key] = " ".join(data.pop(key).split())
    for key, value in read_facts(Labeled(where, texts), reading).items():
        data.setdefault(key, value)


def _figure_parts(figure: dict[str, Any]) -> list[Any]:
    lowered = {key.lower(): value for key, value in figure.items()}
    return [lowered[key] for key in ("value", "score", "current", "max") if key in lowered]


def _gear(data: dict[str, Any], own: OwnItems, reading: Reading, where: str) -> Any:
    coins, written = _coins(data, reading, where), data.get("items", [])
    if isinstance(written, str):
        written = [written]
    if not isinstance(written, list):
        return written
    words = "\n".join(item for item in written if isinstance(item, str))
    items = _items([item for item in written if not isinstance(item, str)], reading, where)
    return [*items, *read_gear(words, own, reading, where), *coins]


def _named_armor(written: Any, where: str) -> Item | None:
    """A name, or a name and a weight under whatever keys."""
    parts = written if isinstance(written, dict) else {"name": written}
    texts = {"armor": next((v for v in parts.values() if isinstance(v, str)), "")[:100]}
    cells = Labeled(where, texts | {"weight": str(parts.get("weight", ""))})
    armor, weight = cells.parsed("armor", catalog.worn_armor), cells.value("weight", Weight)
    return replace(armor, weight=weight) if armor and weight is not None else armor


def _summary(data: dict[str, Any], reading: Reading, where: str) -> set[str]:
    """An armor and a load stand in for a list of items. Beside one, only the armor is added."""
    said = {key: data.pop(key) for key in ("armor", "load") if key in data}
    if not said or not isinstance(items := data["items"], list):
        return set()
    armor = _named_armor(said.get("armor"), where)
    if "armor" in said and not armor:
        reading.assume(f"{where}: no armor, from {quoted(said['armor'])}.")
    if not items:
        load = Labeled(where, {"load": str(said.get("load", ""))}).value("load", Weight)
        data["items"] = catalog.armor_and_total(armor, load)
        return set(said)
    if armor and not any(
        i.get("armor") if isinstance(i, dict) else getattr(i, "armor", 0) for i in items
    ):
        items.insert(0, armor)
    if "load" in said:
        reading.ignore(f"{where}: the load, since the items are listed.", weighty=True)
    return {"items"}


def add_character(written: dict[str, Any], own: OwnItems, reading: Reading, where: str) -> None:
    notes_before = len(reading.ignored)
    data = _known(written, SHEET_KEYS | OTHER_KEYS | set(GOLD_IN), reading, where)
    if purse := {coin: data.pop(coin) for coin in GOLD_IN if coin in data and "coins" not in data}:
        data["coins"] = purse
    if len(reading.ignored) > notes_before and not data.keys() & MATTER:
        raise Refused(
            f"{where}: none of the keys {listed(written)} gives a score, a class or gear. "
            "A character file has keys such as “strength” and “items”."
        )
    reading.understand(f"{where}: the keys {listed(data)}.")
    _figures(data, reading, where)
    if isinstance(rolls := data.get("rolls"), list):
        data["rolls"] = [
            _known(roll, ROLL_KEYS, reading, f"{where}, rolls") if isinstance(roll, dict) else roll
            for roll in rolls
        ]
    given = {"coins"} if data.keys() & {"coins", "gems"} and "items" not in data else set()
    given |= data.keys() & SHEET_KEYS
    data["items"] = _gear(data, own, reading, where)
    given |= _summary(data, reading, where)
    cells = Labeled(where, {key: str(data.pop(key, "")).strip() for key in ("role", "player")})
    try:
        private_notes = _NOTE.validate_python(data.pop("private_notes", "")) or None
    except ValidationError as error:
        raise Refused(f"{where}, private_notes: {explain(error)}") from None
    reading.add(
        data,
        where=where,
        given=given,
        role=read_role(cells, reading),
        player=cells.value("player", Word) or "",
        private_notes=private_notes,
    )
