"""The board as a picture: the obstacle to scale, and everyone and everything where they are."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from decimal import Decimal
from math import ceil
from typing import Any, NamedTuple, Protocol

from campaign.models import Character, Item
from campaign.sheets.tokens import letters_of, tint_of
from jumps.models import Obstacle
from jumps.obstacles.places import SIDES, Position, Side, opposite
from jumps.obstacles.shapes import MOST_ON_A_SIDE, STEP, Shape

MOST_COUNTED = 99  # a token has room for no more digits


class Placed(Protocol):
    @property
    def character(self) -> Character: ...
    @property
    def position(self) -> Position: ...
    @property
    def start(self) -> Side: ...


class Piece(NamedTuple):
    """A token, a heap of gear, or a count of those that there is no room for."""

    kind: str
    key: str
    title: str
    letters: str = ""
    x: int = 0
    y: int = 0


def _token(character: Character) -> Piece:
    is_out = character.is_down or not character.is_active
    marks = [f"token tint-{tint_of(character.pk)}", "down" * is_out, "unseen" * character.is_hidden]
    kind = " ".join(filter(None, marks))
    return Piece(kind, character.ref, str(character), letters_of(character.name))


def _spot(position: Position) -> str:
    return f"{opposite(position.origin)} ledge" if position.place == "ledge" else position.place


def _by_spot(
    shape: Shape, places: Sequence[Placed], gear: Iterable[Item]
) -> dict[str, list[Piece]]:
    pieces, heaps = defaultdict(list), defaultdict(list)
    for place in places:
        pieces[_spot(place.position)].append(_token(place.character))
    for item in gear:
        heaps["far ledge" if item.left_place == "ledge" else item.left_place].append(str(item))
    for spot, names in heaps.items():
        count = str(len(names)) if len(names) > 1 else ""
        pieces[spot].append(Piece("gear", "", ", ".join(names[:MOST_ON_A_SIDE]), count))
    for spot, there in pieces.items():
        if (more := len(there) - shape.room(spot) + 1) > 1:
            letters = f"+{more}" if more <= MOST_COUNTED else "…"
            there[-more:] = [Piece("token more", "", f"{more} more", letters)]
    return pieces


def _ledges(obstacle: Obstacle, places: Sequence[Placed], taken: Container[str]) -> list[Side]:
    """On the side that the party is making for, and wherever anyone hangs."""
    has_one = obstacle.ledge and "ledge" in obstacle.kind.places
    ahead = opposite(places[0].start if places else "near")
    return [side for side in SIDES if f"{side} ledge" in taken or (has_one and side == ahead)]


def picture(
    obstacle: Obstacle, gap: Decimal | None, places: Sequence[Placed], gear: Sequence[Item]
) -> dict[str, Any]:
    shape = obstacle.kind.shape(gap, None if gap is None else obstacle.depth)
    by_spot, pieces = _by_spot(shape, places, gear), []
    for spot, there in by_spot.items():
        for number, piece in enumerate(there):
            x, y = shape.slot(spot, number, len(there))
            pieces.append(piece._replace(x=x, y=y))
    heads = {
        side: shape.level(side) - STEP * ceil(max(len(by_spot[side]), 1) / shape.in_a_row(side))
        for side in SIDES
    }
    crowd = -min(heads.values())
    headroom, tokens = shape.headroom(crowd), {piece.key: (piece.x, piece.y) for piece in pieces}
    top = -max(crowd + 14, headroom + 26)
    foot = max([shape.lowest, *(piece.y + STEP for piece in pieces)])
    roped = (place for place in places if place.position.is_roped)
    return {
        "obstacle": obstacle,
        "gap": gap,
        "shape": shape,
        "top": top,
        "foot": foot,
        "height": foot - top,
        "heads": heads,  # how high each side's crowd reaches
        "label_y": -headroom,
        "sides": [
            (obstacle.kind.place_name(s).removeprefix("the "), shape.level(s)) for s in SIDES
        ],
        "ledges": [(shape.lip(side), side) for side in _ledges(obstacle, places, by_spot)],
        "pieces": pieces,
        "ropes": dict.fromkeys(shape.rope(p.position, tokens.get(p.character.ref)) for p in roped),
    }
