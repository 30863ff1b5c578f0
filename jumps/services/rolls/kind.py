"""What a kind of roll supplies."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from campaign.entries import Event
from campaign.models import Campaign, Character, Member
from campaign.proof.chain import Json
from campaign.services.locking import Actor
from jumps.entries.rolls import (
    Declined,
    Requested,
    Rolled,
    Voided,
    Withdrawn,
)
from jumps.lookups import Row
from jumps.models import Roll
from jumps.proof.faces import DiceSource
from jumps.rules.roll import Faces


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
    fields: Json  # the kind's own, for the request's entry
    resolving: Callable[[Faces], object]  # typed faces are tried on this
    approved_by: Member | None = None  # if anyone, it is rolled at once


Asked = TypeVar("Asked", bound=RollAsk)
Ruled = TypeVar("Ruled")


class RollKind(ABC, Generic[Row, Asked, Ruled]):
    """`Ruled` is whatever a GM may change in a request. Every method runs under the lock."""

    name: str  # which its entries' names begin with
    past_tense: str
    model: type[Row]

    requested: type[Requested]
    rolled: type[Rolled]
    declined: type[Declined]
    withdrawn: type[Withdrawn]
    voided: type[Voided]

    @abstractmethod
    def draft(self, actor: Actor, roll: Row, ask: Asked, ruling: Ruled | None) -> Draft:
        """Check the terms, and fill in the kind's columns of the unsaved `roll`. Write nothing."""

    @abstractmethod
    def resolve(self, actor: Actor, roll: Row, ruling: Ruled | None, dice: DiceSource) -> Json:
        """Throw the dice. Returns the kind's own fields for the result's entry."""

    @abstractmethod
    def second_try(
        self, gm: Member, roll: Row, seen: int | None = None
    ) -> tuple[Asked, Ruled | None]:
        """What to ask for in place of a voided roll."""

    def accept(self, roll: Row) -> None:
        """Whatever else a request changes, once nothing can refuse it."""

    def check_confirmation(
        self, gm: Actor, roll: Row, revision: str | None, ruling: Ruled | None
    ) -> None:
        """Refuse, if the odds are no longer those of `revision` or the ruling is not allowed."""

    def columns(self, campaign: Campaign, event: Event) -> Json:
        """The kind's own columns, as a request or result in an imported history gives them."""
        return {}


ROLL_KINDS: dict[str, RollKind[Any, Any, Any]] = {}


def register(kind: RollKind[Any, Any, Any]) -> None:
    ROLL_KINDS[kind.name] = kind


def kind_of(roll: Row) -> RollKind[Row, Any, Any]:
    return ROLL_KINDS[roll.entry.kind.partition(".")[0]]
