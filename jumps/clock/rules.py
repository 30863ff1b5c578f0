"""The clock as a value. Services and the verifier move it with the same methods."""

from collections.abc import Collection, Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from campaign.core.amounts import counted
from campaign.core.errors import Refused, Stale, require
from campaign.core.text import bidi_isolate, with_and
from campaign.core.value_types import Count, Name, Ref, between

Light = Literal["torch", "lantern", "candle"]

BURNS_FOR: dict[Light, int] = {"torch": 6, "lantern": 24, "candle": 6}
MINUTES_A_TURN = 10
FEET_A_TURN, MILES_A_DAY = 10, 2  # for each point of move
TURNS_BETWEEN_RESTS = 5
MOST_TURNS = 24 * 60 // MINUTES_A_TURN
MOST_DAYS = 100  # a rest is one roll, of a die for each day
MOST_TIMERS = 100  # lights included; a GM's hidden ones are counted apart
MOST_ALERTS = 5

Turns = Annotated[Count, between(1, MOST_TURNS)]
TurnCount = Annotated[int, Field(ge=1, le=MOST_TURNS)]  # as stored, and not as typed
Days = Annotated[Count, between(1, MOST_DAYS)]
Every = Annotated[Count, between(0, MOST_TURNS)]
InSix = Annotated[Count, between(1, 6)]


class Value(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Time(Value):
    day: PositiveInt = 1
    turn: NonNegativeInt = 0
    since_rest: NonNegativeInt = 0

    def __str__(self) -> str:
        return f"day {self.day:,}, turn {self.turn:,}"

    @property
    def is_rest_due(self) -> bool:
        return self.since_rest >= TURNS_BETWEEN_RESTS


class Timer(Value):
    """A light, which has a bearer, or anything else that lasts for some turns."""

    ref: Ref
    label: Name
    turns_left: TurnCount
    light: Light | None = None
    bearer: Ref | None = None
    lantern: Ref | None = None  # the item, which may have changed hands since
    is_put_out: bool = False
    set_by: Ref | None = None  # a member, unless it is a light
    is_hidden: bool = False

    @model_validator(mode="after")
    def _is_a_light_or_not(self) -> Self:
        require(bool(self.light) == bool(self.bearer), "Only a light has a bearer, and it must.")
        require(not (self.light and self.is_hidden), "A light cannot be hidden.")
        return self

    def __str__(self) -> str:
        return self.light or bidi_isolate(self.label)

    @property
    def is_burning(self) -> bool:
        return self.light is not None and not self.is_put_out

    @property
    def is_about_to_go_out(self) -> bool:
        return self.is_burning and self.turns_left == 1


Timers = Annotated[tuple[Timer, ...], Field(max_length=2 * MOST_TIMERS)]


def _in_order(timers: Iterable[Timer]) -> tuple[Timer, ...]:
    return tuple(sorted(timers, key=lambda timer: (timer.turns_left, timer.ref)))


def _in_the_open(timers: Iterable[Timer]) -> tuple[Timer, ...]:
    return tuple(timer for timer in timers if not timer.is_hidden)


def length_of(turns: int, days: int) -> str:
    return counted(days, "day") if days else counted(turns, "turn")


class Step(Value):
    """The latest move of the clock, with what is needed to take it back."""

    was: Time
    turns: NonNegativeInt = 0
    days: NonNegativeInt = 0
    ran: Timers = ()  # those that it ran down, as they were before

    def __str__(self) -> str:
        return length_of(self.turns, self.days)

    def after(self, timer: Timer) -> Timer | None:
        left = 0 if self.days else timer.turns_left - self.turns
        return timer.but(turns_left=left) if left > 0 else None

    @property
    def ran_out(self) -> list[Timer]:
        return [timer for timer in self.ran if not self.after(timer)]


class Clock(Value):
    time: Time = Time()
    timers: Timers = ()  # the shortest first
    step: Step | None = None

    @model_validator(mode="after")
    def _hides_no_open_timer(self) -> Self:
        timers = (*self.timers, *(self.step.ran if self.step else ()))
        hidden = {timer.ref for timer in timers if timer.is_hidden}
        require(hidden.isdisjoint(t.ref for t in _in_the_open(timers)), "Two timers share a ref.")
        return self

    def timer(self, ref: str) -> Timer | None:
        return next((timer for timer in self.timers if timer.ref == ref), None)

    def without(self, ref: str) -> Self:
        return self.but(timers=tuple(timer for timer in self.timers if timer.ref != ref))

    def with_timer(self, timer: Timer) -> Self:
        """Adds it, or replaces the one with its ref."""
        others = self.without(timer.ref).timers
        is_full = sum(each.is_hidden == timer.is_hidden for each in others) >= MOST_TIMERS
        if is_full:
            raise Refused(f"There can be at most {MOST_TIMERS} lights and timers at once.")
        return self.but(timers=_in_order([*others, timer]))

    def _after(self, step: Step, time: Time) -> Self:
        untouched = (timer for timer in self.timers if timer not in step.ran)
        left = filter(None, map(step.after, step.ran))
        return self.but(time=time, timers=_in_order([*untouched, *left]), step=step)

    def after_turns(self, turns: int, *, rest: bool, paused: Collection[str] = ()) -> Self:
        """`paused` are the refs of lights whose bearers are not here."""
        ran = tuple(t for t in self.timers if not (t.is_put_out or t.ref in paused))
        since_rest = 0 if rest else self.time.since_rest + turns
        time = self.time.but(turn=self.time.turn + turns, since_rest=since_rest)
        return self._after(Step(was=self.time, turns=turns, ran=ran), time)

    def after_days(self, days: int) -> Self:
        step = Step(was=self.time, days=days, ran=self.timers)
        return self._after(step, Time(day=self.time.day + days))

    def taken_back(self) -> Self:
        """As it was before the latest step, but for any timer that has been started since."""
        if not (step := self.step):
            raise Stale("There is no step to take back. Only the latest can be, and only once.")
        ran = {timer.ref for timer in step.ran}
        untouched = [timer for timer in self.timers if timer.ref not in ran]
        filled = {timer.lantern for timer in untouched if timer.lantern}
        for timer in step.ran:
            after = step.after(timer)
            is_refilled = not after and timer.lantern in filled
            if is_refilled or self.timer(timer.ref) != after:
                what = f"A {timer}" if timer.light else f"The timer “{timer}”"
                raise Stale(f"{what} has changed since that step, so it cannot be taken back.")
        clock = self.but(time=step.was, timers=tuple(untouched), step=None)
        for timer in step.ran:
            clock = clock.with_timer(timer)
        return clock

    @property
    def as_recorded(self) -> "Clock":
        """All that the history knows of it."""
        step = self.step and self.step.but(ran=_in_the_open(self.step.ran))
        return Clock(time=self.time, timers=_in_the_open(self.timers), step=step)


class Wandering(Value):
    every: Every = 2  # turns, or 0 for never
    in_six: InSix = 1

    def due(self, after: int, turns: int) -> list[int]:
        """Which of the turns that follow `after` have a check."""
        coming = range(after + 1, after + turns + 1)
        return [turn for turn in coming if self.every and turn % self.every == 0]


class Alert(Value):
    """What a step has to tell the GMs alone. It waits until one has seen it."""

    seq: PositiveInt  # the step's entry
    time: Time
    check: Ref | None = None  # the wandering check that came up
    timers: Annotated[tuple[Name, ...], Field(max_length=MOST_TIMERS)] = ()  # hidden, and over

    @property
    def timers_in_words(self) -> str:
        return with_and([f"“{bidi_isolate(label)}”" for label in self.timers])


class TableClock(Clock):
    """As a campaign keeps it, with what the history does not record."""

    is_shown: bool = False
    wandering: Wandering = Wandering()
    alerts: Annotated[tuple[Alert, ...], Field(max_length=MOST_ALERTS)] = ()  # the oldest first
    moved_at: NonNegativeInt = 0  # the entry of the latest step, or of its taking back

    def with_alerts(self, alerts: Iterable[Alert]) -> Self:
        telling = [alert for alert in alerts if alert.check or alert.timers]
        return self.but(alerts=tuple(telling[-MOST_ALERTS:]))

    @property
    def data(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)
