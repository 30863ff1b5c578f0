"""Where someone can be at an obstacle, which jumps it offers, and where each leaves them."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Protocol

from jumps.rules.plan import Modifier, Terms
from jumps.rules.resolving import Outcome
from jumps.rules.ruleset import JumpStyle

Place = Literal["near", "ledge", "bottom", "far"]
Side = Literal["near", "far"]

PLACES: dict[Place, str] = {
    "near": "the near side",
    "ledge": "the ledge",
    "bottom": "the bottom",
    "far": "the far side",
}
SIDES: tuple[Side, ...] = ("near", "far")


def opposite(side: Side) -> Side:
    return "far" if side == "near" else "near"


def places_of(is_height: bool) -> tuple[Place, ...]:
    return SIDES if is_height else tuple(PLACES)


def place_words(place: Place) -> str:
    """A place in words, such as "at the bottom"."""
    return f"{'at' if place == 'bottom' else 'on'} {PLACES[place]}"


def start_of(crossing: int) -> Side:
    return "near" if crossing % 2 else "far"


@dataclass(frozen=True, slots=True)
class Position:
    place: Place = "near"
    origin: Side = "near"  # the side that they last set out from
    is_roped: bool = False

    @property
    def is_on_a_side(self) -> bool:
        return self.place in SIDES

    @property
    def side(self) -> Side:
        """Where their next jump starts."""
        return self.place if self.place == "near" or self.place == "far" else self.origin

    @property
    def words(self) -> str:
        return place_words(self.place)


def landing_place(
    origin: Side, outcome: Outcome, *, is_high: bool = False, is_roped: bool = False
) -> Place | None:
    """Where a jump leaves the jumper. None if it leads nowhere."""
    if outcome == "cleared":
        return opposite(origin)
    if is_high:
        return None
    return "ledge" if outcome == "caught" or is_roped else "bottom"


def within_a_throw(position: Position, is_height: bool) -> tuple[Place, ...]:
    """The places where someone can put gear: across, where they are, or down."""
    across: tuple[Place, ...] = (opposite(position.origin),) if position.place == "ledge" else ()
    if position.is_on_a_side:
        across = (opposite(position.side),)
    down: tuple[Place, ...] = () if is_height or position.place == "bottom" else ("bottom",)
    return (*across, position.place, *down)


class Terrain(Protocol):
    is_height: bool
    run_up: Decimal | None
    footing: Decimal
    footing_reason: str
    ledge: bool
    thin: bool


def kinds_at(terrain: Terrain) -> tuple[JumpStyle, ...]:
    return ("high",) if terrain.is_height else ("running", "standing")


def terms_at(terrain: Terrain | None, kind: JumpStyle) -> Terms:
    if terrain is None:
        return Terms(kind)
    footing = Modifier(terrain.footing_reason or "Footing", Decimal(terrain.footing))
    modifiers = (footing,) if terrain.footing else ()
    return Terms(kind, modifiers, terrain.run_up, terrain.ledge, terrain.thin)
