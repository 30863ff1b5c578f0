"""Dividing a stash: by shares, or as far as everyone can carry it.

Its page, which adds each one's odds at an obstacle, is `farledge/pages/dividing.py`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Annotated
from unicodedata import normalize

from pydantic import PlainValidator

from campaign.core.amounts import GOLD_IN, ZERO, counted, grouped, parse_number
from campaign.core.errors import Refused, quoted
from campaign.sheets.load import Jumper, is_miscellaneous
from campaign.sheets.sheet import SheetItem, at_hand
from campaign.treasure.coins import COIN_NAMES, coins, is_ordinary_money, money, value_of

MOST_DEALT = 20  # of a larger stack, the rest goes by shares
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
    return is_ordinary_money(lot) or (lot.denomination in GOLD_IN and lot.value is None)


def is_treasure(lot: SheetItem) -> bool:
    return bool(lot.denomination or lot.kind == "treasure" or lot.value)


@dataclass(eq=False)
class Taker:
    """Someone in a division, and what they have been given so far."""

    jumper: Jumper
    shares: Fraction
    room: Decimal | None = None  # the most load that they may gain
    goods: Counter[str] = field(default_factory=Counter)
    worth: Decimal = ZERO
    lost_ties: set[str] = field(default_factory=set)  # the lots whose last piece they just missed
    laden: Jumper = field(init=False)

    def __post_init__(self) -> None:
        self.laden = self.jumper

    def _with(self, lot: SheetItem, count: int) -> Jumper:
        return replace(self.laden, burden=self.laden.burden.plus([replace(lot, quantity=count)]))

    def take(self, lot: SheetItem, count: int) -> None:
        if count:
            self.goods[lot.ref] += count
            self.worth += value_of(lot) * count
            self.laden = self._with(lot, count)

    def room_for(self, lot: SheetItem) -> int:
        """How many more pieces of it they can take."""
        if self.room is None:
            return lot.quantity
        limit = self.jumper.load + self.room
        if not lot.weight or (self.jumper.flat_gear and is_miscellaneous(lot)):
            return lot.quantity if self._with(lot, 1).load <= limit else 0
        return max(0, int((limit - self.laden.load) // lot.weight))


def by_shares(lots: Lots, takers: Sequence[Taker]) -> None:
    """Gives each taker count × their shares ÷ all shares of every lot, rounded down."""
    all_shares = sum(taker.shares for taker in takers)
    for lot in lots if all_shares else ():
        for taker in takers:
            taker.take(lot, lot.quantity * taker.shares // all_shares)


def _best_first(lot: SheetItem) -> tuple[bool, Fraction]:
    """Sorts lots by value for their weight. Gems that nobody has priced count as precious."""
    if not lot.weight or (lot.denomination and lot.denomination not in GOLD_IN and not lot.value):
        return False, Fraction(0)
    return True, -Fraction(value_of(lot)) / Fraction(lot.weight)


def _next_in_line(lot: SheetItem, shares: Mapping[Taker, Fraction]) -> Taker:
    """Whoever would then have least for their share: in worth, or in pieces if it has no value.

    The first of those who tie gets it, and the others are marked.
    """
    value = value_of(lot)
    then = {
        taker: Fraction(taker.worth + value if value else taker.goods.total() + 1) / share
        for taker, share in shares.items()
    }
    first = min(then, key=then.__getitem__)
    for taker in shares:
        taker.lost_ties.discard(lot.ref)
        if taker is not first and then[taker] == then[first] and lot.ref not in GOLD_IN:
            taker.lost_ties.add(lot.ref)
    return first


def _spread(lot: SheetItem, left: int, shares: Mapping[Taker, Fraction]) -> int:
    """Deals out a lot as near to the shares as room allows. Returns what nobody can take."""
    while left and (able := [taker for taker in shares if taker.room_for(lot)]):
        total = sum(shares[taker] for taker in able)
        counts = {t: min(t.room_for(lot), left * shares[t] // total) for t in able}
        if not any(counts.values()):
            counts = {_next_in_line(lot, {taker: shares[taker] for taker in able}): 1}
        for taker, count in counts.items():
            taker.take(lot, count)
            left -= count
    return left


def within_room(lots: Lots, takers: Sequence[Taker]) -> None:
    """The most valuable goes first. Those with no share, such as a mule, carry the overflow."""
    sharers = {taker: taker.shares for taker in takers if taker.shares}
    bearers = {taker: Fraction(1) for taker in takers if not taker.shares}
    for lot in sorted(lots, key=_best_first):
        _spread(lot, _spread(lot, lot.quantity, sharers), bearers)


def deal_out(lots: Lots, takers: Sequence[Taker]) -> None:
    """Coins go by shares. Gems and the like go one at a time, the dearest first."""
    cash = [lot for lot in lots if lot.denomination in GOLD_IN and is_money(lot)]
    sharers = [taker for taker in takers if taker.shares]
    for lot in sorted(lots, key=value_of, reverse=True) if sharers else ():
        if lot not in cash:
            by_shares([replace(lot, quantity=max(lot.quantity - MOST_DEALT, 0))], sharers)
            for _ in range(lot.quantity - sum(taker.goods[lot.ref] for taker in sharers)):
                _next_in_line(lot, {taker: taker.shares for taker in sharers}).take(lot, 1)
    by_shares(cash, takers)


def left_over(lots: Lots, takers: Iterable[Taker]) -> list[SheetItem]:
    taken = sum((taker.goods for taker in takers), Counter[str]())
    rest = (replace(lot, quantity=lot.quantity - taken[lot.ref]) for lot in lots)
    return [lot for lot in rest if lot.quantity]
