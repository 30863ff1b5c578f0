"""What the history tracks of a character. These names are part of its format."""

from collections.abc import Iterator
from typing import Any

from campaign.sheets.load import Jumper
from campaign.sheets.sheet import SHEET_FIELDS, strength_text

NAMED_ROLL = "roll “"
# What is tracked besides the declared fields: its name in the history, and if it bears on jumps.
_OTHERS = {
    "owner": ("player", False),
    "role": ("role", True),
    "status": ("status", True),
    "has_own_save": ("own save", True),
    "load": ("load", True),
    "armor": ("armor worn", True),
    "jump_bonus": ("jump bonus", True),
    "leaping": ("leaping", True),
}
# The percentile is told with Strength, and each named roll is told by its own name.
_TRACKED = _OTHERS | {
    name: (field.history_name, field.about.bears_on_jumps)
    for name, field in SHEET_FIELDS.items()
    if name not in ("exceptional", "rolls")
}
HISTORY_NAMES = {name: history_name for name, (history_name, _) in _TRACKED.items()}
_BEARS_ON_JUMPS = dict(_TRACKED.values())


def is_tracked(history_name: str) -> bool:
    """Whether a change is to the character, and not a note on one of their items."""
    return history_name in _BEARS_ON_JUMPS or history_name.startswith(NAMED_ROLL)


def bears_on_jumps(history_name: str) -> bool:
    """A note on an item does, since it may change what can be dropped."""
    return _BEARS_ON_JUMPS.get(history_name, not is_tracked(history_name))


def item_field(name: str) -> str:
    return f"item {name.replace('_', ' ')}"


def named_roll_field(name: str) -> str:
    return f"{NAMED_ROLL}{name}”"


def named_roll_in(history_name: str) -> str:
    """The name of the roll that a change is to. Blank if it is to anything else."""
    return history_name[len(NAMED_ROLL) : -1] if history_name.startswith(NAMED_ROLL) else ""


def _values(jumper: Jumper) -> Iterator[tuple[str, Any]]:
    sheet, burden = jumper.sheet, jumper.burden
    for name in SHEET_FIELDS:
        if name == "strength":
            yield name, strength_text(sheet.strength, sheet.exceptional)
        elif name == "save":
            yield name, sheet.saving_throw
            yield "has_own_save", sheet.save is not None
        elif name in _TRACKED:
            yield name, getattr(sheet, name)
    yield "load", jumper.load
    yield "armor", burden.armor or "none"
    yield "jump_bonus", sum(feet for _, feet in burden.bonuses)
    yield "leaping", burden.leaping


def tracked_fields(jumper: Jumper) -> dict[str, Any]:
    """Everything on a sheet but its items, and what is derived from it, by name in the history."""
    rolls = {named_roll_field(roll.name): roll.dice for roll in jumper.sheet.rolls}
    return {HISTORY_NAMES[name]: value for name, value in _values(jumper)} | rolls
