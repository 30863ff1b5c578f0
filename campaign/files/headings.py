"""What people call the columns of a table and the parts of a stat block."""

import re
from functools import lru_cache

from campaign.rules import catalog
from campaign.rules.amounts import GOLD_IN, POUNDS_IN
from campaign.rules.gear_list import HEADINGS as GEAR_WORDS
from campaign.rules.sheet import ABILITIES
from campaign.rules.spellings import words_in

OF_A_CHARACTER = {
    "name": "name, character, character name, char, char name, pc, pc name, adventurer, hero, "
    "hireling, henchman, retainer",
    "monster": "monster, monsters, enemy, foe, monster name, creature, creatures, beast, npc",
    "player": "player, player name, played by",
    "role": "role",
    "ancestry": "ancestry, race, species, kin, kindred",
    "class": "class, classes, character class, class level, class and level, class lvl, "
    "class levels, level class, race class, race and class, race class level",
    "level": "level, levels, lvl, lv, lev, exp level, experience level, character level",
    "hd": "hd, hit dice, hit die",
    "strength": "strength, str",
    "exceptional": "exceptional, exceptional strength, percentile",
    "dexterity": "dexterity, dex",
    "constitution": "constitution, con",
    "intelligence": "intelligence, int",
    "wisdom": "wisdom, wis",
    "charisma": "charisma, cha, chr, ch",
    "hp": "hp, hit points, hits, current hp, hp current, current hit points, cur hp, hp now",
    "max_hp": "max hp, hp max, maximum hp, max hit points, maximum hit points",
    "ac": "ac, armor class, armour class",
    "xp": "xp, exp, experience, experience points, current xp",
    "alignment": "alignment, align, al",
    "size": "size",
    "move": "move, base move, movement, mv, move rate, movement rate, base movement, speed",
    "save": "save, saves, saving throw, saving throws, sv, save as",
    "death": "death, poison, death poison, death ray, death ray poison, "
    "paralyzation poison death, ppdm",
    "wands": "wands, wand, magic wands, rod staff wand, rsw",
    "paralysis": "paralysis, paralyze, paralyse, paralyzation, petrification, petrify, "
    "paralysis petrify, paralysis petrification, paralysis turn to stone, turn to stone, "
    "petrification polymorph",
    "breath": "breath, dragon breath, breath attack, breath attacks, breath weapon, bw",
    "spells": "spells, spell, spells rods staves, rods staves spells",
    "proficient": "proficient, jumping, jumping proficiency",
    "body_weight": "body weight",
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
HEADINGS = OF_A_CHARACTER | OF_AN_ITEM
MEANINGS = {text: meaning for meaning, texts in HEADINGS.items() for text in texts.split(", ")}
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
    """As "Weapons and armor" or "Backpack" is, and "Ysolde" is not."""
    words = set(words_in(re.sub(r"\(.*", "", title[:100])))
    has_gear_word = words & (GEAR_WORDS | _OTHER_GEAR_WORDS) - {"and", "magic"}
    return bool(has_gear_word) or catalog.recognize(title[:100]).is_container
