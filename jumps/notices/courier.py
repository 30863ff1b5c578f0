"""Sending whatever each channel has not yet been told. Any number of processes may do so."""

import logging
import time
from datetime import timedelta
from textwrap import shorten

from django.conf import settings
from django.core.mail import send_mail
from django.db import connection
from django.db.models import F
from django.utils import timezone

from campaign.models import Entry, Member
from campaign.rules.errors import Refused
from campaign.services.log import tell_open_pages
from jumps.history.sharing import shared
from jumps.models import Channel, Jump
from jumps.notices import discord
from jumps.notices.discord import Undelivered

logger = logging.getLogger(__name__)

NEWS = (
    "jump.requested", "jump.rolled", "jump.corrected", "jump.voided", "jump.declined",
    "obstacle.made", "obstacle.called",
)  # fmt: skip
SUBJECT_LENGTH = 100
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
    if settings.SENDS_MAIL:
        _match_mail_channels_to_wishes()
    behind = Channel.objects.filter(
        stopped=False, due_at__lte=timezone.now(), sent_through__lt=F("campaign__revision")
    )
    behind = behind if settings.SENDS_MAIL else behind.filter(member=None)
    return sum(_deliver(channel) for channel in behind.select_related("campaign", "member__user"))


def _match_mail_channels_to_wishes() -> None:
    wanting = Member.objects.active().filter(user__wants_mail=True).exclude(user__email="")
    if (unwanted := Channel.objects.exclude(member=None).exclude(member__in=wanting)).exists():
        unwanted.delete()
    fresh = [
        Channel(campaign=member.campaign, member=member, sent_through=member.campaign.revision)
        for member in wanting.filter(channel=None).select_related("campaign")
    ]
    Channel.objects.bulk_create(fresh, ignore_conflicts=True)


def _deliver(channel: Channel) -> bool:
    # Whoever moves `due_at` first holds the channel; if they die, the lease runs out.
    lease, row = timezone.now() + LEASE, Channel.objects.filter(pk=channel.pk)
    if not row.filter(due_at=channel.due_at, sent_through=channel.sent_through).update(
        due_at=lease
    ):
        return False
    held = row.filter(due_at=lease)
    try:
        through = _send_next(channel)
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


def _concerns(channel: Channel, entry: Entry, pending: set[str]) -> bool:
    member = channel.member
    if entry.kind == "jump.requested":
        return entry.jump in pending and (member is None or member.is_gm)
    return True


def _send_next(channel: Channel) -> int:
    """Send as much as fits in one message, and return the entry that it reaches."""
    campaign, member = channel.campaign, channel.member
    unsent = campaign.entries.filter(seq__gt=channel.sent_through, seq__lte=campaign.revision)
    entries = list(unsent.filter(seal=None, kind__in=NEWS).order_by("seq")[:BATCH])
    through = entries[-1].seq if len(entries) == BATCH else campaign.revision
    pending = set(campaign.jumps.filter(status=Jump.Status.PENDING).values_list("ref", flat=True))
    site = settings.SITE_URL or channel.site
    texts: list[str] = []
    for entry in entries:
        if not _concerns(channel, entry, pending):
            continue
        text = (
            shared(entry, site, "Plain text")
            if member
            else discord.fitted(shared(entry, site, "Markdown"))
        )
        if not member and discord.length("\n\n".join([*texts, text])) > discord.LONGEST_MESSAGE:
            through = entry.seq - 1
            break
        texts.append(text)
    if texts and member:
        _mail(member, texts)
    elif texts:
        _post(channel.address, "\n\n".join(texts))
    return through


def _post(address: str, text: str) -> None:
    try:
        discord.check_address(address, settings.WEBHOOK_ORIGINS)
    except Refused:
        raise Undelivered(
            "The operator no longer allows this webhook's host.", final=True
        ) from None
    discord.post(address, text)


def _mail(member: Member, texts: list[str]) -> None:
    assert member.user
    first, more = shorten(texts[0].partition("\n")[0], SUBJECT_LENGTH), len(texts) - 1
    subject = f"[{member.campaign.name}] {first}" + (f" (and {more} more)" if more else "")
    footer = f"\n\nTo stop these messages, see {settings.SITE_URL}/account/"
    try:
        send_mail(subject, "\n\n".join(texts) + footer, None, [member.user.email])
    except (OSError, ValueError):
        raise Undelivered("The mail server did not take the message.") from None
