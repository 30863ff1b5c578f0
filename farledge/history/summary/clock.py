"""What a summary says of the clock: how much time passed, and what the party used."""

from collections import Counter
from collections.abc import Iterator, Sequence

from campaign.core.amounts import counted
from campaign.core.text import list_names, with_and
from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Campaign
from campaign.models.history import Topic
from farledge.history.summary.wording import Line, of_kind
from jumps.clock.events import DaysPassed, LightLit, Stepped, TakenBack, TurnsPassed
from jumps.clock.rules import MINUTES_A_TURN
from jumps.rolls.timeline import TimelineEntry

FUEL = {
    "torch": ("torch", "torches"),
    "candle": ("candle", "candles"),
    "lantern": ("flask of oil", "flasks of oil"),
}


def less_taken_back(campaign: Campaign, entries: Sequence[TimelineEntry]) -> list[TimelineEntry]:
    """Without the entries of a step that was taken back, even later, or of taking it back."""
    steps, undoings, undone = of_kind(Stepped, entries), of_kind(TakenBack, entries), set[int]()
    later = campaign.entries.filter(topic=Topic.CLOCK, kind=TakenBack.kind).order_by("seq")
    if steps and (entry := later.filter(seq__gt=max(steps)).first()):
        undoings[entry.seq] = event_for(PLAYERS, entry, TakenBack)
    for seq, undoing in undoings.items():
        undone.update(undoing.span(seq))
        if step := steps.get(undoing.step):
            undone.update(step.span(undoing.step))
    return [entry for entry in entries if entry.seq not in undone]


def _some(*counts: tuple[int, str] | tuple[int, str, str]) -> str:
    return with_and([counted(*each) for each in counts if each[0]])


def time_out(entries: Sequence[TimelineEntry]) -> Iterator[Line]:
    by_turns, by_days = of_kind(TurnsPassed, entries), of_kind(DaysPassed, entries)
    turns, days = sum(e.turns for e in by_turns.values()), sum(e.days for e in by_days.values())
    if turns or days:
        hours, minutes = divmod(turns * MINUTES_A_TURN, 60)
        hourly = f"{counted(turns, 'turn')} ({_some((hours, 'hour'), (minutes, 'minute'))})"
        spans = (span for count, span in ((days, counted(days, "day")), (turns, hourly)) if count)
        told = f"{' and '.join(spans)} passed."
        yield Line(told, [*by_turns, *by_days])
    lit = {seq: event.light for seq, event in of_kind(LightLit, entries).items() if event.made}
    meals = {seq: sum(event.eaten.values()) for seq, event in by_days.items() if event.eaten}
    fuel = ((count, *FUEL[light]) for light, count in Counter(lit.values()).items())
    if used := _some(*fuel, (sum(meals.values()), "day's rations", "days' rations")):
        yield Line(f"The party used {used}.", [*lit, *meals])
    if hungry := {who.ref: who for event in by_days.values() for who in event.hungry}:
        seqs = [seq for seq, event in by_days.items() if event.hungry]
        yield Line(f"{list_names(hungry.values())} went hungry.", seqs)
