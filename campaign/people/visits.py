"""When each member was last here, and so what they have missed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import OperationalError, connection
from django.utils import timezone

from campaign.core.idempotency import writing
from campaign.models import Member
from campaign.models.history import Topic

AWAY = timedelta(hours=1)
NOTED_EVERY = timedelta(minutes=5)  # so that reading a page is seldom a write


@contextmanager
def _not_queuing() -> Iterator[None]:
    """SQLite has one writer at a time, and a page that only reads must not wait to be it."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 20")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


def _note(member: Member, **columns: Any) -> None:
    """Records a visit. If the database is busy or full, the next page tries again."""
    as_read = Member.objects.filter(pk=member.pk, seen_at=member.seen_at)
    vars(member).update(columns)
    with suppress(OperationalError), _not_queuing():
        as_read.update(**columns)


def _last_known_to(member: Member) -> int:
    """The entry of the member's own last act. They saw all before it, but perhaps nothing since."""
    acts = member.campaign.entries.filter(
        person=member.ref, seq__gt=member.seen_through, at__lt=member.seen_at + NOTED_EVERY
    )
    last = acts.exclude(topic=Topic.JUMP).order_by("seq").values_list("seq", flat=True).last()
    return last or member.seen_through


def note_visit(member: Member) -> None:
    now, revision = timezone.now(), member.campaign.revision
    away = abs(now - member.seen_at)  # the clock may have been set back
    if away >= AWAY:
        after = _last_known_to(member) if member.was_shown_missed else member.missed_after
        missed = {"missed_after": after, "missed_through": revision, "was_shown_missed": False}
        _note(member, seen_at=now, seen_through=revision, **missed)
    elif away >= NOTED_EVERY:
        through = member.missed_through if member.was_shown_missed else revision
        _note(member, seen_at=now, seen_through=revision, missed_through=through)


def note_missed_shown(member: Member) -> None:
    """Notes that the member was shown what they missed. Until then, other visits only add to it."""
    if not member.was_shown_missed:
        _note(member, was_shown_missed=True)


@writing()
def catch_up(member: Member) -> None:
    caught_up = {"missed_after": 0, "missed_through": 0, "was_shown_missed": True}
    here = {"seen_at": timezone.now(), "seen_through": member.campaign.revision}
    Member.objects.filter(pk=member.pk).update(**caught_up, **here)
