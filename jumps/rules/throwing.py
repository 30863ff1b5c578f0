"""Throwing any dice. As for a jump, the faces come from outside."""

from dataclasses import dataclass

from campaign.rules.notation import Notation
from jumps.rules.roll import Faces


@dataclass(frozen=True, slots=True)
class Face:
    sides: int
    face: int
    kept: bool


@dataclass(frozen=True, slots=True)
class Thrown:
    dice: tuple[Face, ...]
    total: int
    success: bool | None  # None with no target

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(die.face for die in self.dice)

    @property
    def outcome(self) -> str:
        return {True: "success", False: "failure", None: ""}[self.success]


def throw(notation: Notation, faces: Faces) -> Thrown:
    dice, total = [], notation.bonus
    for pool in notation.pools:
        shown = [faces(pool.sides, "roll") for _ in range(pool.count)]
        ranked = sorted(range(pool.count), key=shown.__getitem__, reverse=not pool.keeps_lowest)
        kept = set(ranked[: pool.keep])
        dice += [Face(pool.sides, face, place in kept) for place, face in enumerate(shown)]
        total += pool.sign * sum(shown[place] for place in kept)
    total *= notation.multiplier
    return Thrown(tuple(dice), total, notation.succeeds(total))
