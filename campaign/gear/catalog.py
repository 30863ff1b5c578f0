"""What an item is, going by its name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from itertools import permutations

from campaign.core.errors import Refused, quoted
from campaign.core.text import capitalized
from campaign.gear.catalog_data import (
    ADJECTIVES,
    BY_THE_FOOT,
    CATALOG,
    CONSUMABLES,
    COULD_BE,
    JEWELRY,
    KINDS_OF_THING,
    MEANS,
    OTHER_NAMES,
    PRECIOUS,
)
from campaign.sheets.load import Scheme
from campaign.sheets.sheet import Armor, SheetItem
from campaign.sheets.spellings import words_in
from campaign.treasure.coins import is_ordinary_money

BUNDLE_NAME = "Everything else"
LIGHTEST_ARMOR = 10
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
_MAGIC = re.compile(
    r"(?i)\b(?:magic(?:al)?|enchanted|cursed|potions?|scrolls?(?! case| tube)|wands?|spell ?books?"
    r"|crystal ball|flying|flaming|elven (?:cloak|boots)|of \w{3,}ing"
    r"|(?:ring|rod|staff|amulet|cloak|boots|bracers|gauntlets|girdle|helm|horn|sword)s? of"
    rf"(?! (?:\w+ )?(?:{'|'.join(PRECIOUS)})))\b"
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


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """A name's key in the catalog, which is the same for "Long swords" and "longsword"."""
    return _joined(_words(name))


def _keys(name: str) -> list[str]:
    return [_joined(order) for order in permutations(_words(name))]


_SPELLINGS = [
    (spelling, name)
    for name in CATALOG["sw"]
    for spelling in (name, *OTHER_NAMES.get(name, ()))
    if not _LENGTH.search(spelling)
]
# Each name's key leads to the catalog's own name for the thing, which is the same in every game.
_NAMES = {key: name for spelling, name in _SPELLINGS for key in _keys(spelling)}
_NAMES |= {key_of(spelling): name for spelling, name in _SPELLINGS}  # lamp oil is no oil lamp
_COULD_BE = {key: names for name, names in COULD_BE.items() for key in _keys(name)}
_MEANS = {game: {key_of(word): [name] for word, name in MEANS[game].items()} for game in MEANS}
_KINDS_OF_THING = {key_of(kind) for kind in KINDS_OF_THING}


def _by_key(key: str, game: Scheme = "sw") -> SheetItem | None:
    return CATALOG[game].get(_NAMES.get(key, ""))


def without_asides(name: str) -> str:
    return " ".join(_ASIDE.sub(" ", name).split())


def _plainer(name: str) -> list[str]:
    """The keys to try: the name as it is, then without its asides, then without its adjectives."""
    words = _words(without_asides(name))
    keys = [key_of(name), _joined(words)]
    while len(words) > 1 and words[0] in ADJECTIVES:
        words = words[1:]
        keys.append(_joined(words))
    return keys


def by_the_foot(name: str) -> tuple[str, int] | None:
    """Such as "rope" and 50."""
    if not (length := _LENGTH.search(name)):
        return None
    keys = _plainer(_LENGTH.sub(" ", name))
    return next(((thing, int(length[1])) for thing in BY_THE_FOOT if key_of(thing) in keys), None)


def _measured(name: str) -> SheetItem | None:
    if not (found := by_the_foot(name)):
        return None
    thing, feet = found
    return SheetItem(f"{thing.capitalize()}, {feet} ft", BY_THE_FOOT[thing] * feet)


def is_plain_name(name: str) -> bool:
    """Whether it says nothing that the catalog's own name for the thing does not."""
    bare = key_of(_LENGTH.sub(" ", name))
    is_known = key_of(name) in _NAMES or key_of(name) in _COULD_BE
    is_measured = any(bare == key_of(thing) for thing in BY_THE_FOOT)
    return (is_known or is_measured) and not _BONUS.search(name)


@lru_cache(maxsize=1024)
def look_up(name: str, game: Scheme = "sw") -> SheetItem | None:
    """The catalog's entry for "longsword", "Torches", "50 ft rope" or "Silver dagger +1"."""
    exact, *looser = _plainer(name)
    if found := _measured(name) or _by_key(exact, game):
        return found
    for key in looser:
        # A silver plate is not armor, and old gold need not be coins.
        if (found := _by_key(key, game)) and not is_ordinary_money(found):
            return None if found.armor and not armor_by_name(name) else found
    kind = _joined(_words(re.split(r"(?i) of |[(:,]", name)[0])[-1:])
    return _by_key(kind, game) if kind in _KINDS_OF_THING else None


@lru_cache(maxsize=1024)
def choices_for(name: str, game: Scheme = "sw") -> tuple[SheetItem, ...]:
    """The catalog's items that a name could mean: one, several to ask about, or none."""
    for key in () if by_the_foot(name) else _plainer(name):
        choices = [CATALOG[game][each] for each in _COULD_BE.get(key, ())]
        # Any more words settle whether it is armor: "Plate +1" is, and "Gold chain" is not.
        is_settled = len({each.kind for each in choices if each.kind != "weapon"}) > 1 and (
            key != key_of(name) or _BONUS.search(name)
        )
        if choices and not is_settled:
            meant = _MEANS.get(game, {}).get(key, _COULD_BE[key])
            return tuple(CATALOG[game][each] for each in meant)
        if key in _NAMES:
            break
    return (found,) if (found := look_up(name, game)) else ()


def usual_name(name: str) -> str:
    """The catalog's name for it, so that a "pack" and a "backpack" are one kind of thing."""
    return known.name if (known := look_up(name)) else name


def mentioned_in(text: str) -> set[str]:
    """The catalog's things, other than money, that are named among other words."""
    words = _words(text)
    runs = (words[at : at + size] for size in (3, 2, 1) for at in range(len(words) - size + 1))
    runs = (run for run in runs if not is_adjective(" ".join(run)))  # a leather belt is no armor
    names = (_NAMES.get(key := _joined(run)) or _COULD_BE.get(key, [""])[0] for run in runs)
    return {name for name in names if name and not is_ordinary_money(CATALOG["sw"][name])}


def like(name: str, game: Scheme = "sw") -> SheetItem | None:
    """What the last words of a name are, since a "Stone idol" is nothing like stones."""
    if (group := armor_group(name)) and _SAYS_ARMOR.intersection(words_in(name)):
        return usual_armor(group, game)
    words = re.split(r"(?i) (?:of|with|w/|in|for|from|by) |,", without_asides(name))[0].split()
    runs = (" ".join(words[-size:]) for size in (3, 2, 1))
    found = (item for run in runs for item in choices_for(run, game)[:1])
    item = next(found, None)
    is_one_of_a_bundle = item and item.quantity > 1 and not words[-1].lower().endswith("s")
    return None if not item or is_one_of_a_bundle or is_ordinary_money(item) else item


def with_value(item: SheetItem, value: Decimal | None) -> SheetItem:
    """Jewelry that has a value is treasure, which is weighed even where gear is flat."""
    known = look_up(item.name) if value and item.kind == "gear" else None
    kind = "treasure" if known and known.name in JEWELRY else item.kind
    return replace(item, value=value, kind=kind)


def is_adjective(word: str) -> bool:
    return word.lower() in ADJECTIVES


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
    if (known := _by_key(key_of(" ".join(words)))) and known.armor:
        is_just_that = head.strip() == name.strip() or len(words) > 1 or _BONUS.search(name)
        return known.armor if is_just_that or _SAYS_ARMOR.intersection(words) else None
    only_armor_words = not set(words).difference(_SAYS_ARMOR, *ARMOR_WORDS.values())
    says_so = _SAYS_ARMOR.intersection(words if only_armor_words else words[-1:])
    return armor_group(name) if says_so else None


def usual_armor(group: Armor, game: Scheme = "sw") -> SheetItem:
    name = {"light": "Leather armor", "mail": "Chain mail", "plate": "Plate mail"}[group]
    return CATALOG[game][name]


def suit_named(name: str, game: Scheme = "sw") -> SheetItem | None:
    """Where armor is expected, "ring" is ring mail."""
    named = (look_up(each, game) for each in (name, f"{name} mail", f"{name} armor"))
    return next((item for item in named if item and item.armor), None)


def worn_armor(name: str, game: Scheme = "sw") -> SheetItem | None:
    """Armor named on a one-line sheet, as one item that includes any shield."""
    bare = _PROTECTS.sub("", name)
    words = set(words_in(bare)) - {"only", "just"}
    if not words - {"none", "no", "nil", "armor", "armour", "unarmored", "unarmoured", "n", "a"}:
        return None
    if words <= {"clothing", "clothes", "robe", "robes"}:
        return SheetItem(name, Decimal(3), kind="armor", armor="light", worn=True)
    shield = CATALOG[game]["Shield"]
    if words == {"shield"}:
        return shield
    if (group := armor_group(bare)) is None:
        raise Refused(f"{quoted(name)} is not armor that we know.")
    suit = " ".join(word for word in words_in(bare) if word not in ("shield", "and", "with", "w"))
    known = suit_named(suit, game) or usual_armor(group, game)
    return replace(known, name=name, weight=known.weight + shield.weight * ("shield" in words))


def armor_and_total(armor: SheetItem | None, total: Decimal | None) -> tuple[SheetItem, ...]:
    """An inventory for someone who gives only an armor and a total that includes it."""
    if total is None:
        return (armor,) if armor else ()
    worn = (replace(armor, weight=min(armor.weight, total)),) if armor else ()
    rest = total - sum(item.weight for item in worn)
    return (*worn, SheetItem(BUNDLE_NAME, rest, kind="bundle")) if rest else worn


def is_magic_bag(name: str) -> bool:
    return bool(_MAGIC_BAG.search(" ".join(words_in(name))))


def is_magic(item: SheetItem) -> bool:
    """By what it does, or by its name: a "Ring of protection" is, and a "Ring of gold" is not."""
    has_powers = item.jump_bonus or item.leaping or item.weightless_contents
    return bool(has_powers or _BONUS.search(item.name) or _MAGIC.search(item.name))


def recognize(name: str, weight: Decimal | None = None, game: Scheme = "sw") -> SheetItem:
    """What a name tells: the catalog's entry, or else whether it is armor or a bag.

    A "Plate" or "Chain" is armor, and rations are a week's, only if any weight that is given fits.
    """
    known, words = look_up(name, game), set(words_in(name))
    if known and known.armor and weight:
        least = LIGHTEST_METAL_ARMOR if len(choices_for(name)) > 1 else LIGHTEST_ARMOR
        if weight < least and len(words) == 1 and key_of(name) not in _SAYS_ARMOR:
            return SheetItem(name)
    if known:
        uses = known.uses if weight in (None, known.weight) or "week" in words else 1
        return replace(known, name=known.name if is_ordinary_money(known) else name, uses=uses)
    if armor := armor_by_name(name):
        return SheetItem(name, kind="armor", armor=armor)
    bag = bool(words & {"bag", "sack", "pack", "backpack", "pouch", "chest", "satchel"})
    magic = is_magic_bag(name)
    return SheetItem(name, container=bag or magic, weightless_contents=magic)


@dataclass(frozen=True)
class Catalog:
    """The gear that one campaign knows: its game's, and its own by `key_of` their names."""

    game: Scheme = "sw"
    own: Mapping[str, SheetItem] = field(default_factory=dict)

    def could_be(self, name: str) -> tuple[SheetItem, ...]:
        """The things that a name could mean. There are none if its weight is not known."""
        choices, own = choices_for(name, self.game), self.own.get(key_of(name))
        if own and not any(each.denomination for each in choices):
            return (replace(own, name=capitalized(name)) if "+" in name + own.name else own,)
        if "empty" in words_in(name):
            choices = tuple(each for each in choices if not each.name.endswith(", full"))
        # A choice that changes nothing is not worth a question.
        if len(choices) > 1 and len({replace(each, name="") for each in choices}) == 1:
            return (replace(choices[0], name=capitalized(name)),)
        if is_plain_name(name):
            return choices
        names = (f"{name} ({each.name.lower()})" if choices[1:] else name for each in choices)
        return tuple(replace(c, name=capitalized(n)) for c, n in zip(choices, names, strict=True))

    def weighed(self, name: str, weight: Decimal) -> SheetItem:
        """One thing whose weight was given. Nothing is asked, and an arrow is not a bundle."""
        choices, item = self.could_be(name), recognize(capitalized(name), weight, self.game)
        if len(choices) == 1 and key_of(name) in self.own:
            item = choices[0]
        elif len(choices) == 1 and choices[0].armor == item.armor:
            item = replace(choices[0], uses=item.uses)
        elif choices and all(each.kind == "weapon" for each in choices):
            item = replace(item, kind="weapon")
        elif choices and all(each.is_container for each in choices):
            item = replace(item, container=True)
        return replace(item, weight=weight, quantity=1)
