"""A jump, or a try at any other obstacle, as a kind of roll."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from campaign.core.amounts import plain
from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor
from campaign.gear.leaving_behind import Drops, can_leave
from campaign.gear.services import leave_behind
from campaign.log import chain, visibility
from campaign.log.chain import Json
from campaign.log.changes import changes_between
from campaign.log.events import Event
from campaign.log.visibility import event_for
from campaign.models import Campaign, Character, Member
from campaign.sheets.sheet import sheet_data
from jumps.jump.assessment import (
    Assessment,
    Manner,
    Ruling,
    assess,
    leaving,
    lightened,
    revision_of,
    ruled_terms,
)
from jumps.jump.consequences import affected_by, apply_jump, effects_of_void, record_start
from jumps.jump.events import (
    AssessedJump,
    Chances,
    JumpDeclined,
    JumpRequested,
    JumpRolled,
    JumpRuled,
    JumpVoided,
    JumpWithdrawn,
    Passenger,
)
from jumps.jump.staleness import changes_since_seen, check_unmoved
from jumps.models import Jump, Obstacle
from jumps.obstacles.events import OBSTACLE_NAMES, ObstacleChanged, ObstacleDescribed, ObstacleMade
from jumps.obstacles.kinds import kind_of_style
from jumps.obstacles.lookups import position_of, visible_obstacles, where_is
from jumps.proof.faces import DiceSource
from jumps.rolls.kind import Draft, RequestedKind, RequestFields, ResultFields, RollAsk, register
from jumps.rolls.services import WrongStatus, record_for_roll
from jumps.rules.plan import Terms
from jumps.rules.resolving import Faces, untyped_in
from jumps.rules.services import version_in_force


@dataclass(frozen=True)
class JumpAsk(RollAsk):
    character: Character
    kind: str
    gap: Decimal | None = None
    obstacle: Obstacle | None = None
    note: str = ""
    drops: Drops = field(default_factory=dict)
    faces: Sequence[int] = ()
    secret: bool = False
    client_seed: str = ""
    commitment: str = ""
    idempotency_key: str = ""
    replaces: Jump | None = None
    seen: int | None = None  # the campaign's revision on the page that showed the odds
    roped: bool = False
    passenger: Character | None = None

    @property
    def manner(self) -> Manner:
        return Manner(self.obstacle, self.roped, self.passenger)

    @property
    def digest(self) -> str:
        at = self.obstacle.ref if self.obstacle else plain(self.gap or 0)
        asked = [self.character.ref, self.kind, at, self.note, dict(self.drops), self.secret]
        # Keys are kept for ever, so a plain jump's digest has to stay as it was released.
        carried = self.passenger.ref if self.passenger else ""
        manner = [self.roped, carried] if self.roped or carried else []
        return chain.digest(chain.canonical([*asked, list(self.faces), *manner]))


class OddsChanged(WrongStatus):
    """The odds are no longer those that the GM was shown."""

    def __init__(self, jump: Jump) -> None:
        message = f"Something that affects {jump} has changed. Check the new odds, then confirm."
        super().__init__(jump, message)


def approver(obstacle: Obstacle, character: Character) -> Member | None:
    """The GM who has already said yes to this character's next try, if one has."""
    call = obstacle.calls.filter(character=character).select_related("by").first()
    if call and call.by.is_active_gm:
        return call.by
    tries = obstacle.jumps.filter(character=character, crossing=obstacle.crossing, seal=None)
    return None if tries.exclude(status=Jump.Status.WITHDRAWN).exists() else obstacle.approver


def _check_style(obstacle: Obstacle, style: str) -> None:
    if style not in obstacle.kind.styles:
        raise Refused(f"{obstacle} calls for a {obstacle.calls_for}.", field="kind")


def _terms(actor: Actor, ask: JumpAsk) -> tuple[Obstacle | None, Terms, Decimal]:
    if ask.obstacle is None:
        if ask.gap is None:
            raise Refused("Say how far the jump is.", field="gap")
        return None, Terms(ask.kind), ask.gap
    obstacle = visible_obstacles(actor).get(pk=ask.obstacle.pk)
    if obstacle.draft:
        raise Refused(f"{obstacle} is a draft. Show it to the players first.")
    if obstacle.closed:
        raise Stale(f"The GM has put {obstacle} away.")
    _check_style(obstacle, ask.kind)
    return obstacle, obstacle.terms(ask.kind), obstacle.gap


def _check_as_seen(actor: Actor, character: Character, ask: JumpAsk) -> None:
    if ask.obstacle:
        check_unmoved(ask.obstacle, character, ask.seen)
    if changes := changes_since_seen(actor, ask.seen, character, ask.obstacle, ask.passenger):
        raise Stale(
            f"Something that affects this {JUMP.noun_for(ask)} has changed. {' '.join(changes)} "
            "Check the new odds, then try again."
        )
    if ask.drops and not can_leave(character.inventory(), ask.drops):
        raise Stale(f"{character}'s equipment has changed. Choose again what to leave behind.")


def _passenger(actor: Actor, character: Character) -> Character:
    current = visibility.characters(actor).filter(pk=character.pk).first()
    if current is None:
        raise Refused("There is no such character to carry.", field="carrying")
    return current


def _check_together(jump: Jump) -> None:
    if jump.obstacle and jump.passenger and not jump.replaces:
        own, theirs = (where_is(jump.obstacle, each) for each in jump.aboard)
        if own != theirs:
            places = f"{jump.character} is {own}, but {jump.passenger} is {theirs}."
            raise Stale(f"{places} They must be together for one to carry the other.")


def _as_passenger(jump: Jump, now: Assessment) -> Passenger | None:
    if not (carried := jump.passenger):
        return None
    return Passenger(ref=carried.ref, name=carried.name, weight=now.jumper.passenger)


def _record_ruling(
    gm: Actor, jump: Jump, request: JumpRequested, now: Assessment, ruling: Ruling, dice: DiceSource
) -> None:
    """Whatever is not as requested, be it the GM's doing or a change to the obstacle."""
    is_retyped = request.faces and dice.typed != request.faces
    unruled = ruled_terms(visibility.GMS, jump, request, Ruling())
    is_as_asked = (now.terms, now.gap) == (request.terms, request.gap) == unruled
    if not is_as_asked or ruling.reason or is_retyped:
        ruled = JumpRuled(
            roll_ref=jump.ref,
            character=jump.character.mention,
            obstacle=jump.obstacle_mention,
            terms=now.terms,
            own_modifiers=len(ruling.modifiers),
            changes=changes_between({"kind": request.terms.kind}, {"kind": now.terms.kind}),
            reason=ruling.reason,
            gap=now.gap,
            gap_was=request.gap,
            faces=(dice.typed or ()) if is_retyped else (),
            faces_were=request.faces if is_retyped else (),
        )
        record_for_roll(gm, jump, ruled)


def _as_it_stood(gm: Member, obstacle: Obstacle, seq: int) -> tuple[Decimal | None, bool]:
    """An obstacle's gap at that entry, and whether it had any footing."""
    gap, has_footing = None, False
    kinds = (ObstacleMade.kind, ObstacleChanged.kind)
    entries = gm.campaign.entries.filter(obstacle=obstacle.ref, kind__in=kinds, seq__lt=seq)
    for entry in entries.order_by("seq"):
        event = event_for(visibility.GMS, entry, ObstacleDescribed)
        gap = event.gap
        for change in event.changes:
            if change.field == OBSTACLE_NAMES["footing"]:
                has_footing = change.after != "0"
    return gap, has_footing


class JumpKind(RequestedKind[Jump, JumpAsk, Ruling]):
    name, noun, model = "jump", "jump", Jump
    declined, withdrawn, voided = JumpDeclined, JumpWithdrawn, JumpVoided

    def noun_for(self, attempt: Jump | RollAsk) -> str:
        assert isinstance(attempt, Jump | JumpAsk)
        return kind_of_style(attempt.kind).words.noun

    def draft(
        self, actor: Actor, roll: Jump, ask: JumpAsk, ruling: Ruling | None, common: RequestFields
    ) -> Draft:
        if roll.seal and ask.drops:
            secret = f"A secret {self.noun_for(ask)}"
            raise Refused(f"{secret} cannot leave gear behind: the sheet would give it away.")
        character, (obstacle, terms, gap) = roll.character, _terms(actor, ask)
        _check_as_seen(actor, character, ask)
        version = version_in_force(actor.campaign)
        roll.obstacle, roll.kind, roll.drops = obstacle, ask.kind, dict(ask.drops)
        roll.roped = ask.roped
        roll.passenger = ask.passenger and _passenger(actor, ask.passenger)
        (manner := Manner.of(roll)).check(character)
        _check_together(roll)
        jumper = lightened(actor, character, ask.drops)
        now = assess(jumper, version.rule, terms, gap, manner)
        roll.crossing = (ask.replaces or obstacle).crossing if obstacle else 0
        roll.revision = revision_of(roll, version)
        is_unaided = roll.is_plain and not actor.is_gm and not ask.faces
        approved_by = approver(obstacle, character) if obstacle and is_unaided else None

        def as_ruled(faces: Faces) -> object:
            ruled = ruling or Ruling()
            terms = ruled.terms(ask.kind, obstacle)
            return assess(jumper, version.rule, terms, ruled.gap or gap, manner).resolve(faces)

        requested = JumpRequested(
            **common,
            obstacle=roll.obstacle_mention,
            crossing=roll.crossing,
            rule=version.mention,
            tables=now.jumper.tables.version,
            terms=now.terms,
            gap=now.gap,
            plan=now.required_plan(),
            odds=Chances.of(now.odds),
            load=now.jumper.load,
            roped=roll.roped,
            passenger=_as_passenger(roll, now),
            drops=roll.drops,
            leaving=tuple(leaving(character, ask.drops)),
        )
        return Draft(requested, as_ruled, approved_by)

    def check_confirmation(
        self, gm: Actor, roll: Jump, revision: str | None, ruling: Ruling | None
    ) -> None:
        version, obstacle = version_in_force(gm.campaign), roll.obstacle
        if revision_of(roll, version) != (revision or roll.revision):
            raise OddsChanged(roll)
        Manner.of(roll).check(roll.character)
        _check_together(roll)
        if obstacle and ruling and ruling.kind:
            _check_style(obstacle, ruling.kind)

    def resolve(
        self,
        actor: Actor,
        roll: Jump,
        ruling: Ruling | None,
        dice: DiceSource,
        common: ResultFields,
    ) -> JumpRolled:
        request = event_for(visibility.GMS, roll.entry, JumpRequested)
        left, obstacle = leaving(roll.character, roll.drops), roll.obstacle
        if roll.drops:
            roll.character = leave_behind(
                actor,
                roll.character,
                roll.drops,
                at=obstacle.mention if obstacle else None,
                place=position_of(obstacle, roll.character).place if obstacle else "",
                notes={"occasion": f"a {noun}"} if (noun := roll.words.noun) != self.noun else None,
            )
        character, version = roll.character, version_in_force(actor.campaign)
        ruling = ruling or Ruling()
        terms, gap = ruled_terms(visibility.GMS, roll, request, ruling)
        assert gap is not None
        now = assess(character.jumper(), version.rule, terms, gap, Manner.of(roll))
        result, hurt = dice.throw(now.resolve)
        _record_ruling(actor, roll, request, now, ruling, dice)
        roll.kind = now.terms.kind
        origin = record_start(roll, obstacle) if obstacle else None
        if obstacle and not roll.seal and not roll.replaces:
            obstacle.calls.filter(character__in=roll.aboard).delete()
        return JumpRolled(
            **common,
            obstacle=roll.obstacle_mention,
            rule=version.mention,
            tables=now.jumper.tables.version,
            terms=now.terms,
            gap=now.gap,
            plan=now.required_plan(),
            odds=Chances.of(now.odds),
            load=now.jumper.load,
            roped=roll.roped,
            passenger=_as_passenger(roll, now),
            sheet=sheet_data(character.sheet(character.inventory())),
            carrying=now.jumper.carrying,
            owner=character.owner.mention if character.owner else None,
            leaving=tuple(left),
            roll=result,
            outcome=result.outcome,
            origin=origin,
            place=origin and now.kind.landing(origin, result.outcome, roll.roped),
            fall=obstacle.fixed_fall if obstacle else "",
            hurt=hurt,
            untyped=untyped_in(result.dice, dice.typed),
        )

    def follow_through(self, actor: Actor, roll: Jump) -> None:
        apply_jump(actor, roll)

    def effects_of_void(self, roll: Jump) -> list[str]:
        return effects_of_void(roll, affected_by(roll))

    def objection_to_second_try(self, gm: Member, roll: Jump) -> str:
        if roll.obstacle and roll.obstacle.closed:
            return f"{roll.obstacle} has been put away."
        waiting = roll.character.jumps.filter(status=Jump.Status.PENDING)
        is_open = not (roll.is_secret or roll.character.is_hidden)
        if waiting.filter(seal__isnull=is_open).exists():
            return f"{roll.character} has a request waiting."
        return super().objection_to_second_try(gm, roll) or self.assess_second_try(gm, roll).reason

    def assess_second_try(self, gm: Member, roll: Jump) -> Assessment:
        ask, ruling = self.second_try(gm, roll)
        gap = ruling.gap or (ask.obstacle.gap if ask.obstacle else ask.gap)
        rule, terms = version_in_force(gm.campaign).rule, ruling.terms(ask.kind, ask.obstacle)
        return assess(roll.character.jumper(for_gm=True), rule, terms, gap, ask.manner, gm)

    def second_try(self, gm: Member, roll: Jump, seen: int | None = None) -> tuple[JumpAsk, Ruling]:
        """What the GM ruled carries over. What came from the obstacle is taken from it afresh."""
        rolled, obstacle = event_for(gm, roll.entry, JumpRolled), roll.obstacle
        ask = JumpAsk(roll.character, rolled.terms.kind, rolled.gap, obstacle)
        ask = replace(ask, secret=roll.is_secret, replaces=roll, seen=seen)
        ask = replace(ask, roped=roll.roped, passenger=roll.passenger)
        if obstacle is None:
            return ask, Ruling(modifiers=rolled.terms.modifiers)
        first_roll = gm.campaign.entries.get(roll_ref=roll.ref, kind=JumpRolled.kind)
        gap, had_footing = _as_it_stood(gm, obstacle, first_roll.seq)
        own_modifiers = rolled.terms.modifiers[1:] if had_footing else rolled.terms.modifiers
        return ask, Ruling(gap=None if rolled.gap == gap else rolled.gap, modifiers=own_modifiers)

    def columns(self, campaign: Campaign, event: Event) -> Json:
        assert isinstance(event, AssessedJump)
        if not isinstance(event, JumpRequested):
            return {"kind": event.terms.kind}
        obstacle = event.obstacle and campaign.obstacles.get(ref=event.obstacle.ref)
        passenger = event.passenger and campaign.characters.get(ref=event.passenger.ref)
        manner = {"obstacle": obstacle, "roped": event.roped, "passenger": passenger}
        return {"kind": event.terms.kind, "crossing": event.crossing, **manner}


JUMP = JumpKind()
register(JUMP)
