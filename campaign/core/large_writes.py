"""Writing and deleting many rows without holding the database for long.

Rows are staged in a campaign that `Campaign.objects` leaves out, and where nobody has a seat. If
the writer is killed, its lease runs out and that campaign is cleared away, as a purged one is.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from more_itertools import chunked

from campaign.core.errors import Refused
from campaign.models import Campaign, Entry, Item, Work

LONGEST_REST = 1.0
ROWS_A_STEP = 50
ROWS_READ_AT_ONCE = 5000
FEW_ROWS = 300
LEASE = timedelta(minutes=5)
FIELDS_A_STEP = 1000


class ShortTransactions:
    """A long write, as many short transactions.

    SQLite has one writer and no queue: whoever waits for it only looks again now and then. So a
    step leaves it alone for longer than it took. That time includes its own wait, which makes
    several long writes slow down together.
    """

    def __init__(self) -> None:
        self._rests_until = 0.0

    @contextmanager
    def step(self) -> Iterator[None]:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(self._rests_until - time.monotonic(), 0))
        began = time.monotonic()
        with transaction.atomic():
            yield
        ended = time.monotonic()
        self._rests_until = ended + min(1.5 * (ended - began), LONGEST_REST)


@contextmanager
def snapshot() -> Iterator[None]:
    """A transaction for a long read. It sees one moment, and takes no lock."""
    if connection.in_atomic_block:
        yield
        return
    # Not atomic(), which on SQLite begins by taking the write lock.
    isolation = "" if connection.vendor == "sqlite" else " ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN{isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _holders(model: type[Model]) -> dict[Any, str]:
    """The other models that it points to, with the first field that does."""
    keys = (field for field in reversed(model._meta.fields) if field.is_relation)
    return {key.related_model: key.name for key in keys if key.related_model is not model}


def _parts() -> list[tuple[type[Model], str]]:
    """Each model that a campaign holds, and the way from it to the campaign. Dependents first."""
    ways: dict[Any, str] = {Campaign: "pk"}
    for model in TopologicalSorter({m: _holders(m) for m in apps.get_models()}).static_order():
        found = (f"{key}__{ways[to]}" for to, key in _holders(model).items() if to in ways)
        if way := min(found, key=lambda way: way.count("__"), default=""):
            ways[model] = way
    return list(reversed(ways.items()))


def _clear(campaign_id: int) -> None:
    steps = ShortTransactions()
    for model, way in _parts():
        rows = model._base_manager.order_by()
        theirs = rows.filter(**{way: campaign_id}).values_list("pk", flat=True)
        while keys := list(theirs[:ROWS_READ_AT_ONCE]):
            for some in chunked(keys, ROWS_A_STEP):
                with steps.step():
                    rows.filter(pk__in=some).delete()


def discard(campaign_id: int) -> None:
    """Hides a campaign and deletes it. One that is large or in use is left to `clear_discarded`."""
    Campaign.everything.filter(pk=campaign_id).update(clear_after=timezone.now())
    entries = Entry.objects.filter(campaign=campaign_id)
    items = Item.objects.filter(character__campaign=campaign_id)
    readers = Work.objects.under_way().filter(campaign=campaign_id)
    if not (entries[FEW_ROWS:].exists() or items[FEW_ROWS:].exists() or readers.exists()):
        _clear(campaign_id)


def clear_discarded() -> None:
    """A download that has begun may finish, since it may be a GM's last copy."""
    due = Campaign.everything.filter(clear_after__lte=timezone.now())
    due = due.exclude(work__in=Work.objects.under_way())
    # In no order, so that one which cannot be cleared does not hold up the rest for good.
    for campaign_id in due.order_by("?").values_list("pk", flat=True):
        _clear(campaign_id)


class Stage:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self._steps = campaign, ShortTransactions()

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
        """Inserts rows, which must all be of one model."""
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
