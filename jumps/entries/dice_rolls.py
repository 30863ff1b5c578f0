"""The entries of a save, a check, a named roll or any dice."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Literal

from campaign.entries.base import Mention, Ref, RequiredText
from campaign.proof import chain
from campaign.proof.replay import Replay, require
from campaign.rules.amounts import signed
from campaign.rules.text import because
from jumps.entries.calls import Attempted, CallsSoFar
from jumps.entries.instant import InstantEvent, InstantVoided, RolledAtOnce
from jumps.entries.rolls import Chance
from jumps.proof.faces import DiceSource
from jumps.rules.chances import chance_of
from jumps.rules.odds import percent
from jumps.rules.throwing import Face, Thrown, throw


def shown(dice: Sequence[Face]) -> str:
    return ", ".join(str(die.face) if die.kept else f"({die.face})" for die in dice)


class DiceEvent(Attempted, InstantEvent):
    """A void and a second try each repeat what the first try was, and whose."""

    call: Ref | Literal[""] = ""
    first_by: Mention | None = None  # who made the first try, if it was for no character

    @property
    def whose(self) -> Mention | None:
        return self.character or self.own_roller

    @property
    def own_roller(self) -> Mention | None:
        """The member whose roll it is, if it is no character's."""
        return self.first_by or (None if self.character else self.by)

    def repeated(self) -> dict[str, object]:
        return super().repeated() | {"call": self.call, "first_by": self.own_roller}

    @property
    def _digest(self) -> str:
        member = self.own_roller
        asked = [vars(self.terms), self.note, self.call, member and [member.ref, member.name]]
        return chain.digest(chain.canonical(asked))

    def check_repeats(self, replay: Replay, ref: str) -> None:
        """A roll that is still sealed from this reader is not there to compare."""
        is_same = replay.stored.get(f"terms {ref}") in (self._digest, None)
        require(is_same, "It does not repeat the terms of the roll that it refers to.")


class DiceRolled(DiceEvent, RolledAtOnce):
    kind = "dice.rolled"
    required_gap_fields = ("secret", "dice", "total")
    gap_fields = (*required_gap_fields, "outcome")

    formula: RequiredText  # as rolled, with the sheet's number and the modifier in it
    tables: int = 1
    chance: Chance | None = None
    dice: tuple[Face, ...] | None = None
    total: int | None = None
    outcome: Literal["success", "failure", ""] = ""

    def sentence(self) -> str:
        blind = "blind " if self.is_blind else ""
        how = ", rolled again" if self.replaces else ", typed" if self.typed_by else ""
        return f"{self.roller}'s {blind}{self.attempt}{how}: {self.headline}."

    @property
    def headline(self) -> str:
        if self.total is None:
            return "Only a GM sees the result"
        total = signed(self.total).removeprefix("+")
        verdict = {"success": "Succeeded with ", "failure": "Failed with "}.get(self.outcome, "")
        return verdict + total

    @property
    def success(self) -> bool | None:
        return self.outcome == "success" if self.outcome else None

    @property
    def arithmetic(self) -> str:
        """For example "1d20-2>=14, a 25% chance; pat rolled 9"."""
        chance = f", {percent(Fraction(self.chance))} to succeed" if self.chance else ""
        faces = "blind" if self.dice is None else shown(self.dice)
        verb = "typed" if self.typed_by else "rolled"
        return f"{self.formula}{chance}; {self.author} {verb} {faces}"

    def details(self) -> list[str]:
        return [self.arithmetic]  # its note is in its sentence

    def rolled_dice(self) -> list[tuple[int, int]] | None:
        return None if self.dice is None else [(die.sides, die.face) for die in self.dice]

    def luck(self) -> tuple[Fraction, bool] | None:
        return (Fraction(self.chance), bool(self.success)) if self.chance and self.outcome else None

    def cells(self) -> dict[str, object]:
        chance = self.chance and f"{float(Fraction(self.chance)):.4f}"
        return super().cells() | {"formula": self.formula, "total": self.total, "chance": chance}

    def check_result(self, replay: Replay, dice: DiceSource | None) -> None:
        campaign = replay.campaign
        sheet = campaign.character(self.character.ref).sheet if self.character else None
        notation = self.terms.notation(sheet, campaign.advance_tables(self.tables))
        require(self.formula == str(notation), "Its dice are not those that its sheet gives.")
        chance = chance_of(notation)
        require(self.chance == (None if chance is None else str(chance)), "Its chance is wrong.")
        self._check_terms(replay)
        if dice is None:
            return
        thrown = dice.throw(partial(throw, notation))
        require(thrown.dice == self.dice, "Its faces are not those that its secret gives.")
        assert self.total is not None
        follows = thrown == Thrown(thrown.dice, self.total, self.success)
        require(follows, "Its result does not follow from its dice.")
        if self.character:  # it may be for a drop from a ledge
            replay.stored[f"damage {self.roll_ref} {self.character.ref}"] = max(self.total, 0)

    def _check_terms(self, replay: Replay) -> None:
        replay.stored[f"terms {self.roll_ref}"] = self._digest
        require(self.replaces or not self.first_by, "It names a first try, but replaces none.")
        if self.replaces:
            self.check_repeats(replay, self.replaces)
        elif self.call:
            call = replay.state(CallsSoFar).stop_waiting(self.call, self.character)
            is_same = (self.terms, self.note, self.is_blind) == (call.terms, call.note, call.blind)
            require(is_same and not replay.is_secret, "It is not the roll that was called for.")


class DiceVoided(DiceEvent, InstantVoided):
    kind = "dice.voided"

    def sentence(self) -> str:
        return f"{self.author} voided {self.roller}'s {self.attempt}.{because(self.reason)}"

    def check(self, replay: Replay) -> None:
        super().check(replay)
        self.check_repeats(replay, self.roll_ref)
