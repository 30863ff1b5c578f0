"""What a file does to a character who is already there, with no earlier import to go by."""

from dataclasses import replace

from campaign.files.figures import is_save_roll
from campaign.files.reading import Found
from campaign.rules import catalog
from campaign.rules.load import Burden
from campaign.rules.sheet import Item, Sheet

SUMMARY = frozenset({"armor", "load", "coins"})  # of gear that is not listed
NOT_FIELDS = SUMMARY | {"role"}


def _carried(sheet: Sheet) -> list[Item]:
    return [item for item in sheet.items if not item.is_put_down]


def _armor(items: list[Item]) -> Item | None:
    return next((item for item in items if item.armor), None)


def would_lose_a_list(current: Sheet, found: Found) -> bool:
    """A party's row has only an armor and a total, which is less than an itemized sheet knows."""
    carried = _carried(current)
    listed = (item for item in carried if item is not _armor(carried) and item.kind != "bundle")
    lost = (item for item in listed if not ("coins" in found.given and item.denomination))
    return bool(found.given & {"armor", "load"}) and any(lost)


def _with_coins(current: Sheet, found: Found) -> tuple[Item, ...]:
    piles = [item for item in found.sheet.items if item.denomination]
    told = catalog.purse(piles)
    kept = (i for i in current.items if not (catalog.in_purse(i) and i.denomination in told))
    return (*kept, *piles)


def _summarized(current: Sheet, found: Found) -> tuple[Item, ...]:
    carried = _carried(current)
    old = _armor(carried)
    coins = [item for item in carried if item.denomination and "coins" in found.given]
    said = next((item for item in found.sheet.items if item.kind == "armor"), None)
    armor = said if "armor" in found.given else old
    if "load" in found.given:
        total = Burden.of(found.sheet.items).weight
    else:
        rest = Burden.of(item for item in carried if item is not old).weight
        total = rest + (armor.weight if armor else 0)
    set_aside = (item for item in current.items if item.is_put_down)
    total -= min(total, Burden.of(coins).weight)
    return (*catalog.armor_and_total(armor, total), *coins, *set_aside)


def updated(current: Sheet, found: Found, *, give_up_list: bool = False) -> Sheet:
    """Whatever the file does not speak of stays as it is."""
    told = {name: getattr(found.sheet, name) for name in found.given - NOT_FIELDS}
    if (saves := told.get("rolls")) and all(map(is_save_roll, saves)):
        names = {roll.name.casefold() for roll in saves}
        told["rolls"] = (*(r for r in current.rolls if r.name.casefold() not in names), *saves)
    sheet = replace(current, **told)
    if "coins" in found.given:
        sheet = replace(sheet, items=_with_coins(sheet, found))
    if found.given & {"armor", "load"} and (give_up_list or not would_lose_a_list(current, found)):
        sheet = replace(sheet, items=_summarized(sheet, found))
    return sheet
