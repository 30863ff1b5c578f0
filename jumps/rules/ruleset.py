"""The schema of a jumping rule. A rule is only ever data."""

from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from campaign.core.amounts import ZERO, plain
from campaign.core.errors import ErrorPath, Refused, quoted
from campaign.core.value_types import AnyCase, Count, Feet, Name, Note, Number, between
from campaign.sheets.jump_dice import MOST_SIDES, AddedDice, AnyDice, Dice
from campaign.sheets.sheet import Agility, Armor, Bonus, Level, Size, Weight
from campaign.sheets.spellings import ancestry_name, class_names

RULE_FORMAT = 1
MOST_ROWS = 50

JumpStyle = Literal["standing", "running", "high"]
JUMP_STYLES: tuple[JumpStyle, ...] = ("standing", "running", "high")
ScoreName = Annotated[Literal["strength", "dexterity", "level"], AnyCase]
Distance = Annotated[Feet, between(0, 100)]


class RuleFault(Refused):
    """Parts of a rule disagree. `place` is the part to change."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place: ErrorPath = place


class RulePart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Span(RulePart):
    first: Level = Field(alias="from")
    last: Level = Field(alias="to")

    @model_validator(mode="after")
    def _runs_upward(self) -> Self:
        if self.first > self.last:
            raise RuleFault(f"{self.first} to {self.last} runs backward.", "to")
        return self

    @property
    def scores(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


class ScoreRow(Span):
    standing: AddedDice | None = None
    running: AddedDice | None = None
    high: AddedDice | None = None


class ScoreModifier(Span):
    score: ScoreName
    feet: Bonus


class Ancestry(RulePart):
    name: Name
    feet: Bonus = ZERO
    high: Bonus | None = None


def _without_d(value: object) -> object:
    return (
        value.strip().lower().removeprefix("1d").removeprefix("d")
        if isinstance(value, str)
        else value
    )


class SizeRule(RulePart):
    feet: Bonus = ZERO
    die: Annotated[Count, between(2, MOST_SIDES), BeforeValidator(_without_d)] | None = None


class Band(RulePart):
    up_to: Weight
    feet: Bonus = ZERO
    forbids: tuple[JumpStyle, ...] = ()


class JumpRule(RulePart):
    move_times: Annotated[Number, between(0, 5)] = ZERO
    stumble: AnyDice | None = None
    minimum: Distance = ZERO
    leaping: Distance = ZERO
    advances: bool = False


def _class_pairs(value: object) -> object:
    """Accept "thief:2, fighter:3" as well as a table."""
    if not isinstance(value, str):
        return value
    pairs = [part.replace("=", ":").split(":") for part in value.replace(";", ",").split(",")]
    pairs = [p if len(p) > 1 else p[0].rsplit(maxsplit=1) for p in pairs if "".join(p).strip()]
    if any(len(pair) != 2 for pair in pairs):
        raise Refused(f"{quoted(value)} should look like thief:2, fighter:3.")
    return dict(pairs)


def _by_class_name(steps: dict[str, int]) -> dict[str, int]:
    return {name: step for text, step in steps.items() for name in class_names(text)}


class Options(RulePart):
    ledge_margin: Distance = ZERO
    strength_carry: bool = False
    exploding: bool = False
    advance_every: Level = 0
    advance_by_class: Annotated[
        dict[Name, Level],
        Field(max_length=MOST_ROWS),
        BeforeValidator(_class_pairs),
        AfterValidator(_by_class_name),
    ] = {}
    advance_needs_proficiency: bool = False


def _web_address(text: str) -> str:
    if text and not text.startswith(("http://", "https://")):
        raise Refused(f"{quoted(text)} should begin with http:// or https://.")
    return text


class RuleSet(RulePart):
    format: Literal[1] = 1
    name: Name
    summary: Note = ""
    credit: Note = ""
    source: Annotated[Note, AfterValidator(_web_address)] = ""
    rulings: tuple[Note, ...] = Field((), max_length=MOST_ROWS)

    run_up: Distance = Decimal(20)
    check_from_level: Level = 1
    landing_damage: AddedDice | None = None
    landing_hurts_from: Distance = ZERO
    weight_allowance: bool = False

    rows_by: ScoreName = "strength"
    rows: tuple[ScoreRow, ...] = Field((), max_length=MOST_ROWS)
    modifiers: tuple[ScoreModifier, ...] = Field((), max_length=MOST_ROWS)
    ancestries: tuple[Ancestry, ...] = Field((), max_length=MOST_ROWS)
    load: tuple[Band, ...] = Field((), max_length=MOST_ROWS)
    options: Options = Options()
    jumps: dict[JumpStyle, JumpRule]
    sizes: dict[Size, SizeRule] = {}
    armor: dict[Armor, Bonus] = {}
    agility: dict[Agility, Bonus] = {}

    @cached_property
    def kinds(self) -> tuple[JumpStyle, ...]:
        return tuple(kind for kind in JUMP_STYLES if kind in self.jumps)

    @property
    def advancing_kinds(self) -> list[JumpStyle]:
        return [kind for kind in self.kinds if self.jumps[kind].advances]

    @cached_property
    def ancestry_by_name(self) -> dict[str, Ancestry]:
        return {ancestry_name(ancestry.name): ancestry for ancestry in self.ancestries}

    def row_for(self, score: int) -> ScoreRow:
        """The row holding the score, or else the nearest."""
        return next((row for row in self.rows if score <= row.last), self.rows[-1])

    @model_validator(mode="after")
    def _every_jump_has_a_distance(self) -> Self:
        if not self.jumps:
            raise RuleFault("A rule needs at least one kind of jump.", "jumps")
        for kind in JUMP_STYLES:
            filled = [getattr(row, kind) is not None for row in self.rows]
            if kind not in self.jumps:
                if any(filled):
                    message = f"This rule has no {kind} jump. Allow it, or clear this column."
                    raise RuleFault(message, "rows", filled.index(True), kind)
            elif any(filled) and not all(filled):
                message = f"This row has no {kind} distance."
                raise RuleFault(message, "rows", filled.index(False), kind)
            elif not any(filled) and not self.jumps[kind].move_times:
                message = f"The {kind} jump needs dice in the table, or a multiple of the move."
                raise RuleFault(message, "jumps", kind, "move_times")
        return self

    @model_validator(mode="after")
    def _tables_are_in_order(self) -> Self:
        for index, (above, row) in enumerate(pairwise(self.rows), 1):
            if row.first <= above.last:
                message = f"{row.scores} overlaps or precedes the row before, {above.scores}."
                raise RuleFault(message, "rows", index, "from")
            if row.first > above.last + 1:
                message = f"No row covers {self.rows_by} {above.last + 1}."
                raise RuleFault(message, "rows", index, "from")
        for index, one in enumerate(self.modifiers):
            for other in self.modifiers[:index]:
                if one.score == other.score and one.first <= other.last and other.first <= one.last:
                    message = f"{one.scores} overlaps {other.score} {other.scores}."
                    raise RuleFault(message, "modifiers", index, "from")
        for index, (lighter, band) in enumerate(pairwise(self.load), 1):
            if band.up_to <= lighter.up_to:
                message = f"This must be more than the band before, {plain(lighter.up_to)} lb."
                raise RuleFault(message, "load", index, "up_to")
        names = [ancestry_name(ancestry.name) for ancestry in self.ancestries]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise RuleFault(f"{quoted(name)} is listed twice.", "ancestries", index, "name")
        return self

    @model_validator(mode="after")
    def _options_have_an_effect(self) -> Self:
        options, running = self.options, self.jumps.get("running", JumpRule())
        stumble = running.stumble or Dice()
        if options.exploding and (stumble.count != 1 or stumble.sides < 2):
            message = "To explode, the running jump needs a stumble of one die, d2 or larger."
            raise RuleFault(message, "options", "exploding")
        if options.strength_carry and (self.weight_allowance or not self.load):
            message = "This only applies to load bands that do not add the weight allowance."
            raise RuleFault(message, "options", "strength_carry")
        advancing = options.advance_every or options.advance_by_class
        if advancing and not any(jump.advances for jump in self.jumps.values()):
            message = "No jump in this rule improves with level."
            raise RuleFault(message, "options", "advance_every")
        for kind, jump in self.jumps.items():
            if jump.stumble and (jump.stumble.bonus or not jump.stumble.count):
                raise RuleFault("A stumble is dice alone, such as 1d6.", "jumps", kind, "stumble")
        return self
