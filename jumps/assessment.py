"""How a jump looks before it is rolled. Previews, the queue and the roll itself all use this."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from campaign import visibility
from campaign.models import Character
from campaign.rules.leaving import described
from campaign.rules.load import Jumper
from jumps.entries.jump_requests import JumpRequested
from jumps.models import Jump, Obstacle, RuleVersion
from jumps.rules.advice import Drops, after_dropping
from jumps.rules.odds import Odds, average, odds_of
from jumps.rules.plan import CannotJump, Modifier, Plan, Terms, make_plan
from jumps.rules.ruleset import Kind, RuleSet
from jumps.rules.terrain import terms_at


@dataclass(frozen=True)
class Assessment:
    jumper: Jumper
    terms: Terms
    gap: Decimal | None  # None if not given yet, or hidden from whoever is looking
    plan: Plan | None
    reason: str = ""

    @cached_property
    def odds(self) -> Odds | None:
        return odds_of(self.plan, self.gap) if self.plan and self.gap is not None else None


@dataclass(frozen=True)
class Ruling:
    """What a GM changes in a request before confirming it."""

    kind: Kind | None = None
    gap: Decimal | None = None
    modifiers: tuple[Modifier, ...] = ()
    reason: str = ""  # for anything but the modifiers, which have their own

    def terms(self, asked: Kind, obstacle: Obstacle | None) -> Terms:
        terms = terms_at(obstacle, self.kind or asked)
        return replace(terms, modifiers=terms.modifiers + self.modifiers)


def assess(jumper: Jumper, rule: RuleSet, terms: Terms, gap: Decimal | None = None) -> Assessment:
    try:
        return Assessment(jumper, terms, gap, make_plan(jumper, rule, terms))
    except CannotJump as refusal:
        return Assessment(jumper, terms, gap, None, str(refusal))


def lightened(character: Character, drops: Drops) -> Jumper:
    return after_dropping(character.jumper(character.inventory() if drops else ()), drops)


def best_at(obstacle: Obstacle, jumper: Jumper, rule: RuleSet, gap: Decimal | None) -> Assessment:
    """The kind of jump that goes farthest. The gap has no say, since it may be hidden."""
    options = [assess(jumper, rule, obstacle.terms(kind), gap) for kind in obstacle.kinds]
    return max(reversed(options), key=lambda option: average(option.plan) if option.plan else -1)


def visible_gap(viewer: visibility.Viewer, obstacle: Obstacle) -> Decimal | None:
    return obstacle.gap if visibility.sees_behind(viewer, obstacle.gap_seal) else None


def revision_of(character: Character, version: RuleVersion, obstacle: Obstacle | None) -> str:
    """Changes whenever anything that the odds rest on does."""
    return f"{character.revision}.{version.number}.{obstacle.revision if obstacle else 0}"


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
) -> Assessment:
    """A pending request as it would be rolled now."""
    terms, gap = ruled_terms(viewer, jump, request, ruling or Ruling())
    return assess(lightened(jump.character, jump.drops), rule, terms, gap)


def leaving(character: Character, drops: Drops) -> list[str]:
    """What would be left behind if the jump were rolled now."""
    return described(character.inventory() if drops else (), drops)
