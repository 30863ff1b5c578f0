"""Things that a player made lighter or magic."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from campaign.core.amounts import ZERO
from campaign.core.text import name_key
from campaign.log.changes import Change, as_text
from campaign.sheets.sheet import SheetItem
from campaign.sheets.tracked_fields import HISTORY_NAMES, item_field
from farledge.history.audit.suspects import SOON, Edit, Step, Suspect, rewritten

# What a jump reads of an item, and how to read each back from the history's text.
READERS: dict[str, Callable[[str], Any]] = {
    "weight": Decimal,
    "kind": str,
    "armor": lambda text: text or None,
    "jump_bonus": Decimal,
    "leaping": lambda text: text == as_text(True),
    "weightless_contents": lambda text: text == as_text(True),
}
MAGIC = ("jump_bonus", "leaping", "weightless_contents")
QUALITIES = {item_field(name): name for name in READERS}


@dataclass
class Thing:
    names: list[tuple[int, str]]  # each from an entry on
    steps: defaultdict[str, list[Step]] = field(default_factory=lambda: defaultdict(list))
    removals: list[Edit] = field(default_factory=list)

    def note(self, edit: Edit, quality: str, was: object, now: object, is_ordinary: bool) -> None:
        change = Change(field=item_field(quality), before=as_text(was), after=as_text(now))
        self.steps[quality].append(Step(edit, change, is_ordinary))

    def weight_if_retyped(self, edit: Edit) -> Decimal:
        """What each weighed when it was removed, if that was only just before. Otherwise 0."""
        gone = self.removals[-1] if self.removals else None
        if not gone or gone.event.contents or edit.event.at - gone.event.at > SOON:
            return ZERO
        return round(gone.shed / max(gone.event.quantity, 1), 4)


class Things:
    """One character's. They go by name, as they do in the sheet that a jump records."""

    def __init__(self) -> None:
        self._all, self._by_name = list[Thing](), dict[str, Thing]()
        self._typed_in: dict[str, Edit] = {}  # what the player has added since their last roll

    def note_roll(self) -> None:
        self._typed_in.clear()

    def _is_new(self, name: str, edit: Edit, is_being_made: bool) -> bool:
        """If so, they could as well have typed it this way in the first place."""
        adding = self._typed_in.get(name_key(name))
        return adding is not None and (is_being_made or edit.event.at - adding.event.at <= SOON)

    def _called(self, name: str) -> Thing:
        if (key := name_key(name)) not in self._by_name:
            self._by_name[key] = Thing([(0, name)])
            self._all.append(self._by_name[key])
        return self._by_name[key]

    def add(self, edit: Edit, is_being_made: bool) -> None:
        event = edit.event
        if event.action == "changed":
            self._change(edit, is_being_made)
        elif event.action == "removed" and edit.is_a_players and not event.piles:
            self._called(event.item).removals.append(edit)
        elif event.action in ("added", "imported") and event.update:
            # A file's entry does not say what its items were, but only what they now give.
            worn = (event.change_to(HISTORY_NAMES[name]) for name in ("jump_bonus", "leaping"))
            could_be_any = event.action == "imported" and any(worn)
            for row in event.update.items:
                if row.ref not in event.touched or could_be_any:
                    self._gain(edit, row.value().item, is_being_made)

    def _change(self, edit: Edit, is_being_made: bool) -> None:
        event = edit.event
        if renaming := event.change_to("item name"):
            self._called(renaming.before).names.append((edit.seq, event.item))
            self._by_name[name_key(event.item)] = self._by_name.pop(name_key(renaming.before))
        for change in event.changes:
            if quality := QUALITIES.get(change.field):
                is_new = self._is_new(event.item, edit, is_being_made)
                is_ordinary = is_new and (is_being_made or quality not in MAGIC)
                thing = self._called(event.item)
                thing.note(edit, quality, change.before, change.after, is_ordinary)

    def _gain(self, edit: Edit, item: SheetItem, is_being_made: bool) -> None:
        thing, plain = self._called(item.name), SheetItem(item.name)
        for quality in MAGIC:
            if now := getattr(item, quality):
                thing.note(edit, quality, getattr(plain, quality), now, is_being_made)
        if (weight := thing.weight_if_retyped(edit)) > item.weight:
            is_ordinary = self._is_new(item.name, edit, is_being_made)
            thing.note(edit, "weight", weight, item.weight, is_ordinary)
        elif edit.is_a_players:
            self._typed_in[name_key(item.name)] = edit

    def suspects_at(self, seq: int, is_soon: Callable[[Edit], bool]) -> Iterator[Suspect]:
        for thing in self._all:
            for quality, steps in thing.steps.items():
                if suspect := rewritten(steps, seq):
                    name = [name for since, name in thing.names if since < seq][-1]
                    gone = (e for e in thing.removals if quality in MAGIC and e.seq > seq)
                    back = suspect.taken_back_by or next(filter(is_soon, gone), None)
                    yield replace(suspect, thing=name, taken_back_by=back)


def as_they_were(items: Sequence[SheetItem], undone: Sequence[Suspect]) -> tuple[SheetItem, ...]:
    """A change to a thing that is no longer there, or no longer so, undoes nothing."""

    def as_it_was(item: SheetItem) -> SheetItem:
        was = {
            quality: READERS[quality](each.was)
            for each in undone
            if name_key(each.thing) == name_key(item.name)
            and as_text(getattr(item, quality := QUALITIES[each.fact])) == each.now
        }
        return replace(item, **was, contents=as_they_were(item.contents, undone))

    return tuple(map(as_it_was, items) if undone else items)
