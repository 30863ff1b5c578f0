"""Faces that neither the server nor the requester could have chosen alone."""

import hmac
from itertools import count

from jumps.rules.roll import Faces, Purpose


def seeded_faces(secret: str, seed: str) -> Faces:
    draws = count()

    def next_face(sides: int, _: Purpose) -> int:
        # Bytes past the last whole multiple of `sides` would favor the low faces.
        while True:
            byte = hmac.digest(secret.encode(), f"{seed}:{next(draws)}".encode(), "sha256")[0]
            if byte < 256 - 256 % sides:
                return byte % sides + 1

    return next_face
