"""What is rolled: a saving throw, an ability check, one of a sheet's named rolls, or any dice."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from campaign.core.amounts import signed
from campaign.core.dice_notation import Notation, Pool, parse_notation
from campaign.core.errors import Refused, quoted
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Count, between
from campaign.sheets.rule_tables import Tables, current_tables
from campaign.sheets.sheet import ABILITIES, Ability, Sheet

LARGEST_MODIFIER = 100
D20 = (Pool(1, 20, 1),)

Check = Literal["save", Ability]
CHECKS: tuple[Check, ...] = (*ABILITIES, "save")
RollModifier = Annotated[Count, between(-LARGEST_MODIFIER, LARGEST_MODIFIER)]


@dataclass(frozen=True)
class Attempt:
    """What someone rolls for: a check or save, a named roll, or plain dice. Only one is set."""

    check: Check | Literal[""] = ""
    named: str = ""
    dice: str = ""
    modifier: int = 0

    def __post_init__(self) -> None:
        if sum(map(bool, (self.check, self.named, self.dice))) != 1:
            raise Refused("Give one thing to roll: dice, a check or a named roll.")

    def __str__(self) -> str:
        """Words that can follow "Ann's"."""
        check = "saving throw" if self.check == "save" else f"{self.check.capitalize()} check"
        what = check if self.check else bidi_isolate(self.named) or self.dice
        return f"{what} at {signed(self.modifier)}" if self.modifier else what

    def is_blank_on(self, sheet: Sheet) -> bool:
        """Whether it checks a score that was never filled in."""
        return self.check in ABILITIES and getattr(sheet, self.check) is None

    def notation(self, sheet: Sheet | None, tables: Tables | None = None) -> Notation:
        return self.unmodified(sheet, tables).helped_by(self.modifier)

    def unmodified(self, sheet: Sheet | None, tables: Tables | None = None) -> Notation:
        if self.dice:
            return parse_notation(self.dice)
        if sheet is None:
            raise Refused(f"Say whose {self} this is: it needs a character.")
        if self.check == "save":
            save = sheet.saving_throw_under(tables or current_tables())
            return Notation(D20, comparison=">=", target=save)
        if self.check:
            return Notation(D20, comparison="<=", target=sheet.score(self.check, tables))
        for roll in sheet.rolls:
            if roll.name == self.named:
                return parse_notation(roll.dice)
        raise Refused(f"{bidi_isolate(sheet.name)} has no roll called {quoted(self.named)}.")


class Offer(NamedTuple):
    attempt: Attempt
    dice: Notation


def offered_by(sheet: Sheet) -> list[Offer]:
    checks = [Attempt(check=name) for name in CHECKS]
    named = [Attempt(named=roll.name) for roll in sheet.rolls]
    return [Offer(attempt, attempt.notation(sheet)) for attempt in checks + named]
