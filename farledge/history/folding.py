"""A page of entries as people tell it: by night, and with one line for each thing that was done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import groupby, pairwise

from django.utils import timezone
from more_itertools import flatten

from campaign.core.amounts import counted, grouped
from campaign.core.text import bidi_isolate, list_names, with_and
from campaign.log.changes import Change, listed
from campaign.log.events import Event, is_one_action
from campaign.nights.lookups import Nights
from campaign.sheets.events import GAINS, LEAVING, SheetChanged, SheetCreated
from campaign.sheets.sentences import sentence_for_wounds
from campaign.sheets.tracked_fields import is_tracked
from campaign.treasure.coins import COIN_NAMES
from jumps.clock.events import ClockEvent, TurnsPassed
from jumps.dice.events import DiceRolled, RolledUp
from jumps.obstacles.events import FALL_DAMAGE, ObstacleMoved
from jumps.rolls.events import DiceCommitted, Ended, Result, RollEvent, Voided
from jumps.rolls.timeline import TimelineEntry

MOST_THINGS_NAMED = 4
VERBS = {
    **{action: "got" if gain > 0 else "parted with" for action, gain in GAINS.items()},
    **{action: action for action in ("used", "changed", "dropped", "stored")},
    **{"thrown": "threw", "laid": "left", "carried": "took up"},
}


@dataclass
class RollSteps:
    """A roll from its request to its damage, or a lone entry.

    A later void or correction is an item of its own, and the roll keeps its place.
    """

    entries: list[TimelineEntry] = field(default_factory=list)  # oldest first

    @property
    def lead(self) -> TimelineEntry:
        steps = [each for each in self.entries if not isinstance(each.event, SheetChanged)]
        return (steps or self.entries)[-1]

    @property
    def is_over(self) -> bool:
        return isinstance(self.lead.event, Result | Ended | Voided)

    @property
    def cause(self) -> TimelineEntry | None:
        """The drop that its dice were for."""
        first = self.entries[0]
        return first if isinstance(first.event, ObstacleMoved) and first is not self.lead else None

    @property
    def asides(self) -> list[str]:
        """What its lead does not say: the damage of a drop that had no dice, or gear left."""
        is_a_drop = isinstance(self.lead.event, ObstacleMoved)
        return [
            each.sentence
            for each in self.entries
            if isinstance(edit := each.event, SheetChanged) and each is not self.lead
            if is_a_drop or edit.action in LEAVING
        ]


@dataclass
class Run:
    """Entries that one sentence tells."""

    entries: list[TimelineEntry] = field(default_factory=list)  # oldest first

    @property
    def lead(self) -> TimelineEntry:
        return self.entries[-1]

    @property
    def secrecy(self) -> str:
        secret = sum(entry.is_secret for entry in self.entries)
        return ("secret" if secret == len(self.entries) else "partly secret") if secret else ""


class Action(Run):
    """The entries that one action made, for several characters."""

    @cached_property
    def sentence(self) -> str:
        events = [each.event for each in self.entries]
        return events[0].sentence_for_all(events)


@dataclass
class ClockSteps(Run):
    """What the clock did in one action, with its rolls and meals, or in a run of turns."""

    sealed_before: range = range(0)  # its first entries, if the reader cannot see them

    @property
    def sealed(self) -> list[int]:
        return [*self.sealed_before, *flatten(each.sealed_after for each in self.entries[:-1])]

    @property
    def first(self) -> tuple[int, ClockEvent]:
        """The oldest of the clock's own entries, and its number."""
        return next((e.seq, e.event) for e in self.entries if isinstance(e.event, ClockEvent))

    @cached_property
    def sentence(self) -> str:
        turns = [each.event for each in self.entries if isinstance(each.event, TurnsPassed)]
        return turns[0].sentence_for_all(turns) if turns else self.lead.sentence

    @property
    def asides(self) -> list[str]:
        """A fold must not hide that there are entries which the reader cannot see."""
        count = len(self.sealed)
        return [f"With {counted(count, 'sealed entry', 'sealed entries')}."] if count else []


class Edits(Run):
    """Changes to one sheet, with nothing but changes to other sheets between them."""

    is_one_sheet = True

    @cached_property
    def sentence(self) -> str:
        edits = [each.event for each in self.entries if isinstance(each.event, SheetChanged)]
        if wounds := sentence_for_wounds(edits):
            return wounds
        authors = with_and(list(dict.fromkeys(edit.author for edit in edits)))
        told = listed([*_net_changes(edits), *_things(edits)])
        opening = f"{authors} made {counted(len(edits), 'change')} to {edits[-1].character}"
        return f"{opening}: {told}." if told else f"{opening}."


@dataclass(frozen=True)
class Sealed:
    lead: TimelineEntry  # the one before them

    @property
    def seqs(self) -> range:
        return self.lead.sealed_after


TimelineItem = RollSteps | Action | ClockSteps | Edits | Sealed


@dataclass(frozen=True)
class ItemsOfNight:
    title: str
    day: date | None  # that its title gives, if it has no name
    items: list[TimelineItem]

    @property
    def seq(self) -> int:
        return self.items[0].lead.seq

    @cached_property
    def needs_dates(self) -> bool:
        return any(timezone.localdate(item.lead.event.at) != self.day for item in self.items)


def _net_changes(edits: Sequence[SheetChanged]) -> Iterator[str]:
    """Nothing that a roll depends on is lost in the fold, even if it was put back."""
    by_field: dict[str, list[Change]] = {}
    for change in (change for edit in edits for change in edit.changes if is_tracked(change.field)):
        by_field.setdefault(change.field, []).append(change)
    for name, changes in by_field.items():
        net = changes[0].model_copy(update={"after": changes[-1].after})
        if any(one.after != following.before for one, following in pairwise(changes)):
            yield f"{bidi_isolate(name)} changed"  # a filter has left some out
        elif len(changes) > 1 and net.before == net.after:
            yield f"{bidi_isolate(name)} ended as it began"
        else:
            yield str(net)


def _things(edits: Sequence[SheetChanged]) -> Iterator[str]:
    if gained := sum(edit.gained or 0 for edit in edits):
        yield f"{grouped(abs(gained))} gp {'richer' if gained > 0 else 'poorer'}"
    named: dict[str, dict[str, None]] = {}
    for edit in edits:
        if verb := VERBS.get(edit.action):
            things = (
                pile.name for pile in edit.named_piles if pile.name not in COIN_NAMES.values()
            )
            named.setdefault(verb, {}).update(dict.fromkeys(map(bidi_isolate, things)))
    for verb, found in named.items():
        if found:
            yield f"{verb} {list_names(found, most=MOST_THINGS_NAMED)}"


def _with_clock_steps(
    nights: Nights, newest_first: Sequence[TimelineEntry]
) -> list[TimelineEntry | ClockSteps]:
    """The entries, with those that the clock made gathered into its steps."""
    found: list[TimelineEntry | ClockSteps] = []
    for entry in newest_first:
        if found and isinstance(steps := found[-1], ClockSteps):
            seq, first = steps.first
            is_same_night = nights.key_of(entry.seq, entry.event.at) == nights.key_of(seq, first.at)
            if first.takes_in(entry.event, back=seq - entry.seq, as_a_run=is_same_night):
                steps.entries.insert(0, entry)
                continue
            others = first.span(seq).start - entry.seq - 1
            steps.sealed_before = entry.sealed_after[others:]
            entry = replace(entry, sealed_after=entry.sealed_after[:others])
        found.append(ClockSteps([entry]) if isinstance(entry.event, ClockEvent) else entry)
    return found


def _actions(oldest_first: Sequence[TimelineEntry]) -> list[list[TimelineEntry]]:
    """The entries, in runs that one action made. Only a hand-over comes to a sheet twice."""
    runs, changed = list[list[TimelineEntry]](), set[str]()
    for entry in oldest_first:
        event, last = entry.event, runs[-1][-1] if runs else None
        sheet = (
            {event.character.ref} if isinstance(event, SheetChanged) and not event.other else set()
        )
        if not last or last.sealed_after or sheet & changed or not is_one_action(last.event, event):
            runs.append([])
            changed.clear()
        runs[-1].append(entry)
        changed |= sheet
    return runs


def _follows(first: Event, event: Event) -> bool:
    """Whether it is the dice or damage of a drop, or the rolling up of a new character."""
    match first, event:
        case ObstacleMoved(place="bottom"), DiceCommitted():
            return first.fell and first.character == event.character
        case ObstacleMoved(place="bottom"), DiceRolled(replaces=""):
            return event.note == FALL_DAMAGE and first.character == event.character
        case ObstacleMoved(place="bottom"), SheetChanged(action="hurt"):
            is_there = event.obstacle is not None and event.obstacle.ref == first.obstacle.ref
            return is_there and first.character == event.character
    return isinstance(first, SheetCreated) and isinstance(event, RolledUp)


class _Folder:
    def __init__(self, nights: Nights) -> None:
        self.nights, self.items = nights, list[TimelineItem]()
        self.rolls, self.sheets = dict[str, RollSteps](), dict[object, Edits]()

    def _waiting_for(self, edit: SheetChanged) -> RollSteps | None:
        for steps in self.rolls.values():
            event = steps.lead.event
            if (
                not steps.is_over
                and isinstance(event, RollEvent)
                and event.character == edit.character
            ):
                return steps
        return None

    def _item_for(self, entry: TimelineEntry) -> RollSteps | Edits:
        event, last = entry.event, self.items[-1] if self.items else None
        if (
            isinstance(last, RollSteps)
            and not last.is_over
            and _follows(last.entries[0].event, event)
        ):
            return (
                self.rolls.setdefault(event.roll_ref, last)
                if isinstance(event, RollEvent)
                else last
            )
        match event:
            case SheetChanged() if event.from_roll:
                return self.rolls.get(event.from_roll) or RollSteps()
            case SheetChanged() if event.action in LEAVING:
                return self._waiting_for(event) or RollSteps()
            case SheetChanged() if event.action in ("bought", "sold"):
                return RollSteps()  # a fold would leave out its price
            case SheetChanged():
                night = self.nights.key_of(entry.seq, event.at)
                return self.sheets.setdefault((event.character.ref, night), Edits())
            case RollEvent():
                if event.roll_ref not in self.rolls or self.rolls[event.roll_ref].is_over:
                    self.rolls[event.roll_ref] = RollSteps()
                return self.rolls[event.roll_ref]
        return RollSteps()

    def add(self, run: list[TimelineEntry]) -> None:
        item = Action() if len(run) > 1 else self._item_for(run[0])
        is_new = not item.entries
        item.entries += run
        self.place(item, is_new=is_new)

    def place(self, item: RollSteps | Action | ClockSteps | Edits, *, is_new: bool = True) -> None:
        if is_new:
            self.items.append(item)
        if (last := item.entries[-1]).sealed_after:
            self.items.append(Sealed(last))
        if last.sealed_after or not isinstance(item, Edits):
            self.sheets.clear()


def by_night(
    nights: Nights, entries: Sequence[TimelineEntry], *, folded: bool = True
) -> list[ItemsOfNight]:
    """Groups entries by night, newest first in and out. A roll is in the night of its result."""
    folder = _Folder(nights)
    oldest_first = reversed(_with_clock_steps(nights, entries) if folded else [])
    for _, alike in groupby(oldest_first, type):
        some = list(alike)
        for run in _actions([each for each in some if isinstance(each, TimelineEntry)]):
            folder.add(run)
        for steps in (each for each in some if isinstance(each, ClockSteps)):
            folder.place(steps)
    items = folder.items if folded else [RollSteps([entry]) for entry in entries]
    in_order = sorted(items, key=lambda item: (item.lead.seq, isinstance(item, Sealed)))[::-1]
    found = []
    for (_, day), group in groupby(in_order, lambda i: nights.key_of(i.lead.seq, i.lead.event.at)):
        lead = (together := list(group))[0].lead
        found.append(ItemsOfNight(nights.title_of(lead.seq, lead.event.at), day, together))
    return found
