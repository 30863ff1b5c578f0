"""The tables that a roll reads from the code, in every version that a history can name.

A roll records its version and is replayed under it, so a released version never changes. To correct
a table, add `replace(VERSION_3, version=4, ...)` to `VERSIONS`. New rolls use the highest.
"""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal, TypeVar

Figure = TypeVar("Figure")


@dataclass(frozen=True)
class CheckTable:
    """For an obstacle that is crossed by an ability check. The modifiers are in points."""

    ability: Literal["strength", "dexterity"]
    armor: Mapping[str, int]
    load: tuple[int, ...]  # in the second, third and fourth band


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

    # Version 1 has none of these.
    race_classes: tuple[str, ...] = ()
    flat_gear_by_scheme: Mapping[str, Decimal] = field(default_factory=dict)
    body_weights: Mapping[str, int] = field(default_factory=dict)  # by ancestry, or else size
    notation: int = 1  # by which named rolls are read
    runs_at_move_0: bool = True
    checks: Mapping[str, CheckTable] = field(default_factory=dict)
    points: Mapping[int, int] = field(default_factory=dict)  # what one is worth, by the die's sides

    def flat_gear_under(self, scheme: str) -> Decimal:
        return self.flat_gear_by_scheme.get(scheme, self.flat_gear)


def row_of(table: Mapping[int, Figure], score: int) -> Figure:
    """From a table whose rows each start at the score or level given."""
    starts = list(table)
    return table[starts[bisect_right(starts, score) - 1]]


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

VERSION_2 = replace(
    VERSION_1,
    version=2,
    load_limits={**VERSION_1.load_limits, "ose": (40, 60, 80, 160)},
    flat_gear_by_scheme={"ose": Decimal(8)},
    race_classes=("dwarf", "elf", "gnome", "halfling"),
    body_weights={
        "dwarf": 150, "elf": 120, "gnome": 80, "halfling": 60,
        "tiny": 15, "small": 60, "medium": 175, "large": 600, "huge": 2400,
    },
)  # fmt: skip

VERSION_3 = replace(
    VERSION_2,
    version=3,
    notation=2,
    runs_at_move_0=False,
    checks={
        "climb": CheckTable("dexterity", armor={"mail": -2, "plate": -3}, load=(-1, -2, -4)),
        "swim": CheckTable("strength", armor={"mail": -6, "plate": -9}, load=(-3, -6, -12)),
    },
    points={20: 1, 100: 5},
)

VERSIONS = {tables.version: tables for tables in [VERSION_1, VERSION_2, VERSION_3]}


def current_tables() -> Tables:
    return VERSIONS[max(VERSIONS)]
