"""Adding, multiplying and dividing dice. Each result is again a flat sum, within the limits."""

from dataclasses import replace

from campaign.core.dice.notation import (
    LARGEST_MULTIPLIER,
    LARGEST_NUMBER,
    MOST_DICE,
    Notation,
    Pool,
)
from campaign.core.errors import require

DIVIDE_LAST = "dividing must come last here. For example: (2d6+1)*3/2"


def _checked(dice: Notation) -> Notation:
    too_many = f"one line can have at most {MOST_DICE} dice. For example: 10d6+10d8"
    require(dice.count <= MOST_DICE, too_many)
    too_large = f"the numbers add up to over {LARGEST_NUMBER:,}. For example: 2d6+1"
    require(abs(dice.bonus) <= LARGEST_NUMBER, too_large)
    parts: tuple[Notation | Pool, ...] = (dice, *dice.pools)
    for part in parts:
        for what, number in (("multiplier", part.multiplier), ("divisor", part.divisor)):
            bounds = f"the {what} must be from 1 to {LARGEST_MULTIPLIER:,}. For example: 3d6x10"
            require(1 <= number <= LARGEST_MULTIPLIER, bounds)
    return dice


def _as_terms(dice: Notation, sign: int) -> Notation:
    """The same dice, with their multiplier moved onto each term."""
    is_divided = dice.multiplier > 1 and any(pool.divisor > 1 for pool in dice.pools)
    require(dice.divisor == 1 and not is_divided, DIVIDE_LAST)
    pools = tuple(
        replace(pool, sign=pool.sign * sign, multiplier=pool.multiplier * dice.multiplier)
        for pool in dice.pools
    )
    return Notation(pools, dice.bonus * dice.multiplier * sign)


def added(left: Notation, right: Notation, sign: int) -> Notation:
    left, right = _as_terms(left, 1), _as_terms(right, sign)
    return _checked(Notation(left.pools + right.pools, left.bonus + right.bonus))


def multiplied(left: Notation, right: Notation) -> Notation:
    dice, number = (right, left) if right.pools else (left, right)
    require(not number.pools, "dice can be multiplied only by a number. For example: 1d6*10")
    require(dice.divisor == 1, DIVIDE_LAST)
    if not dice.pools:
        return _checked(replace(dice, bonus=dice.bonus * number.bonus))
    return _checked(replace(dice, multiplier=dice.multiplier * number.bonus))


def divided(dice: Notation, divisor: int) -> Notation:
    """It rounds down."""
    if not dice.pools:
        return replace(dice, bonus=dice.bonus // divisor)
    (pool, *others), is_whole = dice.pools, dice.bonus or dice.divisor > 1
    if is_whole or others or pool.sign < 0 or pool.divisor > 1:
        return _checked(replace(dice, divisor=dice.divisor * divisor))
    # A lone pool takes it, so that more terms can follow.
    scaled = replace(pool, multiplier=pool.multiplier * dice.multiplier, divisor=divisor)
    return _checked(Notation((scaled,)))
