"""Buying and selling. Each is all or nothing, and makes one entry."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from campaign.core.amounts import ZERO
from campaign.core.errors import Refused
from campaign.core.locking import acting
from campaign.core.text import bidi_isolate, list_names
from campaign.gear import piles
from campaign.gear.removing import take_off
from campaign.gear.services import dressed, put_on_sheet
from campaign.models import Character, Member
from campaign.sheets.access import source_character
from campaign.sheets.services import editing, recording_change
from campaign.sheets.sheet import HIGHEST_VALUE, SheetItem, walk
from campaign.treasure import purses
from campaign.treasure.coins import Goods, is_cash, sale_value
from campaign.treasure.paying import fewest_coins
from campaign.treasure.prices import PriceList, rate_paid, remember_prices

NOT_FOR_SALE = "Coins are neither bought nor sold."


def buy(
    member: Member,
    *,
    character: Character,
    items: Sequence[SheetItem],
    prices: Sequence[Decimal | None],
) -> list[str]:
    """There is a price for each item, a container before its contents. None is its usual one.

    Returns the names of those whose price a GM has changed, which the campaign then remembers.
    """
    with editing(member, character) as edit:
        campaign, total, changed = edit.actor.campaign, ZERO, {}
        listed = PriceList.of(campaign)
        for item, typed in zip(walk(items), prices, strict=True):
            if is_cash(item):
                raise Refused(NOT_FOR_SALE)
            usual = listed.price_of(item)
            if (price := usual if typed is None else typed) is None:
                raise Refused(f"{bidi_isolate(item.name)} has no usual price, so give one.")
            total += price
            # A gift sets no price, and nor does a thing that has its own value.
            if price and price != usual and item.quantity and not item.value:
                changed[item.name] = rate_paid(item, price)
        purses.pay(edit, total)
        put_on_sheet(edit, tuple(dressed(edit.character, items)))
        edit.notes |= {"action": "bought", "price": total}
        if not (changed and edit.actor.is_gm) or edit.character.is_hidden:
            return []
        remember_prices(campaign, dict(changed.values()))
        return list(changed)


def value_to_sell(things: Sequence[SheetItem]) -> Decimal:
    """Refuses things that have no value, rather than give them away."""
    if unvalued := dict.fromkeys(bidi_isolate(each.name) for each in things if each.value is None):
        verb = "has" if len(unvalued) == 1 else "have"
        message = f"{list_names(unvalued, most=5)} {verb} no value, so give a price for the sale."
        raise Refused(message, field="price")
    return sum(map(sale_value, things), ZERO)


def sell(
    member: Member, *, character: Character, goods: Goods, price: Decimal | None = None
) -> Decimal:
    """Returns the price. A container's contents go only if they are named too."""
    with (
        acting(member) as actor,
        recording_change(actor, source_character(actor, character)) as edit,
    ):
        rows = {
            piles.current_item(edit.character, ref, viewer=actor): count
            for ref, count in goods.items()
            if count
        }
        if not rows:
            raise Refused("Choose something first.")
        for row, count in rows.items():
            piles.check_reach(actor, row)
            piles.check_enough(row, count)
        things = [replace(row.value(), quantity=count) for row, count in rows.items()]
        if any(map(is_cash, things)):
            raise Refused(NOT_FOR_SALE)
        price = value_to_sell(things) if price is None else price
        if price > HIGHEST_VALUE:
            raise Refused(f"One sale can bring at most {HIGHEST_VALUE:,} gp.")
        for ref in [piles.part_of(row, count).ref for row, count in rows.items()]:
            take_off(piles.current_item(edit.character, ref))
        purses.gain(edit, fewest_coins(price))
        edit.note("sold", *((thing.name, thing.quantity) for thing in things))
        edit.notes["price"] = price
        return price
