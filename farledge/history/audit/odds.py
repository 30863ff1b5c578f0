"""The odds that a roll would have had, if some changes to its sheet had not been made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import cast

from campaign.core.dice_notation import parse_notation
from campaign.core.value_types import AS_RECORDED
from campaign.log.changes import as_text
from campaign.log.state import known_tables
from campaign.sheets.load import Burden, Carrying, Jumper
from campaign.sheets.sheet import SHEET, Armor, NamedRoll, Sheet, parse_strength
from campaign.sheets.tracked_fields import HISTORY_NAMES, named_roll_field
from farledge.history.audit.changes import ARMOR, BONUS, FIELDS, LEAPING, Suspect
from jumps.dice.chances import chance_of
from jumps.dice.events import DiceRolled
from jumps.jump.events import JumpRolled
from jumps.rules.odds import odds_of
from jumps.rules.plan import CannotJump, make_plan
from jumps.rules.ruleset import RuleSet

# Given the changes to undo. None if there would have been no jump, or no chance to give.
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
    return replace(sheet, **{name: getattr(read, name) for name in names})


def _of_jump(
    jump: JumpRolled, sheet: Sheet, worn: Burden, rule: RuleSet, undone: Sequence[Suspect]
) -> Fraction | None:
    was = {suspect.fact: suspect.was for suspect in undone}
    armor = was.get(ARMOR, worn.armor)
    burden = Burden(
        other=jump.load + sum(suspect.weight for suspect in undone),
        armor=cast(Armor | None, None if armor == "none" else armor),
        bonuses=(("", Decimal(was[BONUS])),) if BONUS in was else worn.bonuses,
        leaping=was[LEAPING] == as_text(True) if LEAPING in was else worn.leaping,
    )
    carrying, tables = Carrying(jump.carrying.encumbrance), known_tables(jump.tables)
    jumper = Jumper(_as_it_was(sheet, was), burden, carrying, tables)
    assert jump.gap is not None
    try:
        return odds_of(make_plan(jumper, rule, jump.terms), jump.gap).safe
    except CannotJump:
        return None


def of_jump(jump: JumpRolled, rule: RuleSet) -> Odds:
    """The chance of being safe. A save that followed a level is undone as a change of its own."""
    sheet = jump.sheet_then
    pinned = replace(sheet, save=jump.plan.save, items=())
    return partial(_of_jump, jump, pinned, Burden.of(sheet.items), rule)


def fact_read_by(roll: DiceRolled) -> str:
    return HISTORY_NAMES[roll.sheet_check] if roll.sheet_check else named_roll_field(roll.named)


def of_dice(roll: DiceRolled, undone: Sequence[Suspect]) -> Fraction | None:
    """The chance of success or, with no target, of rolling at least as high as it did."""
    dice = rolled = parse_notation(roll.formula)
    for suspect in undone:
        sheet = _as_it_was(Sheet(""), {suspect.fact: suspect.was})
        if roll.named:
            sheet = replace(sheet, rolls=(NamedRoll(roll.named, suspect.was),))
        dice = roll.terms.notation(sheet, known_tables(roll.tables))
    if not rolled.comparison:
        dice = replace(dice, comparison=">=", target=roll.total or 0)
    return chance_of(dice)
