"""Changes to a sheet that help a jump, followed through the jumps that they helped."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import NamedTuple

from campaign.core.amounts import counted
from campaign.log.changes import Change, as_text
from campaign.sheets.events import SheetChanged
from campaign.sheets.fields import Effect
from campaign.sheets.tracked_fields import HISTORY_NAMES, effect_of
from jumps.jump.events import JumpRolled
from jumps.rules.odds import percent

MOST_JUMPS_LISTED = 12
MOST_FOLLOWED = 20
SHORTLY = timedelta(hours=1)
ARMOR_RANKS = {"none": 0, "light": 0, "mail": 1, "plate": 2}


def _figure(text: str) -> Decimal:
    """A blank score counts as 10, and 18/76 as a little over 18."""
    score, _, percentile = (text or "10").partition("/")
    try:
        return Decimal(score) + (Decimal(int(percentile) or 100) / 101 if percentile else 0)
    except (InvalidOperation, ValueError):
        return Decimal(0)


def helps(change: Change) -> bool:
    match effect_of(change.field):
        case Effect.HIGHER_HELPS:
            return _figure(change.after) > _figure(change.before)
        case Effect.LOWER_HELPS:
            return _figure(change.after) < _figure(change.before)
        case Effect.LIGHTER_HELPS:
            return ARMOR_RANKS.get(change.after, 0) < ARMOR_RANKS.get(change.before, 0)
        case Effect.ON_HELPS:
            return change.after == as_text(True)
        case effect:
            return effect == Effect.ANY_MAY_HELP


def _takes_back(change: Change, held: Change) -> bool:
    """Whether things are now no better than before the change that helped."""
    return change.after == held.before or not helps(held.model_copy(update={"after": change.after}))


class HelpedJump(NamedTuple):
    asked_at: datetime
    result: JumpRolled
    path: str

    @property
    def safe(self) -> Fraction:
        assert self.result.odds
        return self.result.odds.safe


@dataclass(eq=False)
class HelpfulEdit:
    """An edit that helps a jump, and every jump that was made while it held."""

    edit: SheetChanged
    path: str
    jumps: list[HelpedJump] = field(default_factory=list)
    undoing: SheetChanged | None = None

    def suspect_jumps(self) -> list[HelpedJump]:
        """The jumps soon after the edit, or all it helped if it was taken back soon after one."""
        undone = self.undoing.at if self.undoing else None
        if undone and any(timedelta(0) <= undone - j.result.at <= SHORTLY for j in self.jumps):
            return self.jumps
        return [jump for jump in self.jumps if jump.asked_at - self.edit.at <= SHORTLY]

    def sequel(self) -> list[tuple[str, str]]:
        """Each thing that followed, and its address. Empty if there is nothing to tell."""
        if not (jumps := self.suspect_jumps()):
            return []
        # The riskiest and then the widest, so that hops cannot crowd out the one that mattered.
        ranked = sorted(jumps, key=lambda jump: (jump.safe, -(jump.result.gap or 0)))
        told = [
            (f"{jump.result.sentence()} It was {percent(jump.safe)} safe.", jump.path)
            for jump in sorted(ranked[:MOST_JUMPS_LISTED], key=lambda jump: jump.result.at)
        ]
        if more := len(jumps) - len(told):
            told.append((f"And {counted(more, 'more jump')}, none riskier than these.", ""))
        if self.undoing:
            told.append((f"Afterward, {self.undoing.sentence()}", ""))
        return told


class EditAudit:
    """Finds the helpful edits to one character's sheet."""

    def __init__(self) -> None:
        self.all: list[HelpfulEdit] = []
        # By field, so that a run of small changes to one cannot push out a change to another.
        self._holding: dict[str, list[tuple[Change, HelpfulEdit]]] = {}

    def edited(self, edit: SheetChanged, path: str) -> None:
        new = HelpfulEdit(edit, path)
        for change in edit.changes:
            kept = []
            for held, helpful in self._holding.get(change.field, ()):
                if not _takes_back(change, held):
                    kept.append((held, helpful))
                # Load comes and goes all the time, so only an exact return looks planned.
                elif change.field != HISTORY_NAMES["load"] or change.after == held.before:
                    helpful.undoing = edit
            if helps(change):
                kept.append((change, new))
            self._holding[change.field] = kept[-MOST_FOLLOWED:]
        if any(map(helps, edit.changes)):
            self.all.append(new)

    def jumped(self, jump: HelpedJump) -> None:
        for helpful in {each for held in self._holding.values() for _, each in held}:
            helpful.jumps.append(jump)
