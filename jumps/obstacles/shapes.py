"""An obstacle's outline, in its picture's own units. The ground is at 0, and down is positive."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar, Self

from jumps.obstacles.places import SIDES, Position, opposite

WIDTH, MIDDLE = 360, 180
STEP = 25  # from one token to the next
NARROWEST, ROOMY, WIDEST = 32, 84, 140
SHALLOWEST, DEEPEST, BROKEN_DEPTH, UNKNOWN_DEPTH = 56, 200, 150, 106
FOOT_LENGTH = 4  # at which a token is as tall as a person
MOST_ON_A_SIDE = 20

Point = tuple[int, int]


def rock_face(x: int, depth: int, into_the_rock: int) -> list[str]:
    """Points from the top down. It is rough, but never into the gap, so that stays to scale."""
    bumps = (0, 4, 1, 6, 2, 5)
    steps = enumerate(range(0, depth, 17))
    points = [(x + into_the_rock * bumps[number % len(bumps)], y) for number, y in steps]
    return [f"{px} {py}" for px, py in (*points, (x, depth))]


@dataclass(frozen=True)
class Shape(ABC):
    drawing: ClassVar[str]  # the template that draws it

    gap: int  # between the two sides
    depth: int

    @property
    @abstractmethod
    def edge(self) -> str:
        """The surface of the rock from left to right, as a path."""

    @property
    @abstractmethod
    def lowest(self) -> int:
        """How far down the picture has to go."""

    @property
    def near(self) -> int:
        return MIDDLE - self.gap // 2

    @property
    def far(self) -> int:
        return self.near + self.gap

    def lip(self, side: str) -> int:
        return self.near if side == "near" else self.far

    def level(self, side: str) -> int:
        """Where those on that side stand."""
        return 0

    def headroom(self, crowd: int) -> int:
        """How high its size is written: between the sides, or else above the crowd."""
        return 18 if self.gap >= ROOMY else crowd + 8

    def in_a_row(self, spot: str) -> int:
        room = {"bottom": self.gap - 6, "near": self.near - 4, "far": self.near - 4}
        return max(room.get(spot, self.gap // 2) // STEP, 1)

    def room(self, spot: str) -> int:
        """The ledge and the bottom have half of the depth each."""
        if spot in SIDES:
            return MOST_ON_A_SIDE
        return self.in_a_row(spot) * max(self.depth // (2 * STEP), 1)

    def slot(self, spot: str, number: int, count: int) -> Point:
        """A ledge's spot names its side: "far ledge"."""
        in_a_row, half = self.in_a_row(spot), STEP // 2
        row, column = divmod(number, in_a_row)
        if spot == "bottom":
            left = MIDDLE - min(count, in_a_row) * STEP // 2
            return left + half + column * STEP, self.depth - half - row * STEP
        side, _, ledge = spot.partition(" ")
        inland = (-1 if side == "near" else 1) * (half + 2 + column * STEP)
        if ledge:
            return self.lip(side) - inland, half + row * STEP
        return self.lip(side) + inland, self.level(side) - half - row * STEP

    def rope(self, position: Position, token: Point | None) -> str:
        """A path from where it was held to whoever hangs on it, or else right across."""
        is_hanging = position.place == "ledge"
        x, y = token if token and is_hanging else (self.lip(opposite(position.origin)), -3)
        return f"M{self.lip(position.origin)} -3Q{MIDDLE} {y + 22} {x} {y}"


@dataclass(frozen=True)
class Hollow(Shape):
    """Two sides at one level, and a bottom between them."""

    is_broken: bool = False  # too deep to draw
    is_stretched: bool = False  # too shallow to hold anyone

    @classmethod
    def to_scale(cls, gap: Decimal, depth: Decimal) -> Self:
        scale = min(WIDEST / gap, DEEPEST / depth)
        if gap * scale < NARROWEST:
            return cls(ROOMY, BROKEN_DEPTH, is_broken=True)
        deep = round(depth * scale)
        return cls(round(gap * scale), max(deep, SHALLOWEST), is_stretched=deep < SHALLOWEST)

    @property
    def edge(self) -> str:
        down, up = rock_face(self.near, self.depth, -1), rock_face(self.far, self.depth, 1)
        return f"M0 0L{'L'.join([*down, *reversed(up)])}H{WIDTH}"

    @property
    def lowest(self) -> int:
        return max(self.depth + 16, 76)
