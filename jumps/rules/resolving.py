"""Resolving a plan. The faces come from outside: the server's dice, a table's, or a replay."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, TypeVar

from campaign.core.amounts import counted
from campaign.core.errors import Refused, quoted
from campaign.core.value_types import Exact
from jumps.rules.plan import Plan

Outcome = Literal["cleared", "caught", "fell"]
# A jump has a purpose for each die. Any other roll's are simply for the "roll".
Purpose = Literal[
    "roll", "distance", "check", "stumble", "save", "landing", "damage", "fall", "passenger"
]
Faces = Callable[[int, Purpose], int]
Resolved = TypeVar("Resolved")

PURPOSE_NAMES: dict[Purpose, str] = {
    "roll": "roll",
    "distance": "distance",
    "check": "Dexterity check",
    "stumble": "stumble",
    "save": "ledge save",
    "landing": "landing check",
    "damage": "damage",
    "fall": "fall",
    "passenger": "passenger's damage",
}
# Whoever types a jump's faces may leave these to the server.
MAY_BE_UNTYPED: tuple[Purpose, ...] = ("fall", "passenger")


@dataclass(frozen=True, slots=True)
class Die:
    sides: int
    face: int
    purpose: Purpose


@dataclass(frozen=True, slots=True)
class Resolution:
    dice: tuple[Die, ...]
    distance: Exact | None  # only a jump has one
    outcome: Outcome
    heap: bool = False  # cleared a barrier, but failed the landing check
    damage: Exact | None = None

    def margin(self, gap: Decimal) -> Decimal | None:
        return None if self.distance is None else self.distance - gap


def resolve(plan: Plan, gap: Decimal, faces: Faces) -> Resolution:
    dice: list[Die] = []

    def throw(count: int, sides: int, purpose: Purpose) -> int:
        thrown = [Die(sides, faces(sides, purpose), purpose) for _ in range(count)]
        dice.extend(thrown)
        return sum(die.face for die in thrown)

    distance = throw(plan.dice.count, plan.dice.sides, "distance") + plan.bonus
    stumble = plan.stumble
    if stumble and (not stumble.avoided_on or throw(1, 20, "check") > stumble.avoided_on):
        lost = stumble.dice
        distance -= throw(lost.count, lost.sides, "stumble")
        while lost.explodes and dice[-1].face == lost.sides and distance > plan.minimum:
            distance -= throw(1, lost.sides, "stumble")
    distance = max(distance, plan.minimum)

    if distance < gap:
        caught = plan.calls_for_save(distance, gap) and throw(1, 20, "save") >= plan.save
        return Resolution(tuple(dice), distance, "caught" if caught else "fell")
    landing, heap, damage = plan.landing, False, None
    if landing and throw(1, 20, "landing") > landing.safe_on:
        heap = True
        if gap >= landing.hurts_from:
            hurt = landing.damage
            damage = max(Decimal(0), throw(hurt.count, hurt.sides, "damage") + hurt.bonus)
    return Resolution(tuple(dice), distance, "cleared", heap, damage)


def parse_faces(text: str) -> tuple[int, ...]:
    words = re.sub(r"[,;+&/]|\band\b|\bthen\b", " ", text.lower()).split()
    for word in words:
        if not re.fullmatch(r"[0-9]{1,3}", word):
            raise Refused(f"{quoted(word)} is not the face of a die.", field="faces")
    return tuple(map(int, words))


def with_typed_faces(
    resolving: Callable[[Faces], Resolved],
    typed: Sequence[int],
    noun: str,
    untyped: Faces | None = None,
) -> Resolved:
    """Resolve any roll with physical dice, which must be exactly the dice that it calls for.

    `untyped` gives the faces for any damage of which none was typed.
    """
    remaining, begun = iter(typed), set()

    def next_face(sides: int, purpose: Purpose) -> int:
        face, die = next(remaining, None), f"d{sides} for the {PURPOSE_NAMES[purpose]}"
        if face is None and untyped and purpose in MAY_BE_UNTYPED and purpose not in begun:
            return untyped(sides, purpose)
        if face is None:
            raise Refused(f"Another face is needed: add a {die}.", field="faces")
        begun.add(purpose)
        if not 1 <= face <= sides:
            advice = f"Give each die's own face, from 1 to {sides}."
            advice += " A d% is one number, and 00 is 100." if sides == 100 else ""
            raise Refused(f"The {die} cannot show {face}. {advice}", field="faces")
        return face

    result = resolving(next_face)
    if spare := len(list(remaining)):
        used = counted(len(typed) - spare, "face")
        raise Refused(f"This {noun} uses {used}, not {len(typed)}.", field="faces")
    return result


def keeping(kept: Iterable[Die], fresh: Faces) -> Faces:
    """Reuse dice already rolled, and roll only those that are newly called for."""
    unused = list(kept)

    def next_face(sides: int, purpose: Purpose) -> int:
        for die in unused:
            if (die.sides, die.purpose) == (sides, purpose):
                unused.remove(die)
                return die.face
        return fresh(sides, purpose)

    return next_face


def _beyond(earlier: Sequence[Die], roll: Resolution) -> Iterator[Die]:
    """The dice that a roll has, after as many for each purpose as there were before."""
    had = Counter(die.purpose for die in earlier)
    for die in roll.dice:
        had[die.purpose] -= 1
        if had[die.purpose] < 0:
            yield die


def all_rolled(kept: Sequence[Die], roll: Resolution) -> tuple[Die, ...]:
    """Every die that a try has rolled, so that no later correction can roll one again."""
    return (*kept, *_beyond(kept, roll))


def drawn_since(first: Sequence[Die], roll: Resolution) -> list[Purpose]:
    """What a corrected roll has dice for that its first roll did not."""
    return list(dict.fromkeys(die.purpose for die in _beyond(first, roll)))


def reused_from(first: Sequence[Die], roll: Resolution) -> dict[Purpose, int]:
    """How many dice the first roll had for any of those, as when a fall is made longer."""
    drawn = drawn_since(first, roll)
    return dict(Counter(die.purpose for die in first if die.purpose in drawn))


def untyped_in(dice: Sequence[Die], typed: Sequence[int] | None) -> tuple[Purpose, ...]:
    """What the server rolled to complete a jump that was typed."""
    return tuple(dict.fromkeys(die.purpose for die in dice[len(typed) :])) if typed else ()
