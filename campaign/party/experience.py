"""Giving experience: the same to each, or a total that is split by shares."""

from collections.abc import Iterable, Sequence
from copy import copy
from fractions import Fraction
from typing import NamedTuple

from campaign.core.errors import Refused
from campaign.core.locking import acting
from campaign.log import visibility
from campaign.log.services import record
from campaign.models import Character, Member
from campaign.sheets.events import NextLevelReached
from campaign.sheets.services import recording_change
from campaign.sheets.sheet import MOST_EXPERIENCE, reaches_next_level


class Portion(NamedTuple):
    character: Character
    share: int
    bonus: int = 0  # in percent

    @property
    def points(self) -> int:
        return int(self.share * Fraction(100 + self.bonus, 100))

    @property
    def after(self) -> int:
        return (self.character.xp or 0) + self.points

    @property
    def brings_next_level(self) -> bool:
        is_enough = reaches_next_level(self.after, self.character.next_level_xp)
        return is_enough and not self.character.has_reached_next_level


def shares_of(character: Character) -> Fraction:
    """Of treasure and of experience."""
    if character.is_storage:
        return Fraction(0)
    return Fraction(1, 2) if character.role == Character.Role.HIRELING else Fraction(1)


def _split(total: int, characters: Sequence[Character]) -> list[Portion]:
    """It rounds toward zero, so that the same total with a minus takes an award back."""
    if not (all_shares := sum(map(shares_of, characters))):
        raise Refused("A pack animal has no share of experience.")
    return [
        Portion(each, int(total * shares_of(each) / all_shares), each.xp_bonus or 0)
        for each in characters
    ]


def portions(characters: Sequence[Character], *, each: int = 0, total: int = 0) -> list[Portion]:
    """What an award would give. Bonuses apply only to a total."""
    found = _split(total, characters) if total else [Portion(c, each) for c in characters]
    for portion in found:
        who = portion.character
        if who.is_stash:
            raise Refused(f"{who} is a stash, and gains no experience.")
        if portion.after < 0:
            raise Refused(f"{who} has only {who.xp or 0:,} experience, not {-portion.points:,}.")
        if portion.after > MOST_EXPERIENCE:
            raise Refused(f"{who} can have at most {MOST_EXPERIENCE:,} experience.")
    return found


def award_experience(
    member: Member, *, characters: Iterable[Character], each: int = 0, total: int = 0
) -> list[Portion]:
    with acting(member, as_gm=True) as gm:
        chosen = visibility.characters(gm).filter(pk__in=[c.pk for c in characters]).order_by("pk")
        given = portions(list(chosen), each=each, total=total)
        for portion in (portion for portion in given if portion.points):
            with recording_change(gm, copy(portion.character)) as edit:
                edit.character.xp = portion.after
                edit.notes["action"] = "awarded"
        for portion in (portion for portion in given if portion.brings_next_level):
            who = portion.character
            record(gm, NextLevelReached(character=who.mention, xp=portion.after), seal=who.seal)
        return given
