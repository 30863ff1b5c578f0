"""The party taken together: who is in it, its move and its worth."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q

from campaign.core.text import list_names
from campaign.log import visibility
from campaign.models import Character, Item, Member
from campaign.sheets.sheet import STORAGE_ROLES
from campaign.treasure.coins import worth

ROLE_ORDER = list(Character.Role.values)


class Pace(NamedTuple):
    move: Decimal
    set_by: list[Character]  # empty if everyone moves alike

    @property
    def names(self) -> str:
        return list_names(self.set_by, most=3)


def pace_of(moves: Iterable[tuple[Character, Decimal]]) -> Pace | None:
    """The party moves as its slowest member does."""
    party = [(character, move) for character, move in moves if character.is_in_the_party]
    if not party:
        return None
    least = min(move for _, move in party)
    slowest = [character for character, move in party if move == least]
    return Pace(least, slowest if len(slowest) < len(party) else [])


def worth_of(characters: Sequence[Character]) -> dict[int, Decimal]:
    """What each character's treasure is worth, by primary key, in one query."""
    valued = Item.objects.filter(Q(gp_each__gt=0) | ~Q(denomination=""), character__in=characters)
    items = defaultdict(list)
    for row in valued:
        items[row.character_id].append(row.value())
    return {character.pk: worth(items[character.pk]) for character in characters}


def roster_of(member: Member) -> list[Character]:
    """A player's own come first; then the rest by role, as they were added."""

    def place(character: Character) -> tuple[bool, int, int]:
        is_own = character.owner_id == member.pk
        return not is_own, ROLE_ORDER.index(character.role), character.pk

    return sorted(visibility.characters(member), key=place)


def own_sheet_ref(member: Member) -> str | None:
    """The ref of their first adventurer, or else of whoever else they play. Every page asks."""
    own = member.characters.filter(status=Character.Status.ACTIVE).values_list("role", "pk", "ref")
    played = [
        (ROLE_ORDER.index(role), pk, ref) for role, pk, ref in own if role not in STORAGE_ROLES
    ]
    return min(played)[-1] if played else None


def party_of(member: Member) -> list[Character]:
    return [character for character in roster_of(member) if not character.is_stash]
