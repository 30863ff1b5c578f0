"""Using the database for long without keeping anyone else from it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

LONGEST_REST = 1.0


class Steps:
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
    """For a long read. It sees one moment, and takes no lock."""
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
