"""A campaign's rule, party, rolls and obstacles, as a member may see them."""

from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from campaign import visibility
from campaign.models import Campaign, Character, Member, User
from campaign.rules.sheet import STORAGE_ROLES
from jumps.models import (
    Awaited,
    Call,
    InstantRoll,
    Jump,
    Obstacle,
    RequestedRoll,
    Roll,
    RuleVersion,
)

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


def own_sheet(member: Member) -> str | None:
    """The ref of their first adventurer, or else of whoever else they play. Every page asks."""
    own = member.characters.filter(status=Character.Status.ACTIVE).values_list("role", "pk", "ref")
    played = [
        (ROLE_ORDER.index(role), pk, ref) for role, pk, ref in own if role not in STORAGE_ROLES
    ]
    return min(played)[-1] if played else None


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


def requests_waiting_on(user: User) -> QuerySet[Jump]:
    running = user.seats.active().filter(is_gm=True).values("campaign")
    return Jump.objects.filter(status=Jump.Status.PENDING, campaign__in=running)


def unanswered(calls: QuerySet[Call]) -> QuerySet[Call]:
    """A call lasts until the roll, but waits on nobody while their request waits on the GM."""
    asked = Jump.objects.filter(
        obstacle=OuterRef("obstacle"),
        character=OuterRef("character"),
        status=Jump.Status.PENDING,
        seal=None,
    )
    return calls.filter(~Exists(asked))


def calls_waiting_on(user: User) -> QuerySet[Call]:
    own = Call.objects.filter(character__owner__in=user.seats.active())
    return unanswered(own)


def rolls_waiting_on(user: User) -> QuerySet[Awaited]:
    return Awaited.objects.filter(character__owner__in=user.seats.active())


def count_waiting_on(user: User) -> int:
    """Every page asks, and seldom is anyone called on."""
    own = Character.objects.filter(owner__user=user, owner__left_at=None)
    is_called = own.filter(Q(calls__isnull=False) | Q(awaited__isnull=False)).exists()
    called = calls_waiting_on(user).count() + rolls_waiting_on(user).count() if is_called else 0
    return requests_waiting_on(user).count() + called
