"""What a server and its worker say to each other, over the worker's standard input and output.

The server sends a request's WSGI variables, its body in chunks, and an empty chunk. The worker
sends any `Progress`, a `Head`, the answer in chunks, and an `End`.
"""

import pickle
from typing import IO, Any, NamedTuple

CHUNK = 256 * 1024


class Head(NamedTuple):
    status: int
    headers: list[tuple[str, str]]


class End(NamedTuple):
    is_whole: bool


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    return pickle.load(pipe)
