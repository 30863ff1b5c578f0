"""The Swords & Wizardry system."""

import re
from decimal import Decimal
from typing import Any

from campaign.core.amounts import GOLD_IN, ZERO, plain, rounded
from campaign.core.errors import Refused, quoted
from campaign.gear import catalog
from campaign.gear.typed_item import checked
from campaign.importing.formats.foundry.documents import (
    Document,
    at,
    hit_points,
    number_at,
    text_at,
    type_of,
)
from campaign.importing.reading import Reading
from campaign.sheets.load import Burden
from campaign.sheets.sheet import ABILITIES, DENOMINATIONS, Armor, SheetItem
from campaign.sheets.spellings import words_in
from campaign.treasure.coins import coins

NAME = "Swords & Wizardry"
KEYS = {
    "abilities", "class", "level", "ancestry", "save", "moveRate", "treasure", "hp", "ac", "xp",
    "alignment", "hd", "carryWeight",
}  # fmt: skip
AMMUNITION = {"arrow", "arrows", "bolt", "bolts", "quarrels", "stone", "stones", "bullets"}
ARMOR_BY_EFFECT: dict[int, Armor] = {2: "light", 3: "mail", 4: "mail", 5: "plate", 6: "plate"}


def _move(actor: Document, reading: Reading, whose: str) -> str:
    rate = text_at(actor, "moveRate")
    walking = re.match(r"[0-9]{1,3}", rate)
    if type_of(actor) == "character" and walking and walking[0] != "12":
        reading.assume(f"{whose}: base move 12. The file's {walking[0]} may reflect the load.")
        return "12"
    if rate != (walking[0] if walking else ""):
        reading.assume(f"{whose}: move {walking[0] if walking else 12}, from {quoted(rate)}.")
    return walking[0] if walking else ""


def facts(actor: Document, reading: Reading, whose: str) -> dict[str, str]:
    is_character = type_of(actor) == "character"
    paths = {name: f"abilities.{name[:3]}" for name in ABILITIES} | {"save": "save"}
    return {
        **{name: text for name, path in paths.items() if (text := text_at(actor, path)) != "0"},
        **{
            name: text_at(actor, name) for name in ("class", "level", "ancestry", "alignment", "ac")
        },
        "hd": "" if is_character else text_at(actor, "hd"),
        "move": _move(actor, reading, whose),
        "hp": hit_points(actor),
        "xp": text_at(actor, "xp") if is_character else "",  # a monster's is the award for it
    }


def item(document: Document, name: str, reading: Reading) -> dict[str, Any]:
    weight, quantity = number_at(document, "weight") or ZERO, number_at(document, "quantity")
    price = sum((number_at(document, coin) or ZERO) * gold for coin, gold in GOLD_IN.items())
    found: dict[str, Any] = {
        "weight": weight,
        "quantity": 1 if quantity is None else quantity,
        "value": price or None,
    }
    if quantity and quantity > 1 and AMMUNITION & set(words_in(name)) and " of " not in name:
        each = rounded(weight / quantity)
        bundled = {"weight": each} if each * quantity == weight else {"quantity": 1}
        found |= {**bundled, "kind": "weapon", "value": None}
        if weight:
            reading.assume(
                f"{quantity} of {quoted(name)} weigh {plain(weight)} lb in all. "
                f"Newer versions of the system show {plain(weight * quantity)} lb."
            )
    # Rings and bracers that protect are of this type too.
    is_a_suit = weight >= 10 or catalog.armor_by_name(name) or not (weight or " of " in name)
    if type_of(document) == "armor" and is_a_suit and "shield" not in words_in(name):
        effect = abs(int(number_at(document, "effectOnAC") or 0))
        found["armor"] = catalog.armor_group(name) or ARMOR_BY_EFFECT.get(effect)
    return found


def _coins(actor: Document, reading: Reading, whose: str) -> list[SheetItem]:
    counts = {coin: number_at(actor, f"treasure.{coin}") or ZERO for coin in GOLD_IN}
    if change := sum((count % 1 * GOLD_IN[coin] for coin, count in counts.items()), ZERO):
        silver, copper = divmod(int(change / GOLD_IN["cp"]), 10)
        counts["sp"], counts["cp"] = counts["sp"] + silver, counts["cp"] + copper
        reading.assume(f"{whose}: the fraction of a coin is {silver} sp and {copper} cp.")
    piles = [coins(coin, int(counts.get(coin, Decimal(0)))) for coin in DENOMINATIONS]
    try:
        return [checked(pile) for pile in piles if pile.quantity]
    except Refused as refusal:
        raise Refused(f"{whose}, coins: {refusal}") from None


def extras(
    actor: Document, items: list[SheetItem], reading: Reading, whose: str
) -> list[SheetItem]:
    for pile in ("gems", "misc"):
        if treasure := at(actor, f"treasure.{pile}"):
            reading.ignore(
                f"{whose}: treasure with no weight ({quoted(treasure)}).", important=True
            )
    coins = _coins(actor, reading, whose)
    load, typed = plain(Burden.of([*items, *coins]).weight), text_at(actor, "carryWeight")
    if typed not in ("", "0", load):
        note = f"{whose}: the carried weight of {quoted(typed)}. What is listed weighs {load} lb."
        reading.ignore(note, important=True)
    return coins
