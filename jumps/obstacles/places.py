"""Where someone can be at an obstacle. Its kind says which places it has, and names them."""

from dataclasses import dataclass
from typing import Literal, TypeGuard, get_args

Place = Literal["near", "ledge", "bottom", "far"]
Side = Literal["near", "far"]

PLACES: tuple[Place, ...] = get_args(Place)
SIDES: tuple[Side, ...] = get_args(Side)


def is_a_side(place: Place) -> TypeGuard[Side]:
    return place in SIDES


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
        return is_a_side(self.place)

    @property
    def is_on_the_rope(self) -> bool:
        """Whether a rope has held them, as against having seen them across."""
        return self.is_roped and self.place != opposite(self.origin)

    @property
    def keeps_the_rope(self) -> bool:
        """Whether their next try is roped unless they untie, since it only put them back."""
        return self.is_roped and self.place == self.origin

    @property
    def side(self) -> Side:
        """Where their next try starts."""
        return self.place if is_a_side(self.place) else self.origin
