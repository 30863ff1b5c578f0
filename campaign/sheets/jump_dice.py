"""The dice of a jump, in a rule or on a creature's sheet: 2d4+7, 1d6! or a plain number."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from campaign.core.amounts import ZERO, parse_number, plain, signed
from campaign.core.errors import Refused, quoted

MOST_DICE = 10
MOST_SIDES = 20
LARGEST_BONUS = 100

_NOTATION = re.compile(r"(\d*)d(\d+)(!?)([+-][\d.,]+)?|([+-]?[\d.,]+)", re.ASCII)


@dataclass(frozen=True, slots=True)
class Dice:
    count: int = 0
    sides: int = 0
    bonus: Decimal = ZERO
    explodes: bool = False

    def __str__(self) -> str:
        if not self.count:
            return plain(self.bonus).replace("-", "−")
        bonus = signed(self.bonus) if self.bonus else ""
        return f"{self.count}d{self.sides}{'!' if self.explodes else ''}{bonus}"


def parse_dice(text: object) -> Dice:
    return text if isinstance(text, Dice) else _parse(str(text))


@lru_cache(maxsize=256)
def _parse(text: str) -> Dice:
    compact = "".join(text.lower().replace("−", "-").replace("–", "-").split())
    match = _NOTATION.fullmatch(compact) if len(compact) <= 40 else None
    if not match:
        raise Refused(f"{quoted(text)} is not dice. Write something like 2d4+7.")
    bonus = parse_number(match[4] or match[5] or "0")
    if abs(bonus) > LARGEST_BONUS:
        raise Refused(f"{quoted(text)} adds too much: the limit is {LARGEST_BONUS} either way.")
    if match[5]:
        return Dice(bonus=bonus)
    count, sides, explodes = int(match[1] or 1), int(match[2]), bool(match[3])
    if not 1 <= count <= MOST_DICE:
        raise Refused(f"{quoted(text)} must roll from 1 to {MOST_DICE} dice.")
    if not 1 <= sides <= MOST_SIDES:
        raise Refused(f"{quoted(text)} must use dice of 1 to {MOST_SIDES} sides.")
    if explodes and sides == 1:
        raise Refused("A d1 cannot explode: it would never stop.")
    if explodes and count > 1:
        raise Refused(f"Only a stumble of one die may explode, as in 1d{sides}!.")
    return Dice(count, sides, bonus, explodes)


def parse_added_dice(text: object) -> Dice:
    dice = parse_dice(text)
    if dice.explodes:
        raise Refused("Only subtracted dice (a stumble) may explode, so that the odds stay exact.")
    return dice


_AS_NOTATION = PlainSerializer(lambda dice: str(dice).replace("−", "-"), return_type=str)
AnyDice = Annotated[Dice, PlainValidator(parse_dice, json_schema_input_type=str), _AS_NOTATION]
AddedDice = Annotated[
    Dice, PlainValidator(parse_added_dice, json_schema_input_type=str), _AS_NOTATION
]
