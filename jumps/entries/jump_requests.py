"""A jump's entries before its dice are rolled."""

from fractions import Fraction
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter

from campaign.entries.base import Text
from campaign.entries.changes import Change, listed
from campaign.proof.chain import Json
from campaign.proof.replay import Replay
from campaign.rules.amounts import plain, signed
from campaign.rules.load import Carrying
from campaign.rules.text import isolated
from campaign.rules.values import Exact
from jumps.entries.obstacles import CrossingNumber, gap_change
from jumps.entries.rolls import (
    AsRequested,
    Declined,
    Requested,
    RollEvent,
    Withdrawn,
    because,
    faces_text,
)
from jumps.entries.rules import RuleMention
from jumps.rules.plan import Plan, Terms
from jumps.rules.roll import Roll

_Chance = Annotated[str, Field(pattern="^[0-9]{1,2000}(/[1-9][0-9]{0,2000})?$")]
_RECORDABLE: dict[type, TypeAdapter[Any]] = {
    kind: TypeAdapter(kind) for kind in (Terms, Plan, Roll, Carrying)
}


def recorded(value: Terms | Plan | Roll | Carrying) -> Json:
    """As an entry holds it."""
    data: Json = _RECORDABLE[type(value)].dump_python(value, mode="json")
    return data


class Chances(BaseModel):
    cleared: _Chance
    caught: _Chance
    fell: _Chance

    @property
    def safe(self) -> Fraction:
        return 1 - Fraction(self.fell)


class JumpTerms(RollEvent):
    """An entry that says what jump is meant."""

    terms: Terms
    gap: Exact | None = None

    @property
    def attempt(self) -> str:
        """For example "running jump at The chasm (10 ft)"."""
        feet = "" if self.gap is None else f"{plain(self.gap)} ft"
        target = f"{self.obstacle} ({feet})" if self.obstacle and feet else self.obstacle or feet
        return f"{self.terms.kind} jump at {target}"

    def cells(self) -> dict[str, object]:
        return super().cells() | {"jump": self.terms.kind, "gap": self.gap}


class AssessedJump(JumpTerms, AsRequested):
    """A request or a result: an entry with a jump's plan and odds."""

    rule: RuleMention
    plan: Plan
    load: Exact
    odds: Chances | None = None
    leaving: tuple[Text, ...] = ()

    def cells(self) -> dict[str, object]:
        return super().cells() | {
            "chance safe": self.odds and f"{float(self.odds.safe):.4f}",
            "formula": self.plan.full_formula,
            "load": self.load,
        }


class JumpRequested(Requested, AssessedJump):
    kind = "jump.requested"
    # Typed faces show whether a save was needed, and so how wide the gap is.
    gap_fields = ("gap", "odds", "faces")
    required_gap_fields = ("gap", "odds")

    crossing: CrossingNumber = 0

    def sentence(self) -> str:
        again = ", in place of a voided roll" if self.replaces else ""
        leaving = f", leaving {' and '.join(map(isolated, self.leaving))}" if self.leaving else ""
        typed = f", typing the faces {faces_text(self.faces)}" if self.faces else ""
        return f"{self.author} asked for {self.character}'s {self.attempt}{again}{leaving}{typed}."


class JumpRuled(JumpTerms):
    kind = "jump.ruled"
    topic = "ruling"
    gap_fields = ("gap", "gap_was", "faces", "faces_were")
    required_gap_fields = ("gap",)

    reason: Text = ""
    changes: tuple[Change, ...] = ()
    own_modifiers: Annotated[int, Field(ge=0)] | None = None  # the last so many are the GM's
    gap_was: Exact | None = None
    faces: tuple[int, ...] = ()
    faces_were: tuple[int, ...] = ()

    def sentence(self) -> str:
        modifiers = self.terms.modifiers
        of_the_obstacle = 0 if self.own_modifiers is None else len(modifiers) - self.own_modifiers
        pieces = [self.attempt, listed([*gap_change(self.gap_was, self.gap), *self.changes])]
        for place, modifier in enumerate(modifiers):
            whose = "the obstacle's " if place < of_the_obstacle else ""
            pieces.append(f"{whose}{isolated(modifier.reason)} {signed(modifier.feet)} ft")
        if self.faces_were:
            were, are = faces_text(self.faces_were), faces_text(self.faces)
            pieces.append(f"typed faces {were} replaced by {are}")
        ruling = "; ".join(filter(None, pieces))
        return f"{self.author} ruled on {self.character}'s jump: {ruling}.{because(self.reason)}"

    def check(self, replay: Replay) -> None:
        self.pending_request(replay).ruling = self


class JumpDeclined(Declined):
    kind = "jump.declined"


class JumpWithdrawn(Withdrawn):
    kind = "jump.withdrawn"
