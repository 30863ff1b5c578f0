"""The bounds on what can be asked of the engine."""

from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator

from campaign.core.errors import Refused
from campaign.core.value_types import Feet, between

LONGEST_JUMP = 1000
DEEPEST_FALL = 100_000


def _above_zero(feet: Decimal) -> Decimal:
    if feet <= 0:
        raise Refused("A gap must be more than 0 ft.")
    return feet


Gap = Annotated[Feet, AfterValidator(_above_zero), between(0, LONGEST_JUMP)]
RunUp = Annotated[Feet, between(0, LONGEST_JUMP)]
Depth = Annotated[Feet, between(0, DEEPEST_FALL)]
