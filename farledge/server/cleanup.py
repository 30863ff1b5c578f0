"""The server's chores: backing up, and clearing away what has expired or was left unfinished."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from campaign.campaigns.deleting import purge_expired
from campaign.core.large_writes import clear_discarded
from farledge import database
from farledge.backups.automatic import Schedule
from farledge.server.jobs.job_store import forget_expired

logger = logging.getLogger(__name__)

ROUND_SECONDS = 5
SESSIONS_A_ROUND = 200


def clear_expired_sessions() -> None:
    """A few at a time. Django's own way takes SQLite's lock even when there are none."""
    expired = Session.objects.filter(expire_date__lt=timezone.now())
    if keys := list(expired.values_list("pk", flat=True)[:SESSIONS_A_ROUND]):
        expired.filter(pk__in=keys).delete()


class Purger:
    """Goes by the time that has really passed, so a clock that leaps ahead purges nothing early."""

    def __init__(self) -> None:
        self.started_at, self.ticks = timezone.now(), time.monotonic()

    def purge(self) -> None:
        elapsed = timedelta(seconds=time.monotonic() - self.ticks)
        purge_expired(min(timezone.now(), self.started_at + elapsed))


def run_for_ever() -> None:
    chores: list[Callable[[], None]] = [Schedule().look_in] if settings.BACKS_UP else []
    chores += [forget_expired, clear_expired_sessions, Purger().purge, clear_discarded]
    chores += [database.checkpoint]
    while True:
        for chore in chores:
            try:
                chore()
            except Exception as error:  # nothing may stop it for good, or hold up the others
                logger.warning("The chore %s is held up: %r", chore.__name__, error)
                connection.close()
        time.sleep(ROUND_SECONDS)
