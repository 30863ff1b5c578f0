"""Costly things, kept open for as long as one test after another asks for them.

A session's fixture would not do: a server would also work on the database of tests that want none.
"""

from contextlib import ExitStack

wanted_next = set()  # the names of the next test's fixtures
_open = {}


def kept_open(request, make):
    """Enters the context manager that `make` returns, unless the test before this one did."""
    name = request.fixturename
    if name not in _open:
        stack = ExitStack()
        _open[name] = stack.enter_context(make()), stack
    request.addfinalizer(lambda: close_unwanted({name}))
    return _open[name][0]


def close_unwanted(names=_open):
    with ExitStack() as closing:
        for name in set(names) - wanted_next:
            closing.push(_open.pop(name)[1])
