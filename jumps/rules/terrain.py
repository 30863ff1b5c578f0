"""The jumps that an obstacle offers, whether it is a stored one or one rebuilt from a history."""

from decimal import Decimal
from typing import Protocol

from jumps.rules.plan import Modifier, Terms
from jumps.rules.ruleset import Kind


class Terrain(Protocol):
    is_height: bool
    run_up: Decimal | None
    footing: Decimal
    footing_reason: str
    ledge: bool
    thin: bool


def kinds_at(terrain: Terrain) -> tuple[Kind, ...]:
    return ("high",) if terrain.is_height else ("running", "standing")


def terms_at(terrain: Terrain | None, kind: Kind) -> Terms:
    if terrain is None:
        return Terms(kind)
    footing = Modifier(terrain.footing_reason or "Footing", Decimal(terrain.footing))
    modifiers = (footing,) if terrain.footing else ()
    return Terms(kind, modifiers, terrain.run_up, terrain.ledge, terrain.thin)
