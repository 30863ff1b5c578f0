"""What a page says of dice before they are rolled."""

from dataclasses import dataclass
from fractions import Fraction

from campaign.core.dice.notation import Line
from campaign.core.dice.words import in_words
from jumps.dice.chances import TOO_MANY, chances_of
from jumps.rules.odds import percent


def percents(chances: list[Fraction]) -> str:
    """Such as "30%", "30% each" or "30%, 45%"."""
    if len(set(chances)) == 1:
        return percent(chances[0]) + (" each" if len(chances) > 1 else "")
    return ", ".join(map(percent, chances))


@dataclass(frozen=True)
class Odds:
    line: Line
    chances: list[Fraction]  # of those rolls that have one

    @property
    def chance(self) -> Fraction | None:
        """The one chance that they share, if they do."""
        return self.chances[0] if len(set(self.chances)) == 1 else None

    @property
    def percents(self) -> str:
        return percents(self.chances)

    @property
    def words(self) -> str:
        return in_words(self.line)

    @property
    def too_many(self) -> str:
        targets = sum(bool(dice.comparison) for dice in self.line.rolls)
        return TOO_MANY if len(self.chances) < targets else ""


def odds_of(line: Line) -> Odds:
    return Odds(line, [chance for chance in chances_of(line) if chance is not None])
