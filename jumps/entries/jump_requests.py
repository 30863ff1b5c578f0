"""A jump's entries before its dice are rolled."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter

from campaign.entries.base import Mention, Ref, Text
from campaign.entries.changes import Change, listed, require_listed
from campaign.proof.chain import Json
from campaign.proof.replay import Replay, require
from campaign.proof.state import CampaignState
from campaign.rules.amounts import plain, signed
from campaign.rules.leaving import Drops, can_leave, described
from campaign.rules.load import Carrying, Jumper
from campaign.rules.sheet import Item
from campaign.rules.text import because, isolated
from campaign.rules.values import Exact
from jumps.entries.obstacles import CrossingNumber, ObstaclesSoFar, RebuiltObstacle, gap_change
from jumps.entries.requests import AsRequested, Declined, Requested, RequestEvent, Withdrawn
from jumps.entries.rolls import Chance, faces_text
from jumps.entries.rules import RuleMention
from jumps.rules.advice import after_dropping
from jumps.rules.limits import LONGEST_JUMP
from jumps.rules.odds import odds_of
from jumps.rules.plan import Plan, Terms, make_plan
from jumps.rules.roll import Roll
from jumps.rules.ruleset import RuleSet
from jumps.rules.terrain import kinds_at, terms_at

_RECORDABLE: dict[type, TypeAdapter[Any]] = {
    kind: TypeAdapter(kind) for kind in (Terms, Plan, Roll, Carrying)
}


def recorded(value: Terms | Plan | Roll | Carrying) -> Json:
    """As an entry holds it."""
    data: Json = _RECORDABLE[type(value)].dump_python(value, mode="json")
    return data


def _numbers(plan: Plan) -> Plan:
    """A plan without its wording or the order of its modifiers, neither of which changes a roll."""
    modifiers = sorted(plan.modifiers, key=lambda modifier: modifier.feet)
    return replace(plan, basis="", modifiers=tuple(replace(m, reason="") for m in modifiers))


class Chances(BaseModel):
    cleared: Chance
    caught: Chance
    fell: Chance

    @property
    def safe(self) -> Fraction:
        return 1 - Fraction(self.fell)


class Passenger(Mention):
    weight: Exact  # their body and their load


class JumpTerms(RequestEvent):
    """An entry that says what jump is meant."""

    terms: Terms
    gap: Exact | None = None

    @property
    def attempt(self) -> str:
        """For example "running jump at The chasm (10 ft)"."""
        feet = "" if self.gap is None else f"{plain(self.gap)} ft"
        target = f"{self.obstacle} ({feet})" if self.obstacle and feet else self.obstacle or feet
        return f"{self.terms.kind} jump at {target}"

    def rebuilt_obstacle(self, replay: Replay) -> RebuiltObstacle | None:
        return replay.state(ObstaclesSoFar).named(self.obstacle) if self.obstacle else None

    def check_terms(self, replay: Replay, own_modifiers: int = 0) -> None:
        """They must be the obstacle's as it stands, but for so many modifiers of the GM's own."""
        obstacle, terms = self.rebuilt_obstacle(replay), self.terms
        terrain = obstacle.state if obstacle else None
        usual = terms_at(terrain, terms.kind)
        own = terms.modifiers[len(usual.modifiers) :]
        is_usual = terms == replace(usual, modifiers=usual.modifiers + own)
        is_offered = terrain is None or terms.kind in kinds_at(terrain)
        is_right = is_usual and is_offered and len(own) == own_modifiers
        require(is_right, "Its terms are not those of its obstacle, and no ruling says so.")

    def check_gap(self, replay: Replay) -> None:
        is_right = not self.obstacle or replay.state(ObstaclesSoFar).has_gap(
            self.obstacle, self.gap
        )
        require(is_right, "Its gap is not that of its obstacle, and no ruling says so.")

    def cells(self) -> dict[str, object]:
        return super().cells() | {"jump": self.terms.kind, "gap": self.gap}


class AssessedJump(JumpTerms, AsRequested):
    """A request or a result: an entry with a jump's plan and odds."""

    rule: RuleMention
    plan: Plan
    load: Exact
    odds: Chances | None = None
    leaving: tuple[Text, ...] = ()
    tables: int = 1  # a version in `campaign.rules.tables`
    roped: bool = False
    passenger: Passenger | None = None

    @property
    def attempt(self) -> str:
        carrying = f", carrying {self.passenger}" if self.passenger else ""
        return f"{'roped ' if self.roped else ''}{super().attempt}{carrying}"

    @property
    def is_plain(self) -> bool:
        return not (self.roped or self.passenger)

    def leaves(self, items: Iterable[Item], drops: Drops) -> bool:
        """Whether `leaving` names just these, in any order."""
        return sorted(self.leaving) == sorted(described(items, drops))

    def laden_jumper(self, replay: Replay) -> Jumper:
        """The character as they stand, with any passenger."""
        campaign = replay.campaign
        counting = campaign.settings.carrying, campaign.advance_tables(self.tables)
        jumper = campaign.character(self.character.ref).jumper(*counting)
        if self.passenger:
            require(self.passenger.ref != self.character.ref, "Its jumper is its passenger.")
            jumper = jumper.with_passenger(
                campaign.named_character(self.passenger).jumper(*counting)
            )
            require(jumper.passenger == self.passenger.weight, "Its passenger's weight is wrong.")
        return jumper

    def check(self, replay: Replay) -> None:
        is_possible = self.is_plain or (self.obstacle and replay.start)
        require(is_possible, "Only a jump at an obstacle can have a rope or a passenger.")
        super().check(replay)

    def check_plan(self, jumper: Jumper, rule: RuleSet) -> None:
        plan = make_plan(jumper, rule, self.terms)
        follows = _numbers(plan) == _numbers(self.plan) and jumper.load == self.load
        require(follows, "Its modifiers do not follow from its sheet and rule.")

    def check_odds(self) -> None:
        if self.odds and self.gap is not None:
            require(0 <= self.plan.minimum <= self.plan.longest <= LONGEST_JUMP, "It is too long.")
            is_right = odds_of(self.plan, self.gap).chances() == self.odds.model_dump()
            require(is_right, "Its odds are wrong.")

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
    state_field = "drops"

    crossing: CrossingNumber = 0
    drops: dict[Ref, int] | None = None  # see `campaign.rules.leaving.Drops`

    def sentence(self) -> str:
        again = ", in place of a voided roll" if self.replaces else ""
        leaving = f", leaving {' and '.join(map(isolated, self.leaving))}" if self.leaving else ""
        typed = f", typing the faces {faces_text(self.faces)}" if self.faces else ""
        return f"{self.author} asked for {self.character}'s {self.attempt}{again}{leaving}{typed}."

    def check_state(self, replay: Replay) -> None:
        super().check_state(replay)
        campaign, obstacle, drops = replay.campaign, self.rebuilt_obstacle(replay), self.drops or {}
        require(not (obstacle and obstacle.state.closed), "Its obstacle had been put away.")
        self.check_terms(replay)
        crossing = obstacle.crossing if obstacle else 0
        if self.replaces:
            crossing = replay.stored.get(f"crossing {self.replaces}")
        require(crossing in (None, self.crossing), "It belongs to another crossing.")
        if self.faces and self.has_hidden_gap:
            campaign.require_gm(self.by)
        character = campaign.character(self.character.ref)
        items = character.sheet.items if drops and not replay.is_secret else ()
        is_held = can_leave(items, drops) and self.leaves(items, drops)
        require(is_held, "What it leaves behind is not what the character has.")
        self.check_plan(
            after_dropping(self.laden_jumper(replay), drops), self.rule.in_force(replay)
        )

    def has_a_say(self, campaign: CampaignState, who: Mention | None) -> bool:
        is_carried = bool(self.passenger and campaign.may_act_for(who, self.passenger.ref))
        return is_carried or super().has_a_say(campaign, who)

    def count_try(self, replay: Replay, change: int) -> int:
        """An approval in advance covers only the first open try of a crossing."""
        if not self.obstacle or replay.is_secret:
            return 0
        key = f"tries {self.obstacle.ref} {self.crossing} {self.character.ref}"
        replay.stored[key] = tries = (replay.stored.get(key) or 0) + change
        return tries

    def approvers(self, replay: Replay) -> set[str]:
        is_first = self.count_try(replay, +1) == 1
        obstacle = self.rebuilt_obstacle(replay) if replay.start else None
        if obstacle is None or replay.is_secret or self.replaces or not self.is_plain:
            return set()
        found = {obstacle.calls.get(self.character.ref), is_first and obstacle.state.approved_by}
        return set() if self.guarantee == "gm" else {ref for ref in found if ref}

    def check(self, replay: Replay) -> None:
        super().check(replay)
        self.check_gap(replay)
        self.check_odds()
        replay.stored[f"crossing {self.roll_ref}"] = self.crossing


class JumpRuled(JumpTerms):
    kind = "jump.ruled"
    topic = "ruling"
    is_news = True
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

    def check_state(self, replay: Replay) -> None:
        super().check_state(replay)
        request = self.pending_request(replay)
        asked = request.event
        assert isinstance(asked, JumpRequested)
        require(request.ruling is None, "The request was already ruled on.")
        require(
            self.own_modifiers is not None, "It is in the old shape, after the full checks began."
        )
        self.check_terms(replay, self.own_modifiers or 0)
        require_listed(self.changes, {"kind": asked.terms.kind}, {"kind": self.terms.kind})
        faces_were = asked.faces if self.faces else ()
        is_true = (self.gap_was, self.faces_were) == (asked.gap, faces_were)
        require(
            is_true and bool(self.faces) == bool(faces_were), "It misstates what was requested."
        )

    def check(self, replay: Replay) -> None:
        self.pending_request(replay).ruling = self


class JumpDeclined(Declined):
    kind = "jump.declined"


class JumpWithdrawn(Withdrawn):
    kind = "jump.withdrawn"

    def check(self, replay: Replay) -> None:
        asked = self.request(replay).event
        assert isinstance(asked, JumpRequested)
        asked.count_try(replay, -1)
        super().check(replay)
