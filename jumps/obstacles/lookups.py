"""The obstacles that a member may see, and where characters and gear are at one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import cast

from django.db.models import Max, Q, QuerySet
from django.shortcuts import get_object_or_404

from campaign.log import visibility
from campaign.log.events import SealLifted
from campaign.models import Character, Item, Member
from campaign.models.history import Topic
from campaign.nights.events import NightStarted
from campaign.party.roster import in_play
from jumps.clock.events import DaysPassed
from jumps.jump.events import JumpRolled
from jumps.models import Jump, Move, Obstacle
from jumps.obstacles.events import ObstacleMade
from jumps.obstacles.places import PLACES, SIDES, Place, Position


def position_of(obstacle: Obstacle, character: Character) -> Position:
    latest = obstacle.moves.filter(character=character).exclude(place="").order_by("pk").last()
    return latest.position if latest else Position()


def where_is(obstacle: Obstacle, character: Character) -> str:
    return obstacle.kind.where(position_of(obstacle, character).place)


def latest_among(moves: QuerySet[Move]) -> dict[int, Move]:
    """The latest that led somewhere, for each character who has one."""
    placed = moves.exclude(place="").values("character")
    latest = placed.annotate(latest=Max("pk")).values("latest")
    return {move.character_id: move for move in Move.objects.filter(pk__in=latest)}


def latest_moves(obstacle: Obstacle, before: int | None = None) -> dict[int, Move]:
    """The latest move of each character that has made one, perhaps `before` a crossing."""
    moves = obstacle.moves.all()
    return latest_among(moves if before is None else moves.filter(crossing__lt=before))


def party_positions(member: Member, obstacle: Obstacle) -> dict[Character, Position]:
    """Where each character is: everyone in play, and anyone else who has been here."""
    moves = latest_moves(obstacle)
    return {
        character: moves[character.pk].position if character.pk in moves else Position()
        for character in in_play(member, also=moves)
    }


def is_behind_them(member: Member, obstacle: Obstacle) -> bool:
    """Whether a game night has started, or a day has passed, since anyone went on with it."""
    there = Q(obstacle=obstacle.ref) & ~Q(topic=Topic.SHEET)  # picking gear up is no crossing
    marks = there | Q(kind__in=[NightStarted.kind, DaysPassed.kind])
    entries = visibility.entries(member).filter(marks).order_by("seq")
    return entries.values_list("obstacle", flat=True).last() != obstacle.ref


def present_at(character: Character) -> tuple[Obstacle, Position] | None:
    """The obstacle in play that they are stuck in, or else that they last moved at or came to."""
    campaign = character.campaign
    shown = {each.pk: each for each in campaign.obstacles.filter(closed=False, draft=False)}
    if not shown:
        return None
    moves = character.moves.filter(obstacle__in=shown).exclude(place="")
    last = moves.values("obstacle").annotate(last=Max("pk")).values("last")
    latest = {move.obstacle_id: move for move in Move.objects.filter(pk__in=last)}
    made = campaign.entries.filter(
        obstacle__in=[each.ref for each in shown.values()], kind=ObstacleMade.kind
    )
    shown_at = dict(made.values_list("obstacle", "seq"))

    def claim(obstacle: Obstacle) -> tuple[bool, int]:
        if move := latest.get(obstacle.pk):
            return not move.position.is_on_a_side, move.seq
        return False, shown_at.get(obstacle.ref, 0)

    obstacle = max(shown.values(), key=claim)
    return obstacle, latest[obstacle.pk].position if obstacle.pk in latest else Position()


def has_moved(obstacle: Obstacle, character: Character, seen: int | None) -> bool:
    """Whether they have moved since a page was drawn at revision `seen`. The API gives none."""
    return seen is not None and obstacle.moves.filter(character=character, seq__gt=seen).exists()


def is_put_off(jump: Jump, character: Character) -> bool:
    """A secret try does nothing until it is revealed, to anyone whom players could then see."""
    if jump.seal_id is None or character.is_hidden:
        return False
    if character.seal_id is None:
        return True
    entries = jump.campaign.entries
    rolled_at = entries.filter(roll_ref=jump.ref, kind=JumpRolled.kind).values("seq")
    reveals = entries.filter(character=character.ref, kind=SealLifted.kind, roll_ref="")
    return not reveals.filter(seq__gt=rolled_at).exists()


def awaits_reveal(jump: Jump, character: Character) -> bool:
    return jump.is_secret and is_put_off(jump, character)


def gear_at(member: Member, obstacle: Obstacle) -> QuerySet[Item]:
    items = Item.objects.filter(left_at=obstacle.ref, character__campaign=member.campaign_id)
    return visibility.only_visible(member, items, "character__seal").prefetch_related("character")


def places_in_words(
    obstacle: Obstacle, party: Mapping[Character, Position], gear: Iterable[Item] = ()
) -> dict[str, str]:
    """Who and what is in each place that is not empty."""
    names: dict[Place, list[str]] = {place: [] for place in PLACES}
    for character, position in party.items():
        marks = {
            "roped": position.is_on_the_rope,
            "down": character.is_down,
            "hidden": character.is_hidden,
            "away": character.is_away,
        }
        marks[character.status] = not character.is_active
        remark = ", ".join(word for word, holds in marks.items() if holds)
        names[position.place].append(f"{character} ({remark})" if remark else str(character))
    for item in gear:
        names[cast(Place, item.left_place)].append(f"{item.character}'s {item.in_words}")
    where = obstacle.kind.where
    return {where(place).capitalize(): ", ".join(there) for place, there in names.items() if there}


def left_behind(member: Member, obstacle: Obstacle) -> dict[str, str]:
    """All gear that lies here, and everyone who is not on the side where most of the party is."""
    party = party_positions(member, obstacle)
    sides = Counter(p.place for who, p in party.items() if p.is_on_a_side and who.is_in_the_party)
    together = max(SIDES[::-1], key=sides.__getitem__)
    apart = {
        character: position
        for character, position in party.items()
        if position.place != together and (character.is_in_the_party or not position.is_on_a_side)
    }
    return places_in_words(obstacle, apart, gear_at(member, obstacle))


def visible_obstacles(member: Member) -> QuerySet[Obstacle]:
    found = member.campaign.obstacles.select_related("gap_seal", "approved_by")
    return found if member.is_gm else found.filter(draft=False)


def obstacle_or_404(member: Member, ref: str) -> Obstacle:
    return get_object_or_404(visible_obstacles(member), ref=ref)
