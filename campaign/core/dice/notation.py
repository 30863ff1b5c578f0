"""Any dice as values, and the one spelling of them that the history records."""

import operator
from dataclasses import dataclass, replace
from itertools import groupby

MOST_DICE = 100
MOST_SIDES = 100
MOST_ROLLS = 30
LARGEST_MULTIPLIER = 1000
LARGEST_NUMBER = 1_000_000
LARGEST_TARGET = 999_999_999
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def _unless_one(symbol: str, number: int) -> str:
    return "" if number == 1 else f"{symbol}{number}"


@dataclass(frozen=True, slots=True)
class Pool:
    """Dice of one size, of which the highest or lowest `keep` count."""

    count: int
    sides: int
    keep: int
    keeps_lowest: bool = False
    sign: int = 1
    multiplier: int = 1
    divisor: int = 1

    def __str__(self) -> str:
        kept = f"k{'l' if self.keeps_lowest else 'h'}{self.keep}" if self.keep < self.count else ""
        scale = _unless_one("*", self.multiplier) + _unless_one("/", self.divisor)
        return f"{self.count}d{self.sides}{kept}{scale}"

    @property
    def is_scaled(self) -> bool:
        return (self.multiplier, self.divisor) != (1, 1)

    def worth(self, kept: int) -> int:
        """What it adds to its roll, when its kept faces come to that."""
        return self.sign * (kept * self.multiplier // self.divisor)


@dataclass(frozen=True, slots=True)
class Notation:
    """One roll: a sum of pools and a number, perhaps scaled as a whole, and any target."""

    pools: tuple[Pool, ...]
    bonus: int = 0
    multiplier: int = 1
    comparison: str = ""  # blank if there is no target
    target: int = 0
    divisor: int = 1

    def __str__(self) -> str:
        terms = [("+" if pool.sign > 0 else "-", str(pool)) for pool in self.pools]
        if self.pools[0].sign < 0:
            terms.insert(0, ("+", "0"))
        if self.bonus:
            terms.append(("+" if self.bonus > 0 else "-", str(abs(self.bonus))))
        elif len(terms) > 1 and self.pools[-1].is_scaled:  # or it could be read as the whole sum's
            terms[-1] = (terms[-1][0], f"({self.pools[-1]})")
        text = "".join(sign + term for sign, term in terms)[1:]
        if self.divisor > 1 or (self.multiplier > 1 and any(p.is_scaled for p in self.pools)):
            text = f"({text})"
        scale = _unless_one("x", self.multiplier) + _unless_one("/", self.divisor)
        return f"{text}{scale}{self.comparison}{self.target if self.comparison else ''}"

    @property
    def count(self) -> int:
        return sum(pool.count for pool in self.pools)

    @property
    def sides_in_all(self) -> int:
        return sum(pool.count * pool.sides for pool in self.pools)

    def total(self, of_pools: int) -> int:
        return (of_pools + self.bonus) * self.multiplier // self.divisor

    def succeeds(self, total: int) -> bool | None:
        return COMPARISONS[self.comparison](total, self.target) if self.comparison else None

    def helped_by(self, modifier: int) -> "Notation":
        """A plus always helps, so where low is good it raises the target."""
        if self.comparison.startswith("<"):
            return replace(self, target=self.target + modifier)
        return replace(self, bonus=self.bonus + modifier)


@dataclass(frozen=True, slots=True)
class Line:
    """The rolls that one tap makes, in order."""

    rolls: tuple[Notation, ...]

    def __str__(self) -> str:
        return ", ".join(f"{n}x {roll}" if n > 1 else str(roll) for roll, n in self.runs)

    @property
    def runs(self) -> list[tuple[Notation, int]]:
        """Each roll, and how many times running it is made."""
        return [(roll, len(list(same))) for roll, same in groupby(self.rolls)]

    def helped_by(self, modifier: int) -> "Line":
        """It helps the attack and not the damage: the rolls with a target, or else the first."""
        if any(roll.comparison for roll in self.rolls):
            return Line(tuple(r.helped_by(modifier) if r.comparison else r for r in self.rolls))
        first, times = self.runs[0]
        return Line((first.helped_by(modifier),) * times + self.rolls[times:])
