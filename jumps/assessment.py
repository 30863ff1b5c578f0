"""How a jump looks before it is rolled. Previews, the queue and the roll itself all use this."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from campaign import visibility
from campaign.models import Character, Entry, Member
from campaign.rules.load import Carrying, Jumper
from campaign.services.campaigns import SETTING_NAMES
from jumps.models import Jump, Obstacle, RuleVersion
from jumps.proof.event import Event
from jumps.rules.advice import Drops, after_dropping
from jumps.rules.odds import Odds, average, odds_of
from jumps.rules.plan import CannotJump, Modifier, Plan, Terms, make_plan
from jumps.rules.ruleset import Kind, RuleSet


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


def event_for(viewer: visibility.Viewer, entry: Entry) -> Event:
    return Event.model_validate(visibility.read(viewer, entry))


def revision_of(character: Character, version: RuleVersion, obstacle: Obstacle | None) -> str:
    """Changes whenever anything that the odds rest on does."""
    return f"{character.revision}.{version.number}.{obstacle.revision if obstacle else 0}"


def assess_request(
    viewer: visibility.Viewer,
    jump: Jump,
    request: Event,
    rule: RuleSet,
    ruling: Ruling | None = None,
) -> Assessment:
    """A pending request as it would be rolled now."""
    assert request.terms
    ruling, obstacle = ruling or Ruling(), jump.obstacle
    kind = ruling.kind or request.terms.kind
    terms = obstacle.terms(kind) if obstacle else Terms(kind)
    gap = ruling.gap or (visible_gap(viewer, obstacle) if obstacle else request.gap)
    terms = replace(terms, modifiers=terms.modifiers + ruling.modifiers)
    return assess(lightened(jump.character, jump.drops), rule, terms, gap)


def changes_since(member: Member, jump: Jump) -> list[Event]:
    """What has happened, since a pending request was made, that bears on its odds."""
    later = visibility.entries(member).filter(seq__gt=jump.entry.seq)
    bearing = later.filter(character=jump.character.ref, kind="sheet.changed")
    bearing |= later.filter(kind__in=["rules.saved", "campaign.changed"])
    if jump.obstacle:
        bearing |= later.filter(obstacle=jump.obstacle.ref, kind="obstacle.changed")
    events = [event_for(member, entry) for entry in bearing.order_by("-seq")[:20]][::-1]
    counting = {SETTING_NAMES[name] for name in Carrying.__slots__}
    return [
        event
        for event in events
        if event.kind != "campaign.changed" or counting & {c.field for c in event.changes}
    ]
