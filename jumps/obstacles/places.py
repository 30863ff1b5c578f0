"""Where someone can be at an obstacle. Its kind says which places it has, and names them."""

from dataclasses import dataclass
from typing import Literal, get_args

Place = Literal["near", "ledge", "bottom", "far"]
Side = Literal["near", "far"]

PLACES: tuple[Place, ...] = get_args(Place)
SIDES: tuple[Side, ...] = get_args(Side)


def opposite(side: Side) -> Side:
    return "far" if side == "near" else "near"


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
        """Where their next try starts."""
        return self.place if self.place == "near" or self.place == "far" else self.origin
