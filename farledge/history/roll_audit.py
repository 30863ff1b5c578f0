"""What deserves a second look among the rolls that no GM confirms."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from campaign.sheets.events import SheetChanged
from campaign.sheets.sheet import ABILITIES
from campaign.sheets.tracked_fields import HISTORY_NAMES, named_roll_field
from farledge.history.edit_audit import SHORTLY
from jumps.dice.events import CallMade, DiceRolled, RolledUp
from jumps.rolls.events import RolledAtOnce

AT_ONCE = timedelta(minutes=2)

SCORES = {HISTORY_NAMES[name] for name in ABILITIES}


class RollAudit:
    """Give it each edit, call and roll in order. A roll gives its findings' kinds and texts."""

    def __init__(self) -> None:
        self._edits: dict[tuple[str, str], SheetChanged] = {}  # the latest, by character and field
        self._tries: dict[tuple[str, ...], DiceRolled] = {}
        self._called_at: dict[str, datetime] = {}
        self._sets = Counter[str]()

    def edited(self, edit: SheetChanged) -> None:
        for change in edit.changes:
            if change.before or change.field in SCORES:  # a blank score was rolled as 10
                self._edits[edit.character.ref, change.field] = edit

    def called(self, call: CallMade) -> None:
        self._called_at[call.call] = call.at

    def rolled(self, roll: RolledAtOnce) -> Iterator[tuple[str, str]]:
        if isinstance(roll, RolledUp):
            self._sets[roll.author] += 1
            if (count := self._sets[roll.author]) > 1:
                yield "More sets of scores", f"Set {count}: {roll.sentence()}"
        elif isinstance(roll, DiceRolled) and not roll.replaces:
            yield from self._after_an_edit(roll)
            yield from self._after_a_failure(roll)
            if roll.modifier > 0 and not roll.call:
                yield "Rulings and modifiers", roll.sentence()

    def _after_an_edit(self, roll: DiceRolled) -> Iterator[tuple[str, str]]:
        field = HISTORY_NAMES.get(roll.sheet_check) or named_roll_field(roll.named)
        edit = self._edits.pop((roll.character.ref, field), None) if roll.character else None
        if edit and edit.at >= self._called_at.get(roll.call, roll.at) - SHORTLY:
            yield "Changes before a roll", f"{edit.sentence()} Then: {roll.sentence()}"

    def _after_a_failure(self, roll: DiceRolled) -> Iterator[tuple[str, str]]:
        """Whatever its label or modifier, since anyone who tries again may change those."""
        same = (roll.author, roll.roller, roll.sheet_check, roll.named, roll.notation, roll.call)
        last, self._tries[same] = self._tries.get(same), roll
        if last and last.success is False and roll.at - last.at <= AT_ONCE:
            yield "Tried again after failing", f"{last.sentence()} Then: {roll.sentence()}"
