"""A jump's entries once its dice are rolled."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from campaign.entries.base import Mention, RequiredText
from campaign.entries.sheets import LEAVING
from campaign.proof import chain
from campaign.proof.chain import Json
from campaign.proof.replay import Replay, require
from campaign.proof.state import CampaignState
from campaign.rules.amounts import plain, signed
from campaign.rules.leaving import Drops, still_to_leave
from campaign.rules.load import Carrying, Jumper
from campaign.rules.sheet import SHEET, Sheet
from campaign.rules.text import because
from campaign.rules.values import AS_RECORDED, Exact
from jumps.entries.jump_requests import AssessedJump, JumpRequested, JumpRuled, JumpTerms
from jumps.entries.obstacles import ObstaclesSoFar, gap_change
from jumps.entries.requests import AS_ASKED, Rolled
from jumps.entries.rolls import RollEvent, Voided, faces_text
from jumps.proof.faces import DiceSource, seeded_faces
from jumps.proof.replay import PendingRequest, RollsSoFar
from jumps.rules.advice import after_dropping
from jumps.rules.falling import FallDice, Landed, Stakes, resolve_with_damage
from jumps.rules.roll import (
    PURPOSE_NAMES,
    Die,
    Outcome,
    Purpose,
    Roll,
    all_rolled,
    drawn_since,
    keeping,
    untyped_in,
)

Source = Literal["server", "typed", "correction", "unknown"]
RESULT_FIELDS: tuple[str, ...] = ("gap", "odds", "roll", "secret")
UNCORRECTED = {
    *AS_ASKED, "carrying", "confirmed_by", "guarantee", "in_advance", "leaving", "load", "owner",
    "plan", "rule", "seed", "sheet", "tables", "terms", "typed_by",
    "fall", "passenger", "roped", "untyped",
}  # fmt: skip
DEPENDS_ON_THE_GAP = ("save", "landing", "damage")


class Throw(NamedTuple):
    name: str
    faces: list[int]
    meaning: str
    source: Source


class JumpRecord(NamedTuple):
    """What a correction is checked against."""

    basis: str  # a digest of all that it must leave as it was
    seq: int  # of the first roll
    gap: str | None
    dice: list[Any]  # every one rolled so far
    at_first: int  # how many of those the first roll had


class JumpRolled(Rolled, AssessedJump):
    kind = "jump.rolled"
    gap_fields, required_gap_fields = (*RESULT_FIELDS, "faces", "fall", "untyped"), RESULT_FIELDS
    is_correctable = True

    outcome: Outcome
    sheet: Json
    carrying: Carrying
    owner: Mention | None = None
    roll: Roll | None = None
    fall: FallDice = ""  # what a fall would have done
    hurt: tuple[Annotated[int, Field(ge=0)], ...] = ()  # see `Landed`
    untyped: tuple[Purpose, ...] = ()  # what the server rolled, though the rest was typed

    def sentence(self) -> str:
        return f"{self.character}'s {self.attempt}: {self.result}"

    @property
    def result(self) -> str:
        return f"{self.headline}. {self.aftermath}".rstrip()

    @property
    def sheet_then(self) -> Sheet:
        return SHEET.validate_python(self.sheet, context=AS_RECORDED)

    @property
    def stakes(self) -> Stakes:
        return Stakes(self.fall, self.roped, self.passenger is not None)

    @property
    def damage(self) -> dict[str, int]:
        """By the ref of whoever took it."""
        refs = (each.ref for each in (self.character, self.passenger) if each)
        # Format 1 has no `hurt`, but its landings could do damage.
        landing = [int(self.roll.damage)] if self.roll and self.roll.damage is not None else []
        return dict(zip(refs, self.hurt or landing, strict=False))

    @property
    def aftermath(self) -> str:
        """Whatever came of it that the headline does not say."""
        if self.roped and self.outcome == "fell":
            return "The rope held."
        hurt = list(zip((self.character, self.passenger), self.hurt, strict=False))
        if self.roll and self.roll.damage is not None:
            hurt = hurt[1:]  # the headline has the jumper's
        return " ".join(f"{who} took {damage} damage." for who, damage in hurt)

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
            elif purpose in ("fall", "passenger"):
                damage = self.hurt[purpose == "passenger"]
                meaning = "" if faces == [damage] else f"{damage} damage"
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
        return "typed" if self.typed_by and die.purpose not in self.untyped else "server"

    def cells(self) -> dict[str, object]:
        cells = super().cells() | {"damage": self.hurt[0] if self.hurt else None}
        if self.roll is None:
            return cells
        return cells | {
            "distance": self.roll.distance,
            "dice from": " ".join(self.source_of(die) for die in self.roll.dice),
        }

    def rolled_dice(self) -> list[tuple[int, int]] | None:
        return [(die.sides, die.face) for die in self.roll.dice] if self.roll else None

    def luck(self) -> tuple[Fraction, bool] | None:
        return (self.odds.safe, self.outcome != "fell") if self.odds else None

    def check_state(self, replay: Replay) -> None:
        super().check_state(replay)
        campaign, request = replay.campaign, self.pending_request(replay)
        character, asked = campaign.character(self.character.ref), request.event
        assert isinstance(asked, JumpRequested)
        require(character.has_sheet(self.sheet), "Its sheet is not the one that was recorded.")
        is_set = self.carrying == campaign.settings.carrying
        require(is_set, "It does not count load as the campaign then did.")
        require((self.owner and self.owner.ref) == character.owner, "It names another player.")
        if self.owner:
            campaign.seat(self.owner)
        refs = [each.passenger and each.passenger.ref for each in (self, asked)]
        is_as_asked = self.roped == asked.roped and refs[0] == refs[1]
        require(is_as_asked, "Its rope or passenger is not as requested.")
        fall = replay.state(ObstaclesSoFar).fall_at(self.obstacle) if self.obstacle else ""
        require(self.fall == fall, "Its dice for a fall are not those of its obstacle.")
        if (obstacle := self.rebuilt_obstacle(replay)) and not (replay.is_secret or self.replaces):
            for each in filter(None, (self.character, self.passenger)):
                obstacle.calls.pop(each.ref, None)
        ruling = request.ruling
        if ruling is None:
            self.check_terms(replay)
            self.check_gap(replay)
        if asked.faces and replay.can_read_all:
            typed = (isinstance(ruling, JumpRuled) and ruling.faces) or asked.faces
            require(self.faces == typed, "Its faces are not those typed in its request or ruling.")
        if asked.drops is not None:
            self._check_leaving(replay, request.seq, asked.drops)

    def _check_leaving(self, replay: Replay, requested: int, drops: Drops) -> None:
        """The entry that leaves the gear comes just before, or before the ruling."""
        campaign, problem = (
            replay.campaign,
            "What it says was left behind is not what was recorded.",
        )
        now, step = campaign.character(self.character.ref), campaign.last_change
        if not self.leaving:
            require(not drops or not still_to_leave(now.sheet.items, drops), problem)
            return
        require(step and step.character == self.character.ref and step.action in LEAVING, problem)
        assert step
        items = step.before.sheet.items
        left = {item.ref: count for item, count in still_to_leave(items, drops)}
        lighter = after_dropping(Jumper.of(step.before.sheet), left)
        is_done = self.leaves(items, drops) and now.burden.is_like(lighter.burden)
        require(is_done and step.seq > max(requested, replay.seq - 3), problem)

    def check_result(
        self, replay: Replay, request: PendingRequest, dice: DiceSource | None
    ) -> None:
        agreed, campaign = request.ruling or request.event, replay.campaign
        assert isinstance(agreed, JumpTerms)
        rule, tables = self.rule.in_force(replay), campaign.advance_tables(self.tables)
        require(self.terms == agreed.terms, "Its terms are not those requested or ruled.")
        if replay.start:
            jumper = self.laden_jumper(replay)
        else:
            jumper = Jumper.of(SHEET.validate_python(self.sheet), self.carrying, tables)
        self.check_plan(jumper, rule)
        kept: tuple[Die, ...] = ()
        if dice and self.gap is not None:
            require(self.gap == agreed.gap, "Its gap is not the one requested or ruled.")
            resolving = partial(resolve_with_damage, self.plan, self.gap, self.stakes)
            kept = self.check_roll(replay, dice.throw(resolving)).dice
            is_true = self.untyped == untyped_in(kept, dice.typed)
            require(is_true, "It misstates which of its dice were typed.")
        self.remember(replay, kept, at_first=len(kept), seq=replay.seq)

    def check_roll(self, replay: Replay, landed: Landed) -> Roll:
        assert self.roll
        roll, hurt = landed.roll, landed.hurt if replay.start else ()
        require(roll.dice == self.roll.dice, "Its faces are not those that its secret gives.")
        follows = (roll, roll.outcome, hurt) == (self.roll, self.outcome, self.hurt)
        require(follows, "Its result does not follow from its dice.")
        self.check_odds()
        return roll

    def basis(self) -> str:
        return chain.digest(chain.canonical(self.model_dump(mode="json", include=UNCORRECTED)))

    def remember(self, replay: Replay, dice: Sequence[Die], at_first: int, seq: int) -> None:
        gap = None if self.gap is None else plain(self.gap)
        faces = [(die.sides, die.face, die.purpose) for die in dice]
        record = JumpRecord(self.basis(), seq, gap, faces, at_first)
        replay.stored[f"jump {self.roll_ref}"] = record
        for each in filter(None, (self.character, self.passenger)):
            replay.stored[f"damage {self.roll_ref} {each.ref}"] = self.damage.get(each.ref, 0)


class JumpCorrected(JumpRolled):
    kind = "jump.corrected"
    gap_fields = (*JumpRolled.gap_fields, "gap_was", "drawn", "margin")
    state_field = "committed_earlier"

    reason: RequiredText
    gap_was: Exact | None = None
    margin: Exact | None = None  # distance less gap: the odds and outcome alone may not fix a gap
    drawn: tuple[Purpose, ...] | None = None  # what it has dice for that the first roll had not
    committed_earlier: bool | None = None  # whether its secret was fixed by the first roll

    def sentence(self) -> str:
        was = "".join(f" ({change})" for change in gap_change(self.gap_was, self.gap))
        result = f"{self.result}{because(self.reason)}"
        return f"{self.author} corrected {self.character}'s jump{was}: {result}"

    def source_of(self, die: Die) -> Source:
        """Older corrections do not say which of their dice are new."""
        if self.drawn is None and die.purpose in DEPENDS_ON_THE_GAP:
            return "unknown"
        return "correction" if die.purpose in (self.drawn or ()) else super().source_of(die)

    def check_author(self, campaign: CampaignState) -> None:
        campaign.require_gm(self.by)

    def check_state(self, replay: Replay) -> None:
        RollEvent.check_state(self, replay)  # it has no pending request to be checked against
        if self.roll and self.gap is not None:
            require(self.drawn is not None, "It does not say which of its dice are new.")
            require(self.margin == self.roll.distance - self.gap, "Its margin is wrong.")

    def commitment_holders(self, replay: Replay) -> set[str]:
        return set()

    def check(self, replay: Replay) -> None:
        self.require_standing_roll(replay)
        earlier = JumpRecord(*replay.stored.get(f"jump {self.roll_ref}"))
        require(self.basis() == earlier.basis, "It changes more than the gap.")
        commitment = self.check_secret(replay, self.roll_ref, self.secret)
        is_early = commitment.seq == earlier.seq
        require(is_early == bool(self.committed_earlier), "It misstates when its secret was made.")
        if is_early:
            replay.commitments.extend(self.roll_ref, commitment, self.secret)
        rolls, kept = replay.state(RollsSoFar), [Die(*die) for die in earlier.dice]
        if self.gap is None:
            rolls.unreplayed += 1
            rolls.unreplayed_corrections += 1
            self.remember(replay, kept, earlier.at_first, earlier.seq)
            return
        require(earlier.gap is not None, "The roll that it corrects is withheld.")
        is_true = self.gap_was is not None and plain(self.gap_was) == earlier.gap
        require(is_true, "It misstates the earlier gap.")
        faces = keeping(kept, seeded_faces(self.secret, ""))
        roll = self.check_roll(replay, resolve_with_damage(self.plan, self.gap, self.stakes, faces))
        first = kept[: earlier.at_first]
        drawn = tuple(drawn_since(first, roll))
        require(self.drawn in (None, drawn), "It misstates which of its dice are new.")
        typed = tuple(die.face for die in first if die.purpose not in self.untyped)
        require(self.faces in ((), typed), "It changes the typed faces.")
        rolls.replayed += 1
        rolls.corrections += 1
        rolls.late_corrections += not is_early and bool(drawn_since(kept, roll))
        self.remember(replay, all_rolled(kept, roll), earlier.at_first, earlier.seq)


class JumpVoided(Voided):
    kind = "jump.voided"
