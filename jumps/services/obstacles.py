from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet

from campaign import visibility
from campaign.models import Character, Entry, Member
from campaign.rules.amounts import as_stored
from campaign.rules.changes import Named, changes_between
from campaign.rules.errors import Refused, Stale
from campaign.services.locking import Actor, acting
from campaign.services.log import lift, record
from campaign.visibility import event_for
from jumps import lookups
from jumps.assessment import assess_request, best_at, revision_of
from jumps.entries.jump_requests import JumpRequested
from jumps.entries.jump_results import JumpRolled
from jumps.entries.obstacles import ObstacleCalled, ObstacleChanged, ObstacleMade, ObstacleTurned
from jumps.models import Jump, Obstacle, RuleVersion
from jumps.rules.plan import Terms
from jumps.services import requests
from jumps.services.rolls.recording import WrongStatus
from jumps.services.rolls.resolving import objection
from jumps.staleness import changes_since_seen

MOST_OPEN_OBSTACLES = 100


def _facts(obstacle: Obstacle) -> dict[str, Any]:
    approver = Named(**obstacle.approved_by.mention) if obstacle.approved_by else None
    return obstacle.state.facts(obstacle.name, approver)


def _as_stored(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: as_stored(v) if isinstance(v, Decimal) else v for name, v in fields.items()}


def _current(gm: Actor, obstacle: Obstacle) -> Obstacle:
    return lookups.obstacles(gm).get(pk=obstacle.pk)


def _check(gm: Actor, obstacle: Obstacle) -> None:
    rule = lookups.version_in_force(gm.campaign).rule
    if not obstacle.closed and not set(obstacle.kinds) & set(rule.kinds):
        kind = "high" if obstacle.is_height else "long"
        raise Refused(f"The {rule.name} rule has no {kind} jump.", field="is_height")


def create_obstacle(
    member: Member, *, hidden: bool = False, approved: bool = False, **fields: Any
) -> Obstacle:
    with acting(member, as_gm=True) as gm:
        if gm.campaign.obstacles.filter(closed=False).count() >= MOST_OPEN_OBSTACLES:
            raise Refused(f"At most {MOST_OPEN_OBSTACLES} obstacles can be open. Put one away.")
        seal = gm.campaign.seals.create() if hidden else None
        obstacle = gm.campaign.obstacles.create(
            gap_seal=seal, approved_by=gm if approved else None, **_as_stored(fields)
        )
        _check(gm, obstacle)
        changes = changes_between(_facts(Obstacle(name=obstacle.name)), _facts(obstacle))
        made = ObstacleMade(
            obstacle=obstacle.mention, changes=changes, state=obstacle.state, gap=obstacle.gap
        )
        record(gm, made, gap_seal=seal)
        return obstacle


def update_obstacle(member: Member, *, obstacle: Obstacle, **fields: Any) -> Obstacle:
    with acting(member, as_gm=True) as gm:
        obstacle = _current(gm, obstacle)
        before, gap, terms = _facts(obstacle), obstacle.gap, obstacle.terms("running")
        if "approved" in fields:
            fields["approved_by"] = gm if fields.pop("approved") else None
        for name, value in _as_stored(fields).items():
            setattr(obstacle, name, value)
        changes = changes_between(before, _facts(obstacle))
        if not changes and obstacle.gap == gap:
            return obstacle
        _check(gm, obstacle)
        if before["a height"] != obstacle.is_height and obstacle.jumps.exists():
            raise Refused(
                "It has been jumped at, so make a new obstacle instead.", field="is_height"
            )
        obstacle.revision += (obstacle.gap, obstacle.terms("running")) != (gap, terms)
        obstacle.save()
        if obstacle.closed:
            obstacle.calls.all().delete()
        changed = ObstacleChanged(
            obstacle=obstacle.mention,
            changes=changes,
            state=obstacle.state,
            gap=obstacle.gap,
            gap_was=gap,
        )
        record(gm, changed, gap_seal=obstacle.gap_seal)
        return obstacle


def _entries_since(gm: Actor, obstacle: Obstacle, seen: int | None) -> QuerySet[Entry]:
    entries = gm.campaign.entries
    return entries.none() if seen is None else entries.filter(obstacle=obstacle.ref, seq__gt=seen)


def cross_again(member: Member, *, obstacle: Obstacle, seen: int | None = None) -> None:
    """Clear the board for the way back. Everyone has their first try again."""
    with acting(member, as_gm=True) as gm:
        obstacle = _current(gm, obstacle)
        if obstacle.jumps.filter(status=Jump.Status.PENDING).exists():
            raise Refused("Answer the requests that are waiting here first.")
        unseen = _entries_since(gm, obstacle, seen)
        if unseen.filter(kind__in=[ObstacleTurned.kind, JumpRolled.kind]).exists():
            raise Stale("The board changed after you opened the page. Check it and try again.")
        obstacle.crossing, obstacle.closed = obstacle.crossing + 1, False
        obstacle.save(update_fields=["crossing", "closed"])
        obstacle.calls.all().delete()
        record(gm, ObstacleTurned(obstacle=obstacle.mention, crossing=obstacle.crossing))


def reveal_gap(member: Member, *, obstacle: Obstacle) -> None:
    with acting(member, as_gm=True) as gm:
        obstacle = _current(gm, obstacle)
        if obstacle.gap_seal is None or obstacle.gap_seal.lifted:
            raise Stale("The players can already see this gap.")
        lift(gm, obstacle.gap_seal, {"what": "gap", "obstacle": obstacle.mention})


def _chosen(gm: Actor, obstacle: Obstacle, characters: Iterable[Character]) -> list[Character]:
    if obstacle.closed:
        raise Stale(f"{obstacle} has been put away.")
    active = visibility.characters(gm).filter(status=Character.Status.ACTIVE)
    active = active.exclude(role=Character.Role.STASH)
    chosen = list(active.filter(pk__in=[character.pk for character in characters]).order_by("pk"))
    if not chosen:
        raise Refused("Tick at least one character.")
    return chosen


def call_on(member: Member, *, obstacle: Obstacle, characters: Iterable[Character]) -> list[str]:
    """Ask players to roll for themselves. Returns the names of those called."""
    with acting(member, as_gm=True) as gm:
        obstacle = _current(gm, obstacle)
        waiting = obstacle.jumps.filter(status=Jump.Status.PENDING, seal=None)
        asked = set(waiting.values_list("character", flat=True))
        called = [
            character
            for character in _chosen(gm, obstacle, characters)
            if character.owner and character.owner.is_active and character.pk not in asked
        ]
        if not called:
            raise Refused("None of those has a player to call on. Roll for them instead.")
        for character in called:
            obstacle.calls.update_or_create(character=character, defaults={"by": gm})
        mentions = [character.mention for character in called]
        record(gm, ObstacleCalled(obstacle=obstacle.mention, called=mentions))
        return [character.name for character in called]


@dataclass
class Crossing:
    rolled: list[Jump] = field(default_factory=list)
    passed_over: dict[str, list[str]] = field(default_factory=dict)  # names, by the reason

    @property
    def skipped(self) -> list[str]:
        return [f"Not rolled: {', '.join(names)}. {why}" for why, names in self.passed_over.items()]


PENDING_ELSEWHERE = "They have a request pending elsewhere."


def _why_not(gm: Actor, obstacle: Obstacle, jump: Jump, version: RuleVersion) -> str:
    """Why a waiting request cannot be confirmed from the board, if it cannot."""
    request = event_for(gm, jump.entry, JumpRequested)
    if jump.obstacle_id != obstacle.pk:
        return PENDING_ELSEWHERE
    if jump.revision != revision_of(jump.character, version, obstacle):
        return "Something has changed since their request. Open it to confirm."
    reason = assess_request(gm, jump, request, version.rule).reason
    return reason or objection(gm.campaign, jump, request)


def _is_as_seen(
    gm: Actor, obstacle: Obstacle, character: Character, usual: Terms, seen: int | None
) -> bool:
    """A request that has come or gone since changes nothing if it was for the usual jump."""
    touched = _entries_since(gm, obstacle, seen).filter(character=character.ref).values("jump")
    for jump in obstacle.jumps.filter(ref__in=touched).select_related("entry"):
        event = event_for(gm, jump.entry)
        has_faces = isinstance(event, JumpRequested) and event.faces
        if jump.kind != usual.kind or jump.drops or has_faces:
            return False
    return not changes_since_seen(gm, seen, character, obstacle)


def roll_for(
    member: Member, *, obstacle: Obstacle, characters: Iterable[Character], seen: int | None = None
) -> Crossing:
    """Roll for each, with their own dice. A request already waiting here is confirmed as made.

    `seen` is the campaign's revision on the GM's page. Whoever has rolled since, or has other odds
    than it showed, is passed over.
    """
    with acting(member, as_gm=True) as gm:
        obstacle, crossing = _current(gm, obstacle), Crossing()
        version = lookups.version_in_force(gm.campaign)
        pending = (
            lookups.jumps(gm).filter(status=Jump.Status.PENDING).select_related("character__seal")
        )
        waiting = {j.character_id: j for j in pending if j.is_secret == j.character.is_hidden}
        newer = obstacle.jumps.filter(status=Jump.Status.ROLLED, entry__seq__gt=seen or 0)
        just_rolled = set() if seen is None else set(newer.values_list("character", flat=True))
        if seen is not None and seen >= gm.campaign.revision:
            seen = None  # nothing has happened, so there is nothing to look for
        for character in _chosen(gm, obstacle, characters):
            jump = waiting.get(character.pk)
            usual = best_at(obstacle, character.jumper(), version.rule, obstacle.gap)
            problem = _why_not(gm, obstacle, jump, version) if jump else usual.reason
            if character.pk in just_rolled:
                problem = "They have just jumped."
            elif not problem and not _is_as_seen(gm, obstacle, character, usual.terms, seen):
                problem = "Their odds changed after you opened the page. Check them and roll again."
            if problem:
                crossing.passed_over.setdefault(problem, []).append(str(character))
            elif jump:
                crossing.rolled.append(requests.confirm(gm, jump=jump))
            else:
                ask = requests.Ask(character, usual.terms.kind, obstacle=obstacle)
                try:
                    crossing.rolled.append(requests.jump_now(gm, ask))
                except WrongStatus:  # another kind of roll is waiting
                    crossing.passed_over.setdefault(PENDING_ELSEWHERE, []).append(str(character))
        return crossing
