"""Water to swim across."""

from decimal import Decimal

from jumps.obstacles.kinds.base import Words
from jumps.obstacles.kinds.check import Check
from jumps.obstacles.shapes import FOOT_LENGTH, NARROWEST, SHALLOWEST, WIDEST, Hollow, Shape


class Water(Hollow):
    drawing = "jumps/obstacles/drawings/water.html"


class Swim(Check):
    name = crossed_by = "swim"
    label, lowest_place = "Swimming", "bottom"
    features = ("depth", "fall_dice")
    styles = ("swim",)
    words = Words(
        noun="swim",
        size="width",
        extent="across",
        measure="wide",
        unit="",
        succeed="Make it",
        fail="Go under",
        be_held="Be pulled back",
        outcomes={"cleared": "swam across", "fell": "went under"},
        held="was pulled back",
        mishap="going under",
        rope="they are pulled back to where they began, with no damage",
    )
    places = {"near": "on the near bank", "bottom": "in the water", "far": "on the far bank"}
    rescues = {"climb": ("Swim ashore", "Swam ashore"), "haul": ("Haul out", "Hauled out")}
    failure = (
        "A failure leaves them in the water, and does the obstacle's own damage if it has any."
    )

    def shape(self, gap: Decimal | None, depth: Decimal | None) -> Shape:
        if gap and depth:
            return Water.to_scale(gap, depth)
        width = min(round(gap * FOOT_LENGTH), WIDEST) if gap else WIDEST
        return Water(max(width, NARROWEST), SHALLOWEST)
