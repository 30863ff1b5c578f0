"""Which of a player's own changes to a sheet were in force at a roll, and which were taken back.

Whether any of them helped is for `odds.py` to say.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from campaign.core.amounts import ZERO
from campaign.core.text import name_key
from campaign.log.changes import Change, as_text
from campaign.sheets.events import LEAVING, SheetChanged
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import ABILITIES, SHEET_FIELDS, Sheet
from campaign.sheets.tracked_fields import HISTORY_NAMES, NAMED_ROLL, tracked_fields
from campaign.treasure.coins import COIN_NAMES

REACH = 750  # a change counts for rolls up to so many entries after it
# Gear is back "soon" if it is within either of these: an hour at the table, or a few posts.
SOON, FEW_CHANGES = timedelta(hours=1), 10

LOAD, SAVE, LEVEL, EXPERIENCE = (HISTORY_NAMES[name] for name in ("load", "save", "level", "xp"))
FIELDS = {
    each.history_name: each
    for name, each in SHEET_FIELDS.items()
    if each.about.bears_on_jumps or name in (*ABILITIES, "body_weight")
}
WORN = ARMOR, BONUS, LEAPING = [HISTORY_NAMES[name] for name in ("armor", "jump_bonus", "leaping")]
UNSET = {name: as_text(value) for name, value in tracked_fields(Jumper.of(Sheet(""))).items()}
# Notes that say a thing is other than it was, and not that it has gone anywhere.
DESCRIPTIONS = {
    "item weight",
    "item weightless contents",
    "item kind",
    "item armor",
    "item jump bonus",
    "item leaping",
}
PLACES = ("item dropped", "item stored", "item inside")
# The board shows where this gear lies, and a torch that was used is gone.
IN_PLAIN_SIGHT = (*LEAVING, "thrown", "laid", "used")


@dataclass(frozen=True)
class Edit:
    seq: int
    event: SheetChanged
    is_a_players: bool

    @property
    def describes(self) -> bool:
        return any(change.field in DESCRIPTIONS for change in self.event.changes)

    @property
    def shed(self) -> Decimal:
        """How much lighter it left them."""
        load = self.event.change_to(LOAD)
        return Decimal(load.before) - Decimal(load.after) if load else ZERO

    @property
    def things(self) -> list[str]:
        """The names of what it is about. A file or a total names nothing."""
        event = self.event
        coins = [name for coin, name in COIN_NAMES.items() if event.change_to(coin)]
        return coins or [pile.name for pile in event.named_piles if pile.name]


class Step(NamedTuple):
    edit: Edit
    change: Change
    is_ordinary: bool  # if so, it is suspect only once it is taken back


@dataclass(frozen=True)
class Suspect:
    """One fact of a sheet, as it was at a roll and as it would otherwise have been."""

    fact: str
    edits: Sequence[Edit]
    was: str = ""
    now: str = ""
    weight: Decimal = ZERO  # for load, in place of those two
    taken_back_by: Edit | None = None
    following: Step | None = None  # the next change to it, after the roll


@dataclass
class Lightening:
    """Weight that a player shed, and whatever of it has come back."""

    edit: Edit
    returns: list[tuple[Edit, Decimal]] = field(default_factory=list)

    @property
    def still_out(self) -> Decimal:
        return self.edit.shed - sum(weight for _, weight in self.returns)

    def is_returned_by(self, edit: Edit) -> bool:
        """The same things, and not more like them that were bought, looted or awarded."""
        out, back = self.edit.event, edit.event
        things, returned = (set(map(name_key, each.things)) for each in (self.edit, edit))
        if back.is_share or (things and returned and things.isdisjoint(returned)):
            return False
        if out.other and back.other:  # from whoever was given it, or the very same by way of others
            arrived = {row.ref for row in back.update.items} if back.update else set()
            is_the_same = (arrived - set(back.touched)) & set(out.touched)
            return out.other.ref == back.other.ref or bool(is_the_same)
        if out.other or back.other:
            return False
        is_moved = back.action == "carried" or any(map(back.change_to, PLACES))
        is_as_much = edit.shed == -self.still_out
        return edit.is_a_players and (is_as_much or bool(things and (is_moved or edit.describes)))


class SheetHistory:
    """One character's changes. Give it all of them in order, and then ask about each roll."""

    def __init__(self) -> None:
        self.is_being_made = False  # from when it is added until a roll is first asked of it
        self._seqs: list[int] = []
        self._steps = defaultdict[str, list[Step]](list)
        self._lightenings: list[Lightening] = []
        self._has_an_award, self._levelled_at = False, datetime.min.replace(tzinfo=UTC)

    def add(self, edit: Edit) -> None:
        self._seqs.append(edit.seq)
        is_levelling = self._is_levelling(edit)
        for change in edit.event.changes:
            if (
                change.field in FIELDS
                or change.field in WORN
                or change.field.startswith(NAMED_ROLL)
            ):
                step = Step(edit, change, self._is_ordinary(edit, change, is_levelling))
                self._steps[change.field].append(step)
        if edit.shed > 0 and edit.is_a_players and edit.event.action not in IN_PLAIN_SIGHT:
            self._lightenings.append(Lightening(edit))
        elif (weight := -edit.shed) > 0:
            for out in reversed(self._lightenings):
                if weight and out.still_out and out.is_returned_by(edit):
                    out.returns.append((edit, back := min(weight, out.still_out)))
                    weight -= back

    def _is_levelling(self, edit: Edit) -> bool:
        """Whether they have just gone up the one level that a GM gave, or gave experience for."""
        if not edit.is_a_players and edit.event.change_to(EXPERIENCE):
            self._has_an_award = True
        if level := edit.event.change_to(LEVEL):
            is_earned = self._has_an_award and int(level.after) == int(level.before) + 1
            if edit.is_a_players and not is_earned:
                return False
            self._has_an_award, self._levelled_at = False, edit.event.at
        return edit.event.at - self._levelled_at <= SOON

    def _is_ordinary(self, edit: Edit, change: Change, is_levelling: bool) -> bool:
        fact, earlier = change.field, self._steps[change.field]
        if self.is_being_made:
            first = earlier[0].change if earlier else change
            own_save = edit.event.change_to(HISTORY_NAMES["has_own_save"])
            is_unset = first.before == UNSET.get(fact, "") or (fact == SAVE and own_save)
            if is_unset or (fact == SAVE and self._follows_ordinary(edit)):
                return True
        if fact in WORN:
            is_conjured = fact != ARMOR and edit.event.action in ("added", "imported")
            return not (edit.describes or is_conjured)
        is_new_roll = fact.startswith(NAMED_ROLL) and not (change.before or earlier)
        return is_new_roll or (
            is_levelling and (fact in (LEVEL, SAVE) or fact.startswith(NAMED_ROLL))
        )

    def _follows_ordinary(self, edit: Edit) -> bool:
        """Whether a save has only followed a class or level that was being filled in."""
        causes = (self._steps[name] for name in (LEVEL, HISTORY_NAMES["character_class"]))
        own = [steps[-1] for steps in causes if steps and steps[-1].edit is edit]
        return bool(own) and all(step.is_ordinary for step in own)

    def _is_soon(self, seq: int, at: datetime, edit: Edit) -> bool:
        between = bisect(self._seqs, edit.seq) - bisect(self._seqs, seq)
        return edit.event.at - at <= SOON or between <= FEW_CHANGES

    def _rewritten(self, fact: str, seq: int, at: datetime) -> Suspect | None:
        steps = self._steps[fact]
        place = bisect(steps, seq, key=lambda step: step.edit.seq)

        def is_theirs(step: Step) -> bool:
            edit = step.edit
            is_in_reach = edit.seq >= seq - REACH
            return is_in_reach and edit.is_a_players and edit.event.action not in IN_PLAIN_SIGHT

        if not (own := list(takewhile(is_theirs, reversed(steps[:place])))):  # latest first
            return None
        later = [s for s in steps[place:] if fact not in WORN or self._is_soon(seq, at, s.edit)]
        now, back_to = own[0].change.after, {step.change.after: step for step in reversed(later)}
        undone = [s.change.before for s in own if s.change.before in back_to.keys() - {now}]
        if undone:
            count = 1 + next(n for n, step in enumerate(own) if step.change.before == undone[-1])
        else:
            count = sum(1 for _ in takewhile(lambda step: not step.is_ordinary, own))
        if not count or (was := own[count - 1].change.before) == now:
            return None
        edits, back = [step.edit for step in reversed(own[:count])], back_to.get(was)
        following = later[0] if later else None
        return Suspect(fact, edits, was, now, taken_back_by=back and back.edit, following=following)

    def _lightened(self, seq: int, at: datetime) -> Iterator[Suspect]:
        lent, kept, backs = list[tuple[Edit, Decimal]](), list[tuple[Edit, Decimal]](), []
        for out in self._lightenings:
            if not seq - REACH <= out.edit.seq < seq:
                continue
            back = [
                (edit, weight)
                for edit, weight in out.returns
                if edit.seq > seq and (out.edit.describes or self._is_soon(seq, at, edit))
            ]
            if back:
                lent.append((out.edit, sum((weight for _, weight in back), ZERO)))
                backs.append(back[0][0])
            elif out.edit.describes and out.still_out:
                kept.append((out.edit, out.still_out))
        for found, back_by in ((kept, None), (lent, backs[0] if backs else None)):
            if found:
                edits, weights = zip(*found, strict=True)
                yield Suspect(LOAD, edits, weight=sum(weights, ZERO), taken_back_by=back_by)

    def suspects_at(self, seq: int, at: datetime) -> list[Suspect]:
        """For the roll in that entry, which was made at that time."""
        rewritten = (self._rewritten(fact, seq, at) for fact in list(self._steps))
        return [*self._lightened(seq, at), *filter(None, rewritten)]
