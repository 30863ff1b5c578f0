"""What a GM does from an obstacle's board: calling on people, and clearing it."""

from collections.abc import Iterable

from django.db.models import QuerySet

from campaign import visibility
from campaign.models import Character, Entry, Member
from campaign.rules.errors import Refused, Stale
from campaign.services.characters import editable_character
from campaign.services.locking import Actor, acting
from campaign.services.log import record
from jumps import lookups, turns
from jumps.entries.jump_results import JumpRolled
from jumps.entries.obstacles import (
    ObstacleCalled,
    ObstacleTurned,
    ObstacleUncalled,
)
from jumps.models import Jump, Obstacle
from jumps.staleness import check_unmoved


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


def entries_since(gm: Actor, obstacle: Obstacle, seen: int | None) -> QuerySet[Entry]:
    entries = gm.campaign.entries
    return entries.none() if seen is None else entries.filter(obstacle=obstacle.ref, seq__gt=seen)


def cross_again(member: Member, *, obstacle: Obstacle, seen: int | None = None) -> None:
    """Clear the board for the way back. Everyone has their first try again."""
    with acting(member, as_gm=True) as gm:
        obstacle = shown_obstacle(gm, obstacle)
        if obstacle.jumps.filter(status=Jump.Status.PENDING).exists():
            raise Refused("Answer the requests that are waiting here first.")
        unseen = entries_since(gm, obstacle, seen)
        if unseen.filter(kind__in=[ObstacleTurned.kind, JumpRolled.kind]).exists():
            raise Stale("The board changed after you opened the page. Check it and try again.")
        obstacle.crossing, obstacle.closed = obstacle.crossing + 1, False
        obstacle.save(update_fields=["crossing", "closed"])
        obstacle.calls.all().delete()
        record(gm, ObstacleTurned(obstacle=obstacle.mention, crossing=obstacle.crossing))


def able_to_jump(gm: Member) -> QuerySet[Character]:
    active = visibility.characters(gm).filter(status=Character.Status.ACTIVE)
    return active.exclude(role=Character.Role.STASH).order_by("pk")


def chosen_from(gm: Member, characters: Iterable[Character]) -> list[Character]:
    chosen = list(able_to_jump(gm).filter(pk__in=[character.pk for character in characters]))
    if not chosen:
        raise Refused("Choose at least one character.")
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
            for character in chosen_from(gm, characters)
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
