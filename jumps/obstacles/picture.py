"""The board as a picture: the chasm to scale, and everyone and everything where they are."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil
from typing import Any, NamedTuple, Protocol

from campaign.models import Character, Item
from campaign.sheets.tokens import letters_of, tint_of
from jumps.models import Obstacle
from jumps.obstacles.places import SIDES, Position, Side, opposite

WIDTH, MIDDLE = 360, 180
STEP = 25  # from one token to the next
NARROWEST, ROOMY, WIDEST = 32, 84, 140
SHALLOWEST, DEEPEST, BROKEN_DEPTH, UNKNOWN_DEPTH = 56, 200, 150, 106
WALL, FEET_UP, TALLEST = 14, 18, 130
MOST_ON_A_SIDE = 20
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


@dataclass(frozen=True)
class Shape:
    """An obstacle's outline, in the picture's own units."""

    gap: int
    depth: int  # below the ground, or for a height, above it
    is_broken: bool = False  # too deep to draw
    is_stretched: bool = False  # too shallow to hold anyone

    @classmethod
    def of(cls, obstacle: Obstacle, gap: Decimal | None) -> "Shape":
        """An obstacle's shape. With no gap it is a stand-in, which gives away no width or depth."""
        if obstacle.is_height:
            return cls(WALL, min(round((gap or 4) * FEET_UP), TALLEST))
        if gap is None or not obstacle.depth:
            return cls(ROOMY + STEP, UNKNOWN_DEPTH)
        scale = min(WIDEST / gap, DEEPEST / obstacle.depth)
        if gap * scale < NARROWEST:
            return cls(ROOMY, BROKEN_DEPTH, is_broken=True)
        depth = round(obstacle.depth * scale)
        return cls(round(gap * scale), max(depth, SHALLOWEST), is_stretched=depth < SHALLOWEST)

    @property
    def near(self) -> int:
        return MIDDLE - self.gap // 2

    @property
    def far(self) -> int:
        return self.near + self.gap

    def lip(self, side: str) -> int:
        return self.near if side == "near" else self.far

    def in_a_row(self, spot: str) -> int:
        room = {"bottom": self.gap - 6, "near": self.near - 4, "far": self.near - 4}
        return max(room.get(spot, self.gap // 2) // STEP, 1)

    def room(self, spot: str) -> int:
        """The ledge and the bottom have half of the shaft each."""
        if spot in SIDES:
            return MOST_ON_A_SIDE
        return self.in_a_row(spot) * max(self.depth // (2 * STEP), 1)

    def slot(self, spot: str, number: int, count: int) -> tuple[int, int]:
        """Measured down from the ground. A ledge's spot names its side: "far ledge"."""
        in_a_row, half = self.in_a_row(spot), STEP // 2
        row, column = divmod(number, in_a_row)
        if spot == "bottom":
            left = MIDDLE - min(count, in_a_row) * STEP // 2
            return left + half + column * STEP, self.depth - half - row * STEP
        side, _, ledge = spot.partition(" ")
        inland = (-1 if side == "near" else 1) * (half + 2 + column * STEP)
        if ledge:
            return self.lip(side) - inland, half + row * STEP
        return self.lip(side) + inland, -half - row * STEP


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


def _ropes(shape: Shape, ground: int, places: Sequence[Placed], pieces: list[Piece]) -> list[str]:
    """A line for each rope, from where it was held to whoever hangs on it, or else right across."""
    drawn, ropes = {piece.key: piece for piece in pieces}, []
    for place in places:
        position, token = place.position, drawn.get(place.character.ref)
        if not position.is_roped:
            continue
        x, y = shape.lip(opposite(position.origin)), ground - 3
        if token and position.place == "ledge":
            x, y = token.x, token.y
        ropes.append(f"M{shape.lip(position.origin)} {ground - 3}Q{MIDDLE} {y + 22} {x} {y}")
    return list(dict.fromkeys(ropes))


def _wall(x: int, top: int, depth: int, into_the_rock: int) -> list[str]:
    """Rough, but never into the gap, so that the gap stays to scale."""
    bumps = (0, 4, 1, 6, 2, 5)
    steps = enumerate(range(top, top + depth, 17))
    points = [(x + into_the_rock * bumps[number % len(bumps)], y) for number, y in steps]
    return [f"{px} {py}" for px, py in (*points, (x, top + depth))]


def _has_ledge(
    obstacle: Obstacle, side: str, places: Sequence[Placed], taken: Container[str]
) -> bool:
    """Whether to draw a ledge: on the side that the party is making for, or where anyone hangs."""
    is_ahead = side == opposite(places[0].start if places else "near")
    return f"{side} ledge" in taken or (is_ahead and obstacle.ledge and not obstacle.is_height)


def picture(
    obstacle: Obstacle, gap: Decimal | None, places: Sequence[Placed], gear: Sequence[Item]
) -> dict[str, Any]:
    by_spot = _by_spot(shape := Shape.of(obstacle, gap), places, gear)
    tallest = STEP * max(ceil(len(by_spot[side]) / shape.in_a_row(side)) for side in SIDES)
    # The width is written between the two sides, or above everyone if there is no room there.
    headroom = 18 if shape.gap >= ROOMY else max(tallest, shape.depth * obstacle.is_height) + 8
    ground = max(tallest + 14, headroom + 26)
    pieces = []
    for spot, there in by_spot.items():
        for number, piece in enumerate(there):
            x, y = shape.slot(spot, number, len(there))
            pieces.append(piece._replace(x=x, y=ground + y))
    if obstacle.is_height:
        floor, height = ground - shape.depth, ground + 30
        edge = f"M0 {ground}H{shape.near}V{floor}H{shape.far}V{ground}H{WIDTH}"
    else:
        floor = ground + shape.depth
        height = max(floor + 16, ground + 76, *(piece.y + STEP for piece in pieces))
        down, up = (
            _wall(shape.near, ground, shape.depth, -1),
            _wall(shape.far, ground, shape.depth, 1),
        )
        edge = f"M0 {ground}L{'L'.join([*down, *reversed(up)])}H{WIDTH}"
    return {
        "obstacle": obstacle,
        "gap": gap,
        "shape": shape,
        "ground": ground,
        "floor": floor,
        "height": height,
        "edge": edge,
        "label_y": ground - headroom,
        "ledges": [(shape.lip(s), s) for s in SIDES if _has_ledge(obstacle, s, places, by_spot)],
        "pieces": pieces,
        "ropes": _ropes(shape, ground, places, pieces),
    }
