"""A campaign's rule, jumps and obstacles, as a member may see them."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Model, QuerySet

from campaign import visibility
from campaign.models import Campaign, Member, Seal, User
from campaign.models.prepared import prepared
from jumps.models import Call, Channel, Jump, Obstacle, RuleVersion

_version = prepared(lambda pk: RuleVersion.objects.filter(campaign=pk).order_by("-number")[:1])
_webhook = prepared(lambda pk: Channel.objects.filter(campaign=pk, member=None))
# Every page shows this count, so it is one query.
_COUNT_WAITING = """SELECT (
    SELECT COUNT(*) FROM campaign_member seat JOIN jumps_jump jump USING (campaign_id)
    WHERE seat.user_id = %s AND seat.is_gm AND jump.status = 'pending'
) + (
    SELECT COUNT(*) FROM campaign_member seat
    JOIN campaign_character own ON own.owner_id = seat.id
    JOIN jumps_call called ON called.character_id = own.id
    WHERE seat.user_id = %s AND seat.left_at IS NULL
)"""


def version_in_force(campaign: Campaign) -> RuleVersion:
    return _version(campaign.pk)[0]


def webhook(member: Member) -> Channel | None:
    return next(iter(_webhook(member.campaign_id)), None) if member.is_gm else None


def jumps(member: Member) -> QuerySet[Jump]:
    return visibility.only_visible(
        member, member.campaign.jumps.select_related("character", "obstacle", "entry")
    )


def add_seals(rows: Iterable[Model | None]) -> None:
    """Most rows have no seal, so this is mostly no query, and cheaper than a join."""
    sealed = [
        (row, name, pk)
        for row in rows
        for name in ("seal", "gap_seal")
        if (pk := getattr(row, f"{name}_id", None))
    ]
    seals = Seal.objects.in_bulk({pk for *_, pk in sealed})
    for row, name, pk in sealed:
        setattr(row, name, seals[pk])


def in_campaign(member: Member, found: QuerySet[Jump]) -> list[Jump]:
    """With their seals, and the campaign, which is already loaded."""
    jumps = list(found)
    for jump in jumps:
        jump.character.campaign = member.campaign
    add_seals(row for jump in jumps for row in (jump, jump.character, jump.obstacle, jump.entry))
    return jumps


def obstacles(member: Member) -> QuerySet[Obstacle]:
    return member.campaign.obstacles.select_related("gap_seal", "approved_by")


def requests_waiting_on(user: User) -> QuerySet[Jump]:
    return Jump.objects.filter(
        status=Jump.Status.PENDING, campaign__members__user=user, campaign__members__is_gm=True
    )


def calls_waiting_on(user: User) -> QuerySet[Call]:
    return Call.objects.filter(character__owner__user=user, character__owner__left_at=None)


def count_waiting_on(user: User) -> int:
    """The length of those two."""
    with connection.cursor() as cursor:
        cursor.execute(_COUNT_WAITING, [user.pk] * 2)
        return int(cursor.fetchone()[0])
