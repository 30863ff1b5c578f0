"""Throwing any dice, or a new character's scores. As for a jump, the faces come from outside."""

from dataclasses import dataclass, replace
from typing import Literal

from campaign.core.dice.notation import Line, Notation
from campaign.core.dice.reading import parse_notation
from campaign.sheets.sheet import ABILITIES, Sheet
from campaign.treasure.coins import coins
from jumps.rules.resolving import Faces

GOLD_DICE = "3d6x10"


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
    def outcome(self) -> Literal["success", "failure", ""]:
        return "" if self.success is None else "success" if self.success else "failure"

    @property
    def natural(self) -> int | None:
        """A 1 or a 20 on the one d20 that counts."""
        faces = [die.face for die in self.dice if die.kept and die.sides == 20]
        return faces[0] if faces in ([1], [20]) else None


def throw(notation: Notation, faces: Faces) -> Thrown:
    dice, total = [], 0
    for pool in notation.pools:
        shown = [faces(pool.sides, "roll") for _ in range(pool.count)]
        ranked = sorted(range(pool.count), key=shown.__getitem__, reverse=not pool.keeps_lowest)
        kept = set(ranked[: pool.keep])
        dice += [Face(pool.sides, face, place in kept) for place, face in enumerate(shown)]
        total += pool.worth(sum(shown[place] for place in kept))
    total = notation.total(total)
    return Thrown(tuple(dice), total, notation.succeeds(total))


def throw_each(line: Line, faces: Faces) -> tuple[Thrown, ...]:
    return tuple(throw(dice, faces) for dice in line.rolls)


def roll_up(score_dice: str, faces: Faces) -> dict[str, Thrown]:
    dice = dict.fromkeys(ABILITIES, score_dice) | {"gold": GOLD_DICE}
    return {name: throw(parse_notation(text), faces) for name, text in dice.items()}


def as_rolled(sheet: Sheet, rolled: dict[str, Thrown]) -> Sheet:
    totals = {name: thrown.total for name, thrown in rolled.items()}
    purse = coins("gp", totals.pop("gold"))
    return replace(sheet, **totals, exceptional=None, items=(purse,))  # type: ignore[arg-type]
