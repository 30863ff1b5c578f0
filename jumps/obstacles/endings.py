"""When a crossing began and ended, and how things stood then. A finished one never changes."""

from collections.abc import Container, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import takewhile

from django.db.models import OuterRef, QuerySet, Subquery

from campaign.log import visibility
from campaign.log.events import SealLifted
from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Character, Entry, Item, Member
from campaign.models.history import Topic
from campaign.party.roster import ever_played
from campaign.sheets.events import SheetChanged, SheetEvent, WholeSheet
from jumps.models import Move, Obstacle
from jumps.obstacles.events import (
    Lying,
    ObstacleChanged,
    ObstacleDescribed,
    ObstacleMade,
    ObstacleStated,
    ObstacleTurned,
)
from jumps.obstacles.lookups import gear_at, latest_among
from jumps.obstacles.places import Position


@dataclass(frozen=True)
class Crossing:
    """As the players saw it at its end, or as they see it now if it is still going on."""

    number: int
    span: range
    obstacle: Obstacle
    everyone: list[Character]
    gear: list[Item]

    @property
    def moves(self) -> QuerySet[Move]:
        """Those of earlier crossings too, but none that a GM made after it was put away."""
        so_far = self.obstacle.moves.filter(crossing__lte=self.number)
        return so_far.filter(character__in=self.everyone, told_at__lt=self.span.stop)

    def positions(self) -> dict[Character, Position]:
        """Where each of the party is, and any creature that has been here."""
        moves = latest_among(self.moves)
        return {
            who: moves[who.pk].position if who.pk in moves else Position()
            for who in self.everyone
            if who.pk in moves or who.is_in_the_party
        }


def _put_away_by(described: Sequence[Entry]) -> Entry | None:
    """The entry that closed it, if it stayed closed. `described` is newest first."""

    def is_closed(entry: Entry) -> bool:
        state = event_for(PLAYERS, entry, ObstacleDescribed).state
        return state is not None and state.closed

    return min(takewhile(is_closed, described), key=lambda entry: entry.seq, default=None)


def _as_it_was(obstacle: Obstacle, entry: Entry) -> Obstacle:
    """An unsaved copy, as that entry describes it."""
    then, described = copy(obstacle), event_for(PLAYERS, entry, ObstacleDescribed)
    then.name = described.obstacle.name
    if described.gap is not None:
        then.gap, (then.depth, then.fall_dice) = described.gap, described.fall
    if state := described.state:
        then.description, then.ledge = state.description, state.ledge
        then.kind_name = state.kind.name
    return then


def _party_at(
    onlooker: Member, seq: int, down: Container[str], away: Container[str]
) -> Iterator[Character]:
    """Those whom the players knew at that entry, as they then were. These must not be saved."""
    entries = onlooker.campaign.entries
    own = entries.filter(character=OuterRef("ref"), topic=Topic.SHEET)
    latest = own.filter(seq__lte=seq).order_by("-seq").values("seq")[:1]
    seqs = visibility.characters(onlooker).annotate(then=Subquery(latest)).values_list("then")
    sheets = entries.filter(seq__in=[each for (each,) in seqs if each]).select_related("seal")
    events = {entry.character: event_for(PLAYERS, entry, SheetEvent) for entry in sheets}
    reveals = entries.filter(topic=SealLifted.topic, kind=SealLifted.kind, seq__gt=seq)
    met_since = {ref for ref, roll in reveals.values_list("character", "roll_ref") if not roll}
    for who in ever_played(onlooker):
        if who.ref in events and who.ref not in met_since:
            match event := events[who.ref]:
                case SheetChanged(update=standing) | WholeSheet(standing=standing) if standing:
                    who.status = standing.status
            who.name = event.character.name
            who.hp, who.present = 0 if who.ref in down else None, who.ref not in away
            yield who


def _as_item(lying: Lying) -> Item:
    """Unsaved."""
    owner = Character(name=lying.character.name)
    return Item(character=owner, name=lying.name, quantity=lying.quantity, left_place=lying.place)


def crossing_at(onlooker: Member, obstacle: Obstacle, number: int) -> Crossing:
    entries = visibility.entries(onlooker).filter(obstacle=obstacle.ref).order_by("-seq")
    turns = dict(enumerate(list(entries.filter(kind=ObstacleTurned.kind))[::-1], 2))
    start, turn = turns[number].seq + 1 if number > 1 else 1, turns.get(number + 1)
    stop = turn.seq if turn else onlooker.campaign.revision + 1
    gear_now = [] if turn else list(gear_at(onlooker, obstacle))
    if not (turn or obstacle.closed):
        return Crossing(number, range(start, stop), obstacle, ever_played(onlooker), gear_now)
    kinds = [ObstacleMade.kind, ObstacleChanged.kind, ObstacleStated.kind]
    described = list(entries.filter(kind__in=kinds, seq__lt=stop))
    ending = _put_away_by([entry for entry in described if entry.seq >= start]) or turn
    end, left = (ending.seq, event_for(PLAYERS, ending)) if ending else (stop - 1, None)
    # An entry from before format 3 has none of these.
    lying, down, away = None, tuple[str, ...](), tuple[str, ...]()
    if isinstance(left, ObstacleChanged | ObstacleTurned):
        lying, down, away = left.lying, left.down, left.away
    return Crossing(
        number=number,
        span=range(start, end + 1),
        obstacle=next((_as_it_was(obstacle, e) for e in described if e.seq <= end), obstacle),
        everyone=list(_party_at(onlooker, end, down, set(away))),
        gear=gear_now if lying is None else list(map(_as_item, lying)),
    )
