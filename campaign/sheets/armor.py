"""What follows from putting armor on and taking it off."""

from campaign.models import Character
from campaign.sheets.load import borne
from campaign.sheets.sheet import SheetItem

Items = tuple[SheetItem, ...]


def worn_suits(items: Items) -> list[SheetItem]:
    return [item for item in borne(items) if item.is_worn_suit]


def spare_suits(before: Items, after: Items) -> list[str]:
    """The refs of suits that came back marked as worn, to someone who is wearing one."""
    had, now = ([suit.ref for suit in worn_suits(items)] for items in (before, after))
    new = [ref for ref in now if ref not in had]
    return new if len(new) < len(now) else new[1:]


def _worn(items: Items) -> list[str]:
    return sorted(i.name for i in borne(items) if i.worn and (i.armor or i.kind == "armor"))


def note_armor(was: Character, character: Character, before: Items, after: Items) -> None:
    """Keeps `armor_at_ac` through a change that left armor class alone."""
    if character.ac is not None and character.ac == was.ac:
        then = _worn(before) if character.armor_at_ac is None else character.armor_at_ac
        character.armor_at_ac = None if then == _worn(after) else then
