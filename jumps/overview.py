"""The queue and an obstacle's board: many jumps at a glance, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from campaign import visibility
from campaign.models import Character, Member
from campaign.visibility import event_for
from jumps import lookups, timeline
from jumps.assessment import Assessment, assess_request, best_at, leaving, revision_of, visible_gap
from jumps.entries.jump_requests import AssessedJump, JumpDeclined, JumpRequested, JumpWithdrawn
from jumps.entries.jump_results import JumpRolled
from jumps.models import Jump, Obstacle, RuleVersion
from jumps.services.rolls.resolving import objection
from jumps.staleness import changes_since_request

ROLE_ORDER = list(Character.Role.values)
ENDED_UNROLLED = (JumpDeclined.kind, JumpWithdrawn.kind)


@dataclass(frozen=True)
class Waiting:
    jump: Jump
    request: JumpRequested
    now: Assessment
    is_stale: bool
    changes: list[str]
    leaving: list[str]
    objection: str


def waiting(member: Member, jump: Jump, version: RuleVersion) -> Waiting:
    request = event_for(member, jump.entry, JumpRequested)
    is_stale = jump.revision != revision_of(jump.character, version, jump.obstacle)
    return Waiting(
        jump=jump,
        request=request,
        now=assess_request(member, jump, request, version.rule),
        is_stale=is_stale,
        changes=changes_since_request(member, jump) if is_stale else [],
        leaving=leaving(jump.character, jump.drops),
        objection=objection(member.campaign, jump, request),
    )


def turned_down(
    seats: Iterable[Member], at: Obstacle | None = None
) -> list[tuple[Member, timeline.TimelineEntry]]:
    """How each request that someone else ended came to an end, until its requester dismisses it."""
    by_pk = {seat.pk: seat for seat in seats}
    unread: defaultdict[int, list[str]] = defaultdict(list)
    jumps = Jump.objects.filter(is_unread=True, requester__in=by_pk)
    jumps = jumps.filter(obstacle=at) if at else jumps
    for requester, ref in jumps.values_list("requester", "ref"):
        unread[requester].append(ref)
    found = []
    for pk, refs in unread.items():
        ends = visibility.entries(by_pk[pk]).filter(jump__in=refs, kind__in=ENDED_UNROLLED)
        found += [(by_pk[pk], entry) for entry in timeline.for_member(by_pk[pk], list(ends))]
    return found


def in_order(member: Member, characters: Iterable[Character]) -> list[Character]:
    """A player's own come first; then characters, hirelings and creatures, as they were added."""

    def place(character: Character) -> tuple[bool, int, int]:
        is_own = character.owner_id == member.pk
        return not is_own, ROLE_ORDER.index(character.role), character.pk

    return sorted(characters, key=place)


def party(member: Member) -> list[Character]:
    return in_order(member, visibility.characters(member))


@dataclass(frozen=True)
class Place:
    """One character's row on a board."""

    character: Character
    now: Assessment
    jump: Jump | None
    event: AssessedJump | None
    is_called: bool
    is_editable: bool
    asks_elsewhere: bool
    leaving: list[str]

    @property
    def state(self) -> str:
        if self.jump and self.jump.is_pending:
            return "pending"
        if self.is_called:
            return "called"
        return self.event.outcome if isinstance(self.event, JumpRolled) else "ready"

    @property
    def is_to_go(self) -> bool:
        return self.now.plan is not None and self.state in ("ready", "called", "pending")


def board(member: Member, obstacle: Obstacle, version: RuleVersion) -> list[Place]:
    standing = (Jump.Status.PENDING, Jump.Status.ROLLED)
    tries = lookups.jumps(member).filter(
        obstacle=obstacle, crossing=obstacle.crossing, status__in=standing
    )
    latest = {jump.character_id: jump for jump in tries.order_by("pk")}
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
        event = event_for(member, jump.entry, AssessedJump) if jump else None
        if jump and isinstance(event, JumpRequested):
            now = assess_request(member, jump, event, version.rule)
        else:
            now = best_at(obstacle, character.jumper(), version.rule, gap)
        is_editable = character.is_active and character.is_editable_by(member)
        is_called, asks_elsewhere = character.pk in called, character.pk in asking
        left = leaving(character, jump.drops) if jump and jump.is_pending else []
        places.append(
            Place(character, now, jump, event, is_called, is_editable, asks_elsewhere, left)
        )
    return places
