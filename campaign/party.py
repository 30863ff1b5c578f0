"""The party taken together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q

from campaign import wording
from campaign.models import Character, Item
from campaign.rules.treasure import worth


class Pace(NamedTuple):
    move: Decimal
    set_by: list[Character]  # empty if everyone moves alike

    @property
    def names(self) -> str:
        return wording.names(self.set_by, most=3)


def pace_of(moves: Iterable[tuple[Character, Decimal]]) -> Pace | None:
    """The party moves as its slowest member does."""
    party = [(character, move) for character, move in moves if character.is_in_the_party]
    if not party:
        return None
    least = min(move for _, move in party)
    slowest = [character for character, move in party if move == least]
    return Pace(least, slowest if len(slowest) < len(party) else [])


def worth_of(characters: Sequence[Character]) -> dict[int, Decimal]:
    """By primary key, in one query."""
    valued = Item.objects.filter(Q(gp_each__gt=0) | ~Q(denomination=""), character__in=characters)
    items = defaultdict(list)
    for row in valued:
        items[row.character_id].append(row.value())
    return {character.pk: worth(items[character.pk]) for character in characters}
