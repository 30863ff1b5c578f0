"""What the entries of every roll have, and what a verifier checks of them, whatever its kind."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from campaign.entries.base import Event, Mention, Ref, RequiredText, Text
from campaign.proof import chain
from campaign.proof.ledgers import Commitment
from campaign.proof.replay import Replay, require
from campaign.proof.state import CampaignState
from campaign.rules.text import because, isolated
from jumps.entries.obstacles import ObstaclesSoFar
from jumps.proof.replay import RollRecord, RollsSoFar, RollStatus

Guarantee = Literal["player", "gm", "unseeded", "typed"]
Chance = Annotated[str, Field(pattern="^[0-9]{1,2000}(/[1-9][0-9]{0,2000})?$")]

OUT_OF_PLAY = "Its character was retired or dead."


def guarantee_of(is_gm: bool, seed: str) -> Guarantee:
    """That of dice which the server rolls."""
    return "gm" if is_gm else "player" if seed else "unseeded"


def faces_text(faces: Sequence[int]) -> str:
    return ", ".join(map(str, faces))


class RollEvent(Event):
    # The history's format names every roll's id for the first kind that there was.
    roll_ref: Ref = Field(alias="jump")
    character: Mention | None = None
    obstacle: Mention | None = None

    @property
    def family(self) -> str:
        """The kind of roll."""
        return self.kind.partition(".")[0]

    @property
    def noun(self) -> str:
        return self.family

    @property
    def whose(self) -> Mention | None:
        return self.character or self.by

    @property
    def roller(self) -> str:
        return str(self.whose or self.author)

    @property
    def attempt(self) -> str:
        """What is being tried, as it would follow "Ann's"."""
        return self.noun

    def filters(self) -> dict[str, str]:
        return super().filters() | {"jump": self.roll_ref}

    def cells(self) -> dict[str, object]:
        return super().cells() | {"jump id": self.roll_ref}

    @property
    def secret_subject(self) -> str:
        return f"roll {self.roll_ref}"

    def record_as(self, status: RollStatus) -> RollRecord:
        character, obstacle = (named and named.ref for named in (self.character, self.obstacle))
        return RollRecord(status, self.family, character or None, obstacle or None)

    def remember_as(self, replay: Replay, status: RollStatus) -> None:
        replay.stored[f"roll {self.roll_ref}"] = self.record_as(status)

    def check_state(self, replay: Replay) -> None:
        campaign = replay.campaign
        if self.character:
            campaign.named_character(self.character)
        # They would share a commitment, so that voiding the roll would free the other's.
        require(self.roll_ref not in campaign.characters, "Its ref is a character's.")
        require(self.roll_ref not in campaign.seats, "Its ref is a member's.")
        if self.obstacle:
            replay.state(ObstaclesSoFar).named(self.obstacle)

    def check_secret(self, replay: Replay, holder: str, secret: str) -> Commitment:
        commitment = replay.commitments.get(holder)
        require(commitment, "No commitment was made for it.")
        assert commitment
        if replay.can_read_all or secret:
            is_promised = chain.commitment(secret) == commitment.digest
            require(is_promised, "Its secret is not the one promised.")
        replay.commitments.close(holder)
        return commitment

    def require_standing_roll(self, replay: Replay) -> None:
        stands = replay.stored.get(f"roll {self.roll_ref}") == list(self.record_as("stands"))
        require(stands, "It refers to no standing roll.")


class DiceCommitted(RollEvent):
    """A commitment for one roll alone: a secret one, or a correction."""

    kind = "dice.committed"
    topic = "proof"

    what: Text = "jump"  # the kind of roll, which the earliest entries leave out

    def sentence(self) -> str:
        return f"The server committed to a secret for {self.roller}'s {isolated(self.what)}."

    def check_state(self, replay: Replay) -> None:
        super().check_state(replay)
        record = replay.stored.get(f"roll {self.roll_ref}")
        is_wanted = RollRecord(*record).status == "stands" if record else replay.is_secret
        require(is_wanted, "It is for neither a secret request nor a correction.")

    def commitment_holders(self, replay: Replay) -> set[str]:
        return {self.roll_ref}


class Seeded(RollEvent):
    """What is fixed when someone asks for a roll."""

    guarantee: Guarantee
    seed: Text = ""
    commitment: Text = ""
    note: Text = ""
    replaces: Ref | Literal[""] = ""

    def details(self) -> list[str]:
        return [f"“{isolated(self.note)}”"] if self.note else []

    def cells(self) -> dict[str, object]:
        return super().cells() | {"note": self.note, "guarantee": self.guarantee}

    def check_asker(self, campaign: CampaignState) -> None:
        campaign.member(self.by)
        is_allowed = not self.character or campaign.may_act_for(self.by, self.character.ref)
        require(is_allowed, "It was asked for by neither the character's player nor a GM.")

    def check_asking(self, replay: Replay) -> None:
        if replay.is_secret or self.replaces:
            replay.campaign.require_gm(self.by)
        if self.character:
            is_hidden = replay.seals.is_hidden(f"character {self.character.ref}")
            require(replay.is_secret or not is_hidden, "It is open, but its character is hidden.")
            require(replay.campaign.character(self.character.ref).status == "active", OUT_OF_PLAY)

    def check_new(self, replay: Replay) -> None:
        is_new = not replay.stored.get(f"roll {self.roll_ref}")
        require(is_new, f"This {self.noun} was requested before.")
        require(self.seed or self.guarantee != "player", "It claims a random value it lacks.")
        if self.replaces:
            self._check_replaced(replay)

    def _check_replaced(self, replay: Replay) -> None:
        earlier = replay.stored.get(f"roll {self.replaces}")
        if earlier is None and replay.is_secret and replay.unread:
            replay.state(RollsSoFar).unmatched_rerolls += 1
            return
        is_void = earlier == list(self.record_as("void"))
        require(is_void, "It replaces a roll that was never voided, or was already rolled again.")
        replay.stored[f"roll {self.replaces}"] = self.record_as("replaced")


class Result(Seeded):
    is_news = True

    outcome: Annotated[Text, Field(max_length=8)] = ""
    secret: Text = ""
    typed_by: Mention | None = None

    @property
    def headline(self) -> str:
        """The answer, for a list of rolls."""
        return self.outcome.capitalize()

    @property
    def arithmetic(self) -> str:
        """How the dice gave the answer."""
        return ""

    @abstractmethod
    def rolled_dice(self) -> list[tuple[int, int]] | None:
        """The sides and face of each, in the order rolled. None if they are sealed."""

    def recorded_faces(self) -> tuple[int, ...] | None:
        dice = self.rolled_dice()
        return None if dice is None else tuple(face for _, face in dice)

    def luck(self) -> tuple[Fraction, bool] | None:
        """The chance that it would go well, and whether it did."""
        return None

    def details(self) -> list[str]:
        return [*filter(None, [self.arithmetic]), *super().details()]

    def filters(self) -> dict[str, str]:
        return super().filters() | {"outcome": self.outcome}

    def cells(self) -> dict[str, object]:
        dice = " ".join(f"d{sides}:{face}" for sides, face in self.rolled_dice() or ())
        return super().cells() | {"outcome": self.outcome, "dice": dice}


class Voided(RollEvent):
    topic = "void"
    is_news = True

    reason: RequiredText

    def sentence(self) -> str:
        roll = f"{self.character}'s roll" if self.character else "a roll"
        return f"{self.author} voided {roll}.{because(self.reason)}"

    def check(self, replay: Replay) -> None:
        self.require_standing_roll(replay)
        self.remember_as(replay, "void")
        replay.commitments.close(self.roll_ref)
        replay.state(RollsSoFar).voided += 1
