"""Jumps and obstacles as a member may see them."""

from collections.abc import Iterator

from django.db.models import QuerySet

from campaign import visibility
from campaign.models import Member, User
from jumps.models import Call, Jump, Obstacle


def jumps(member: Member) -> QuerySet[Jump]:
    related = ("character__seal", "seal", "obstacle__gap_seal", "entry__seal", "entry__gap_seal")
    return visibility.only_visible(member, member.campaign.jumps.select_related(*related))


def in_campaign(member: Member, found: QuerySet[Jump]) -> Iterator[Jump]:
    """Hand each jump's character the campaign that is already loaded."""
    for jump in found:
        jump.character.campaign = member.campaign
        yield jump


def obstacles(member: Member) -> QuerySet[Obstacle]:
    return member.campaign.obstacles.select_related("gap_seal")


def requests_waiting_on(user: User) -> QuerySet[Jump]:
    return Jump.objects.filter(
        status=Jump.Status.PENDING, campaign__members__user=user, campaign__members__is_gm=True
    )


def calls_waiting_on(user: User) -> QuerySet[Call]:
    return Call.objects.filter(character__owner__user=user, character__owner__left_at=None)


def count_waiting_on(user: User) -> int:
    return requests_waiting_on(user).count() + calls_waiting_on(user).count()
