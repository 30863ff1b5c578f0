"""The tables that a roll reads from the code, in every version that a history can name.

A roll records its version and is replayed under it, so a released version never changes. To correct
a table, add `replace(VERSION_1, version=2, ...)` to `VERSIONS`. New rolls use the highest.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, eq=False, repr=False)
class Tables:
    version: int

    blank_score: int
    flat_gear: Decimal
    rates: tuple[int, ...]
    load_limits: Mapping[str, tuple[int, ...]]
    adnd_armor_rates: Mapping[str, int]
    size_factors: Mapping[str, int]

    # Each row starts at the score given.
    carry_modifiers: Mapping[int, int]
    weight_allowances: Mapping[int, int]
    percentile_allowances: Mapping[int, int]

    # The saving throw at level 1, and the best that it gets.
    saves: Mapping[str, tuple[int, int]]
    unknown_class_saves: tuple[int, int]
    level_zero_save: int

    # From each other spelling to the one name.
    ancestries: Mapping[str, str]
    classes: Mapping[str, str]


def _spelled(spellings: Mapping[str, str]) -> dict[str, str]:
    return {word: name for name, words in spellings.items() for word in words.split()}


VERSION_1 = Tables(
    version=1,
    blank_score=10,
    flat_gear=Decimal(10),
    rates=(12, 9, 6, 3),
    load_limits={"sw": (75, 100, 150, 300), "adnd": (35, 70, 105, 150)},
    adnd_armor_rates={"mail": 9, "plate": 6},
    size_factors={"large": 2, "huge": 4},
    carry_modifiers={1: -10, 5: -5, 7: 0, 9: 5, 13: 10, 16: 15, 17: 30, 18: 50},
    weight_allowances={
        1: -35, 4: -25, 6: -15, 8: 0, 12: 10, 14: 20, 16: 35, 17: 50, 18: 75, 19: 300,
    },
    percentile_allowances={1: 100, 51: 125, 76: 150, 91: 200, 100: 300},
    saves={
        **dict.fromkeys(["assassin", "magic-user", "monk", "thief"], (15, 5)),
        **dict.fromkeys(["cleric", "druid"], (15, 4)),
        **dict.fromkeys(["fighter", "ranger"], (14, 4)),
        "paladin": (12, 2),
    },
    unknown_class_saves=(15, 5),
    level_zero_save=18,
    ancestries=_spelled({
        "human": "humans man woman",
        "dwarf": "dwarven dwarves dwarfs dwarvish dwarfish",
        "elf": "elven elves elvish elfin",
        "gnome": "gnomes gnomish",
        "halfling": "halflings hobbit hobbits",
        "orc": "orcs orcish ork",
    }),
    classes=_spelled({
        "fighter": "f ftr fighters fightingman",
        "magic-user": "mu magicuser magicusers mage wizard",
        "cleric": "c clr clerics",
        "thief": "t thf thieves rogue",
    }),
)  # fmt: skip

VERSIONS = {tables.version: tables for tables in [VERSION_1]}


def current_tables() -> Tables:
    return VERSIONS[max(VERSIONS)]
