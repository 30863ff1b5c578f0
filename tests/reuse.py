"""Costly things, kept open for as long as one test after another asks for them.

A session's fixture would not do: a server would also work on the database of tests that want none.
"""

from contextlib import ExitStack

_open = {}


def kept_open(fixture_name, make):
    """Enters the context manager that `make` returns, unless the test before this one did."""
    if fixture_name not in _open:
        stack = ExitStack()
        _open[fixture_name] = stack.enter_context(make()), stack
    return _open[fixture_name][0]


def close_all_but(fixture_names):
    with ExitStack() as closing:
        for name in _open.keys() - fixture_names:
            closing.push(_open.pop(name)[1])
