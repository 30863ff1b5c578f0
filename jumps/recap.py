"""A whole crossing as one post."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Q

from campaign import visibility
from campaign.entries import Event
from campaign.entries.sheets import SheetChanged, SheetCreated
from campaign.models import Character, Entry, Item, Member
from campaign.models.history import RESULT_TOPICS
from campaign.rules.amounts import plain
from campaign.rules.text import isolated
from campaign.visibility import PLAYERS, event_for
from jumps import positions, sharing
from jumps.assessment import visible_gap
from jumps.entries.dice_rolls import DiceRolled
from jumps.entries.jump_results import JumpCorrected, JumpRolled
from jumps.entries.obstacles import ObstacleMoved, ObstacleTurned
from jumps.entries.rolls import because
from jumps.models import Obstacle
from jumps.rules.odds import percent
from jumps.rules.places import PLACES, Position
from jumps.sharing import STYLES
from jumps.whereabouts import in_words

MOST_STEPS = 200


def _steps(member: Member, obstacle: Obstacle, crossing: int) -> list[Entry]:
    """Standing jumps, moves and their falls, and what became of gear: the latest so many."""
    everything = visibility.entries(member)
    turns = everything.filter(obstacle=obstacle.ref, kind=ObstacleTurned.kind).order_by("seq")
    bounds = [0, *turns.values_list("seq", flat=True), member.campaign.revision + 1]
    during = Q(seq__gt=bounds[crossing - 1], seq__lt=bounds[crossing])
    jumps = obstacle.jumps.filter(crossing=crossing, status="rolled").values("entry")
    moves = obstacle.moves.filter(crossing=crossing, told_at__gt=0).exclude(place="")
    drops = moves.exclude(roll="").values("roll")
    found = everything.filter(
        Q(pk__in=jumps)
        | Q(seq__in=moves.values("told_at"))
        | Q(jump__in=drops, kind__in=(DiceRolled.kind, SheetChanged.kind))
        | Q(during, obstacle=obstacle.ref, kind=SheetChanged.kind, jump="")
    )
    return list(found.order_by("-seq")[:MOST_STEPS])[::-1]


def _title(obstacle: Obstacle, crossing: int) -> str:
    gap, sizes = visible_gap(PLAYERS, obstacle), []
    if gap is not None:
        sizes.append(f"{plain(gap)} ft {'high' if obstacle.is_height else 'across'}")
        sizes += [f"{plain(obstacle.depth)} ft deep"] if obstacle.depth else []
    sizes += [f"crossing {crossing}"] if obstacle.crossing > 1 else []
    return f"{obstacle} ({', '.join(sizes)})" if sizes else str(obstacle)


def _jump_line(jump: JumpRolled) -> str:
    how = [f"{jump.terms.kind} jump", "roped" * jump.roped]
    how += [f"carrying {jump.passenger}"] if jump.passenger else []
    how += [f"{percent(jump.odds.safe)} safe"] if jump.odds else []
    how += ["corrected by a GM"] if isinstance(jump, JumpCorrected) else []
    return f"{jump.character} ({', '.join(filter(None, how))}): {jump.result}{because(jump.note)}"


def _lines(events: Sequence[Event]) -> Iterator[str]:
    """Briefer than the history, since the obstacle goes without saying."""
    rolled = {event.roll_ref for event in events if isinstance(event, DiceRolled)}

    def errand(event: Event) -> object:
        return (event.place, event.how) if isinstance(event, ObstacleMoved) else id(event)

    for _, together in groupby(events, errand):
        match event := (alike := list(together))[0]:
            case JumpRolled():
                yield _jump_line(event)
            case ObstacleMoved():
                names = ", ".join(str(e.character) for e in alike if isinstance(e, ObstacleMoved))
                yield f"{names} went to {PLACES[event.place]}.{because(event.how)}"
            case DiceRolled():
                yield f"{event.character} took {max(event.total or 0, 0)} damage from the fall."
            case SheetChanged(action="changed"):
                yield f"{event.character} picked up {isolated(event.item)}."
            case SheetChanged(action="lost") if event.other and event.other.ref:
                pass  # the finder's entry says it all
            case SheetChanged() if event.from_roll not in rolled:
                yield f"{event.opening}."


@dataclass(frozen=True)
class Recap:
    title: str
    lines: list[str]
    last: Entry | None
    party: dict[Character, Position]
    gear: list[Item]

    @property
    def whereabouts(self) -> dict[str, str]:
        return in_words(self.party, self.gear)

    def copies(self, link: str) -> dict[str, str]:
        """By style. Empty if nothing has happened."""
        if self.last is None:
            return {}
        paragraphs = [
            [f"- {line}" for line in self.lines],
            [f"{place}: {names}." for place, names in self.whereabouts.items()],
        ]
        return {s: sharing.as_recap(self.title, paragraphs, self.last, link, s) for s in STYLES}


def of_crossing(member: Member, obstacle: Obstacle, crossing: int) -> Recap:
    """Only as the players may see it, whoever asks."""
    onlooker, is_latest = visibility.onlooker(member.campaign), crossing == obstacle.crossing
    steps = _steps(onlooker, obstacle, crossing)
    party = positions.of_everyone(onlooker, obstacle, before=crossing + 1)
    if obstacle.closed or not is_latest:  # whoever has joined since was never there
        until = steps[-1].seq if steps else 0
        later = member.campaign.entries.filter(
            topic=SheetCreated.topic, kind=SheetCreated.kind, seq__gt=until
        )
        newcomers = set(later.values_list("character", flat=True))
        party = {who: at for who, at in party.items() if who.ref not in newcomers}
    return Recap(
        title=_title(obstacle, crossing),
        lines=list(_lines([event_for(PLAYERS, entry) for entry in steps])),
        last=steps[-1] if steps else None,
        party=party,
        gear=list(positions.gear_at(onlooker, obstacle)) if is_latest else [],
    )


def voids_in(member: Member, obstacle: Obstacle, crossing: int) -> list[tuple[Event, Event]]:
    """Each voided jump or fall, as it stood, and its void."""
    entries = visibility.entries(visibility.onlooker(member.campaign)).order_by("seq")
    jumps = obstacle.jumps.filter(crossing=crossing, status="void").values("ref")
    drops = obstacle.moves.filter(crossing=crossing, told_at__gt=0).exclude(roll="").values("roll")
    voids = entries.filter(Q(jump__in=jumps) | Q(jump__in=drops), topic="void")
    voided = {entry.jump: event_for(PLAYERS, entry) for entry in voids[:MOST_STEPS]}
    results = entries.filter(jump__in=voided, topic__in=RESULT_TOPICS)
    stood = {entry.jump: event_for(PLAYERS, entry) for entry in results}
    return [(stood[ref], void) for ref, void in voided.items()]
