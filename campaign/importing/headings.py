"""What people call a table's columns and a stat block's parts, and which row is the header."""

import re
from collections.abc import Mapping
from functools import lru_cache

from campaign.core.amounts import GOLD_IN, POUNDS_IN
from campaign.gear import catalog
from campaign.gear.typed_list import HEADINGS as GEAR_WORDS
from campaign.importing.figures import SAVES
from campaign.sheets.sheet import ABILITIES, SHEET_FIELDS
from campaign.sheets.spellings import words_in

OF_A_CHARACTER = {
    **{f.key: f.about.spellings for f in SHEET_FIELDS.values() if f.spellings},
    "monster": "monster, monsters, enemy, foe, monster name, creature, creatures, beast, npc",
    "player": "player, player name, played by",
    "role": "role",
    "hd": "hd, hit dice, hit die",
    "death": "death, poison, death poison, death ray, death ray poison, "
    "paralyzation poison death, ppdm",
    "wands": "wands, wand, magic wands, rod staff wand, rsw",
    "paralysis": "paralysis, paralyze, paralyse, paralyzation, petrification, petrify, "
    "paralysis petrify, paralysis petrification, paralysis turn to stone, turn to stone, "
    "petrification polymorph",
    "breath": "breath, dragon breath, breath attack, breath attacks, breath weapon, bw",
    "spells": "spells, spell, spells rods staves, rods staves spells",
    "armor": "armor, armour, armor worn, armour worn, armor type, armour type",
    "weapons": "weapons, weapon",
    "other_gear": "other gear, other equipment, other items, misc gear, misc equipment, "
    "misc items, magic items",
    "load": "load, encumbrance, enc, total load, carried weight, weight carried, current load, "
    "total encumbrance, gear weight, wt carried",
    "pp": "pp, platinum, platinum pieces",
    "gp": "gp, gold, gold pieces",
    "ep": "ep, electrum, electrum pieces",
    "sp": "sp, silver, silver pieces",
    "cp": "cp, copper, copper pieces",
}
OF_AN_ITEM = {
    "item": "item, items, item name, equipment, gear, object, inventory, possessions, thing",
    "owner": "owner, carried by, who, holder, held by, bearer, carrier, belongs to, who has it, "
    "who s carrying",
    "quantity": "quantity, qty, count, number, amount, amt, no, num, how many",
    "weight": "weight, wt, wgt, weight each, wt each, unit weight, unit wt, each, weight per item, "
    "weight per unit, weight ea, wt ea, enc each",
    "total": "total, total weight, total wt, weight total, wt total, subtotal, total enc",
    "value": "value, cost, price, worth, value each, cost each, price each, unit cost, unit price",
    "worn": "worn, equipped, wearing, eq",
    "carried": "carried, carrying",
    "container": "container, inside, in, location, where, stored in, carried in",
    "unit": "unit, units",
    "dropped": "dropped",
    "stored": "stored",
    "kind": "kind, type, category",
}
KEYS = ("item", "monster", "name")  # a table's rows are named by the first of these that it has
NUMBERS = {"quantity", "weight", "total", "load", "level", "move", "hp", *ABILITIES}
_BARE_UNITS = {"lb", "lbs", "pounds", "kg", "cn"}
_UNITS = {*POUNDS_IN, *GOLD_IN, "g", "grams", "st", "stone", "slots"}
INITIALS = {"S": "STR", "I": "INT", "W": "WIS", "D": "DEX", "C": "CON", "CO": "CON", "CH": "CHA"}
_SILENT = {"or", "vs", "score"}
_OTHER_GEAR_WORDS = {
    "description", "what", "person", "me", "readied", "packed", "wearing", "adventuring", "general",
    "camp", "supplies", "stuff",
}  # fmt: skip
MOST_COLUMNS = 200
HEADINGS = OF_A_CHARACTER | OF_AN_ITEM
MEANINGS = {text: meaning for meaning, texts in HEADINGS.items() for text in texts.split(", ")}


@lru_cache(maxsize=1024)
def meaning_of(title: str) -> tuple[str | None, str]:
    """What a heading means, and any unit that it gives."""
    if title == "#":
        return "quantity", ""
    if re.fullmatch(r"(?i)str(?:ength)? ?%|%", title):
        return "exceptional", ""
    title = re.sub(r"(?i) ?\((?:mod|modifier|bonus)\.?\)$", "", title[:100])
    words = [word for word in words_in(title) if word not in _SILENT]
    if " ".join(words) in MEANINGS:
        return MEANINGS[" ".join(words)], ""
    if len(words) == 1 and words[0] in _BARE_UNITS:
        return "weight", words[0]
    if len(words) > 1 and words[0] == "save" and MEANINGS.get(" ".join(words[1:])):
        return MEANINGS[" ".join(words[1:])], ""
    unit = next((w for w in reversed(words) if w in _UNITS), "")
    rest = " ".join(word for word in words if word not in (unit, "in"))
    return MEANINGS.get("weight each" if rest in ("each", "ea") else rest), unit


def is_about_gear(title: str) -> bool:
    """Whether a title is over gear. "Weapons and armor" and "Backpack" are; "Ysolde" is not."""
    words = set(words_in(re.sub(r"\(.*", "", title[:100])))
    has_gear_word = words & (GEAR_WORDS | _OTHER_GEAR_WORDS) - {"and", "magic"}
    return bool(has_gear_word) or catalog.recognize(title[:100]).is_container


def labels_of(titles: list[str]) -> list[str]:
    """A name for each column that no other has."""
    labels: dict[str, None] = {}
    for number, title in enumerate(titles[:MOST_COLUMNS], 1):
        label = title[:100] or f"Column {number}"
        labels[f"{label} (column {number})" if label in labels else label] = None
    return list(labels)


def meanings_of(titles: list[str], chosen: Mapping[str, str]) -> list[tuple[str | None, str]]:
    """Each column's meaning and unit, going by its neighbors and by what a person has chosen."""
    found, after = [], None
    initials = [title.upper() for title in titles[:MOST_COLUMNS]]
    for letters, names in (("DWPBS", SAVES), ("SIWDC", map(INITIALS.get, "SIWDC"))):
        run = list(letters)
        if (
            at := next((n for n in range(len(initials)) if initials[n : n + 5] == run), None)
        ) is not None:
            titles = [*titles[:at], *map(str, names), *titles[at + 5 :]]
    for title in titles[:MOST_COLUMNS]:
        meaning, unit = meaning_of(title)
        is_of_the_cost = after == "value" and title.lower() in ("total", "subtotal", "each")
        found.append((None if is_of_the_cost else meaning, unit))
        after = meaning if meaning in ("weight", "value") else after
    if {"NAME", "CHARACTER"} <= set(initials):
        found[initials.index("NAME")] = "player", ""
    meanings = {meaning for meaning, _ in found}
    if not meanings.intersection(KEYS) and (first := _unnamed_key(titles, meanings)):
        found[0] = first, ""
    if chosen:
        said = {label.casefold(): heading for label, heading in chosen.items()}
        for index, label in enumerate(labels_of(titles)):
            if (heading := said.get(label.casefold())) is not None:
                meaning, unit = meaning_of(heading)
                found[index] = meaning, unit or found[index][1]
    return found


def _unnamed_key(titles: list[str], meanings: set[str | None]) -> str | None:
    """The first column names the rows even if it is blank, or is called "Weapons"."""
    if not titles[0] and len(meanings - {None}) > 1:
        return "name"
    is_weighed = meanings & {"weight", "total", "load"}
    return "item" if is_weighed and titles[0] and is_about_gear(titles[0]) else None


def is_header(cells: list[str], chosen: Mapping[str, str]) -> bool:
    if len(cells) < 2 or any(re.fullmatch(r"[0-9.,]+", cell) for cell in cells if len(cell) < 4):
        return False
    meanings = {meaning for meaning, _ in meanings_of(cells, chosen)} - {None}
    return len(meanings) > 1 and bool(meanings.intersection(KEYS))
