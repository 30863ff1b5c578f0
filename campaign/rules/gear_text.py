"""One item as people write it: "6 torches", "Torches (6)", "ruby worth 500 gp" or "30 gp"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from campaign.rules import catalog
from campaign.rules.amounts import grouped, parse_count, parse_gold, parse_weight, plain, rounded
from campaign.rules.sheet import Item

# A campaign's own items, by `catalog.key_of` their names.
OwnItems = Mapping[str, Item]

COUNT_WORDS = {
    "a dozen": 12, "dozen": 12, "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4,
    "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "twelve": 12, "twenty": 20,
}  # fmt: skip
_COUNT_WORD = "|".join(COUNT_WORDS)
_COUNT = r"[0-9]{1,3}(?:[,.][0-9]{3})+|[0-9]+"
_AMOUNT = r"(?<![\w+])(?:(?:[0-9]+ )?[0-9]+/[0-9]+|[.,]?[0-9]+(?:[.,][0-9]+)*)"
_EACH = r"(?: ?(?P<each>each|ea\b\.?|apiece)| ?(?P<total>total|in all))?"
_METAL = r"(?:[pgesc]\.?p\.?s?|(?:platinum|gold|electrum|silver|copper)(?: (?:piece|coin)s?)?)"
COINS = rf"(?:{_COUNT}) ?{_METAL}(?![a-z])"

_WEIGHT = re.compile(
    rf"(?i)(?:weigh(?:s|ing|t:?) )?(?P<it>{_AMOUNT} ?(?:lbs?|pounds?|kg|oz|cn)\b)\.?{_EACH}"
)
_VALUE = re.compile(rf"(?i)(?:worth |valued at |@ ?)?(?P<it>{_AMOUNT} ?[pgesc]p\b){_EACH}")
_ONLY_COINS = re.compile(
    rf"(?i)(?P<n>{_COUNT}) ?(?P<of>{_METAL})|(?P<to>{_METAL}):? (?P<m>{_COUNT})"
)
_SPAN = re.compile(rf"(?i)\b([0-9]+|{_COUNT_WORD})[ -]?(day|week)s?\b['’]?(?: worth)?")
# In "2 handed sword" and "10 ft pole", the number is part of the name.
_MEASURES = r"(?:handed|hander|h|man|men|person|league|sided|pronged|inch|ft|feet|foot|lb)\b"
_TIMES = r"(?: ?[x×*] | ?× ?|x(?=[a-z0-9])| )"
_COUNT_FIRST = re.compile(
    rf"(?i)(?:[x×]?(?P<n>{_COUNT}){_TIMES}|(?P<word>{_COUNT_WORD}) )(?!{_MEASURES})(?P<rest>.+)"
)
_COUNT_LAST = re.compile(
    rf"(?i)(?P<rest>.+?)(?: ?[(\[][x×]? ?(?P<a>{_COUNT})[x×]?[)\]]"
    rf"|(?:,? [x*]|,? ?×|:| [-–]) ?(?P<b>{_COUNT}))"
)
_IN_USE = re.compile(r"[(\[](?:worn|equipped|wielded|carried)[)\]]", re.I)


@dataclass(frozen=True)
class Written:
    name: str
    count: int | None = None
    weight: Decimal | None = None
    is_weight_each: bool | None = None  # None if it does not say
    value: Decimal | None = None  # each


def _tidied(text: str) -> str:
    """After a part has been cut out of it."""
    text = re.sub(r"[(\[][ ,;]*[)\]]|(?<=[(\[])[ ,;]+|[ ,;]+(?=[)\]])", "", text)
    return " ".join(text.split()).strip(" ,;:.–—-")


def _cut(pattern: re.Pattern[str], text: str) -> tuple[re.Match[str] | None, str]:
    found = pattern.search(text)
    return found, _tidied(pattern.sub(" ", text, count=1)) if found else text


def _number(text: str) -> int:
    return COUNT_WORDS.get(text.lower()) or parse_count(text)


def counted_name(text: str) -> tuple[int | None, str]:
    """The count, if it has one, and the name."""
    if span := _SPAN.search(text):
        if "ration" in (rest := _tidied(_SPAN.sub(" ", text))).lower() or "food" in rest.lower():
            return _number(
                span[1]
            ), f"{rest.lower().replace('food', 'rations')}, 1 {span[2].lower()}"
        return None, text
    if first := _COUNT_FIRST.fullmatch(text):
        return _number(first["n"] or first["word"]), first["rest"]
    if last := _COUNT_LAST.fullmatch(text):
        return _number(last["a"] or last["b"]), last["rest"]
    name, _, number = text.rpartition(" ")
    is_counted = number.isdecimal() and catalog.choices_for(name) and not catalog.look_up(text)
    return (_number(number), name) if is_counted else (None, text)


def read_item(text: str) -> Written:
    text = _tidied(_IN_USE.sub(" ", text))
    if money := _ONLY_COINS.fullmatch(text):
        metal = (money["of"] or money["to"]).replace(".", "")
        return Written(metal, parse_count(money["n"] or money["m"]))
    weight, text = _cut(_WEIGHT, text)
    value, text = _cut(_VALUE, text)
    count, name = counted_name(text)
    worth = parse_gold(value["it"]) if value else None
    if worth and value and value["total"] and count:
        worth = rounded(worth / count)
    return Written(
        name,
        count,
        parse_weight(weight["it"]) if weight else None,
        None if not weight or not (weight["each"] or weight["total"]) else bool(weight["each"]),
        worth,
    )


def describe(item: Item) -> str:
    """What its name does not tell. Armor always says that it is armor."""
    facts = [
        f"{plain(item.weight)} lb{' each' if item.quantity != 1 else ''}",
        f"{item.armor} armor" if item.armor else "",
        f"{grouped(item.value)} gp" if item.value else "",
    ]
    return ", ".join(filter(None, facts))


def _named(known: Item, name: str, *, is_a_choice: bool) -> Item:
    if catalog.is_plain_name(name):
        return known
    name = name[:1].upper() + name[1:]
    return replace(known, name=f"{name} ({known.name.lower()})"[:100] if is_a_choice else name)


def could_be(name: str, own: OwnItems) -> tuple[Item, ...]:
    """The things that a name could mean. There are none if its weight is not known."""
    if known := own.get(catalog.key_of(name)):
        return (replace(known, name=known.name if "+" not in name + known.name else name),)
    choices = catalog.choices_for(name)
    return tuple(_named(each, name, is_a_choice=len(choices) > 1) for each in choices)


def weighed(name: str, weight: Decimal, own: OwnItems) -> Item:
    """With its weight given there is nothing to ask, and it is armor only if it says so."""
    choices = could_be(name, own)
    item = choices[0] if len(choices) == 1 else catalog.recognize(name, weight)
    if len(choices) > 1 and all(each.kind == "weapon" for each in choices):
        item = replace(item, kind="weapon")
    return replace(item, name=item.name[:1].upper() + item.name[1:], weight=weight)
