"""From a jumper and a rule to a plan: the dice, and every modifier with its reason."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated, cast

from pydantic import Field

from campaign.core.amounts import ZERO, plain
from campaign.core.errors import Refused
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Exact
from campaign.sheets.jump_dice import AnyDice, Dice
from campaign.sheets.load import Jumper, adjusted_limits, band_of, carry_modifier, weight_allowance
from campaign.sheets.rule_tables import Tables
from campaign.sheets.sheet import Sheet
from campaign.sheets.spellings import ancestry_name, class_names, match_ancestry
from jumps.rules.limits import LONGEST_JUMP
from jumps.rules.ruleset import JumpRule, JumpStyle, RuleSet, SizeRule


class CannotJump(Refused):
    """The rules forbid this try."""


@dataclass(frozen=True, slots=True)
class Modifier:
    reason: str
    amount: Annotated[Exact, Field(alias="feet")]  # in feet for a jump, and otherwise in points


@dataclass(frozen=True, slots=True)
class Terms:
    """The circumstances of a try, apart from the gap, which may be hidden."""

    kind: str  # one of the `styles` of its kind of obstacle
    modifiers: tuple[Modifier, ...] = ()
    run_up: Exact | None = None  # None is all the room one could want
    ledge: bool = True
    thin: bool = True


@dataclass(frozen=True, slots=True)
class Stumble:
    dice: AnyDice
    avoided_on: int  # a d20 at or under this; 0 means there is no check


@dataclass(frozen=True, slots=True)
class Landing:
    safe_on: int
    damage: AnyDice
    hurts_from: Exact


@dataclass(frozen=True, slots=True)
class Plan:
    kind: JumpStyle
    dice: AnyDice
    basis: str
    modifiers: tuple[Modifier, ...]
    minimum: Exact
    ledge_margin: Exact
    save: int
    leaping: bool = False
    stumble: Stumble | None = None
    landing: Landing | None = None

    @property
    def bonus(self) -> Decimal:
        return sum((modifier.amount for modifier in self.modifiers), self.dice.bonus)

    @property
    def formula(self) -> str:
        return str(Dice(self.dice.count, self.dice.sides, self.bonus))

    @property
    def full_formula(self) -> str:
        if not self.stumble:
            return self.formula
        if self.stumble.avoided_on:
            return f"{self.formula}, −{self.stumble.dice} on a stumble"
        return f"{self.formula}−{self.stumble.dice}"

    @property
    def longest(self) -> Decimal:
        always_lost = self.stumble.dice.count if self.stumble and not self.stumble.avoided_on else 0
        return max(self.minimum, self.dice.count * self.dice.sides + self.bonus - always_lost)

    @property
    def shortest(self) -> Decimal:
        lost = self.stumble.dice if self.stumble and self.stumble.avoided_on < 20 else Dice()
        if lost.explodes:
            return self.minimum
        return max(self.minimum, self.dice.count + self.bonus - lost.count * lost.sides)

    @property
    def reach(self) -> str:
        shortest, longest = plain(self.shortest), plain(self.longest)
        return f"{shortest} ft" if shortest == longest else f"{shortest}–{longest} ft"

    @property
    def is_within_limits(self) -> bool:
        return 0 <= self.minimum <= self.longest <= LONGEST_JUMP

    def calls_for_save(self, distance: Decimal, gap: Decimal) -> bool:
        return distance < gap <= distance + self.ledge_margin

    def needed(self, purpose: str) -> str:
        """What a die had to show, if it is one that passes or fails."""
        targets = {
            "save": f"{self.save} or more",
            "check": self.stumble and f"{self.stumble.avoided_on} or less",
            "landing": self.landing and f"{self.landing.safe_on} or less",
        }
        return targets.get(purpose) or ""


def make_plan(jumper: Jumper, rule: RuleSet, terms: Terms) -> Plan:
    sheet, kind = jumper.sheet, cast(JumpStyle, terms.kind)
    if jumper.role == "stash":
        raise CannotJump("A stash does not jump.")
    jump = rule.jumps.get(kind)
    if jump is None:
        raise CannotJump(f"The {rule.name} rule has no {kind} jump.")
    if kind == "running" and terms.run_up is not None and terms.run_up < rule.run_up:
        raise CannotJump(f"A running jump needs a {plain(rule.run_up)} ft run-up.")

    modifiers: list[Modifier]
    if own_dice := getattr(sheet, f"{kind}_dice"):
        dice, basis, modifiers = own_dice, "Its own dice", []
    elif jumper.role == "animal":
        raise CannotJump("A pack animal jumps only if the GM gives it dice.")
    else:
        dice, basis, modifiers = _from_tables(jumper, rule, kind)
    modifiers += [
        *_for_scores(jumper, rule),
        *_for_armor(jumper, rule),
        *_for_load(jumper, rule, kind),
        *_for_advancement(jumper, rule, jump),
        *(Modifier(name, feet) for name, feet in jumper.burden.bonuses),
        *terms.modifiers,
    ]
    if kind == "running" and not (jumper.tables.runs_at_move_0 or jumper.move):
        raise CannotJump(f"With move 0 and {plain(jumper.load)} lb, there is no running jump.")
    leaping = jumper.burden.leaping and jump.leaping > jump.minimum
    plan = Plan(
        kind=kind,
        dice=dice,
        basis=basis,
        modifiers=tuple(modifiers),
        minimum=jump.leaping if leaping else jump.minimum,
        leaping=leaping,
        ledge_margin=rule.options.ledge_margin if terms.ledge and kind != "high" else ZERO,
        save=sheet.saving_throw_under(jumper.tables),
        stumble=_stumble(jumper, rule, kind),
        landing=_landing(jumper, rule, terms),
    )
    if plan.longest > LONGEST_JUMP:
        raise CannotJump(f"These modifiers add up to more than the limit of {LONGEST_JUMP:,} ft.")
    return plan


def load_limits(sheet: Sheet, rule: RuleSet, tables: Tables | None = None) -> list[Decimal]:
    extra = weight_allowance(sheet, tables) if rule.weight_allowance else 0
    extra += carry_modifier(sheet, tables) if rule.options.strength_carry else 0
    return adjusted_limits((band.up_to for band in rule.load), extra, sheet, tables)


def room_to_jump(jumper: Jumper, rule: RuleSet) -> Decimal | None:
    """How much more they can carry and still jump as now. None if there is no limit."""
    has_dice = any(getattr(jumper.sheet, f"{kind}_dice") for kind in rule.kinds)
    if jumper.room is None or (jumper.role == "animal" and not has_dice):
        return None
    # Under some rules a jump follows the move, and under all a running one needs some.
    follows_move = any(jump.move_times for jump in rule.jumps.values())
    pace = jumper.move if follows_move or not jumper.move else min(filter(None, jumper.moves))
    limits = load_limits(jumper.sheet, rule, jumper.tables)
    rooms = (limit - jumper.load for limit in limits if limit >= jumper.load)
    return min([jumper.room_at(pace) or ZERO, *rooms])


def _from_tables(
    jumper: Jumper, rule: RuleSet, kind: JumpStyle
) -> tuple[Dice, str, list[Modifier]]:
    sheet, times = jumper.sheet, rule.jumps[kind].move_times
    modifiers, size = _for_build(jumper, rule, kind)
    score = sheet.score(rule.rows_by, jumper.tables)
    dice: Dice | None = getattr(rule.row_for(score), kind) if rule.rows else None
    if times:
        move = jumper.move
        if not move:
            raise CannotJump(f"With move 0 and {plain(jumper.load)} lb, there is no jump.")
        modifiers.insert(0, Modifier(f"Move {plain(move)} × {plain(times)}", move * times))
    if dice is None:
        return Dice(), "", modifiers
    if dice.count and size.die and size.die > dice.sides:
        dice = replace(dice, sides=size.die)
    blank = " (blank)" if getattr(sheet, rule.rows_by) is None else ""
    return dice, f"{rule.rows_by.capitalize()} {score}{blank}", modifiers


_NO_SIZE = SizeRule()


def _for_build(jumper: Jumper, rule: RuleSet, kind: JumpStyle) -> tuple[list[Modifier], SizeRule]:
    """Ancestry, or else size: a small halfling is not penalized twice."""
    sheet, tables, modifiers = jumper.sheet, jumper.tables, []
    known = {ancestry_name(name, tables): each for name, each in rule.ancestry_by_name.items()}
    if name := match_ancestry(sheet.ancestry_under(tables), known, tables):
        ancestry = known[name]
        if ancestry.feet or ancestry.high:
            feet = ancestry.high if kind == "high" and ancestry.high is not None else ancestry.feet
            return [Modifier(ancestry.name.capitalize(), feet)], _NO_SIZE
    elif sheet.ancestry and rule.ancestries:
        modifiers.append(
            Modifier(f"{bidi_isolate(sheet.ancestry)}: not an ancestry this rule knows", ZERO)
        )
    size = rule.sizes.get(sheet.size, _NO_SIZE)
    if size.feet or size.die:
        die = f", rolling d{size.die}" if size.die else ""
        modifiers.append(Modifier(f"{sheet.size.capitalize()} size{die}", size.feet))
    return modifiers, size


def _for_scores(jumper: Jumper, rule: RuleSet) -> Iterator[Modifier]:
    sheet = jumper.sheet
    for modifier in rule.modifiers:
        score = sheet.score(modifier.score, jumper.tables)
        if modifier.first <= score <= modifier.last:
            yield Modifier(f"{modifier.score.capitalize()} {score}", modifier.feet)
    if sheet.dexterity is None and sheet.agility and rule.agility.get(sheet.agility):
        yield Modifier(sheet.agility.capitalize(), rule.agility[sheet.agility])


def _for_armor(jumper: Jumper, rule: RuleSet) -> Iterator[Modifier]:
    armor = jumper.burden.armor
    if armor and rule.armor.get(armor):
        yield Modifier(f"{armor.capitalize()} armor", rule.armor[armor])


def _for_load(jumper: Jumper, rule: RuleSet, kind: JumpStyle) -> Iterator[Modifier]:
    if not rule.load or jumper.sheet.ignores_load:
        return
    load, limits = jumper.load, load_limits(jumper.sheet, rule, jumper.tables)
    index = band_of(load, limits)
    over = f", over {plain(limits[index - 1])}" if index else ""
    if index == len(limits):
        raise CannotJump(f"Too heavy to jump: {plain(load)} lb{over}.")
    band = rule.load[index]
    if kind in band.forbids:
        raise CannotJump(f"Too heavy for a {kind} jump: {plain(load)} lb{over}.")
    if band.feet:
        yield Modifier(f"Load {plain(load)} lb{over}", band.feet)


def _for_advancement(jumper: Jumper, rule: RuleSet, jump: JumpRule) -> Iterator[Modifier]:
    sheet, tables, options = jumper.sheet, jumper.tables, rule.options
    if not jump.advances or (options.advance_needs_proficiency and not sheet.proficient):
        return
    by_class = {
        name: step
        for text, step in options.advance_by_class.items()
        for name in class_names(text, tables)
    }
    names = class_names(sheet.character_class, tables) or ("",)
    steps = (by_class.get(name, options.advance_every) for name in names)
    step = min(filter(None, steps), default=0)
    if step and sheet.level >= step:
        yield Modifier(f"Level {sheet.level}, +1 every {step}", Decimal(sheet.level // step))


def _stumble(jumper: Jumper, rule: RuleSet, kind: JumpStyle) -> Stumble | None:
    dice = rule.jumps[kind].stumble
    if dice is None:
        return None
    if kind == "running" and rule.options.exploding:
        dice = replace(dice, explodes=True)
    dexterity = jumper.sheet.score("dexterity", jumper.tables)
    return Stumble(dice, dexterity if jumper.sheet.level >= rule.check_from_level else 0)


def _landing(jumper: Jumper, rule: RuleSet, terms: Terms) -> Landing | None:
    if terms.kind != "high" or not terms.thin or rule.landing_damage is None:
        return None
    dexterity = jumper.sheet.score("dexterity", jumper.tables)
    return Landing(dexterity, rule.landing_damage, rule.landing_hurts_from)
