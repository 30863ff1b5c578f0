"""One writer at a time for each campaign."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NewType

from django.core.exceptions import PermissionDenied

from campaign.core.idempotency import writing
from campaign.models import Campaign, Member

ONLY_A_GM = "Only a GM can do that."

# Only this module makes these, so a function that takes one is known to run under the lock.
LockedCampaign = NewType("LockedCampaign", Campaign)
Actor = NewType("Actor", Member)

_held: ContextVar[tuple[LockedCampaign, ...]] = ContextVar("held", default=())


def existing(campaign_id: int, *, lock: bool = False) -> Campaign:
    campaigns = Campaign.objects.select_for_update() if lock else Campaign.objects.all()
    try:
        return campaigns.get(pk=campaign_id)
    except Campaign.DoesNotExist:
        raise PermissionDenied("This campaign has been deleted.") from None


def held_lock(campaign_id: int) -> LockedCampaign | None:
    return next((campaign for campaign in _held.get() if campaign.pk == campaign_id), None)


@contextmanager
def locked(campaign_id: int) -> Iterator[LockedCampaign]:
    """Locks a campaign. The holder may lock it again. On SQLite, the transaction is the lock."""
    if held := held_lock(campaign_id):
        yield held
        return
    with writing():
        campaign = LockedCampaign(existing(campaign_id, lock=True))
        revision, token = campaign.revision, _held.set((*_held.get(), campaign))
        try:
            yield campaign
        finally:
            _held.reset(token)
        if campaign.revision != revision:
            campaign.save(update_fields=["revision", "head", "changed_at", "chain_at"])


def _seat_in(campaign: Campaign, member: Member, as_gm: bool) -> Member:
    if member.campaign is not campaign:
        try:
            member = campaign.members.active().get(pk=member.pk)
        except Member.DoesNotExist:
            raise PermissionDenied("You are no longer in this campaign.") from None
    if as_gm and not member.is_gm:
        raise PermissionDenied(ONLY_A_GM)
    return member


@contextmanager
def acting(member: Member, *, as_gm: bool = False) -> Iterator[Actor]:
    """The member as they stand under the lock."""
    with locked(member.campaign_id) as campaign:
        yield Actor(_seat_in(campaign, member, as_gm))


def current_member(member: Member, *, as_gm: bool = False) -> Member:
    """The member as they stand now, for work that is done before the lock is taken."""
    campaign = held_lock(member.campaign_id) or existing(member.campaign_id)
    return _seat_in(campaign, member, as_gm)
