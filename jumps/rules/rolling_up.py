"""Rolling up a character: each score in order, and then the gold."""

from dataclasses import replace

from campaign.rules import catalog
from campaign.rules.notation import parse_notation
from campaign.rules.sheet import ABILITIES, Sheet
from jumps.rules.roll import Faces
from jumps.rules.throwing import Thrown, throw

GOLD_DICE = "3d6x10"


def roll_up(score_dice: str, faces: Faces) -> dict[str, Thrown]:
    dice = dict.fromkeys(ABILITIES, score_dice) | {"gold": GOLD_DICE}
    return {name: throw(parse_notation(text), faces) for name, text in dice.items()}


def as_rolled(sheet: Sheet, rolled: dict[str, Thrown]) -> Sheet:
    totals = {name: thrown.total for name, thrown in rolled.items()}
    purse = catalog.coins("gp", totals.pop("gold"))
    return replace(sheet, **totals, exceptional=None, items=(purse,))  # type: ignore[arg-type]
