"""How a try looks before it is rolled. Previews, the queue and the roll itself all use this."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Self

from campaign.core.errors import Refused
from campaign.gear.leaving_behind import Drops, described
from campaign.log import visibility
from campaign.models import Character
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import SheetItem
from jumps.jump.events import JumpRequested
from jumps.jump.falling import NO_STAKES, Landed, Stakes, chance_of_zero_hp
from jumps.jump.what_to_drop import after_dropping
from jumps.models import Jump, Obstacle, RuleVersion
from jumps.obstacles.kinds import kind_for
from jumps.obstacles.kinds.base import AnyKind
from jumps.rules.check_plan import AnyPlan
from jumps.rules.odds import Odds
from jumps.rules.plan import CannotJump, Modifier, Terms
from jumps.rules.resolving import Faces
from jumps.rules.ruleset import RuleSet


@dataclass(frozen=True)
class Assessment:
    kind: AnyKind
    jumper: Jumper
    rule: RuleSet
    terms: Terms
    gap: Decimal | None  # None if not given yet, or hidden from whoever is looking
    plan: AnyPlan | None
    reason: str = ""
    stakes: Stakes = NO_STAKES
    passenger: Jumper | None = None

    @cached_property
    def odds(self) -> Odds | None:
        return self.kind.odds(self.plan, self.gap) if self.plan else None

    @property
    def failure(self) -> str:
        return self.kind.words.be_held if self.stakes.is_roped else self.kind.words.fail

    @property
    def remarks(self) -> list[str]:
        return self.kind.remarks(self.jumper.sheet)

    def odds_for(self, other: Jumper) -> Odds | None:
        """The odds of the same try by someone else, or with another load."""
        try:
            return self.kind.odds(self.kind.plan(other, self.rule, self.terms), self.gap)
        except CannotJump:
            return None

    def resolve(self, faces: Faces) -> Landed:
        assert self.gap is not None
        return self.kind.resolve(self.required_plan(), self.gap, self.stakes, faces)

    def required_plan(self) -> AnyPlan:
        if self.plan is None:
            raise CannotJump(self.reason)
        return self.plan

    @property
    def can_hurt(self) -> bool:
        return bool(self.stakes.fall or (self.plan and self.plan.landing))

    def _risk(self, who: Jumper | None, stakes: Stakes) -> Fraction | None:
        if not (who and self.plan and self.odds and self.gap is not None):
            return None
        return chance_of_zero_hp(who.sheet, self.plan, self.gap, self.odds, stakes)

    @cached_property
    def risk(self) -> Fraction | None:
        """The chance of being brought down. None at a hidden gap, or with no hit points."""
        return self._risk(self.jumper, self.stakes)

    @cached_property
    def passenger_risk(self) -> Fraction | None:
        return self._risk(self.passenger, self.stakes)

    @cached_property
    def roped_risk(self) -> Fraction | None:
        return self._risk(self.jumper, replace(self.stakes, is_roped=True))


@dataclass(frozen=True)
class Ruling:
    """What a GM changes in a request before confirming it."""

    kind: str | None = None
    gap: Decimal | None = None
    modifiers: tuple[Modifier, ...] = ()
    reason: str = ""  # for anything but the modifiers, which have their own

    def terms(self, asked: str, obstacle: Obstacle | None) -> Terms:
        style = self.kind or asked
        terms = obstacle.terms(style) if obstacle else Terms(style)
        return replace(terms, modifiers=terms.modifiers + self.modifiers)


@dataclass(frozen=True)
class Manner:
    """Where a try is made, and with what help or burden."""

    obstacle: Obstacle | None = None
    roped: bool = False
    passenger: Character | None = None

    @classmethod
    def of(cls, jump: Jump) -> Self:
        return cls(jump.obstacle, jump.roped, jump.passenger)

    def check(self, character: Character) -> None:
        """Refuse what could never be done, wherever everyone stands."""
        obstacle, passenger = self.obstacle, self.passenger
        if (self.roped or passenger) and obstacle is None:
            raise Refused("A jump needs an obstacle to be roped or to carry someone.")
        if self.roped and obstacle and not obstacle.words.rope:
            raise Refused(f"A rope is no help in a {obstacle.calls_for}.", field="roped")
        if passenger is None:
            return
        if passenger.pk == character.pk:
            raise Refused(f"{character} can only carry someone else.", field="carrying")
        if passenger.is_stash:
            raise Refused(f"{passenger} is a stash. Take from it instead.", field="carrying")
        if passenger.is_storage:
            raise Refused(f"{passenger} is a pack animal, and cannot be carried.", field="carrying")
        if passenger.is_away:
            raise Refused(f"{passenger} is away, and cannot be carried.", field="carrying")
        if passenger.is_hidden:
            raise Refused(f"Reveal {passenger} before it is carried.", field="carrying")


def assess(
    jumper: Jumper,
    rule: RuleSet,
    terms: Terms,
    gap: Decimal | None = None,
    manner: Manner | None = None,
    viewer: visibility.Viewer = visibility.PLAYERS,
) -> Assessment:
    manner = manner or Manner()
    passenger = manner.passenger.jumper(for_gm=viewer.is_gm) if manner.passenger else None
    obstacle = manner.obstacle
    kind = kind_for(terms.kind, obstacle.crossed_by) if obstacle else kind_for(terms.kind)
    # Whoever may not see the gap may not see the fall.
    fall = kind.fall(gap, obstacle.fixed_fall) if obstacle and gap is not None else ""
    stakes = Stakes(fall, manner.roped, passenger is not None)
    jumper = jumper.with_passenger(passenger)
    try:
        plan, reason = kind.plan(jumper, rule, terms), ""
    except CannotJump as refusal:
        plan, reason = None, str(refusal)
    return Assessment(kind, jumper, rule, terms, gap, plan, reason, stakes, passenger)


def lightened(
    viewer: visibility.Viewer, character: Character, drops: Drops, items: tuple[SheetItem, ...] = ()
) -> Jumper:
    """`items` are theirs, if the caller has already read them."""
    items = (items or character.inventory()) if drops else ()
    return after_dropping(character.jumper(items, for_gm=viewer.is_gm), drops)


def best_at(
    obstacle: Obstacle, jumper: Jumper, rule: RuleSet, gap: Decimal | None, *, roped: bool = False
) -> Assessment:
    """Their try there, in the style that suits them best."""
    kind, manner = obstacle.kind, Manner(obstacle, roped)
    options = [assess(jumper, rule, obstacle.terms(style), gap, manner) for style in kind.styles]
    return max(reversed(options), key=lambda option: kind.merit(option.plan) if option.plan else -1)


def visible_gap(viewer: visibility.Viewer, obstacle: Obstacle) -> Decimal | None:
    return obstacle.gap if visibility.sees_behind(viewer, obstacle.gap_seal) else None


def revision_of(jump: Jump, version: RuleVersion) -> str:
    """Changes whenever anything that the odds rest on does."""
    obstacle = jump.obstacle.revision if jump.obstacle else 0
    passenger = f".{jump.passenger.revision}" if jump.passenger else ""
    return f"{jump.character.revision}.{version.number}.{obstacle}{passenger}"


def ruled_terms(
    viewer: visibility.Viewer, jump: Jump, request: JumpRequested, ruling: Ruling
) -> tuple[Terms, Decimal | None]:
    """A request's terms and gap, after the ruling and as its obstacle now stands."""
    gap = ruling.gap or (visible_gap(viewer, jump.obstacle) if jump.obstacle else request.gap)
    return ruling.terms(request.terms.kind, jump.obstacle), gap


def assess_request(
    viewer: visibility.Viewer,
    jump: Jump,
    request: JumpRequested,
    rule: RuleSet,
    ruling: Ruling | None = None,
    items: tuple[SheetItem, ...] = (),
) -> Assessment:
    """A pending request as it would be rolled now."""
    terms, gap = ruled_terms(viewer, jump, request, ruling or Ruling())
    jumper = lightened(viewer, jump.character, jump.drops, items)
    return assess(jumper, rule, terms, gap, Manner.of(jump), viewer)


def leaving(character: Character, drops: Drops) -> list[str]:
    """What would be left behind if the jump were rolled now."""
    return described(character.inventory() if drops else (), drops)
