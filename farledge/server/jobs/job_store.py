"""The record of long work. It is in the database, so that every process sees all of it."""

from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from campaign.core.progress import Progress
from campaign.models import User, Work

MOST_EACH = 2
LEASE = timedelta(seconds=30)  # longer than a write can wait for SQLite
# A browser may let a hidden tab ask only once a minute.
PATIENCE = timedelta(minutes=2)
ANSWER_KEPT = timedelta(minutes=10)


def begin(user: User, title: str, path: str, campaign_id: int | None = None) -> Work | None:
    """Records a new piece of long work. None if the user has as many as are allowed."""
    now, seat = timezone.now(), user.seats.active().filter(campaign=campaign_id).first()
    columns = {"title": title, "path": path, "campaign_id": seat and seat.campaign_id}
    for slot in range(MOST_EACH):
        try:
            with transaction.atomic():
                user.work.filter(expires_at__lte=now).delete()
                return user.work.create(slot=slot, expires_at=now + LEASE, **columns)
        except IntegrityError:
            continue
    return None


def note_watching(user: User) -> None:
    unwatched = user.work.under_way().filter(watched_at__lt=timezone.now() - PATIENCE / 10)
    if unwatched.exists():
        unwatched.update(watched_at=timezone.now())


def carry_on(work: Work, progress: Progress, *, has_reader: bool) -> bool:
    """False if it has been stopped, or if nobody waits for it any longer."""
    now, row = timezone.now(), Work.objects.current().filter(pk=work.pk)
    if has_reader:
        return bool(row.update(expires_at=now + LEASE, watched_at=now, **progress._asdict()))
    watched = row.filter(watched_at__gt=now - PATIENCE)
    return bool(watched.update(expires_at=now + LEASE, **progress._asdict()))


def keep_answer(work: Work, head: Any, content: bytes) -> None:
    Work.objects.filter(pk=work.pk).update(
        slot=None, head=head, content=content, expires_at=timezone.now() + ANSWER_KEPT
    )


def end(work: Work) -> None:
    """An answer that was kept stays."""
    Work.objects.filter(pk=work.pk).exclude(slot=None).delete()


def forget_expired() -> None:
    expired = Work.objects.filter(expires_at__lte=timezone.now())
    if expired.exists():  # on SQLite, even a delete of nothing waits for the lock
        expired.delete()
