"""The crossing in progress, at a glance: less than a board, and much cheaper to read."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from campaign.log import visibility
from campaign.models import Character, Item, Member
from campaign.party.roster import in_play
from jumps.jump.assessment import best_at, visible_gap
from jumps.models import Obstacle
from jumps.obstacles.board import start_at
from jumps.obstacles.lookups import gear_at, is_behind_them, latest_moves, places_in_words
from jumps.obstacles.places import Position, Side, opposite
from jumps.rules.ruleset import RuleSet


class PartyPlace(NamedTuple):
    character: Character
    position: Position
    start: Side
    has_set_out: bool  # in this crossing


@dataclass(frozen=True)
class Glance:
    obstacle: Obstacle
    gap: Decimal | None
    places: list[PartyPlace]
    gear: list[Item]

    @property
    def party(self) -> list[PartyPlace]:
        """Who is crossing. Anyone who was left on the other side last time has nothing to cross."""
        return [
            each
            for each in self.places
            if each.character.is_in_the_party
            if each.has_set_out or each.position.place != opposite(each.start)
        ]

    @property
    def across(self) -> list[Character]:
        return [
            each.character for each in self.party if each.position.place == opposite(each.start)
        ]

    @property
    def expected(self) -> list[PartyPlace]:
        """As on the board, a mule that cannot try is counted only once it has been moved."""
        can_try = self.obstacle.is_for
        return [each for each in self.party if each.has_set_out or can_try(each.character)]

    @property
    def to_go(self) -> list[Character]:
        return [each.character for each in self.party if each.position.place == each.start]

    @property
    def is_on(self) -> bool:
        """Until all who could try are across, and nobody is stuck."""
        return bool(self.stuck or self._able)

    @property
    def _able(self) -> list[Character]:
        return [each for each in self.to_go if self.obstacle.is_for(each) and not each.is_down]

    @property
    def stuck(self) -> list[PartyPlace]:
        return [each for each in self.party if not each.position.is_on_a_side]

    def ready_to_jump(self, member: Member, rule: RuleSet) -> list[Character]:
        """The member's own characters who could try it now."""
        return [
            character
            for character in self._able
            if character.owner_id == member.pk
            if best_at(self.obstacle, character.jumper(), rule, None).plan
        ]

    @property
    def in_words(self) -> dict[str, str]:
        party = {each.character: each.position for each in self.places}
        return places_in_words(self.obstacle, party, self.gear)


def _latest(member: Member, shown: list[Obstacle]) -> Obstacle:
    """The one where something last happened, as far as this member knows."""
    if len(shown) == 1:
        return shown[0]
    entries = visibility.entries(member).order_by("seq").values_list("obstacle", flat=True)
    ref = entries.filter(obstacle__in=[each.ref for each in shown]).last()
    return next((each for each in shown if each.ref == ref), shown[0])


def in_progress(
    member: Member, obstacles: list[Obstacle], roster: list[Character]
) -> Glance | None:
    if not (shown := [each for each in obstacles if not (each.closed or each.draft)]):
        return None
    obstacle = _latest(member, shown)
    moves = latest_moves(obstacle)
    here = [each for each in roster if each.present]
    if moves.keys() - {each.pk for each in here}:
        here = in_play(member, also=moves)
    start = start_at(obstacle, obstacle.crossing, here)

    def standing(character: Character) -> PartyPlace:
        if move := moves.get(character.pk):
            return PartyPlace(character, move.position, start, move.crossing == obstacle.crossing)
        return PartyPlace(character, Position(), start, has_set_out=False)

    glance = Glance(
        obstacle=obstacle,
        gap=visible_gap(member, obstacle),
        places=[standing(character) for character in here],
        gear=list(gear_at(member, obstacle)),
    )
    # Or else it would come back for each newcomer.
    is_left = moves and is_behind_them(member, obstacle) and not glance.stuck
    return glance if glance.is_on and not is_left else None
