"""What the history tracks of a character. These names are part of its format."""

from typing import Any

from campaign.sheets.load import Jumper
from campaign.sheets.sheet import strength_text

NAMED_ROLL = "roll “"


def named_roll_field(name: str) -> str:
    return f"{NAMED_ROLL}{name}”"


def tracked_fields(jumper: Jumper) -> dict[str, Any]:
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
        **{named_roll_field(roll.name): roll.dice for roll in sheet.rolls},
    }
