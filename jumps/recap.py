"""A whole crossing as one post."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from django.db.models import Q

from campaign import visibility
from campaign.entries import Event
from campaign.entries.sheets import SheetChanged
from campaign.models import Entry, Member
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
from jumps.rules.places import PLACES
from jumps.whereabouts import in_words

MOST_STEPS = 200


def _steps(member: Member, obstacle: Obstacle, crossing: int) -> list[Entry]:
    """Standing jumps, moves and their falls, and what became of gear: the latest so many."""
    everything = visibility.only_visible(PLAYERS, visibility.entries(member))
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


def recap_of(member: Member, obstacle: Obstacle, crossing: int, link: str) -> dict[str, str]:
    """By style, and only as the players may see it. Empty if nothing has happened."""
    if not (steps := _steps(member, obstacle, crossing)):
        return {}
    party = positions.of_everyone(member, obstacle, before=crossing + 1)
    gear = positions.gear_at(member, obstacle) if crossing == obstacle.crossing else []
    ending = in_words(
        {character: position for character, position in party.items() if not character.is_hidden},
        [item for item in gear if not item.character.is_hidden],
    )
    paragraphs = [
        [f"- {line}" for line in _lines([event_for(PLAYERS, entry) for entry in steps])],
        [f"{place}: {names}." for place, names in ending.items()],
    ]
    title = _title(obstacle, crossing)
    return {s: sharing.as_recap(title, paragraphs, steps[-1], link, s) for s in sharing.STYLES}
