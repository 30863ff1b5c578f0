"""The rolls that nearly every sheet wants. The figures are the Old-School Essentials SRD's."""

from collections.abc import Mapping
from typing import NamedTuple

from campaign.sheets.rule_tables import current_tables, row_of
from campaign.sheets.sheet import NamedRoll, Sheet, save_roll
from campaign.sheets.spellings import class_names, match_ancestry

SAVES_AGAINST = ("death", "wands", "paralysis", "breath", "spells")
# Each row starts at the level or score given.
_DWARF = {1: (8, 9, 10, 13, 12), 4: (6, 7, 8, 10, 10), 7: (4, 5, 6, 7, 8), 10: (2, 3, 4, 4, 6)}
SAVES = {
    "cleric": {
        1: (11, 12, 14, 16, 15), 5: (9, 10, 12, 14, 12), 9: (6, 7, 9, 11, 9), 13: (3, 5, 7, 8, 7),
    },
    "dwarf": _DWARF,
    "halfling": _DWARF,
    "elf": {
        1: (12, 13, 13, 15, 15), 4: (10, 11, 11, 13, 12), 7: (8, 9, 9, 10, 10), 10: (6, 7, 8, 8, 8),
    },
    "fighter": {
        1: (12, 13, 14, 15, 16), 4: (10, 11, 12, 13, 14), 7: (8, 9, 10, 10, 12),
        10: (6, 7, 8, 8, 10), 13: (4, 5, 6, 5, 8),
    },
    "magic-user": {1: (13, 14, 13, 16, 15), 6: (11, 12, 11, 14, 12), 11: (8, 9, 8, 11, 8)},
    "thief": {
        1: (13, 14, 13, 16, 15), 5: (12, 13, 11, 14, 13), 9: (10, 11, 9, 12, 10),
        13: (8, 9, 7, 10, 8),
    },
}  # fmt: skip
OPEN_DOORS = {1: 1, 9: 2, 13: 3, 16: 4, 18: 5}
THIEF_LISTENS = {1: 2, 3: 3, 7: 4, 11: 5}
THIEF_SKILLS = {
    "Climb": (87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 99),
    "Treasure traps": (10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90, 95, 97, 99),
    "Hide": (10, 15, 20, 25, 30, 36, 45, 55, 65, 75, 85, 90, 95, 99),
    "Move silently": (20, 25, 30, 35, 40, 45, 55, 65, 75, 85, 95, 96, 98, 99),
    "Open locks": (15, 20, 25, 30, 35, 45, 55, 65, 75, 85, 95, 96, 97, 99),
    "Pick pockets": (20, 25, 30, 35, 40, 45, 55, 65, 75, 85, 95, 105, 115, 125),
}
KEEN_EARED = ("dwarf", "elf", "halfling")
FINDS = {"dwarf": "Find room traps", "elf": "Find secret doors"}


def _level(sheet: Sheet) -> int:
    """The tables have no row for level 0."""
    return max(sheet.level, 1)


def _classes(sheet: Sheet) -> set[str]:
    """A "Dwarf fighter" is a fighter. A race is the class only where there is no other."""
    tables = current_tables()
    names = class_names(sheet.character_class, tables)
    words = {tables.classes.get(word, word) for name in names for word in name.split()}
    race = match_ancestry(sheet.character_class or sheet.ancestry, KEEN_EARED, tables)
    return (words & SAVES.keys()) - set(KEEN_EARED) or ({race} if race else set())


def _saves(sheet: Sheet) -> dict[str, int]:
    """With several classes, the best of each."""
    rows = [row_of(SAVES[name], _level(sheet)) for name in _classes(sheet)]
    return dict(zip(SAVES_AGAINST, map(min, zip(*rows, strict=True)), strict=False))


def usual_rolls(sheet: Sheet, game: str) -> list[NamedRoll]:
    in_six, skills, saves = {"Listen": 1, "Search": 1, "Open doors": 2}, {}, {}
    if game == "ose":
        tables, saves = current_tables(), _saves(sheet)
        in_six["Open doors"] = row_of(OPEN_DOORS, sheet.score("strength"))
        if race := match_ancestry(sheet.ancestry_under(tables), KEEN_EARED, tables):
            in_six |= {"Listen": 2} | ({FINDS[race]: 2} if race in FINDS else {})
        if "thief" in _classes(sheet):
            in_six["Listen"] = row_of(THIEF_LISTENS, _level(sheet))
            skills = {
                name: row_of(dict(enumerate(row, 1)), _level(sheet))
                for name, row in THIEF_SKILLS.items()
            }
    return [
        *(save_roll(against, target) for against, target in saves.items()),
        *(NamedRoll(name, f"{chances} in 6") for name, chances in in_six.items()),
        *(NamedRoll(name, f"d%<={percent}") for name, percent in skills.items()),
    ]


class UsualOffer(NamedTuple):
    """What one tap would do to a sheet."""

    updated: list[NamedRoll]
    fields: dict[str, object]  # the sheet's, as they would be
    given: dict[str, str]


def usual_offer(sheet: Sheet, game: str, given: Mapping[str, str]) -> UsualOffer | None:
    """`given` has each usual roll's dice when they were last taken.

    One that has been rewritten or removed since is the player's own affair.
    """
    usual, added, updated = usual_rolls(sheet, game), [], {}
    for roll in usual:
        own = sheet.roll_named(roll.name)
        if own is None and roll.name not in given:
            added.append(roll)
        elif own and own.dice == given.get(roll.name) != roll.dice:
            updated[own] = NamedRoll(own.name, roll.dice)
    if not (added or updated):
        return None
    fields: dict[str, object] = {"rolls": (*(updated.get(own, own) for own in sheet.rolls), *added)}
    # The save against paralysis is also the one for jumps, unless the sheet has its own.
    target = _saves(sheet).get("paralysis")
    now, had = save_roll("paralysis", target), save_roll("paralysis", sheet.save)
    if (now in added and sheet.save is None) or updated.get(had) == now:
        fields["save"] = target
    return UsualOffer([*updated.values()], fields, {roll.name: roll.dice for roll in usual})
