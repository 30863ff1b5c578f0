"""A campaign's rule, rolls and obstacles, as a member may see them."""

from typing import TypeVar

from django.db.models import QuerySet

from campaign import visibility
from campaign.models import Campaign, Member, User
from jumps.models import Call, Jump, Obstacle, Roll, RuleVersion

Row = TypeVar("Row", bound=Roll)


def version_in_force(campaign: Campaign) -> RuleVersion:
    return campaign.rule_versions.latest()


def rolls(member: Member, model: type[Row]) -> QuerySet[Row]:
    found = model._default_manager.filter(campaign=member.campaign_id)
    return visibility.only_visible(member, found.select_related(*model.RELATED))


def jumps(member: Member) -> QuerySet[Jump]:
    return rolls(member, Jump)


def obstacles(member: Member) -> QuerySet[Obstacle]:
    return member.campaign.obstacles.select_related("gap_seal", "approved_by")


def requests_waiting_on(user: User) -> QuerySet[Jump]:
    return Jump.objects.filter(
        status=Jump.Status.PENDING, campaign__members__user=user, campaign__members__is_gm=True
    )


def calls_waiting_on(user: User) -> QuerySet[Call]:
    return Call.objects.filter(character__owner__user=user, character__owner__left_at=None)


def count_waiting_on(user: User) -> int:
    return requests_waiting_on(user).count() + calls_waiting_on(user).count()
