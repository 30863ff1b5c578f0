"""Ordinary old-school gear: its weights, its other names, starting packs and pack animals."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from campaign.sheets.sheet import Sheet, SheetItem
from campaign.treasure.coins import COIN_NAMES, coins


def _items(weight: str, names: str, **traits: Any) -> list[SheetItem]:
    return [SheetItem(name, Decimal(weight), **traits) for name in names.split("; ")]


def _armor(weight: str, names: str, group: str) -> list[SheetItem]:
    return _items(weight, names, kind="armor", armor=group, worn=True)


def _holding(capacity: int, weight: str, names: str) -> list[SheetItem]:
    return _items(weight, names, container=True, capacity=Decimal(capacity))


def _listed(names: dict[str, str]) -> dict[str, list[str]]:
    return {name: text.split("; ") for name, text in names.items()}


_GEMS = "Ruby; Emerald; Diamond; Sapphire; Pearl; Opal; Amethyst; Topaz; Garnet; Agate"

CATALOG = (
    *_armor("10", "Padded armor", "light"),
    *_armor("25", "Leather armor", "light"),
    *_armor("30", "Studded leather", "light"),
    *_armor("25", "Chain shirt", "mail"),
    *_armor("30", "Breastplate", "mail"),
    *_armor("40", "Ring mail", "mail"),
    *_armor("45", "Scale mail", "mail"),
    *_armor("50", "Chain mail", "mail"),
    *_armor("55", "Half plate", "plate"),
    *_armor("60", "Banded mail; Splint mail", "plate"),
    *_armor("70", "Plate mail", "plate"),
    *_items("10", "Shield", kind="armor"),
    *_items("5", "Small shield", kind="armor"),
    *_items("4.5", "Helm", kind="armor", worn=True),
    *_items("15", "Battle axe; Lance; Polearm; Halberd; Pike; Two-handed sword", kind="weapon"),
    *_items("10", "Long sword; Bastard sword; Broadsword; Scimitar; Spear; Trident", kind="weapon"),
    *_items("10", "Flail; Staff; War hammer; Club; Heavy mace; Morning star", kind="weapon"),
    *_items("5", "Hand axe; Short sword; Light mace; Javelin; Short bow; Long bow", kind="weapon"),
    *_items("5", "Composite bow; Light crossbow; Heavy crossbow", kind="weapon"),
    *_items("2", "Dagger; Whip", kind="weapon"),
    *_items("1", "Sling; Knife; Dart; Sap", kind="weapon"),
    *_items("0.25", "Sling stones; Sling bullets", kind="weapon", quantity=20),
    *_items("0.05", "Arrows; Bolts", kind="weapon", quantity=20),
    *_items("20", "Standard rations; Tent; Saddle; Ladder, 10 ft"),
    *_items("10", "Grappling hook; Pole, 10 ft; Chain, 10 ft"),
    *_items("7.5", "Iron rations; Rope, 50 ft"),
    *_items("6", "Lantern"),
    *_items("6", "Hard boots", worn=True),
    *_items("5", "Waterskin, full; Wineskin, full; Crowbar; Shovel; Pick; Spellbook; Net"),
    *_items("3", "Clothes; Soft boots; Robe", worn=True),
    *_items("3", "Boots of leaping", worn=True, leaping=True),
    *_items("3", "Bedroll; Blanket; Book; Cooking pot; Lute; Standard rations, 1 day"),
    *_items("3", "Quiver", container=True),
    *_items("2.5", "Cloak", worn=True),
    *_items("2.5", "Torch; Potion"),
    *_items("2", "Flask, full; Flask of oil; Holy water; Manacles; Caltrops"),
    *_items("1", "Spike; Hand tool; Hammer; Mallet; Stake; Thieves' tools; Holy symbol; Lock"),
    *_items("1", "Iron rations, 1 day; Plate, for eating; Horn; Wand; Rod; Necklace; Bracelet"),
    *_items("0.5", "Candle; Mirror; Scroll; Map; Ink; Whetstone; Twine; Soap; Amulet; Bandages"),
    *_items("0.2", "Tinderbox; Flint and steel"),
    *_items("0.1", "Ring; Key; Chalk; Garlic; Wolfsbane; Whistle; Bell; Quill; Parchment"),
    *_holding(40, "2", "Backpack"),
    *_holding(60, "2", "Large sack"),
    *_holding(20, "0.5", "Small sack"),
    *_holding(5, "0.5", "Pouch"),
    *_items("25", "Chest", container=True),
    *_items("5", "Saddlebags", container=True),
    *_items("0.5", "Scroll case; Map case; Bolt case", container=True),
    *(coins(denomination, 1) for denomination in COIN_NAMES),
    *(replace(coins("gems", 1), name=name) for name in _GEMS.split("; ")),
)

# Word order, hyphens, spaces and plurals need no entry here.
OTHER_NAMES = _listed({
    "Padded armor": "padded; gambeson",
    "Leather armor": "leather",
    "Studded leather": "studded; studded armor; studded leather armor",
    "Chain shirt": "mail shirt; chain mail shirt",
    "Breastplate": "cuirass",
    "Ring mail": "ring armor; ring mail armor",
    "Scale mail": "scale armor; scale mail armor",
    "Chain mail": "chain; chain armor; chain mail armor; hauberk",
    "Banded mail": "banded; banded armor",
    "Splint mail": "splint; splinted; splint armor; splinted mail",
    "Plate mail": "plate; plate armor; plate mail armor; field plate",
    "Shield": "large shield; medium shield",
    "Small shield": "buckler",
    "Helm": "helmet",
    "Battle axe": "great axe",
    "Two-handed sword": "2 handed sword; 2h sword; two hander; great sword",
    "Staff": "quarterstaff; staves",
    "Hand axe": "hatchet; throwing axe",
    "Knife": "knives",
    "Sling stones": "stones",
    "Bolt case": "case",
    "Bolts": "crossbow bolts; quarrels",
    "Standard rations": "standard rations 1 week",
    "Iron rations": "iron rations 1 week",
    "Iron rations, 1 day": "iron rations day",
    "Standard rations, 1 day": "standard rations day",
    "Tent": "2 man tent; two man tent; 2 person tent; small tent",
    "Ladder, 10 ft": "ladder",
    "Grappling hook": "grapnel; grapple",
    "Pole, 10 ft": "pole; pole 10; ten foot pole",
    "Rope, 50 ft": "rope; rope 50",
    "Lantern": "hooded lantern; bullseye lantern",
    "Waterskin, full": "water",
    "Wineskin, full": "wine",
    "Shovel": "spade",
    "Pick": "pickaxe; mining pick",
    "Clothes": "clothing",
    "Cooking pot": "pot",
    "Flask of oil": "oil; oil vial; lamp oil; lantern oil; pint of oil",
    "Holy water": "vial of holy water; flask of holy water",
    "Spike": "iron spike; piton",
    "Hammer": "small hammer",
    "Thieves' tools": "thief's tools; thief tools; lockpicks; thieves' picks",
    "Lock": "padlock",
    "Mirror": "hand mirror; small mirror",
    "Twine": "string",
    "Parchment": "paper",
    "Backpack": "pack; rucksack; knapsack",
    "Pouch": "belt pouch; purse",
    "Ruby": "rubies",
    "Gems": "gemstones; jewels",
    "Platinum pieces": "pp; platinum; platinum coins",
    "Gold pieces": "gp; gold; gold coins",
    "Electrum pieces": "ep; electrum; electrum coins",
    "Silver pieces": "sp; silver; silver coins; silver pennies",
    "Copper pieces": "cp; copper; copper coins; copper pennies",
})  # fmt: skip

# A person who types one of these is asked which they mean.
COULD_BE = _listed({
    "sword": "Long sword; Short sword; Two-handed sword",
    "mace": "Heavy mace; Light mace",
    "axe": "Battle axe; Hand axe",
    "hammer": "War hammer; Hammer",
    "bow": "Short bow; Long bow",
    "crossbow": "Light crossbow; Heavy crossbow",
    "boots": "Hard boots; Soft boots",
    "sack": "Large sack; Small sack",
    "bag": "Large sack; Small sack; Pouch",
    "rations": "Iron rations; Standard rations; Iron rations, 1 day; Standard rations, 1 day",
    "food": "Iron rations; Standard rations; Iron rations, 1 day; Standard rations, 1 day",
    "rations 1 week": "Iron rations; Standard rations",
    "rations 1 day": "Iron rations, 1 day; Standard rations, 1 day",
    "chain": "Chain mail; Chain, 10 ft",
    "plate": "Plate mail; Plate, for eating",
    "mail": "Chain mail; Ring mail; Scale mail; Plate mail",
    "armor": "Leather armor; Chain mail; Plate mail",
})  # fmt: skip

# These are sold by the foot, at this weight.
BY_THE_FOOT = {
    "rope": Decimal("0.15"),
    "pole": Decimal(1),
    "chain": Decimal(1),
    "ladder": Decimal(2),
}
# Whatever else its name says, a "Potion of healing" or a "Signet ring" weighs as its kind does.
KINDS_OF_THING = {
    "potion", "scroll", "wand", "ring", "amulet", "necklace", "bracelet", "cloak", "robe", "key",
    "map", "book", "staff", "rod",
}  # fmt: skip
CONSUMABLES = (
    "torch", "candle", "oil", "flask", "potion", "scroll", "ration", "water", "spike", "stake",
    "arrow", "bolt", "dart", "bandage", "garlic", "wolfsbane", "chalk",
)  # fmt: skip
WEEKLY = ("Iron rations", "Standard rations")
# These words leave a thing what it was.
ADJECTIVES = {
    "magic", "magical", "enchanted", "cursed", "masterwork", "fine", "old", "rusty", "spare",
    "extra", "elven", "elfin", "dwarven", "silver", "silvered", "gold", "golden", "iron", "steel",
    "bronze", "wooden", "wood", "hemp", "silk", "leather",
}  # fmt: skip

_BASICS = "Backpack: iron rations, tinderbox"
PACKS = {
    "Dungeon pack": f"{_BASICS}, 6 torches, rope 50 ft, 6 spikes\nWaterskin, large sack",
    "Light pack": f"{_BASICS}, 3 torches\nWaterskin, small sack",
    "Burglar's pack": f"{_BASICS}, thieves' tools, rope 50 ft, 2 oil, mirror\nLantern, waterskin",
    "Wilderness pack": f"{_BASICS}, bedroll, 3 torches, rope 50 ft\nWaterskin, cloak, hand axe",
}

ANIMALS = {
    name: Sheet(name, ancestry=name, move=Decimal(move), carries=Decimal(carries))
    for name, move, carries in (
        ("Mule", 12, 200),
        ("Camel", 15, 300),
        ("Draft horse", 9, 450),
        ("Riding horse", 24, 300),
        ("War horse", 12, 400),
    )
}
