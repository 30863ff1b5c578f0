"""Long work says how far it has come, to whoever is listening: a page, a terminal or nobody."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

Thing = TypeVar("Thing")


class Progress(NamedTuple):
    doing: str
    done: int = 0
    total: int = 0


Listener = Callable[[Progress], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(doing: str, done: int, total: int) -> None:
    if listener := _listener.get():
        listener(Progress(doing, done, total))


def tracked(things: Iterable[Thing], doing: str, total: int) -> Iterator[Thing]:
    for done, thing in enumerate(things):
        report(doing, done, total)
        yield thing
