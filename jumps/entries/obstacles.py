from decimal import Decimal
from typing import Annotated

from pydantic import Field

from campaign.entries.base import Event, Mention
from campaign.entries.changes import Change, ending_in
from campaign.rules.amounts import plain
from campaign.rules.values import Exact

CrossingNumber = Annotated[int, Field(ge=0, le=10**6)]


def gap_change(was: Decimal | None, gap: Decimal | None) -> list[str]:
    """Empty if it did not change, or is sealed."""
    if was is None or gap is None or was == gap:
        return []
    return [f"gap {plain(was)} → {plain(gap)} ft"]


class ObstacleEvent(Event):
    topic = "obstacle"

    obstacle: Mention


class ObstacleDescribed(ObstacleEvent):
    gap_fields = ("gap", "gap_was")
    required_gap_fields = ("gap",)

    gap: Exact | None = None
    changes: tuple[Change, ...] = ()

    def cells(self) -> dict[str, object]:
        return super().cells() | {"gap": self.gap}


class ObstacleMade(ObstacleDescribed):
    kind = "obstacle.made"
    is_news = True

    def sentence(self) -> str:
        width = "" if self.gap is None else f" ({plain(self.gap)} ft)"
        return f"{self.author} described {self.obstacle}{width}."


class ObstacleChanged(ObstacleDescribed):
    kind = "obstacle.changed"

    gap_was: Exact | None = None

    def sentence(self) -> str:
        changes = ending_in([*gap_change(self.gap_was, self.gap), *self.changes])
        return f"{self.author} changed {self.obstacle}{changes}"


class ObstacleTurned(ObstacleEvent):
    kind = "obstacle.turned"

    crossing: CrossingNumber = 0

    def sentence(self) -> str:
        return f"{self.author} cleared the board at {self.obstacle} for another crossing."


class ObstacleCalled(ObstacleEvent):
    kind = "obstacle.called"
    is_news = True

    called: tuple[Mention, ...] = ()

    def sentence(self) -> str:
        names = ", ".join(map(str, self.called))
        return f"{self.author} called on {names} to jump {self.obstacle}."
