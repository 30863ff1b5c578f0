from fractions import Fraction
from typing import NamedTuple

from django import template

from campaign.models import Character, Member
from campaign.sheets.sheet import Sheet, strength_text
from jumps.dice.attempts import Offer, offered_by
from jumps.dice.chances import chance_of
from jumps.dice.forms import offer_code
from jumps.rules.odds import percent

register = template.Library()
MOST_SIDES_AT_A_GLANCE = 200  # a sheet has many rolls, so larger ones wait until they are chosen


class Chip(NamedTuple):
    code: str
    name: str
    figure: str
    chance: str
    is_named: bool


def _chip(sheet: Sheet, offer: Offer) -> Chip:
    attempt, dice = offer
    chance = chance_of(dice) if dice.sides_in_all <= MOST_SIDES_AT_A_GLANCE else None
    if attempt.named:
        figure = next(roll.dice for roll in sheet.rolls if roll.name == attempt.named)
    elif attempt.is_blank_on(sheet):
        figure = "–"
    elif attempt.check == "strength":
        figure = strength_text(sheet.strength, sheet.exceptional)
    else:
        figure = str(dice.target)
    name = str(attempt) if attempt.named else attempt.check.capitalize()
    shown = "" if chance is None else percent(chance)
    return Chip(offer_code(offer), name, figure, shown, bool(attempt.named))


@register.filter
def chips(sheet: Sheet) -> list[Chip]:
    return [_chip(sheet, offer) for offer in offered_by(sheet)]


@register.simple_tag
def common_dice() -> list[str]:
    return ["d4", "d6", "2d6", "3d6", "d8", "d10", "d12", "d20", "d%"]


@register.filter
def rolls_for(member: Member, character: Character | None) -> bool:
    """Whether the dice box on this character's pages rolls for them."""
    if not (character and character.is_active) or character.is_stash:
        return False
    return character.owner_id == member.pk or (member.is_gm and character.owner_id is None)


@register.filter
def in_hundredths(chance: Fraction | str) -> int:
    return round(Fraction(chance) * 100)


@register.filter
def unseen(member: Member) -> str:
    """What this member's roll is called if only GMs see its result."""
    return "secret" if member.is_gm else "blind"
