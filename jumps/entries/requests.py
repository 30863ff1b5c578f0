"""The entries of a roll that is asked for, and then waits for a GM.

A kind of roll subclasses these, and names each for itself and the step: "jump.requested".
"""

from abc import abstractmethod
from typing import Annotated, ClassVar

from pydantic import Field

from campaign.entries.base import Mention, RequiredText, Text
from campaign.proof.replay import Replay, require
from campaign.proof.state import CampaignState
from campaign.rules.text import because
from jumps.entries.rolls import OUT_OF_PLAY, Result, RollEvent, Seeded, guarantee_of
from jumps.proof.faces import DiceSource
from jumps.proof.replay import PendingRequest, RollsSoFar

AS_ASKED = ("asked_by", "commitment", "note", "replaces")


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
        is_own = bool(who and self.by and who.ref == self.by.ref)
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
        """That depends on the request."""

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
    faces: tuple[int, ...] = ()  # as they were typed

    @abstractmethod
    def check_result(
        self, replay: Replay, request: PendingRequest, dice: DiceSource | None
    ) -> None:
        """Its terms must be those asked for and, unless sealed, its result what `dice` gives."""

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
