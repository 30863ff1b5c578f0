"""The before and after that an entry lists, and how it is worded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, Field

from campaign.core.amounts import plain
from campaign.core.errors import require
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Text
from campaign.sheets.sheet import DENOMINATIONS, SHEET_FIELDS
from campaign.sheets.tracked_fields import NAMED_ROLL

MOST_LISTED = 12
PROSE = ("notes", "description", "summary", "credit", "source", "rulings")
UNITS = {
    **{f.history_name: f" {f.about.unit}" for f in SHEET_FIELDS.values() if f.about.unit},
    **dict.fromkeys(["load", "item weight", "item capacity"], " lb"),
    "item value": " gp",
    "item jump bonus": " ft",
    "depth": " ft",
}
LARGE_COUNTS = ("experience", "next level", "item quantity", *DENOMINATIONS)
FLAGS = {
    "item dropped": ("picked up", "dropped"),
    "item stored": ("taken from store", "stored"),
    "item worn": ("taken off", "put on"),
    "shared": ("players may no longer help themselves", "players may help themselves"),
    "flat 10 lb for gear": ("gear now counts at its weight", "gear now counts as a flat weight"),
    "own save": ("save now from class and level", "save now set by hand"),
    "damage left to the GM": ("falls now come off hit points", "hit points are now left to the GM"),
    "put away": ("brought back", "put away"),
    "public links": ("public links turned off", "public links allowed"),
}
CODES = {
    "encumbrance": {"sw": "Swords & Wizardry", "adnd": "AD&D", "ose": "Old-School Essentials"},
    "rolls sent": {"jumps": "only jumps", "called": "jumps and called rolls", "all": "every roll"},
    "hours before a reminder": {"0": "never"},
}


@dataclass(frozen=True)
class Named:
    """A person or thing, which is not the same as another of that name."""

    ref: str
    name: str = field(compare=False)

    def __str__(self) -> str:
        return self.name


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return plain(value)
    return "" if value is None else str(value)


def _short(text: str) -> str:
    return bidi_isolate(text[:60] + "…" if len(text) > 60 else text) or "blank"


class Change(BaseModel, validate_by_name=True):
    field: Text
    before: Text = Field(alias="from")
    after: Text = Field(alias="to")

    def __str__(self) -> str:
        if self.field in FLAGS:
            return FLAGS[self.field][self.after == "yes"]
        if self.field.startswith(PROSE):
            return f"{self.field} reworded"
        if self.field == "status" and self.after == "dead":
            return "died"
        if self.field == "item whereabouts":
            return f"at {_short(self.after)}" if self.after else f"from {_short(self.before)}"
        if self.field.startswith(NAMED_ROLL) and not (self.before and self.after):
            name = bidi_isolate(self.field)
            return f"new {name} {_short(self.after)}" if self.after else f"{name} removed"
        unit = UNITS.get(self.field, "") if self.after else ""
        name = bidi_isolate(self.field.removeprefix("item "))
        words = CODES.get(self.field, {})
        before, after = (_short(words.get(text, text)) for text in (self.before, self.after))
        if self.field in LARGE_COUNTS:
            before, after = (f"{int(n):,}" if n.isdecimal() else n for n in (before, after))
        if self.field == "item inside" and not (self.before and self.after):
            return f"into {after}" if self.after else f"out of {before}"
        if not self.before:
            return f"{name} set to {after}{unit}"
        if not self.after:
            return f"{name} no longer {before}"
        namesake = "another " if self.before == self.after else ""
        return f"{name} {before} → {namesake}{after}{unit}"


def changes_between(before: Mapping[Any, Any], after: Mapping[Any, Any]) -> tuple[Change, ...]:
    """Values are compared, and never their text: two sacks can have one name."""
    pairs = ((key, before.get(key), after.get(key)) for key in {**before, **after})
    return tuple(
        Change(field=key, before=as_text(old), after=as_text(new))
        for key, old, new in pairs
        if old != new and not (old in (None, "") and new in (None, ""))
    )


def require_listed(
    changes: Sequence[Change], before: Mapping[str, Any], after: Mapping[str, Any]
) -> None:
    """A sentence is made from the changes, so they must be what its data does."""
    is_true = tuple(changes) == changes_between(before, after)
    require(is_true, "The changes that it lists are not its own.")


def listed(changes: Sequence[Change | str]) -> str:
    more = len(changes) - MOST_LISTED
    return ", ".join(map(str, changes[:MOST_LISTED])) + (f", and {more} more" if more > 0 else "")


def ending_in(changes: Sequence[Change | str]) -> str:
    """The end of a sentence: its changes, if it has any, and the period."""
    return f": {listed(changes)}." if changes else "."
