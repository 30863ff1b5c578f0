"""The kinds of obstacle, and how stored data names one. `base.py` has their interface."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from campaign.core.errors import Refused, require
from jumps.obstacles.kinds.base import AnyKind
from jumps.obstacles.kinds.climb import ClimbDown, ClimbUp
from jumps.obstacles.kinds.jump import HighJump, LongJump
from jumps.obstacles.kinds.swim import Swim

KINDS: dict[str, AnyKind] = {
    kind.name: kind for kind in (LongJump(), HighJump(), ClimbUp(), ClimbDown(), Swim())
}
_BY_KEYS = {(kind.crossed_by, kind.is_height): kind for kind in KINDS.values()}
USUAL_KIND = KINDS[LongJump.name]
UnlessUsual = Field(exclude_if=lambda crossed_by: crossed_by == USUAL_KIND.crossed_by)

if TYPE_CHECKING:
    CrossedBy = str
    Style = str
else:
    CrossedBy = Literal[tuple(kind.crossed_by for kind in KINDS.values())]
    Style = Literal[tuple(style for kind in KINDS.values() for style in kind.styles)]


def kind_for(style: str, crossed_by: str = USUAL_KIND.crossed_by) -> AnyKind:
    """The kind whose rules a try follows. With no obstacle, there are only jumps."""
    for kind in KINDS.values():
        if kind.crossed_by == crossed_by and style in kind.styles:
            return kind
    title = kind_of_style(style).title(style)
    raise Refused(f"A {title} needs an obstacle that is crossed in that way.", field="kind")


def kind_of_style(style: str) -> AnyKind:
    """Enough for its words, which the kinds that share a style have in common."""
    return next(kind for kind in KINDS.values() if style in kind.styles)


class OfAKind(BaseModel):
    """An obstacle in the history, a campaign file or the API, where two keys give its kind."""

    crossed_by: Annotated[CrossedBy, UnlessUsual] = USUAL_KIND.crossed_by
    is_height: bool = Field(False, description="For a jump: a height to clear, and not a gap")

    @property
    def kind(self) -> AnyKind:
        return _BY_KEYS[self.crossed_by, self.is_height]

    def as_columns(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Its fields as the database has them, where one name gives the kind."""
        others = {name: value for name, value in fields.items() if name not in OfAKind.model_fields}
        return others | {"kind_name": self.kind.name}

    @model_validator(mode="after")
    def _is_of_a_kind(self) -> Self:
        problem = f"is_height is only for a jump, and this is crossed by {self.crossed_by}."
        require((self.crossed_by, self.is_height) in _BY_KEYS, problem)
        return self
