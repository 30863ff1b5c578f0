"""What a file does to a character who is already there."""

from dataclasses import replace

from campaign.files.reading import Found
from campaign.rules import catalog
from campaign.rules.load import Burden
from campaign.rules.sheet import Item, Sheet

SUMMARY = frozenset({"armor", "load"})


def _is_set_aside(item: Item) -> bool:
    return item.dropped or item.stored


def _armor(items: tuple[Item, ...]) -> Item | None:
    return next((item for item in items if item.kind == "armor"), None)


def would_lose_a_list(current: Sheet, found: Found) -> bool:
    """A party's row has only an armor and a total, which is less than an itemized sheet knows."""
    carried = tuple(item for item in current.items if not _is_set_aside(item))
    listed = (item for item in carried if item is not _armor(carried) and item.kind != "bundle")
    return bool(found.given & SUMMARY) and any(listed)


def _summarized(current: Sheet, found: Found) -> tuple[Item, ...]:
    carried = tuple(item for item in current.items if not _is_set_aside(item))
    old = _armor(carried)
    armor = _armor(found.sheet.items) if "armor" in found.given else old
    if "load" in found.given:
        total = Burden.of(found.sheet.items).weight
    else:
        rest = Burden.of(item for item in carried if item is not old).weight
        total = rest + (armor.weight if armor else 0)
    return (*catalog.armor_and_total(armor, total), *filter(_is_set_aside, current.items))


def updated(current: Sheet, found: Found, *, give_up_list: bool = False) -> Sheet:
    """Whatever the file does not speak of stays as it is."""
    told = {name: getattr(found.sheet, name) for name in found.given - SUMMARY}
    if found.given & SUMMARY and (give_up_list or not would_lose_a_list(current, found)):
        told["items"] = _summarized(current, found)
    return replace(current, **told)
