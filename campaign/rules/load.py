"""What a character carries, and how fast that lets them move."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Self

from campaign.rules.amounts import ZERO
from campaign.rules.sheet import Armor, Item, Sheet
from campaign.rules.values import Exact

Scheme = Literal["sw", "adnd"]

FLAT_GEAR = Decimal(10)
RATES = (12, 9, 6, 3)
LIMITS = {"sw": (75, 100, 150, 300), "adnd": (35, 70, 105, 150)}
ADND_ARMOR_RATES = {"mail": 9, "plate": 6}
SIZE_FACTORS = {"large": 2, "huge": 4}
ARMOR_ORDER = (None, "light", "mail", "plate")

# Each row starts at the score given.
CARRY_MODIFIERS = {1: -10, 5: -5, 7: 0, 9: 5, 13: 10, 16: 15, 17: 30, 18: 50}
WEIGHT_ALLOWANCES = {1: -35, 4: -25, 6: -15, 8: 0, 12: 10, 14: 20, 16: 35, 17: 50, 18: 75, 19: 300}
PERCENTILE_ALLOWANCES = {1: 100, 51: 125, 76: 150, 91: 200, 100: 300}


def _row(table: dict[int, int], score: int) -> int:
    starts = list(table)
    return table[starts[bisect_right(starts, score) - 1]]


def carry_modifier(sheet: Sheet) -> int:
    return _row(CARRY_MODIFIERS, sheet.score("strength"))


def weight_allowance(sheet: Sheet) -> int:
    if sheet.exceptional:
        return _row(PERCENTILE_ALLOWANCES, sheet.exceptional)
    return _row(WEIGHT_ALLOWANCES, sheet.score("strength"))


def adjusted_limits(limits: Iterable[Decimal | int], extra: int, sheet: Sheet) -> list[Decimal]:
    factor = SIZE_FACTORS.get(sheet.size, 1)
    return [Decimal((limit + extra) * factor) for limit in limits]


def band_of(load: Decimal, limits: Sequence[Decimal]) -> int:
    """A band ends exactly at its limit. One past the last index means overloaded."""
    return bisect_left(limits, load)


def borne(items: Iterable[Item]) -> Iterator[Item]:
    """The items whose weight is on the character."""
    for item in items:
        if item.dropped or item.stored:
            continue
        if item.quantity:
            yield item
        if item.contents and not (item.weightless_contents and item.quantity):
            yield from borne(item.contents)


def is_miscellaneous(item: Item) -> bool:
    return item.kind == "gear" and not item.armor and not item.denomination


@dataclass(frozen=True, slots=True)
class Burden:
    """All that an inventory means to a jump, whatever the campaign's settings."""

    gear: Exact | None = None  # None when no miscellaneous gear is carried at all
    other: Exact = ZERO
    armor: Armor | None = None
    bonuses: tuple[tuple[str, Exact], ...] = ()
    leaping: bool = False

    @property
    def weight(self) -> Decimal:
        return self.other + (self.gear or 0)

    @classmethod
    def of(cls, items: Iterable[Item]) -> Self:
        gear, other, worn = None, ZERO, []
        for item in borne(items):
            if is_miscellaneous(item):
                gear = (gear or ZERO) + item.weight * item.quantity
            else:
                other += item.weight * item.quantity
            if item.worn:
                worn.append(item)
        return cls(
            gear=gear,
            other=other,
            armor=max((item.armor for item in worn), key=ARMOR_ORDER.index, default=None),
            bonuses=tuple((item.name, item.jump_bonus) for item in worn if item.jump_bonus),
            leaping=any(item.leaping for item in worn),
        )


@dataclass(frozen=True, slots=True)
class Carrying:
    """A campaign's way of counting load."""

    encumbrance: Scheme = "sw"
    flat_gear: bool = False


@dataclass(frozen=True, slots=True)
class Jumper:
    """A sheet under its load. The burden stands in for the items, which need not be present."""

    sheet: Sheet
    burden: Burden
    carrying: Carrying

    @classmethod
    def of(cls, sheet: Sheet, carrying: Carrying | None = None) -> Self:
        return cls(sheet, Burden.of(sheet.items), carrying or Carrying())

    @property
    def load(self) -> Decimal:
        gear = self.burden.gear
        if gear is None:
            return self.burden.other
        return self.burden.other + (FLAT_GEAR if self.carrying.flat_gear else gear)

    @property
    def limits(self) -> list[Decimal]:
        scheme = self.carrying.encumbrance
        extra = carry_modifier(self.sheet) if scheme == "sw" else weight_allowance(self.sheet)
        return adjusted_limits(LIMITS[scheme], extra, self.sheet)

    @property
    def top_rate(self) -> int:
        """Under AD&D, worn armor caps the rate whatever the load."""
        is_capped = self.carrying.encumbrance == "adnd"
        return ADND_ARMOR_RATES.get(self.burden.armor or "", RATES[0]) if is_capped else RATES[0]

    @property
    def moves(self) -> list[Decimal]:
        """In each band of load, and then overloaded."""
        return [self.sheet.move * min(rate, self.top_rate) / 12 for rate in (*RATES, 0)]

    @property
    def move(self) -> Decimal:
        return self.moves[0 if self.sheet.ignores_load else band_of(self.load, self.limits)]
