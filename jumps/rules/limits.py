"""The bounds on what can be asked of the engine."""

from contextlib import suppress
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from campaign.core.amounts import parse_count
from campaign.core.errors import Refused, quoted
from campaign.core.value_types import Feet, between

LONGEST_JUMP = 1000
DEEPEST_FALL = 100_000
MOST_POINTS = 100
PERCENT_A_POINT = 5  # one face of a d20


def _above_zero(feet: Decimal) -> Decimal:
    if feet <= 0:
        raise Refused("This must be more than 0 ft.")
    return feet


def _points(text: str) -> Decimal:
    """Such as -2, or -10%."""
    number, is_percent = text.lower().removesuffix("points").strip(" %"), "%" in text
    with suppress(Refused):
        points = Decimal(parse_count(number)) / (PERCENT_A_POINT if is_percent else 1)
        if not points % 1:
            return points
    advice = f"Give whole points, such as -2 or +1. Each is {PERCENT_A_POINT}%."
    raise Refused(f"{quoted(text)} is not a modifier for this roll. {advice}")


Points = Annotated[Decimal, BeforeValidator(_points), between(-MOST_POINTS, MOST_POINTS)]
Gap = Annotated[Feet, AfterValidator(_above_zero), between(0, LONGEST_JUMP)]
RunUp = Annotated[Feet, between(0, LONGEST_JUMP)]
Depth = Annotated[Feet, between(0, DEEPEST_FALL)]
