"""A whole crossing as one post."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from campaign.core.amounts import plain
from campaign.core.text import because, with_and
from campaign.log import visibility
from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Character, Entry, Item, Member
from campaign.sheets.events import HURTING, SheetChanged
from jumps.jump.assessment import visible_gap
from jumps.jump.events import JumpRolled
from jumps.models import Obstacle
from jumps.obstacles.drops import Drop, drop_by, drops_among
from jumps.obstacles.endings import Crossing, crossing_at
from jumps.obstacles.events import ObstacleMoved
from jumps.obstacles.lookups import places_in_words
from jumps.obstacles.places import Position
from jumps.rolls.story import RollStory, stories_of, story_of
from jumps.rules.odds import percent
from jumps.sharing.posts import as_recaps

MOST_STEPS = 200


class Step(NamedTuple):
    when: tuple[int, int]  # the entry whose place it has, and then its own
    last: Entry  # the latest that it tells of
    text: str = ""
    move: ObstacleMoved | None = None  # in place of text, for a move that others may share


def _of_roll(story: RollStory, seq: int, text: str) -> Step:
    told = " ".join([f"{'Void: ' * story.is_void}{text}", *story.remarks])
    return Step((seq, story.first.seq), story.steps[-1], told)


def _jump_line(story: RollStory, crossing: Crossing, is_from_afar: bool) -> str:
    jump = story.result
    assert isinstance(jump, JumpRolled)
    kind = crossing.obstacle.kind
    start = f" from {kind.place_name('far')}" if is_from_afar else ""
    how = [kind.title(jump.terms.kind) + start, "roped" * jump.roped]
    how += [f"carrying {jump.passenger}"] if jump.passenger else []
    how += [f"{plain(jump.gap)} ft"] if jump.gap and jump.gap != crossing.obstacle.gap else []
    how += [f"{percent(odds.safe)} safe"] if (odds := jump.odds or jump.exact_odds) else []
    how += [f"dice typed by {jump.typed_by}"] if jump.typed_by else []
    how += ["second try"] if jump.replaces else []
    return f"{jump.character} ({', '.join(filter(None, how))}): {jump.result}{because(jump.note)}"


def _jumps(onlooker: Member, crossing: Crossing) -> Iterator[Step]:
    jumps = crossing.obstacle.jumps.filter(crossing=crossing.number, status__in=("rolled", "void"))
    known = visibility.only_visible(onlooker, jumps.filter(character__in=crossing.everyone))
    replaces = dict(known.order_by("-pk").values_list("ref", "replaces__ref")[:MOST_STEPS])
    stories = stories_of(onlooker.campaign, PLAYERS, replaces)
    origins = dict(crossing.moves.filter(roll__in=replaces).values_list("roll", "origin"))
    for ref, first_try in replaces.items():  # a late second try takes over the first one's move
        origins.setdefault(first_try, origins.get(ref, ""))
    places: dict[str, int] = {}
    for ref, first_try in reversed(replaces.items()):
        story = stories[ref]
        # A second try that was made after the crossing ended stands in for its first.
        is_late = story.first.seq not in crossing.span and first_try in places
        places[ref] = places[first_try] if is_late else story.first.seq
        yield _of_roll(story, places[ref], _jump_line(story, crossing, origins.get(ref) == "far"))


def _drop(onlooker: Member, entry: Entry, moved: ObstacleMoved, drop: Drop) -> Iterator[Step]:
    """Each try at its damage."""
    story = drop.story
    how = " (second try)" if story and story.result.replaces else ""
    text = f"{moved.character} dropped to {moved.destination}{drop.words}{how}.{because(moved.how)}"
    if story is None:
        yield Step((entry.seq, entry.seq), entry, text)
        return
    yield _of_roll(story, entry.seq, text)
    if how and (first_try := story_of(onlooker.campaign, PLAYERS, story.result.replaces)):
        yield from _drop(onlooker, entry, moved, drop_by(first_try))


def _moves(onlooker: Member, crossing: Crossing) -> Iterator[Step]:
    told = crossing.moves.filter(crossing=crossing.number, told_at__gt=0).order_by("-pk")
    moves = {move.told_at: move for move in told[:MOST_STEPS]}
    drops = drops_among(onlooker, moves.values())
    for entry in visibility.entries(onlooker).filter(seq__in=moves):
        move, moved = moves[entry.seq], event_for(PLAYERS, entry, ObstacleMoved)
        if (drop := drops.get(move.pk)) and (move.place or drop.story):
            yield from _drop(onlooker, entry, moved, drop)
        elif move.place:
            yield Step((entry.seq, entry.seq), entry, move=moved)


def _gear(onlooker: Member, crossing: Crossing) -> Iterator[Step]:
    span, known = crossing.span, {who.ref for who in crossing.everyone}
    here = visibility.entries(onlooker).filter(obstacle=crossing.obstacle.ref, seq__gte=span.start)
    changes = here.filter(kind=SheetChanged.kind, seq__lt=span.stop).order_by("-seq")[:MOST_STEPS]
    entries = {entry.seq: entry for entry in changes if entry.character in known}
    for seq, entry in entries.items():
        edit = event_for(PLAYERS, entry, SheetChanged)
        if edit.action == "changed":
            yield Step((seq, seq), entry, f"{edit.character} picked up {edit.named_piles[0]}.")
        # The finder's entry, which comes next, says all that the loser's does.
        elif edit.action not in HURTING and not (edit.action == "lost" and seq + 1 in entries):
            yield Step((seq, seq), entry, f"{edit.opening}.")


def _lines(steps: list[Step]) -> Iterator[str]:
    """Briefer than the history, since the obstacle goes without saying."""
    for way, together in groupby(steps, lambda s: s.move and (s.move.destination, s.move.how)):
        if way:
            names = with_and([step.move.character for step in together if step.move])
            yield f"{names} went to {way[0]}.{because(way[1])}"
        else:
            yield from (step.text for step in together)


def _title(crossing: Crossing) -> str:
    obstacle, sizes = crossing.obstacle, []
    if (gap := visible_gap(PLAYERS, obstacle)) is not None:
        sizes.append(f"{plain(gap)} ft {obstacle.words.extent}")
        sizes += [f"{plain(obstacle.depth)} ft deep"] if obstacle.depth else []
    sizes += [f"crossing {crossing.number}"] if crossing.number > 1 else []
    return f"{obstacle} ({', '.join(sizes)})" if sizes else str(obstacle)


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
        return places_in_words(self.obstacle, self.party, self.gear)

    @property
    def ending(self) -> list[str]:
        return [f"{place}: {names}." for place, names in self.whereabouts.items()]

    def copies(self, link: str) -> dict[str, str]:
        """The recap as text to paste, by style. Empty if nothing has happened."""
        if self.last is None:
            return {}
        paragraphs = [[f"- {line}" for line in self.lines], self.ending]
        return as_recaps(self.title, paragraphs, self.last, link)


def of_crossing(member: Member, obstacle: Obstacle, number: int) -> Recap:
    """The recap of one crossing, only as the players may see it, whoever asks."""
    crossing = crossing_at(onlooker := visibility.onlooker(member.campaign), obstacle, number)
    found = (step for steps in (_jumps, _moves, _gear) for step in steps(onlooker, crossing))
    steps = sorted(found, key=lambda step: step.when)[-MOST_STEPS:]
    return Recap(
        obstacle=crossing.obstacle,
        title=_title(crossing),
        lines=list(_lines(steps)),
        last=max((step.last for step in steps), key=lambda entry: entry.seq, default=None),
        party=crossing.positions(),
        gear=crossing.gear,
    )
