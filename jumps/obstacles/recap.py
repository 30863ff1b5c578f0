"""A whole crossing as one post."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import groupby, takewhile

from django.db.models import OuterRef, Subquery

from campaign.core.amounts import plain
from campaign.core.text import because, bidi_isolate
from campaign.log import visibility
from campaign.log.events import Event
from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Character, Entry, Item, Member
from campaign.models.history import RESULT_TOPICS, Topic
from campaign.sheets.events import SheetChanged, WholeSheet
from campaign.sheets.party import party_of
from jumps.dice.events import DiceRolled
from jumps.jump.assessment import visible_gap
from jumps.jump.events import JumpCorrected, JumpRolled
from jumps.models import Obstacle
from jumps.obstacles.events import (
    ObstacleChanged,
    ObstacleDescribed,
    ObstacleMade,
    ObstacleMoved,
    ObstacleStated,
    ObstacleTurned,
)
from jumps.obstacles.lookups import gear_at, latest_moves, places_in_words
from jumps.obstacles.places import PLACES, Position
from jumps.rules.odds import percent
from jumps.sharing.posts import as_recaps

MOST_STEPS = 200


def _span(onlooker: Member, obstacle: Obstacle, crossing: int) -> range:
    turns = onlooker.campaign.entries.filter(obstacle=obstacle.ref, kind=ObstacleTurned.kind)
    bounds = [0, *turns.order_by("seq").values_list("seq", flat=True)]
    bounds.append(onlooker.campaign.revision + 1)
    return range(bounds[crossing - 1] + 1, bounds[crossing])


def _steps(onlooker: Member, obstacle: Obstacle, crossing: int, span: range) -> list[Entry]:
    """Standing jumps, moves and their falls, and what became of gear: the latest so many."""
    # Each is found by an index of its own, which one query for all would not use.
    entries = onlooker.campaign.entries.values_list("seq", flat=True)
    jumps = obstacle.jumps.filter(crossing=crossing, status="rolled")
    moves = obstacle.moves.filter(crossing=crossing, told_at__gt=0).exclude(place="")
    drops = moves.exclude(roll="").values("roll")
    gear = entries.filter(obstacle=obstacle.ref, kind=SheetChanged.kind).exclude(roll_ref__gt="")
    seqs = [
        *jumps.values_list("entry__seq", flat=True),
        *moves.values_list("told_at", flat=True),
        *entries.filter(roll_ref__in=drops, kind__in=(DiceRolled.kind, SheetChanged.kind)),
        *(seq for seq in gear if seq in span),
    ]
    latest = visibility.entries(onlooker).filter(seq__in=seqs).order_by("-seq")[:MOST_STEPS]
    return list(latest)[::-1]


def _described(onlooker: Member, obstacle: Obstacle, span: range) -> list[Entry]:
    """Newest first, up to the end of a crossing."""
    kinds = [ObstacleMade.kind, ObstacleChanged.kind, ObstacleStated.kind]
    earlier = visibility.entries(onlooker).filter(obstacle=obstacle.ref, seq__lt=span.stop)
    return list(earlier.filter(kind__in=kinds).order_by("-seq"))


def _put_away_at(described: Sequence[Entry]) -> int | None:
    """The entry that closed it, if it has been closed ever since."""

    def is_closed(entry: Entry) -> bool:
        state = event_for(PLAYERS, entry, ObstacleDescribed).state
        return state is not None and state.closed

    return min((entry.seq for entry in takewhile(is_closed, described)), default=None)


def _as_it_was(obstacle: Obstacle, entry: Entry) -> Obstacle:
    """An unsaved copy, as that entry describes it."""
    then, described = copy(obstacle), event_for(PLAYERS, entry, ObstacleDescribed)
    then.name = described.obstacle.name
    if described.gap is not None:
        then.gap, (then.depth, then.fall_dice) = described.gap, described.fall
    if state := described.state:
        then.description, then.ledge = state.description, state.ledge
        then.is_height = state.is_height
    return then


def _party_at(onlooker: Member, seq: int) -> Iterator[Character]:
    """The party at that entry, as alive as they then were. These copies must not be saved."""
    own = onlooker.campaign.entries.filter(character=OuterRef("ref"), topic=Topic.SHEET)
    latest = own.filter(seq__lte=seq).order_by("-seq").values("seq")[:1]
    seqs = visibility.characters(onlooker).annotate(then=Subquery(latest)).values_list("then")
    entries = onlooker.campaign.entries.filter(seq__in=[each for (each,) in seqs if each])
    events = {e.character: event_for(PLAYERS, e) for e in entries.select_related("seal")}
    for who in (each for each in party_of(onlooker) if each.ref in events):
        match events[who.ref]:
            case SheetChanged(update=standing) | WholeSheet(standing=standing) if standing:
                who.status = standing.status
        who.hp = None  # whether they are down now says nothing of then
        yield who


def _positions(
    obstacle: Obstacle, crossing: int, everyone: Iterable[Character]
) -> dict[Character, Position]:
    """Where each of the party is, and any creature that has been here."""
    moves = latest_moves(obstacle, before=crossing + 1)
    return {
        who: moves[who.pk].position if who.pk in moves else Position()
        for who in everyone
        if who.pk in moves or who.is_in_the_party
    }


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

    def purpose(event: Event) -> object:
        return (event.place, event.how) if isinstance(event, ObstacleMoved) else id(event)

    for _, together in groupby(events, purpose):
        match event := (alike := list(together))[0]:
            case JumpRolled():
                yield _jump_line(event)
            case ObstacleMoved():
                names = ", ".join(str(e.character) for e in alike if isinstance(e, ObstacleMoved))
                yield f"{names} went to {PLACES[event.place]}.{because(event.how)}"
            case DiceRolled():
                yield f"{event.character} took {max(event.total or 0, 0)} damage from the fall."
            case SheetChanged(action="changed"):
                yield f"{event.character} picked up {bidi_isolate(event.item)}."
            case SheetChanged(action="lost") if event.other and event.other.ref:
                pass  # the finder's entry says it all
            case SheetChanged() if event.from_roll not in rolled:
                yield f"{event.opening}."


@dataclass(frozen=True)
class Recap:
    obstacle: Obstacle  # as it was then
    title: str
    lines: list[str]
    last: Entry | None
    party: dict[Character, Position]
    gear: list[Item]

    @property
    def whereabouts(self) -> dict[str, str]:
        return places_in_words(self.party, self.gear)

    @property
    def ending(self) -> list[str]:
        return [f"{place}: {names}." for place, names in self.whereabouts.items()]

    def copies(self, link: str) -> dict[str, str]:
        """The recap as text to paste, by style. Empty if nothing has happened."""
        if self.last is None:
            return {}
        paragraphs = [[f"- {line}" for line in self.lines], self.ending]
        return as_recaps(self.title, paragraphs, self.last, link)


def of_crossing(member: Member, obstacle: Obstacle, crossing: int) -> Recap:
    """The recap of one crossing, only as the players may see it, whoever asks."""
    onlooker, is_latest = visibility.onlooker(member.campaign), crossing == obstacle.crossing
    steps = _steps(onlooker, obstacle, crossing, span := _span(onlooker, obstacle, crossing))
    if obstacle.closed or not is_latest:  # it is over, so nothing that came later is told
        described = _described(onlooker, obstacle, span)
        end = closed if (closed := _put_away_at(described)) and closed in span else span.stop - 1
        then = next((_as_it_was(obstacle, e) for e in described if e.seq <= end), obstacle)
        everyone = list(_party_at(onlooker, end))
    else:
        then, everyone = obstacle, party_of(onlooker)
    party = _positions(obstacle, crossing, everyone)
    return Recap(
        obstacle=then,
        title=_title(then, crossing),
        lines=list(_lines([event_for(PLAYERS, entry) for entry in steps])),
        last=steps[-1] if steps else None,
        party=party,
        gear=list(gear_at(onlooker, obstacle)) if is_latest else [],
    )


def voids_in(member: Member, obstacle: Obstacle, crossing: int) -> list[tuple[Event, Event]]:
    """Each voided jump or fall, as it stood, and its void."""
    refs = list(
        obstacle.jumps.filter(crossing=crossing, status="void").values_list("ref", flat=True)
    )
    drops = obstacle.moves.filter(crossing=crossing, told_at__gt=0).exclude(roll="")
    tries = list(drops.values_list("roll", flat=True))
    while tries:  # a move has only the latest try at its damage
        refs += tries
        again = member.campaign.instantrolls.filter(ref__in=tries).exclude(replaces=None)
        tries = list(again.values_list("replaces__ref", flat=True))
    entries = visibility.entries(visibility.onlooker(member.campaign)).filter(roll_ref__in=refs)
    stood, voids = {}, []
    for entry in sorted(entries, key=lambda entry: entry.seq):
        if entry.topic in RESULT_TOPICS:
            stood[entry.roll_ref] = event_for(PLAYERS, entry)
        elif entry.topic == Topic.VOID:
            voids.append((stood[entry.roll_ref], event_for(PLAYERS, entry)))
    return voids[-MOST_STEPS:]
