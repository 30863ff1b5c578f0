"""What a summary says of the rolls: the crossings, and the few others that are worth telling."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from campaign.core.amounts import plain
from campaign.core.text import bidi_isolate, capitalized, list_names
from campaign.log.events import Mention
from farledge.history.summary.wording import Deed, Line, joined, of_kind, together
from jumps.dice.events import DiceRolled
from jumps.jump.events import JumpRolled
from jumps.obstacles.events import ObstacleMade, ObstacleMoved
from jumps.rolls.events import Result
from jumps.rolls.timeline import TimelineEntry
from jumps.rules.odds import percent

LONG_ODDS = Fraction(1, 4)
MOST_DEEDS = 4  # of one character at one obstacle


def _tags(entry: TimelineEntry, *more: str) -> str:
    tags = [*more, *(entry.story.tags if entry.story else ())]
    return f" ({', '.join(tags)})" if tags else ""


def _deed(entry: TimelineEntry) -> str:
    if isinstance(event := entry.event, ObstacleMoved):
        how = f" (“{bidi_isolate(event.how)}”)" if event.how else ""
        return f"{'dropped' if event.fell else 'went'} to {event.destination}{how}"
    assert isinstance(event, JumpRolled)
    words = event.deed
    words += f" carrying {event.passenger}" if event.passenger else ""
    return words + _tags(entry, *["the rope held"] * (event.roped and event.outcome == "fell"))


def crossings(entries: Sequence[TimelineEntry]) -> Iterator[Line]:
    places: dict[str, tuple[Mention, int]] = {}
    steps = defaultdict[str, dict[str, tuple[Mention, list[TimelineEntry]]]](dict)
    for entry in entries:
        event = entry.event
        if isinstance(event, ObstacleMade | JumpRolled | ObstacleMoved) and event.obstacle:
            places[event.obstacle.ref] = event.obstacle, entry.seq
            if not isinstance(event, ObstacleMade):
                who, there = event.character, steps[event.obstacle.ref]
                there.setdefault(who.ref, (who, []))[1].append(entry)
    for ref, (obstacle, seq) in places.items():
        deeds = [
            Deed(who, ", then ".join(map(_deed, own[-MOST_DEEDS:])), [each.seq for each in own])
            for who, own in steps[ref].values()
        ]
        yield (
            joined(f"{obstacle}:", together(deeds))
            if deeds
            else Line(f"{obstacle} lay ahead.", [seq])
        )


def _remark(result: Result) -> str:
    """What makes it worth telling, if anything does."""
    if luck := result.luck():
        chance = luck[0] if luck[1] else 1 - luck[0]
        if chance <= LONG_ODDS:
            return f" The chance of that was {percent(chance)}."
    match result.rolled_dice():
        case [(sides, face)] if sides >= 20 and face in (1, sides):
            return f" That was a natural {face}."
    if isinstance(result, DiceRolled) and result.outcome and result.thrown[0].natural:
        return f" That was a natural {result.thrown[0].natural}."
    return ""


def _answer(entry: TimelineEntry, answer: DiceRolled) -> Deed:
    words = {"success": "succeeded", "failure": "failed"}.get(answer.outcome)
    words = words or f"rolled {', '.join(str(each.total) for each in answer.thrown) or 'blind'}"
    return Deed(answer.roller, words + _tags(entry), [entry.seq])


def notable(entries: Sequence[TimelineEntry]) -> Iterator[Line]:
    calls = defaultdict[tuple[str, str], list[Deed]](list)
    for entry in entries:
        if isinstance(result := entry.event, DiceRolled) and result.call:
            calls[result.call, result.attempt].append(_answer(entry, result))
        elif isinstance(result, Result):
            is_on_its_own = isinstance(result, JumpRolled) and not result.obstacle
            if (remark := _remark(result)) or is_on_its_own:
                told = f"{result.roller}'s {result.attempt}: {result.headline}{_tags(entry)}."
                yield Line(told + remark, [entry.seq])
    for (_, attempt), answers in calls.items():
        yield joined(f"{capitalized(attempt)}:", together(answers))
    jumps = of_kind(JumpRolled, entries)
    leaps = {seq: jump.leap for seq, jump in jumps.items() if jump.leap is not None}
    if len(leaps) > 1:
        longest = max(leaps.values())
        seqs = [seq for seq, feet in leaps.items() if feet == longest]
        leapers = list_names(dict.fromkeys(jumps[seq].roller for seq in seqs))
        yield Line(f"The longest leap was {plain(longest)} ft, by {leapers}.", seqs)
