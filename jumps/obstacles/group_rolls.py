"""A GM rolling for several characters at an obstacle."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypedDict

from django.db.models import Q

from campaign.core.errors import Stale
from campaign.core.idempotency import ResumableWrite
from campaign.core.large_writes import ShortTransactions
from campaign.core.locking import Actor, acting, current_member
from campaign.core.progress import report
from campaign.log.visibility import event_for
from campaign.models import Character, Member
from jumps.jump.assessment import assess_request, best_at, revision_of
from jumps.jump.events import JumpRequested
from jumps.jump.kind import JumpAsk
from jumps.jump.services import jump_now
from jumps.jump.staleness import changes_since_seen
from jumps.models import Jump, Obstacle, RuleVersion
from jumps.obstacles.lookups import has_moved, latest_among
from jumps.obstacles.services import able_to_jump, chosen_from, entries_since, open_obstacle
from jumps.rolls.lookups import visible_jumps
from jumps.rolls.services import confirm_roll, objection
from jumps.rules.plan import Terms
from jumps.rules.services import version_in_force

MOST_IN_ONE_GO = 30
PENDING_ELSEWHERE = "They have a request waiting elsewhere."


class _How(TypedDict):
    """The part of a request that is the same for all of them."""

    client_seed: str
    roped: bool


@dataclass
class GroupRoll:
    rolled: list[Jump] = field(default_factory=list)
    passed_over: dict[str, list[str]] = field(default_factory=dict)  # names, by the reason

    @property
    def skipped(self) -> list[str]:
        return [f"Not rolled: {', '.join(names)}. {why}" for why, names in self.passed_over.items()]

    def add(self, character: Character, outcome: Jump | str) -> None:
        if isinstance(outcome, Jump):
            self.rolled.append(outcome)
        else:
            self.passed_over.setdefault(outcome, []).append(str(character))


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
    touched = entries_since(gm, obstacle, seen).filter(character=character.ref).values("roll_ref")
    for jump in obstacle.jumps.filter(ref__in=touched).select_related("entry"):
        event = event_for(gm, jump.entry)
        has_faces = isinstance(event, JumpRequested) and event.faces
        if jump.kind != usual.kind or jump.drops or has_faces or not jump.is_plain:
            return False
    return not changes_since_seen(gm, seen, character, obstacle)


def _roll_first(
    gm: Actor, obstacle: Obstacle, group: list[Character], count: int, seen: int | None, how: _How
) -> Iterator[tuple[Character, Jump | str]]:
    """Rolls for the first of a group and their passengers.

    Yields each jump, or why there was none.
    """
    obstacle, version = open_obstacle(gm, obstacle), version_in_force(gm.campaign)
    pending = visible_jumps(gm).filter(status=Jump.Status.PENDING).select_related("character__seal")
    pending = pending.filter(Q(character__in=group[:count]) | Q(passenger__isnull=False))
    waiting = {j.character_id: j for j in pending if j.is_secret == j.character.is_hidden}
    asked = (waiting.get(character.pk) for character in group)
    carriers = {j.passenger_id: j for j in asked if j and j.obstacle_id == obstacle.pk}
    batch = group[:count] + [each for each in group[count:] if each.pk in carriers]
    newer = obstacle.jumps.filter(status=Jump.Status.ROLLED, entry__seq__gt=seen or 0)
    newer_of = newer.filter(character__in=batch).values_list("character", flat=True)
    just_rolled, is_from_a_page = set() if seen is None else set(newer_of), seen is not None
    if seen is not None and seen >= gm.campaign.revision:
        seen = None  # nothing has happened, so there is nothing to look for
    current = able_to_jump(gm).in_bulk([character.pk for character in batch])
    moves = latest_among(obstacle.moves.filter(character__in=batch))
    for character in batch:
        if character.pk not in current:
            yield character, "They are no longer active."
            continue
        character, jump = current[character.pk], waiting.get(character.pk)
        usual = best_at(obstacle, character.jumper(), version.rule, obstacle.gap)
        problem = _why_not(gm, obstacle, jump, version, is_from_a_page) if jump else usual.reason
        if jump and how["roped"] and not (problem or jump.roped):
            problem = "They asked to go without a rope. Confirm or decline that first."
        if character.pk in just_rolled:
            problem = "They have just had their try."
        elif character.pk in carriers:
            problem = f"{carriers[character.pk].character} asked to carry them."
        elif has_moved(obstacle, character, seen):
            problem = "They have moved since you opened the page."
        elif not problem and not _is_as_seen(gm, obstacle, character, usual.terms, seen):
            problem = "Their odds changed after you opened the page. Check them and roll again."
        ask = JumpAsk(character, usual.terms.kind, obstacle=obstacle, **how)
        if (move := moves.get(character.pk)) and move.position.keeps_the_rope:
            ask = replace(ask, roped=True)
        yield character, problem or _roll(gm, jump, ask)


def _roll(gm: Actor, waiting: Jump | None, ask: JumpAsk) -> Jump | str:
    try:
        return confirm_roll(gm, roll=waiting) if waiting else jump_now(gm, ask)
    except Stale as refusal:
        # Another kind of roll is waiting, or an earlier one here has outdated the request.
        return str(refusal) if waiting else PENDING_ELSEWHERE


def _roll_in_steps(
    member: Member, obstacle: Obstacle, group: list[Character], seen: int | None, how: _How
) -> Iterator[tuple[Character, Jump | str]]:
    steps, parts, left = ShortTransactions(), ResumableWrite(), group
    while left:
        report("Rolling", len(group) - len(left), len(group))
        try:
            with steps.step(), parts.part(), acting(member, as_gm=True) as gm:
                done, is_as_seen = parts.read(), seen is not None and seen >= gm.campaign.revision
                left = [character for character in left if character.ref not in done]
                for character, outcome in _roll_first(gm, obstacle, left, 1, seen, how):
                    done[character.ref] = outcome.pk if isinstance(outcome, Jump) else outcome
                parts.write(done)
        except Stale as refusal:
            if not (done := parts.read()):
                raise
            done = {character.ref: str(refusal) for character in left} | done
        seen = gm.campaign.revision if is_as_seen else seen  # their own rolls are no surprise
        left = [character for character in left if character.ref not in done]
    rolled = visible_jumps(member).in_bulk([n for n in done.values() if isinstance(n, int)])
    parts.finish()
    return ((each, rolled.get(done[each.ref]) or done[each.ref]) for each in group)


def roll_for_group(
    member: Member,
    *,
    obstacle: Obstacle,
    characters: Iterable[Character],
    seen: int | None = None,
    client_seed: str = "",
    roped: bool = False,
) -> GroupRoll:
    """Roll for each, with their own dice. A request already waiting here is confirmed as made.

    `seen` is the campaign's revision on the GM's page. Whoever has rolled since, or has other odds
    than it showed, is passed over. A large group is committed a roll at a time, and if it is cut
    short the same request finishes it. One random value serves all, since each character has a
    commitment of their own.
    """
    characters, crossing = list(characters), GroupRoll()
    how = _How(client_seed=client_seed, roped=roped)
    if len(characters) > MOST_IN_ONE_GO:
        member = current_member(member, as_gm=True)
        outcomes = list(
            _roll_in_steps(member, obstacle, chosen_from(member, characters), seen, how)
        )
    else:
        with acting(member, as_gm=True) as gm:
            group = chosen_from(gm, characters)
            outcomes = list(_roll_first(gm, obstacle, group, len(group), seen, how))
    for character, outcome in outcomes:
        crossing.add(character, outcome)
    return crossing
