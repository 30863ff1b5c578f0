from fractions import Fraction
from typing import NamedTuple

from django import template

from campaign.core.text import bidi_isolate, capitalized
from campaign.models import Character, Member
from campaign.sheets.sheet import Sheet, strength_text
from jumps.dice.attempts import Offer, offered_by
from jumps.dice.forms import offer_code, unseen_for
from jumps.dice.odds import odds_of

register = template.Library()
MOST_SIDES_AT_A_GLANCE = 200  # a sheet has many rolls, so larger ones wait until they are chosen


class Chip(NamedTuple):
    code: str
    name: str
    figure: str
    chance: str


class ChipGroups(NamedTuple):
    scores: list[Chip]
    saves: list[Chip]
    rolls: list[Chip]


def _chip(sheet: Sheet, offer: Offer) -> Chip:
    attempt, line = offer
    is_quick = sum(dice.sides_in_all for dice in set(line.rolls)) <= MOST_SIDES_AT_A_GLANCE
    name, figure = attempt.check.capitalize(), str(line.rolls[0].target)
    if own := sheet.roll_named(attempt.named):
        name = bidi_isolate(capitalized(own.name.removeprefix("Save vs ")))
        is_plain = own.is_a_save and str(line) == f"1d20>={figure}"
        figure = figure if is_plain else own.dice
    elif attempt.is_blank_on(sheet):
        figure = "–"
    elif attempt.check == "strength":
        figure = strength_text(sheet.strength, sheet.exceptional)
    return Chip(offer_code(offer), name, figure, odds_of(line).percents if is_quick else "")


@register.filter
def chips(sheet: Sheet) -> ChipGroups:
    groups = ChipGroups([], [], [])
    for offer in offered_by(sheet):
        if own := sheet.roll_named(offer.attempt.named):
            group = groups.saves if own.is_a_save else groups.rolls
        else:
            group = groups.saves if offer.attempt.check == "save" else groups.scores
        # One of the five saves is the plain one too, so that would be shown twice.
        if offer.attempt.check != "save" or sum(r.is_a_save for r in sheet.rolls) < 5:
            group.append(_chip(sheet, offer))
    return groups


@register.filter
def own_rolls(member: Member) -> list[tuple[str, str, bool]]:
    """A GM's buttons: the name of each, what it types, and whether it is secret."""
    rolls = member.own_rolls if member.is_gm else ()
    return [(roll.name, f"{roll.line()} # {roll.name}", roll.is_unseen) for roll in rolls]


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


register.filter("unseen", unseen_for)
