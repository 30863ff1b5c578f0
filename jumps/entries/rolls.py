"""The entries of any roll, and what a verifier checks of each, whatever the kind of roll.

A kind of roll subclasses these, and names each for itself and the step: "jump.requested".
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from campaign.entries.base import Event, Mention, Ref, RequiredText, Text
from campaign.proof import chain
from campaign.proof.replay import Replay, require
from campaign.rules.text import isolated
from jumps.proof.faces import DiceSource
from jumps.proof.replay import PendingRequest, RollsSoFar

Guarantee = Literal["player", "gm", "unseeded", "typed"]

GUARANTEES = {
    "player": (
        "Player's own request",
        "The server was bound to its secret before the player's browser added a random value, "
        "so neither could choose these dice.",
    ),
    "gm": (
        "GM's request",
        "The server was bound to its secret beforehand. A GM who can read the database could "
        "have chosen these dice; one who cannot, could not.",
    ),
    "unseeded": (
        "No random value",
        "The request brought no random value of its own, as happens without JavaScript. The "
        "server was bound to its secret beforehand, but could have known the dice.",
    ),
    "typed": ("Typed dice", "These faces were rolled at a table and typed in. They rest on trust."),
}


def because(reason: str) -> str:
    return f" “{isolated(reason)}”" if reason else ""


def faces_text(faces: Sequence[int]) -> str:
    return ", ".join(map(str, faces))


class RollEvent(Event):
    # The history's format names every roll's id for the first kind that there was.
    roll_ref: Ref = Field(alias="jump")
    character: Mention
    obstacle: Mention | None = None

    @property
    def noun(self) -> str:
        return self.kind.partition(".")[0]

    @property
    def attempt(self) -> str:
        """What is being tried, as it would follow "Ann's"."""
        return self.noun

    def filters(self) -> dict[str, str]:
        return super().filters() | {"jump": self.roll_ref}

    def cells(self) -> dict[str, object]:
        return super().cells() | {"jump id": self.roll_ref}

    def pending_request(self, replay: Replay) -> PendingRequest:
        pending = replay.state(RollsSoFar).pending
        require(self.roll_ref in pending, "It answers no pending request.")
        asked = pending[self.roll_ref].event
        assert isinstance(asked, RollEvent)
        require(asked.noun == self.noun, "It answers a request for another kind of roll.")
        require(asked.character.ref == self.character.ref, "It names another character.")
        is_newly_sealed = self.has_hidden_gap and not asked.has_hidden_gap
        require(not is_newly_sealed, f"It seals a {self.noun} that was public.")
        return pending[self.roll_ref]

    def require_standing_roll(self, replay: Replay) -> None:
        stands = replay.stored.get(f"roll {self.roll_ref}") == f"{self.noun} stands"
        require(stands, "It refers to no standing roll.")


class DiceCommitted(RollEvent):
    """A commitment for one roll alone: a secret one, or a correction."""

    kind = "dice.committed"
    topic = "proof"

    what: Text = "jump"  # the kind of roll, which the earliest entries leave out

    def sentence(self) -> str:
        return f"The server committed to a secret for {self.character}'s {isolated(self.what)}."


class AsRequested(RollEvent):
    """What a result repeats from its request."""

    asked_by: Mention
    guarantee: Guarantee
    seed: Text = ""
    commitment: Text = ""
    note: Text = ""
    replaces: Ref | Literal[""] = ""

    def details(self) -> list[str]:
        return [f"“{isolated(self.note)}”"] if self.note else []

    def filters(self) -> dict[str, str]:
        # A roll belongs to whoever asked for it, rather than to the GM who confirmed it.
        return super().filters() | {"person": self.asked_by.ref}

    def cells(self) -> dict[str, object]:
        return super().cells() | {"note": self.note, "guarantee": self.guarantee}


class Requested(AsRequested):
    topic = "request"
    is_news = True

    commitment: RequiredText
    faces: tuple[int, ...] = ()

    def check(self, replay: Replay) -> None:
        pending, key = replay.state(RollsSoFar).pending, f"roll {self.roll_ref}"
        holder = self.roll_ref if replay.is_secret else self.character.ref
        was_made = replay.commitments.get(holder) == self.commitment
        require(was_made, "Its commitment was not made earlier.")
        is_taken = any(request.holder == holder for request in pending.values())
        require(not is_taken, "An earlier request with this commitment never ended.")
        require(not replay.stored.get(key), f"This {self.noun} was requested before.")
        require(self.seed or self.guarantee != "player", "It claims a random value it lacks.")
        replay.stored[key] = "requested"
        pending[self.roll_ref] = PendingRequest(self, holder)


class Ended(RollEvent):
    """However a request ends, its secret is given up."""

    gap_fields: ClassVar[tuple[str, ...]] = ("secret",)

    secret: Text = ""

    def check(self, replay: Replay) -> None:
        self.check_secret(replay, self.pending_request(replay).holder)
        del replay.state(RollsSoFar).pending[self.roll_ref]

    def check_secret(self, replay: Replay, holder: str) -> None:
        commitment = replay.commitments.pop(holder, None)
        require(commitment, "No commitment was made for it.")
        if self.secret or not self.has_hidden_gap:
            is_promised = chain.commitment(self.secret) == commitment
            require(is_promised, "Its secret is not the one promised.")


class Declined(Ended):
    topic = "ruling"
    is_news = True

    reason: Text = ""

    def sentence(self) -> str:
        return f"{self.author} declined {self.character}'s {self.noun}.{because(self.reason)}"


class Withdrawn(Ended):
    topic = "request"

    reason: Text = ""

    def sentence(self) -> str:
        return f"{self.author} withdrew {self.character}'s request.{because(self.reason)}"

    def check(self, replay: Replay) -> None:
        interrupted = replay.state(RollsSoFar).interrupted
        if self.roll_ref in interrupted:
            interrupted.remove(self.roll_ref)  # its secret went with the old installation
        else:
            super().check(replay)


class Rolled(AsRequested, Ended):
    topic = "roll"
    is_news = True

    outcome: Annotated[RequiredText, Field(max_length=8)]
    confirmed_by: Mention
    in_advance: bool = False
    typed_by: Mention | None = None

    @property
    def headline(self) -> str:
        """The answer, for a list of rolls."""
        return self.outcome.capitalize()

    @abstractmethod
    def recorded_faces(self) -> tuple[int, ...] | None:
        """In the order rolled. None if they are sealed."""

    @abstractmethod
    def check_result(
        self, replay: Replay, request: PendingRequest, dice: DiceSource | None
    ) -> None:
        """Its terms must be those asked for and, unless sealed, its result what `dice` gives."""

    def check(self, replay: Replay) -> None:
        request, rolls = self.pending_request(replay), replay.state(RollsSoFar)
        super().check(replay)
        asked, is_typed = request.event, self.typed_by is not None
        assert isinstance(asked, Requested)
        require(self.seed == asked.seed, "Its random value is not the one in the request.")
        expected = "typed" if is_typed else asked.guarantee
        is_right = self.guarantee == expected and is_typed == (expected == "typed")
        require(is_right, "Its guarantee is wrong.")
        if (faces := self.recorded_faces()) is None:
            self.check_result(replay, request, None)
            rolls.unreplayed += 1
        else:
            dice = DiceSource(self.noun, self.secret, self.seed, faces if is_typed else None)
            self.check_result(replay, request, dice)
            rolls.replayed += 1
            rolls.typed += is_typed
        replay.stored[f"roll {self.roll_ref}"] = f"{self.noun} stands"

    def filters(self) -> dict[str, str]:
        return super().filters() | {"outcome": self.outcome}

    def cells(self) -> dict[str, object]:
        return super().cells() | {"outcome": self.outcome}


class Voided(RollEvent):
    topic = "void"
    is_news = True

    reason: RequiredText

    def sentence(self) -> str:
        return f"{self.author} voided {self.character}'s roll.{because(self.reason)}"

    def check(self, replay: Replay) -> None:
        self.require_standing_roll(replay)
        replay.stored[f"roll {self.roll_ref}"] = "void"
        replay.state(RollsSoFar).voided += 1
