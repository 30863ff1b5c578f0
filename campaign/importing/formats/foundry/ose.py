"""The Old-School Essentials system. It weighs everything in coins."""

from decimal import Decimal
from typing import Any

from campaign.core.amounts import ZERO, plain
from campaign.gear import catalog
from campaign.importing.figures import SAVES, is_ancestry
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
from campaign.sheets.rule_tables import current_tables
from campaign.sheets.sheet import ABILITIES, SheetItem
from campaign.sheets.spellings import words_in
from campaign.treasure.coins import COIN_NAMES, COIN_WEIGHT

NAME = "Old-School Essentials"
KEYS = {"scores", "details", "saves", "movement", "hp", "ac", "config", "retainer"}
GEAR_NAME = "Adventuring gear"


def facts(actor: Document, reading: Reading, whose: str) -> dict[str, str]:
    is_character, class_ = type_of(actor) == "character", text_at(actor, "details.class")
    base = number_at(actor, "movement.base")
    if is_character and at(actor, "config.movementAuto") is False and base not in (None, 120):
        reading.assume(f"{whose}: base move 12. The file's {base}' already reflects the load.")
        base = Decimal(120)
    paths: dict[str, str] = {name: f"scores.{name[:3]}" for name in ABILITIES}
    paths |= {name: f"saves.{name.removesuffix('s')}" for name in SAVES}
    paths["paralysis"] = "saves.paralysis"
    return {
        **{name: text_at(actor, path) for name, path in paths.items() if number_at(actor, path)},
        "class": class_,
        "level": text_at(actor, "details.level"),
        "hd": "" if is_character else text_at(actor, "hp.hd"),
        "ancestry": class_ if is_ancestry(class_[:100]) else "",
        "move": "" if base is None else plain(base / 10),
        "hp": hit_points(actor),
        # A character's is worked out in play, and a monster's experience is the award for it.
        "ac": "" if is_character else text_at(actor, "ac"),
        "xp": text_at(actor, "details.xp") if is_character else "",
        "alignment": text_at(actor, "details.alignment"),
        "role": "hireling" if is_character and at(actor, "retainer.enabled") is True else "",
    }


def item(document: Document, name: str, reading: Reading) -> dict[str, Any]:
    kind, group = type_of(document), text_at(document, "type").lower()
    quantity = number_at(document, "quantity") if kind == "item" else None
    weight = (number_at(document, "weight") or ZERO) * COIN_WEIGHT
    found: dict[str, Any] = {
        "weight": weight,
        "quantity": 1 if quantity is None else quantity,
        "value": number_at(document, "cost") or None,
    }
    if kind == "armor" and group == "light":
        found["armor"] = "light"
    elif kind == "armor" and group == "heavy":
        by_class = "plate" if (number_at(document, "ac") or 5) <= 4 else "mail"
        found["armor"] = catalog.armor_group(name) or by_class
    if at(document, "treasure") is True:
        known = catalog.look_up(name)
        marked = next((word for word in words_in(name) if word in COIN_NAMES), None)
        coin = known.denomination if known else marked
        found["kind"] = "treasure"
        if coin and weight == COIN_WEIGHT:
            found |= {"denomination": coin} | ({} if coin == "gems" else {"value": None})
    return found


def extras(
    actor: Document, items: list[SheetItem], reading: Reading, whose: str
) -> list[SheetItem]:
    """The system counts all adventuring gear as one flat weight, so its own gear has none."""
    unweighed = (
        document
        for document in actor.get("items") or []
        if type_of(document) == "item" and at(document, "treasure") is not True
        if not number_at(document, "weight")
    )
    flat, weighed = current_tables().flat_gear_under("ose"), Burden.of(items).gear or ZERO
    if type_of(actor) != "character" or not any(unweighed):
        return []
    if weighed >= flat:
        reading.assume(f"{whose}: gear that has no weight in the file counts as 0 lb.")
        return []
    reading.assume(f"{whose}: gear has no weights, so it counts as OSE's flat {flat} lb in all.")
    return [SheetItem(GEAR_NAME, flat - weighed)]
