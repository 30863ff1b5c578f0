"""Starting a game night and renaming one. The format calls a night's name its label."""

from bisect import bisect_right, insort
from typing import Annotated

from pydantic import Field

from campaign.core.errors import require
from campaign.core.text import bidi_isolate
from campaign.core.value_types import NAME_LENGTH, RequiredText, Text
from campaign.log.events import Event, UnlessNone
from campaign.log.replay import Replay


class NightNames:
    """Each name holds from one entry until the next that has one. A blank goes by the date."""

    def __init__(self) -> None:
        self.starts, self._names = [1], {1: ""}

    def start_of(self, seq: int) -> int:
        return self.starts[bisect_right(self.starts, seq) - 1]

    def name_at(self, seq: int) -> str:
        return self._names[self.start_of(seq)]

    def name(self, start: int, name: str) -> None:
        if start not in self._names:
            insort(self.starts, start)
        self._names[start] = name

    def rename(self, renaming: "NightRenamed") -> None:
        if renaming.until:
            self.name(renaming.until, self.name_at(renaming.until))
        self.name(renaming.night, renaming.name)


class NightStarted(Event):
    kind = "campaign.labeled"
    topic = "rules"

    def sentence(self) -> str:
        if self.label:
            return f"{self.author} started the game night “{bidi_isolate(self.label)}”."
        return f"{self.author} started a game night with no name."

    def begin(self, replay: Replay) -> None:
        replay.state(NightNames).name(replay.seq, self.label)
        replay.campaign.label = self.label


class NightRenamed(Event):
    kind = "campaign.relabeled"
    topic = "rules"

    night: int  # its first entry
    until: Annotated[int | None, UnlessNone] = None  # the entry after a past day that had no name
    name: Annotated[RequiredText, Field(max_length=NAME_LENGTH)]
    was: Text = ""

    def sentence(self) -> str:
        name = bidi_isolate(self.name)
        if self.was:
            return f"{self.author} renamed the game night “{bidi_isolate(self.was)}” to “{name}”."
        return f"{self.author} named a game night “{name}”."

    def begin(self, replay: Replay) -> None:
        names, stop = replay.state(NightNames), replay.seq if self.until is None else self.until
        require(1 <= self.night < stop <= replay.seq, "It names no earlier night.")
        require(self.was == names.name_at(self.night), "It misstates the earlier name.")
        is_whole = names.start_of(self.night) == self.night and not self.until
        require(is_whole or not self.was, "It renames only part of a night.")
        names.rename(self)
        replay.campaign.label = names.name_at(replay.seq)
