"""Writing many rows in short steps, in a campaign that is out of sight.

Nobody has a seat there, and `Campaign.objects` leaves it out. If the writer is killed, its lease
runs out and the campaign is cleared away.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import Error as DatabaseError
from django.db.models import Model
from django.utils import timezone
from more_itertools import chunked

from campaign.models import Campaign
from campaign.rules.errors import Refused
from campaign.services.clearing import discard
from campaign.services.steps import Steps

LEASE = timedelta(minutes=5)
FIELDS_A_STEP = 1000


class Stage:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self._steps = campaign, Steps()

    def _update(self, **columns: Any) -> None:
        leased = Campaign.everything.filter(pk=self.campaign.pk, clear_after__gt=timezone.now())
        if not leased.update(**columns):
            raise Refused("The import stood still for too long, and was given up. Try it again.")

    def renew(self) -> None:
        self._update(clear_after=timezone.now() + LEASE)

    @contextmanager
    def step(self) -> Iterator[None]:
        with self._steps.step():
            self.renew()
            yield

    def insert(self, rows: Iterable[Model]) -> None:
        """They are all of one model."""
        if rows := list(rows):
            model = type(rows[0])
            for some in chunked(rows, FIELDS_A_STEP // len(model._meta.fields)):
                with self.step():
                    model._base_manager.bulk_create(some)

    def show(self, **columns: Any) -> None:
        self._update(clear_after=None, **columns)


@contextmanager
def staging(**columns: Any) -> Iterator[Stage]:
    """Whatever is still out of sight at the end is discarded."""
    campaign = Campaign.everything.create(clear_after=timezone.now() + LEASE, **columns)
    try:
        yield Stage(campaign)
    finally:
        with suppress(DatabaseError):  # then the lease sees to it
            if not Campaign.objects.filter(pk=campaign.pk).exists():
                discard(campaign.pk)
