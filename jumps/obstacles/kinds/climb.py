"""A wall to climb up, and a shaft to climb down. The way back reverses either."""

from dataclasses import dataclass, replace
from decimal import Decimal
from math import ceil
from typing import TYPE_CHECKING, ClassVar

from campaign.core.amounts import plain
from jumps.jump.falling import dice_for_a_fall
from jumps.obstacles.kinds.base import Words
from jumps.obstacles.kinds.check import Check
from jumps.obstacles.places import Position, Side, opposite
from jumps.obstacles.shapes import FOOT_LENGTH, WIDTH, Point, Shape, rock_face

if TYPE_CHECKING:
    from jumps.jump.events import JumpRolled

SHAFT, LOWEST, TALLEST, UNKNOWN_HEIGHT = 44, 12, 180, 110
MOST_MARKS = 20


@dataclass(frozen=True)
class Cliff(Shape):
    """The ground is its top."""

    drawing: ClassVar[str] = "jumps/obstacles/drawings/cliff.html"

    top: Side
    marks: tuple[int, ...] = ()  # one for each 10 ft from the foot, or each 100

    def level(self, side: str) -> int:
        return 0 if side == self.top else self.depth

    @property
    def face(self) -> int:
        return self.lip(self.top)

    @property
    def edge(self) -> str:
        if self.top == "near":
            return f"M0 0L{'L'.join(rock_face(self.near, self.depth, -1))}H{WIDTH}"
        return f"M0 {self.depth}L{'L'.join(rock_face(self.far, self.depth, 1)[::-1])}H{WIDTH}"

    @property
    def lowest(self) -> int:
        return self.depth + 30

    def rope(self, position: Position, token: Point | None) -> str:
        outward = 8 if self.top == "near" else -8
        return f"M{self.face - outward} -2q{2 * outward} -4 {2 * outward} 10V{self.depth - 3}"


class Climb(Check):
    lowest_place: Side
    features = ("fall_dice",)
    styles = ("climb",)
    words = Words(
        noun="climb",
        size="height",
        extent="high",
        measure="high",
        unit="",
        succeed="Make it",
        fail="Fall",
        be_held="Slip on the rope",
        outcomes={"cleared": "climbed it", "fell": "fell"},
        held="slipped",
        arrived="arrived",
        rope="a slip ends where it began, with no damage",
    )
    failure = "A failure is a fall of half the height, to the foot."

    def fall(self, gap: Decimal, fixed: str) -> str:
        return fixed or dice_for_a_fall(gap / 2)

    def offer(self, side: Side) -> str:
        return "Climb up" if side == self.lowest_place else "Climb down"

    def headline(self, result: "JumpRolled") -> str:
        if result.outcome == "cleared":
            return f"Climbed {'down' if result.place == self.lowest_place else 'up'}"
        if result.roped or result.gap is None:
            return super().headline(result)
        return f"Fell {plain(result.gap / 2)} ft"

    def is_a_fall(self, result: "JumpRolled") -> bool:
        return result.outcome == "fell" and not result.roped

    def shape(self, gap: Decimal | None, depth: Decimal | None) -> Shape:
        top = opposite(self.lowest_place)
        if gap is None:
            return Cliff(SHAFT, UNKNOWN_HEIGHT, top)
        height = max(min(round(gap * FOOT_LENGTH), TALLEST), LOWEST)
        step = 10 if gap <= 10 * MOST_MARKS else 100
        marks = (round(height * (1 - feet / gap)) for feet in range(step, ceil(gap), step))
        return Cliff(SHAFT, height, top, tuple(marks))


class ClimbUp(Climb):
    name = crossed_by = "climb_up"
    label, lowest_place = "Climbing up", "near"
    places = {"near": "at the foot", "far": "at the top"}


class ClimbDown(Climb):
    name = crossed_by = "climb_down"
    label, lowest_place = "Climbing down", "far"
    words = replace(Climb.words, extent="deep", measure="deep")
    places = {"near": "at the top", "far": "at the foot"}
