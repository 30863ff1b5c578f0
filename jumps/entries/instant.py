"""The one entry of a roll that needs no ruling, and so is made at once."""

from abc import abstractmethod
from typing import ClassVar

from campaign.entries.base import RequiredText, Topic
from campaign.proof.replay import Replay, require
from campaign.proof.state import CampaignState
from jumps.entries.rolls import Result, RollEvent, Voided, guarantee_of
from jumps.proof.faces import DiceSource
from jumps.proof.replay import RollsSoFar


class InstantEvent(RollEvent):
    @property
    def noun(self) -> str:
        return "roll"


class InstantVoided(InstantEvent, Voided):
    pass


class RolledAtOnce(InstantEvent, Result):
    """It uses its author's commitment. A kind that has `gap_fields` can be rolled blind."""

    topic: ClassVar[Topic] = "dice"

    commitment: RequiredText
    obstacle: None = None

    @property
    def is_blind(self) -> bool:
        """Or was, until it was revealed."""
        return self.has_hidden_gap

    @property
    def gap_subject(self) -> str:
        return f"result {self.roll_ref}" if self.gap_fields else ""

    @abstractmethod
    def check_result(self, replay: Replay, dice: DiceSource | None) -> None:
        """Its terms must fit the campaign and, unless sealed, its result be what `dice` gives."""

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

    def cells(self) -> dict[str, object]:
        return super().cells() | {"dice from": "typed" if self.typed_by else "server"}
