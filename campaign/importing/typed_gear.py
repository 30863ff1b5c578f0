"""Gear that a file lists in words. Nobody is there to be asked, so each doubt is noted."""

import re
from collections import Counter
from dataclasses import replace
from decimal import ROUND_DOWN, Decimal

from campaign.core.amounts import ZERO, plain
from campaign.core.errors import Refused, quoted
from campaign.gear import catalog
from campaign.gear.typed_item import GearEntry, OwnItems, read_entry
from campaign.gear.typed_list import LONGEST_ENTRY, packed, read_list
from campaign.importing.formats.stowage import remarked
from campaign.importing.reading import Reading, listed
from campaign.sheets.load import Burden
from campaign.sheets.sheet import SheetItem

_NAME = r"(?P<name>(?![0-9,]+ ?[pgesc]p\b)[^\t,]+(?:, [0-9]+ ?(?:['’′]|ft))?)"
_PRICE = r"(?P<price>[0-9][0-9.,]* ?[pgesc]p)"
_WEIGHT = r"(?P<weight>[0-9][0-9./]* ?(?:lbs?|cn|kg))\.?"
_PRICED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_NAME}(?:\t+|, ){_PRICE}(?:\t+|, ){_WEIGHT}",
        rf"{_NAME}\t+{_WEIGHT}\t+{_PRICE}",
        rf"{_NAME}\t+{_PRICE}",
    )
]


def likeliest(entry: GearEntry) -> SheetItem:
    """Several rations are days, and a weight beside a count is for them all."""
    days = (item for item in entry.choices if item.name.endswith("1 day") and item.quantity > 1)
    first = entry.choices[0] if "week" in entry.text.lower() else next(days, entry.choices[0])
    return min(
        (i for i in entry.choices if i.name == first.name and i.weight),
        key=lambda i: i.weight,
        default=first,
    )


def as_armor(text: str) -> str:
    """Completes the name of an armor, so that "ring" is ring mail."""
    return re.sub(
        r"(?i)(^|, ?)(chain|ring|scale|plate)(?= ?(?:$|[,.(&]|and\b))", r"\1\2 mail", text
    )


def with_its_price(line: str) -> str:
    """A price in a column beside one thing is not a purse of coins."""
    found = (pattern.fullmatch(line.rstrip()) for pattern in _PRICED)
    if not (priced := next(filter(None, found), None)):
        return line
    if "weight" in priced.groupdict():
        return priced.expand(r"\g<name>, \g<weight>, worth \g<price>")
    return priced.expand(r"\g<name> (\g<price>)")


def _by_its_first_words(entry: GearEntry, own: OwnItems) -> GearEntry:
    """ "Chain mail from her mother" weighs what chain mail does."""
    start = re.split(r"(?i) ?[(\[]| (?:from|made|with|in|that|-|–) ", entry.text)[0]
    try:
        known = read_entry(start, own) if entry.needs_weight and start != entry.text else entry
    except Refused:
        return entry
    if known.needs_weight or known is entry or len(known.choices) > 1:
        return entry
    named = replace(known.choices[0], name=entry.choices[0].name)
    return replace(entry, choices=(named, *entry.choices), needs_weight=False)


def is_mostly_gear(text: str, own: OwnItems) -> bool:
    """Going by how it starts."""
    try:
        entries = read_list(_tidied(text[:LONGEST_ENTRY]), own)
    except Refused:
        return False
    return 2 * sum(not entry.needs_weight for entry in entries) > len(entries)


def _tidied(text: str) -> str:
    """Habits of posts that the typed list would ask about."""
    text = re.sub(r"(?<=[0-9])#", " lb", text)
    text = re.sub(r"(?i)(?<=[pgesc]p) carried\b", "", text)
    price = r"(?i)\b(backpack|sack|quiver|chest)([ :–-]+\(?)(?=(?:[1-9]|10) ?[gsc]p\b(?!, ?[0-9]))"
    return re.sub(price, r"\1\2worth ", text)


def read_gear(text: str, own: OwnItems, reading: Reading, where: str) -> list[SheetItem]:
    try:
        entries = [_by_its_first_words(entry, own) for entry in read_list(_tidied(text), own)]
    except Refused as refusal:
        raise Refused(f"{where}, gear: {refusal}") from None
    chosen = [likeliest(entry) for entry in entries]
    for at, entry in enumerate(entries):
        if entry.inside is not None:
            chosen[at] = replace(chosen[at], worn=False)
        if any(remarked(aside) == "elsewhere" for aside in re.findall(r"\((.+?)\)", entry.text)):
            chosen[at] = replace(chosen[at], stored=True, worn=False)
            reading.assume(f"{where}: {quoted(entry.text)} is stored, and not carried.")
    for entry, item in zip(entries, chosen, strict=True):
        if len(entry.choices) > 1 and not entry.needs_weight:
            taken = f"{quoted(item.name)}, {plain(item.weight * item.quantity)} lb"
            reading.assume(f"{where}: {quoted(entry.text)} is {taken}.")
        if item.weightless_contents:
            reading.assume(f"{where}: what is inside {quoted(item.name)} weighs nothing.")
    if unknown := [entry.text for entry in entries if entry.needs_weight]:
        reading.assume(f"{where}: no weight is known for {listed(unknown)}, so it is 0 lb.")
    heavy = Counter(item.name for item in chosen if item.kind in ("weapon", "armor"))
    if twice := [name for name, count in heavy.items() if count > 1]:
        reading.assume(f"{where}: {listed(twice)} is listed more than once, and counts each time.")
    if entries:
        reading.understand(f"{where}, gear: {listed(entry.text for entry in entries)}.")
    return list(packed(entries, chosen))


def with_armor(gear: list[SheetItem], armor: SheetItem | None) -> list[SheetItem]:
    """What is named as the armor is what is worn, whether or not the list has it too."""
    if not armor or any(item.worn and item.armor and item.armor == armor.armor for item in gear):
        return gear
    return [armor, *(replace(i, worn=False) if i.armor and armor.armor else i for i in gear)]


def _lightened(item: SheetItem, factor: Decimal) -> SheetItem:
    weight = (item.weight * factor).quantize(Decimal("0.01"), ROUND_DOWN)
    contents = tuple(_lightened(inner, factor) for inner in item.contents)
    return replace(item, weight=item.weight if item.denomination else weight, contents=contents)


def fitted(items: list[SheetItem], load: Decimal, reading: Reading, where: str) -> list[SheetItem]:
    """A load that the file states is surer than weights that came from the catalog."""
    weight, coins = Burden.of(items).weight, Burden.of(_lightened(i, ZERO) for i in items).weight
    if weight == load:
        return items
    told = f"{where}: the stated load is {plain(load)} lb, but the list is {plain(weight)} lb"
    if load < coins:
        reading.assume(f"{told}. The coins alone weigh more than that, so the list counts.")
        return items
    if load < weight:
        items = [_lightened(item, (load - coins) / (weight - coins)) for item in items]
    reading.assume(f"{told}. The load counts, and the list is made to fit it.")
    rest = load - Burden.of(items).weight
    return [*items, SheetItem(catalog.BUNDLE_NAME, rest, kind="bundle")] if rest else items
