"""What a character carries, and how fast that lets them move."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal, Self

from campaign.core.amounts import ZERO
from campaign.core.errors import Refused
from campaign.core.value_types import Exact
from campaign.sheets.rule_tables import Tables, current_tables, row_of
from campaign.sheets.sheet import STORAGE_ROLES, Armor, Role, Sheet, SheetItem

Scheme = Literal["sw", "adnd", "ose"]

ARMOR_ORDER = (None, "light", "mail", "plate")
NO_ROOM = Decimal(-1)  # not even for what weighs nothing
MULE_LOAD = Decimal(200)  # for a pack animal whose sheet gives no limit


def carry_modifier(sheet: Sheet, tables: Tables | None = None) -> int:
    tables = tables or current_tables()
    return row_of(tables.carry_modifiers, sheet.score("strength", tables))


def weight_allowance(sheet: Sheet, tables: Tables | None = None) -> int:
    tables = tables or current_tables()
    if sheet.exceptional:
        return row_of(tables.percentile_allowances, sheet.exceptional)
    return row_of(tables.weight_allowances, sheet.score("strength", tables))


def adjusted_limits(
    limits: Iterable[Decimal | int], extra: int, sheet: Sheet, tables: Tables | None = None
) -> list[Decimal]:
    factor = (tables or current_tables()).size_factors.get(sheet.size, 1)
    return [Decimal((limit + extra) * factor) for limit in limits]


def band_of(load: Decimal, limits: Sequence[Decimal]) -> int:
    """A band ends exactly at its limit. One past the last index means overloaded."""
    return bisect_left(limits, load)


def borne(items: Iterable[SheetItem]) -> Iterator[SheetItem]:
    """The items whose weight is on the character."""
    for item in items:
        if item.is_put_down:
            continue
        if item.quantity:
            yield item
        if item.contents and not (item.weightless_contents and item.quantity):
            yield from borne(item.contents)


def is_miscellaneous(item: SheetItem) -> bool:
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

    def filling(self, *, has_flat_gear: bool) -> Decimal:
        """How much of a container it takes up. Gear that is not weighed fills none."""
        return self.other if has_flat_gear else self.weight

    def is_like(self, other: Self) -> bool:
        """Whether two are the same, but for the order in which their bonuses are listed."""
        have_same_bonuses = sorted(self.bonuses) == sorted(other.bonuses)
        return have_same_bonuses and replace(self, bonuses=other.bonuses) == other

    def plus(self, items: Iterable[SheetItem]) -> Self:
        """This burden with more things carried, and none of them worn."""
        more = self.of(items)
        gear = self.gear if more.gear is None else more.gear + (self.gear or 0)
        return replace(self, gear=gear, other=self.other + more.other)

    @classmethod
    def of(cls, items: Iterable[SheetItem]) -> Self:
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
    role: Role = "adventurer"
    passenger: Decimal = ZERO  # the weight of anyone whom they carry

    def __post_init__(self) -> None:
        if self.carrying.encumbrance not in self.tables.load_limits:
            raise Refused("Its tables do not have that way of counting load.")

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        carrying: Carrying | None = None,
        tables: Tables | None = None,
        role: Role = "adventurer",
    ) -> Self:
        burden = Burden.of(sheet.items)
        return cls(sheet, burden, carrying or Carrying(), tables or current_tables(), role)

    @property
    def flat_gear(self) -> Decimal | None:
        """What all miscellaneous gear counts as, unless it is weighed."""
        if not self.carrying.flat_gear or self.role in STORAGE_ROLES:
            return None
        return self.tables.flat_gear_under(self.carrying.encumbrance)

    @property
    def load(self) -> Decimal:
        if self.burden.gear is None or self.flat_gear is None:
            return self.burden.weight + self.passenger
        return self.burden.other + self.flat_gear + self.passenger

    @property
    def weight_as_passenger(self) -> Decimal:
        return self.sheet.body_weight_under(self.tables) + self.load

    def with_passenger(self, other: "Jumper | None") -> Self:
        return replace(self, passenger=other.weight_as_passenger) if other else self

    @property
    def limits(self) -> list[Decimal]:
        scheme, sheet, tables = self.carrying.encumbrance, self.sheet, self.tables
        if self.role == "stash":
            return []
        if self.role == "animal":
            carries = MULE_LOAD if sheet.carries is None else sheet.carries
            return [carries, 2 * carries]
        by_strength = {"sw": carry_modifier, "adnd": weight_allowance}.get(scheme)
        extra = by_strength(sheet, tables) if by_strength else 0
        return adjusted_limits(tables.load_limits[scheme], extra, sheet, tables)

    @property
    def top_rate(self) -> int:
        """The fastest rate allowed. Under AD&D, worn armor caps it whatever the load."""
        is_capped = self.carrying.encumbrance == "adnd" and self.role not in STORAGE_ROLES
        caps = self.tables.adnd_armor_rates if is_capped else {}
        return caps.get(self.burden.armor or "", self.tables.rates[0])

    @property
    def moves(self) -> list[Decimal]:
        """The move in each band of load, and then when overloaded."""
        if self.role == "stash":
            return [ZERO]
        if self.role == "animal":
            return [self.sheet.move, self.sheet.move / 2, ZERO]
        rates, top = (*self.tables.rates, 0), self.top_rate
        return [self.sheet.move * min(rate, top) / rates[0] for rate in rates]

    @property
    def move(self) -> Decimal:
        return self.moves[0 if self.sheet.ignores_load else band_of(self.load, self.limits)]

    def room_at(self, pace: Decimal) -> Decimal | None:
        """How much more they can carry and still keep that pace. None if there is no limit."""
        if self.move < pace:
            return NO_ROOM
        if self.sheet.ignores_load or self.role == "stash":
            return None
        bands = zip(self.limits, self.moves, strict=False)
        return max(limit for limit, move in bands if move >= pace) - self.load if pace else ZERO

    @property
    def room(self) -> Decimal | None:
        """At their present move."""
        return self.room_at(self.move)
