"""A gap to jump across, and a height to jump over. The campaign's rule gives the dice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from campaign.core.amounts import plain
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import Sheet
from jumps.jump.falling import dice_for_a_fall
from jumps.obstacles.kinds.base import ObstacleKind, Terrain, Words, footing_of
from jumps.obstacles.places import Place, Side
from jumps.obstacles.shapes import ROOMY, STEP, UNKNOWN_DEPTH, WIDTH, Hollow, Shape
from jumps.rules.odds import Odds, average, odds_of
from jumps.rules.plan import Plan, Terms, load_limits, make_plan, room_to_jump
from jumps.rules.resolving import Faces, Outcome, Resolution, resolve
from jumps.rules.ruleset import JUMP_STYLES, RuleSet

if TYPE_CHECKING:
    from jumps.jump.events import JumpRolled

THICKNESS, FEET_UP, TALLEST = 14, 18, 130


class Chasm(Hollow):
    drawing = "jumps/obstacles/drawings/chasm.html"


@dataclass(frozen=True)
class Barrier(Shape):
    """Its depth is above the ground."""

    drawing = "jumps/obstacles/drawings/barrier.html"
    lowest = 30

    @property
    def edge(self) -> str:
        return f"M0 0H{self.near}V{-self.depth}H{self.far}V0H{WIDTH}"

    def headroom(self, crowd: int) -> int:
        return max(crowd, self.depth) + 8


class Jump(ObstacleKind[Plan]):
    crossed_by = "jump"
    workings, outcome_drawing = "jumps/jump/_plan.html", "jumps/charts/leap.html"

    def styles_under(self, rule: RuleSet) -> tuple[str, ...]:
        return tuple(style for style in rule.kinds if style in self.styles)

    def terms(self, terrain: Terrain, style: str) -> Terms:
        return Terms(style, footing_of(terrain), terrain.run_up, terrain.ledge, terrain.thin)

    def has_own_roll(self, sheet: Sheet) -> bool:
        return any(getattr(sheet, f"{style}_dice") for style in JUMP_STYLES)

    def plan(self, jumper: Jumper, rule: RuleSet, terms: Terms) -> Plan:
        return make_plan(jumper, rule, terms)

    def odds(self, plan: Plan, gap: Decimal | None) -> Odds | None:
        return None if gap is None else odds_of(plan, gap)

    def merit(self, plan: Plan) -> Fraction:
        return average(plan)

    def load_limits(self, jumper: Jumper, rule: RuleSet) -> Sequence[Decimal]:
        return load_limits(jumper.sheet, rule, jumper.tables) or jumper.limits

    def room(self, jumper: Jumper, rule: RuleSet) -> Decimal | None:
        return room_to_jump(jumper, rule)

    def roll(self, plan: Plan, gap: Decimal, faces: Faces) -> Resolution:
        return resolve(plan, gap, faces)

    def title(self, style: str) -> str:
        return f"{style} jump"

    def headline(self, result: "JumpRolled") -> str:
        roll, words = result.roll, super().headline(result)
        if roll is None or (margin := result.spare) is None:
            return "Cleared" if result.outcome == "cleared" else words
        if margin < 0:
            return f"{words}, {plain(-margin)} ft short"
        hurt = f" for {plain(roll.damage)} damage" if roll.damage else ""
        heap = f", landing in a heap{hurt}" if roll.heap else ""
        return (f"Cleared by {plain(margin)} ft" if margin else "Cleared exactly") + heap


class LongJump(Jump):
    name, label = "jump", "Jumping across"
    features = ("depth", "fall_dice", "run_up", "ledge")
    styles = ("running", "standing")
    words = Words(
        noun="jump",
        size="gap",
        extent="across",
        measure="wide",
        unit=" ft",
        succeed="Clear",
        fail="Fall",
        be_held="Hang on the rope",
        outcomes={"cleared": "cleared it", "caught": "caught the ledge", "fell": "fell"},
        held="fell",
        rope="a fall ends at the ledge",
    )
    places = {
        "near": "on the near side",
        "ledge": "on the ledge",
        "bottom": "at the bottom",
        "far": "on the far side",
    }
    rescues = {"climb": ("Climb up", "Climbed up"), "haul": ("Haul up", "Hauled up")}

    def fixed_fall(self, depth: Decimal | None, own_dice: str) -> str:
        return own_dice or dice_for_a_fall(depth)

    def place_of_failure(self, origin: Side, outcome: Outcome, is_roped: bool) -> Place:
        return "ledge" if outcome == "caught" or is_roped else "bottom"

    def leap(self, roll: Resolution) -> Decimal | None:
        return roll.distance

    def is_a_fall(self, result: "JumpRolled") -> bool:
        return result.outcome == "fell"

    def shape(self, gap: Decimal | None, depth: Decimal | None) -> Shape:
        return Chasm.to_scale(gap, depth) if gap and depth else Chasm(ROOMY + STEP, UNKNOWN_DEPTH)


class HighJump(Jump):
    name, label, is_height = "high_jump", "Jumping over", True
    features = ("thin",)
    styles = ("high",)
    words = replace(
        LongJump.words,
        extent="high",
        measure="high",
        fail="Fail",
        outcomes={**LongJump.words.outcomes, "fell": "did not clear it"},
        rope="",
    )
    places = {"near": "on the near side", "far": "on the far side"}

    def place_of_failure(self, origin: Side, outcome: Outcome, is_roped: bool) -> None:
        return None

    def shape(self, gap: Decimal | None, depth: Decimal | None) -> Shape:
        return Barrier(THICKNESS, min(round((gap or 4) * FEET_UP), TALLEST))
