"""The coins on a sheet: what they come to, putting more there, and paying with them."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from campaign.core.amounts import ZERO
from campaign.core.errors import Stale
from campaign.gear import piles
from campaign.models import Character
from campaign.sheets.item_rows import store_items
from campaign.sheets.load import borne
from campaign.sheets.services import Edit
from campaign.sheets.sheet import LARGEST_QUANTITY, Denomination, Sheet, SheetItem, at_hand
from campaign.treasure.coins import (
    COIN_WEIGHT,
    coins,
    gather,
    in_purse,
    is_ordinary_money,
    money,
    spendable,
)
from campaign.treasure.paying import COINS, Purse, after_paying, face_value, price_in_words


def purse_of(character: Character) -> Purse:
    """The coins that they can spend, wherever those are carried."""
    return money(spendable(character.inventory()))


def shortfall(character: Character, purse: Purse, price: Decimal) -> str:
    """What is missing, in words. Blank if they can pay."""
    has = face_value(purse)
    if has >= price:
        return ""
    return (
        f"{character} is {price_in_words(price - has)} short of {price_in_words(price)}, "
        f"with {price_in_words(has)} at hand."
    )


def _pile_for(items: Sequence[SheetItem], coin: Denomination, count: int) -> SheetItem | None:
    """New coins join an ordinary pile, even one in a pouch."""
    ordinary = filter(is_ordinary_money, (*filter(in_purse, items), *at_hand(items)))
    room = LARGEST_QUANTITY - count
    return next((p for p in ordinary if p.denomination == coin and p.quantity <= room), None)


def _put_in(character: Character, coin: Denomination, count: int) -> None:
    if pile := _pile_for(character.inventory(), coin, count):
        character.items.filter(ref=pile.ref).update(quantity=pile.quantity + count)
    else:
        store_items(character, [coins(coin, count)])


def _spent(before: Purse, after: Purse) -> dict[str, int]:
    return {str(coin): n for coin in COINS if (n := before.get(coin, 0) - after.get(coin, 0)) > 0}


def load_shed(sheet: Sheet, after: Purse) -> Decimal:
    """How much less they would carry with that purse. Coins in a magic bag weigh nothing."""
    before, felt = money(spendable(sheet.items)), {item.ref for item in borne(sheet.items)}
    going = gather(sheet, _spent(before, after))
    shed = sum((pile.weight * count for pile, count in going if pile.ref in felt), ZERO)
    for coin, count in (Counter(after) - Counter(before)).items():
        pile = _pile_for(sheet.items, coin, count)
        shed -= COIN_WEIGHT * count if pile is None or not pile.quantity or pile.ref in felt else 0
    return shed


def gain(edit: Edit, purse: Purse) -> None:
    for coin, count in purse.items():
        for done in range(0, count, LARGEST_QUANTITY):
            _put_in(edit.character, coin, min(count - done, LARGEST_QUANTITY))


def pay(edit: Edit, price: Decimal, coin: Denomination | None = None) -> None:
    """Takes the price, and gives any change."""
    before = purse_of(edit.character)
    if missing := shortfall(edit.character, before, price):
        raise Stale(missing)
    after = after_paying(before, price, coin)
    gain(edit, after - Counter(before))
    if spent := _spent(before, after):
        for row in piles.set_aside(edit.character, spent, viewer=edit.actor):
            row.contents.update(parent=row.parent)
            row.delete()
