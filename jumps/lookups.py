"""Jumps and obstacles as a member may see them."""

from typing import Any

from django.db import connection
from django.db.models import QuerySet

from campaign import visibility
from campaign.models import Member, Seal, User
from jumps.models import Call, Jump, Obstacle

_COUNT_WAITING = """SELECT (
    SELECT COUNT(*) FROM campaign_member seat JOIN jumps_jump jump USING (campaign_id)
    WHERE seat.user_id = %s AND seat.is_gm AND jump.status = 'pending'
) + (
    SELECT COUNT(*) FROM campaign_member seat
    JOIN campaign_character own ON own.owner_id = seat.id
    JOIN jumps_call called ON called.character_id = own.id
    WHERE seat.user_id = %s AND seat.left_at IS NULL
)"""


def jumps(member: Member) -> QuerySet[Jump]:
    return visibility.only_visible(
        member, member.campaign.jumps.select_related("character", "obstacle", "entry")
    )


def in_campaign(member: Member, found: QuerySet[Jump]) -> list[Jump]:
    """With the campaign, which is already loaded, and the seals, which most jumps lack."""
    jumps = list(found)
    sealed: list[tuple[Any, str]] = []
    for jump in jumps:
        jump.character.campaign = member.campaign
        holders = [(jump, "seal"), (jump.character, "seal"), (jump.obstacle, "gap_seal")]
        holders += [(jump.entry, "seal"), (jump.entry, "gap_seal")]
        sealed += [(row, name) for row, name in holders if getattr(row, f"{name}_id", None)]
    seals = (
        Seal.objects.in_bulk({getattr(row, f"{name}_id") for row, name in sealed}) if sealed else {}
    )
    for row, name in sealed:
        setattr(row, name, seals[getattr(row, f"{name}_id")])
    return jumps


def obstacles(member: Member) -> QuerySet[Obstacle]:
    return member.campaign.obstacles.select_related("gap_seal")


def requests_waiting_on(user: User) -> QuerySet[Jump]:
    return Jump.objects.filter(
        status=Jump.Status.PENDING, campaign__members__user=user, campaign__members__is_gm=True
    )


def calls_waiting_on(user: User) -> QuerySet[Call]:
    return Call.objects.filter(character__owner__user=user, character__owner__left_at=None)


def count_waiting_on(user: User) -> int:
    """The length of those two. Every page asks, and the ORM takes 2 ms just to word it."""
    with connection.cursor() as cursor:
        cursor.execute(_COUNT_WAITING, [user.pk] * 2)
        return int(cursor.fetchone()[0])
