"""Deleting a campaign. Its GMs can bring it back until it is purged, by them or by time."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from campaign.campaigns.events import CampaignDeleted, CampaignUndeleted
from campaign.core.errors import Stale
from campaign.core.idempotency import writing
from campaign.core.large_writes import discard
from campaign.core.locking import acting
from campaign.log.services import record
from campaign.models import Campaign, Member
from campaign.models.campaigns import DELETED_KEPT_FOR


def delete_campaign(member: Member) -> None:
    with acting(member, as_gm=True) as gm:
        record(gm, CampaignDeleted())
        Campaign.objects.filter(pk=gm.campaign_id).update(deleted_at=timezone.now())


def _deleted_campaign_of(member: Member) -> Campaign:
    campaign = Campaign.deleted.select_for_update().filter(pk=member.campaign_id).first()
    if not (campaign and campaign.members.able_to_undelete().filter(pk=member.pk).exists()):
        raise Stale(f"{member.campaign} has just been brought back or purged by another GM.")
    return campaign


@writing()
def undelete_campaign(member: Member) -> None:
    Campaign.deleted.filter(pk=_deleted_campaign_of(member).pk).update(deleted_at=None)
    with acting(member, as_gm=True) as gm:
        record(gm, CampaignUndeleted())


@writing()
def purge_campaign(member: Member) -> None:
    discard(_deleted_campaign_of(member).pk)


def purge_expired(now: datetime) -> None:
    """Marks campaigns that were deleted long enough ago. `clear_discarded` removes their rows."""
    expired = Campaign.deleted.filter(deleted_at__lte=now - DELETED_KEPT_FOR)
    if expired.exists():  # on SQLite, even an update of nothing waits for the lock
        expired.update(clear_after=timezone.now())


@contextmanager
def as_if_undeleted(campaigns: QuerySet[Campaign]) -> Iterator[None]:
    """Lets services write to deleted campaigns. It is one transaction, so nobody sees them."""
    with writing():
        held = Campaign.deleted.select_for_update().filter(pk__in=campaigns).order_by("pk")
        deleted_at = dict(held.values_list("pk", "deleted_at"))
        Campaign.deleted.filter(pk__in=deleted_at).update(deleted_at=None)
        yield
        for pk, moment in deleted_at.items():
            Campaign.objects.filter(pk=pk).update(deleted_at=moment)
