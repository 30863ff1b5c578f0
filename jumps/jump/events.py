"""A try's events, from its request to its correction, and the verifier's checks of them.

The history calls every try a jump, whatever the kind of its obstacle.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import BaseModel, Field, NonNegativeInt, model_validator

from campaign.core.amounts import plain, signed
from campaign.core.errors import require
from campaign.core.text import because, bidi_isolate
from campaign.core.value_types import AS_RECORDED, Exact, Ref, RequiredText, Text
from campaign.gear.leaving_behind import Drops, can_leave, described, still_to_leave
from campaign.log import chain
from campaign.log.chain import Json
from campaign.log.changes import Change, listed, require_listed
from campaign.log.events import Mention, UnlessEmpty, UnlessNone
from campaign.log.replay import Replay
from campaign.log.state import CampaignState
from campaign.sheets.events import LEAVING
from campaign.sheets.load import Carrying, Jumper
from campaign.sheets.sheet import SHEET, Sheet, SheetItem
from campaign.treasure.coins import short_for_coins
from jumps.jump.falling import FallDice, Landed, Stakes
from jumps.jump.what_to_drop import after_dropping
from jumps.obstacles.events import CrossingNumber, ObstaclesSoFar, RebuiltObstacle, gap_change
from jumps.obstacles.kinds import Style, kind_for
from jumps.obstacles.kinds.base import AnyKind, Words
from jumps.obstacles.places import Place, Side
from jumps.obstacles.sides import Sides
from jumps.proof.faces import DiceSource, seeded_faces
from jumps.proof.replay import PendingRequest, RollsSoFar
from jumps.rolls.events import (
    AS_ASKED,
    AsRequested,
    Chance,
    Declined,
    Requested,
    RequestEvent,
    Rolled,
    RollEvent,
    Voided,
    Withdrawn,
    faces_text,
)
from jumps.rules.check_plan import AnyPlan
from jumps.rules.events import RuleMention
from jumps.rules.odds import Odds
from jumps.rules.plan import Terms
from jumps.rules.resolving import (
    PURPOSE_NAMES,
    Die,
    Faces,
    Outcome,
    Purpose,
    Resolution,
    all_rolled,
    drawn_since,
    keeping,
    reused_from,
    untyped_in,
)
from jumps.rules.ruleset import RuleSet

RESULT_FIELDS: tuple[str, ...] = ("gap", "odds", "roll", "secret")
UNCORRECTED = {
    *AS_ASKED, "carrying", "confirmed_by", "guarantee", "in_advance", "leaving", "load", "owner",
    "plan", "rule", "seed", "sheet", "tables", "terms", "typed_by",
    "fall", "origin", "passenger", "roped", "untyped",
}  # fmt: skip
ITS_OWN = ("distance", "roll")  # the dice of the try itself
DEPENDS_ON_THE_GAP = ("save", "landing", "damage")


def _numbers(plan: AnyPlan) -> AnyPlan:
    """A plan without its wording or the order of its modifiers, neither of which changes a roll."""
    modifiers = sorted(plan.modifiers, key=lambda modifier: modifier.amount)
    return replace(plan, basis="", modifiers=tuple(replace(m, reason="") for m in modifiers))


class Chances(BaseModel):
    cleared: Chance
    caught: Chance
    fell: Chance

    @classmethod
    def of(cls, odds: Odds | None) -> Self:
        assert odds
        return cls(cleared=str(odds.cleared), caught=str(odds.caught), fell=str(odds.fell))

    @property
    def safe(self) -> Fraction:
        return 1 - Fraction(self.fell)


class Passenger(Mention):
    weight: Exact  # their body and their load


class JumpTerms(RequestEvent):
    """An entry that says what try is meant."""

    terms: Terms
    gap: Exact | None = None

    @model_validator(mode="after")
    def _is_of_its_obstacles_kind(self) -> Self:
        require(self.terms.kind in get_args(Style) and self.obstacle_kind, "Its kind is unknown.")
        return self

    @property
    def obstacle_kind(self) -> AnyKind:
        style = self.terms.kind
        return kind_for(style, self.obstacle.crossed_by) if self.obstacle else kind_for(style)

    @property
    def words(self) -> Words:
        return self.obstacle_kind.words

    @property
    def attempt(self) -> str:
        """The try in words, such as "running jump at The chasm (10 ft)"."""
        feet = "" if self.gap is None else f"{plain(self.gap)} ft"
        target = f"{self.obstacle} ({feet})" if self.obstacle and feet else self.obstacle or feet
        return f"{self.obstacle_kind.title(self.terms.kind)} at {target}"

    def rebuilt_obstacle(self, replay: Replay) -> RebuiltObstacle | None:
        return replay.state(ObstaclesSoFar).named(self.obstacle) if self.obstacle else None

    def check_terms(self, replay: Replay, own_modifiers: int = 0) -> None:
        """Checks that the terms are the obstacle's, but for that many of the GM's modifiers."""
        obstacle, terms = self.rebuilt_obstacle(replay), self.terms
        terrain = obstacle.state if obstacle else None
        usual = terrain.kind.terms(terrain, terms.kind) if terrain else Terms(terms.kind)
        own = terms.modifiers[len(usual.modifiers) :]
        is_usual = terms == replace(usual, modifiers=usual.modifiers + own)
        is_offered = terrain is None or terms.kind in terrain.kind.styles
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
    """A request or a result: an entry with a try's plan and odds."""

    rule: RuleMention
    plan: AnyPlan
    load: Exact
    odds: Chances | None = None
    leaving: tuple[Text, ...] = ()
    tables: int = 1  # a version in `campaign.sheets.rule_tables`
    roped: Annotated[bool, UnlessEmpty] = False
    passenger: Annotated[Passenger | None, UnlessEmpty] = None

    @model_validator(mode="after")
    def _has_a_plan_of_its_kind(self) -> Self:
        require(self.plan.kind == self.terms.kind, "Its plan is for another kind of try.")
        return self

    @property
    def exact_odds(self) -> Odds | None:
        return self.obstacle_kind.odds(self.plan, self.gap)

    @property
    def attempt(self) -> str:
        carrying = f", carrying {self.passenger}" if self.passenger else ""
        return f"{'roped ' if self.roped else ''}{super().attempt}{carrying}"

    @property
    def other_characters(self) -> Sequence[Mention]:
        return [self.passenger] if self.passenger else []

    @property
    def left_behind(self) -> list[str]:
        return [bidi_isolate(short_for_coins(each)) for each in self.leaving]

    @property
    def is_plain(self) -> bool:
        return not (self.roped or self.passenger)

    def leaves(self, items: Iterable[SheetItem], drops: Drops) -> bool:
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
        plan = self.obstacle_kind.plan(jumper, rule, self.terms)
        follows = _numbers(plan) == _numbers(self.plan) and jumper.load == self.load
        require(follows, "Its modifiers do not follow from its sheet and rule.")

    def check_odds(self) -> None:
        if self.odds and self.gap is not None:
            require(self.plan.is_within_limits, "It is too long.")
            require(Chances.of(self.exact_odds) == self.odds, "Its odds are wrong.")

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
    drops: dict[Ref, int] | None = None  # see `campaign.gear.leaving_behind.Drops`

    def sentence(self) -> str:
        again = ", in place of a voided roll" if self.replaces else ""
        leaving = f", leaving {' and '.join(self.left_behind)}" if self.leaving else ""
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
    gap_fields = ("gap", "gap_was", "faces", "faces_were")
    required_gap_fields = ("gap",)

    reason: Text = ""
    changes: tuple[Change, ...] = ()
    own_modifiers: Annotated[int, Field(ge=0)] | None = None  # the last so many are the GM's
    gap_was: Exact | None = None
    faces: Annotated[tuple[int, ...], UnlessEmpty] = ()
    faces_were: Annotated[tuple[int, ...], UnlessEmpty] = ()

    def _ruled(self) -> list[str]:
        modifiers = self.terms.modifiers
        of_the_obstacle = 0 if self.own_modifiers is None else len(modifiers) - self.own_modifiers
        pieces = [listed([*gap_change(self.words, self.gap_was, self.gap), *self.changes])]
        for place, modifier in enumerate(modifiers):
            whose = "the obstacle's " if place < of_the_obstacle else ""
            amount = signed(modifier.amount) + self.words.unit
            pieces.append(f"{whose}{bidi_isolate(modifier.reason)} {amount}")
        if self.faces_were:
            were, are = faces_text(self.faces_were), faces_text(self.faces)
            pieces.append(f"typed faces {were} replaced by {are}")
        return list(filter(None, pieces))

    def sentence(self) -> str:
        ruling = "; ".join([self.attempt, *self._ruled()])
        what = f"{self.character}'s {self.noun}"
        return f"{self.author} ruled on {what}: {ruling}.{because(self.reason)}"

    def remark(self) -> str:
        ruling = f": {'; '.join(ruled)}" if (ruled := self._ruled()) else " on it"
        return f"{self.author} ruled{ruling}.{because(self.reason)}"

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


DieSource = Literal["server", "typed", "correction", "unknown"]


class Throw(NamedTuple):
    purpose: Purpose
    name: str
    faces: list[int]
    meaning: str
    source: DieSource


class JumpRecord(NamedTuple):
    """What a correction is checked against."""

    basis: str  # a digest of all that it must leave as it was
    seq: int  # of the first roll
    gap: str | None
    dice: list[Any]  # every one rolled so far
    at_first: int  # how many of those the first roll had


class Way(NamedTuple):
    """What a verifier remembers of a roll, at an obstacle whose sides it follows."""

    origin: Side
    place: Place | None
    aboard: list[str]


def _way_of(replay: Replay, roll_ref: str) -> Way | None:
    return Way(*stored) if (stored := replay.stored.get(f"way {roll_ref}")) else None


def _forget_sides(replay: Replay, amendment: RollEvent, way: Way) -> None:
    """It moves those who were aboard, unless they have moved on since."""
    assert amendment.obstacle
    sides = replay.state(ObstaclesSoFar).named(amendment.obstacle).sides
    assert sides
    sides.forget(way.aboard)


class JumpRolled(Rolled, AssessedJump):
    kind = "jump.rolled"
    gap_fields, required_gap_fields = (*RESULT_FIELDS, "faces", "fall", "untyped"), RESULT_FIELDS
    is_correctable = True

    outcome: Outcome
    sheet: Json
    carrying: Carrying
    owner: Mention | None = None
    roll: Resolution | None = None
    fall: Annotated[FallDice, UnlessEmpty] = ""  # see `ObstacleKind.fixed_fall`
    # At an obstacle, from format 3: the side that it began on, and where it led.
    origin: Annotated[Side | None, UnlessNone] = None
    place: Annotated[Place | None, UnlessNone] = None
    hurt: Annotated[tuple[NonNegativeInt, ...], UnlessEmpty] = ()  # see `Landed`
    # What the server rolled, though the rest was typed.
    untyped: Annotated[tuple[Purpose, ...], UnlessEmpty] = ()

    def sentence(self) -> str:
        return self.statement()

    def statement(self) -> str:
        return f"{self.character}'s {self.attempt}: {self.result}"

    @property
    def result(self) -> str:
        return f"{self.headline}. {self.aftermath}".rstrip()

    @property
    def sheet_then(self) -> Sheet:
        return SHEET.validate_python(self.sheet, context=AS_RECORDED)

    @property
    def fall_in_full(self) -> str:
        """What a fall would have done. Blank if the gap is sealed."""
        return "" if self.gap is None else self.obstacle_kind.fall(self.gap, self.fall)

    def resolve(self, gap: Decimal, faces: Faces) -> Landed:
        kind = self.obstacle_kind
        stakes = Stakes(kind.fall(gap, self.fall), self.roped, self.passenger is not None)
        return kind.resolve(self.plan, gap, stakes, faces)

    def place_from(self, origin: Side) -> Place | None:
        return self.obstacle_kind.landing(origin, self.outcome, self.roped)

    @property
    def deed(self) -> str:
        """Such as "cleared it"."""
        is_held = self.roped and self.outcome == "fell"
        return self.words.held if is_held else self.words.outcomes[self.outcome]

    @property
    def spare(self) -> Decimal | None:
        """How far past the gap a jump went, unless that is sealed."""
        return self.roll.margin(self.gap) if self.roll and self.gap is not None else None

    @property
    def leap(self) -> Decimal | None:
        return self.obstacle_kind.leap(self.roll) if self.roll else None

    @property
    def damage(self) -> dict[str, int]:
        """The damage taken, by the ref of whoever took it."""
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
        return self.obstacle_kind.headline(self)

    @property
    def throws(self) -> list[Throw]:
        dice, found = self.roll.dice if self.roll else (), []
        names = PURPOSE_NAMES | {"fall": self.words.mishap.removeprefix("a ")}
        sourced = zip(dice, self.sources, strict=True)
        for (purpose, source), group in groupby(sourced, lambda each: (each[0].purpose, each[1])):
            thrown = [die for die, _ in group]
            faces = [die.face for die in thrown]
            if needed := self.plan.needed(purpose):
                meaning = f"needed {needed}"
            elif purpose in ("fall", "passenger"):
                damage = self.hurt[purpose == "passenger"]
                is_last = thrown[-1] is [die for die in dice if die.purpose == purpose][-1]
                meaning = f"{damage} damage" if is_last and faces != [damage] else ""
            else:
                meaning = f"{signed(-sum(faces))} ft" if purpose == "stumble" else ""
            found.append(Throw(purpose, names[purpose], faces, meaning, source))
        return found

    @property
    def arithmetic(self) -> str:
        """The working, such as "8 ft: 2d4+1; rolled 3, 4". Blank if the dice are sealed."""
        if self.roll is None:
            return ""
        pieces = [self.plan.full_formula]
        for source, thrown in groupby(self.throws, key=lambda throw: throw.source):
            for purpose, name, faces, meaning, _ in thrown:
                pieces.append(f"{'rolled' if purpose in ITS_OWN else name} {faces_text(faces)}")
                pieces[-1] += f" ({meaning})" if meaning else ""
            if source == "typed":
                pieces[-1] += f", typed by {self.typed_by}"
            elif source == "correction":
                pieces[-1] += ", rolled by the server for a correction"
        distance = "" if self.roll.distance is None else f"{plain(self.roll.distance)} ft: "
        return distance + "; ".join(pieces)

    @property
    def sources(self) -> list[DieSource]:
        """Where each of its dice came from."""
        by_purpose = groupby(self.roll.dice if self.roll else (), lambda die: die.purpose)
        return [self._source(use, n) for use, dice in by_purpose for n, _ in enumerate(dice)]

    def _source(self, purpose: Purpose, number: int) -> DieSource:
        return "typed" if self.typed_by and purpose not in self.untyped else "server"

    def cells(self) -> dict[str, object]:
        cells = super().cells() | {"damage": self.hurt[0] if self.hurt else None}
        if self.roll is None:
            return cells
        return cells | {
            "distance": self.roll.distance,
            "dice from": " ".join(self.sources),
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
        self.check_place()
        if obstacle and obstacle.sides:
            self._follow_sides(replay, obstacle.sides)

    def check_place(self) -> None:
        follows = self.place == (self.origin and self.place_from(self.origin))
        require(follows, "The place where it ends does not follow from its result.")

    def _follow_sides(self, replay: Replay, sides: Sides) -> None:
        require(self.origin, "It does not say where it began.")
        assert self.origin
        aboard = [each.ref for each in (self.character, self.passenger) if each]
        replay.stored[f"way {self.roll_ref}"] = Way(self.origin, self.place, aboard)
        if self.replaces:
            first = _way_of(replay, self.replaces)
            is_same = first is None or first.origin == self.origin
            require(is_same, "It does not begin where its first try did.")
            sides.forget(aboard)
            return
        for ref in aboard:
            sides.require(replay, ref, self.origin)
        if self.place:
            sides.move(replay, aboard, self.place)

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
            kept = self.check_roll(replay, dice.throw(partial(self.resolve, self.gap))).dice
            is_true = self.untyped == untyped_in(kept, dice.typed)
            require(is_true, "It misstates which of its dice were typed.")
        self.remember(replay, kept, at_first=len(kept), seq=replay.seq)

    def check_roll(self, replay: Replay, landed: Landed) -> Resolution:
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
    gap_fields = (*JumpRolled.gap_fields, "gap_was", "drawn", "reused", "margin")
    state_field = "committed_earlier"

    reason: RequiredText
    gap_was: Exact | None = None
    margin: Exact | None = None  # distance less gap: the odds and outcome alone may not fix a gap
    drawn: tuple[Purpose, ...] | None = None  # what it has dice for that the first roll had not
    reused: Annotated[dict[Purpose, int], UnlessEmpty] = {}  # see `reused_from`
    committed_earlier: bool | None = None  # whether its secret was fixed by the first roll

    def sentence(self) -> str:
        was = "".join(f" ({change})" for change in gap_change(self.words, self.gap_was, self.gap))
        result = f"{self.result}{because(self.reason)}"
        return f"{self.author} corrected {self.character}'s {self.noun}{was}: {result}"

    def remark(self) -> str:
        change = listed(gap_change(self.words, self.gap_was, self.gap))
        what = f"it: {change}" if change else f"the {self.words.size}"
        return f"{self.author} corrected {what}.{because(self.reason)}"

    def _source(self, purpose: Purpose, number: int) -> DieSource:
        """Older corrections do not say which of their dice are new."""
        if self.drawn is None and purpose in DEPENDS_ON_THE_GAP:
            return "unknown"
        is_new = purpose in (self.drawn or ()) and number >= self.reused.get(purpose, 0)
        return "correction" if is_new else super()._source(purpose, number)

    def check_author(self, campaign: CampaignState) -> None:
        campaign.require_gm(self.by)

    def check_state(self, replay: Replay) -> None:
        RollEvent.check_state(self, replay)  # it has no pending request to be checked against
        if self.roll and self.gap is not None:
            require(self.drawn is not None, "It does not say which of its dice are new.")
            require(self.margin == self.spare, "Its margin is wrong.")
        self.check_place()
        self.require_standing_roll(replay)
        if (way := _way_of(replay, self.roll_ref)) and way.place != self.place:
            replay.stored[f"way {self.roll_ref}"] = way._replace(place=self.place)
            _forget_sides(replay, self, way)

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
        roll = self.check_roll(replay, self.resolve(self.gap, faces))
        first = kept[: earlier.at_first]
        drawn = tuple(drawn_since(first, roll))
        is_true = self.drawn in (None, drawn) and self.reused == reused_from(first, roll)
        require(is_true, "It misstates which of its dice are new.")
        typed = tuple(die.face for die in first if die.purpose not in self.untyped)
        require(self.faces in ((), typed), "It changes the typed faces.")
        rolls.replayed += 1
        rolls.corrections += 1
        rolls.late_corrections += not is_early and bool(drawn_since(kept, roll))
        self.remember(replay, all_rolled(kept, roll), earlier.at_first, earlier.seq)


class JumpVoided(Voided):
    kind = "jump.voided"

    def check_state(self, replay: Replay) -> None:
        super().check_state(replay)
        self.require_standing_roll(replay)
        if way := _way_of(replay, self.roll_ref):
            _forget_sides(replay, self, way)
