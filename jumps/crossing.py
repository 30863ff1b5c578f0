"""The crossing in progress, at a glance: less than a board, and much cheaper to read."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from campaign import visibility
from campaign.models import Character, Item, Member
from jumps import positions
from jumps.assessment import visible_gap
from jumps.board import start_at
from jumps.models import Obstacle
from jumps.rules.places import Position, Side, opposite
from jumps.whereabouts import in_words


class Standing(NamedTuple):
    character: Character
    position: Position
    start: Side


@dataclass(frozen=True)
class Glance:
    obstacle: Obstacle
    gap: Decimal | None
    places: list[Standing]
    gear: list[Item]

    @property
    def party(self) -> list[Standing]:
        return [each for each in self.places if each.character.is_in_the_party]

    @property
    def across(self) -> list[Character]:
        return [who for who, position, start in self.party if position.place == opposite(start)]

    @property
    def to_go(self) -> list[Character]:
        return [who for who, position, start in self.party if position.place == start]

    @property
    def in_words(self) -> dict[str, str]:
        return in_words({each.character: each.position for each in self.places}, self.gear)


def _latest(member: Member, in_play: list[Obstacle]) -> Obstacle:
    """The one where something last happened, as far as this member knows."""
    if len(in_play) == 1:
        return in_play[0]
    entries = visibility.entries(member).order_by("seq").values_list("obstacle", flat=True)
    ref = entries.filter(obstacle__in=[each.ref for each in in_play]).last()
    return next((each for each in in_play if each.ref == ref), in_play[0])


def in_progress(
    member: Member, obstacles: list[Obstacle], roster: list[Character]
) -> Glance | None:
    if not (in_play := [each for each in obstacles if not (each.closed or each.draft)]):
        return None
    obstacle = _latest(member, in_play)
    here = positions.among([each for each in roster if not each.is_stash], obstacle)
    start = start_at(obstacle, obstacle.crossing, list(here))
    return Glance(
        obstacle=obstacle,
        gap=visible_gap(member, obstacle),
        places=[Standing(character, position, start) for character, position in here.items()],
        gear=list(positions.gear_at(member, obstacle)),
    )
