"""What a kind of roll supplies. Its methods run under the lock, unless they say otherwise."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypedDict, TypeVar

from campaign.core.locking import Actor
from campaign.log.chain import Json
from campaign.log.events import Event, Mention
from campaign.models import Campaign, Character, Member
from jumps.models import InstantRoll, RequestedRoll, Roll
from jumps.proof.faces import DiceSource
from jumps.rolls.events import (
    Declined,
    Guarantee,
    Requested,
    Rolled,
    RolledAtOnce,
    Voided,
    Withdrawn,
)
from jumps.rolls.lookups import AnyRequest, AnyRoll
from jumps.rules.resolving import Faces


class SeededFields(TypedDict):
    """The engine's share of an event. A kind passes it to its own event, with its own fields."""

    roll_ref: str
    guarantee: Guarantee
    seed: str
    commitment: str
    note: str
    replaces: str


class RequestFields(SeededFields):
    character: Mention
    asked_by: Mention
    faces: tuple[int, ...]


class ResultFields(RequestFields):
    secret: str
    typed_by: Mention | None
    confirmed_by: Mention
    in_advance: bool


class InstantFields(SeededFields):
    secret: str
    typed_by: Mention | None
    follows: str


class RollKind(ABC, Generic[AnyRoll]):
    name: str  # which its entries' names begin with
    noun: str
    model: type[AnyRoll]
    voided: type[Voided]

    def noun_for(self, attempt: "AnyRoll | RollAsk") -> str:
        """What one roll is called, if the kind has several names."""
        return self.noun

    def columns(self, campaign: Campaign, event: Event) -> Json:
        """The kind's own columns, as a request or result in an imported history gives them."""
        return {}

    def void_event(self, gm: Member, roll: AnyRoll, reason: str) -> Voided:
        character, obstacle = roll.character_mention, roll.obstacle_mention
        return self.voided(roll_ref=roll.ref, character=character, obstacle=obstacle, reason=reason)

    def follow_through(self, actor: Actor, roll: AnyRoll) -> None:
        """Bring about whatever follows from it, once it has been rolled, voided or revealed."""

    def effects_of_void(self, roll: AnyRoll) -> list[str]:
        """What `follow_through` would do if it were voided now, in words. This needs no lock."""
        return []

    def objection_to_second_try(self, gm: Member, roll: AnyRoll) -> str:
        """Why it could not be rolled again now, if it could not. This needs no lock."""
        character = roll.character
        return (
            f"{character} is {character.status}." if character and not character.is_active else ""
        )


class RollAsk(ABC):
    """What a request of any kind says. Each kind's own dataclass has these, and its terms."""

    character: Character
    note: str
    faces: Sequence[int]
    secret: bool
    client_seed: str
    commitment: str  # the one that the requester saw, if they say
    idempotency_key: str
    replaces: Roll | None

    @property
    @abstractmethod
    def digest(self) -> str:
        """Equal for two requests that ask for the same thing."""


@dataclass(frozen=True)
class Draft:
    event: Requested
    resolving: Callable[[Faces], object]  # typed faces are tried on this
    approved_by: Member | None = None  # if anyone, it is rolled at once


Asked = TypeVar("Asked", bound=RollAsk)
Ruled = TypeVar("Ruled")


class RequestedKind(RollKind[AnyRequest], Generic[AnyRequest, Asked, Ruled]):
    """A kind of roll that waits for a GM. `Ruled` is whatever they may change in a request."""

    declined: type[Declined]
    withdrawn: type[Withdrawn]

    @abstractmethod
    def draft(
        self,
        actor: Actor,
        roll: AnyRequest,
        ask: Asked,
        ruling: Ruled | None,
        common: RequestFields,
    ) -> Draft:
        """Check the terms, and fill in the kind's columns of the unsaved `roll`. Write nothing."""

    @abstractmethod
    def resolve(
        self,
        actor: Actor,
        roll: AnyRequest,
        ruling: Ruled | None,
        dice: DiceSource,
        common: ResultFields,
    ) -> Rolled:
        """Throw the dice, and give the event that records the result."""

    @abstractmethod
    def second_try(
        self, gm: Member, roll: AnyRequest, seen: int | None = None
    ) -> tuple[Asked, Ruled | None]:
        """What to ask for in place of a voided roll."""

    def check_confirmation(
        self, gm: Actor, roll: AnyRequest, revision: str | None, ruling: Ruled | None
    ) -> None:
        """Refuse, if the odds are no longer those of `revision` or the ruling is not allowed."""


@dataclass(frozen=True, kw_only=True)
class InstantAsk:
    """A roll to be made at once. Each kind's own subclass adds its terms."""

    character: Character | None = None
    note: str = ""
    faces: Sequence[int] = ()
    secret: bool = False
    blind: bool = False
    client_seed: str = ""
    commitment: str = ""  # the member's, as it stood when the browser drew its value
    replaces: InstantRoll | None = None
    # Where one request makes several open rolls: the one before it, and whether one comes after.
    follows: InstantRoll | None = None
    is_followed: bool = False


AskedAtOnce = TypeVar("AskedAtOnce", bound=InstantAsk)
Throwing = Callable[[DiceSource, InstantFields], RolledAtOnce]


class InstantKind(RollKind[InstantRoll], Generic[AskedAtOnce]):
    """A kind of roll that is made at once, with no ruling."""

    noun, model = "roll", InstantRoll

    @abstractmethod
    def prepare(self, actor: Actor, roll: InstantRoll, ask: AskedAtOnce) -> Throwing:
        """Make every refusal here, where no face is known, and write nothing.

        What it returns throws the dice, and gives the event that records the result.
        """

    @abstractmethod
    def second_try(self, gm: Member, roll: InstantRoll, seen: int | None = None) -> AskedAtOnce:
        """What to roll in place of a voided roll."""


ROLL_KINDS: dict[str, RollKind[Any]] = {}


def register(kind: RollKind[Any]) -> None:
    ROLL_KINDS[kind.name] = kind


def kind_of(roll: Roll) -> RollKind[Any]:
    return ROLL_KINDS[roll.entry.kind.partition(".")[0]]


def requested_kind_of(roll: RequestedRoll) -> RequestedKind[Any, Any, Any]:
    kind = kind_of(roll)
    assert isinstance(kind, RequestedKind)
    return kind
