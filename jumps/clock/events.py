"""The events of the clock, and the verifier's checks of them."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Self

from more_itertools import partition
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from campaign.core.amounts import counted
from campaign.core.errors import require
from campaign.core.text import bidi_isolate, list_names
from campaign.core.value_types import Ref, RequiredText
from campaign.log.events import NOTABLE, Event, Mention, Topic, UnlessEmpty
from campaign.log.replay import Replay
from campaign.log.state import CampaignState
from jumps.clock.rules import (
    BURNS_FOR,
    MOST_DAYS,
    Clock,
    Light,
    Step,
    Time,
    Timer,
    TurnCount,
    length_of,
)
from jumps.dice.events import DiceRolled, DiceVoided
from jumps.proof.faces import DiceSource

WANDERING_CHECK = "wandering check"


@dataclass
class ClockSoFar:
    clock: Clock = field(default_factory=Clock)
    last_entry: int = 0
    moved_at: int = 0


class ClockEvent(Event):
    """It comes after the rolls and changes to sheets that the same action made."""

    topic: ClassVar[Topic] = "clock"

    made: Annotated[NonNegativeInt, UnlessEmpty] = 0  # how many entries those are

    def span(self, seq: int) -> range:
        """The whole action's entries, given the number of this one."""
        return range(seq - self.made, seq + 1)

    def takes_in(self, earlier: Event, *, back: int, as_a_run: bool = True) -> bool:
        """Whether one line tells both it and the entry so far `back`."""
        is_a_run = as_a_run and isinstance(self, TurnsPassed) and isinstance(earlier, TurnsPassed)
        return back <= self.made or (is_a_run and back == self.made + 1)

    @abstractmethod
    def moved(self, clock: Clock, replay: Replay) -> Clock:
        """The clock after it, once it is known to fit the clock before."""

    def check(self, replay: Replay) -> None:
        require(replay.start, "It is in format 3, but no starting state came before it.")
        so_far = replay.state(ClockSoFar)
        is_its_own = self.span(replay.seq).start > max(so_far.last_entry, replay.start.stop - 1)
        require(is_its_own, "It claims entries that came before it began.")
        for character in self.other_characters:
            replay.campaign.named_character(character)
        so_far.clock, so_far.last_entry = self.moved(so_far.clock, replay), replay.seq


class LightEvent(ClockEvent):
    timer: Ref
    character: Mention
    light: Light
    lantern: Annotated[Ref | None, UnlessEmpty] = None  # the item
    turns: TurnCount  # that it has left
    is_own: Annotated[bool, UnlessEmpty] = False  # whether `by` plays the character

    @property
    def on_behalf(self) -> str:
        return "" if self.is_own else f" (by {self.author})"

    @property
    def as_timer(self) -> Timer:
        return Timer(
            ref=self.timer,
            label=self.light.capitalize(),
            turns_left=self.turns,
            light=self.light,
            bearer=self.character.ref,
            lantern=self.lantern,
            is_put_out=isinstance(self, LightPutOut),
        )

    def is_about(self, timer: Timer) -> bool:
        """Only a lantern passes from hand to hand."""
        is_theirs = timer.bearer == self.character.ref or self.light == "lantern"
        return timer.light == self.light and is_theirs

    def check_author(self, campaign: CampaignState) -> None:
        is_allowed = campaign.may_act_for(self.by, self.character.ref)
        require(is_allowed, "It was done by neither the character's player nor a GM.")
        owner = campaign.named_character(self.character).owner
        require(self.is_own == self.is_by(owner), "It misstates whose character it is.")


class LightLit(LightEvent):
    """With `made`, the entry before it used the torch, candle or flask."""

    kind = "light.lit"

    def sentence(self) -> str:
        fueled = "refilled" if self.turns > BURNS_FOR[self.light] else "lit"
        verb = fueled if self.made else "relit"
        left = counted(self.turns, "turn")
        return f"{self.character} {verb} a {self.light}{self.on_behalf}, for {left}."

    def moved(self, clock: Clock, replay: Replay) -> Clock:
        was, fuel = clock.timer(self.timer), replay.campaign.last_change
        is_fueled = fuel is not None and (fuel.seq, fuel.action) == (replay.seq - 1, "used")
        require(not self.made or (self.made == 1 and is_fueled), "Nothing was used to light it.")
        is_same = not was or (self.is_about(was) and (self.light == "lantern" or not self.made))
        require(is_same, "It is not the light that it names.")
        turns = (was.turns_left if was else 0) + BURNS_FOR[self.light] * self.made
        require(self.turns == turns, "It misstates how long the light will last.")
        return clock.with_timer(self.as_timer)


class LightPutOut(LightEvent):
    kind = "light.put_out"

    def sentence(self) -> str:
        left = counted(self.turns, "turn")
        return f"{self.character} put out a {self.light}{self.on_behalf}, with {left} left."

    def moved(self, clock: Clock, replay: Replay) -> Clock:
        was = clock.timer(self.timer)
        was_burning = was and was.is_burning and self.is_about(was) and was.turns_left == self.turns
        require(was_burning and not self.made, "No such light was burning.")
        return clock.with_timer(self.as_timer)


class TimerEvent(ClockEvent):
    timer: Ref
    name: RequiredText
    turns: TurnCount  # that it has left

    def check_author(self, campaign: CampaignState) -> None:
        campaign.member(self.by)


class TimerSet(TimerEvent):
    kind = "timer.set"

    def sentence(self) -> str:
        turns = counted(self.turns, "turn")
        return f"{self.author} set a timer for “{bidi_isolate(self.name)}”: {turns}."

    def moved(self, clock: Clock, replay: Replay) -> Clock:
        assert self.by
        require(not (clock.timer(self.timer) or self.made), "This timer was set before.")
        timer = Timer(ref=self.timer, label=self.name, turns_left=self.turns, set_by=self.by.ref)
        return clock.with_timer(timer)


class TimerEnded(TimerEvent):
    kind = "timer.ended"

    def sentence(self) -> str:
        left = counted(self.turns, "turn")
        return f"{self.author} ended the timer for “{bidi_isolate(self.name)}”, with {left} left."

    def moved(self, clock: Clock, replay: Replay) -> Clock:
        was = clock.timer(self.timer)
        is_same = was and (was.light, was.label, was.turns_left) == (None, self.name, self.turns)
        require(is_same and not self.made, "No such timer was running.")
        assert was
        if not self.is_by(was.set_by):
            replay.campaign.require_gm(self.by)
        return clock.without(self.timer)


class NamedTimer(BaseModel):
    timer: Ref
    name: RequiredText
    character: Annotated[Mention | None, UnlessEmpty] = None  # if it is a light

    def __str__(self) -> str:
        name = bidi_isolate(self.name)
        return f"{self.character}'s {name.lower()}" if self.character else f"“{name}”"


class Moved(ClockEvent):
    """A step, or the taking back of one."""

    is_news = True  # if it is notable

    day: PositiveInt
    turn: NonNegativeInt
    # The open timers that the step ended.
    ran_out: Annotated[tuple[NamedTimer, ...], UnlessEmpty] = ()

    @property
    def time(self) -> Time:
        return Time(day=self.day, turn=self.turn)

    @property
    def is_notable(self) -> bool:
        return bool(self.ran_out)

    @property
    def news(self) -> str:
        """What makes it notable, in sentences."""
        return _ran_out(self.ran_out)

    @property
    def other_characters(self) -> Sequence[Mention]:
        return [each.character for each in self.ran_out if each.character]

    def filters(self) -> dict[str, str]:
        return super().filters() | {"outcome": NOTABLE if self.is_notable else ""}

    def checked(self, replay: Replay, clock: Clock, step: Step | None) -> Clock:
        """The clock after it, once this is known to say what that step did."""
        assert step
        is_right = (clock.time.day, clock.time.turn) == (self.day, self.turn)
        require(is_right, "Its time does not follow from the time before.")
        # A lantern is told of with whoever had it by then.
        told = [(t.timer, t.name, bool(t.character)) for t in self.ran_out]
        ended = [(timer.ref, timer.label, bool(timer.bearer)) for timer in step.ran_out]
        require(told == ended, "It misstates what ran out.")
        replay.state(ClockSoFar).moved_at = replay.seq
        return clock


def _names(timers: Iterable[NamedTimer]) -> str:
    counts = Counter(map(str, timers))
    return list_names(
        name if count == 1 else f"{name} (×{count})" for name, count in counts.items()
    )


def _ran_out(timers: Sequence[NamedTimer]) -> str:
    others, lights = map(_names, partition(lambda timer: timer.character, timers))
    return _sentences(lights and f"{lights} went out.", others and f"{others} ran out.")


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


class Stepped(Moved):
    rest: Annotated[bool, UnlessEmpty] = False


class TurnsPassed(Stepped):
    kind = "clock.turns"

    turns: TurnCount
    # The refs of the lights that kept their turns, since their bearers were not here.
    paused: Annotated[tuple[Ref, ...], UnlessEmpty] = ()

    def sentence(self) -> str:
        return self.sentence_for_all([self])

    def sentence_for_all(self, events: Sequence[Self]) -> str:
        authors = list_names(dict.fromkeys(event.author for event in events))
        turns, resting = sum(e.turns for e in events), sum(e.turns for e in events if e.rest)
        rest = " of rest" if resting == turns else f", {resting:,} of them resting" * bool(resting)
        passed = (
            f"{authors} advanced the clock by {counted(turns, 'turn')}{rest}, to {events[-1].time}."
        )
        return _sentences(passed, _ran_out([timer for e in events for timer in e.ran_out]))

    def moved(self, clock: Clock, replay: Replay) -> Clock:
        after = clock.after_turns(self.turns, rest=self.rest, paused=self.paused)
        return self.checked(replay, after, after.step)


class DaysPassed(Stepped):
    kind = "clock.days"

    days: Annotated[int, Field(ge=1, le=MOST_DAYS)]
    eaten: Annotated[dict[Ref, PositiveInt], UnlessEmpty] = {}  # meals, by the ref of each item
    hungry: Annotated[tuple[Mention, ...], UnlessEmpty] = ()

    def sentence(self) -> str:
        rest = " of rest" * self.rest
        passed = f"{self.author} advanced the clock by {counted(self.days, 'day')}{rest}"
        meals = f"The party ate {counted(sum(self.eaten.values()), 'meal')}." * bool(self.eaten)
        return _sentences(f"{passed}, to day {self.day:,}.", meals, self.news)

    @property
    def is_notable(self) -> bool:
        return bool(self.ran_out or self.hungry)

    @property
    def news(self) -> str:
        ended, hungry = _names(self.ran_out), list_names(self.hungry)
        return _sentences(
            ended and f"The new day ended {ended}.", hungry and f"{hungry} went hungry."
        )

    @property
    def other_characters(self) -> Sequence[Mention]:
        return [*super().other_characters, *self.hungry]

    def moved(self, clock: Clock, replay: Replay) -> Clock:
        after = clock.after_days(self.days)
        return self.checked(replay, after, after.step)


class TakenBack(Moved):
    kind = "clock.taken_back"

    step: PositiveInt  # its entry
    turns: Annotated[NonNegativeInt, UnlessEmpty] = 0
    days: Annotated[NonNegativeInt, UnlessEmpty] = 0
    was_notable: Annotated[bool, UnlessEmpty] = False

    def sentence(self) -> str:
        taken = f"{self.author} took back {length_of(self.turns, self.days)}, to {self.time}."
        verb = "is" if len(self.ran_out) == 1 else "are"
        return _sentences(taken, f"{_names(self.ran_out)} {verb} back." * bool(self.ran_out))

    @property
    def is_notable(self) -> bool:
        return self.was_notable

    @property
    def news(self) -> str:
        return self.sentence()

    def moved(self, clock: Clock, replay: Replay) -> Clock:
        is_latest = self.step == replay.state(ClockSoFar).moved_at
        is_as_long = clock.step and (clock.step.turns, clock.step.days) == (self.turns, self.days)
        require(is_latest and is_as_long, "It is not the latest step.")
        return self.checked(replay, clock.taken_back(), clock.step)


class WanderingRolled(DiceRolled):
    """Dice like any others, but no news, so that the feed and Discord leave them out."""

    kind = "wandering.rolled"
    is_news = False

    @property
    def attempt(self) -> str:
        return f"{WANDERING_CHECK} (“{bidi_isolate(self.note)}”)"

    @property
    def title(self) -> str:
        return self.attempt

    @property
    def headline(self) -> str:
        return f"{'It came up' if self.success else 'Nothing'}, with {self.total}"

    def check_result(self, replay: Replay, dice: DiceSource | None) -> None:
        require(replay.is_secret and not self.character, "It is not a GM's own secret roll.")
        super().check_result(replay, dice)


class WanderingVoided(DiceVoided):
    kind = "wandering.voided"
    is_news = False

    @property
    def attempt(self) -> str:
        return WANDERING_CHECK
