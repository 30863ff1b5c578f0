"""What a GM does from an obstacle's board: calling, rolling and clearing it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import QuerySet

from campaign import visibility
from campaign.models import Character, Entry, Member
from campaign.rules.errors import Refused, Stale
from campaign.services.characters import editable_character
from campaign.services.locking import Actor, acting
from campaign.services.log import record
from campaign.visibility import event_for
from jumps import lookups, positions, turns
from jumps.assessment import assess_request, best_at, revision_of
from jumps.entries.jump_requests import JumpRequested
from jumps.entries.jump_results import JumpRolled
from jumps.entries.obstacles import (
    ObstacleCalled,
    ObstacleTurned,
    ObstacleUncalled,
)
from jumps.models import Jump, Obstacle, RuleVersion
from jumps.rules.plan import Terms
from jumps.services import requests
from jumps.services.rolls.resolving import objection
from jumps.staleness import changes_since_seen, check_unmoved


def current_obstacle(actor: Actor, obstacle: Obstacle) -> Obstacle:
    """As it stands under the lock."""
    current = lookups.obstacles(actor).filter(pk=obstacle.pk).first()
    if current is None:
        raise Stale(f"{obstacle} has been discarded.")
    return current


def shown_obstacle(actor: Actor, obstacle: Obstacle) -> Obstacle:
    if (current := current_obstacle(actor, obstacle)).draft:
        raise Refused(f"{current} is a draft. Show it to the players first.")
    return current


def open_obstacle(actor: Actor, obstacle: Obstacle) -> Obstacle:
    if (current := shown_obstacle(actor, obstacle)).closed:
        raise Stale(f"{current} has been put away.")
    return current


def _entries_since(gm: Actor, obstacle: Obstacle, seen: int | None) -> QuerySet[Entry]:
    entries = gm.campaign.entries
    return entries.none() if seen is None else entries.filter(obstacle=obstacle.ref, seq__gt=seen)


def cross_again(member: Member, *, obstacle: Obstacle, seen: int | None = None) -> None:
    """Clear the board for the way back. Everyone has their first try again."""
    with acting(member, as_gm=True) as gm:
        obstacle = shown_obstacle(gm, obstacle)
        if obstacle.jumps.filter(status=Jump.Status.PENDING).exists():
            raise Refused("Answer the requests that are waiting here first.")
        unseen = _entries_since(gm, obstacle, seen)
        if unseen.filter(kind__in=[ObstacleTurned.kind, JumpRolled.kind]).exists():
            raise Stale("The board changed after you opened the page. Check it and try again.")
        obstacle.crossing, obstacle.closed = obstacle.crossing + 1, False
        obstacle.save(update_fields=["crossing", "closed"])
        obstacle.calls.all().delete()
        record(gm, ObstacleTurned(obstacle=obstacle.mention, crossing=obstacle.crossing))


def _chosen(gm: Actor, characters: Iterable[Character]) -> list[Character]:
    active = visibility.characters(gm).filter(status=Character.Status.ACTIVE)
    active = active.exclude(role=Character.Role.STASH)
    chosen = list(active.filter(pk__in=[character.pk for character in characters]).order_by("pk"))
    if not chosen:
        raise Refused("Tick at least one character.")
    return chosen


def call_on(
    member: Member,
    *,
    obstacle: Obstacle,
    characters: Iterable[Character],
    seen: int | None = None,
    note: str = "",
) -> list[str]:
    """Ask players to roll for themselves. Returns the names of those called."""
    with acting(member, as_gm=True) as gm:
        obstacle = open_obstacle(gm, obstacle)
        waiting = obstacle.jumps.filter(status=Jump.Status.PENDING, seal=None)
        asked = set(waiting.values_list("character", flat=True))
        called = [
            character
            for character in _chosen(gm, characters)
            if character.owner and character.owner.is_active and character.pk not in asked
        ]
        if not called:
            raise Refused("None of those has a player to call on. Roll for them instead.")
        if seen is not None:  # on a page, they stay ticked
            told = {
                each.call.character_id
                for each in turns.jump_calls(obstacle.calls.all())
                if note in ("", each.event.note) and each.call.by.is_active_gm
            }
            if not (called := [character for character in called if character.pk not in told]):
                raise Stale("They are called on already. The table page can remind them.")
        for character in called:
            check_unmoved(obstacle, character, seen)
            obstacle.calls.update_or_create(character=character, defaults={"by": gm})
        mentions = [character.mention for character in called]
        record(gm, ObstacleCalled(obstacle=obstacle.mention, called=mentions, note=note))
        return [character.name for character in called]


def end_call(member: Member, *, obstacle: Obstacle, character: Character) -> None:
    """For a GM, or for the player of someone who cannot or will not jump."""
    with acting(member) as actor:
        obstacle, character = shown_obstacle(actor, obstacle), editable_character(actor, character)
        if not obstacle.calls.filter(character=character).delete()[0]:
            raise Stale(f"{character} is no longer called on to jump {obstacle}.")
        record(actor, ObstacleUncalled(obstacle=obstacle.mention, character=character.mention))


@dataclass
class Crossing:
    rolled: list[Jump] = field(default_factory=list)
    passed_over: dict[str, list[str]] = field(default_factory=dict)  # names, by the reason

    @property
    def skipped(self) -> list[str]:
        return [f"Not rolled: {', '.join(names)}. {why}" for why, names in self.passed_over.items()]


PENDING_ELSEWHERE = "They have a request pending elsewhere."


def _why_not(
    gm: Actor, obstacle: Obstacle, jump: Jump, version: RuleVersion, is_from_a_page: bool
) -> str:
    """Why a waiting request cannot be confirmed from the board, if it cannot."""
    request = event_for(gm, jump.entry, JumpRequested)
    if jump.obstacle_id != obstacle.pk:
        return PENDING_ELSEWHERE
    if jump.revision != revision_of(jump, version):
        return "Something has changed since their request. Open it to confirm."
    if is_from_a_page and jump.is_displaced:
        return "They have moved since their request. Open it to confirm."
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
        if jump.kind != usual.kind or jump.drops or has_faces or not jump.is_plain:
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
        obstacle, crossing = open_obstacle(gm, obstacle), Crossing()
        version = lookups.version_in_force(gm.campaign)
        pending = (
            lookups.jumps(gm).filter(status=Jump.Status.PENDING).select_related("character__seal")
        )
        waiting = {j.character_id: j for j in pending if j.is_secret == j.character.is_hidden}
        newer = obstacle.jumps.filter(status=Jump.Status.ROLLED, entry__seq__gt=seen or 0)
        just_rolled = set() if seen is None else set(newer.values_list("character", flat=True))
        is_from_a_page = seen is not None
        if seen is not None and seen >= gm.campaign.revision:
            seen = None  # nothing has happened, so there is nothing to look for
        chosen = _chosen(gm, characters)
        asked = (waiting.get(character.pk) for character in chosen)
        carriers = {j.passenger_id: j for j in asked if j and j.obstacle_id == obstacle.pk}
        for character in chosen:
            jump = waiting.get(character.pk)
            usual = best_at(obstacle, character.jumper(), version.rule, obstacle.gap)
            problem = (
                _why_not(gm, obstacle, jump, version, is_from_a_page) if jump else usual.reason
            )
            if character.pk in just_rolled:
                problem = "They have just jumped."
            elif character.pk in carriers:
                problem = f"{carriers[character.pk].character} asked to carry them."
            elif positions.has_moved(obstacle, character, seen):
                problem = "They have moved since you opened the page."
            elif not problem and not _is_as_seen(gm, obstacle, character, usual.terms, seen):
                problem = "Their odds changed after you opened the page. Check them and roll again."
            if problem:
                crossing.passed_over.setdefault(problem, []).append(str(character))
                continue
            try:
                ask = requests.Ask(character, usual.terms.kind, obstacle=obstacle)
                rolled = requests.confirm(gm, jump=jump) if jump else requests.jump_now(gm, ask)
                crossing.rolled.append(rolled)
            except Stale as refusal:
                # Another kind of roll is waiting, or an earlier one here has outdated the request.
                problem = str(refusal) if jump else PENDING_ELSEWHERE
                crossing.passed_over.setdefault(problem, []).append(str(character))
        return crossing
