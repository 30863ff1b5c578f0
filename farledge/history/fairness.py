"""Whether the dice have behaved as dice should."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import erfc, exp, lgamma, log, sqrt

from campaign.log import visibility
from campaign.log.events import Mention
from campaign.log.visibility import event_for
from campaign.models import Member
from campaign.models.history import Topic
from jumps.rolls.events import Result, RolledAtOnce

RECENT_ROLLS = 10_000
FEWEST_EXPECTED = 5  # below this for each face, a chi-squared test misleads
SURPRISING = 0.01
OFTEN = 0.2


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large, by the closed form for whole `freedom`."""
    half = statistic / 2
    if not half:
        return 1.0
    start = freedom % 2 / 2
    powers = (start + step for step in range(freedom // 2))
    series = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return series + (erfc(sqrt(half)) if freedom % 2 else 0.0)


def _one_time_in(chance: float) -> str:
    if chance <= 1e-6:
        return "under 1 time in a million"
    return f"about 1 time in {float(f'{1 / chance:.2g}'):,.0f}"


@dataclass(frozen=True)
class DieRecord:
    counts: tuple[int, ...]
    tests: int = 1  # how many dice were examined: the more, the likelier that one looks odd

    @property
    def sides(self) -> int:
        return len(self.counts)

    @property
    def rolls(self) -> int:
        return sum(self.counts)

    @property
    def expected(self) -> float:
        return self.rolls / self.sides

    @property
    def verdict(self) -> str:
        if self.expected < FEWEST_EXPECTED:
            return (
                f"Too few rolls to say anything. It takes at least {FEWEST_EXPECTED * self.sides}."
            )
        statistic = sum((count - self.expected) ** 2 for count in self.counts) / self.expected
        chance = chi_squared_tail(statistic, self.sides - 1)
        if chance * self.tests < SURPRISING:
            return f"Unusually uneven: a fair die does this {_one_time_in(chance)}."
        caution = " With so few rolls, only a gross bias would show." * (self.expected < 50)
        if chance >= OFTEN:
            return f"Nothing unusual: fair dice are often this uneven.{caution}"
        among = f", and {self.tests} kinds of die were looked at" if self.tests > 1 else ""
        return (
            f"Somewhat uneven: a fair die does this {_one_time_in(chance)}{among}. "
            "That is too weak to show a bias."
        )


@dataclass
class Luck:
    who: Mention | None = None
    jumps: int = 0  # or other rolls with a target
    safe: int = 0
    expected: float = 0
    variance: float = 0

    def add(self, chance: Fraction | float, went_well: bool) -> None:
        self.jumps += 1
        self.safe += went_well
        self.expected += float(chance)
        self.variance += float(chance * (1 - chance))

    @property
    def verdict(self) -> str:
        if self.variance < 2.5:
            return "Too few risky tries to say."
        deviation = max(0.0, abs(self.safe - self.expected) - 0.5) / sqrt(self.variance)
        chance = erfc(deviation / sqrt(2))
        if chance >= OFTEN:
            return "About as the odds said."
        word = "lucky" if self.safe > self.expected else "unlucky"
        degree = f"A little {word}" if chance > 0.05 else word.capitalize()
        return f"{degree}: this far from the odds happens {_one_time_in(chance)}."


@dataclass(frozen=True)
class Fairness:
    dice: list[DieRecord]
    luck: list[Luck]
    other_luck: list[Luck]


def _first_results(member: Member, topic: str) -> Iterator[Result]:
    """Each roll's first result.

    Secret and blind ones are left out, since GMs choose what to show.
    """
    rolls = visibility.entries(member).filter(seal=None, topic=topic)
    recent = rolls.filter(kind__endswith=".rolled").order_by("-seq")[:RECENT_ROLLS]
    for entry in recent.iterator():
        event = event_for(visibility.PLAYERS, entry, Result)
        was_blind = isinstance(event, RolledAtOnce) and event.is_blind
        if not (event.typed_by or was_blind):
            yield event


def fairness(member: Member) -> Fairness:
    """Figures for every roll as it first fell, voided or not. Everyone sees the same ones."""
    faces: defaultdict[int, Counter[int]] = defaultdict(Counter)

    def luck_in(topic: str) -> list[Luck]:
        luck: dict[str, Luck] = {}
        for event in _first_results(member, topic):
            for sides, face in event.rolled_dice() or ():
                faces[sides][face] += 1
            if who := event.whose:
                for tried in event.all_luck():
                    luck.setdefault(who.ref, Luck(who)).add(*tried)
        return sorted(luck.values(), key=lambda record: str(record.who))

    in_jumps, in_others = luck_in(Topic.JUMP), luck_in(Topic.DICE)
    dice = [
        DieRecord(tuple(counts[face] for face in range(1, sides + 1)), tests=len(faces))
        for sides, counts in sorted(faces.items())
        if sides > 1
    ]
    return Fairness(dice, in_jumps, in_others)
