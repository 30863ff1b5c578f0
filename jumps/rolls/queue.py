"""The requests that wait on the GM, and those that were turned down."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from campaign.log import visibility
from campaign.log.events import ENTRY_KINDS
from campaign.log.visibility import event_for
from campaign.models import Character, Member
from jumps.jump.assessment import Assessment, assess_request, leaving, revision_of
from jumps.jump.events import JumpRequested
from jumps.jump.staleness import changes_since_request, moves_since_request
from jumps.models import Jump, Obstacle, RuleVersion, requested_models
from jumps.rolls import timeline
from jumps.rolls.events import Declined, Withdrawn
from jumps.rolls.services import objection


@dataclass(frozen=True)
class QueuedJump:
    member: Member
    jump: Jump
    request: JumpRequested
    now: Assessment
    is_stale: bool
    leaving: list[str]
    objection: str

    @cached_property
    def changes(self) -> list[str]:
        """What has changed since the request. Its own page lists that, and the table does not."""
        if not self.is_stale:
            return []
        return changes_since_request(self.member, self.jump) + moves_since_request(self.jump)


def pending_jumps(
    member: Member, characters: Iterable[Character], obstacles: Iterable[Obstacle]
) -> list[Jump]:
    """Oldest first. The caller has read these characters and obstacles, so they are not joined."""
    who, where = {each.pk: each for each in characters}, {each.pk: each for each in obstacles}
    rows = member.campaign.jumps.filter(status=Jump.Status.PENDING)
    pending = sorted(rows.select_related("entry__gap_seal"), key=attrgetter("pk"))
    for jump in pending:
        jump.character = who.get(jump.character_id) or jump.character
        jump.obstacle = where.get(jump.obstacle_id or 0) or jump.obstacle
    return [jump for jump in pending if visibility.sees_behind(member, jump.seal)]


def queued_jump(member: Member, jump: Jump, version: RuleVersion) -> QueuedJump:
    request = event_for(member, jump.entry, JumpRequested)
    return QueuedJump(
        member=member,
        jump=jump,
        request=request,
        now=assess_request(member, jump, request, version.rule),
        is_stale=jump.revision != revision_of(jump, version) or bool(moves_since_request(jump)),
        leaving=leaving(jump.character, jump.drops),
        objection=objection(member.campaign, jump, request),
    )


def turned_down(
    seats: Iterable[Member], at: Obstacle | None = None
) -> list[tuple[Member, timeline.TimelineEntry]]:
    """How each request that someone else ended came to an end, until its requester dismisses it."""
    by_pk = {seat.pk: seat for seat in seats}
    unread: defaultdict[int, list[str]] = defaultdict(list)
    for rolls in [at.jumps] if at else [model._default_manager for model in requested_models()]:
        ended = rolls.filter(is_unread=True, requester__in=by_pk)
        for requester, ref in ended.values_list("requester", "ref"):
            unread[requester].append(ref)
    if not unread:
        return []
    endings = [name for name, kind in ENTRY_KINDS.items() if issubclass(kind, Declined | Withdrawn)]
    found = []
    for pk, refs in unread.items():
        ends = visibility.entries(by_pk[pk]).filter(roll_ref__in=refs, kind__in=endings)
        found += [(by_pk[pk], entry) for entry in timeline.for_member(by_pk[pk], list(ends))]
    return found
