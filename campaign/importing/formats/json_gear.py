"""A character's gear in JSON: items, lists in words, coins, or just an armor and a load."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from campaign.core.amounts import POUNDS_IN
from campaign.core.errors import Refused, quoted
from campaign.gear import catalog
from campaign.gear.typed_item import OwnItems
from campaign.importing.cells import Labeled, validated
from campaign.importing.figures import without_limit
from campaign.importing.formats.json_keys import known_keys
from campaign.importing.formats.stowage import heads_stored_gear, is_elsewhere
from campaign.importing.formats.weights import are_coins, bare_number, seems_to_be_for_all
from campaign.importing.reading import Reading
from campaign.importing.typed_gear import read_gear
from campaign.sheets.sheet import DEEPEST_NESTING, ITEM, MOST_ITEMS, Quantity, SheetItem, Weight
from campaign.treasure.coins import COIN_NAMES, coins

KEYS = {"items", "weapons", "coins", "load", "armor", "weight_unit", *COIN_NAMES}
ITEM_KEYS = {*SheetItem.__slots__, "unit", "location", "carried"} - {"ref"}


def _fits_an_item(key: str, value: Any) -> bool:
    try:
        ITEM.validate_python({"name": "Any", key: value})
    except ValueError:
        return key in ("weight", "quantity", "name")  # to leave these out could change a jump
    return True


def _listed(written: Any) -> Iterator[Any]:
    """The items in a list, in lists under headings, or in {"Torch": 6}."""
    if isinstance(written, list):
        yield from written
    elif isinstance(written, dict) and "name" not in map(str.lower, written):
        for key, value in written.items():
            for item in [f"{value} × {key}"] if isinstance(value, int) else _listed(value):
                if not heads_stored_gear(key):
                    yield item
                else:
                    yield item | {"location": key} if isinstance(item, dict) else f"{item} (stored)"
    elif written is not None:
        yield written


def _is_a_total(item: Any) -> bool:
    is_foreign = isinstance(item, dict) and "kind" not in item
    return is_foreign and str(item.get("name")).lower() in ("total", "subtotal", "total weight")


class _Gear:
    def __init__(self, reading: Reading, where: str, unit: str) -> None:
        self.reading, self.where, self.unit, self.count = reading, where, unit, 0

    def assume(self, note: str) -> None:
        self.reading.assume(f"{self.where}: {note}")

    def check_count(self, count: int) -> None:
        if count > MOST_ITEMS:
            raise Refused(f"{self.where}: a character can have at most {MOST_ITEMS:,} items.")

    def recognize(self, item: dict[str, Any], name: str) -> None:
        """Our own files always give a kind, and are taken at their word."""
        usual = catalog.look_up(name)
        if catalog.is_magic_bag(name) and item.setdefault("weightless_contents", True):
            self.assume(f"what is inside {quoted(name)} weighs nothing.")
        group = catalog.recognize(name, bare_number(item.get("weight"))).armor
        if group and "armor" not in item:
            item["armor"] = group
        item.setdefault("kind", "armor" if "armor" in item else usual.kind if usual else "gear")
        each, count = bare_number(item.get("weight")), bare_number(item.get("quantity"))
        if each and count and not self.unit and seems_to_be_for_all(name, each, int(count)):
            self.assume(f"the weight of {quoted(name)} is for each of the {count}, not for all.")

    def item(self, written: dict[str, Any], depth: int) -> dict[str, Any]:
        item = known_keys(written, ITEM_KEYS, self.reading, f"{self.where}, items", _fits_an_item)
        name = " ".join(str(item.get("name", ""))[:200].split())
        unit = str(item.pop("unit", self.unit)).lower()
        if "kind" not in written:
            self.recognize(item, name)
        if "weight" not in item:
            self.assume(f"{quoted(name)} has no weight, so it counts as 0 lb.")
        elif unit and unit in POUNDS_IN and bare_number(item["weight"]) is not None:
            item["weight"] = f"{item['weight']} {unit}"
        elif unit:
            self.reading.ignore(f"{self.where}: the unit {quoted(unit)}.", important=True)
        if item.pop("carried", True) is False:
            item["stored"] = True
        if is_elsewhere(place := str(item.pop("location", ""))):
            item["stored"] = True
            self.assume(f"what is at {quoted(place)} is stored, and not carried.")
        elif place:
            self.reading.ignore(f"{self.where}: the location {quoted(place)}.")
        return item | {"contents": self.items(item.get("contents", []), depth + 1)}

    def items(self, written: Any, depth: int = 1) -> Any:
        """Anything that is not shaped like items is passed on, for the schema to name."""
        if not isinstance(written, list):
            return written
        if written and depth > DEEPEST_NESTING:
            raise Refused(f"{self.where}: containers can nest at most {DEEPEST_NESTING} deep.")
        self.count += len(written)
        self.check_count(self.count)
        return [self.item(item, depth) if isinstance(item, dict) else item for item in written]

    def outermost(self, written: list[Any]) -> list[Any]:
        if any(map(_is_a_total, written)):
            self.reading.ignore(f"{self.where}: an item that is a total.", important=True)
            written = [item for item in written if not _is_a_total(item)]
        foreign = [i for i in written if isinstance(i, dict) and "kind" not in i]
        weights = ((str(i.get("name")), bare_number(i.get("weight"))) for i in foreign)
        if not self.unit and are_coins(weights):
            self.assume("the weights are too great for pounds, so they are coins.")
            self.unit = "cn"
        items: list[Any] = self.items(written)
        suits = [item for item in items if isinstance(item, dict) and item.get("armor")]
        # A file that gives armor its group would also say if it were worn.
        says_worn = any("armor" in i for i in foreign) or len(foreign) < len(items)
        if not says_worn and not any("worn" in item for item in suits):
            try:
                checked = [validated(SheetItem, item) for item in items]
            except Refused:
                return items
            return self.reading.wear_best_armor(checked, self.where)
        return items


def _coins(data: dict[str, Any], reading: Reading, where: str) -> list[SheetItem]:
    loose = {name: data.pop(name) for name in COIN_NAMES if name in data}
    given = data.pop("coins", {})
    if isinstance(given, str) and not given.strip()[-1].isdigit():
        return read_gear(given, {}, reading, where)
    counts = given if isinstance(given, dict) else {"gp": given}
    known = known_keys(counts, set(COIN_NAMES), probe := Reading(""), where)
    if probe.ignored:
        raise Refused(f"{where}, coins: the denominations are {', '.join(COIN_NAMES)}.")
    for name in loose.keys() & known.keys():
        reading.ignore(f"{where}: the key {quoted(name)}, beside the coins.", important=True)
    counts = loose | known
    try:
        piles = [coins(d, validated(Quantity, counts.get(d, 0))) for d in COIN_NAMES]
    except Refused as refusal:
        raise Refused(f"{where}, coins: {refusal}") from None
    return [pile for pile in piles if pile.quantity]


def _armor_and_load(
    data: dict[str, Any], reading: Reading, where: str
) -> tuple[SheetItem | None, Any]:
    """The armor is a name, or a name and a weight under whatever keys."""
    written = data.get("armor")
    parts = written if isinstance(written, dict) else {"name": written}
    name = next((value for value in parts.values() if isinstance(value, str)), "")[:100]
    stated = without_limit(str(data.get("load", "")))
    texts = {"armor": name, "weight": parts.get("weight", ""), "load": stated}
    cells = Labeled(where, {key: str(text) for key, text in texts.items()})
    if written is not None and not name:
        reading.ignore(f"{where}: the armor {quoted(written)}.", important=True)
    armor = cells.tolerated("armor", catalog.worn_armor, reading)
    weight, load = (cells.tolerated(key, _pounds, reading) for key in ("weight", "load"))
    return replace(armor, weight=weight) if armor and weight is not None else armor, load


def _pounds(text: str) -> Any:
    return validated(Weight, text)


def take_gear(
    data: dict[str, Any], own: OwnItems, reading: Reading, where: str
) -> tuple[list[Any], set[str]]:
    """The items, and what of them the file speaks of. Their keys are taken out of `data`."""
    has_coins = bool(data.keys() & {"coins", *COIN_NAMES})
    coins, (armor, load) = _coins(data, reading, where), _armor_and_load(data, reading, where)
    said = {key: data.pop(key) for key in KEYS if key in data}
    if not said.keys() & {"items", "weapons"}:
        rest = load and max(load - sum(pile.weight * pile.quantity for pile in coins), 0 * load)
        spoken = {"armor": isinstance(said.get("armor"), str | dict), "load": load is not None}
        given = {key for key, is_said in (spoken | {"coins": has_coins}).items() if is_said}
        return [*catalog.armor_and_total(armor, rest), *coins], given
    written = [*_listed(said.get("items")), *_listed(said.get("weapons"))]
    gear = _Gear(reading, where, str(said.get("weight_unit", "")))
    gear.check_count(len(written))
    items = gear.outermost([item for item in written if not isinstance(item, str)])
    items += read_gear("\n".join(i for i in written if isinstance(i, str)), own, reading, where)
    groups = (i.get("armor") if isinstance(i, dict) else getattr(i, "armor", None) for i in items)
    if load is not None:
        reading.ignore(f"{where}: the load, since the items are listed.", important=True)
    return [*([armor] if armor and not any(groups) else []), *items, *coins], {"items"}
