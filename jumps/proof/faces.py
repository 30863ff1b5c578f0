"""Faces that neither the server nor the requester could have chosen alone."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from jumps.rules.resolving import Faces, Purpose, Resolved, with_typed_faces


def seeded_faces(secret: str, seed: str) -> Faces:
    draws = count()

    def next_face(sides: int, _: Purpose) -> int:
        # Bytes past the last whole multiple of `sides` would favor the low faces.
        while True:
            byte = hmac.digest(secret.encode(), f"{seed}:{next(draws)}".encode(), "sha256")[0]
            if byte < 256 - 256 % sides:
                return byte % sides + 1

    return next_face


def secret_after(secret: str) -> str:
    """For the next roll in the same request, so that it too was fixed before the random value."""
    return hmac.digest(secret.encode(), b"next", "sha256").hex()


@dataclass(frozen=True)
class DiceSource:
    """Where one roll's faces come from, both when it is made and when it is replayed."""

    noun: str
    secret: str
    seed: str
    typed: tuple[int, ...] | None = None

    def throw(self, resolving: Callable[[Faces], Resolved]) -> Resolved:
        seeded = seeded_faces(self.secret, self.seed)
        if self.typed is None:
            return resolving(seeded)
        return with_typed_faces(resolving, self.typed, self.noun, untyped=seeded)
