"""The plan of a try that is one roll against a target, on a d20 or a d%."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Discriminator, Field, Tag

from campaign.core.dice.notation import Notation
from campaign.core.dice.reading import parse_notation
from campaign.core.errors import require
from campaign.core.value_types import Text
from jumps.dice.chances import can_be_counted, chance_of
from jumps.rules.plan import Modifier, Plan
from jumps.rules.ruleset import JUMP_STYLES

DIE_NAMES = {20: "d20", 100: "d%"}


def is_a_check(dice: Notation) -> bool:
    """Whether one d20 or d% counts, as it falls, against a target."""
    pool, *others = dice.pools
    is_plain = (pool.keep, pool.sign, dice.multiplier, dice.divisor) == (1, 1, 1, 1)
    is_one_die = is_plain and pool.sides in DIE_NAMES and not (others or pool.is_scaled)
    return is_one_die and bool(dice.comparison) and can_be_counted([dice])


_notation = lru_cache(maxsize=256)(parse_notation)
_chance_of = lru_cache(maxsize=1024)(chance_of)


def _checked(text: str) -> str:
    require(is_a_check(_notation(text)), "This is not a d20 or a d% with a target.")
    return text


@dataclass(frozen=True, slots=True)
class CheckPlan:
    landing: ClassVar[None] = None
    is_within_limits: ClassVar[bool] = True

    kind: str
    check: Annotated[Text, AfterValidator(_checked)]  # before any modifier, as in "1d20<=8"
    basis: str
    modifiers: tuple[Modifier, ...]
    point: Annotated[int, Field(ge=1, le=100)]  # what each point is worth on its die

    @property
    def notation(self) -> Notation:
        points = int(sum(modifier.amount for modifier in self.modifiers))
        return _notation(self.check).helped_by(points * self.point)

    @property
    def full_formula(self) -> str:
        return str(self.notation)

    @property
    def chance(self) -> Fraction:
        return _chance_of(self.notation) or Fraction(0)

    @property
    def is_in_doubt(self) -> bool:
        return 0 < self.chance < 1

    @property
    def sides(self) -> int:
        return _notation(self.check).pools[0].sides

    @property
    def is_low_good(self) -> bool:
        return _notation(self.check).comparison.startswith("<")

    @property
    def worst_success(self) -> int:
        """The face that only just succeeds. The die may not have it."""
        dice = self.notation
        return dice.target - dice.bonus + {"<": -1, ">": 1}.get(dice.comparison, 0)

    @property
    def reach(self) -> str:
        if not self.is_in_doubt:
            return "cannot fail" if self.chance else "cannot succeed"
        return f"{self.needed('roll')} on {DIE_NAMES[self.sides]}"

    @property
    def lines(self) -> list[tuple[str, int]]:
        """Each modifier's reason, and its worth on the die."""
        return [(each.reason, int(each.amount) * self.point) for each in self.modifiers]

    def needed(self, purpose: str) -> str:
        """What a die had to show, if it is one that passes or fails."""
        target = f"{self.worst_success} or {'less' if self.is_low_good else 'more'}"
        return target if purpose == "roll" and self.is_in_doubt else ""


def _sort_of(plan: Any) -> str:
    kind = plan.get("kind") if isinstance(plan, dict) else getattr(plan, "kind", None)
    return "jump" if kind in JUMP_STYLES else "check"


AnyPlan = Annotated[
    Annotated[Plan, Tag("jump")] | Annotated[CheckPlan, Tag("check")], Discriminator(_sort_of)
]
