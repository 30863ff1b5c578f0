"""Prices as people type and read them, and the coins that pay one."""

from collections import Counter
from collections.abc import Mapping
from decimal import ROUND_CEILING, Decimal
from math import ceil
from typing import Annotated

from pydantic import AfterValidator

from campaign.core.amounts import GOLD_IN, grouped
from campaign.core.errors import Refused
from campaign.sheets.sheet import Denomination, Value

COPPER = GOLD_IN["cp"]
COINS: tuple[Denomination, ...] = ("pp", "gp", "ep", "sp", "cp")
CHANGE: tuple[Denomination, ...] = ("gp", "sp", "cp")

Purse = Mapping[Denomination, int]


def _payable(price: Decimal) -> Decimal:
    if price % COPPER:
        raise Refused(f"No coins make {grouped(price)} gp. The smallest is 1 cp, or 0.01 gp.")
    return price


Price = Annotated[Value, AfterValidator(_payable)]  # in gp


def share_of(price: Decimal, part: Decimal | int, whole: int) -> Decimal:
    """What part of a bundle costs, rounded up to a copper piece."""
    return (price * part / whole).quantize(COPPER, ROUND_CEILING)


def coin_of(price: Decimal) -> Denomination:
    """The kind of coin that a price is asked in."""
    if price >= 1 or not price:
        return "gp"
    return "cp" if price % GOLD_IN["sp"] else "sp"


def price_in_words(price: Decimal) -> str:
    """Such as 67 cp, 5 sp or 12 gp 5 sp."""
    if price > 1:
        return purse_in_words(fewest_coins(price))
    coin = coin_of(price)
    return f"{grouped(price / GOLD_IN[coin])} {coin}"


def purse_in_words(purse: Purse) -> str:
    return " ".join(f"{purse[coin]:,} {coin}" for coin in COINS if purse.get(coin)) or "no coins"


def face_value(purse: Purse) -> Decimal:
    return sum((GOLD_IN[coin] * purse.get(coin, 0) for coin in COINS), Decimal(0))


def fewest_coins(amount: Decimal) -> Counter[Denomination]:
    found = Counter[Denomination]()
    for coin in CHANGE:
        count, amount = divmod(amount, GOLD_IN[coin])
        found[coin] = int(count)
    return +found


def after_paying(
    purse: Purse, price: Decimal, coin: Denomination | None = None
) -> Counter[Denomination]:
    """Pays in the price's own coin, then in smaller ones, and then breaks the smallest it must.

    The purse must hold enough.
    """
    left, owed = Counter({each: purse.get(each, 0) for each in COINS}), price
    for each in COINS[COINS.index(coin or coin_of(price)) :]:
        count = min(left[each], int(owed // GOLD_IN[each]))
        left[each] -= count
        owed -= count * GOLD_IN[each]
    for each in reversed(COINS):
        count = min(left[each], max(ceil(owed / GOLD_IN[each]), 0))
        left[each] -= count
        owed -= count * GOLD_IN[each]
    return left + fewest_coins(-owed)
