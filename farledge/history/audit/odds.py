"""The odds that a roll would have had, if some changes to its sheet had not been made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import cast

from campaign.core.dice.reading import parse_line
from campaign.core.errors import Refused
from campaign.core.value_types import AS_RECORDED
from campaign.log.state import known_tables
from campaign.sheets.load import Burden, Jumper
from campaign.sheets.sheet import SHEET, Armor, NamedRoll, Sheet, parse_strength
from campaign.sheets.tracked_fields import HISTORY_NAMES, named_roll_field, named_roll_in
from farledge.history.audit.changes import FIELDS
from farledge.history.audit.suspects import ARMOR, Suspect
from farledge.history.audit.things import as_they_were
from jumps.dice.chances import chance_of
from jumps.dice.events import DiceRolled
from jumps.jump.events import JumpRolled
from jumps.rules.ruleset import RuleSet

# Given the changes to undo. None if there would have been no try, or no chance to give.
Odds = Callable[[Sequence[Suspect]], Fraction | None]


def _as_it_was(sheet: Sheet, was: dict[str, str]) -> Sheet:
    """Each value is read back from the history's text for it."""
    texts = {FIELDS[fact]: text for fact, text in was.items() if fact in FIELDS}
    data: dict[str, object] = {field.key: text for field, text in texts.items() if text}
    names = [field.name for field in texts]
    if "strength" in names:
        names.append("exceptional")
        if strength := was[HISTORY_NAMES["strength"]]:
            data["strength"], data["exceptional"] = parse_strength(strength)
    read = SHEET.validate_python({**data, "name": "x"}, context=AS_RECORDED)
    sheet = replace(sheet, **{name: getattr(read, name) for name in names})
    rolls = {roll.name.casefold(): roll for roll in sheet.rolls}
    for fact, dice in was.items():
        if name := named_roll_in(fact):
            rolls[name.casefold()] = NamedRoll(name, dice)
    return replace(sheet, rolls=tuple(roll for roll in rolls.values() if roll.dice))


def _of_jump(
    jump: JumpRolled, then: Jumper, rule: RuleSet, undone: Sequence[Suspect]
) -> Fraction | None:
    was, gear = {s.fact: s.was for suspect in undone for s in (suspect, *suspect.replaced)}, then
    if things := [suspect for suspect in undone if suspect.thing]:
        gear = replace(then, burden=Burden.of(as_they_were(then.sheet.items, things)))
    armor = was.get(ARMOR, gear.burden.armor)
    burden = replace(
        gear.burden,
        gear=None,  # the whole load is counted here, with any passenger
        other=jump.load + gear.load - then.load + sum(suspect.weight for suspect in undone),
        armor=cast(Armor | None, None if armor == "none" else armor),
    )
    jumper = replace(then, sheet=_as_it_was(then.sheet, was), burden=burden)
    try:
        odds = jump.obstacle_kind.odds(jump.obstacle_kind.plan(jumper, rule, jump.terms), jump.gap)
    except Refused:  # there was no try, or its named roll was in the first notation
        return None
    return odds.safe if odds else None


def of_jump(jump: JumpRolled, rule: RuleSet) -> Odds:
    """The chance of being safe. A save that followed a level is undone as a change of its own."""
    sheet = jump.sheet_then
    sheet = replace(sheet, save=sheet.saving_throw_under(known_tables(jump.tables)))
    return partial(_of_jump, jump, Jumper.of(sheet, jump.carrying, known_tables(jump.tables)), rule)


def fact_read_by(roll: DiceRolled) -> str:
    return HISTORY_NAMES[roll.sheet_check] if roll.sheet_check else named_roll_field(roll.named)


def of_dice(roll: DiceRolled, place: int, undone: Sequence[Suspect]) -> Fraction | None:
    """For one roll on its line: the chance of success or, with no target, of one as high."""
    try:
        rolls = parse_line(roll.formula).rolls
        rolled = rolls[place]
        for suspect in undone:
            sheet = _as_it_was(Sheet(""), {suspect.fact: suspect.was})
            rolls = roll.terms.line(sheet, known_tables(roll.tables)).rolls
    except Refused:  # a modifier took it past the limits, or it was in the first notation
        return None
    if place >= len(rolls):
        return Fraction(0)
    if rolled.comparison:
        return chance_of(rolls[place])
    total = roll.thrown[place].total if roll.thrown else 0
    return chance_of(replace(rolls[place], comparison=">=", target=total))
