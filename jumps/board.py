"""An obstacle's board: where each character stands, in a fixed number of queries."""

from dataclasses import dataclass

from campaign.models import Character, Member
from campaign.visibility import event_for
from jumps import lookups
from jumps.assessment import Assessment, assess_request, best_at, leaving, visible_gap
from jumps.entries.jump_requests import AssessedJump, JumpRequested
from jumps.entries.jump_results import JumpRolled
from jumps.models import Jump, Obstacle, RuleVersion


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


def places_at(member: Member, obstacle: Obstacle, version: RuleVersion) -> list[Place]:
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
    for character in lookups.party(member):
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
