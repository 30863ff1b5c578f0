"""A campaign as its history gives it: settings, seats and sheets.

An entry lists its `changes` by comparing `tracked_fields` before and after, and the verifier does
the same. So the names of those fields are part of the history's format.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

from campaign.core.errors import require
from campaign.log.chain import Json
from campaign.log.changes import Named
from campaign.sheets.item_diffs import in_any_order
from campaign.sheets.load import Burden, Carrying, Jumper, Scheme
from campaign.sheets.rule_tables import VERSIONS, Tables
from campaign.sheets.sheet import Role, Sheet, Status, is_gms_creature, sheet_data, walk
from campaign.sheets.tracked_fields import HISTORY_NAMES, tracked_fields

SETTING_NAMES = {
    "encumbrance": "encumbrance",
    "flat_gear": "flat 10 lb for gear",
    "typed_dice": "physical dice",
    "score_dice": "dice for new scores",
}
ScoreDice = Literal["3d6", "4d6kh3"]


class Mentioned(Protocol):
    ref: str
    name: str


@dataclass(frozen=True)
class Settings:
    """The campaign's settings that a roll can depend on."""

    encumbrance: Scheme
    flat_gear: bool
    typed_dice: bool
    score_dice: ScoreDice = "3d6"

    @property
    def carrying(self) -> Carrying:
        return Carrying(self.encumbrance, self.flat_gear)

    def tracked_fields(self) -> dict[str, Any]:
        return {words: getattr(self, name) for name, words in SETTING_NAMES.items()}


@dataclass(frozen=True)
class Seat:
    name: str
    is_gm: bool
    status: Literal["present", "waiting", "left"]  # an imported seat waits to be claimed


@dataclass(frozen=True)
class CharacterState:
    sheet: Sheet  # whose items have their refs
    owner: str | None
    role: Role
    status: Status

    @property
    def is_gms_creature(self) -> bool:
        return is_gms_creature(self.role, self.owner)

    @cached_property
    def burden(self) -> Burden:
        return Burden.of(self.sheet.items)

    @cached_property
    def sheet_data(self) -> Json:
        return sheet_data(self.sheet)

    @property
    def item_refs(self) -> tuple[str, ...]:
        return tuple(item.ref for item in walk(self.sheet.items))

    def has_sheet(self, data: Json) -> bool:
        """Format 2 did not record it when a file put items in a new order, so any order will do."""
        return data == self.sheet_data or in_any_order(data) == in_any_order(self.sheet_data)

    def jumper(self, carrying: Carrying, tables: Tables) -> Jumper:
        return Jumper(self.sheet, self.burden, carrying, tables, self.role)

    def tracked_fields(
        self, owner: Named | None, carrying: Carrying, tables: Tables
    ) -> dict[str, Any]:
        standing = {"owner": owner or "the GM", "role": self.role, "status": self.status}
        named = {HISTORY_NAMES[name]: value for name, value in standing.items()}
        return named | tracked_fields(self.jumper(carrying, tables))


class SheetStep(NamedTuple):
    seq: int
    character: str
    action: str
    piles: tuple[tuple[str, int], ...]
    before: CharacterState


@dataclass
class CampaignState:
    """The campaign as rebuilt from its history so far. Its size does not grow with the history."""

    settings: Settings = Settings("sw", False, False)
    label: str = ""
    tables: int = 1
    seats: dict[str, Seat] = field(default_factory=dict)
    characters: dict[str, CharacterState] = field(default_factory=dict)
    last_change: SheetStep | None = None  # a hand-over, or gear left for a jump, spans entries
    last_added: tuple[int, str] | None = None  # the entry and ref; rolling up spans two

    def seat(self, who: Mentioned | None) -> Seat:
        seat = self.seats.get(who.ref) if who else None
        require(who and seat and seat.name == who.name, "It names someone who has no such seat.")
        assert seat
        return seat

    def named(self, ref: str | None) -> Named | None:
        require(ref is None or ref in self.seats, "It names someone who has no such seat.")
        return Named(ref, self.seats[ref].name) if ref else None

    def member(self, who: Mentioned | None) -> Seat:
        seat = self.seat(who)
        require(
            seat.status == "present", "It was done by someone who was not then in the campaign."
        )
        return seat

    def present(self) -> set[str]:
        return {ref for ref, seat in self.seats.items() if seat.status == "present"}

    def has_a_gm(self) -> bool:
        return any(self.seats[ref].is_gm for ref in self.present())

    def require_gm(self, who: Mentioned | None) -> None:
        require(self.member(who).is_gm, "Only a GM could do this, and no GM did.")

    def character(self, ref: str) -> CharacterState:
        require(ref in self.characters, "It names a character that was never added.")
        return self.characters[ref]

    def named_character(self, mention: Mentioned) -> CharacterState:
        character = self.character(mention.ref)
        require(character.sheet.name == mention.name, "It calls a character by another name.")
        return character

    def may_act_for(self, who: Mentioned | None, character: str) -> bool:
        is_owner = who is not None and self.character(character).owner == who.ref
        return self.member(who).is_gm or is_owner

    def advance_tables(self, version: int) -> Tables:
        require(version >= self.tables, "It goes back to older tables.")
        self.tables = version
        return known_tables(version)


def known_tables(version: int) -> Tables:
    unknown = "It uses tables from a newer version of Farledge. Upgrade to check it."
    require(version in VERSIONS, unknown)
    return VERSIONS[version]
