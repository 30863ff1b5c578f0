"""Before and after, in the words that the history keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from campaign.rules.amounts import plain
from campaign.rules.load import Jumper
from campaign.rules.sheet import strength_text

Change = dict[str, str]
NAMED_ROLL = "roll “"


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


def changes_between(before: Mapping[Any, Any], after: Mapping[Any, Any]) -> list[Change]:
    """Values are compared, and never their text: two sacks can have one name."""
    pairs = ((key, before.get(key), after.get(key)) for key in {**before, **after})
    return [
        {"field": key, "from": as_text(old), "to": as_text(new)}
        for key, old, new in pairs
        if old != new and not (old in (None, "") and new in (None, ""))
    ]


def named_roll_fact(name: str) -> str:
    return f"{NAMED_ROLL}{name}”"


def facts(jumper: Jumper) -> dict[str, Any]:
    """Everything about a character but the list of items, including what is derived from it."""
    sheet, burden = jumper.sheet, jumper.burden
    return {
        "name": sheet.name,
        "ancestry": sheet.ancestry,
        "class": sheet.character_class,
        "level": sheet.level,
        "strength": strength_text(sheet.strength, sheet.exceptional),
        "dexterity": sheet.dexterity,
        "constitution": sheet.constitution,
        "intelligence": sheet.intelligence,
        "wisdom": sheet.wisdom,
        "charisma": sheet.charisma,
        "agility": sheet.agility,
        "size": sheet.size,
        "base move": sheet.move,
        "save": sheet.saving_throw,
        "own save": sheet.save is not None,
        "jumping proficiency": sheet.proficient,
        "standing dice": sheet.standing_dice,
        "running dice": sheet.running_dice,
        "high dice": sheet.high_dice,
        "ignores load": sheet.ignores_load,
        "notes": sheet.notes,
        "hit points": sheet.hp,
        "maximum hit points": sheet.max_hp,
        "armor class": sheet.ac,
        "experience": sheet.xp,
        "alignment": sheet.alignment,
        "body weight": sheet.body_weight,
        "carries": sheet.carries,
        "shared": sheet.shared,
        "load": jumper.load,
        "armor worn": burden.armor or "none",
        "jump bonus": sum(feet for _, feet in burden.bonuses),
        "leaping": burden.leaping,
        **{named_roll_fact(roll.name): roll.dice for roll in sheet.rolls},
    }
