"""What the party's torches, oil and rations come to, and who eats what."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from math import ceil
from typing import Generic, Literal, NamedTuple, TypeVar

from campaign.gear import catalog
from campaign.sheets.load import Jumper
from jumps.clock.rules import BURNS_FOR, Light, Timer

Supply = Literal[Light, "oil", "food"]
Marcher = TypeVar("Marcher")

_NOUNS: dict[str, Supply] = {
    **{light: light for light in BURNS_FOR},
    "lamp": "lantern",
    **dict.fromkeys(["ration", "food", "provision", "hardtack"], "food"),
}
_MEASURE = re.compile(r".*\b(?:day|week|bundle|pack|box|bag)(?:e?s)?\b.* of ")
_ASIDE = re.compile(r",| - | for | with ")
_NAME = re.compile(rf"(?!.* of )(?:.* )?({'|'.join(_NOUNS)})(?:e?s)?(?: [x×]?[0-9].*)?")
_NOT_ORDINARY = re.compile(
    r"(?i)\b(?:burnt|burned|spent|broken|spoiled|spoilt|rotten|poisoned|magic|magical|everburning|"
    r"continual|dog|cat|horse|mule|animal)\b"
)
_KEEPS = re.compile(r"(?i)\b(?:iron|preserved|dried|trail|hardtack)\b")
_SEVERAL = re.compile(
    r"(?i)\bw(?:ee)?ks?\b|(?:\b|(?<=x))(?:[2-9]|[1-9][0-9]+)\b"
    r"(?! ?(?:['’]|ft|feet|turn|h|min|lb|[gsc]p|cn))"
)


@lru_cache(maxsize=4096)
def supply_named(name: str) -> Supply | None:
    """A "Brass lantern" is a lantern, but a "Lantern of revealing" and a "Ration bag" are not."""
    head = _ASIDE.split(catalog.without_asides(name).lower())[0]
    match = _NAME.fullmatch(_MEASURE.sub("", head))
    is_oil = "Flask of oil" in (catalog.usual_name(name), catalog.usual_name(head))
    supply = _NOUNS[match[1]] if match else "oil" if is_oil else None
    is_used_up = supply != "lantern" and "empty" in name.lower()
    return None if is_used_up or _NOT_ORDINARY.search(name) else supply


def supply_of(name: str, kind: str, *, is_container: bool) -> Supply | None:
    """Treasure and containers are never burned or eaten, whatever they are called."""
    return None if kind == "treasure" or is_container else supply_named(name)


class Stack(NamedTuple):
    """Some supplies that a character has at hand."""

    holder: str  # the character's ref
    ref: str
    name: str
    supply: Supply
    left: int  # uses, in all
    uses: int = 1  # of each one

    @property
    def quantity(self) -> int:
        return ceil(self.left / self.uses)

    @property
    def is_open(self) -> bool:
        return self.left % self.uses > 0

    @property
    def is_in_doubt(self) -> bool:
        """One of "Rations (7 days)", with one use, could be a day's or a week's."""
        return self.uses == 1 and self.supply != "lantern" and bool(_SEVERAL.search(self.name))


def next_up(stacks: Iterable[Stack], supply: Supply) -> Stack | None:
    """The stack to use from: what spoils before what keeps, and then an opened one."""
    found = (stack for stack in stacks if stack.supply == supply and stack.left)
    return min(found, key=lambda s: (bool(_KEEPS.search(s.name)), not s.is_open), default=None)


def turns_of_light(lights: Iterable[Timer], stacks: Iterable[Stack]) -> int:
    """With one light burning at a time."""
    held = Counter[Supply]()
    for stack in stacks:
        held[stack.supply] += stack.left
    spare = held["torch"] * BURNS_FOR["torch"] + held["candle"] * BURNS_FOR["candle"]
    oil = held["oil"] * BURNS_FOR["lantern"] if held["lantern"] else 0
    return max((light.turns_left for light in lights), default=0) + spare + oil


class Meals(NamedTuple):
    eaten: dict[str, Counter[Stack]]  # by the eater's ref: how many days' worth of each stack
    hungry: Counter[str]  # for how many days, by their ref


def meals(
    eaters: Sequence[str], animals: Collection[str], stacks: Iterable[Stack], days: int
) -> Meals:
    """A day at a time, so that what the animals carry is shared fairly."""
    food = {stack.ref: stack for stack in stacks if stack.supply == "food"}
    own: dict[str, dict[str, Stack]] = {eater: {} for eater in eaters}
    common: dict[str, Stack] = {}
    for stack in food.values():
        (common if stack.holder in animals else own.get(stack.holder, {}))[stack.ref] = stack
    found = Meals({eater: Counter() for eater in eaters}, Counter())
    for eater in chain.from_iterable([eaters] * days):
        for larder in (own[eater], common):
            if meal := next_up(larder.values(), "food"):
                larder[meal.ref] = meal._replace(left=meal.left - 1)
                found.eaten[eater][food[meal.ref]] += 1
                break
        else:
            found.hungry[eater] += 1
    return found


class Food(NamedTuple):
    days: int  # until someone goes hungry
    days_if_shared: int


def food_for(eaters: Sequence[str], animals: Collection[str], stacks: Iterable[Stack]) -> Food:
    held = Counter[str]()
    for stack in stacks:
        held[stack.holder] += stack.left * (stack.supply == "food")
    # The animals' food must make up whatever those with the least are short of.
    pool, days = sum(held[animal] for animal in animals), []
    for mouths, own in enumerate(sorted(held[eater] for eater in eaters), 1):
        pool += own
        days.append(pool // mouths)
    return Food(min(days), days[-1])


@dataclass(frozen=True)
class Quicker(Generic[Marcher]):
    move: Decimal
    drops: dict[Marcher, Decimal]  # in pounds, for each who must drop any


def quicker(
    moves: Mapping[Marcher, Decimal], jumpers: Mapping[Marcher, Jumper]
) -> Quicker[Marcher] | None:
    """The party's next pace up, if dropping things would give it one."""
    pace, after, drops = min(moves.values(), default=0), dict(moves), {}
    for who in (who for who in moves if moves[who] == pace):
        bands = zip(jumpers[who].limits, jumpers[who].moves, strict=False)
        if not (faster := [(limit, move) for limit, move in bands if move > pace and limit >= 0]):
            return None
        limit, after[who] = faster[-1]
        drops[who] = jumpers[who].load - limit
    return Quicker(min(after.values()), drops) if drops else None
