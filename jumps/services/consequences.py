"""What follows from a roll: hit points lost, and a new place.

Each of these brings things into line with a roll as it now stands, so it can be done again.
"""

from django.db.models import Q

from campaign import visibility
from campaign.models import Character
from campaign.services.damage import settle_damage
from campaign.services.locking import Actor
from campaign.visibility import event_for
from jumps import lookups
from jumps.entries.dice_rolls import DiceRolled
from jumps.entries.jump_results import JumpRolled
from jumps.models import InstantRoll, Jump, Move, Obstacle, Roll
from jumps.rules.places import landing_place
from jumps.services.rolls import ending


def withdraw_outdated(actor: Actor, obstacle: Obstacle, moved: Character) -> None:
    """A request that was made from one place is not to be rolled from another."""
    pending = lookups.jumps(actor).filter(obstacle=obstacle, status=Jump.Status.PENDING)
    for jump in pending.filter(Q(character=moved) | Q(passenger=moved)):
        ending.withdraw(actor, jump, f"{moved} has moved.")


def _moves_of(roll: Roll) -> dict[int, Move]:
    moves = Move.objects.filter(roll=roll.ref, obstacle__campaign=roll.campaign_id)
    return {move.character_id: move for move in moves}


def _set_place(actor: Actor, move: Move, place: str) -> None:
    if place != move.place:
        move.place, move.seq = place, actor.campaign.revision
        move.save(update_fields=["place", "seq"])


def set_out(actor: Actor, jump: Jump) -> None:
    """Fix where a jump starts, and its turn among other moves, as it is rolled."""
    if (obstacle := jump.obstacle) is None:
        return
    first_try = _moves_of(jump.replaces) if jump.replaces else {}
    own = first_try.get(jump.character_id)
    origin = own.origin if own else lookups.position(obstacle, jump.character).side
    for character in jump.aboard:
        # A second try at an earlier crossing must not undo what has happened since.
        earlier = first_try.get(character.pk) if jump.crossing < obstacle.crossing else None
        move = earlier or Move(obstacle=obstacle, character=character, crossing=obstacle.crossing)
        move.roll, move.origin, move.roped = jump.ref, origin, jump.roped
        move.seq = actor.campaign.revision
        move.save()


def follow_jump(actor: Actor, jump: Jump, *, is_damage_as_it_was: bool = False) -> None:
    event, stands = event_for(visibility.GMS, jump.entry, JumpRolled), jump.status == "rolled"
    moves = _moves_of(jump) if jump.obstacle else {}
    for character in jump.aboard:
        if stands and jump.is_secret and not character.is_hidden:
            continue  # players would see it on the sheet and the board
        if not is_damage_as_it_was:
            damage = event.damage.get(character.ref, 0) if stands else 0
            settle_damage(actor, character, damage, roll=jump.ref)
        if not (jump.obstacle and (move := moves.get(character.pk))):
            continue
        how = {"is_high": jump.kind == "high", "is_roped": jump.roped}
        place = landing_place(move.position.origin, event.outcome, **how) if stands else None
        is_new = place and not move.place
        _set_place(actor, move, place or "")
        if is_new and lookups.latest_move(jump.obstacle, character) == move:
            withdraw_outdated(actor, jump.obstacle, character)


def follow_drop(actor: Actor, roll: InstantRoll) -> None:
    """If these are the dice for a drop from a ledge, or a second try at those."""
    if roll.character is None:
        return
    stands = roll.status == Roll.Status.ROLLED
    for move in _moves_of((stands and roll.replaces) or roll).values():
        move.roll = roll.ref
        move.save(update_fields=["roll"])
        _set_place(actor, move, "bottom" if stands else "")
        total = event_for(visibility.GMS, roll.entry, DiceRolled).total or 0
        settle_damage(actor, roll.character, max(total, 0) if stands else 0, roll=roll.ref)
