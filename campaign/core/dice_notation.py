"""Any dice, as people type them: 4d6kh3, 3d6x10, 1d6<=2 listen at the door."""

import operator
import re
from dataclasses import dataclass, replace
from typing import NoReturn

from campaign.core.errors import Refused, quoted
from campaign.core.value_types import NAME_LENGTH, printable

MOST_DICE = 100
MOST_SIDES = 100
LARGEST_MULTIPLIER = 1000
LARGEST_NUMBER = 1_000_000
LARGEST_TARGET = 999_999_999
LONGEST_TEXT = 1000
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}

# One character for one, so that a place in the tidied text is the same place in what was typed.
_TIDY = str.maketrans("DKHLXRIN−–×", "dkhlxrin--*")
_SIGNS = {"≥": ">=", "≤": "<="}
_NOT_A_WORD = r"(?![^\W\d_])"


@dataclass(frozen=True, slots=True)
class Pool:
    """Dice of one size, of which the highest or lowest `keep` count."""

    count: int
    sides: int
    keep: int
    keeps_lowest: bool = False
    sign: int = 1

    def __str__(self) -> str:
        kept = f"k{'l' if self.keeps_lowest else 'h'}{self.keep}" if self.keep < self.count else ""
        return f"{self.count}d{self.sides}{kept}"


@dataclass(frozen=True, slots=True)
class Notation:
    pools: tuple[Pool, ...]
    bonus: int = 0
    multiplier: int = 1
    comparison: str = ""  # blank if there is no target
    target: int = 0

    def __str__(self) -> str:
        """The one spelling that the history records."""
        dice = "".join(f"{'+' if pool.sign > 0 else '-'}{pool}" for pool in self.pools)
        bonus = f"{self.bonus:+}" if self.bonus else ""
        terms = (dice[1:] if self.pools[0].sign > 0 else f"0{dice}") + bonus
        times = f"x{self.multiplier}" if self.multiplier != 1 else ""
        return f"{terms}{times}{self.comparison}{self.target if self.comparison else ''}"

    @property
    def sides_in_all(self) -> int:
        return sum(pool.count * pool.sides for pool in self.pools)

    def succeeds(self, total: int) -> bool | None:
        return COMPARISONS[self.comparison](total, self.target) if self.comparison else None

    def helped_by(self, modifier: int) -> "Notation":
        """A plus always helps, so where low is good it raises the target."""
        if self.comparison.startswith("<"):
            return replace(self, target=self.target + modifier)
        return replace(self, bonus=self.bonus + modifier)


class _Reader:
    def __init__(self, typed: str) -> None:
        self.typed, self.text, self.place = typed, typed.translate(_TIDY), 0

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(f" ?({pattern})").match(self.text, self.place)

    def take(self, pattern: str) -> str:
        if match := self.sees(pattern):
            self.place = match.end()
        return match[1] if match else ""

    def refuse(self, cause: str, example: str, at: int | None = None) -> NoReturn:
        place = self.place if at is None else at
        before, after = self.typed[:place].strip(), self.typed[place:].strip()
        before = before if len(before) <= 30 else f"…{before[-30:]}"
        where = f"At {quoted(after)}" if after else f"After {quoted(before)}"
        raise Refused(f"{where}: {cause} For example: {example}")

    def number(self, least: int, most: int, what: str, example: str, digits: str = "") -> int:
        start, found = self.place, self.take(digits or "[0-9]+")
        if not found:
            self.refuse(f"{what} is missing.", example)
        if not least <= (value := int(found.replace(" ", ""))) <= most:
            self.refuse(f"{what} must be from {least:,} to {most:,}.", example, start)
        return value

    def pool(self, sign: int) -> Pool:
        count = 1 if self.sees("d") else self.number(1, MOST_DICE, "the number of dice", "3d6")
        self.take("d")
        is_percentile = self.take("%")
        sides = 100 if is_percentile else self.number(1, MOST_SIDES, "the number of sides", "2d6")
        keeping = self.take(f"k ?[hl]{_NOT_A_WORD}")
        keep = self.number(1, count, "the number to keep", "4d6kh3") if keeping else count
        return Pool(count, sides, keep, keeping.endswith("l") and keep < count, sign)

    def sum(self) -> Notation:
        pools, bonus, joint = [], 0, "+"
        while joint:
            sign, start = -1 if joint == "-" else 1, self.place
            if self.sees(f"[0-9]* ?d{_NOT_A_WORD}"):
                pools.append(self.pool(sign))
            elif self.sees("[0-9]"):
                bonus += sign * self.number(0, LARGEST_NUMBER, "a number", "2d6+1")
            else:
                self.refuse("dice or a number should come here.", "2d6+1")
            if sum(pool.count for pool in pools) > MOST_DICE:
                self.refuse(f"one roll can have at most {MOST_DICE} dice.", "10d6+10d8", start)
            if abs(bonus) > LARGEST_NUMBER:
                self.refuse(f"the numbers add up to over {LARGEST_NUMBER:,}.", "2d6+1", start)
            joint = self.take("[+-]")
        if not pools:
            self.refuse("there are no dice.", "2d6+1, d%<=25 or 2 in 6", 0)
        return Notation(tuple(pools), bonus)

    def notation(self) -> Notation:
        self.take("[/!.]r(?:[oO]ll)? ")  # as a dice bot takes it
        if self.sees("[0-9]+[ -]?in[ -]?[0-9]"):
            chances = self.number(0, MOST_SIDES, "the chance", "2 in 6")
            self.take("-?in-?")
            sides = self.number(1, MOST_SIDES, "the number of sides", "2 in 6")
            return Notation((Pool(1, sides, 1),), comparison="<=", target=chances)
        dice = self.sum()
        if self.take(rf"\*|x{_NOT_A_WORD}"):
            times = self.number(1, LARGEST_MULTIPLIER, "the multiplier", "3d6x10")
            dice = replace(dice, multiplier=times)
        if sign := self.take("[<>](?: ?=)?|[≥≤]").replace(" ", ""):
            bounds = (-LARGEST_TARGET, LARGEST_TARGET)
            target = self.number(*bounds, "the target", "d20>=12", digits="(?:- ?)?[0-9]+")
            dice = replace(dice, comparison=_SIGNS.get(sign, sign), target=target)
        return dice

    def label(self, dice: Notation) -> str:
        rest = self.typed[self.place :]
        if self.sees("="):
            self.refuse("a target takes >=, <=, > or <.", "d20>=12")
        if self.sees(rf"[-+*<>≥≤]|x{_NOT_A_WORD}"):
            order = "write the sum, then any multiplier, then one target, then any words."
            self.refuse(order, "2d6+1x10>=50 gold")
        if not rest.startswith(" ") and self.sees("(?:k|d[hl]?)[0-9]"):
            self.refuse("say how many dice to keep, with kh or kl.", "4d6kh3")
        if (rest and not rest.startswith(" ")) or self.sees("[/!^]"):
            self.refuse("that is not dice. Any words come after a space.", "1d6<=2 listen")
        if self.sees("(?:plus|minus) *[0-9]") and not dice.comparison:
            self.refuse("write plus as + and minus as -.", "2d6+1")
        if self.sees(r"[0-9]*d[0-9%]") and not dice.comparison:
            self.refuse("join these dice to the others with + or -.", "1d8+1d6")
        if len(rest.strip()) > NAME_LENGTH:
            self.refuse(f"a label can have at most {NAME_LENGTH} characters.", "1d6<=2 listen")
        return rest.strip()


def parse_roll(text: str) -> tuple[Notation, str]:
    """The dice, and the label that follows them."""
    if len(text) > LONGEST_TEXT:
        raise Refused(f"Dice can have at most {LONGEST_TEXT:,} characters. For example: 2d6+1")
    if not text.strip():
        raise Refused("Type some dice. For example: 2d6+1")
    reader = _Reader(" ".join(printable(text).split()))
    dice = reader.notation()
    return dice, reader.label(dice)


def parse_notation(text: str) -> Notation:
    """Parses dice with no label after them."""
    dice, label = parse_roll(text)
    if label:
        raise Refused(f"At {quoted(label)}: only dice belong here. For example: d%<=25")
    return dice
