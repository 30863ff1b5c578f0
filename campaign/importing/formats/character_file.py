"""Writing Farledge's own character file."""

import json
from collections import Counter
from dataclasses import replace
from typing import Any

from campaign.core.dice.released import respelled
from campaign.sheets.sheet import Sheet, sheet_data
from campaign.treasure import coins as treasure_coins
from campaign.treasure.coins import COIN_NAMES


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
        if replace(item, ref="") == treasure_coins.coins(item.denomination, item.quantity)
    ]
    piles = Counter(item.denomination for item in plain_piles)
    purse = [item for item in plain_piles if piles[item.denomination] == 1]
    data = sheet_data(replace(sheet, items=tuple(i for i in sheet.items if i not in purse)))
    _with_kinds(data.get("items", []))
    counts = treasure_coins.purse(purse)
    coins = {name: counts[name] for name in COIN_NAMES if name in counts}
    data |= {} if role == "adventurer" else {"role": role}
    data |= {"private_notes": private_notes} if private_notes else {}
    return {**data, "coins": coins} if coins else data


def write_character(sheet: Sheet, role: str = "adventurer", private_notes: str = "") -> str:
    data = character_data(sheet, role, private_notes)
    # An import leaves alone what a file leaves out, so these are said even when they are the usual.
    data |= {
        key: data.get(key, usual) for key, usual in (("level", 1), ("items", []), ("rolls", []))
    }
    if any(respelled(roll.dice) != roll.dice for roll in sheet.rolls):
        data["notation"] = 2  # or a reader would have to ask what those dice mean
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
