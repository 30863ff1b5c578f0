"""A page of entries as people tell it: by night, with a roll's steps or a run of edits as one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

from campaign.core.amounts import counted, grouped
from campaign.core.text import bidi_isolate, list_names, with_and
from campaign.log.changes import Change, listed
from campaign.sheets.events import GAINS, SheetChanged
from campaign.sheets.tracked_fields import is_tracked
from campaign.treasure.coins import COIN_NAMES
from farledge.history import nights
from jumps.rolls.events import Ended, Result, RollEvent, Voided
from jumps.rolls.timeline import TimelineEntry

MOST_THINGS_NAMED = 4


@dataclass
class RollSteps:
    """A roll from its request to its damage. A later void or correction is an item of its own."""

    entries: list[TimelineEntry] = field(default_factory=list)  # oldest first

    @property
    def lead(self) -> TimelineEntry:
        steps = [each for each in self.entries if not isinstance(each.event, SheetChanged)]
        return (steps or self.entries)[-1]

    @property
    def is_over(self) -> bool:
        return isinstance(self.lead.event, Result | Ended | Voided)

    @property
    def rulings(self) -> list[TimelineEntry]:
        return [e for e in self.entries if e.event.topic == "ruling" and e is not self.lead]


@dataclass
class Edits:
    """Changes to one sheet, with nothing but changes to other sheets between them."""

    entries: list[TimelineEntry] = field(default_factory=list)  # oldest first

    @property
    def lead(self) -> TimelineEntry:
        return self.entries[-1]

    @cached_property
    def sentence(self) -> str:
        edits = [each.event for each in self.entries if isinstance(each.event, SheetChanged)]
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


TimelineItem = RollSteps | Edits | Sealed


@dataclass(frozen=True)
class ItemsOfNight:
    title: str
    items: list[TimelineItem]

    @property
    def seq(self) -> int:
        return self.items[0].lead.seq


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
        verb = {1: "got", -1: "parted with"}.get(GAINS.get(edit.action, 0))
        if verb := edit.action if edit.action in ("used", "changed") else verb:
            things = (
                pile.name for pile in edit.named_piles if pile.name not in COIN_NAMES.values()
            )
            named.setdefault(verb, {}).update(dict.fromkeys(map(bidi_isolate, things)))
    for verb, found in named.items():
        if found:
            yield f"{verb} {list_names(found, most=MOST_THINGS_NAMED)}"


def _items(oldest_first: Sequence[TimelineEntry]) -> Iterator[TimelineItem]:
    """Groups entries into the timeline's items. Each is yielded as it begins, and may grow."""
    rolls, sheets = dict[str, RollSteps](), dict[tuple[str, str], Edits]()
    for entry in oldest_first:
        item: RollSteps | Edits
        match event := entry.event:
            case SheetChanged() if event.from_roll in rolls:
                item = rolls[event.from_roll]
            case SheetChanged() if not event.from_roll:
                item = sheets.setdefault((event.character.ref, nights.title_of(event)), Edits())
            case RollEvent():
                if event.roll_ref not in rolls or rolls[event.roll_ref].is_over:
                    rolls[event.roll_ref] = RollSteps()
                item = rolls[event.roll_ref]
            case _:
                item = RollSteps()
        if not item.entries:
            yield item
        item.entries.append(entry)
        if entry.sealed_after:
            yield Sealed(entry)
        if entry.sealed_after or not isinstance(item, Edits):
            sheets.clear()


def by_night(entries: Sequence[TimelineEntry], *, folded: bool = True) -> list[ItemsOfNight]:
    """Groups entries by night, newest first in and out. A roll is in the night of its result."""
    items = _items(entries[::-1]) if folded else (RollSteps([entry]) for entry in entries)
    in_order = sorted(items, key=lambda item: (item.lead.seq, isinstance(item, Sealed)))
    together = groupby(in_order[::-1], lambda item: nights.title_of(item.lead.event))
    return [ItemsOfNight(title, list(night)) for title, night in together]
