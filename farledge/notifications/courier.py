"""Sending whatever each channel has not yet been told. Any number of processes may do so."""

import logging
import time
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import F
from django.utils import timezone

from campaign.entries.base import ENTRY_KINDS
from campaign.models import Campaign, Entry
from campaign.models.history import Topic
from campaign.services.log import tell_open_pages
from farledge.notifications.discord import Discord
from farledge.notifications.mail import Mail
from farledge.notifications.transport import Transport, Undelivered
from jumps.entries.calls import CallEnded, CallMade
from jumps.models import Channel, Roll, requested_models

logger = logging.getLogger(__name__)

TRANSPORTS = (Discord(), Mail())
BATCH = 100
ROUND_SECONDS = 1
LEASE = timedelta(minutes=2)
LONGEST_WAIT = 3600


def run_for_ever() -> None:
    while True:
        try:
            deliver_due()
        except Exception as error:  # nothing may stop the notices for good
            logger.warning("Notices are held up: %r", error)
            connection.close()
        time.sleep(ROUND_SECONDS)


def deliver_due() -> int:
    """One message for each channel that is behind. Returns how many channels moved on."""
    moved = 0
    for transport in TRANSPORTS:
        channels = Channel.objects.filter(transport.channels(), stopped=False)
        behind = channels.filter(
            due_at__lte=timezone.now(), sent_through__lt=F("campaign__revision")
        )
        for channel in behind.select_related("campaign", "member__user"):
            moved += _deliver(transport, channel)
    return moved


def _deliver(transport: Transport, channel: Channel) -> bool:
    # Whoever moves `due_at` first holds the channel; if they die, the lease runs out.
    lease, row = timezone.now() + LEASE, Channel.objects.filter(pk=channel.pk)
    if not row.filter(due_at=channel.due_at, sent_through=channel.sent_through).update(
        due_at=lease
    ):
        return False
    held = row.filter(due_at=lease)
    try:
        through = _send_next(transport, channel)
    except Undelivered as failure:
        logger.warning("A notice for campaign %s was not sent: %s", channel.campaign_id, failure)
        backoff = min(5 * 2 ** min(channel.failures, 10), LONGEST_WAIT)
        asked = failure.retry_after
        wait = asked if asked is not None and 0 <= asked <= 24 * LONGEST_WAIT else backoff
        held.update(
            due_at=timezone.now() + timedelta(seconds=wait),
            failures=channel.failures + 1,
            problem=str(failure),
            stopped=failure.final,
        )
        _show(channel, str(failure))
        return False
    held.update(due_at=timezone.now(), sent_through=through, failures=0, problem="")
    _show(channel, "")
    return True


def _show(channel: Channel, problem: str) -> None:
    """The GM's pages say how the webhook is doing."""
    if channel.member is None and problem != channel.problem:
        tell_open_pages(channel.campaign_id)


def _unwanted(channel: Channel, entries: list[Entry]) -> set[str]:
    """The refs of the rolls among these that the GM has chosen not to send."""
    rolls_sent = channel.campaign.rolls_sent
    if rolls_sent == Campaign.Sent.ALL:
        return set()
    rolls = channel.campaign.instantrolls.filter(ref__in=[entry.jump for entry in entries])
    unwanted = rolls.filter(call=None) if rolls_sent == Campaign.Sent.CALLED else rolls
    return set(unwanted.values_list("ref", flat=True))


def _concerns(channel: Channel, entry: Entry, pending: set[str]) -> bool:
    member = channel.member
    if entry.kind in (CallMade.kind, CallEnded.kind):
        return channel.campaign.rolls_sent != Campaign.Sent.JUMPS
    if entry.topic == Topic.REQUEST:
        return entry.jump in pending and (member is None or member.is_gm)
    return True


def _send_next(transport: Transport, channel: Channel) -> int:
    """Send as much as fits in one message, and return the entry that it reaches."""
    campaign, news = channel.campaign, [name for name, kind in ENTRY_KINDS.items() if kind.is_news]
    unsent = campaign.entries.filter(seq__gt=channel.sent_through, seq__lte=campaign.revision)
    entries = list(unsent.filter(seal=None, kind__in=news).order_by("seq")[:BATCH])
    through = entries[-1].seq if len(entries) == BATCH else campaign.revision
    pending = {
        roll.ref
        for model in requested_models()
        for roll in model._default_manager.filter(campaign=campaign, status=Roll.Status.PENDING)
    }
    unwanted, texts = _unwanted(channel, entries), list[str]()
    for entry in entries:
        if entry.jump in unwanted or not _concerns(channel, entry, pending):
            continue
        text = transport.text_of(entry, settings.SITE_URL or channel.site)
        if not transport.has_room_for([*texts, text]):
            through = entry.seq - 1
            break
        texts.append(text)
    if texts:
        transport.send(channel, texts)
    return through
