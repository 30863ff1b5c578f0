"""Foundry VTT actors and items, from the Swords & Wizardry and Old-School Essentials systems."""

import re
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter, ValidationError

from campaign.files.nesting import nested
from campaign.files.reading import Reading
from campaign.rules import catalog
from campaign.rules.amounts import parse_number, rounded
from campaign.rules.errors import Refused, explain, quoted
from campaign.rules.sheet import ABILITIES, MOST_ITEMS, Armor, Item
from campaign.rules.spellings import words_in

Document = dict[str, Any]

ACTOR_TYPES = ("character", "npc", "monster")
NOT_EQUIPMENT = ("spell", "ability", "feature")
AMMUNITION = {"arrow", "arrows", "bolt", "bolts", "quarrels", "stone", "stones", "bullets"}
SW_ARMOR: dict[int, Armor] = {2: "light", 3: "mail", 4: "mail", 5: "plate", 6: "plate"}
RACIAL_CLASSES = ("dwarf", "elf", "halfling", "gnome", "half-elf", "half-orc")
_ITEM = TypeAdapter(Item)


def _fields(document: Document) -> Any:
    return document.get("system", document.get("data"))


def _type(document: Document) -> str:
    return " ".join(words_in(str(document["type"])[:100]))


def is_foundry(document: Document) -> bool:
    return "type" in document and isinstance(_fields(document), dict)


def _at(document: Document, path: str) -> Any:
    """The value at a dotted path, unwrapped from {"value": …}; None if absent or blank."""
    value = _fields(document)
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    value = value.get("value") if isinstance(value, dict) else value
    return None if value == "" else value


def _number(document: Document, path: str) -> Decimal | None:
    value = _at(document, path)
    try:
        return None if value is None else parse_number(str(value))
    except Refused as refusal:
        raise Refused(f"{quoted(document.get('name'))}, {path}: {refusal}") from None


def _is_ose(document: Document) -> bool | None:
    """None if the document does not say."""
    keys = _fields(document).keys()
    if keys & {"scores", "saves", "movement", "cost", "containerId"}:
        return True
    if keys & {"abilities", "moveRate", "effectOnAC", "gp"}:
        return False
    return True if isinstance(_fields(document).get("quantity"), dict) else None


def _sw_item(document: Document, name: str) -> dict[str, Any]:
    weight, quantity = _number(document, "weight") or Decimal(0), _number(document, "quantity")
    item: dict[str, Any] = {"weight": weight, "quantity": 1 if quantity is None else quantity}
    if quantity and AMMUNITION & set(words_in(name)):
        # The file gives the weight of the whole bundle.
        each = rounded(weight / quantity)
        bundled = {"weight": each} if each * quantity == weight else {"quantity": 1}
        item |= {**bundled, "kind": "weapon"}
    if _type(document) == "armor" and "shield" not in words_in(name):
        effect = abs(int(_number(document, "effectOnAC") or 0))
        item["armor"] = catalog.armor_group(name) or SW_ARMOR.get(effect)
    return item


def _ose_item(document: Document, name: str) -> dict[str, Any]:
    quantity = _number(document, "quantity") if _type(document) == "item" else None
    weight = (_number(document, "weight") or Decimal(0)) * catalog.COIN_WEIGHT
    item: dict[str, Any] = {"weight": weight, "quantity": 1 if quantity is None else quantity}
    if _type(document) == "armor" and _at(document, "type") == "light":
        item["armor"] = "light"
    elif _type(document) == "armor" and _at(document, "type") == "heavy":
        by_class = "plate" if (_number(document, "ac") or 5) <= 4 else "mail"
        item["armor"] = catalog.armor_group(name) or by_class
    if _at(document, "treasure") is True:
        coin = re.search(r"\b([pgesc]p)\b", name.lower())
        is_coin = coin and weight == catalog.COIN_WEIGHT
        item |= {"kind": "treasure", "denomination": coin[1] if coin and is_coin else None}
    return item


def _items(listed: Any, reading: Reading, *, ose: bool, whose: str) -> list[Item]:
    if not isinstance(listed, list) or not all(
        isinstance(d, dict) and is_foundry(d) for d in listed
    ):
        raise Refused(f"{whose}: its items are not a list of Foundry items.")
    if len(listed) > MOST_ITEMS:
        raise Refused(f"{whose}: a character can have at most {MOST_ITEMS:,} items.")
    if skipped := [quoted(d.get("name")) for d in listed if _type(d) in NOT_EQUIPMENT]:
        reading.ignore(f"{whose}: spells and abilities ({', '.join(skipped[:20])}).")
    documents, items = [d for d in listed if _type(d) not in NOT_EQUIPMENT], []
    for document in documents:
        name, kind = str(document.get("name") or ""), _type(document)
        common = {
            "name": name,
            "kind": kind if kind in ("weapon", "armor") else "gear",
            "container": kind == "container",
            "worn": kind == "armor" and _at(document, "equipped") is True,
        }
        try:
            items.append(
                _ITEM.validate_python(common | (_ose_item if ose else _sw_item)(document, name))
            )
        except ValidationError as error:
            raise Refused(f"{whose}, {quoted(name)}, {explain(error)}") from None
    places = {str(d["_id"]): index for index, d in enumerate(documents) if d.get("_id")}
    holders = [places.get(str(_at(document, "containerId") or "")) for document in documents]
    outermost = nested(items, holders)
    says_what_is_worn = ose and any(_at(document, "equipped") is True for document in documents)
    return outermost if says_what_is_worn else reading.wear_best_armor(outermost, whose)


def _sw_actor(actor: Document, reading: Reading, whose: str) -> dict[str, Any]:
    rate = str(_at(actor, "moveRate") or "")
    walking = re.match(r"\s*([0-9]{1,3})", rate)
    move = int(walking[1]) if walking else None
    if _type(actor) == "character" and move not in (None, 12):
        reading.assume(f"{whose}: base move 12. The file's {move} may already reflect the load.")
        move = 12
    elif rate.strip() != str(move):
        reading.assume(f"{whose}: move {12 if move is None else move}, from {quoted(rate)}.")
    for pile in ("gems", "misc"):
        if listed := _at(actor, f"treasure.{pile}"):
            reading.ignore(f"{whose}: treasure with no weight ({quoted(listed)}).")
    return {
        **{name: _number(actor, f"abilities.{name[:3]}") or None for name in ABILITIES},
        "class": _at(actor, "class"),
        "level": _number(actor, "level"),
        "ancestry": _at(actor, "ancestry"),
        "save": _number(actor, "save") or None,
        "move": move,
    }


def _ose_actor(actor: Document, reading: Reading, whose: str) -> dict[str, Any]:
    class_, base = _at(actor, "details.class"), _number(actor, "movement.base")
    if save := _number(actor, "saves.paralysis") or None:
        reading.assume(f"{whose}: the saving throw is the one against paralysis, {save}.")
    return {
        **{name: _number(actor, f"scores.{name[:3]}") or None for name in ABILITIES},
        "class": class_,
        "level": _number(actor, "details.level"),
        "ancestry": class_ if str(class_).strip().lower() in RACIAL_CLASSES else None,
        "save": save,
        "move": None if base is None else base / 10,
    }


def _system(documents: list[Document]) -> bool:
    verdicts = {_is_ose(document) for document in documents} - {None}
    if len(verdicts) != 1:
        raise Refused(
            "This looks like a Foundry file, but not from one of the systems that Farledge reads: "
            "Swords & Wizardry, or Old-School Essentials."
        )
    return bool(verdicts.pop())


def _actor(actor: Document, reading: Reading) -> None:
    ose, whose = _system([actor]), quoted(actor.get("name"))
    data = (_ose_actor if ose else _sw_actor)(actor, reading, whose)
    items = _items(actor.get("items") or [], reading, ose=ose, whose=whose)
    for denomination in () if ose else ("pp", "gp", "ep", "sp", "cp"):
        if count := _number(actor, f"treasure.{denomination}"):
            try:
                items.append(_ITEM.validate_python({**_coin_data(denomination), "quantity": count}))
            except ValidationError as error:
                raise Refused(f"{whose}, {denomination}, {explain(error)}") from None
    is_creature = _type(actor) != "character"
    if is_creature:
        reading.assume(f"{whose}: the file gives no size. A new creature is medium.")
        if str(actor.get("name")).strip().lower() in RACIAL_CLASSES and not data["ancestry"]:
            data["ancestry"] = actor["name"]
            reading.assume(f"{whose}: its ancestry is its name.")
    given = {key: value for key, value in data.items() if value is not None}
    sheet = {**given, "name": actor.get("name"), "items": items}
    reading.add(sheet, where=whose, role="creature" if is_creature else None)


def _coin_data(denomination: Any) -> dict[str, Any]:
    data: dict[str, Any] = _ITEM.dump_python(catalog.coins(denomination, 0))
    return data


def read_foundry(documents: list[Document], name: str) -> Reading:
    reading = Reading("a Foundry VTT file")
    for actor in (document for document in documents if _type(document) in ACTOR_TYPES):
        _actor(actor, reading)
    if loose := [document for document in documents if _type(document) not in ACTOR_TYPES]:
        for other in (document for document in loose if "items" in document):
            raise Refused(f"{quoted(other.get('name'))} is not a character, an NPC or a monster.")
        items = _items(loose, reading, ose=_system(loose), whose="The item list")
        reading.add({"name": name, "items": items}, where="The item list", given=["items"])
    return reading
