"""When each member was last here, and so what they have missed."""

from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from campaign.models import Member
from campaign.services.once import writing

AWAY = timedelta(hours=1)
NOTED_EVERY = timedelta(minutes=5)  # so that reading a page is seldom a write


def note_visit(member: Member) -> None:
    now, last = timezone.now(), member.seen_at
    if now - last < NOTED_EVERY:
        return
    columns = {"seen_at": now, "seen_through": member.campaign.revision}
    if now - last >= AWAY:
        columns |= {"missed_after": member.seen_through, "missed_through": columns["seen_through"]}
    vars(member).update(columns)
    with suppress(OperationalError):  # pages can still be read when the disk is full
        Member.objects.filter(pk=member.pk, seen_at=last).update(**columns)


@writing()
def catch_up(member: Member) -> None:
    Member.objects.filter(pk=member.pk).update(missed_after=0, missed_through=0)
