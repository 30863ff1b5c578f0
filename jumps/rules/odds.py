"""The exact odds of a plan, counted in whole numbers of equally likely ways."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil
from typing import Any

from campaign.core.amounts import plain
from campaign.sheets.jump_dice import Dice
from jumps.dice.chances import with_another_die
from jumps.rules.plan import Plan


@dataclass(frozen=True)
class Odds:
    ways: dict[Decimal, int]  # to jump each distance. Only a jump has any
    total: int
    cleared: Fraction
    caught: Fraction

    @cached_property
    def safe(self) -> Fraction:
        return self.cleared + self.caught

    @cached_property
    def fell(self) -> Fraction:
        return 1 - self.safe

    @property
    def distances(self) -> dict[Decimal, Fraction]:
        return {distance: Fraction(ways, self.total) for distance, ways in self.ways.items()}

    def chances(self) -> dict[str, str]:
        return {"cleared": str(self.cleared), "caught": str(self.caught), "fell": str(self.fell)}


def _sums(dice: Dice) -> list[int]:
    """The ways to roll each total, indexed by that total."""
    ways = [1]
    for _ in range(dice.count):
        ways = with_another_die(ways, dice.sides)
    return [0] * dice.count + ways


def _exploding_sums(sides: int, enough: int) -> list[int]:
    """Counts the ways to each total up to `enough`, for a die that rolls again on its top face."""
    rolls = max(1, -(-enough // sides))
    ways = [0]
    for remaining in reversed(range(rolls)):
        ways += [sides**remaining] * (sides - 1) + [0]
    ways[-1] = 1
    return ways


def _net_rolls(plan: Plan, floor: int) -> dict[int, int]:
    """The ways to get each net roll. Any at or below `floor` is the minimum distance."""
    gains = _sums(plan.dice)
    losses = [1]
    if stumble := plan.stumble:
        dice, passes = stumble.dice, min(stumble.avoided_on, 20)
        enough = len(gains) - 1 - floor
        rolled = _exploding_sums(dice.sides, enough) if dice.explodes else _sums(dice)
        losses = [ways * (20 - passes) for ways in rolled]
        losses[0] = passes * sum(rolled)
    net: dict[int, int] = {}
    possible_losses = [(loss, ways) for loss, ways in enumerate(losses) if ways]
    for gain in range(plan.dice.count, len(gains)):
        for loss, ways in possible_losses:
            roll = max(gain - loss, floor)
            net[roll] = net.get(roll, 0) + gains[gain] * ways
    return net


def spread(plan: Plan) -> dict[Decimal, int]:
    """The ways to jump each distance, shortest first."""
    bonus = plan.bonus
    net = _net_rolls(plan, floor=-ceil(bonus - plan.minimum))
    return {max(plan.minimum, roll + bonus): net[roll] for roll in sorted(net)}


@lru_cache(maxsize=1024)  # a board compares the same plans at every refresh
def average(plan: Plan) -> Fraction:
    ways = spread(plan)
    return sum(Fraction(distance) * n for distance, n in ways.items()) / Fraction(
        sum(ways.values())
    )


@lru_cache(maxsize=1024)
def odds_of(plan: Plan, gap: Decimal) -> Odds:
    ways = spread(plan)
    total = sum(ways.values())
    cleared = sum(n for distance, n in ways.items() if distance >= gap)
    close = sum(n for distance, n in ways.items() if plan.calls_for_save(distance, gap))
    return Odds(
        ways, total, Fraction(cleared, total), Fraction(close * (21 - plan.save), total * 20)
    )


def odds_data(name: str, load: Decimal, result: Odds | str) -> dict[str, Any]:
    """The published shape of odds; a string is the reason that there is no jump."""
    data = {"name": name, "load": plain(load), "can_jump": isinstance(result, Odds)}
    if isinstance(result, str):
        return {**data, "reason": result}
    distances = {plain(distance): str(chance) for distance, chance in result.distances.items()}
    return data | ({"distances": distances} if distances else {}) | result.chances()


@lru_cache(maxsize=1024)
def percent(chance: Fraction) -> str:
    """Rounded for reading, but never to a certainty that isn't one."""
    whole = round(chance * 100)  # halves go to even, so a chance and its opposite make 100
    if whole == 0 and chance > 0:
        return "<1%"
    return ">99%" if whole == 100 and chance < 1 else f"{whole}%"
