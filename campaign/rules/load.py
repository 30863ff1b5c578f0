"""What a character carries, and how fast that lets them move."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, Self

from campaign.rules.amounts import ZERO
from campaign.rules.sheet import Armor, Item, Sheet
from campaign.rules.tables import Tables, current_tables
from campaign.rules.values import Exact

Scheme = Literal["sw", "adnd"]

ARMOR_ORDER = (None, "light", "mail", "plate")


def _row(table: Mapping[int, int], score: int) -> int:
    starts = list(table)
    return table[starts[bisect_right(starts, score) - 1]]


def carry_modifier(sheet: Sheet, tables: Tables | None = None) -> int:
    tables = tables or current_tables()
    return _row(tables.carry_modifiers, sheet.score("strength", tables))


def weight_allowance(sheet: Sheet, tables: Tables | None = None) -> int:
    tables = tables or current_tables()
    if sheet.exceptional:
        return _row(tables.percentile_allowances, sheet.exceptional)
    return _row(tables.weight_allowances, sheet.score("strength", tables))


def adjusted_limits(
    limits: Iterable[Decimal | int], extra: int, sheet: Sheet, tables: Tables | None = None
) -> list[Decimal]:
    factor = (tables or current_tables()).size_factors.get(sheet.size, 1)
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
    tables: Tables = field(default_factory=current_tables, repr=False)

    @classmethod
    def of(
        cls, sheet: Sheet, carrying: Carrying | None = None, tables: Tables | None = None
    ) -> Self:
        burden = Burden.of(sheet.items)
        return cls(sheet, burden, carrying or Carrying(), tables or current_tables())

    @property
    def load(self) -> Decimal:
        gear = self.burden.gear
        if gear is None:
            return self.burden.other
        return self.burden.other + (self.tables.flat_gear if self.carrying.flat_gear else gear)

    @property
    def limits(self) -> list[Decimal]:
        scheme, sheet, tables = self.carrying.encumbrance, self.sheet, self.tables
        extra = carry_modifier(sheet, tables) if scheme == "sw" else weight_allowance(sheet, tables)
        return adjusted_limits(tables.load_limits[scheme], extra, sheet, tables)

    @property
    def top_rate(self) -> int:
        """Under AD&D, worn armor caps the rate whatever the load."""
        caps = self.tables.adnd_armor_rates if self.carrying.encumbrance == "adnd" else {}
        return caps.get(self.burden.armor or "", self.tables.rates[0])

    @property
    def moves(self) -> list[Decimal]:
        """In each band of load, and then overloaded."""
        rates = (*self.tables.rates, 0)
        return [self.sheet.move * min(rate, self.top_rate) / rates[0] for rate in rates]

    @property
    def move(self) -> Decimal:
        return self.moves[0 if self.sheet.ignores_load else band_of(self.load, self.limits)]
