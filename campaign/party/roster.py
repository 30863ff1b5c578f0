"""Who is in play. Whatever lists or selects characters asks here, and gets one order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q

from campaign.core.text import list_names
from campaign.log import visibility
from campaign.models import Character, Item, Member
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import STORAGE_ROLES
from campaign.treasure.coins import worth

ROLE_ORDER = list(Character.Role.values)
ACTIVE = Q(status=Character.Status.ACTIVE)
HERE = ACTIVE & Q(present=True)
CLEARED = Q(role=Character.Role.CREATURE, owner=None, status=Character.Status.RETIRED)
STASH = Q(role=Character.Role.STASH)


def _listed(member: Member, wanted: Q) -> list[Character]:
    return _in_order(visibility.characters(member).filter(wanted))


def _in_order(rows: Iterable[Character]) -> list[Character]:
    return sorted(rows, key=lambda character: (ROLE_ORDER.index(character.role), character.pk))


def in_play(member: Member, also: Collection[int] = ()) -> list[Character]:
    """Everyone who is here, and `also` those with these primary keys, unless they were cleared."""
    return _listed(member, (HERE | Q(pk__in=also) & ~CLEARED) & ~STASH)


def at_the_table(member: Member) -> list[Character]:
    """Everyone who is here, and a player's own who are away. Their owners are not read."""
    wanted = HERE if member.is_gm else ACTIVE & (Q(present=True) | Q(owner=member.pk))
    rows = member.campaign.characters.select_related("seal").filter(wanted & ~STASH)
    return _in_order(each for each in rows if visibility.sees_behind(member, each.seal))


def here_or_away(member: Member) -> list[Character]:
    return _listed(member, ACTIVE & ~STASH)


def pickable(member: Member) -> list[Character]:
    """Only a GM can pick someone who is away."""
    return here_or_away(member) if member.is_gm else in_play(member)


def recipients(member: Member, giver: Character) -> list[Character]:
    """Whoever could be handed something, with the away last."""
    others = [each for each in _listed(member, ACTIVE) if each != giver]
    return sorted(others, key=lambda character: character.is_away)


def gone(member: Member) -> list[Character]:
    return _listed(member, ~ACTIVE & ~STASH)


def ever_played(member: Member) -> list[Character]:
    return _listed(member, ~STASH)


def stores(member: Member) -> list[Character]:
    """Stashes, and the dead whose things may still be lying there."""
    is_left = Q(role=Character.Role.ANIMAL) | Q(shared=True)
    return _listed(member, STASH | Q(status=Character.Status.DEAD) & is_left)


def own_sheet_ref(member: Member) -> str | None:
    """That of their first adventurer who is here, or else of whoever else they play."""
    own = member.characters.filter(ACTIVE).exclude(role__in=STORAGE_ROLES)
    first = min(own, key=lambda c: (c.is_away, ROLE_ORDER.index(c.role), c.pk), default=None)
    return first.ref if first else None


class Pace(NamedTuple):
    move: Decimal
    set_by: list[Character]  # empty if everyone moves alike

    @property
    def names(self) -> str:
        return list_names(self.set_by, most=3)


def pace_of(moves: Iterable[tuple[Character, Decimal]]) -> Pace | None:
    """The party moves as its slowest member does, of those who are on their feet."""
    party = [(character, move) for character, move in moves if character.is_on_the_march]
    if not party:
        return None
    least = min(move for _, move in party)
    slowest = [character for character, move in party if move == least]
    return Pace(least, slowest if len(slowest) < len(party) else [])


class March(NamedTuple):
    """How some characters move under their loads."""

    jumpers: dict[Character, Jumper]
    moves: dict[Character, Decimal]
    pace: Pace | None

    @classmethod
    def of(cls, characters: Iterable[Character]) -> "March":
        jumpers = {character: character.jumper() for character in characters}
        moves = {character: jumper.move for character, jumper in jumpers.items()}
        return cls(jumpers, moves, pace_of(moves.items()))


def worth_of(characters: Sequence[Character]) -> dict[int, Decimal]:
    """What each character's treasure is worth, by primary key, in one query."""
    valued = Item.objects.filter(Q(gp_each__gt=0) | ~Q(denomination=""), character__in=characters)
    items = defaultdict(list)
    for row in valued:
        items[row.character_id].append(row.value())
    return {character.pk: worth(items[character.pk]) for character in characters}
