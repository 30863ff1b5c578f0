"""What is rolled: a saving throw, an ability check, one of a sheet's named rolls, or any dice."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from campaign.core.amounts import signed
from campaign.core.dice.notation import Line, Notation, Pool
from campaign.core.dice.reading import parse_line
from campaign.core.errors import Refused, quoted
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Count, between
from campaign.sheets.rule_tables import Tables, current_tables
from campaign.sheets.sheet import ABILITIES, Ability, Sheet

LARGEST_MODIFIER = 100
ONE_THING = "Give one thing to roll: dice, a check or a named roll."
D20 = (Pool(1, 20, 1),)

Check = Literal["save", Ability]
CHECKS: tuple[Check, ...] = (*ABILITIES, "save")
RollModifier = Annotated[Count, between(-LARGEST_MODIFIER, LARGEST_MODIFIER)]


@dataclass(frozen=True)
class Attempt:
    """What someone rolls for: a check or save, a named roll, or plain dice.

    A call's named roll may have dice too, for whoever lacks it.
    """

    check: Check | Literal[""] = ""
    named: str = ""
    dice: str = ""
    modifier: int = 0

    def __post_init__(self) -> None:
        if bool(self.check) == bool(self.named or self.dice):
            raise Refused(ONE_THING)

    def __str__(self) -> str:
        """Words that can follow "Ann's"."""
        check = "saving throw" if self.check == "save" else f"{self.check.capitalize()} check"
        what = check if self.check else bidi_isolate(self.named) or self.dice
        return f"{what} at {signed(self.modifier)}" if self.modifier else what

    def is_blank_on(self, sheet: Sheet) -> bool:
        """Whether it checks a score that was never filled in."""
        return self.check in ABILITIES and getattr(sheet, self.check) is None

    def is_lacked_by(self, sheet: Sheet) -> bool:
        return bool(self.named) and sheet.roll_named(self.named) is None

    def is_possible_for(self, sheet: Sheet) -> bool:
        return bool(self.dice) or not self.is_lacked_by(sheet)

    def line(self, sheet: Sheet | None, tables: Tables | None = None) -> Line:
        return self.unmodified(sheet, tables).helped_by(self.modifier)

    def unmodified(self, sheet: Sheet | None, tables: Tables | None = None) -> Line:
        if self.named and sheet and (own := sheet.roll_named(self.named)):
            return own.line(tables)
        if self.dice:
            return parse_line(self.dice)
        if sheet is None:
            raise Refused(f"Say whose {self} this is: it needs a character.")
        if self.check == "save":
            save = sheet.saving_throw_under(tables or current_tables())
            return Line((Notation(D20, comparison=">=", target=save),))
        if self.check:
            return Line((Notation(D20, comparison="<=", target=sheet.score(self.check, tables)),))
        raise Refused(f"{bidi_isolate(sheet.name)} has no roll called {quoted(self.named)}.")


class Offer(NamedTuple):
    attempt: Attempt
    dice: Line


def offered_by(sheet: Sheet) -> list[Offer]:
    checks = [Attempt(check=name) for name in CHECKS]
    named = [Attempt(named=roll.name) for roll in sheet.rolls]
    return [Offer(attempt, attempt.line(sheet)) for attempt in checks + named]
