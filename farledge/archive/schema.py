"""What the header of a campaign file holds."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from campaign.core.errors import Refused
from campaign.core.value_types import NAME_LENGTH, Name, Note, Ref, Text, Word
from campaign.gear.own_items import MOST_REMEMBERED
from campaign.importing.merging import LastImported
from campaign.log.state import ScoreDice
from campaign.models import Campaign, Character
from campaign.sheets.load import Scheme
from campaign.sheets.services import MOST_CHARACTERS
from campaign.sheets.sheet import (
    MOST_ITEMS,
    MOST_NAMED_ROLLS,
    MOST_PINS,
    Bonus,
    OwnRolls,
    Sheet,
    SheetItem,
)
from campaign.treasure.paying import Price
from campaign.treasure.prices import MOST_PRICES
from jumps.clock.rules import TableClock
from jumps.jump.falling import FallDice
from jumps.obstacles.kinds import OfAKind
from jumps.obstacles.places import Place, Side
from jumps.rules.limits import Depth, Gap, RunUp

ARCHIVE_VERSION = 3
DAMAGED = "This campaign file is damaged or cut short."
Ordinal = Annotated[int, Field(ge=1, le=10**9)]
Key = Annotated[Text, Field(max_length=NAME_LENGTH)]


class Saved(BaseModel, from_attributes=True):
    pass


class SavedSettings(Saved):
    name: Name
    encumbrance: Scheme
    flat_gear: bool
    typed_dice: bool
    label: Word
    score_dice: ScoreDice = "3d6"
    rolls_sent: Campaign.Sent = Campaign.Sent.CALLED
    manual_damage: bool = False
    remind_after: Campaign.RemindAfter = Campaign.RemindAfter.NEVER
    allows_links: bool = False


class SavedSeal(Saved):
    ref: Ref
    lifted: bool


class SavedMember(Saved):
    ref: Ref
    name: Name
    left: bool
    is_gm: bool
    rolls: OwnRolls = ()


class SavedCharacter(Saved):
    ref: Ref
    owner: Ref | None
    seal: Ref | None
    role: Character.Role
    status: Character.Status
    sheet: Sheet
    left_at: dict[int, Ref]  # by each item's place in a depth-first walk
    left_place: dict[int, Place] = {}  # likewise
    private_notes: Note = ""
    last_import: LastImported | None = None
    usual_rolls: Annotated[dict[Name, Name], Field(max_length=MOST_NAMED_ROLLS)] = {}
    present: bool = True
    pinned: Annotated[list[Text], Field(max_length=MOST_PINS)] | None = None
    armor_at_ac: Annotated[list[Name], Field(max_length=MOST_ITEMS)] | None = None


class SavedMove(Saved):
    character: Ref
    crossing: Ordinal
    seq: Annotated[int, Field(ge=0)]
    told_at: Annotated[int, Field(ge=0)] = 0
    origin: Side
    place: Place | Literal[""] = ""
    roll: Ref | Literal[""] = ""
    roped: bool = False


class SavedObstacle(Saved, OfAKind):
    ref: Ref
    name: Name
    description: Note
    is_height: bool
    gap: Gap
    run_up: RunUp | None
    footing: Bonus
    footing_reason: Word
    ledge: bool
    thin: bool
    closed: bool
    crossing: Ordinal
    seal: Ref | None = None
    approver: Ref | None = None
    calls: dict[Ref, Ref] = {}  # who called on each character
    depth: Depth | None = None
    fall_dice: FallDice = ""
    gm_notes: Note = ""
    draft: bool = False
    moves: list[SavedMove] = Field([], fail_fast=True)  # oldest first

    def places(self) -> dict[str, Place]:
        """That of each character who has moved."""
        return {move.character: move.place for move in self.moves if move.place}


class SavedPrice(Saved):
    gp: Price
    per: Ordinal


class Lists(BaseModel):
    """The parts of a header that grow. A long header goes on in further lines of these."""

    seals: list[SavedSeal] = Field([], fail_fast=True)
    members: list[SavedMember] = Field([], fail_fast=True)
    characters: list[SavedCharacter] = Field([], fail_fast=True)
    obstacles: list[SavedObstacle] = Field([], fail_fast=True)


class Header(Lists):
    version: Annotated[int, Field(exclude=True)] = ARCHIVE_VERSION
    campaign: SavedSettings
    entries: Ordinal
    clock: TableClock = TableClock()
    own_items: list[SheetItem] = Field([], max_length=MOST_REMEMBERED, fail_fast=True)
    prices: dict[Key, SavedPrice] = Field({}, max_length=MOST_PRICES)
    continued: Annotated[int, Field(ge=0)] = 0  # for how many lines

    def extend(self, more: Lists) -> None:
        """An obstacle that comes twice running only has more moves."""
        self.seals += more.seals
        self.members += more.members
        self.characters += more.characters
        for obstacle in more.obstacles:
            if self.obstacles and self.obstacles[-1].ref == obstacle.ref:
                self.obstacles[-1].moves += obstacle.moves
            else:
                self.obstacles.append(obstacle)

    def check_room(self) -> None:
        if (
            sum(each.status == Character.Status.ACTIVE for each in self.characters)
            > MOST_CHARACTERS
        ):
            raise Refused(f"A campaign can have at most {MOST_CHARACTERS:,} characters in play.")
