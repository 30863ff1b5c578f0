"""A typed or pasted list of gear: "chain mail, shield, 6 torches, rope 50', 30 gp"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from pydantic import ValidationError

from campaign.rules import catalog
from campaign.rules.amounts import rounded
from campaign.rules.errors import Refused, explain, quoted
from campaign.rules.gear_text import COINS, OwnItems, Written, could_be, read_item, weighed
from campaign.rules.sheet import ITEM, Item, item_data
from campaign.rules.spellings import words_in

LONGEST_LIST = 10_000
LONGEST_ENTRY = 200
MOST_ENTRIES = 200
HEADINGS = {
    "gear", "equipment", "inventory", "items", "possessions", "carried", "worn", "other", "misc",
    "miscellaneous", "weapon", "weapons", "armor", "armour", "treasure", "loot", "coins", "money",
    "wealth", "and", "magic",
}  # fmt: skip

_BULLET = re.compile(r"^(?:[-*•–—·#>]+ +|[•·]|[0-9]{1,3}[.)] +|\[\*\])")
# A comma, unless it is inside brackets or a number.
_SEPARATOR = re.compile(r"(?:[;|]|(?<![0-9]),|,(?![0-9]))(?![^()\[\]]*+[)\]])")
_AND = re.compile(r" (?:and|&|with|w/|\+) ", re.I)
_BRACKETED = re.compile(r"([^(]+)\((?:with |holding |containing |contains )?(.+)\)\.?", re.I)
_MEASURE = re.compile(
    r"[0-9]+ ?(?:['’′]|ft\.?|feet|foot|days?|weeks?)|[x×] ?[0-9]+|full|worn|worth .*|.* each"
    r"|[0-9./ ]+(?:lbs?|pounds?|kg|oz|cn)\.?",
    re.I,
)


@dataclass(frozen=True)
class Entry:
    text: str
    choices: tuple[Item, ...]  # more than one if the person must be asked
    needs_weight: bool = False
    inside: int | None = None  # the place in the list of its container


def _is_known(text: str, own: OwnItems) -> bool:
    return bool(could_be(read_item(text).name, own))


def _belongs_to(last: str, part: str, own: OwnItems) -> bool:
    """As "50 ft" does to "Rope", or "long" to "Sword"."""
    if _MEASURE.fullmatch(part):
        return True
    whole = read_item(f"{last}, {part}").name
    return catalog.key_of(whole) in own or (
        catalog.is_plain_name(whole) and not _is_known(part, own)
    )


def _parts(line: str, own: OwnItems) -> list[str]:
    parts: list[str] = []
    for piece in _SEPARATOR.split(line):
        if not words_in(part := re.sub(r"(?i)^(?:and|&) ", "", piece.strip()).rstrip(". ")):
            continue
        if len(part) > LONGEST_ENTRY:
            raise Refused(f"{quoted(part)} is too long for one item. Put commas between items.")
        joined = _AND.split(part)
        if parts and _belongs_to(parts[-1], part, own):
            parts[-1] += f", {part}"
        elif re.fullmatch(rf"(?:{COINS} ?)+", part, re.I):
            parts += re.findall(COINS, part, re.I)
        elif all(_is_known(each, own) for each in joined):
            parts += joined
        else:
            parts.append(part)
    return parts


def _as_written(item: Item, written: Written) -> Item:
    item = replace(item, quantity=item.quantity if written.count is None else written.count)
    return item if written.value is None else replace(item, value=written.value)


def _choices(written: Written, own: OwnItems) -> tuple[Item, ...]:
    name, weight, count = written.name, written.weight, written.count or 1
    if weight is not None:
        each, shared_out = [weight], [rounded(weight / count)]
        weights = {True: each, False: shared_out, None: each + shared_out}[written.is_weight_each]
        # With no count, the weight is that of one thing, and not of each arrow in a bundle.
        return tuple(replace(weighed(name, w, own), quantity=1) for w in dict.fromkeys(weights))
    choices = could_be(name, own)
    daily = catalog.look_up(f"{name}, 1 day")
    is_weekly = count > 1 and len(choices) == 1 and daily and daily != choices[0]
    return (*choices, daily) if daily and is_weekly and "ration" in name.lower() else choices


def read_entry(text: str, own: OwnItems, inside: int | None = None) -> Entry:
    try:
        written = read_item(text)
        if not words_in(written.name):
            raise Refused("Say what it is.")
        choices = _choices(written, own)
        unknown = weighed(written.name, Decimal(0), own)
        items = [_as_written(item, written) for item in choices or [unknown]]
        if written.value and not catalog.choices_for(written.name):
            items = [replace(i, kind="treasure") if i.kind == "gear" else i for i in items]
        checked = tuple(ITEM.validate_python(item_data(item)) for item in items)
    except ValidationError as error:
        raise Refused(f"In {quoted(text)}, {explain(error)}") from None
    except Refused as refusal:
        raise Refused(f"In {quoted(text)}: {refusal}") from None
    return Entry(text, checked, needs_weight=not choices, inside=inside)


def _is_container(text: str, own: OwnItems) -> bool:
    name = read_item(text).name
    return all(item.is_container for item in could_be(name, own) or [catalog.recognize(name)])


def _holding(part: str, own: OwnItems) -> tuple[str, list[str]]:
    """ "Backpack (rope, 6 torches)" holds things, and "Backpack (2 lb)" does not."""
    found = _BRACKETED.fullmatch(part) or re.fullmatch(r"(.+?) (?:with|holding) (.+)", part, re.I)
    if found and _is_container(found[1], own) and not _MEASURE.fullmatch(found[2]):
        held = _parts(found[2], own)
        if len(held) > 1 or _is_known(found[2], own):
            return found[1].strip(), held
    return part, []


def _groups(text: str, own: OwnItems) -> Iterator[tuple[str, list[str]]]:
    """Each thing in the list, with what it holds."""
    for line in text.splitlines():
        line = _BULLET.sub("", " ".join(line.replace("**", "").split()))
        head, colon, rest = line.partition(":")
        is_heading = colon and len(head) <= LONGEST_ENTRY and not _SEPARATOR.search(head)
        if is_heading and set(words_in(head)) <= HEADINGS:
            line = rest
        elif is_heading and _is_container(head, own) and not rest.strip().isdecimal():
            yield head.strip(), _parts(rest, own)
            continue
        yield from (_holding(part, own) for part in _parts(line, own))


def read_list(text: str, own: OwnItems) -> list[Entry]:
    if len(text) > LONGEST_LIST:
        raise Refused(f"A list can have at most {LONGEST_LIST:,} characters.")
    entries: list[Entry] = []
    for part, held in _groups(text, own):
        place = len(entries)
        if place + 1 + len(held) > MOST_ENTRIES:
            raise Refused(f"A list can have at most {MOST_ENTRIES} items. Add it in parts.")
        entries += [read_entry(part, own), *(read_entry(each, own, place) for each in held)]
    return entries


def packed(entries: Sequence[Entry], chosen: Sequence[Item]) -> tuple[Item, ...]:
    """The item that was chosen for each entry, in its container."""
    pairs = list(zip(entries, chosen, strict=True))
    return tuple(
        replace(item, contents=tuple(replace(i, worn=False) for e, i in pairs if e.inside == place))
        for place, (entry, item) in enumerate(pairs)
        if entry.inside is None
    )
