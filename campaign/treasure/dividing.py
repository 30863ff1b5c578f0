"""Dividing a stash: by shares, or as far as everyone can carry it.

Its page, which adds each one's odds at an obstacle, is `farledge/pages/dividing.py`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Self
from unicodedata import normalize

from pydantic import PlainValidator

from campaign.core.amounts import GOLD_IN, ZERO, counted, grouped, parse_number
from campaign.core.errors import Refused, quoted
from campaign.core.text import bidi_isolate
from campaign.gear.catalog import is_magic
from campaign.sheets.load import Burden, Jumper, is_miscellaneous
from campaign.sheets.sheet import SheetItem, at_hand
from campaign.treasure.coins import COIN_NAMES, coins, is_cash, is_ordinary_money, money, value_of

PACES = (12, 9, 6, 3)
MOST_SHARES = 10_000
# Each is an item whose `ref` is its key in `Goods`, and whose quantity is all that there is of it.
Lots = Sequence[SheetItem]


def parse_shares(text: object) -> Fraction:
    """1, 0.5, 1/2 or ½. A third is exactly a third."""
    typed = normalize("NFKD", re.sub(r"(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", str(text)))
    shares = Fraction(parse_number(str(text)))
    if not 0 <= shares <= MOST_SHARES:
        raise Refused(f"Shares run from 0 to {MOST_SHARES:,}, not {quoted(text)}.")
    if fraction := re.fullmatch(r"\s*(?:([0-9]+) )?([0-9]+) ?[/⁄] ?([0-9]+)\s*", typed):
        return int(fraction[1] or 0) + Fraction(int(fraction[2]), int(fraction[3]))
    return shares


Shares = Annotated[Fraction, PlainValidator(parse_shares, json_schema_input_type=str)]


def lots_in(items: Iterable[SheetItem]) -> list[SheetItem]:
    """Ordinary coins are pooled, wherever they lie. A container that holds something stays."""
    piles = [item for item in at_hand(items) if item.quantity and not item.contents]
    pooled = money(filter(is_ordinary_money, piles))
    return [
        *(replace(coins(name, count), ref=name) for name, count in pooled.items()),
        *(replace(pile, worn=False) for pile in piles if not is_ordinary_money(pile)),
    ]


def in_words(lots: Iterable[SheetItem]) -> str:
    def one(lot: SheetItem) -> str:
        if lot.ref in GOLD_IN:
            return f"{lot.quantity:,} {lot.ref}"
        is_gems = lot.name == COIN_NAMES["gems"]
        what = counted(lot.quantity, "gem") if is_gems else lot.portion(lot.pieces)
        each = " each" if lot.quantity > 1 else ""
        return f"{what} ({grouped(lot.value)} gp{each})" if lot.value else what

    return ", ".join(map(one, lots))


def is_money(lot: SheetItem) -> bool:
    """Coins of any name, and gems that are only a count."""
    return is_ordinary_money(lot) or is_cash(lot)


def is_treasure(lot: SheetItem) -> bool:
    return bool(lot.denomination or lot.kind == "treasure" or lot.value)


@dataclass(frozen=True)
class Bag:
    """A container that a share can go into."""

    ref: str
    name: str
    room: Decimal | None  # None if it states no capacity
    is_weightless: bool  # whether what it holds weighs on nobody

    def __str__(self) -> str:
        return bidi_isolate(self.name)


def bags_in(
    items: Iterable[SheetItem], *, has_flat_gear: bool, outer: Bag | None = None
) -> Iterator[Bag]:
    """The containers that are at hand. What goes into one must also fit the one around it."""
    for item in items:
        if item.is_container and item.quantity and not item.is_put_down:
            held = Burden.of(item.contents).filling(has_flat_gear=has_flat_gear)
            rooms = [max(item.capacity * item.quantity - held, ZERO)] if item.capacity else []
            if outer and outer.room is not None and not item.weightless_contents:
                rooms.append(outer.room)
            is_weightless = item.weightless_contents or bool(outer and outer.is_weightless)
            yield (bag := Bag(item.ref, item.name, min(rooms, default=None), is_weightless))
            yield from bags_in(item.contents, has_flat_gear=has_flat_gear, outer=bag)


@dataclass(eq=False)
class Taker:
    """Someone in a division, and what they have been given so far."""

    jumper: Jumper
    shares: Fraction
    room: Decimal | None = None  # the load that they may still gain
    bag: Bag | None = None  # which is filled before anything is carried loose
    goods: Counter[str] = field(default_factory=Counter)
    packed: Counter[str] = field(default_factory=Counter)  # those of the goods that are in the bag
    worth: Decimal = ZERO
    unpriced: int = 0  # pieces
    lost_ties: set[str] = field(default_factory=set)  # the lots whose last piece they just missed
    laden: Jumper = field(init=False)

    def __post_init__(self) -> None:
        self.laden = self.jumper

    def stand_in(self) -> Self:
        """A copy to try a division on."""
        twin = copy(self)
        twin.goods, twin.packed, twin.lost_ties = Counter(self.goods), Counter(), set()
        return twin

    def _with(self, lot: SheetItem, count: int) -> Jumper:
        return replace(self.laden, burden=self.laden.burden.plus([replace(lot, quantity=count)]))

    def _fits_in_the_bag(self, lot: SheetItem) -> int:
        if self.bag is None:
            return 0
        is_unlimited = self.bag.room is None or not lot.weight
        return lot.quantity if is_unlimited else int((self.bag.room or 0) // lot.weight)

    def take(self, lot: SheetItem, count: int) -> None:
        if not count:
            return
        self.goods[lot.ref] += count
        self.worth += value_of(lot) * count
        self.unpriced += 0 if value_of(lot) else count
        if self.bag and (packed := min(count, self._fits_in_the_bag(lot))):
            self.packed[lot.ref] += packed
            if self.bag.room is not None:
                self.bag = replace(self.bag, room=self.bag.room - packed * lot.weight)
            count -= packed * self.bag.is_weightless
        before, self.laden = self.laden.load, self._with(lot, count)
        if self.room is not None:
            self.room -= self.laden.load - before

    def room_for(self, lot: SheetItem) -> int:
        """How many more pieces of it they can take."""
        if self.room is None:
            return lot.quantity
        if self.room < 0:
            return 0
        unfelt = self._fits_in_the_bag(lot) if self.bag and self.bag.is_weightless else 0
        if is_miscellaneous(lot) and self.jumper.flat_gear:
            return (
                lot.quantity if self._with(lot, 1).load - self.laden.load <= self.room else unfelt
            )
        return unfelt + int(self.room // lot.weight) if lot.weight else lot.quantity


Sharing = Mapping[Taker, Fraction]
FairCounts = Callable[[SheetItem, int, Sharing], dict[Taker, int]]


def by_shares(lots: Lots, takers: Sequence[Taker]) -> None:
    """Gives each taker count × their shares ÷ all shares of every lot, rounded down."""
    all_shares = sum(taker.shares for taker in takers)
    for lot in lots if all_shares else ():
        for taker in takers:
            taker.take(lot, lot.quantity * taker.shares // all_shares)


def _best_first(lot: SheetItem) -> tuple[bool, Fraction]:
    """Sorts lots by value for their weight. Unpriced gems and magic count as precious."""
    is_gems = lot.denomination and lot.denomination not in GOLD_IN
    if not lot.weight or (not lot.value and (is_gems or is_magic(lot))):
        return False, Fraction(0)
    return True, -Fraction(value_of(lot)) / Fraction(lot.weight)


def _next_in_line(lot: SheetItem, shares: Sharing) -> Taker:
    """Whoever would then have least for their share: in worth, or in pieces if it has no value.

    The first of those who tie gets it, and the others are marked.
    """
    value = value_of(lot)
    then = {
        taker: (taker.worth + value if value else Decimal(taker.unpriced + 1))
        * share.denominator
        / share.numerator
        for taker, share in shares.items()
    }
    first = min(then, key=then.__getitem__)
    for taker in shares:
        taker.lost_ties.discard(lot.ref)
        if taker is not first and then[taker] == then[first] and lot.ref not in GOLD_IN:
            taker.lost_ties.add(lot.ref)
    return first


def _by_pieces(lot: SheetItem, left: int, shares: Sharing) -> dict[Taker, int]:
    total = sum(shares.values())
    return {taker: left * share // total for taker, share in shares.items()}


def _by_worth(lot: SheetItem, left: int, shares: Sharing) -> dict[Taker, int]:
    """The whole pieces that bring each toward their share of the worth. A few go one by one."""
    if left < len(shares):
        return {}
    total, value = sum(shares.values()), Fraction(value_of(lot))
    if not value:
        return _by_pieces(lot, left, shares)
    has = {taker: Fraction(taker.worth) for taker in shares}
    behind, pot = sorted(shares, key=lambda t: has[t] / shares[t]), left * value + sum(has.values())
    while has[behind[-1]] > pot * shares[behind[-1]] / total:  # they have their share already
        ahead = behind.pop()
        pot, total = pot - has[ahead], total - shares[ahead]
    return {taker: (pot * shares[taker] / total - has[taker]) // value for taker in behind}


def _spread(lot: SheetItem, left: int, shares: Sharing, fair_counts: FairCounts) -> int:
    """Deals out a lot as near to the shares as room allows. Returns what nobody can take."""
    while left and (able := {t: share for t, share in shares.items() if t.room_for(lot)}):
        if not any((counts := fair_counts(lot, left, able)).values()):
            counts = {_next_in_line(lot, able): 1}
        for taker, count in counts.items():
            taker.take(lot, taken := min(count, taker.room_for(lot)))
            left -= taken
    return left


def _fill(in_order: Lots, takers: Sequence[Taker], fair_counts: FairCounts) -> None:
    """Each takes all that they have room for. Those with no share, such as a mule, come last."""
    sharers = {taker: taker.shares for taker in takers if taker.shares}
    bearers = {taker: Fraction(1) for taker in takers if not taker.shares}
    for lot in in_order:
        _spread(lot, _spread(lot, lot.quantity, sharers, fair_counts), bearers, fair_counts)


def within_room(lots: Lots, takers: Sequence[Taker]) -> None:
    """Each gets their share of each lot, as far as they can carry it."""
    _fill(sorted(lots, key=_best_first), takers, _by_pieces)


def haul(lots: Lots, takers: Sequence[Taker]) -> None:
    """Each gets their share of the worth, as far as they can carry it.

    What is worth most for its weight goes first. If there is room to spare, the dearest pieces go
    first instead, so that the coins can even out the shares.
    """
    in_order = sorted(lots, key=value_of, reverse=True)
    stand_ins = {taker.stand_in(): taker.shares for taker in takers if taker.shares}
    if any(_spread(lot, lot.quantity, stand_ins, _by_worth) for lot in in_order):
        in_order = sorted(lots, key=_best_first)
    _fill(in_order, takers, _by_worth)


def less(lots: Lots, counts: Mapping[str, int]) -> list[SheetItem]:
    rest = (replace(lot, quantity=lot.quantity - counts.get(lot.ref, 0)) for lot in lots)
    return [lot for lot in rest if lot.quantity]


def left_over(lots: Lots, takers: Iterable[Taker]) -> list[SheetItem]:
    return less(lots, sum((taker.goods for taker in takers), Counter[str]()))
