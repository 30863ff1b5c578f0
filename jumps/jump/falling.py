"""The dice for a fall or a bad landing, and their risk. `consequences.py` applies the result."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from campaign.core.dice.notation import Notation, Pool
from campaign.core.dice.reading import parse_notation
from campaign.core.errors import Refused, quoted
from campaign.core.value_types import NAME_LENGTH, Word
from campaign.sheets.jump_dice import Dice
from campaign.sheets.sheet import Sheet
from jumps.dice.chances import MOST_SIDES_IN_ALL, can_be_counted, chance_of
from jumps.dice.throwing import throw
from jumps.rules.check_plan import AnyPlan
from jumps.rules.odds import Odds
from jumps.rules.resolving import Die, Faces, Purpose, Resolution

FEET_FOR_EACH_DIE = 10
MOST_FALL_DICE = 20


@lru_cache(maxsize=256)
def fall_notation(text: str) -> Notation:
    """Dice with no target, or a plain number."""
    if re.fullmatch("[0-9]{1,3}", text):
        return Notation((), int(text))
    try:
        dice = parse_notation(text)
    except Refused:
        advice = "Give up to 100 dice, such as 3d6+2, or a number up to 999, such as 0."
        raise Refused(f"{quoted(text)} is not the damage for a fall. {advice}") from None
    if dice.comparison:
        raise Refused("Dice for a fall have no target. For example: 3d6+2")
    if dice.sides_in_all > MOST_SIDES_IN_ALL:
        raise Refused(f"Dice for a fall can have {MOST_SIDES_IN_ALL} sides in all, as 100d6 has.")
    if not can_be_counted([dice]):
        raise Refused("These dice are multiplied in too many ways to give the risk of a fall.")
    return dice


def as_recorded(text: str) -> str:
    if not text:
        return ""
    dice = fall_notation(text)
    if len(recorded := str(dice if dice.pools else dice.bonus)) > NAME_LENGTH:
        raise Refused(f"Written in full, these dice are over {NAME_LENGTH} characters long.")
    return recorded


FallDice = Annotated[Word, AfterValidator(as_recorded)]


def dice_for_a_fall(depth: Decimal | None) -> str:
    """Blank if it is too short to do any damage."""
    count = min(int((depth or 0) // FEET_FOR_EACH_DIE), MOST_FALL_DICE)
    return f"{count}d6" if count else ""


@dataclass(frozen=True, slots=True)
class Stakes:
    """What a try's damage depends on, beyond its plan."""

    fall: str = ""
    is_roped: bool = False
    has_passenger: bool = False


NO_STAKES = Stakes()


class Landed(NamedTuple):
    roll: Resolution  # with the dice for the damage after its own
    hurt: tuple[int, ...]  # the jumper's damage and any passenger's; empty if none was rolled


def _landing_notation(dice: Dice) -> Notation:
    """Hit points are whole, so a fraction in a rule's bonus is lost."""
    pools = (Pool(dice.count, dice.sides, dice.count),) if dice.count else ()
    return Notation(pools, floor(dice.bonus))


def with_damage(roll: Resolution, plan: AnyPlan, stakes: Stakes, faces: Faces) -> Landed:
    dice, hurt = list(roll.dice), []

    def damage(notation: Notation, purpose: Purpose) -> int:
        thrown = throw(notation, lambda sides, _: faces(sides, purpose))
        dice.extend(Die(die.sides, die.face, purpose) for die in thrown.dice)
        return max(thrown.total, 0)

    if roll.damage is not None and plan.landing:
        notation, hurt = _landing_notation(plan.landing.damage), [int(roll.damage)]
    elif roll.outcome == "fell" and stakes.fall and not stakes.is_roped:
        notation = fall_notation(stakes.fall)
        hurt = [damage(notation, "fall")]
    if hurt and stakes.has_passenger:
        hurt.append(damage(notation, "passenger"))
    return Landed(replace(roll, dice=tuple(dice)), tuple(hurt))


@lru_cache(maxsize=1024)
def _chance_of_at_least(notation: Notation, damage: int) -> Fraction:
    chance = chance_of(replace(notation, comparison=">=", target=damage))
    assert chance is not None  # falls and landings are both within the limit
    return chance


def chance_of_zero_hp(
    sheet: Sheet, plan: AnyPlan, gap: Decimal, odds: Odds, stakes: Stakes
) -> Fraction | None:
    """The chance that damage leaves them with no hit points. None if the sheet has none."""
    hit_points = sheet.max_hp if sheet.hp is None else sheet.hp
    if hit_points is None:
        return None
    enough, risk = max(hit_points, 1), Fraction(0)
    if stakes.fall and not stakes.is_roped:
        risk += odds.fell * _chance_of_at_least(fall_notation(stakes.fall), enough)
    if (landing := plan.landing) and gap >= landing.hurts_from:
        in_a_heap = odds.cleared * Fraction(20 - min(landing.safe_on, 20), 20)
        risk += in_a_heap * _chance_of_at_least(_landing_notation(landing.damage), enough)
    return risk
