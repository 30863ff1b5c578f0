from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

from campaign.campaigns.events import StartingState
from campaign.core.amounts import ZERO, as_stored, plain
from campaign.core.errors import require
from campaign.core.text import because, list_names, with_and
from campaign.core.value_types import Exact, Ref, Text
from campaign.log.changes import Change, Named, changes_between, ending_in, require_listed
from campaign.log.events import Event, Mention, Topic, UnlessEmpty, UnlessNone
from campaign.log.replay import Replay
from campaign.log.state import CampaignState
from jumps.jump.falling import FallDice
from jumps.obstacles.kinds import KINDS, USUAL_KIND, CrossedBy, OfAKind, UnlessUsual
from jumps.obstacles.kinds.base import AnyKind, Words
from jumps.obstacles.places import Place, is_a_side
from jumps.obstacles.sides import Sides

# What the history calls each of an obstacle's fields, in the order that it lists them.
OBSTACLE_NAMES = {
    "name": "name",
    "description": "description",
    "crossed_by": "crossed by",
    "is_height": "a height",
    "run_up": "run-up",
    "footing": "footing",
    "footing_reason": "footing reason",
    "ledge": "ledge",
    "thin": "thin barrier",
    "approved_by": "approved in advance by",
    "closed": "put away",
}

FALL_DAMAGE = "Damage from the fall"  # the label of the dice that follow a drop

CrossingNumber = Annotated[int, Field(ge=0, le=10**6)]


class ObstacleMention(Mention):
    """It says how the obstacle is crossed, so that an entry can be put in that kind's words."""

    crossed_by: Annotated[CrossedBy, UnlessUsual] = USUAL_KIND.crossed_by

    @property
    def kind(self) -> AnyKind:
        """A high jump is told in the words of any other."""
        return next(kind for kind in KINDS.values() if kind.crossed_by == self.crossed_by)


def gap_change(words: Words, was: Decimal | None, gap: Decimal | None) -> list[str]:
    """Empty if it did not change, or is sealed."""
    if was is None or gap is None or was == gap:
        return []
    return [f"{words.size} {plain(was)} → {plain(gap)} ft"]


class Fall(NamedTuple):
    """What a hidden gap hides besides its width."""

    depth: Decimal | None = None
    dice: str = ""

    def changes_from(self, was: "Fall") -> list[str]:
        def facts(fall: Fall) -> dict[str, Any]:
            return {"depth": fall.depth, "dice for a fall": fall.dice}

        return [str(change) for change in changes_between(facts(was), facts(self))]


class ObstacleState(OfAKind):
    """What players are told of an obstacle. Never the gap."""

    crossed_by: CrossedBy = USUAL_KIND.crossed_by  # always written, from format 3
    description: Text = ""
    run_up: Exact | None = None
    footing: Exact = ZERO
    footing_reason: Text = ""
    ledge: bool = True
    thin: bool = True
    approved_by: Ref | None = None
    closed: bool = False

    def tracked_fields(self, name: str, approver: Named | None) -> dict[str, Any]:
        values = dict(self) | {"name": name, "approved_by": approver}
        values["crossed_by"] = self.crossed_by.replace("_", " ")
        return {words: values[field] for field, words in OBSTACLE_NAMES.items()}


@dataclass
class RebuiltObstacle:
    name: str
    state: ObstacleState
    crossing: int = 1
    calls: dict[str, str] = field(default_factory=dict)  # who called on each character
    sides: Sides | None = None  # None if it was made before format 3, whose rolls give no places


@dataclass
class ObstaclesSoFar:
    rebuilt: dict[str, RebuiltObstacle] = field(default_factory=dict)
    # Format 1 gives these too. None while one is sealed from the reader.
    gaps: dict[str, Decimal | None] = field(default_factory=dict)
    falls: dict[str, Fall] = field(default_factory=dict)

    def named(self, obstacle: ObstacleMention) -> RebuiltObstacle:
        found = self.rebuilt.get(obstacle.ref)
        require(found and found.name == obstacle.name, "It names an obstacle that was never made.")
        assert found
        is_alike = found.state.crossed_by == obstacle.crossed_by
        require(is_alike, "It misstates how its obstacle is crossed.")
        return found

    def fall_at(self, obstacle: ObstacleMention) -> str:
        return self.named(obstacle).state.kind.fixed_fall(*self.falls[obstacle.ref])

    def has_gap(self, obstacle: Mention, gap: Decimal | None) -> bool:
        require(obstacle.ref in self.gaps, "It names an obstacle that was never made.")
        return gap is None or self.gaps[obstacle.ref] == gap


class Lying(BaseModel):
    """Gear that lay at an obstacle when a crossing ended."""

    character: Mention
    name: Text
    quantity: int
    place: Place


# None in an entry from before format 3, and in one that ends no crossing.
LeftLying = Annotated[tuple[Lying, ...] | None, UnlessNone]
LeftDown = Annotated[tuple[Ref, ...], UnlessEmpty]  # whoever had no hit points left by then
LeftAway = Annotated[tuple[Ref, ...], UnlessEmpty]


class ObstacleEvent(Event):
    topic: ClassVar[Topic] = "obstacle"

    obstacle: ObstacleMention

    @property
    def words(self) -> Words:
        return self.obstacle.kind.words


class ObstacleDescribed(ObstacleEvent):
    gap_fields = ("gap", "gap_was", "depth", "depth_was", "fall_dice", "fall_dice_was")
    required_gap_fields = ("gap",)
    state_field = "state"

    gap: Exact | None = None
    depth: Annotated[Exact | None, UnlessNone] = None
    fall_dice: Annotated[FallDice, UnlessEmpty] = ""
    changes: tuple[Change, ...] = ()
    state: ObstacleState | None = None

    @property
    def fall(self) -> Fall:
        return Fall(self.depth, self.fall_dice)

    @property
    def sizes(self) -> str:
        kind = self.obstacle.kind
        said = [] if kind is USUAL_KIND else [f"crossed by {kind.label.lower()}"]
        said += [] if self.gap is None else [f"{plain(self.gap)} ft"]
        said += [] if self.depth is None else [f"{plain(self.depth)} ft deep"]
        said += [f"{self.fall_dice} for {self.words.mishap}"] if self.fall_dice else []
        return f" ({', '.join(said)})" if said else ""

    def add_to(self, replay: Replay) -> RebuiltObstacle:
        rebuilt = replay.state(ObstaclesSoFar).rebuilt
        require(self.obstacle.ref not in rebuilt, "It makes an obstacle twice.")
        return rebuilt.setdefault(
            self.obstacle.ref, RebuiltObstacle(self.obstacle.name, ObstacleState())
        )

    def change(self, replay: Replay, obstacle: RebuiltObstacle) -> None:
        assert self.state
        named = replay.campaign.named
        before = obstacle.state.tracked_fields(obstacle.name, named(obstacle.state.approved_by))
        after = self.state.tracked_fields(self.obstacle.name, named(self.state.approved_by))
        require_listed(self.changes, before, after)
        if obstacle.state.crossed_by != self.state.crossed_by:
            obstacle.sides = obstacle.sides or Sides()
        obstacle.name, obstacle.state = self.obstacle.name, self.state
        replay.state(ObstaclesSoFar).named(self.obstacle)
        if self.state.closed:
            obstacle.calls.clear()

    def check(self, replay: Replay) -> None:
        obstacles = replay.state(ObstaclesSoFar)
        obstacles.gaps[self.obstacle.ref] = self.gap and as_stored(self.gap)
        obstacles.falls[self.obstacle.ref] = self.fall

    def cells(self) -> dict[str, object]:
        return super().cells() | {"gap": self.gap}


class ObstacleMade(ObstacleDescribed):
    kind = "obstacle.made"
    is_news = True

    def sentence(self) -> str:
        return f"{self.author} described {self.obstacle}{self.sizes}."

    def check_state(self, replay: Replay) -> None:
        self.change(replay, obstacle := self.add_to(replay))
        is_format_3 = "crossed_by" in obstacle.state.model_fields_set
        if is_format_3:
            obstacle.sides = Sides()


class ObstacleStated(StartingState, ObstacleDescribed):
    kind = "obstacle.stated"

    state: ObstacleState
    crossing: CrossingNumber
    calls: dict[Ref, Ref]

    def sentence(self) -> str:
        return f"{self.obstacle}{self.sizes} was recorded as it stood."

    def check_state(self, replay: Replay) -> None:
        obstacle, gaps = self.add_to(replay), replay.state(ObstaclesSoFar).gaps
        is_as_was = gaps.get(self.obstacle.ref, self.gap) == self.gap
        require(is_as_was, "Its gap is not the one that was last recorded.")
        obstacle.state, obstacle.crossing = self.state, self.crossing
        obstacle.calls.update(self.calls)


class ObstacleChanged(ObstacleDescribed):
    kind = "obstacle.changed"

    gap_was: Exact | None = None
    depth_was: Annotated[Exact | None, UnlessNone] = None
    fall_dice_was: Annotated[FallDice, UnlessEmpty] = ""
    lying: LeftLying = None
    down: LeftDown = ()
    away: LeftAway = ()

    @property
    def fall_was(self) -> Fall:
        return Fall(self.depth_was, self.fall_dice_was)

    def sentence(self) -> str:
        sizes = gap_change(self.words, self.gap_was, self.gap)
        sizes += self.fall.changes_from(self.fall_was)
        changes = ending_in([*sizes, *self.changes])
        return f"{self.author} changed {self.obstacle}{changes}"

    def check_state(self, replay: Replay) -> None:
        obstacles = replay.state(ObstaclesSoFar)
        require(self.obstacle.ref in obstacles.rebuilt, "It names an obstacle that was never made.")
        require(self.gap_was == obstacles.gaps[self.obstacle.ref], "It misstates the earlier gap.")
        is_true = self.fall_was == obstacles.falls[self.obstacle.ref]
        require(is_true, "It misstates the earlier fall.")
        self.change(replay, obstacles.rebuilt[self.obstacle.ref])


class ObstacleTurned(ObstacleEvent):
    kind = "obstacle.turned"

    crossing: CrossingNumber = 0
    lying: LeftLying = None
    down: LeftDown = ()
    away: LeftAway = ()

    def sentence(self) -> str:
        return f"{self.author} cleared the board at {self.obstacle} for another crossing."

    def check_state(self, replay: Replay) -> None:
        obstacle = replay.state(ObstaclesSoFar).named(self.obstacle)
        obstacle.crossing += 1
        require(self.crossing == obstacle.crossing, "Its crossing is numbered out of order.")
        obstacle.state = obstacle.state.model_copy(update={"closed": False})
        obstacle.calls.clear()


class ObstacleCalled(ObstacleEvent):
    kind = "obstacle.called"
    is_news = True

    called: tuple[Mention, ...] = ()
    note: Text = ""

    @property
    def other_characters(self) -> Sequence[Mention]:
        return self.called

    def sentence(self) -> str:
        names, task = with_and(self.called), f"{self.words.noun} {self.obstacle}"
        return f"{self.author} called on {names} to {task}.{because(self.note)}"

    def check_state(self, replay: Replay) -> None:
        assert self.by
        calls = replay.state(ObstaclesSoFar).named(self.obstacle).calls
        for character in self.called:
            replay.campaign.named_character(character)
            calls[character.ref] = self.by.ref


class ObstacleUncalled(ObstacleEvent):
    kind = "obstacle.uncalled"
    is_news = True

    character: Mention

    def sentence(self) -> str:
        task = f"{self.words.noun} {self.obstacle}"
        return f"{self.author} ended the call on {self.character} to {task}."

    def check_author(self, campaign: CampaignState) -> None:
        is_allowed = campaign.may_act_for(self.by, self.character.ref)
        require(is_allowed, "It was done by neither the character's player nor a GM.")

    def check_state(self, replay: Replay) -> None:
        replay.campaign.named_character(self.character)
        calls = replay.state(ObstaclesSoFar).named(self.obstacle).calls
        require(calls.pop(self.character.ref, None), "It ends a call that was never made.")


class ObstacleMoved(ObstacleEvent):
    """A new place that no roll led to."""

    kind = "obstacle.moved"
    is_news = True

    character: Mention
    place: Place
    was: Place
    how: Text = ""
    fell: Annotated[bool, UnlessEmpty] = False

    @property
    def secret_subject(self) -> str:
        return f"character {self.character.ref}"

    @model_validator(mode="after")
    def _has_these_places(self) -> Self:
        require({self.was, self.place} <= self.obstacle.kind.places.keys(), "It has no such place.")
        return self

    @property
    def destination(self) -> str:
        return self.obstacle.kind.place_name(self.place)

    def sentence(self) -> str:
        was = self.obstacle.kind.place_name(self.was)
        way = f"from {was} to {self.destination} of {self.obstacle}"
        deed = f"ruled that {self.character} fell" if self.fell else f"moved {self.character}"
        return f"{self.author} {deed} {way}.{because(self.how)}"

    @property
    def action_key(self) -> Hashable:
        """A fall has its own dice and damage."""
        return None if self.fell else (self.obstacle.ref, self.place, self.how)

    def sentence_for_all(self, events: Sequence[Self]) -> str:
        who, where = list_names(each.character for each in events), self.destination
        return f"{self.author} moved {who} to {where} of {self.obstacle}.{because(self.how)}"

    def filters(self) -> dict[str, str]:
        return super().filters() | {"outcome": "fell" if self.fell else ""}

    def check_state(self, replay: Replay) -> None:
        replay.campaign.named_character(self.character)
        obstacle = replay.state(ObstaclesSoFar).named(self.obstacle)
        require(self.place in obstacle.state.kind.places, "It has no such place.")
        require(self.place == "bottom" or not self.fell, "A fall ends at the bottom.")
        obstacle.calls.pop(self.character.ref, None)
        if sides := obstacle.sides:
            require(self.place != self.was, "It moves someone to the place where they were.")
            if is_a_side(self.was):
                sides.require(replay, self.character.ref, self.was)
            sides.move(replay, [self.character.ref], self.place)
