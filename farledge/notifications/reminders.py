"""Reminding whoever the table is waiting on. A reminder is an entry, which the dispatcher sends."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from campaign.core.errors import Refused, Stale
from campaign.core.locking import acting, locked
from campaign.log.services import record
from campaign.models import Campaign, Member
from campaign.people.events import MemberReminded
from campaign.templatetags.amounts import waited
from farledge.notifications import pausing
from jumps.models import Awaited, Call, Jump
from jumps.rolls.waiting import Wait, WaitedOn, all_waits, waits_by_person

logger = logging.getLogger(__name__)

BETWEEN_REMINDERS = timedelta(days=1)


@dataclass(frozen=True)
class Reachable:
    """Someone who is waited on, and how word gets to them."""

    waited: WaitedOn
    ways: list[str]

    @property
    def was_just_reminded(self) -> bool:
        reminder = self.waited.reminder
        is_recent = reminder is not None and abs(timezone.now() - reminder.at) < BETWEEN_REMINDERS
        return is_recent and not self.waited.unreminded


def reachable(campaign: Campaign, waiting: list[Wait]) -> list[Reachable]:
    if not waiting:
        return []
    channels = campaign.channels.filter(stopped=False).values_list("member", flat=True)
    working = set(channels) if not pausing.is_paused() else set()

    def ways(member: Member) -> list[str]:
        assert member.user
        on_discord = "a mention on Discord" if member.user.discord_id else "a post on Discord"
        has_mail = settings.SENDS_MAIL and member.pk in working
        return [on_discord] * (None in working) + ["mail"] * has_mail

    return [Reachable(each, ways(each.member)) for each in waits_by_person(campaign, waiting)]


def remind(member: Member, *, target: Member) -> Reachable:
    with acting(member, as_gm=True) as gm:
        theirs = [wait for wait in all_waits(gm.campaign) if wait.member == target]
        if not theirs:
            raise Stale(f"Nothing is waiting on {target} any more.")
        (person,) = reachable(gm.campaign, theirs)
        if person.was_just_reminded and person.waited.reminder:
            raise Stale(f"{target} was reminded {waited(person.waited.reminder.at)} ago.")
        if not person.ways:
            raise Refused(f"{target} gets no mail, and nothing is being sent to Discord.")
        record(gm, MemberReminded(member=target.mention))
        return person


def _overdue(campaign: Campaign) -> list[Member]:
    """The members who have been waited on for long enough, and have not been reminded."""
    long_ago = timezone.now() - timedelta(hours=campaign.remind_after)
    people = reachable(campaign, all_waits(campaign)) if campaign.remind_after else []
    return [
        person.waited.member
        for person in people
        if person.ways and any(wait.latest.at <= long_ago for wait in person.waited.unreminded)
    ]


def _remind_overdue(campaign_id: int) -> None:
    """Sends a campaign's reminders, unless it was deleted or another process has sent them."""
    with suppress(PermissionDenied), locked(campaign_id) as campaign:
        for member in _overdue(campaign):
            record(campaign, MemberReminded(member=member.mention))


def send_due() -> None:
    is_waiting = (
        Q(Exists(Call.objects.filter(obstacle__campaign=OuterRef("pk"))))
        | Q(Exists(Awaited.objects.filter(call__campaign=OuterRef("pk"))))
        | Q(Exists(Jump.objects.filter(campaign=OuterRef("pk"), status=Jump.Status.PENDING)))
    )
    for campaign in Campaign.objects.filter(is_waiting, remind_after__gt=0):
        try:
            if _overdue(campaign):
                _remind_overdue(campaign.pk)
        except DatabaseError:
            raise
        except Exception:  # one campaign's fault must not hold up the others
            logger.exception("Reminders for campaign %s were not sent.", campaign.pk)
