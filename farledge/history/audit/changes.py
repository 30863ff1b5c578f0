"""One character's changes, and which of them are ordinary play."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from more_itertools import flatten, map_reduce

from campaign.core.text import name_key
from campaign.log.changes import Change, as_text
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import ABILITIES, SHEET_FIELDS, Sheet
from campaign.sheets.tracked_fields import HISTORY_NAMES, NAMED_ROLL, named_roll_in, tracked_fields
from farledge.history.audit.loans import Loans
from farledge.history.audit.suspects import (
    ARMOR,
    LEVEL,
    SAVE,
    SOON,
    Edit,
    Step,
    Suspect,
    rewritten,
)
from farledge.history.audit.things import Things

FEW_CHANGES = 10  # by post, gear that is back within so many is back soon
FIELDS = {
    each.history_name: each
    for name, each in SHEET_FIELDS.items()
    if each.about.bears_on_jumps or name in (*ABILITIES, "body_weight")
}
UNSET = {name: as_text(value) for name, value in tracked_fields(Jumper.of(Sheet(""))).items()}


def _facts_in(edit: Edit) -> Iterator[Change]:
    """A named roll whose name changes only in its case is still the same roll."""
    changes = edit.event.changes
    yield from (change for change in changes if change.field in FIELDS)
    if edit.event.change_to("item armor") is None:
        yield from (change for change in changes if change.field == ARMOR)
    rolls = (change for change in changes if change.field.startswith(NAMED_ROLL))
    for same in map_reduce(rolls, lambda change: name_key(change.field)).values():
        before, now = max(each.before for each in same), max(same, key=lambda each: each.after)
        yield now.model_copy(update={"before": before})


def _grows_with_level(fact: str) -> bool:
    return fact == SAVE or fact.startswith(NAMED_ROLL)


class SheetHistory:
    """Give it all of them in order, and then ask about each roll."""

    def __init__(self) -> None:
        self.is_being_made = False  # from when it is added until a roll is first asked of it
        self._made_by = 0  # the last entry of that time
        self._seqs: list[int] = []
        self._steps = defaultdict[str, list[Step]](list)  # by the key of each fact
        self._things, self._loans = Things(), Loans()
        self._has_an_award, self._levelled = False, (0, datetime.min.replace(tzinfo=UTC))

    def note_roll(self) -> None:
        self.is_being_made = False
        self._things.note_roll()

    def add(self, edit: Edit) -> None:
        self._seqs.append(edit.seq)
        if self.is_being_made:
            self._made_by = edit.seq
        if is_earned := self._earns_a_level(edit):
            self._levelled = edit.seq, edit.event.at
            for step in flatten(self._steps.values()):  # some fill in the level last
                is_recent = edit.event.at - step.edit.event.at <= SOON
                if is_recent and _grows_with_level(step.change.field):
                    step.level = step.level or edit.seq
        for change in _facts_in(edit):
            is_ordinary = (is_earned and change.field == LEVEL) or self._is_ordinary(edit, change)
            step = Step(edit, change, is_ordinary, self._level_behind(edit, change))
            self._steps[name_key(change.field)].append(step)
        self._things.add(edit, self.is_being_made)
        self._loans.add(edit)

    def _earns_a_level(self, edit: Edit) -> bool:
        """Whether they go up the one level that a GM gave, or gave experience for."""
        if not edit.is_a_players and edit.event.change_to(HISTORY_NAMES["xp"]):
            self._has_an_award = True
        if not (level := edit.event.change_to(LEVEL)):
            return False
        is_next = self._has_an_award and int(level.after) == int(level.before) + 1
        if is_earned := is_next or not edit.is_a_players:
            self._has_an_award = False
        return is_earned

    def _level_behind(self, edit: Edit, change: Change) -> int:
        (seq, at), earlier = self._levelled, self._steps[name_key(change.field)]
        is_first_since = seq > (earlier[-1].edit.seq if earlier else 0)
        is_in_time = is_first_since or edit.event.at - at <= SOON
        is_unearned = edit.seq != seq and edit.event.change_to(LEVEL)
        return seq if _grows_with_level(change.field) and is_in_time and not is_unearned else 0

    def _is_ordinary(self, edit: Edit, change: Change) -> bool:
        fact, earlier = change.field, self._steps[name_key(change.field)]
        is_own_save = fact == SAVE and edit.event.change_to(HISTORY_NAMES["has_own_save"])
        if self.is_being_made:
            first = earlier[0].change if earlier else change
            if first.before == UNSET.get(fact, "") or is_own_save:
                return True
        if fact == SAVE:
            return not is_own_save and self._follows_ordinary(edit)
        return fact == ARMOR or (fact.startswith(NAMED_ROLL) and not (change.before or earlier))

    def _follows_ordinary(self, edit: Edit) -> bool:
        """Whether a save has only followed an ordinary change of class or level."""
        causes = (self._steps[name_key(n)] for n in (LEVEL, HISTORY_NAMES["character_class"]))
        own = [steps[-1] for steps in causes if steps and steps[-1].edit is edit]
        is_typed = bool(edit.event.update and "save" in edit.event.update.fields)
        return bool(own) and not is_typed and all(step.is_ordinary for step in own)

    def _is_soon(self, seq: int, at: datetime, edit: Edit) -> bool:
        between = bisect(self._seqs, edit.seq) - bisect(self._seqs, seq)
        return edit.event.at - at <= SOON or between <= FEW_CHANGES

    def rewritten_at(self, seq: int, fact: str) -> Suspect | None:
        return rewritten(self._steps[name_key(fact)], seq)

    def rolls_at(self, seq: int, is_read: Callable[[str], bool]) -> list[Suspect]:
        """The named rolls that a climb or the like reads. To add one is a change like any other."""
        found: list[Suspect] = []
        for steps in self._steps.values():
            if steps and is_read(named_roll_in(steps[0].change.field)):
                own = [
                    replace(s, is_ordinary=s.is_ordinary and s.edit.seq <= self._made_by)
                    for s in steps
                ]
                found += filter(None, [rewritten(own, seq)])
        gone = [suspect for suspect in found if not suspect.now]
        return [replace(suspect, replaced=gone) for suspect in found if suspect.now]

    def suspects_at(self, seq: int, at: datetime) -> list[Suspect]:
        """All that a jump could read, for the one in that entry, which was made at that time."""
        is_soon = partial(self._is_soon, seq, at)
        armor = [s for s in self._steps[name_key(ARMOR)] if s.edit.seq < seq or is_soon(s.edit)]
        found = [
            *self._loans.suspects_at(seq, is_soon),
            *(rewritten(steps, seq) for steps in self._of_fields()),
            *self._things.suspects_at(seq, is_soon),
            rewritten(armor, seq),
        ]
        return list(filter(None, found))

    def _of_fields(self) -> Iterator[list[Step]]:
        return (s for s in self._steps.values() if s and s[0].change.field in FIELDS)
