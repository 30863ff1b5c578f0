"""A player's own change that was in force at a roll. Whether it helped is for `odds.py` to say."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from itertools import takewhile

from campaign.core.amounts import ZERO
from campaign.log.changes import Change
from campaign.sheets.events import SheetChanged
from campaign.sheets.sentences import ON_THE_BOARD
from campaign.sheets.tracked_fields import HISTORY_NAMES

REACH = 750  # a change counts for rolls up to so many entries after it
LOOK_AHEAD = 500  # and can be taken back up to so many entries after the roll
SOON = timedelta(hours=1)
LOAD, SAVE, LEVEL, ARMOR = (HISTORY_NAMES[name] for name in ("load", "save", "level", "armor"))


@dataclass(frozen=True)
class Edit:
    seq: int
    event: SheetChanged
    is_a_players: bool

    @cached_property
    def shed(self) -> Decimal:
        """How much lighter it left them."""
        load = self.event.change_to(LOAD)
        return Decimal(load.before) - Decimal(load.after) if load else ZERO


@dataclass
class Step:
    """One change to one fact."""

    edit: Edit
    change: Change
    is_ordinary: bool  # if so, it is suspect only once it is taken back
    level: int = 0  # the entry of any new level that it came with


@dataclass(frozen=True)
class Suspect:
    """One fact of a sheet, as it was at a roll and as it would otherwise have been."""

    fact: str
    edits: Sequence[Edit]
    was: str = ""
    now: str = ""
    thing: str = ""  # the name of the item, if the fact is of one
    weight: Decimal = ZERO  # what the load would otherwise have had as well
    is_levelling: bool = False  # if so, it is suspect only if it gains more than a level would
    taken_back_by: Edit | None = None
    replaced: Sequence["Suspect"] = ()  # the named rolls that went, if this one took their place
    following: Step | None = None  # the player's next change to it, after the roll


def _own_run(steps: Sequence[Step]) -> list[Step]:
    """Latest first, back to the last change that was not the player's."""
    run: list[Step] = []
    for step in reversed(steps):
        edit, is_linked = step.edit, not run or run[-1].change.before == step.change.after
        is_theirs = edit.is_a_players and edit.event.action not in ON_THE_BOARD
        if not (is_theirs and is_linked):
            break
        run.append(step)
    return run


def rewritten(steps: Sequence[Step], seq: int) -> Suspect | None:
    """What a player had made of one fact by the roll in that entry. `steps` are in order."""
    bounds = (seq - REACH, seq, seq + LOOK_AHEAD)
    start, place, stop = (bisect(steps, each, key=lambda step: step.edit.seq) for each in bounds)
    if not (own := _own_run(steps[start:place])):
        return None
    later = list(takewhile(lambda step: step.edit.is_a_players, steps[place:stop]))
    now, back_to = own[0].change.after, {step.change.after: step.edit for step in reversed(later)}
    back_to.pop(now, None)
    undone = [step.change.before for step in own if step.change.before in back_to]
    if undone:
        own = own[: 1 + [step.change.before for step in own].index(undone[-1])]
    else:  # what came with a level is judged by itself
        level = own[0].level
        own = list(takewhile(lambda step: step.level == level and not step.is_ordinary, own))
    if not own or (was := own[-1].change.before) == now:
        return None
    return Suspect(
        fact=own[0].change.field,
        edits=[step.edit for step in reversed(own)],
        was=was,
        now=now,
        is_levelling=bool(own[0].level) and not undone,
        taken_back_by=back_to.get(was),
        following=later[0] if later else None,
    )
