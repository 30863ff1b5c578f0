"""The numbers that change all night: hit points, experience, coins and stacks."""

from typing import Annotated, NamedTuple, cast

from pydantic import TypeAdapter, ValidationError

from campaign.core.amounts import GOLD_IN
from campaign.core.errors import Refused, Stale, cause
from campaign.core.locking import Actor, acting
from campaign.core.value_types import between
from campaign.gear import piles
from campaign.gear.services import update_item
from campaign.log.changes import changes_between
from campaign.models import Character, Member
from campaign.sheets.access import editable_character
from campaign.sheets.services import editing, update_character
from campaign.sheets.sheet import (
    LARGEST_QUANTITY,
    MOST_ITEMS,
    ArmorClass,
    Denomination,
    Experience,
    HitPoints,
    Quantity,
    healed,
)
from campaign.treasure import purses
from campaign.treasure.coins import COIN_NAMES
from campaign.treasure.paying import COINS

_ARMOR_CLASS = TypeAdapter[int](ArmorClass)
_HIT_POINTS = TypeAdapter[int](HitPoints)
_EXPERIENCE = TypeAdapter[int](Experience)
_QUANTITY = TypeAdapter[int](Quantity)
_COINS = TypeAdapter[int](Annotated[int, between(0, LARGEST_QUANTITY * MOST_ITEMS)])


class NamedCount(NamedTuple):
    name: str
    number: int


def read_count(viewer: Member, character: Character, what: str) -> NamedCount:
    """`what` is hp, ac, xp, a coin, or an item's ref. Coins count wherever they are carried."""
    if what == "hp":
        return NamedCount("Hit points", character.hit_points)
    if what == "ac":
        return NamedCount("Armor class", character.ac or 0)
    if what == "xp":
        return NamedCount("Experience", character.xp or 0)
    if what in GOLD_IN:
        coin = cast(Denomination, what)
        return NamedCount(COIN_NAMES[coin], purses.purse_of(character).get(coin, 0))
    item = piles.current_item(character, what, viewer=viewer)
    return NamedCount(str(item), item.quantity)


def _checked(schema: TypeAdapter[int], number: int) -> int:
    try:
        return schema.validate_python(number)
    except ValidationError as error:
        raise Refused(cause(error.errors()[0])) from None


def _change_coins(
    actor: Actor, character: Character, coin: Denomination, now: int, by: int
) -> None:
    """Whatever they lack of that coin is made up from others, with change."""
    with editing(actor, character) as edit:
        before, price = purses.purse_of(edit.character), -by * GOLD_IN[coin]
        if by > 0:
            purses.gain(edit, {coin: _checked(_QUANTITY, by)})
        else:
            purses.pay(edit, price, coin)
        after = purses.purse_of(edit.character)
        counts = ({each: purse.get(each, 0) for each in COINS} for purse in (before, after))
        edit.notes["changes"] = changes_between(*counts)
        if now + by < 0:
            edit.notes |= {"action": "paid", "price": price}


def change_count(
    member: Member,
    *,
    character: Character,
    what: str,
    by: int = 0,
    to: int | None = None,
    was: int | None = None,
) -> tuple[NamedCount, int]:
    """Change it `by` so much, or set it `to` a number if it still is what it `was`.

    Returns what it was before, and what it is now.
    """
    with acting(member) as actor:
        character = editable_character(actor, character)
        name, now = before = read_count(actor, character, what)
        if to is not None and was not in (None, now):
            raise Stale(f"This went from {was:,} to {now:,} after you opened it. Check it again.")
        if what == "hp":
            hp = healed(now, by, character.max_hp) if to is None else to
            update_character(actor, character=character, hp=_checked(_HIT_POINTS, hp))
            return before, hp
        after = now + by if to is None else to
        if what == "ac":
            ac = _checked(_ARMOR_CLASS, after)
            update_character(actor, character=character, ac=ac, armor_at_ac=None)
            return before, after
        if what in GOLD_IN:
            if by or _checked(_COINS, after) != now:
                _change_coins(actor, character, cast(Denomination, what), now, after - now)
            return before, read_count(actor, character, what).number
        if to is None and after < 0:
            raise Refused(f"{name}: {character} has only {now:,}, not {-by:,}.")
        if what == "xp":
            update_character(actor, character=character, xp=_checked(_EXPERIENCE, after))
        else:
            update_item(actor, character=character, ref=what, quantity=_checked(_QUANTITY, after))
        return before, after
