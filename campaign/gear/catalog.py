"""What an item is, going by its name."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import permutations

from campaign.core.errors import Refused, quoted
from campaign.gear.catalog_data import (
    ADJECTIVES,
    BY_THE_FOOT,
    CATALOG,
    CONSUMABLES,
    COULD_BE,
    KINDS_OF_THING,
    OTHER_NAMES,
)
from campaign.sheets.sheet import Armor, SheetItem
from campaign.sheets.spellings import words_in
from campaign.treasure.coins import is_ordinary_money

BUNDLE_NAME = "Everything else"
LIGHTEST_METAL_ARMOR = 20
USUAL_ARMOR = ("Leather armor", "Ring mail", "Chain mail", "Plate mail")

# Heaviest first, so that "plate mail" is plate.
ARMOR_WORDS: dict[Armor, set[str]] = {
    "plate": {"plate", "platemail", "halfplate", "banded", "splint", "splinted"},
    "mail": {"chain", "chainmail", "ring", "ringmail", "scale", "scalemail", "mail"}
    | {"breastplate", "cuirass", "hauberk", "brigandine", "lamellar", "byrnie"},
    "light": {"leather", "leathers", "padded", "studded", "light"},
}
_SAYS_ARMOR = {"armor", "armour", "mail", "platemail", "chainmail", "ringmail", "scalemail"}
_FILLER_WORDS = {"suit", "of", "full", "field", "elven", "elfin", "magic", "and"}
_SILENT_WORDS = {"a", "an", "the", "of", "full", "suit", "set", "pair", "coil", "for"}
_BONUS = re.compile(r"(?<!\w)[+−-][0-9]\b|\+[0-9]\b")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CONSUMABLE = re.compile(rf"(?i)\b(?:{'|'.join(CONSUMABLES)})(?:e?s)?\b(?! case)")
_MAGIC_BAG = re.compile(
    r"(?:bag|sack|pack|pouch|chest|satchel)s? (?:of )?holding|portable hole|handy haversack"
)
# These protect, but are no armor.
_PROTECTS = re.compile(
    r"(?i)\b(?:(?:ring|cloak)\sof\s\w+|bracers(?:\sof\s\w+)?)(?:[\s,(]*+(?:\+|AC\s?)[0-9]\)?)?"
)
_LENGTH = re.compile(r"\b([0-9]{1,3})[ -]?(?:['’′]|(?:ft|foot|feet)\b)", re.IGNORECASE)


def _words(name: str) -> list[str]:
    words = words_in(_BONUS.sub(" ", name).lower().replace("armour", "armor"))
    return [word.removesuffix("s") for word in words if word not in _SILENT_WORDS]


def _joined(words: list[str] | tuple[str, ...]) -> str:
    return "".join(words).removesuffix("e")


def key_of(name: str) -> str:
    """A name's key in the catalog, which is the same for "Long swords" and "longsword"."""
    return _joined(_words(name))


def _keys(name: str) -> list[str]:
    return [_joined(order) for order in permutations(_words(name))]


_BY_NAME = {item.name: item for item in CATALOG}
_BY_KEY = {
    key: item
    for item in CATALOG
    for name in (item.name, *OTHER_NAMES.get(item.name, ()))
    if not _LENGTH.search(name)
    for key in _keys(name)
}
_COULD_BE = {
    key: tuple(_BY_NAME[each] for each in names)
    for name, names in COULD_BE.items()
    for key in _keys(name)
}


def _plainer(name: str) -> list[str]:
    """The keys to try: the name as it is, then without its asides, then without its adjectives."""
    words = _words(_ASIDE.sub(" ", name))
    keys = [key_of(name), _joined(words)]
    while len(words) > 1 and words[0] in ADJECTIVES:
        words = words[1:]
        keys.append(_joined(words))
    return keys


def _by_the_foot(name: str) -> SheetItem | None:
    length = _LENGTH.search(name)
    for key in _plainer(_LENGTH.sub(" ", name)) if length else ():
        for thing, weight in BY_THE_FOOT.items():
            if length and key == key_of(thing):
                return SheetItem(
                    f"{thing.capitalize()}, {int(length[1])} ft", weight * int(length[1])
                )
    return None


def _of_a_kind(name: str) -> SheetItem | None:
    last = _words(re.split(r"(?i) of |[(:,]", name)[0])[-1:]
    is_a_kind = last and any(last == _words(kind) for kind in KINDS_OF_THING)
    return _BY_KEY[_joined(last)] if is_a_kind else None


def is_plain_name(name: str) -> bool:
    """Whether it says nothing that the catalog's own name for the thing does not."""
    bare = key_of(_LENGTH.sub(" ", name))
    is_known = key_of(name) in _BY_KEY or key_of(name) in _COULD_BE
    is_measured = any(bare == key_of(thing) for thing in BY_THE_FOOT)
    return (is_known or is_measured) and not _BONUS.search(name)


def look_up(name: str) -> SheetItem | None:
    """The catalog's entry for "longsword", "Torches", "50 ft rope" or "Silver dagger +1"."""
    exact, *looser = _plainer(name)
    if found := _by_the_foot(name) or _BY_KEY.get(exact):
        return found
    for key in looser:
        # A silver plate is not armor, and old gold need not be coins.
        if (found := _BY_KEY.get(key)) and not is_ordinary_money(found):
            return None if found.armor and not armor_by_name(name) else found
    return _of_a_kind(name)


def choices_for(name: str) -> tuple[SheetItem, ...]:
    """The catalog's items that a name could mean: one, several to ask about, or none."""
    for key in () if _by_the_foot(name) else _plainer(name):
        choices = _COULD_BE.get(key, ())
        # Any more words settle whether it is armor: "Plate +1" is, and "Gold chain" is not.
        is_settled = len({each.kind for each in choices if each.kind != "weapon"}) > 1 and (
            key != key_of(name) or _BONUS.search(name)
        )
        if choices and not is_settled:
            return choices
        if key in _BY_KEY:
            break
    return (found,) if (found := look_up(name)) else ()


def is_consumable(name: str) -> bool:
    return bool(_CONSUMABLE.search(name))


def armor_group(name: str) -> Armor | None:
    """The group of something known to be armor."""
    words = set(words_in(name))
    return next((group for group, known in ARMOR_WORDS.items() if words & known), None)


def armor_by_name(name: str) -> Armor | None:
    """The group of any item, going by its name: "Chain mail +1" but not "Magic ring"."""
    if _LENGTH.search(name):
        return None
    # "Leather armor w/ studs" is about its first words, and "Armor, chain" about all of them.
    head = re.split(r"(?i)(?<!suit) of |, | w/| with | and | - ", _ASIDE.sub(" ", name))[0]
    head = name if key_of(head) in ("armor", "mail") else head
    words = [w for w in words_in(_BONUS.sub(" ", head)) if w not in _FILLER_WORDS]
    if (known := _BY_KEY.get(key_of(" ".join(words)))) and known.armor:
        is_just_that = head.strip() == name.strip() or len(words) > 1 or _BONUS.search(name)
        return known.armor if is_just_that or _SAYS_ARMOR.intersection(words) else None
    only_armor_words = not set(words).difference(_SAYS_ARMOR, *ARMOR_WORDS.values())
    says_so = _SAYS_ARMOR.intersection(words if only_armor_words else words[-1:])
    return armor_group(name) if says_so else None


def worn_armor(name: str) -> SheetItem | None:
    """Armor named on a one-line sheet, at the weight of the usual armor of its group."""
    bare = _PROTECTS.sub("", name)
    words = set(words_in(bare)) - {"only", "just"}
    if not words - {"none", "no", "nil", "armor", "armour", "unarmored", "unarmoured", "n", "a"}:
        return None
    if words <= {"clothing", "clothes", "robe", "robes"}:
        return SheetItem(name, Decimal(3), kind="armor", armor="light", worn=True)
    if words == {"shield"}:
        return look_up(name) or look_up("shield")
    group = armor_group(bare)
    if group is None:
        raise Refused(f"{quoted(name)} is not armor that we know. Say leather, chain or plate.")
    typical = {"light": "leather", "mail": "ring mail" if "ring" in words else "chain"}
    return replace(_BY_KEY[key_of(typical.get(group, group))], name=name)


def armor_and_total(armor: SheetItem | None, total: Decimal | None) -> tuple[SheetItem, ...]:
    """An inventory for someone who gives only an armor and a total that includes it."""
    if total is None:
        return (armor,) if armor else ()
    worn = (replace(armor, weight=min(armor.weight, total)),) if armor else ()
    rest = total - sum(item.weight for item in worn)
    return (*worn, SheetItem(BUNDLE_NAME, rest, kind="bundle")) if rest else worn


def is_magic_bag(name: str) -> bool:
    return bool(_MAGIC_BAG.search(" ".join(words_in(name))))


def recognize(name: str, weight: Decimal | None = None) -> SheetItem:
    """What a name tells: the catalog's entry, or else whether it is armor or a bag.

    A "Plate" or "Chain" is armor only if any weight that is given for it fits.
    """
    known, words = look_up(name), set(words_in(name))
    is_doubtful = known and known.armor and len(choices_for(name)) > 1
    if is_doubtful and weight and weight < LIGHTEST_METAL_ARMOR:
        return SheetItem(name)
    if known:
        return replace(known, name=known.name if is_ordinary_money(known) else name)
    if armor := armor_by_name(name):
        return SheetItem(name, kind="armor", armor=armor)
    bag = bool(words & {"bag", "sack", "pack", "backpack", "pouch", "chest", "satchel"})
    magic = is_magic_bag(name)
    return SheetItem(name, container=bag or magic, weightless_contents=magic)
