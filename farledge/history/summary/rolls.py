"""What a summary says of the rolls. Each result that it is given is as it now stands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from campaign.core.amounts import plain
from campaign.core.text import bidi_isolate, list_names
from campaign.log.events import Event, Mention
from farledge.history.summary.wording import of_kind, together
from jumps.dice.events import DiceRolled
from jumps.jump.events import JumpCorrected, JumpRolled
from jumps.obstacles.events import ObstacleMade, ObstacleMoved
from jumps.obstacles.places import PLACES
from jumps.rolls.events import Result
from jumps.rules.odds import percent

LONG_ODDS = Fraction(1, 4)
MOST_DEEDS = 4  # of one character at one obstacle


def _deed(event: JumpRolled | ObstacleMoved) -> str:
    if isinstance(event, ObstacleMoved):
        how = f" (“{bidi_isolate(event.how)}”)" if event.how else ""
        return f"went to {PLACES[event.place]}{how}"
    failed = "did not clear it" if event.plan.kind == "high" else "fell"
    words = [{"cleared": "cleared it", "caught": "caught the ledge"}.get(event.outcome, failed)]
    if event.passenger:
        words.append(f"carrying {event.passenger}")
    if event.roped and event.outcome == "fell":
        words.append("(the rope held)")
    if isinstance(event, JumpCorrected):
        words.append("(as corrected)")
    return " ".join(words)


def crossings(events: Sequence[Event]) -> Iterator[str]:
    places: dict[str, Mention] = {}
    deeds: defaultdict[str, dict[str, tuple[Mention, list[str]]]] = defaultdict(dict)
    for event in events:
        if isinstance(event, ObstacleMade | JumpRolled | ObstacleMoved) and event.obstacle:
            places[event.obstacle.ref] = event.obstacle
            if not isinstance(event, ObstacleMade):
                who, there = event.character, deeds[event.obstacle.ref]
                there.setdefault(who.ref, (who, []))[1].append(_deed(event))
    for ref, obstacle in places.items():
        stories = ((who, ", then ".join(done[-MOST_DEEDS:])) for who, done in deeds[ref].values())
        told = " ".join(together(stories))
        yield f"{obstacle}: {told}" if told else f"{obstacle} lay ahead."


def _remark(result: Result) -> str:
    """What makes it worth telling, if anything does."""
    if luck := result.luck():
        chance = luck[0] if luck[1] else 1 - luck[0]
        if chance <= LONG_ODDS:
            return f" The chance of that was {percent(chance)}."
    match result.rolled_dice():
        case [(sides, face)] if sides >= 20 and face in (1, sides):
            return f" That was a natural {face}."
    return ""


def _called(answers: Sequence[DiceRolled]) -> str:
    def outcome(answer: DiceRolled) -> str:
        words = {"success": "succeeded", "failure": "failed"}.get(answer.outcome)
        return words or f"rolled {'blind' if answer.total is None else answer.total}"

    attempt, told = answers[0].attempt, together((a.roller, outcome(a)) for a in answers)
    return f"{attempt[0].upper()}{attempt[1:]}: {' '.join(told)}"


def notable(events: Sequence[Event]) -> Iterator[str]:
    calls = defaultdict(list)
    for result in of_kind(Result, events):
        if isinstance(result, DiceRolled) and result.call:
            calls[result.call].append(result)
        elif (remark := _remark(result)) or (
            isinstance(result, JumpRolled) and not result.obstacle
        ):
            yield f"{result.roller}'s {result.attempt}: {result.headline}.{remark}"
    yield from map(_called, calls.values())
    long_jumps = (jump for jump in of_kind(JumpRolled, events) if jump.plan.kind != "high")
    if len(leaps := [(jump.roll.distance, jump.roller) for jump in long_jumps if jump.roll]) > 1:
        longest = max(feet for feet, _ in leaps)
        leapers = dict.fromkeys(who for feet, who in leaps if feet == longest)
        yield f"The longest leap was {plain(longest)} ft, by {list_names(leapers)}."
