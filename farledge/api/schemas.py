"""What the API takes and gives. Feet and pounds are decimal strings; chances are fractions."""

from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field, create_model, field_validator, model_validator

from campaign.core.amounts import ZERO
from campaign.core.text import visible
from campaign.core.value_types import AnyCase, Name, Note, OneLine, Ref, Word
from campaign.log.events import UnlessEmpty
from campaign.sheets.sheet import (
    SHEET_FIELDS,
    Armor,
    Bonus,
    ItemKind,
    MoveRate,
    Quantity,
    Role,
    Used,
    Uses,
    Value,
    Weight,
    parse_strength,
)
from jumps.dice.attempts import Check, RollModifier
from jumps.dice.calls import MOST_CALLED
from jumps.dice.throwing import Face
from jumps.jump.events import DieSource
from jumps.jump.falling import FallDice
from jumps.obstacles import places
from jumps.obstacles.kinds import USUAL_KIND, CrossedBy, OfAKind, Style, UnlessUsual
from jumps.rolls.forms import SEED_PATTERN
from jumps.rules.limits import Depth, Gap, RunUp
from jumps.rules.resolving import Die, Outcome

FEET_OR_POINTS = "In feet for a jump, and otherwise in points. A plus helps"

Listed = TypeVar("Listed")
AnyKind = Annotated[Style, AnyCase]
Faces = Annotated[
    list[int], Field(max_length=200, description="Physical dice, in the order rolled")
]


class Input(BaseModel, extra="forbid"):
    @field_validator("name", "reason", "label", check_fields=False)
    @classmethod
    def _is_visible(cls, text: str) -> str:
        return visible(text)

    def given(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set}


class Page(BaseModel, Generic[Listed]):
    items: list[Listed]
    next: str | None = Field(description="The address of the next page, if there is one")

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


class Campaign(BaseModel):
    id: int
    name: str
    role: Literal["gm", "player"]
    commitment: str = Field(description="The hash of the secret for the caller's next roll")


class Character(BaseModel):
    id: str
    name: str
    owner: str | None
    load: str
    move: str
    status: str
    commitment: str | None = Field(description="The hash of the secret for their next jump")
    role: Role
    hidden: bool
    down: bool = Field(description="Whether their hit points are at 0 or less")
    hurt: bool = Field(description="Whether they have lost hit points, but are not down")
    present: bool = Field(description="False while they are away")


class Item(BaseModel):
    id: str
    inside: str | None
    name: str
    weight: str
    quantity: int
    worn: bool
    dropped: bool
    stored: bool
    value: str | None = Field(description="In gp, each")
    capacity: str | None
    uses: int = Field(description="Of each one")
    used: int = Field(description="Of the one that is open")


class Sheet(Character):
    sheet: dict[str, Any] = Field(description="The character file")
    items: list[Item]
    worth: str = Field(description="Of all its items and coins, in gp")


class _SheetInput(Input):
    @model_validator(mode="before")
    @classmethod
    def _split_strength(cls, data: Any) -> Any:
        """Strength may be written 18/76. Given alone, it clears any percentile."""
        if not isinstance(data, dict) or "strength" not in data:
            return data
        written = data["strength"]
        score, percentile = parse_strength(written) if isinstance(written, str) else (written, None)
        return {"exceptional": percentile, **data, "strength": score}


def _changeable_fields() -> dict[str, Any]:
    declared = {
        name: (f.type, Field(f.default, alias=f.key, description=f.about.api_help))
        for name, f in SHEET_FIELDS.items()
        if f.about.is_in_api and not f.about.is_for_gms
    }
    # No default is ever applied, but the published schema has these two.
    published = {"name": (Name, ""), "move": (MoveRate, ZERO)}
    others = {
        "private_notes": (Note, ""),
        "role": (Annotated[Role, AnyCase], "adventurer"),
        "present": (bool, True),
    }
    return declared | published | others


if TYPE_CHECKING:
    SheetChange = _SheetInput
else:
    SheetChange = create_model("SheetChange", __base__=_SheetInput, **_changeable_fields())


class ItemChange(Input):
    name: Name = ""
    weight: Weight = ZERO
    quantity: Quantity = 1
    kind: ItemKind = "gear"
    armor: Armor | None = None
    worn: bool = False
    dropped: bool = False
    stored: bool = False
    container: bool = False
    inside: Ref | None = None
    value: Value | None = None
    capacity: Weight | None = None
    uses: Uses = 1
    used: Used = 0


class NewItem(ItemChange):
    name: Name = Field(description="The catalog supplies whatever else is left out")


class Modifier(Input):
    reason: Name
    feet: Bonus = Field(description=FEET_OR_POINTS)


class Odds(BaseModel):
    name: str
    load: str
    can_jump: bool
    reason: str = ""
    distances: dict[str, str] = Field(
        {}, description="Only for a jump. Absent, like its chances, at a hidden gap"
    )
    cleared: str = ""
    caught: str = ""
    fell: str = ""


class Preview(Odds):
    formula: str = ""
    modifiers: list[dict[str, str]] = []
    downed: str | None = Field(
        None,
        description="At an obstacle, the chance of being brought down. "
        "Null at a hidden gap, or with no hit points on the sheet",
    )


class Target(Input):
    kind: AnyKind
    gap: Gap | None = Field(None, description="In feet. Give this or an obstacle")
    obstacle: Ref | None = None
    roped: bool = Field(False, description="At an obstacle. It then waits for a GM")
    carrying: Ref | None = Field(None, description="Likewise: the id of whom they carry")


class Request(Target):
    character: Ref = Field(description="Their id")
    note: Note = ""
    client_seed: str | None = Field(
        None, pattern=SEED_PATTERN, description="Random: up to 128 ASCII characters, no spaces"
    )
    commitment: str = Field(
        "", description="Refuse unless this is still the character's commitment"
    )
    secret: bool = False
    leave: dict[Ref, Quantity] = Field(
        {}, description="What to leave behind: how many, by each item's id"
    )
    faces: Faces = []
    idempotency_key: Word = Field("", description="Or send an Idempotency-Key header")


class Confirmation(Input):
    revision: Word | None = None
    kind: AnyKind | None = None
    gap: Gap | None = None
    modifiers: list[Modifier] = Field([], max_length=10)
    faces: Faces = []
    reason: Word = Field("", description="Why the gap or kind was changed")


class Reason(Input):
    reason: Note = ""


class Jump(BaseModel):
    id: str
    character: str
    obstacle: str | None
    status: Literal["pending", "rolled", "declined", "withdrawn", "void"]
    kind: Style
    gap: str | None
    note: str
    secret: bool
    odds: Odds
    url: str
    roped: bool
    carrying: str | None
    fall_damage: int | None = Field(description="From a fall or a landing. Null if none was rolled")
    passenger_damage: int | None
    revision: str = Field("", description="While pending: send it back to confirm these odds")
    changes: list[str] = Field([], description="What has changed since the request")
    distance: str = Field("", description="Only a jump has one")
    outcome: Outcome = "fell"
    dice: list[Die] = []
    dice_from: list[DieSource] = Field([], description="Where each of the dice came from")
    text: str = ""
    receipt: str = ""


class Chance(BaseModel):
    chance: str


class NewRoll(Input):
    dice: str | None = Field(None, description="Such as 2d6+1. Give this, a check or a named roll")
    check: Annotated[Check | None, AnyCase] = None
    named: Word = Field("", description="The name of one of the character's rolls")
    character: Ref | None = None
    modifier: RollModifier | None = Field(None, description="A plus always helps")
    label: Word = Field("", description="In place of any words after the dice")
    secret: bool = Field(False, description="Only GMs see the result. A player's roll is blind")
    faces: Faces = []
    client_seed: str | None = Field(
        None, pattern=SEED_PATTERN, description="Random: up to 128 ASCII characters, no spaces"
    )
    commitment: str = Field("", description="Refuse unless this is still the caller's commitment")


class RollResult(BaseModel):
    formula: str
    total: int | None
    dice: list[Face]
    success: bool | None
    chance: str | None
    natural: int | None = Field(description="A 1 or 20 on the one d20 that counts")


class Roll(BaseModel):
    id: str
    character: str | None
    by: str
    status: Literal["rolled", "void"]
    label: str
    formula: str
    total: int | None = Field(description="Null, like success, if it is sealed or is several rolls")
    dice: list[Face]
    success: bool | None
    chance: str | None
    results: list[RollResult] = Field(description="Each roll on its line. Empty if it is sealed")
    successes: int | None
    secret: bool = Field(description="Whether only GMs see the result")
    text: str
    url: str
    receipt: str


class NewCall(Input):
    characters: Annotated[list[Ref], Field(max_length=MOST_CALLED)]
    dice: str | None = Field(None, description="With a named roll, for whoever lacks that")
    check: Annotated[Check | None, AnyCase] = None
    named: Word = Field("", description="Each rolls their own. Letter case is ignored")
    modifier: RollModifier | None = Field(None, description="A plus always helps")
    label: Word = ""
    blind: bool = False


class CallAnswer(Input):
    characters: Annotated[list[Ref], Field(min_length=1, max_length=MOST_CALLED)] | None = Field(
        None, description="If not given, all who wait and whom the caller may roll for"
    )
    client_seed: str | None = Field(None, pattern=SEED_PATTERN, description="For the first roll")


class CallRow(BaseModel):
    character: str
    waiting: bool
    chance: str | None
    roll: str | None


class RollCall(BaseModel):
    id: str
    label: str
    blind: bool
    rows: list[CallRow]
    url: str


class NewObstacle(Input, OfAKind):
    name: Name
    # Left out of the stored digest of a request that does not use it.
    crossed_by: Annotated[CrossedBy, AnyCase, UnlessUsual] = USUAL_KIND.crossed_by
    gap: Gap = Field(description="Its width or height, in feet")
    description: Note = ""
    run_up: RunUp | None = None
    footing: Bonus = Field(ZERO, description=FEET_OR_POINTS)
    footing_reason: Word = ""
    ledge: bool = True
    hidden: bool = False
    approved: bool = False
    depth: Depth | None = None
    fall_dice: FallDice | None = Field(None, description="In place of those for its depth")
    gm_notes: Note = ""
    draft: bool = Field(False, description="Only GMs know of it, until one shows it")


class Obstacle(BaseModel):
    id: str
    name: str
    description: str
    gap: str | None = Field(description="Null while it is hidden from the caller")
    crossed_by: CrossedBy
    kinds: list[Style]
    approved: bool
    closed: bool
    depth: str | None = Field(description="Null, like fall_dice, if hidden or not given")
    fall_dice: str | None
    fall: str | None = Field(description="What a fall does: its own dice, or those for its depth")
    draft: bool
    gm_notes: str = Field("", description="For GMs")


class Place(BaseModel):
    character: str
    state: Literal["ready", "called", "pending", "cleared", "caught", "fell"]
    jump: str | None
    odds: Odds
    place: places.Place


class LyingItem(BaseModel):
    id: str
    character: str
    name: str
    quantity: int
    place: places.Place


class Board(Obstacle):
    board: list[Place]
    gear: list[LyingItem]


class Chosen(Input):
    characters: list[Ref] = Field(max_length=1000)


class Rolling(Chosen):
    roped: Annotated[bool, UnlessEmpty] = False


class Calling(Chosen):
    note: OneLine = ""


class Moving(Chosen):
    place: Annotated[places.Place, AnyCase]
    how: Note = ""
    fall: bool = Field(False, description="Whether they take the fall, on the way to the bottom")


class Throwing(Input):
    character: Ref
    items: dict[Ref, Quantity] = Field(description="How many, by each item's id")
    place: Annotated[places.Place, AnyCase] | None = Field(None, description="Across, if not given")


class Crossing(BaseModel):
    rolled: list[Jump]
    skipped: list[str]


class Entry(BaseModel):
    seq: int
    prev: str
    hash: str
    body: dict[str, Any]
    parts: dict[str, Any] = {}
    text: str | None = Field(description="The entry in words, or null if it is sealed")
