"""Ordinary equipment and its weight."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from campaign.rules.errors import Refused, quoted
from campaign.rules.sheet import Armor, Denomination, Item
from campaign.rules.spellings import words_in

COIN_WEIGHT = Decimal("0.1")
COIN_NAMES: dict[Denomination, str] = {
    "pp": "Platinum pieces",
    "gp": "Gold pieces",
    "ep": "Electrum pieces",
    "sp": "Silver pieces",
    "cp": "Copper pieces",
    "gems": "Gems",
}
BUNDLE_NAME = "Everything else"

# Heaviest first, so that "plate mail" is plate.
ARMOR_WORDS: dict[Armor, set[str]] = {
    "plate": {"plate", "platemail", "banded", "splint", "splinted"},
    "mail": {"chain", "chainmail", "ring", "ringmail", "scale", "scalemail", "mail"},
    "light": {"leather", "leathers", "padded", "studded", "light"},
}
_FILLER_WORDS = {"armor", "armour", "suit", "of", "full", "field", "elven", "elfin", "magic", "and"}


def coins(denomination: Denomination, count: int) -> Item:
    return Item(
        COIN_NAMES[denomination], COIN_WEIGHT, count, kind="treasure", denomination=denomination
    )


def _items(weight: str, names: str, **traits: Any) -> list[Item]:
    return [Item(name, Decimal(weight), **traits) for name in names.split("; ")]


CATALOG = (
    *_items("25", "Leather armor", kind="armor", armor="light", worn=True),
    *_items("40", "Ring mail", kind="armor", armor="mail", worn=True),
    *_items("50", "Chain mail", kind="armor", armor="mail", worn=True),
    *_items("70", "Plate mail", kind="armor", armor="plate", worn=True),
    *_items("10", "Shield", kind="armor"),
    *_items("5", "Small shield", kind="armor"),
    *_items("4.5", "Helm", kind="armor", worn=True),
    *_items("15", "Battle axe; Lance; Polearm; Two-handed sword", kind="weapon"),
    *_items("10", "Long sword; Bastard sword; Spear; Flail; Staff", kind="weapon"),
    *_items("10", "War hammer; Club; Heavy mace", kind="weapon"),
    *_items("5", "Hand axe; Short sword; Javelin; Short bow; Long bow", kind="weapon"),
    *_items("5", "Light crossbow; Heavy crossbow", kind="weapon"),
    *_items("2", "Dagger", kind="weapon"),
    *_items("1", "Sling", kind="weapon"),
    *_items("0.25", "Sling stones", kind="weapon", quantity=20),
    *_items("0.05", "Arrows; Bolts", kind="weapon", quantity=20),
    *_items("20", "Standard rations"),
    *_items("10", "Grappling hook; Pole, 10 ft"),
    *_items("7.5", "Iron rations; Rope, 50 ft"),
    *_items("6", "Lantern"),
    *_items("6", "Hard boots", worn=True),
    *_items("5", "Waterskin, full"),
    *_items("3", "Clothes; Soft boots", worn=True),
    *_items("3", "Boots of leaping", worn=True, leaping=True),
    *_items("3", "Bedroll"),
    *_items("3", "Quiver", container=True),
    *_items("2.5", "Cloak", worn=True),
    *_items("2.5", "Torch; Potion"),
    *_items("2", "Backpack; Large sack", container=True),
    *_items("2", "Flask, full"),
    *_items("1", "Spike; Hand tool"),
    *_items("0.5", "Small sack", container=True),
    *_items("0.5", "Candle; Mirror"),
    *_items("0.2", "Tinderbox"),
    *(coins(denomination, 1) for denomination in COIN_NAMES),
)


def _key(name: str) -> str:
    words = [word for word in words_in(name) if word not in {"armor", "armour", "mail", "full"}]
    words = [word for word in words if word not in {"ft", "feet", "foot", "10", "50"}]
    return "".join(words).removesuffix("mail").removesuffix("s").removesuffix("e")


_BY_KEY = {_key(item.name): item for item in CATALOG}
_BY_KEY |= {
    denomination: coins(denomination, 1) for denomination in COIN_NAMES if denomination != "gems"
}
_BY_KEY |= {name.split()[0].lower(): coins(key, 1) for key, name in list(COIN_NAMES.items())[:-1]}


def look_up(name: str) -> Item | None:
    """The catalog's entry for "longsword", "Torches" or "50 ft rope"."""
    return _BY_KEY.get(_key(name))


def armor_group(name: str) -> Armor | None:
    """The group of something known to be armor."""
    words = set(words_in(name))
    return next((group for group, known in ARMOR_WORDS.items() if words & known), None)


def armor_by_name(name: str) -> Armor | None:
    """The group of any item, going by its name: "Chain mail +1" but not "Ring of fire"."""
    words = {word for word in words_in(name) if not word.isdigit()}
    if words in ({"ring"}, {"light"}, {"scale"}):
        return None
    only_armor_words = not words.difference(_FILLER_WORDS, *ARMOR_WORDS.values())
    return armor_group(name) if only_armor_words or words & {"armor", "armour"} else None


def worn_armor(name: str) -> Item | None:
    """Armor named on a one-line sheet, at the catalog's weight for it or for its group."""
    words = set(words_in(name))
    if not words - {"none", "no", "nil", "armor", "armour", "unarmored", "unarmoured", "n", "a"}:
        return None
    if words <= {"clothing", "clothes", "robe", "robes"}:
        return Item(name, Decimal(3), kind="armor", armor="light", worn=True)
    if words == {"shield"}:
        return look_up(name)
    group = armor_group(name)
    if group is None:
        raise Refused(f"{quoted(name)} is not armor that we know. Say leather, chain or plate.")
    typical = {"light": "leather", "mail": "ring" if "ring" in words else "chain"}.get(group, group)
    return replace(_BY_KEY[_key(typical)], name=name)


def armor_and_total(armor: Item | None, total: Decimal | None) -> tuple[Item, ...]:
    """An inventory for someone who gives only an armor and a total that includes it."""
    if total is None:
        return (armor,) if armor else ()
    worn = (replace(armor, weight=min(armor.weight, total)),) if armor else ()
    rest = total - sum(item.weight for item in worn)
    return (*worn, Item(BUNDLE_NAME, rest, kind="bundle")) if rest else worn


def recognize(name: str) -> Item:
    """What a name alone tells: the catalog's entry, or else whether it is armor or a bag."""
    if known := look_up(name):
        return replace(known, name=known.name if known.denomination else name)
    words = set(words_in(name))
    if armor := armor_by_name(name):
        return Item(name, kind="armor", armor=armor)
    bag = bool(words & {"bag", "sack", "pack", "backpack", "pouch", "chest", "satchel"})
    return Item(name, container=bag, weightless_contents=bag and "holding" in words)


def in_purse(item: Item) -> bool:
    return item.denomination is not None and not (item.dropped or item.stored)


def is_ordinary_money(item: Item) -> bool:
    """As against a pile with a name of its own, such as "Rubies"."""
    usual = item.denomination and (COIN_NAMES[item.denomination], COIN_WEIGHT)
    return (item.name, item.weight) == usual


def purse(items: Iterable[Item]) -> dict[Denomination, int]:
    """The loose coins among the outermost items."""
    counts: dict[Denomination, int] = {}
    for item in items:
        if item.denomination and in_purse(item):
            counts[item.denomination] = counts.get(item.denomination, 0) + item.quantity
    return counts
