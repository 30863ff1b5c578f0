"""The events that every kind of roll subclasses, and what a verifier checks of them.

A kind names each for itself and for the step, as in "jump.requested".
"""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from campaign.core.errors import require
from campaign.core.text import because, bidi_isolate
from campaign.core.value_types import Ref, RequiredText, Text
from campaign.log import chain
from campaign.log.events import Event, Mention, Topic, UnlessEmpty
from campaign.log.replay import Commitment, Replay
from campaign.log.state import CampaignState
from jumps.obstacles.events import ObstacleMention, ObstaclesSoFar
from jumps.proof.faces import DiceSource, secret_after
from jumps.proof.replay import LatestRolls, PendingRequest, RollRecord, RollsSoFar, RollStatus

OUT_OF_PLAY = "Its character was retired or dead."
AS_ASKED = ("asked_by", "commitment", "note", "replaces")

Guarantee = Literal["player", "gm", "unseeded", "typed"]
Chance = Annotated[str, Field(pattern="^[0-9]{1,2000}(/[1-9][0-9]{0,2000})?$")]


def guarantee_of(is_gm: bool, seed: str) -> Guarantee:
    """The guarantee that dice have when the server rolls them."""
    return "gm" if is_gm else "player" if seed else "unseeded"


def faces_text(faces: Sequence[int]) -> str:
    return ", ".join(map(str, faces))


class RollEvent(Event):
    # The history's format names every roll's id for the first kind that there was.
    roll_ref: Ref = Field(alias="jump")
    character: Mention | None = None
    obstacle: ObstacleMention | None = None

    @property
    def family(self) -> str:
        """The kind of roll."""
        return self.kind.partition(".")[0]

    @property
    def noun(self) -> str:
        return self.obstacle.kind.words.noun if self.obstacle else self.family

    @property
    def whose(self) -> Mention | None:
        return self.character or self.by

    @property
    def roller(self) -> str:
        return str(self.whose or self.author)

    @property
    def title(self) -> str:
        """What a person would call it, to follow their name."""
        return self.attempt

    @property
    def attempt(self) -> str:
        """What is being tried, as it would follow "Ann's"."""
        return self.noun

    def remark(self) -> str:
        """Its sentence, for where the roll goes without saying."""
        return self.sentence()

    def filters(self) -> dict[str, str]:
        return super().filters() | {"roll_ref": self.roll_ref}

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
        return f"The server committed to a secret for {self.roller}'s {bidi_isolate(self.what)}."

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
        return [f"“{bidi_isolate(self.note)}”"] if self.note else []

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
    def naturals(self) -> list[str]:
        """Any natural 1 or 20, in words."""
        return []

    def statement(self) -> str:
        """The roll and its answer, with no word of any correction that led to this."""
        return self.sentence()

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

    def all_luck(self) -> list[tuple[Fraction, bool]]:
        """The same for each roll in it, since it may hold several."""
        return [luck] if (luck := self.luck()) else []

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
        where = f" at {self.obstacle}" if self.obstacle else ""
        return f"{self.author} voided {self.roller}'s {self.attempt}{where}.{because(self.reason)}"

    def remark(self) -> str:
        return f"{self.author} voided it.{because(self.reason)}"

    def check(self, replay: Replay) -> None:
        self.require_standing_roll(replay)
        self.remember_as(replay, "void")
        replay.commitments.close(self.roll_ref)
        replay.state(RollsSoFar).voided += 1


class RequestEvent(RollEvent):
    character: Mention

    def pending_request(self, replay: Replay) -> PendingRequest:
        pending = replay.state(RollsSoFar).pending
        require(self.roll_ref in pending, "It answers no pending request.")
        return self.answering(pending[self.roll_ref])

    def answering(self, request: PendingRequest) -> PendingRequest:
        assert isinstance(request.event, RollEvent)
        asked, own = request.event.record_as("requested"), self.record_as("requested")
        require(asked.family == own.family, "It answers a request for another kind of roll.")
        require(asked == own, "It names another character or obstacle than its request.")
        return request


class AsRequested(Seeded, RequestEvent):
    """What a result repeats from its request."""

    character: Mention
    asked_by: Mention

    def filters(self) -> dict[str, str]:
        # A roll belongs to whoever asked for it, rather than to the GM who confirmed it.
        return super().filters() | {"person": self.asked_by.ref}


class Requested(AsRequested):
    topic = "request"
    is_news = True

    commitment: RequiredText
    faces: tuple[int, ...] = ()

    def check_state(self, replay: Replay) -> None:
        super().check_state(replay)
        self.check_asking(replay)
        is_gm = replay.campaign.member(self.by).is_gm
        require(self.guarantee == guarantee_of(is_gm, self.seed), "Its guarantee is wrong.")
        is_allowed = replay.campaign.settings.typed_dice or not self.faces
        require(is_allowed, "Physical dice were not allowed.")

    def check_author(self, campaign: CampaignState) -> None:
        self.check_asker(campaign)

    def has_a_say(self, campaign: CampaignState, who: Mention | None) -> bool:
        """Whether they may withdraw it."""
        is_own = who is not None and self.is_by(who.ref)
        return campaign.may_act_for(who, self.character.ref) or is_own

    def approvers(self, replay: Replay) -> set[str]:
        """The refs of those who have said yes to it in advance."""
        return set()

    def check(self, replay: Replay) -> None:
        pending = replay.state(RollsSoFar).pending
        holder = self.roll_ref if replay.is_secret else self.character.ref
        made = replay.commitments.get(holder)
        require(made and made.digest == self.commitment, "Its commitment was not made earlier.")
        is_taken = any(request.holder == holder for request in pending.values())
        require(not is_taken, "An earlier request with this commitment never ended.")
        require(self.asked_by == self.by, "It gives two names for who asked.")
        self.check_new(replay)
        self.remember_as(replay, "requested")
        pending[self.roll_ref] = PendingRequest(self, replay.seq, holder, self.approvers(replay))


class Ended(RequestEvent):
    """However a request ends, its secret is given up."""

    gap_fields: ClassVar[tuple[str, ...]] = ("secret",)

    secret: Text = ""

    def commitment_holders(self, replay: Replay) -> set[str]:
        return {self.pending_request(replay).holder} - {self.roll_ref}

    def check(self, replay: Replay) -> None:
        request = self.pending_request(replay)
        assert isinstance(request.event, Requested)
        is_same = (
            self.check_secret(replay, request.holder, self.secret).digest
            == request.event.commitment
        )
        require(is_same, "Its commitment was replaced after the request.")
        del replay.state(RollsSoFar).pending[self.roll_ref]


class Declined(Ended):
    topic = "ruling"
    is_news = True

    reason: Text = ""

    def sentence(self) -> str:
        return f"{self.author} declined {self.character}'s {self.noun}.{because(self.reason)}"


class Withdrawn(Ended):
    topic = "request"
    is_news = True

    reason: Text = ""

    def sentence(self) -> str:
        return f"{self.author} withdrew {self.character}'s request.{because(self.reason)}"

    def request(self, replay: Replay) -> PendingRequest:
        interrupted = replay.state(RollsSoFar).interrupted.get(self.roll_ref)
        return self.answering(interrupted) if interrupted else self.pending_request(replay)

    def check_author(self, campaign: CampaignState) -> None:
        """Checks nothing here, since who may withdraw depends on the request."""

    def check_state(self, replay: Replay) -> None:
        super().check_state(replay)
        if self.by or self.roll_ref not in replay.state(RollsSoFar).interrupted:
            asked = self.request(replay).event
            assert isinstance(asked, Requested)
            is_allowed = asked.has_a_say(replay.campaign, self.by)
            require(is_allowed, "It was withdrawn by someone who had no say in it.")

    def commitment_holders(self, replay: Replay) -> set[str]:
        is_interrupted = self.roll_ref in replay.state(RollsSoFar).interrupted
        return set() if is_interrupted else super().commitment_holders(replay)

    def check(self, replay: Replay) -> None:
        # An interrupted request's secret went with the old installation.
        if not replay.state(RollsSoFar).interrupted.pop(self.roll_ref, None):
            super().check(replay)


class Rolled(Result, AsRequested, Ended):
    topic = "roll"
    is_correctable: ClassVar[bool] = False  # if so, it commits to the secret for a correction

    character: Mention
    outcome: Annotated[RequiredText, Field(max_length=8)]
    confirmed_by: Mention
    in_advance: bool = False
    faces: Annotated[tuple[int, ...], UnlessEmpty] = ()  # as they were typed

    @abstractmethod
    def check_result(
        self, replay: Replay, request: PendingRequest, dice: DiceSource | None
    ) -> None:
        """Checks the terms against the request and, unless sealed, the result against `dice`."""

    def check_author(self, campaign: CampaignState) -> None:
        campaign.require_gm(self.confirmed_by)
        author = self.asked_by if self.in_advance else self.confirmed_by
        require(self.by == author, "It was rolled by someone other than it says.")

    def check_state(self, replay: Replay) -> None:
        super().check_state(replay)
        request, campaign = self.pending_request(replay), replay.campaign
        asked = request.event
        assert isinstance(asked, Requested)
        require(campaign.character(self.character.ref).status == "active", OUT_OF_PLAY)
        if self.in_advance:
            # At most one entry comes between: the gear that was left for it.
            is_at_once = replay.seq - request.seq <= 2 and not (request.ruling or self.typed_by)
            is_approved = is_at_once and self.confirmed_by.ref in request.approvers
            require(is_approved, "No GM had approved it in advance.")
        require(
            campaign.settings.typed_dice or not self.typed_by, "Physical dice were not allowed."
        )
        if replay.can_read_all:
            require(self.faces or not asked.faces, "It ignores the faces typed in its request.")
            typist = self.asked_by if self.faces == asked.faces else self.by
            is_right = self.typed_by == (typist if self.faces else None)
            require(is_right, "Its faces are not those typed by the person that it names.")
        else:
            require(self.typed_by in (None, self.asked_by, self.by), "It names another typist.")

    def commitment_holders(self, replay: Replay) -> set[str]:
        own = {self.roll_ref} if self.is_correctable else set()
        return super().commitment_holders(replay) | own

    def check(self, replay: Replay) -> None:
        request, rolls = self.pending_request(replay), replay.state(RollsSoFar)
        super().check(replay)
        asked, is_typed = request.event, self.typed_by is not None
        assert isinstance(asked, Requested)
        require(self.seed == asked.seed, "Its random value is not the one in the request.")
        is_as_asked = all(getattr(self, name) == getattr(asked, name) for name in AS_ASKED)
        require(is_as_asked, "It does not repeat what its request said.")
        expected = "typed" if is_typed else asked.guarantee
        is_right = self.guarantee == expected and is_typed == (expected == "typed")
        require(is_right, "Its guarantee is wrong.")
        if (faces := self.recorded_faces()) is None:
            self.check_result(replay, request, None)
            rolls.unreplayed += 1
        else:
            typed = (self.faces or faces) if is_typed else None
            if self.typed_by and self.typed_by.ref != self.confirmed_by.ref:
                is_typist = self.typed_by == asked.asked_by and typed == asked.faces
                require(is_typist, "Its faces are not those typed in its request.")
            self.check_result(replay, request, DiceSource(self.noun, self.secret, self.seed, typed))
            rolls.replayed += 1
            rolls.typed += is_typed
        self.remember_as(replay, "stands")


class InstantEvent(RollEvent):
    @property
    def noun(self) -> str:
        return "roll"


class InstantVoided(InstantEvent, Voided):
    pass


class RolledAtOnce(InstantEvent, Result):
    """A roll with no request, on its author's commitment. With `gap_fields`, it can be blind."""

    topic: ClassVar[Topic] = "dice"

    commitment: RequiredText
    obstacle: None = None
    # The roll before it in the same request, whose random value it shares.
    follows: Annotated[Ref | Literal[""], UnlessEmpty] = ""

    @property
    def is_blind(self) -> bool:
        """Whether it was rolled blind, even if it has since been revealed."""
        return self.has_hidden_gap

    @property
    def gap_subject(self) -> str:
        return f"result {self.roll_ref}" if self.gap_fields else ""

    @abstractmethod
    def check_result(self, replay: Replay, dice: DiceSource | None) -> None:
        """Checks the terms against the campaign and, unless sealed, the result against `dice`."""

    def check_author(self, campaign: CampaignState) -> None:
        self.check_asker(campaign)

    def check_state(self, replay: Replay) -> None:
        super().check_state(replay)
        self.check_asking(replay)
        require(not (replay.is_secret and self.is_blind), "It is both secret and blind.")
        is_gm = replay.campaign.member(self.by).is_gm
        expected = "typed" if self.typed_by else guarantee_of(is_gm, self.seed)
        require(self.guarantee == expected, "Its guarantee is wrong.")
        if self.typed_by:
            require(self.typed_by == self.by, "It names another typist.")
            is_allowed = replay.campaign.settings.typed_dice and (is_gm or not self.is_blind)
            require(is_allowed, "Physical dice were not allowed.")

    def commitment_holders(self, replay: Replay) -> set[str]:
        return {self.by.ref} if self.by and not replay.is_secret else set()

    def check(self, replay: Replay) -> None:
        require(replay.start, "It is in format 2, but no starting state came before it.")
        assert self.by
        self.check_new(replay)
        holder = self.roll_ref if replay.is_secret else self.by.ref
        is_own = self.check_secret(replay, holder, self.secret).digest == self.commitment
        require(is_own, "Its commitment was not made earlier.")
        self._check_following(replay)
        rolls = replay.state(RollsSoFar)
        if (faces := self.recorded_faces()) is None:
            self.check_result(replay, None)
            rolls.unreplayed += 1
            rolls.blind += 1
        else:
            typed = faces if self.typed_by else None
            self.check_result(replay, DiceSource(self.noun, self.secret, self.seed, typed))
            rolls.replayed += 1
            rolls.typed += typed is not None
        self.remember_as(replay, "stands")

    def _check_following(self, replay: Replay) -> None:
        assert self.by
        latest = replay.state(LatestRolls).by_member
        if self.follows:
            ref, seed, secret = latest.get(self.by.ref, ("", "", ""))
            follows = (self.follows, self.seed, self.secret) == (ref, seed, secret_after(secret))
            require(secret and follows, "It does not follow from the roll before it.")
        if not replay.is_secret:
            latest[self.by.ref] = (self.roll_ref, self.seed, "" if self.is_blind else self.secret)

    def cells(self) -> dict[str, object]:
        return super().cells() | {"dice from": "typed" if self.typed_by else "server"}
