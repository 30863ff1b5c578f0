"""The exact chance that any dice meet their target, counted in whole numbers of ways.

A list of ways starts at the lowest possible sum.
"""

from collections import Counter
from collections.abc import Collection
from fractions import Fraction
from itertools import accumulate
from math import comb, prod
from operator import add, mul, sub

from campaign.core.dice.notation import Line, Notation, Pool

# Of all the dice together: 100d6, 30d20 or 6d100. A history's `chance` relies on both figures.
MOST_SIDES_IN_ALL = 600
MOST_COMBINATIONS = 2500  # of sums, where terms are multiplied or divided apart
TOO_MANY = (
    "These dice can be rolled, but exact chances are given only for dice "
    f"with up to {MOST_SIDES_IN_ALL:,} sides in all, and few multiplied terms."
)


def with_another_die(ways: list[int], sides: int) -> list[int]:
    running = list(accumulate(ways + [0] * (sides - 1)))
    return running[:sides] + list(map(sub, running[sides:], running))


def _keeping_highest(count: int, sides: int, keep: int) -> list[int]:
    """Counted by the lowest face that is kept, and then by how many dice beat that face."""
    ways, dropped = [0] * (keep * (sides - 1) + 1), count - keep
    for lowest in range(1, sides + 1):
        below = [(lowest - 1) ** number for number in range(dropped + 1)]
        excess: list[int] = []  # the ways to pass `keep * lowest` by 0, 1, 2 and so on
        for beating in reversed(range(keep if lowest < sides else 1)):
            # Of the rest, only dice that are dropped can be lower.
            rest = sum(comb(count - beating, number) * n for number, n in enumerate(below))
            higher = with_another_die(excess, sides - lowest) if excess else []
            excess = [comb(count, beating) * rest, *higher]
        span = slice(start := keep * (lowest - 1), start + len(excess))
        ways[span] = map(add, ways[span], excess)
    return ways


def _kept(pool: Pool) -> list[int]:
    """Keeping the lowest mirrors keeping the highest, and so does subtracting."""
    ways = _keeping_highest(pool.count, pool.sides, pool.keep)
    return ways[::-1] if pool.keeps_lowest != (pool.sign < 0) else ways


def _together(one: list[int], other: list[int]) -> list[int]:
    (short, long) = sorted((one, other), key=len)
    backward, padded = short[::-1], [0] * (len(short) - 1) + long
    return [sum(map(mul, backward, padded[n : n + len(short)])) for n in range(len(padded))]


def _sums(pools: Collection[Pool]) -> dict[int, int]:
    """The ways to make each sum, before any pool is scaled."""
    ways, lowest = [1], 0
    for pool in pools:
        lowest += pool.keep if pool.sign > 0 else -pool.keep * pool.sides
        if pool.keep < pool.count:
            ways = _together(ways, _kept(pool))
        else:
            for _ in range(pool.count):
                ways = with_another_die(ways, pool.sides)
    return dict(enumerate(ways, lowest))


def _with_scaled(sums: dict[int, int], pool: Pool) -> dict[int, int]:
    together = Counter[int]()
    for kept, own_ways in _sums([pool]).items():
        worth = pool.worth(abs(kept))
        for total, ways in sums.items():
            together[total + worth] += ways * own_ways
    return together


def _combinations(dice: Notation) -> int:
    def span(*pools: Pool) -> int:
        return 1 + sum(pool.keep * (pool.sides - 1) for pool in pools)

    scaled = [span(pool) for pool in dice.pools if pool.is_scaled]
    return prod(scaled, start=span(*(pool for pool in dice.pools if not pool.is_scaled)))


def can_be_counted(rolls: Collection[Notation]) -> bool:
    sides = sum(dice.sides_in_all for dice in rolls)
    return sides <= MOST_SIDES_IN_ALL and sum(map(_combinations, rolls)) <= MOST_COMBINATIONS


def chance_of(dice: Notation) -> Fraction | None:
    """The exact chance to meet the target. None if there is none, or the dice are too many."""
    if not (dice.comparison and can_be_counted([dice])):
        return None
    sums = _sums([pool for pool in dice.pools if not pool.is_scaled])
    for pool in dice.pools:
        sums = _with_scaled(sums, pool) if pool.is_scaled else sums
    good = (ways for total, ways in sums.items() if dice.succeeds(dice.total(total)))
    return Fraction(sum(good), sum(sums.values()))


def chances_of(line: Line) -> list[Fraction | None]:
    """One for each roll. Different rolls of more than one die share the limits."""
    different = set(line.rolls)
    costly = {dice for dice in different if dice.comparison and dice.count > 1}
    counted = different if can_be_counted(costly) else different - costly
    chances = {dice: chance_of(dice) for dice in counted}
    return [chances.get(dice) for dice in line.rolls]
