"""Getting about an obstacle without a roll, and getting gear about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, acting
from campaign.gear import piles
from campaign.gear.leaving_behind import TAKE_OFF, Drops, can_leave
from campaign.gear.services import leave_behind, pick_up_item
from campaign.log import visibility
from campaign.log.services import record
from campaign.models import Character, Item, Member
from campaign.sheets.access import editable_character
from campaign.sheets.damage import settle_damage
from campaign.sheets.events import EditNotes
from jumps.dice.attempts import Attempt
from jumps.dice.services import DiceAsk, roll_dice
from jumps.jump.consequences import apply_ledge_drop, withdraw_outdated
from jumps.jump.falling import fall_notation
from jumps.jump.staleness import check_same_kind, check_unmoved
from jumps.models import InstantRoll, Move, Obstacle
from jumps.obstacles.events import FALL_DAMAGE, ObstacleMoved
from jumps.obstacles.lookups import position_of
from jumps.obstacles.places import Place
from jumps.obstacles.services import open_obstacle, shown_obstacle


@dataclass
class _Falls:
    """The falls that one request makes. They share its random value."""

    gm: Actor
    obstacle: Obstacle
    in_the_open: list[Character]
    client_seed: str
    commitment: str
    last_open: InstantRoll | None = None

    def take(self, step: Move) -> None:
        obstacle, dice = self.obstacle, fall_notation(self.obstacle.fall)
        if not dice.pools:
            settle_damage(self.gm, step.character, dice.bonus, obstacle=obstacle.mention)
            return
        is_open = step.character in self.in_the_open
        ask = DiceAsk(
            attempt=Attempt(dice=obstacle.fall),
            character=step.character,
            note=FALL_DAMAGE,
            secret=not is_open,
            client_seed=self.client_seed,
            commitment="" if self.last_open else self.commitment,
            follows=self.last_open if is_open else None,
            is_followed=step.character in self.in_the_open[:-1],
        )
        roll = roll_dice(self.gm, ask)
        self.last_open = roll if is_open else self.last_open
        step.roll = roll.ref
        step.save(update_fields=["roll"])
        apply_ledge_drop(self.gm, roll)


def _check_place(obstacle: Obstacle, place: Place) -> None:
    if place not in (places := obstacle.kind.places):
        raise Refused(f"{obstacle} has only these places: {', '.join(places)}.", field="place")


def move_people(
    member: Member,
    *,
    obstacle: Obstacle,
    characters: Iterable[Character],
    place: Place,
    how: str = "",
    fall: bool = False,
    seen: int | None = None,
    client_seed: str = "",
    commitment: str = "",
) -> list[Character]:
    """Put them in a place, perhaps by a `fall` to the bottom. Returns those who were elsewhere."""
    with acting(member, as_gm=True) as gm:
        obstacle = shown_obstacle(gm, obstacle)
        check_same_kind(gm, obstacle, seen)
        _check_place(obstacle, place)
        if fall and place != "bottom":
            raise Refused("A fall ends at the bottom.", field="fall")
        rows = visibility.characters(gm).filter(pk__in=[each.pk for each in characters])
        if not (chosen := list(rows.order_by("pk"))):
            raise Refused("Choose who moves.", field="who")
        for character in chosen:
            if character.is_stash:
                raise Refused(f"{character} is a stash, and has no place here.", field="who")
            check_unmoved(obstacle, character, seen)
        positions = {each: position_of(obstacle, each) for each in chosen}
        moved = [each for each in chosen if positions[each].place != place]
        falling = [each for each in moved if fall and obstacle.fall and each.is_active]
        # At a hidden gap, the dice would give the depth away.
        in_the_open = [each for each in falling if not (obstacle.is_hidden or each.is_hidden)]
        falls = _Falls(gm, obstacle, in_the_open, client_seed, commitment)
        for character in moved:
            was = positions[character]
            withdraw_outdated(gm, obstacle, character)
            obstacle.calls.filter(character=character).delete()
            event = ObstacleMoved(
                obstacle=obstacle.mention,
                character=character.mention,
                place=place,
                was=was.place,
                how=how,
                fell=fall,
            )
            seq = record(gm, event, seal=character.seal).seq
            step = obstacle.moves.create(
                character=character,
                crossing=obstacle.crossing,
                seq=seq,
                told_at=seq,
                origin=was.side,
                place=place,
            )
            if character in falling:
                falls.take(step)
        return moved


def throw_gear(
    member: Member,
    *,
    obstacle: Obstacle,
    character: Character,
    drops: Drops,
    place: Place,
    seen: int | None = None,
) -> None:
    """Throw it to a place, or leave it where they are. Neither needs a roll."""
    with acting(member) as actor:
        obstacle, character = open_obstacle(actor, obstacle), editable_character(actor, character)
        check_same_kind(actor, obstacle, seen)
        check_unmoved(obstacle, character, seen)
        position = position_of(obstacle, character)
        if character.is_stash or not character.is_active:
            raise Refused(f"{character} cannot throw anything.")
        _check_place(obstacle, place)
        here, there = obstacle.kind.where(position.place), obstacle.kind.place_name(place)
        if place not in obstacle.kind.within_a_throw(position):
            problem = f"{character} is {here}, and cannot get it to {there}."
            raise Refused(problem, field="place")
        if not drops or TAKE_OFF in drops.values():
            raise Refused("Choose something first.")
        if not can_leave(character.inventory(), drops):
            raise Stale(f"{character} does not have all of that at hand.")
        notes: EditNotes = {"action": "thrown", "place": there}
        if place == position.place:
            notes = {"action": "laid", "place": here}
        leave_behind(actor, character, drops, at=obstacle.mention, place=place, notes=notes)


def _check_is_there(actor: Actor, obstacle: Obstacle, item: Item, by: Character) -> None:
    lying, position = item.left_place, position_of(obstacle, by)
    if lying and lying != position.place and not (actor.is_gm or obstacle.closed):
        there, here = map(obstacle.kind.where, (cast(Place, lying), position.place))
        places = f"{item} lies {there}, but {by} is {here}."
        raise Refused(f"{places} A GM can pick it up for them.")


def check_in_reach(actor: Actor, character: Character, ref: str) -> None:
    """Refuses an item of theirs that lies at an obstacle, in a place where they are not."""
    item = piles.lying_with(piles.current_item(character, ref, viewer=actor))
    if item and (obstacle := actor.campaign.obstacles.filter(ref=item.left_at).first()):
        _check_is_there(actor, obstacle, item, character)


def pick_up(
    member: Member, *, obstacle: Obstacle, item: Item, by: Character, seen: int | None = None
) -> None:
    """Picks up gear. Whoever does must be where it lies, unless a GM acts or it is put away."""
    with acting(member) as actor:
        obstacle = shown_obstacle(actor, obstacle)
        lying = piles.current_item(item.character, item.ref, viewer=actor)
        _check_is_there(actor, obstacle, lying, by)
        check_unmoved(obstacle, by, seen)
        pick_up_item(actor, item=item, by=by)
