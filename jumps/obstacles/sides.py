"""Which side of an obstacle each character is on, as far as a verifier can be sure."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from campaign.core.errors import require
from campaign.log.replay import Replay
from jumps.obstacles.places import Place, Side, is_a_side


@dataclass
class Sides:
    """Everyone starts on the near side.

    A secret, a void, a correction or a second try may move someone unseen, or not at all. Their
    side is then unknown until their next step, as it is while they are on neither.
    """

    known: dict[str, Side | None] = field(default_factory=dict)

    def of(self, replay: Replay, character: str) -> Side | None:
        may_have_moved = replay.seals.was_hidden(f"character {character}")
        return self.known.get(character, None if may_have_moved else "near")

    def require(self, replay: Replay, character: str, side: Side) -> None:
        is_there = self.of(replay, character) in (None, side)
        require(is_there, "It does not begin at the place where its character was.")

    def move(self, replay: Replay, characters: Iterable[str], place: Place) -> None:
        side = place if is_a_side(place) and not replay.is_secret else None
        self.known |= dict.fromkeys(characters, side)

    def forget(self, characters: Iterable[str]) -> None:
        self.known |= dict.fromkeys(characters)
