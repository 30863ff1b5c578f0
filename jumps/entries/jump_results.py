"""A jump's entries once its dice are rolled."""

from dataclasses import astuple, replace
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from campaign.entries.base import Mention, RequiredText
from campaign.proof import chain
from campaign.proof.chain import Json
from campaign.proof.replay import Replay, require
from campaign.rules.amounts import plain, signed
from campaign.rules.load import Carrying, Jumper
from campaign.rules.sheet import SHEET
from campaign.rules.tables import VERSIONS
from campaign.rules.values import Exact
from jumps.entries.jump_requests import AssessedJump, JumpTerms, recorded
from jumps.entries.obstacles import gap_change
from jumps.entries.rolls import Rolled, Voided, because, faces_text
from jumps.proof.faces import DiceSource, seeded_faces
from jumps.proof.replay import PendingRequest, RollsSoFar, RulesInForce
from jumps.rules.odds import odds_of
from jumps.rules.plan import Plan, make_plan
from jumps.rules.roll import (
    PURPOSE_NAMES,
    Die,
    Outcome,
    Purpose,
    Roll,
    all_rolled,
    drawn_since,
    keeping,
    resolve,
)
from jumps.rules.rulefile import read_rule

Source = Literal["server", "typed", "correction", "unknown"]
RESULT_FIELDS: tuple[str, ...] = ("gap", "odds", "roll", "secret")
DEPENDS_ON_THE_GAP = ("save", "landing", "damage")


class Throw(NamedTuple):
    name: str
    faces: list[int]
    meaning: str
    source: Source


def _numbers(plan: Plan) -> Plan:
    """A plan without its wording, which a later version is free to improve."""
    return replace(plan, basis="", modifiers=tuple(replace(m, reason="") for m in plan.modifiers))


class JumpRolled(Rolled, AssessedJump):
    kind = "jump.rolled"
    gap_fields = required_gap_fields = RESULT_FIELDS

    outcome: Outcome
    sheet: Json
    carrying: Carrying
    tables: int = 1  # a version in `campaign.rules.tables`
    owner: Mention | None = None
    roll: Roll | None = None

    def sentence(self) -> str:
        return f"{self.character}'s {self.attempt}: {self.headline}."

    @property
    def headline(self) -> str:
        """The answer, first."""
        failed = "Did not clear it" if self.plan.kind == "high" else "Fell"
        word = {"cleared": "Cleared", "caught": "Caught the ledge"}.get(self.outcome, failed)
        if self.roll is None or self.gap is None:
            return word
        margin = self.roll.distance - self.gap
        if margin < 0:
            return f"{word}, {plain(-margin)} ft short"
        hurt = f" for {plain(self.roll.damage)} damage" if self.roll.damage else ""
        heap = f", landing in a heap{hurt}" if self.roll.heap else ""
        return (f"Cleared by {plain(margin)} ft" if margin else "Cleared exactly") + heap

    @property
    def throws(self) -> list[Throw]:
        plan, found = self.plan, []
        for purpose, group in groupby(self.roll.dice if self.roll else (), lambda d: d.purpose):
            dice = list(group)
            faces = [die.face for die in dice]
            if purpose == "save":
                meaning = f"needed {plan.save} or more"
            elif purpose == "check" and plan.stumble:
                meaning = f"needed {plan.stumble.avoided_on} or less"
            elif purpose == "landing" and plan.landing:
                meaning = f"needed {plan.landing.safe_on} or less"
            else:
                meaning = f"{signed(-sum(faces))} ft" if purpose == "stumble" else ""
            found.append(Throw(PURPOSE_NAMES[purpose], faces, meaning, self.source_of(dice[0])))
        return found

    @property
    def arithmetic(self) -> str:
        """For example "8 ft: 2d4+1; rolled 3, 4". Blank if the dice are sealed."""
        if self.roll is None:
            return ""
        pieces = [self.plan.full_formula]
        for source, thrown in groupby(self.throws, key=lambda throw: throw.source):
            for name, faces, meaning, _ in thrown:
                pieces.append(f"{'rolled' if name == 'distance' else name} {faces_text(faces)}")
                pieces[-1] += f" ({meaning})" if meaning else ""
            if source == "typed":
                pieces[-1] += f", typed by {self.typed_by}"
            elif source == "correction":
                pieces[-1] += ", rolled by the server for a correction"
        return f"{plain(self.roll.distance)} ft: {'; '.join(pieces)}"

    def source_of(self, die: Die) -> Source:
        return "typed" if self.typed_by else "server"

    def details(self) -> list[str]:
        return [*filter(None, [self.arithmetic]), *super().details()]

    def cells(self) -> dict[str, object]:
        if self.roll is None:
            return super().cells()
        return super().cells() | {
            "distance": self.roll.distance,
            "dice": " ".join(f"d{die.sides}:{die.face}" for die in self.roll.dice),
            "dice from": " ".join(self.source_of(die) for die in self.roll.dice),
        }

    def recorded_faces(self) -> tuple[int, ...] | None:
        return tuple(die.face for die in self.roll.dice) if self.roll else None

    def check_result(
        self, replay: Replay, request: PendingRequest, dice: DiceSource | None
    ) -> None:
        agreed, in_force = request.ruling or request.event, replay.state(RulesInForce)
        assert isinstance(agreed, JumpTerms)
        require(self.rule.number == in_force.rule, "It does not use the rule then in force.")
        require(self.terms == agreed.terms, "Its terms are not those requested or ruled.")
        require(self.tables >= in_force.tables, "It goes back to older tables.")
        in_force.tables = self.tables
        plan, kept = self.checked_plan(replay), []
        if dice and self.gap is not None:
            require(self.gap == agreed.gap, "Its gap is not the one requested or ruled.")
            roll = dice.throw(partial(resolve, plan, self.gap))
            self.check_roll(plan, roll)
            kept = [astuple(die) for die in roll.dice]
        replay.stored[f"dice {self.roll_ref}"] = [
            self.basis(),
            kept,
            len(kept),
            self.has_hidden_gap,
        ]

    def checked_plan(self, replay: Replay) -> Plan:
        unknown = "It uses tables from a newer version of Farledge. Upgrade to check it."
        require(self.tables in VERSIONS, unknown)
        jumper = Jumper.of(SHEET.validate_python(self.sheet), self.carrying, VERSIONS[self.tables])
        rule = read_rule(replay.stored.get(f"rule {self.rule.number}"))
        plan = make_plan(jumper, rule, self.terms)
        follows = _numbers(plan) == _numbers(self.plan) and jumper.load == self.load
        require(follows, "Its modifiers do not follow from its sheet and rule.")
        return plan

    def check_roll(self, plan: Plan, roll: Roll) -> None:
        assert self.roll and self.odds and self.gap is not None
        require(roll.dice == self.roll.dice, "Its faces are not those that its secret gives.")
        follows = roll == self.roll and roll.outcome == self.outcome
        require(follows, "Its result does not follow from its dice.")
        require(odds_of(plan, self.gap).chances() == self.odds.model_dump(), "Its odds are wrong.")

    def basis(self) -> str:
        """A digest of what a correction must leave as it was."""
        kept = [self.sheet, self.rule.number, self.tables, self.guarantee]
        return chain.digest(chain.canonical([*kept, recorded(self.terms), recorded(self.carrying)]))


class JumpCorrected(JumpRolled):
    kind = "jump.corrected"
    gap_fields = (*RESULT_FIELDS, "gap_was", "drawn")

    reason: RequiredText
    gap_was: Exact | None = None
    drawn: tuple[Purpose, ...] | None = None  # what it has dice for that the first roll had not

    def sentence(self) -> str:
        was = "".join(f" ({change})" for change in gap_change(self.gap_was, self.gap))
        result = f"{self.headline}.{because(self.reason)}"
        return f"{self.author} corrected {self.character}'s gap{was}: {result}"

    def source_of(self, die: Die) -> Source:
        """Older corrections do not say which of their dice are new."""
        if self.drawn is None and die.purpose in DEPENDS_ON_THE_GAP:
            return "unknown"
        return "correction" if die.purpose in (self.drawn or ()) else super().source_of(die)

    def check(self, replay: Replay) -> None:
        self.require_standing_roll(replay)
        basis, dice, at_first, was_sealed = replay.stored.get(f"dice {self.roll_ref}")
        require(self.basis() == basis, "It changes more than the gap.")
        require(was_sealed or not self.has_hidden_gap, "It seals a jump that was public.")
        self.check_secret(replay, self.roll_ref)
        plan, rolls = self.checked_plan(replay), replay.state(RollsSoFar)
        if self.gap is None:
            rolls.unreplayed += 1
            rolls.unreplayed_corrections += 1
            return
        require(dice or not plan.dice.count, "The roll that it corrects is withheld.")
        kept = [Die(*die) for die in dice]
        roll = resolve(plan, self.gap, keeping(kept, seeded_faces(self.secret, "")))
        self.check_roll(plan, roll)
        drawn = tuple(drawn_since(kept[:at_first], roll))
        require(self.drawn in (None, drawn), "It misstates which of its dice are new.")
        rolls.replayed += 1
        rolls.corrections += 1
        so_far = [astuple(die) for die in all_rolled(kept, roll)]
        replay.stored[f"dice {self.roll_ref}"] = [basis, so_far, at_first, was_sealed]


class JumpVoided(Voided):
    kind = "jump.voided"
