"""A crossing in words: where it has left everyone, and the whole of it as one post."""

from collections import Counter
from collections.abc import Iterable, Mapping

from django.db.models import Q

from campaign import visibility
from campaign.entries.sheets import SheetChanged
from campaign.models import Character, Entry, Item, Member
from campaign.rules.amounts import plain
from campaign.visibility import PLAYERS, event_for
from jumps import lookups, sharing
from jumps.assessment import visible_gap
from jumps.entries.dice_rolls import DiceRolled, DiceVoided
from jumps.entries.obstacles import ObstacleMoved, ObstacleTurned
from jumps.models import Obstacle
from jumps.rules.places import PLACES, SIDES, Position, place_words

MOST_STEPS = 200


def _steps(member: Member, obstacle: Obstacle, crossing: int) -> list[Entry]:
    """Standing jumps, moves and their falls, and what became of gear: the latest so many."""
    everything = visibility.only_visible(PLAYERS, visibility.entries(member))
    turns = everything.filter(obstacle=obstacle.ref, kind=ObstacleTurned.kind).order_by("seq")
    bounds = [0, *turns.values_list("seq", flat=True), member.campaign.revision + 1]
    during = Q(seq__gt=bounds[crossing - 1], seq__lt=bounds[crossing])
    jumps = obstacle.jumps.filter(crossing=crossing, status="rolled").values("entry")
    kinds = (ObstacleMoved.kind, SheetChanged.kind)
    rolls = obstacle.moves.filter(crossing=crossing).exclude(roll="").values("roll")
    found = everything.filter(
        Q(pk__in=jumps)
        | Q(during, obstacle=obstacle.ref, kind__in=kinds)
        | Q(during, jump__in=rolls, kind__in=(DiceRolled.kind, DiceVoided.kind))
    )
    entries = list(found.order_by("-seq")[:MOST_STEPS])[::-1]
    # Of the two entries for gear that changed hands, the finder's says it all.
    return [e for e in entries if getattr(event_for(PLAYERS, e), "action", "") != "lost"]


def _title(obstacle: Obstacle, crossing: int) -> str:
    gap, sizes = visible_gap(PLAYERS, obstacle), []
    if gap is not None:
        sizes.append(f"{plain(gap)} ft {'high' if obstacle.is_height else 'across'}")
        sizes += [f"{plain(obstacle.depth)} ft deep"] if obstacle.depth else []
    sizes += [f"crossing {crossing}"] if obstacle.crossing > 1 else []
    return f"{obstacle} ({', '.join(sizes)})" if sizes else str(obstacle)


def in_words(party: Mapping[Character, Position], gear: Iterable[Item] = ()) -> dict[str, str]:
    """Who and what is in each place that is not empty."""
    names: dict[str, list[str]] = {place: [] for place in PLACES}
    for character, position in party.items():
        marks = {"roped": position.is_roped, "down": character.is_down}
        marks[character.status] = not character.is_active
        remark = ", ".join(word for word, holds in marks.items() if holds)
        names[position.place].append(f"{character} ({remark})" if remark else str(character))
    for item in gear:
        count = f"{item.quantity:,} × " if item.quantity != 1 else ""
        names[item.left_place].append(f"{item.character}'s {count}{item}")
    return {
        place_words(place).capitalize(): ", ".join(names[place]) for place in PLACES if names[place]
    }


def left_behind(member: Member, obstacle: Obstacle) -> dict[str, str]:
    """All gear that lies here, and everyone who is not on the side where most of the party is."""
    party = lookups.positions(member, obstacle)
    sides = Counter(p.place for who, p in party.items() if p.is_on_a_side and who.is_in_the_party)
    together = max(SIDES[::-1], key=sides.__getitem__)
    apart = {
        character: position
        for character, position in party.items()
        if position.place != together and (character.is_in_the_party or not position.is_on_a_side)
    }
    return in_words(apart, lookups.gear_at(member, obstacle))


def recap_of(member: Member, obstacle: Obstacle, crossing: int, link: str) -> dict[str, str]:
    """By style, and only as the players may see it. Empty if nothing has happened."""
    if not (steps := _steps(member, obstacle, crossing)):
        return {}
    ending = []
    if crossing == obstacle.crossing:
        party = {c: p for c, p in lookups.positions(member, obstacle).items() if not c.is_hidden}
        gear = [item for item in lookups.gear_at(member, obstacle) if not item.character.is_hidden]
        ending = [f"{place}: {names}." for place, names in in_words(party, gear).items()]
    title = _title(obstacle, crossing)
    return {style: sharing.as_recap(title, steps, ending, link, style) for style in sharing.STYLES}
