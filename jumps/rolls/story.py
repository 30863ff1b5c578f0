"""The one account of a roll as it now stands. Every page, post and notice tells it from here."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import QuerySet, Subquery
from more_itertools import map_reduce

from campaign.core.amounts import counted
from campaign.log import visibility
from campaign.log.visibility import Viewer, event_for
from campaign.models import Campaign, Entry
from campaign.models.history import RESULT_TOPICS, Topic
from jumps.models import roll_models
from jumps.rolls.events import Result, RolledAtOnce, RollEvent
from jumps.sharing.posts import path_of

MOST_CORRECTIONS_TOLD = 3
SECOND_TRY = "It is a second try, in place of a voided roll."


@dataclass(frozen=True)
class RollStory:
    viewer: Viewer
    steps: list[Entry]  # any ruling, each result and any void, oldest first
    was_rolled_again: bool

    @cached_property
    def _results(self) -> list[Entry]:
        return [step for step in self.steps if step.topic in RESULT_TOPICS]

    @property
    def first(self) -> Entry:
        """The entry that made it. A correction changes a roll, and not its place in time."""
        return self._results[0]

    @property
    def latest(self) -> Entry:
        return self._results[-1]

    @property
    def at(self) -> datetime:
        return self.first.at

    @cached_property
    def result(self) -> Result:
        return event_for(self.viewer, self.latest, Result)

    @property
    def path(self) -> str:
        return path_of(self.latest, self.result)

    @property
    def is_void(self) -> bool:
        return self.steps[-1].topic == Topic.VOID

    @property
    def is_corrected(self) -> bool:
        return len(self._results) > 1

    @property
    def is_secret(self) -> bool:
        return not visibility.sees_behind(visibility.PLAYERS, self.first.seal)

    @property
    def is_blind(self) -> bool:
        return isinstance(self.result, RolledAtOnce) and self.result.is_blind

    def status_of(self, entry: Entry) -> str:
        """Whether one of its results "stands", was "corrected" later, or is "void"."""
        if self.is_void:
            return "void"
        return "stands" if entry.seq == self.latest.seq else "corrected"

    @property
    def statement(self) -> str:
        return self.result.statement()

    @property
    def as_it_was(self) -> str:
        """To follow its void."""
        return f"It was: {self.statement}"

    @property
    def tags(self) -> list[str]:
        """All that sets it apart from a plain roll, in a word or two each."""
        holds = {
            "second try": self.result.replaces,
            "ruled on": self.steps[0].topic == Topic.RULING,
            "typed dice": self.result.typed_by,
            "corrected": self.is_corrected,
        }
        return [tag for tag in holds if holds[tag]]

    def _remarks(self, but: Entry | None = None) -> list[str]:
        remarks, untold = [], self._results[1:-MOST_CORRECTIONS_TOLD]
        for step in self.steps:
            if step not in (self.first, but, *untold):
                remark = event_for(self.viewer, step, RollEvent).remark()
                is_earlier = but is not None and but != self.first and step.seq < but.seq
                remarks.append(f"Before that, {remark}" if is_earlier else remark)
            elif untold and step == untold[0]:
                remarks.append(f"Its page has {counted(len(untold), 'earlier correction')}.")
        return remarks + ["It was rolled again."] * self.was_rolled_again

    @property
    def remarks(self) -> list[str]:
        """What a GM ruled, corrected or voided, and why."""
        return self._remarks()

    def _manner(self, *, with_typist: bool) -> list[str]:
        typist = with_typist and self.result.typed_by
        typed = [f"{typist} typed the dice."] if typist else []
        return [SECOND_TRY] * bool(self.result.replaces) + typed

    @property
    def in_full(self) -> list[str]:
        """Sentences that say all that `tags` and `remarks` do, to follow the statement."""
        return self._manner(with_typist=True) + self.remarks

    def beyond(self, entry: Entry) -> list[str]:
        """What a post of one of its entries must add, since the entry does not say it."""
        if entry.topic == Topic.VOID:
            return [self.as_it_was]
        manner = self._manner(with_typist=not self.result.arithmetic)  # which names any typist
        now = [f"It now stands: {self.statement}"] if self.is_corrected and not self.is_void else []
        return manner + self._remarks(but=entry) + now


def _rolled_again(campaign: Campaign, viewer: Viewer, refs: list[str]) -> set[str]:
    found: set[str] = set()
    for model in roll_models() if refs else ():
        rolls: QuerySet[Any] = visibility.only_visible(viewer, model._default_manager.all())
        again = rolls.filter(replaces__campaign=campaign, replaces__ref__in=refs)
        found.update(again.values_list("replaces__ref", flat=True))
    return found


def stories_of(
    campaign: Campaign, viewer: Viewer, refs: Collection[str] | Subquery
) -> dict[str, RollStory]:
    """By ref, for those that have been rolled and that the viewer may see."""
    if not refs:
        return {}
    entries = campaign.entries.filter(roll_ref__in=refs).select_related("seal", "gap_seal")
    # Asked in this way, the database finds them by their rolls and not by their topics.
    entries = entries.exclude(topic__in=(Topic.REQUEST, Topic.SHEET, Topic.PROOF))
    seen = (entry for entry in entries if visibility.sees_behind(viewer, entry.seal))
    steps = sorted(seen, key=lambda step: step.seq)
    again = _rolled_again(campaign, viewer, [s.roll_ref for s in steps if s.topic == Topic.VOID])
    return {
        ref: RollStory(viewer, own, was_rolled_again=ref in again)
        for ref, own in map_reduce(steps, lambda step: step.roll_ref).items()
        if any(step.topic in RESULT_TOPICS for step in own)
    }


def story_of(campaign: Campaign, viewer: Viewer, ref: str) -> RollStory | None:
    return stories_of(campaign, viewer, [ref]).get(ref)


def stories_among(
    campaign: Campaign, viewer: Viewer, entries: Collection[Entry]
) -> dict[int, RollStory]:
    """The story of each result and void among these entries, by its number."""
    told = [entry for entry in entries if entry.topic in (*RESULT_TOPICS, Topic.VOID)]
    stories = stories_of(campaign, viewer, {entry.roll_ref for entry in told})
    return {entry.seq: stories[entry.roll_ref] for entry in told if entry.roll_ref in stories}
