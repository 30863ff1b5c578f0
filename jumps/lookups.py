"""A campaign's rule, party, rolls and obstacles, as a member may see them."""

from typing import TypeVar

from django.db.models import Exists, Max, OuterRef, QuerySet

from campaign import visibility
from campaign.models import Campaign, Character, Item, Member, User
from jumps.models import (
    Awaited,
    Call,
    InstantRoll,
    Jump,
    Move,
    Obstacle,
    RequestedRoll,
    Roll,
    RuleVersion,
)
from jumps.rules.places import Position

Row = TypeVar("Row", bound=Roll)
Request = TypeVar("Request", bound=RequestedRoll)
ROLE_ORDER = list(Character.Role.values)


def version_in_force(campaign: Campaign) -> RuleVersion:
    return campaign.rule_versions.latest()


def roster(member: Member) -> list[Character]:
    """A player's own come first; then the rest by role, as they were added."""

    def place(character: Character) -> tuple[bool, int, int]:
        is_own = character.owner_id == member.pk
        return not is_own, ROLE_ORDER.index(character.role), character.pk

    return sorted(visibility.characters(member), key=place)


def party(member: Member) -> list[Character]:
    return [character for character in roster(member) if not character.is_stash]


def rolls(member: Member, model: type[Row]) -> QuerySet[Row]:
    found = model._default_manager.filter(campaign=member.campaign_id)
    return visibility.only_visible(member, found.select_related(*model.RELATED))


def jumps(member: Member) -> QuerySet[Jump]:
    return rolls(member, Jump)


def instant_rolls(member: Member) -> QuerySet[InstantRoll]:
    return rolls(member, InstantRoll)


def obstacles(member: Member) -> QuerySet[Obstacle]:
    found = member.campaign.obstacles.select_related("gap_seal", "approved_by")
    return found if member.is_gm else found.filter(draft=False)


def position(obstacle: Obstacle, character: Character) -> Position:
    latest = obstacle.moves.filter(character=character).exclude(place="").order_by("pk").last()
    return latest.position if latest else Position()


def latest_moves(obstacle: Obstacle, before: int | None = None) -> dict[int, Move]:
    """The latest move of each character that has made one, perhaps `before` a crossing."""
    moves = obstacle.moves.exclude(place="")
    moves = moves if before is None else moves.filter(crossing__lt=before)
    latest = moves.values("character").annotate(latest=Max("pk")).values("latest")
    return {move.character_id: move for move in Move.objects.filter(pk__in=latest)}


def positions(
    member: Member, obstacle: Obstacle, before: int | None = None
) -> dict[Character, Position]:
    """Of everyone in play, and anyone else who has been here."""
    moves = latest_moves(obstacle, before)
    return {
        character: moves[character.pk].position if character.pk in moves else Position()
        for character in party(member)
        if character.is_active or character.pk in moves
    }


def present_at(character: Character) -> tuple[Obstacle, Position] | None:
    """The newest obstacle in play, unless they have yet to get out of an older one."""
    in_play = character.campaign.obstacles.filter(closed=False, draft=False).order_by("-pk")
    if not (obstacles := list(in_play)):
        return None
    moves = character.moves.filter(obstacle__in=obstacles).exclude(place="")
    latest = Move.objects.filter(
        pk__in=moves.values("obstacle").annotate(last=Max("pk")).values("last")
    )
    at = {move.obstacle_id: move.position for move in latest}
    stuck = (each for each in obstacles if each.pk in at and not at[each.pk].is_on_a_side)
    obstacle = next(stuck, obstacles[0])
    return obstacle, at.get(obstacle.pk, Position())


def has_moved(obstacle: Obstacle, character: Character, seen: int | None) -> bool:
    """Since a page was drawn at that revision of the campaign. A program need not give one."""
    return seen is not None and obstacle.moves.filter(character=character, seq__gt=seen).exists()


def gear_at(member: Member, obstacle: Obstacle) -> QuerySet[Item]:
    items = Item.objects.filter(left_at=obstacle.ref, character__campaign=member.campaign_id)
    return visibility.only_visible(member, items, "character__seal").prefetch_related("character")


def requests_waiting_on(user: User) -> QuerySet[Jump]:
    return Jump.objects.filter(
        status=Jump.Status.PENDING, campaign__members__user=user, campaign__members__is_gm=True
    )


def unanswered(calls: QuerySet[Call]) -> QuerySet[Call]:
    """A call lasts until the roll, but waits on nobody while their request waits on the GM."""
    if not calls.exists():  # every page asks, and there are seldom any
        return calls.none()
    asked = Jump.objects.filter(
        obstacle=OuterRef("obstacle"),
        character=OuterRef("character"),
        status=Jump.Status.PENDING,
        seal=None,
    )
    return calls.filter(~Exists(asked))


def calls_waiting_on(user: User) -> QuerySet[Call]:
    own = Call.objects.filter(character__owner__user=user, character__owner__left_at=None)
    return unanswered(own)


def rolls_waiting_on(user: User) -> QuerySet[Awaited]:
    return Awaited.objects.filter(character__owner__user=user, character__owner__left_at=None)


def count_waiting_on(user: User) -> int:
    waiting = (requests_waiting_on, calls_waiting_on, rolls_waiting_on)
    return sum(rows(user).count() for rows in waiting)
