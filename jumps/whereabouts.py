"""Who and what is in each place at an obstacle, in words."""

from collections import Counter
from collections.abc import Iterable, Mapping

from campaign.models import Character, Item, Member
from jumps import positions
from jumps.models import Obstacle
from jumps.rules.places import PLACES, SIDES, Position, place_words


def in_words(party: Mapping[Character, Position], gear: Iterable[Item] = ()) -> dict[str, str]:
    """Who and what is in each place that is not empty."""
    names: dict[str, list[str]] = {place: [] for place in PLACES}
    for character, position in party.items():
        marks = {
            "roped": position.is_roped,
            "down": character.is_down,
            "hidden": character.is_hidden,
        }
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
    party = positions.of_everyone(member, obstacle)
    sides = Counter(p.place for who, p in party.items() if p.is_on_a_side and who.is_in_the_party)
    together = max(SIDES[::-1], key=sides.__getitem__)
    apart = {
        character: position
        for character, position in party.items()
        if position.place != together and (character.is_in_the_party or not position.is_on_a_side)
    }
    return in_words(apart, positions.gear_at(member, obstacle))
