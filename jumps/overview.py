"""The queue and an obstacle's board: many jumps at a glance, in a fixed number of queries."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from campaign import visibility
from campaign.models import Character, Member
from campaign.rules.load import Jumper
from jumps import lookups
from jumps.assessment import (
    Assessment,
    assess_request,
    best_at,
    changes_since,
    event_for,
    revision_of,
    visible_gap,
)
from jumps.history import wording
from jumps.models import Jump, Obstacle, RuleVersion
from jumps.proof.event import Event
from jumps.rules.rulefile import read_rule
from jumps.rules.ruleset import RuleSet

ROLE_ORDER = list(Character.Role.values)


@dataclass(frozen=True)
class Waiting:
    jump: Jump
    request: Event
    now: Assessment
    is_stale: bool
    changes: list[str]


def waiting(member: Member, jump: Jump, version: RuleVersion) -> Waiting:
    request = event_for(member, jump.entry)
    is_stale = jump.revision != revision_of(jump.character, version, jump.obstacle)
    changes = changes_since(member, jump) if is_stale else []
    return Waiting(
        jump=jump,
        request=request,
        now=assess_request(member, jump, request, version.rule),
        is_stale=is_stale,
        changes=[wording.sentence(change) for change in changes],
    )


def in_order(member: Member, characters: Iterable[Character]) -> list[Character]:
    """A player's own come first; then characters, hirelings and creatures, as they were added."""

    def place(character: Character) -> tuple[bool, int, int]:
        is_own = character.owner_id == member.pk
        return not is_own, ROLE_ORDER.index(character.role), character.pk

    return sorted(characters, key=place)


def party(member: Member) -> list[Character]:
    return in_order(member, visibility.characters(member))


class Row(NamedTuple):
    """One character in the party's list, as plain values."""

    campaign: int
    ref: str
    jumper: Jumper
    toml: str
    summary: str
    player: str
    tags: tuple[str, ...]
    is_kept: bool
    has_asked: bool

    @property
    def rule(self) -> RuleSet:
        return read_rule(self.toml)


def row(member: Member, character: Character, version: RuleVersion, has_asked: bool) -> Row:
    tags = {"hidden": character.is_hidden, "hireling": character.role == Character.Role.HIRELING}
    return Row(
        campaign=character.campaign_id,
        ref=character.ref,
        jumper=character.jumper(),
        toml=version.toml,
        summary=character.summary,
        player=character.owner.name if character.owner else "",
        tags=tuple(tag for tag, applies in tags.items() if applies),
        is_kept=character.is_kept_by(member),
        has_asked=has_asked,
    )


@dataclass(frozen=True)
class Place:
    """One character's row on a board."""

    character: Character
    now: Assessment
    jump: Jump | None
    event: Event | None
    is_called: bool
    is_kept: bool
    asks_elsewhere: bool

    @property
    def state(self) -> str:
        if self.jump and self.jump.is_pending:
            return "pending"
        if self.is_called:
            return "called"
        return self.event.outcome or "" if self.event else "ready"

    @property
    def is_to_go(self) -> bool:
        return self.now.plan is not None and self.state in ("ready", "called", "pending")


def board(member: Member, obstacle: Obstacle, version: RuleVersion) -> list[Place]:
    standing = (Jump.Status.PENDING, Jump.Status.ROLLED)
    tries = lookups.jumps(member).filter(
        obstacle=obstacle, crossing=obstacle.crossing, status__in=standing
    )
    latest = {jump.character_id: jump for jump in lookups.in_campaign(member, tries.order_by("pk"))}
    called = set(obstacle.calls.values_list("character", flat=True))
    pending = (
        lookups.jumps(member)
        .filter(status=Jump.Status.PENDING, seal=None)
        .exclude(obstacle=obstacle)
    )
    asking = set(pending.values_list("character", flat=True))
    gap, places = visible_gap(member, obstacle), []
    for character in party(member):
        jump = latest.get(character.pk)
        if not (character.is_active or jump):
            continue
        event = event_for(member, jump.entry) if jump else None
        if jump and event and jump.is_pending:
            now = assess_request(member, jump, event, version.rule)
        else:
            now = best_at(obstacle, character.jumper(), version.rule, gap)
        is_kept = character.is_active and character.is_kept_by(member)
        places.append(
            Place(
                character, now, jump, event, character.pk in called, is_kept, character.pk in asking
            )
        )
    return places
