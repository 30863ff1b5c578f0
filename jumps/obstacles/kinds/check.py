"""What a climb and a swim share: an ability check, or a better named roll, less armor and load."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from campaign.core.amounts import plain
from campaign.core.dice.notation import Notation
from campaign.core.errors import Refused, require
from campaign.core.text import bidi_isolate
from campaign.sheets.load import Jumper, band_of
from campaign.sheets.rule_tables import CheckTable, Tables
from campaign.sheets.sheet import Sheet
from jumps.dice.attempts import Attempt
from jumps.dice.throwing import throw
from jumps.obstacles.kinds.base import ObstacleKind
from jumps.obstacles.places import Place, Side
from jumps.rules.check_plan import CheckPlan, is_a_check
from jumps.rules.odds import Odds
from jumps.rules.plan import CannotJump, Modifier, Terms
from jumps.rules.resolving import Die, Faces, Outcome, Resolution
from jumps.rules.ruleset import RuleSet


class Check(ObstacleKind[CheckPlan]):
    workings, outcome_drawing = "jumps/jump/_check_plan.html", "jumps/charts/check.html"
    lowest_place: Place  # where a failure ends, without a rope
    failure: str  # and all that comes of one, in a sentence

    def table(self, tables: Tables) -> CheckTable:
        require(self.words.noun in tables.checks, f"Its tables have no {self.words.noun}.")
        return tables.checks[self.words.noun]

    def check_modifier(self, amount: Decimal, field: str) -> None:
        if amount % 1:
            problem = (
                f"A {self.words.noun} is modified in whole points, and not by {plain(amount)}."
            )
            raise Refused(problem, field=field)

    def reads_roll(self, name: str) -> bool:
        return name.casefold().startswith(self.words.noun)

    def _own_rolls(self, sheet: Sheet, tables: Tables | None) -> Iterator[tuple[str, Notation]]:
        for roll in (each for each in sheet.rolls if self.reads_roll(each.name)):
            dice, *others = roll.line(tables).rolls
            if is_a_check(dice) and not others:
                yield bidi_isolate(roll.name), dice

    def has_own_roll(self, sheet: Sheet) -> bool:
        return any(self._own_rolls(sheet, None))

    def remarks(self, sheet: Sheet) -> list[str]:
        usable = dict(self._own_rolls(sheet, None))
        names = (bidi_isolate(roll.name) for roll in sheet.rolls if self.reads_roll(roll.name))
        why = "is not used, because it is not one d20 or d% with a target, such as d%<=85."
        return [f"The roll “{name}” {why}" for name in names if name not in usable]

    def _burdens(self, jumper: Jumper) -> Iterator[Modifier]:
        table, armor = self.table(jumper.tables), jumper.burden.armor
        if armor and table.armor.get(armor):
            yield Modifier(f"{armor.capitalize()} armor", Decimal(table.armor[armor]))
        if not jumper.sheet.ignores_load and (band := band_of(jumper.load, jumper.limits)):
            reason = f"Load {plain(jumper.load)} lb, over {plain(jumper.limits[band - 1])}"
            yield Modifier(reason, Decimal(table.load[band - 1]))

    def plan(self, jumper: Jumper, rule: RuleSet, terms: Terms) -> CheckPlan:
        sheet, tables, noun = jumper.sheet, jumper.tables, self.words.noun
        ability, rolls = self.table(tables).ability, list(self._own_rolls(sheet, tables))
        if jumper.role == "stash":
            raise CannotJump(f"A stash does not {noun}.")
        if jumper.role != "animal":
            attempt = Attempt(check=ability)
            (check,), blank = attempt.line(sheet, tables).rolls, attempt.is_blank_on(sheet)
            rolls.insert(0, (f"{ability.capitalize()} {check.target}{' (blank)' * blank}", check))
        if not rolls:
            example = f"“{noun.capitalize()}: d20<=12”"
            raise CannotJump(f"A pack animal {noun}s only with a named roll, such as {example}.")
        if not jumper.move:
            raise CannotJump(f"With move 0 and {plain(jumper.load)} lb, there is no {noun}.")
        for modifier in terms.modifiers:
            self.check_modifier(modifier.amount, field="modifier")
        modifiers = (*self._burdens(jumper), *terms.modifiers)
        plans = (
            CheckPlan(terms.kind, str(dice), basis, modifiers, tables.points[dice.pools[0].sides])
            for basis, dice in rolls
        )
        return max(plans, key=lambda plan: plan.chance)

    def odds(self, plan: CheckPlan, gap: Decimal | None) -> Odds:
        """The size has no bearing on them, so they give nothing away when it is hidden."""
        return Odds(ways={}, total=0, cleared=plan.chance, caught=Fraction(0))

    def room(self, jumper: Jumper, rule: RuleSet) -> Decimal | None:
        can_try = jumper.role != "animal" or self.has_own_roll(jumper.sheet)
        if jumper.room is None or not can_try:
            return None
        rooms = (limit - jumper.load for limit in jumper.limits if limit >= jumper.load)
        return min(rooms, default=Decimal(0))

    def roll(self, plan: CheckPlan, gap: Decimal, faces: Faces) -> Resolution:
        thrown = throw(plan.notation, faces)
        dice = tuple(Die(die.sides, die.face, "roll") for die in thrown.dice)
        return Resolution(dice, None, "cleared" if thrown.success else "fell")

    def place_of_failure(self, origin: Side, outcome: Outcome, is_roped: bool) -> Place:
        return origin if is_roped else self.lowest_place
