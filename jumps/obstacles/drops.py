"""What came of a fall that was no jump, such as a drop from the ledge."""

from collections.abc import Iterable
from typing import NamedTuple

from campaign.log import visibility
from campaign.log.visibility import event_for
from campaign.models import Member
from campaign.sheets.events import HURTING, SheetChanged
from jumps.dice.events import DiceRolled
from jumps.models import Move
from jumps.rolls.story import RollStory, stories_of


class Drop(NamedTuple):
    damage: int | None  # None if there was none, or the reader cannot see it
    story: RollStory | None  # None if the damage is a plain number, or its dice are secret

    @property
    def words(self) -> str:
        """To follow the drop itself."""
        return "" if self.damage is None else f", and took {self.damage} damage from the fall"


def drop_by(story: RollStory) -> Drop:
    assert isinstance(story.result, DiceRolled)
    return Drop(max(story.result.total or 0, 0), story)


def drops_among(member: Member, moves: Iterable[Move]) -> dict[int, Drop]:
    """By the key of each move that was a fall, as far as the member can see its damage."""
    told = [move for move in moves if move.told_at]
    rolled = {move.roll: move.pk for move in told if move.roll}
    stories = stories_of(member.campaign, member, rolled)
    down = {move.told_at: move.pk for move in told if move.place == "bottom"}
    falls = visibility.entries(member).filter(seq__in=down).values_list("seq", "outcome")
    drops = {down[seq]: Drop(None, None) for seq, outcome in falls if outcome == "fell"}
    drops |= {rolled[ref]: drop_by(story) for ref, story in stories.items()}
    # With no dice to read, the sheet's entry has the damage. It follows a move that had none.
    hurts = visibility.entries(member).filter(kind=SheetChanged.kind)
    fixed = {move.told_at + 1: move.pk for move in told if move.place == "bottom" and not move.roll}
    found = [*hurts.filter(roll_ref__in=rolled.keys() - stories), *hurts.filter(seq__in=fixed)]
    for entry in sorted(found, key=lambda entry: entry.seq):
        hurt = event_for(member, entry, SheetChanged)
        if hurt.obstacle and hurt.action in HURTING:
            drops[rolled.get(entry.roll_ref) or fixed[entry.seq]] = Drop(hurt.damage, None)
    return drops
