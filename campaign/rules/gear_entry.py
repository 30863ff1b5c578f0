"""What one written item could be, going by the catalog and the campaign's own items."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from pydantic import ValidationError

from campaign.rules import catalog, gear
from campaign.rules.amounts import grouped, plain
from campaign.rules.errors import Refused, explain, quoted
from campaign.rules.gear_text import Written, readings_of
from campaign.rules.sheet import ITEM, Item, item_data
from campaign.rules.spellings import words_in

_SAYS_WORTH = re.compile(r"(?i)worth|valued|@")
# By `catalog.key_of` their names.
OwnItems = Mapping[str, Item]


@dataclass(frozen=True)
class Entry:
    text: str
    choices: tuple[Item, ...]  # more than one if the person must be asked
    needs_weight: bool = False
    inside: int | None = None  # the place in its list of its container


def describe(item: Item, *, with_weight: bool = True) -> str:
    """What its name does not tell. Armor always says that it is armor."""
    each = " each" if item.quantity != 1 else ""
    facts = [
        "a week's" if item.name in gear.WEEKLY else "",
        f"{plain(item.weight)} lb{each}" if with_weight else "",
        f"{item.armor} armor" if item.armor else "",
        f"{grouped(item.value)} gp{each}" if item.value else "",
    ]
    return ", ".join(filter(None, facts))


def checked(item: Item) -> Item:
    try:
        return ITEM.validate_python(item_data(item))
    except ValidationError as error:
        raise Refused(explain(error).capitalize()) from None


def _capitalized(name: str) -> str:
    return name[:1].upper() + name[1:]


def _named(known: Item, name: str, *, is_a_choice: bool) -> Item:
    if catalog.is_plain_name(name):
        return known
    return replace(
        known, name=_capitalized(f"{name} ({known.name.lower()})" if is_a_choice else name)
    )


def could_be(name: str, own: OwnItems) -> tuple[Item, ...]:
    """The things that a name could mean. There are none if its weight is not known."""
    if known := own.get(catalog.key_of(name)):
        return (replace(known, name=_capitalized(name)) if "+" in name + known.name else known,)
    choices = catalog.choices_for(name)
    return tuple(_named(each, name, is_a_choice=len(choices) > 1) for each in choices)


def weighed(name: str, weight: Decimal, own: OwnItems) -> Item:
    """With its weight given there is nothing to ask, and arrows are one and not a bundle."""
    choices = could_be(name, own)
    item = choices[0] if len(choices) == 1 else catalog.recognize(_capitalized(name), weight)
    if choices and all(each.kind == "weapon" for each in choices):
        item = replace(item, kind="weapon")
    return replace(item, weight=weight, quantity=1)


def _things(written: Written, own: OwnItems, *, asks_days: bool) -> tuple[Item, ...]:
    if written.weight is not None:
        return (weighed(written.name, written.weight, own),)
    choices = could_be(written.name, own)
    if (
        asks_days
        and len(choices) == 1
        and choices[0].name in gear.WEEKLY
        and (written.count or 1) > 1
    ):
        return *choices, *catalog.choices_for(f"{choices[0].name}, 1 day")
    return choices


def _as_written(item: Item, written: Written) -> Item:
    is_valuable = written.value and item.kind == "gear" and not catalog.choices_for(written.name)
    if written.value and item.denomination not in (None, "gems"):
        raise Refused("Put a comma between one kind of coin and the next.")
    return replace(
        item,
        quantity=item.quantity if written.count is None else written.count,
        value=written.value,
        kind="treasure" if is_valuable else item.kind,
        worn=(item.worn or bool(item.armor)) and not written.is_spare,
    )


def read_entry(text: str, own: OwnItems, *, asks_days: bool = True) -> Entry:
    """`asks_days` is whether "7 iron rations" might mean days, and not the catalog's weeks."""
    try:
        readings = readings_of(text)
        if not words_in(readings[0].name):
            raise Refused(
                "Coins come in whole numbers." if readings[0].value else "Say what it is."
            )
        found = [(item, w) for w in readings for item in _things(w, own, asks_days=asks_days)]
        unknown = [(weighed(w.name, Decimal(0), own), w) for w in readings]
        choices = dict.fromkeys(checked(_as_written(*pair)) for pair in found or unknown)
        if any(i.is_container and i.value for i in choices) and not _SAYS_WORTH.search(text):
            raise Refused("Write “sack of 300 gp” for coins inside, or “worth 300 gp” for a value.")
    except Refused as refusal:
        raise Refused(f"In {quoted(text)}: {refusal}") from None
    return Entry(text, tuple(choices), needs_weight=not found)
