"""Making a request act once, however often it is sent.

A request's key is claimed by its first write, and that transaction stays open until the answer is
stored too. Whatever comes before, such as reading a file or hashing a password, holds no lock.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from campaign.core.errors import OutOfDate, Refused
from campaign.log.chain import Json, digest
from campaign.models import Submission

KEPT_FOR = timedelta(days=7)


class Repeated(Exception):
    """Another sending of this request has acted."""


@dataclass
class IdempotentWrite:
    """One request's writes, in the transaction that also stores its key."""

    submission: Submission
    depth: int = field(default_factory=lambda: len(connection.atomic_blocks))
    has_written: bool = False
    open_transaction: ExitStack = field(default_factory=ExitStack)

    def require_key(self) -> None:
        """A preview needs none, so this is asked only when something is about to be written."""
        if not self.submission.key:
            raise OutOfDate

    def commit(self, answer: Any) -> None:
        self.submission.answer = answer
        self.submission.save(update_fields=["answer"])
        transaction.on_commit(forget_old_submissions, robust=True)
        self.open_transaction.close()
        self.has_written = False


_current_write: ContextVar[IdempotentWrite | None] = ContextVar("write", default=None)


@contextmanager
def idempotent_write(submission: Submission) -> Iterator[IdempotentWrite]:
    """Whatever is written in here is undone, unless `commit` is called."""
    write = IdempotentWrite(submission)
    token = _current_write.set(write)
    try:
        with write.open_transaction:
            yield write
            if write.has_written:
                transaction.set_rollback(True)
    finally:
        _current_write.reset(token)


@contextmanager
def writing() -> Iterator[None]:
    """The transaction that every service begins with."""
    write = _current_write.get()
    if write is None or write.has_written:
        with transaction.atomic():
            yield
        return
    write.require_key()
    if len(connection.atomic_blocks) != write.depth:
        raise RuntimeError("Begin with writing(): its transaction outlasts any atomic() around it.")
    with ExitStack() as stack:
        stack.enter_context(transaction.atomic())
        try:
            # A twin that is still under way makes this wait for its outcome.
            write.submission.save(force_insert=True)
        except IntegrityError:
            raise Repeated from None
        write.has_written = True
        try:
            yield
        except BaseException:
            write.has_written, write.submission.pk = False, None
            raise
        write.open_transaction.push(stack.pop_all())


def check_same_body(first: Submission, again: Submission) -> None:
    if first.body != again.body:
        raise Refused("That idempotency key was used for a different request.")


class ResumableWrite:
    """For a write that commits in parts. Its notes of what is done let a repeat finish it."""

    def __init__(self) -> None:
        self._row = Submission(answer={})
        if write := _current_write.get():
            write.require_key()
            sent = write.submission
            key = digest(f"{sent.key} so far")
            self._row = Submission(key=key, sender=sent.sender, body=sent.body, answer={})

    @contextmanager
    def part(self) -> Iterator[None]:
        """What is written in here does not claim the request's key."""
        token = _current_write.set(None)
        try:
            yield
        finally:
            _current_write.reset(token)

    def read(self) -> Json:
        """Call it under the lock, since a twin may be doing the same parts."""
        stored = Submission.objects.filter(key=self._row.key, sender=self._row.sender)
        if self._row.key and (row := stored.first()):
            check_same_body(row, self._row)
            self._row = row
        return dict(self._row.answer or {})

    def write(self, notes: Json) -> None:
        self._row.answer = notes
        if self._row.key:
            self._row.save()

    def finish(self) -> None:
        with writing():
            pass


def forget_old_submissions() -> None:
    old = Submission.objects.filter(made_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():  # on SQLite, even a delete of nothing waits for the lock
        old.delete()
