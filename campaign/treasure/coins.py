"""Coins, what things are worth, and picking out goods to move."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal

from campaign.core.amounts import GOLD_IN, ZERO, rounded
from campaign.core.errors import Refused, Stale
from campaign.core.text import bidi_isolate
from campaign.sheets.sheet import Denomination, Sheet, SheetItem, at_hand, walk

COIN_WEIGHT = Decimal("0.1")
COIN_NAMES: dict[Denomination, str] = {
    "pp": "Platinum pieces",
    "gp": "Gold pieces",
    "ep": "Electrum pieces",
    "sp": "Silver pieces",
    "cp": "Copper pieces",
    "gems": "Gems",
}
_DENOMINATIONS = {name: coin for coin, name in COIN_NAMES.items() if coin != "gems"}
_COUNTED_COINS = re.compile(f"(?<=[0-9]) × ({'|'.join(_DENOMINATIONS)})(?=[,;.]|$| and )")

# How many of each thing, by an item's ref or by a denomination.
Goods = Mapping[str, int]
Portion = tuple[SheetItem, int]


def coins(denomination: Denomination, count: int) -> SheetItem:
    return SheetItem(
        COIN_NAMES[denomination], COIN_WEIGHT, count, kind="treasure", denomination=denomination
    )


def short_for_coins(text: str) -> str:
    """Text in which "475 × Gold pieces" reads "475 gp"."""
    return _COUNTED_COINS.sub(lambda found: f" {_DENOMINATIONS[found[1]]}", text)


def pile_in_words(name: str, quantity: int) -> str:
    count = f"{quantity:,} × " if quantity != 1 or name in COIN_NAMES.values() else ""
    return short_for_coins(count + bidi_isolate(name))


def in_purse(item: SheetItem) -> bool:
    return item.denomination is not None and not item.is_put_down


def is_ordinary_money(item: SheetItem) -> bool:
    """False for a pile with a name or value of its own, such as "Rubies"."""
    usual = item.denomination and (COIN_NAMES[item.denomination], COIN_WEIGHT, None)
    return (item.name, item.weight, item.value) == usual


def money(items: Iterable[SheetItem]) -> dict[Denomination, int]:
    """The count of each denomination among these piles, most valuable first."""
    counts = Counter[Denomination | None]()
    for item in items:
        counts[item.denomination] += item.quantity
    return {name: counts[name] for name in COIN_NAMES if name in counts}


def purse(items: Iterable[SheetItem]) -> dict[Denomination, int]:
    """The loose coins among the outermost items."""
    return money(filter(in_purse, items))


def is_cash(item: SheetItem) -> bool:
    """A pile with a value of its own is not spent at its face."""
    return item.denomination in GOLD_IN and item.value is None


def spendable(items: Iterable[SheetItem]) -> list[SheetItem]:
    """The coins at hand, and gems that are only a count."""
    return [item for item in at_hand(items) if item.denomination and item.value is None]


def value_of(item: SheetItem) -> Decimal:
    """The value of one piece, in gp."""
    return GOLD_IN.get(item.denomination or "", ZERO) if item.value is None else item.value


def sale_value(item: SheetItem) -> Decimal:
    """The whole stack's, to the nearest copper piece."""
    return rounded(value_of(item) * item.quantity, 2)


def worth(items: Iterable[SheetItem]) -> Decimal:
    return sum((value_of(item) * item.quantity for item in walk(items)), ZERO)


def _shortage(sheet: Sheet, left: int, wanted: int, what: str) -> Stale:
    has = f"only {left:,}" if left else "no"
    return Stale(
        f"{bidi_isolate(sheet.name)} has {has} {what} left, so {wanted:,} cannot be taken."
    )


def _listed(sheet: Sheet, items: Iterable[SheetItem], goods: Goods) -> list[Portion]:
    """What is inside a container that goes whole goes with it."""
    found: list[Portion] = []
    for item in items:
        # A count of 0 is all of an empty stack, and nothing of any other.
        count = (goods.get(item.ref) or None) if item.quantity else goods.get(item.ref)
        if count is not None and count > item.quantity:
            raise _shortage(sheet, item.quantity, count, f"× {bidi_isolate(item.name)}")
        inner = _listed(sheet, item.contents, goods)
        if count == item.quantity and any(part < held.quantity for held, part in inner):
            raise Refused(
                f"{bidi_isolate(item.name)} goes with all that it holds. Take that out first."
            )
        found += [] if count is None else [(item, count)]
        found += [] if count == item.quantity else inner
    return found


def gather(sheet: Sheet, goods: Goods) -> list[Portion]:
    """The piles that make up the goods, or a refusal that says what is left.

    Coins come from whatever is at hand: ordinary piles before named ones, and loose before packed.
    """
    if goods.keys() - COIN_NAMES.keys() - {item.ref for item in walk(sheet.items)}:
        raise Stale(f"{bidi_isolate(sheet.name)} no longer has one of those things.")
    portions = _listed(sheet, sheet.items, goods)
    going = {each.ref for item, n in portions if n == item.quantity for each in walk([item])}
    going |= {item.ref for item, _ in portions}
    loose = {item.ref for item in sheet.items}
    for denomination in COIN_NAMES:
        wanted = goods.get(denomination, 0)
        piles = [i for i in spendable(sheet.items) if i.denomination == denomination]
        piles = [pile for pile in piles if pile.ref not in going]
        if wanted > (left := sum(pile.quantity for pile in piles)):
            raise _shortage(sheet, left, wanted, denomination)
        for pile in sorted(piles, key=lambda p: (not is_ordinary_money(p), p.ref not in loose)):
            if count := min(wanted, pile.quantity):
                portions.append((pile, count))
                wanted -= count
    return portions
