"""What follows from a roll: hit points lost, and a new place.

Each of these brings things into line with a roll as it now stands, so it can be done again.
"""

from collections.abc import Iterator

from django.db.models import Q, QuerySet

from campaign.core.amounts import counted
from campaign.core.locking import Actor
from campaign.log import visibility
from campaign.log.visibility import event_for
from campaign.models import Character
from campaign.sheets.damage import settle_damage, taken_by
from campaign.sheets.sheet import after_damage
from jumps.dice.events import DiceRolled
from jumps.jump.events import JumpRolled
from jumps.models import InstantRoll, Jump, Move, Obstacle, Roll
from jumps.obstacles.lookups import awaits_reveal, is_put_off, position_of, where_is
from jumps.obstacles.places import Position, Side
from jumps.rolls.lookups import visible_jumps
from jumps.rolls.services import withdraw_roll


def _waiting(actor: Actor, obstacle: Obstacle, character: Character) -> QuerySet[Jump]:
    pending = visible_jumps(actor).filter(obstacle=obstacle, status=Jump.Status.PENDING)
    return pending.filter(Q(character=character) | Q(passenger=character))


def withdraw_outdated(actor: Actor, obstacle: Obstacle, moved: Character) -> None:
    """A request that was made from one place is not to be rolled from another."""
    for jump in _waiting(actor, obstacle, moved):
        withdraw_roll(actor, jump, f"{moved} has moved.")


def _warn_of_move(gm: Actor, obstacle: Obstacle, moved: Character) -> None:
    """A void or a correction leaves their request waiting, and tells the GM of the move."""
    _waiting(gm, obstacle, moved).update(is_displaced=True)


def _moves_of(roll: Roll) -> dict[int, Move]:
    moves = Move.objects.filter(roll=roll.ref, obstacle__campaign=roll.campaign_id)
    return {move.character_id: move for move in moves}


def _others(move: Move) -> QuerySet[Move]:
    """The character's other steps there that led somewhere."""
    own = Move.objects.filter(obstacle=move.obstacle_id, character=move.character_id)
    return own.exclude(place="").exclude(pk=move.pk).order_by("pk")


def _has_moved_on(move: Move) -> bool:
    return _others(move).filter(pk__gt=move.pk).exists()


def _set_place(actor: Actor, move: Move, place: str) -> bool:
    """Returns whether that moved them, which it does not if a later step has."""
    if place == move.place:
        return False
    is_latest = not _has_moved_on(move)
    move.place, move.seq = place, actor.campaign.revision if is_latest else move.seq
    move.save(update_fields=["place", "seq"])
    return is_latest


def record_start(jump: Jump, obstacle: Obstacle) -> Side:
    """Fix where a try starts, and its turn among other moves, as it is rolled."""
    first_try = _moves_of(jump.replaces) if jump.replaces else {}
    own = first_try.get(jump.character_id)
    origin = own.position.origin if own else position_of(obstacle, jump.character).side
    for character in jump.aboard:
        # A second try at an earlier crossing must not undo what has happened since.
        earlier = first_try.get(character.pk) if jump.crossing < obstacle.crossing else None
        move = earlier or Move(obstacle=obstacle, character=character, crossing=obstacle.crossing)
        move.roll, move.origin, move.roped = jump.ref, origin, jump.roped
        move.save()
    return origin


def _follow(
    actor: Actor, jump: Jump, people: list[Character], *, with_damage: bool
) -> list[Character]:
    """Returns those whom it moved."""
    event, stands = event_for(visibility.GMS, jump.entry, JumpRolled), jump.status == "rolled"
    moves, moved = _moves_of(jump) if jump.obstacle else {}, []
    for character in people:
        if with_damage:
            damage = event.damage.get(character.ref, 0) if stands else 0
            settle_damage(actor, character, damage, roll=jump.ref, mishap=jump.words.mishap)
        if move := moves.get(character.pk):
            place = event.place_from(move.position.origin) if stands else None
            moved += [character] if _set_place(actor, move, place or "") else []
    return moved


def affected_by(jump: Jump) -> list[Character]:
    return [each for each in jump.aboard if not awaits_reveal(jump, each)]


def apply_jump(actor: Actor, jump: Jump) -> None:
    """Updates hit points and places to match a jump that was rolled, revealed or voided."""
    is_revealed = jump.status == "rolled" and jump.seal and jump.seal.lifted
    people = [c for c in jump.aboard if is_put_off(jump, c)] if is_revealed else affected_by(jump)
    moved = _follow(actor, jump, people, with_damage=True)
    for character in moved:
        assert jump.obstacle
        outdate = withdraw_outdated if jump.status == "rolled" else _warn_of_move
        outdate(actor, jump.obstacle, character)


def follow_correction(gm: Actor, jump: Jump, *, is_damage_new: bool) -> None:
    for character in _follow(gm, jump, affected_by(jump), with_damage=is_damage_new):
        assert jump.obstacle
        _warn_of_move(gm, jump.obstacle, character)


def apply_ledge_drop(actor: Actor, roll: InstantRoll) -> None:
    """Updates hit points to match the dice for a drop from a ledge. Other rolls are ignored."""
    if roll.character is None:
        return
    stands = roll.status == Roll.Status.ROLLED
    for move in _moves_of((stands and roll.replaces) or roll).values():
        move.roll = roll.ref
        move.save(update_fields=["roll"])
        if _set_place(actor, move, "bottom" if stands else ""):
            _warn_of_move(actor, move.obstacle, roll.character)
        total = event_for(visibility.GMS, roll.entry, DiceRolled).total or 0
        damage, at = max(total, 0) if stands else 0, move.obstacle.mention
        settle_damage(actor, roll.character, damage, roll=roll.ref, obstacle=at)


def _undoing(roll: Roll, character: Character, move: Move | None) -> Iterator[str]:
    if (taken := taken_by(roll.ref, character)) and character.has_hit_points:
        back = after_damage(character.sheet(for_gm=True), -taken) - character.hit_points
        healed = "" if back == taken else f" of the {taken} that it took, having healed since"
        yield f"{character} gets back {counted(back, 'hit point')}{healed}."
    if move and move.place:
        other = _others(move).last()
        place, kind = (other.position if other else Position()).place, move.obstacle.kind
        if _has_moved_on(move):
            yield f"{character} has moved since, and stays {kind.where(place)}."
        elif place == move.place:
            yield f"{character} stays {kind.where(place)}."
        else:
            yield f"{character} goes back to {kind.place_name(place)}."
    if (taken or move) and not character.is_active:
        yield f"{character} stays {character.status}, unless you bring them back from their sheet."


def effects_of_void(roll: Roll, people: list[Character]) -> list[str]:
    moves = _moves_of(roll)
    return [line for each in people for line in _undoing(roll, each, moves.get(each.pk))]


def effects_of_second_try(jump: Jump) -> list[str]:
    """A warning for whoever has gone on since the first, and would be moved all the same."""
    if not (obstacle := jump.obstacle) or jump.crossing < obstacle.crossing:
        return []
    return [
        f"{move.character} has moved since, and is {where_is(obstacle, move.character)}. A second "
        f"try starts from {obstacle.kind.place_name(move.position.origin)}, and moves them to "
        "where it ends."
        for move in _moves_of(jump).values()
        if _has_moved_on(move)
    ]
