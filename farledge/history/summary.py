"""A stretch of the history in a few lines, as the players may see it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile
from typing import TypeVar

from django.utils.text import get_text_list

from campaign import visibility
from campaign.entries import Event
from campaign.entries.base import Mention
from campaign.entries.members import Departure, MemberJoined
from campaign.entries.seals import SealLifted
from campaign.entries.sheets import GAINS, HURTING, SheetChanged, SheetCreated
from campaign.models import Campaign, Entry, Member
from campaign.rules.amounts import counted, grouped, plain
from campaign.rules.text import isolated
from campaign.rules.treasure import worth
from jumps import sharing, timeline
from jumps.entries.dice_rolls import DiceRolled
from jumps.entries.jump_results import JumpCorrected, JumpRolled
from jumps.entries.obstacles import ObstacleMade, ObstacleMoved
from jumps.entries.requests import Declined
from jumps.entries.rolls import Result, Voided
from jumps.entries.rules import RulesSaved
from jumps.rules.odds import percent
from jumps.rules.places import PLACES

MOST_ENTRIES = 3000
MOST_LINES = 12  # under each heading
MOST_NAMES = 8
LONG_ODDS = Fraction(1, 4)
ALSO_TOLD = (
    SheetCreated, MemberJoined, Departure, SealLifted, RulesSaved, Declined, Voided, JumpCorrected,
)  # fmt: skip
Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Summary:
    sections: dict[str, list[str]]  # by heading, and none is empty
    entries: list[Entry]  # oldest first
    is_partial: bool

    def copies(self, title: str, link: str) -> dict[str, str]:
        paragraphs = [
            [heading, *(f"- {line}" for line in lines)] for heading, lines in self.sections.items()
        ]
        last = self.entries[-1]
        return {s: sharing.as_recap(title, paragraphs, last, link, s) for s in sharing.STYLES}


def _of(kind: type[Kind], events: Iterable[Event]) -> list[Kind]:
    return [event for event in events if isinstance(event, kind)]


def _names(people: Iterable[object]) -> str:
    names = list(map(str, people))
    more = [f"{len(names) - MOST_NAMES} others"] if len(names) > MOST_NAMES + 1 else []
    return get_text_list([*(names[:MOST_NAMES] if more else names), *more], "and")


def _together(told: Iterable[tuple[object, str]], *, each: bool = False) -> list[str]:
    """One sentence for all of whom the same is said."""
    alike = defaultdict(list)
    for who, what in told:
        alike[what].append(who)
    return [
        f"{_names(people)} {what}{' each' * (each and len(people) > 1)}."
        for what, people in alike.items()
    ]


def _deed(event: JumpRolled | ObstacleMoved) -> str:
    if isinstance(event, ObstacleMoved):
        return f"went to {PLACES[event.place]}"
    failed = "did not clear it" if event.plan.kind == "high" else "fell"
    deed = {"cleared": "cleared it", "caught": "caught the ledge"}.get(event.outcome, failed)
    held = " (the rope held)" if event.roped and event.outcome == "fell" else ""
    return deed + held + (f" carrying {event.passenger}" if event.passenger else "")


def _crossings(events: Sequence[Event]) -> Iterator[str]:
    places: dict[str, str] = {}
    deeds: defaultdict[str, dict[str, tuple[Mention, list[str]]]] = defaultdict(dict)
    for event in events:
        if isinstance(event, ObstacleMade | JumpRolled | ObstacleMoved) and event.obstacle:
            places[event.obstacle.ref] = str(event.obstacle)
            if not isinstance(event, ObstacleMade):
                who, at = event.character, deeds[event.obstacle.ref]
                at.setdefault(who.ref, (who, []))[1].append(_deed(event))
    for ref, name in places.items():
        told = _together((who, ", then ".join(done[-4:])) for who, done in deeds[ref].values())
        yield f"{name}: {' '.join(told) or 'Nobody tried it.'}"


def _against_the_odds(result: Result) -> str:
    if not (luck := result.luck()):
        return ""
    chance = luck[0] if luck[1] else 1 - luck[0]
    return f" The chance of that was {percent(chance)}." if chance <= LONG_ODDS else ""


def _notable_rolls(events: Sequence[Event]) -> Iterator[str]:
    """Those that were called for, those against long odds, and jumps at no obstacle."""
    calls, leaps = defaultdict(list), []
    for result in _of(Result, events):
        odds = _against_the_odds(result)
        if isinstance(result, DiceRolled) and result.call:
            calls[result.call].append(result)
        if odds or (isinstance(result, JumpRolled) and not result.obstacle):
            said = f"{result.roller}'s {result.attempt}: {result.headline}."
            yield said + odds
        if isinstance(result, JumpRolled) and result.roll and result.plan.kind != "high":
            leaps.append((result.roll.distance, result.roller))
    for answers in calls.values():
        words = {"success": "succeeded", "failure": "failed"}
        told = _together(
            (a.roller, words.get(a.outcome, f"rolled {'blind' if a.total is None else a.total}"))
            for a in answers
        )
        attempt = answers[0].attempt
        yield f"{attempt[0].upper()}{attempt[1:]}: {' '.join(told)}"
    if len(leaps) > 1:
        feet = max(feet for feet, _ in leaps)
        leapers = dict.fromkeys(who for distance, who in leaps if distance == feet)
        yield f"The longest leap was {plain(feet)} ft, by {_names(leapers)}."


def _by_character(events: Sequence[Event]) -> Iterator[tuple[Mention, list[SheetChanged]]]:
    edits = defaultdict(list)
    for edit in _of(SheetChanged, events):
        edits[edit.character.ref].append(edit)
    return ((own[-1].character, own) for own in edits.values())


def _steps(edits: Iterable[SheetChanged], fact: str) -> list[tuple[str, str]]:
    return [(c.before, c.after) for edit in edits for c in edit.changes if c.field == fact]


def _damage(events: Sequence[Event]) -> Iterator[str]:
    """A roll's damage is that of its result as it stands, whenever it came off the sheet."""
    falls, names = Counter[str](), dict[str, Mention]()
    for jump in _of(JumpRolled, events):
        names |= {who.ref: who for who in (jump.character, jump.passenger) if who}
        falls.update(jump.damage)
    drops = {dice.roll_ref for dice in _of(DiceRolled, events)}
    edits = {who.ref: (who, own) for who, own in _by_character(events)}
    for ref in dict.fromkeys([*+falls, *edits]):
        who, own = edits.get(ref) or (names[ref], [])
        typed = _steps((edit for edit in own if edit.action not in HURTING), "hit points")
        lost = falls[ref] + sum(max(int(was) - int(hp), 0) for was, hp in typed if was and hp)
        lost += sum(edit.damage for edit in own if edit.from_roll in drops or not edit.from_roll)
        hit_points, status = _steps(own, "hit points"), _steps(own, "status")
        if status and status[-1][1] == "dead":
            yield f"{who} died."
        elif lost and hit_points and hit_points[-1][1]:
            left = int(hit_points[-1][1])
            state = f"was left with {counted(left, 'hit point')}" if left > 0 else "is down"
            yield f"{who} took {lost:,} damage, and {state}."
        elif lost:
            yield f"{who} took {lost:,} damage."


def _valuables(edits: Iterable[SheetChanged]) -> list[str]:
    """What came that is treasure and is not coin."""
    items = [
        placed.value().item
        for edit in edits
        if edit.update and GAINS.get(edit.action, 0) > 0
        for placed in edit.update.items
    ]
    kept = (item for item in items if item.kind == "treasure" or item.value)
    return list(dict.fromkeys(isolated(i.name) for i in kept if i.denomination in (None, "gems")))


def _treasure(events: Sequence[Event]) -> Iterator[str]:
    for stash in _of(SheetCreated, events):
        if stash.standing and stash.standing.role == "stash" and stash.recorded.items:
            gold = worth(stash.recorded.items)
            yield f"{stash.character} came to light" + (
                f", worth {grouped(gold)} gp." if gold else "."
            )
    told = []
    for who, edits in _by_character(events):
        gained, things = Decimal(sum(edit.gained or 0 for edit in edits)), _valuables(edits)
        net = f"{'gained' if gained > 0 else 'parted with'} {grouped(gained.copy_abs())} gp"
        said = [net] * bool(gained) + [f"got {_names(things)}"] * bool(things)
        told += [(who, ", and ".join(said))] if said else []
    yield from _together(told, each=True)


def _experience(events: Sequence[Event]) -> Iterator[str]:
    told, promoted = [], []
    for who, edits in _by_character(events):
        points, levels = _steps(edits, "experience"), _steps(edits, "level")
        if gained := int(points[-1][1] or 0) - int(points[0][0] or 0) if points else 0:
            told.append((who, f"{'gained' if gained > 0 else 'lost'} {abs(gained):,} experience"))
        if levels and levels[0][0] != levels[-1][1]:
            verb = "reached" if int(levels[-1][1]) > int(levels[0][0]) else "fell to"
            promoted.append((who, f"{verb} level {levels[-1][1]}"))
    yield from _together(told, each=True) + _together(promoted)


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - MOST_LINES
    return [f"{more:,} earlier lines are left out.", *lines[more:]] if more > 1 else lines


def _latest(campaign: Campaign, span: range) -> list[Entry]:
    """Newest first, and one more than is told if there are too many."""
    entries = visibility.entries(visibility.onlooker(campaign)).defer("words").order_by("-seq")
    return list(entries.filter(seq__gte=span.start, seq__lt=span.stop)[: MOST_ENTRIES + 1])


def _summary(campaign: Campaign, newest_first: list[Entry]) -> Summary:
    entries = newest_first[:MOST_ENTRIES][::-1]
    told = timeline.for_member(visibility.onlooker(campaign), entries)
    # Of a roll's results, only its latest here counts, and none if it has been voided since.
    latest = {e.event.roll_ref: e for e in told if isinstance(e.event, Result) and not e.is_void}
    counting = {entry.seq for entry in latest.values()}
    events = [entry.event for entry in told if entry.seq in counting or not entry.status]
    also = [entry.sentence for entry in told if isinstance(entry.event, ALSO_TOLD)]
    corrected = (e.event for e in latest.values() if e.status == "corrected")
    also += [f"{e.roller}'s {e.attempt} was corrected later." for e in _of(Result, corrected)]
    sections = {
        "Crossings": list(_crossings(events)),
        "Notable rolls": list(_notable_rolls(events)),
        "Damage": list(_damage(events)),
        "Treasure": list(_treasure(events)),
        "Experience": list(_experience(events)),
        "Also": also,
    }
    kept = {heading: _shortened(lines) for heading, lines in sections.items() if lines}
    return Summary(kept, entries, len(newest_first) > MOST_ENTRIES)


def of_span(campaign: Campaign, span: range) -> Summary:
    return _summary(campaign, _latest(campaign, span))


def missed_by(member: Member) -> Summary | None:
    """While they were last away. A visit is noted only now and then, but any act shows one."""
    if member.missed_through <= member.missed_after:
        return None

    def is_by_another(entry: Entry) -> bool:
        by = visibility.read(visibility.PLAYERS, entry)["by"]
        return not by or by["ref"] != member.ref

    entries = _latest(member.campaign, range(member.missed_after + 1, member.missed_through + 1))
    missed = _summary(member.campaign, list(takewhile(is_by_another, entries)))
    return missed if missed.sections else None
