"""What a kind of obstacle supplies: its odds, resolution, places, words and picture.

Asking, ruling, rolling, the board and the proof are written once, against this.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from campaign.sheets.load import Jumper
from campaign.sheets.sheet import Sheet
from jumps.jump.falling import Landed, Stakes, with_damage
from jumps.obstacles.places import SIDES, Place, Position, Side, opposite
from jumps.obstacles.shapes import Shape
from jumps.rules.check_plan import AnyPlan
from jumps.rules.odds import Odds
from jumps.rules.plan import Modifier, Terms
from jumps.rules.resolving import Faces, Outcome, Resolution
from jumps.rules.ruleset import RuleSet

if TYPE_CHECKING:
    from jumps.jump.events import JumpRolled

Planned = TypeVar("Planned", bound=AnyPlan)


class Terrain(Protocol):
    """An obstacle, as it is stored or as a history gives it."""

    run_up: Decimal | None
    footing: Decimal
    footing_reason: str
    ledge: bool
    thin: bool


def footing_of(terrain: Terrain) -> tuple[Modifier, ...]:
    footing = Modifier(terrain.footing_reason or "Footing", Decimal(terrain.footing))
    return (footing,) if terrain.footing else ()


@dataclass(frozen=True, kw_only=True)
class Words:
    noun: str  # which is also the verb
    size: str  # "Correct the gap"
    extent: str  # "10 ft across"
    measure: str  # "The GM has not said how wide"
    unit: str  # what follows a modifier. Blank for points
    # Each outcome, beside its chance.
    succeed: str
    fail: str
    be_held: str
    # And once it has happened.
    outcomes: Mapping[Outcome, str]
    held: str  # in place of a failure, on a rope
    mishap: str = "a fall"  # "A fall does 2d6 damage"
    arrived: str = "across"  # "2 of 4 across"
    rope: str = ""  # what a rope changes. Blank if it is no help


class ObstacleKind(ABC, Generic[Planned]):
    name: str  # as the database has it
    crossed_by: str  # as the history, files and the API have it, beside `is_height`
    is_height = False
    label: str  # in the form that describes one
    features: tuple[str, ...]  # those of an obstacle's optional fields that mean anything here
    styles: tuple[str, ...]  # what can be asked for there

    words: Words
    places: Mapping[Place, str]  # each with its preposition, from near to far
    # A GM's ways to get someone out: the button, and what the record then says.
    rescues: Mapping[str, tuple[str, str]] = {}
    workings: str  # the template that explains a plan
    outcome_drawing: str  # and the one that draws a result

    # The odds

    def styles_under(self, rule: RuleSet) -> tuple[str, ...]:
        return self.styles

    def terms(self, terrain: Terrain, style: str) -> Terms:
        return Terms(style, footing_of(terrain))

    def check_modifier(self, amount: Decimal, field: str) -> None:
        """Refuses one that means nothing here."""

    @abstractmethod
    def has_own_roll(self, sheet: Sheet) -> bool:
        """Whether a sheet has dice of its own for this, without which a pack animal cannot try."""

    def reads_roll(self, name: str) -> bool:
        """Whether the odds can depend on a named roll of this name."""
        return False

    @abstractmethod
    def plan(self, jumper: Jumper, rule: RuleSet, terms: Terms) -> Planned:
        """The dice and each modifier. It raises `CannotJump` if they cannot try."""

    @abstractmethod
    def odds(self, plan: Planned, gap: Decimal | None) -> Odds | None:
        """None if they depend on the gap, and that is not known."""

    def merit(self, plan: Planned) -> Fraction:
        """By which the best style is chosen. The gap has no say, since it may be hidden."""
        return Fraction(0)

    def load_limits(self, jumper: Jumper, rule: RuleSet) -> Sequence[Decimal]:
        """The loads past which the odds get worse."""
        return jumper.limits

    @abstractmethod
    def room(self, jumper: Jumper, rule: RuleSet) -> Decimal | None:
        """How much more they can carry with the same odds. None if there is no limit."""

    # The resolution

    @abstractmethod
    def roll(self, plan: Planned, gap: Decimal, faces: Faces) -> Resolution:
        """The try itself, before any fall."""

    def fixed_fall(self, depth: Decimal | None, own_dice: str) -> str:
        """The dice for a failure that the obstacle fixes. A roll records these."""
        return own_dice

    def fall(self, gap: Decimal, fixed: str) -> str:
        """The dice that a failure does, at a gap that a GM may have ruled on. Blank for none."""
        return fixed

    def resolve(self, plan: Planned, gap: Decimal, stakes: Stakes, faces: Faces) -> Landed:
        return with_damage(self.roll(plan, gap, faces), plan, stakes, faces)

    # Where it leaves people

    @abstractmethod
    def place_of_failure(self, origin: Side, outcome: Outcome, is_roped: bool) -> Place | None:
        """None if it leads nowhere."""

    def landing(self, origin: Side, outcome: Outcome, is_roped: bool = False) -> Place | None:
        if outcome == "cleared":
            return opposite(origin)
        return self.place_of_failure(origin, outcome, is_roped)

    @property
    def places_between(self) -> list[Place]:
        return [place for place in self.places if place not in SIDES]

    def within_a_throw(self, position: Position) -> tuple[Place, ...]:
        """The places where someone can put gear: across, where they are, or down."""
        across = () if position.place == "bottom" else (opposite(position.side),)
        down: tuple[Place, ...] = ("bottom",) if "bottom" in self.places else ()
        return tuple(dict.fromkeys((*across, position.place, *down)))

    # The words

    def where(self, place: Place) -> str:
        """Such as "at the bottom". Removed gear can come back to a place that it no longer has."""
        return self.places.get(place, f"at the {place}")

    def place_name(self, place: Place) -> str:
        """Such as "the bottom"."""
        return self.where(place).partition(" ")[2]

    def title(self, style: str) -> str:
        return style

    def remarks(self, sheet: Sheet) -> list[str]:
        """Whatever a player would expect to count, and does not."""
        return []

    def offer(self, side: Side) -> str:
        """The button for someone on that side."""
        return self.words.noun.capitalize() + " back" * (side == "far")

    def headline(self, result: "JumpRolled") -> str:
        return result.deed.capitalize()

    def leap(self, roll: Resolution) -> Decimal | None:
        """How far it went, if that could be a longest leap."""
        return None

    def is_a_fall(self, result: "JumpRolled") -> bool:
        """Whether that could be someone's worst fall."""
        return False

    # The picture

    @abstractmethod
    def shape(self, gap: Decimal | None, depth: Decimal | None) -> Shape:
        """With no gap it is a stand-in, which gives nothing away."""


AnyKind = ObstacleKind[Any]
