"""One item as people type it, such as "6 torches", and what it could be in the catalog."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from pydantic import ValidationError

from campaign.core.amounts import grouped, parse_count, parse_gold, parse_weight, plain, rounded
from campaign.core.errors import Refused, explain, quoted
from campaign.gear import catalog
from campaign.gear.catalog_data import BY_THE_FOOT, WEEKLY
from campaign.sheets.sheet import ITEM, SheetItem, item_data
from campaign.sheets.spellings import words_in

COUNT_WORDS = {
    "a dozen": 12, "two dozen": 24, "dozen": 12, "a score of": 20, "a": 1, "an": 1, "one": 1,
    "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10, "twelve": 12, "twenty": 20,
}  # fmt: skip
MOST_OF_A_SINGULAR = 20  # "Torch (6)" is a count, but "Rope (50)" is not
_COUNT = r"[0-9]{1,3}(?:[,.][0-9]{3})+|[0-9]+"
_AMOUNT = r"(?<![\w+])(?:(?:[0-9]+ )?[0-9]+/[0-9]+|[.,]?[0-9]+(?:[.,][0-9]+)*)"
_EACH = r"(?: ?(?P<each>each|ea\b\.?|apiece)| ?(?P<total>total|in all))?"
_METAL = r"(?:[pgesc]\.?p\.?s?|(?:platinum|gold|electrum|silver|copper)(?: (?:piece|coin)s?)?)"
VESSELS = r"(?:flask|vial|pint|bottle|dose)s?"
# In "2 handed sword" and "10 ft pole", the number is part of the name.
_MEASURES = r"(?:handed|hander|h|man|men|person|league|sided|pronged|inch|ft|feet|foot|lb)\b"
_TIMES = r"(?: ?[x×*] | ?× ?|x(?=[a-z0-9])| )"
_PAIR = re.compile(r"(?i)(?:a )?(?:pair|brace) of (.+)")
_DAMAGE = re.compile(r"(?i) ?[(\[][0-9]?d[0-9]+(?:[+-][0-9])?[)\]]")
_IN_USE = re.compile(r"(?i)[(\[](?:worn|equipped|wielded)[)\]]|, worn$")
_SPARE = re.compile(r"(?i)[(\[](?:carried|packed|spare|not worn)[)\]]|^(?:a )?(?:spare|extra) ")
_SAYS_WORTH = re.compile(r"(?i)worth|valued|@")
_COUNT_WORD = "|".join(COUNT_WORDS)
COINS = (rf"(?:{_COUNT}) ?{_METAL}(?![a-z])", rf"{_METAL}:? (?:{_COUNT})")

WEIGHT = re.compile(
    rf"(?i)(?:weigh(?:s|ing|t:?) )?(?P<it>{_AMOUNT} ?(?:lbs?|pounds?|kg|oz|cn)\b)\.?{_EACH}"
)
VALUE = re.compile(rf"(?i)(?:worth |valued at |@ ?)?(?P<it>{_AMOUNT} ?[pgesc]p\b){_EACH}")
_ONLY_COINS = re.compile(
    rf"(?i)(?P<n>{_COUNT}) ?(?P<of>{_METAL})|(?P<to>{_METAL}):? (?P<m>{_COUNT})"
)
_SPAN = re.compile(rf"(?i)\b([0-9]+|{_COUNT_WORD})[ -]?(day|week)s?\b['’]?(?: worth)?")
_COUNT_FIRST = re.compile(
    rf"(?i)(?:[x×]?(?P<n>{_COUNT}){_TIMES}|(?P<word>{_COUNT_WORD}) )(?!{_MEASURES})(?P<rest>.+)"
)
# These follow a name and can only be counts: "x2", "(2x)" and "(3 flasks)".
_BEFORE_A_COUNT = rf",? [(\[]?[x×*] ?|×| ?[(\[](?=[0-9]+(?:x| {VESSELS}))|, (?=[0-9]+ {VESSELS})"
_COUNT_LAST = re.compile(
    rf"(?i)(?P<rest>.+?)(?:{_BEFORE_A_COUNT})(?P<n>{_COUNT})(?:x| {VESSELS})?[)\]]?"
)
_NUMBER_LAST = re.compile(rf"(?P<rest>.+?)(?: ?[(\[]|: ?| [-–] | )(?P<n>{_COUNT})[)\]]?")


@dataclass(frozen=True)
class Written:
    name: str
    count: int | None = None
    weight: Decimal | None = None  # each
    value: Decimal | None = None  # each
    is_spare: bool = False


def _tidied(text: str) -> str:
    """Tidies what is left of the text after a part has been cut out."""
    text = re.sub(r"[(\[][ ,;]*[)\]]|(?<=[(\[])[ ,;]+|[ ,;]+(?=[)\]])", "", text)
    return " ".join(text.split()).strip(" ,;:.–—-")


def _cut(pattern: re.Pattern[str], text: str) -> tuple[re.Match[str] | None, str]:
    found = pattern.search(text)
    return found, _tidied(pattern.sub(" ", text, count=1)) if found else text


def _number(text: str) -> int:
    return COUNT_WORDS.get(text.lower()) or parse_count(text)


def _is_plural(name: str) -> bool:
    return re.split(r"(?i) of |,", name)[0].lower().endswith("s")


def is_balanced(name: str) -> bool:
    """Whether its brackets pair up, as they do not in what precedes the 5 of "Mail (AC 5)"."""
    return sum(map(name.count, "([")) == sum(map(name.count, ")]"))


def _rations(text: str) -> tuple[int, str] | None:
    """ "2x rations (7 days)" is fourteen of "rations, 1 day"."""
    span, rest = _cut(_SPAN, text)
    rest = rest.lower().replace("food", "rations").removeprefix("of ")
    if not (span and "ration" in rest):
        return None
    times, name = counted_name(rest)[0]
    return (times or 1) * _number(span[1]), f"{name}, 1 {span[2].lower()}"


def _counted_first(text: str) -> tuple[int, str] | None:
    if (pair := _PAIR.fullmatch(text)) and (known := catalog.look_up(pair[1])):
        return (2, pair[1]) if known.kind == "weapon" else None
    if not (first := _COUNT_FIRST.fullmatch(text)):
        return None
    word, rest = first["word"] or "", first["rest"]
    # "Six Torches" has a count. "Nine Lives Stealer" and "One Ring" have names.
    if word.istitle() and word not in ("A", "An") and rest.istitle() and not _is_plural(rest):
        return None
    return _number(first["n"] or word), rest


def counted_name(text: str) -> list[tuple[int | None, str]]:
    """The count, if it has one, and the name. "Wand (12)" can be read in two ways."""
    if found := _rations(text) or _counted_first(text):
        count, name = found
        is_a_length = name.lower() in BY_THE_FOOT and 10 <= count < 1000  # as in "50 rope"
        return [(None, f"{name}, {count} ft"), found] if is_a_length else [found]
    if (last := _COUNT_LAST.fullmatch(text)) and is_balanced(last["rest"]):
        return [(_number(last["n"]), last["rest"])]
    last = _NUMBER_LAST.fullmatch(text)
    if (
        not (last and is_balanced(last["rest"]))
        or catalog.is_plain_name(text)
        or "+" in last["rest"][-1:]
    ):
        return [(None, text)]
    count, name, known = _number(last["n"]), last["rest"], catalog.look_up(last["rest"])
    is_supply = known and catalog.is_consumable(known.name) and count <= MOST_OF_A_SINGULAR
    if is_supply or _is_plural(name) or count == 1:
        return [(count, name)]
    return [(None, f"{name} ({last['n']})"), (count, name)]


def _each(
    found: re.Match[str] | None, parse: Callable[[str], Decimal], count: int | None
) -> list[Decimal | None]:
    """A figure beside a count may be for each or for all, unless it says or comes first."""
    if not found:
        return [None]
    each = parse(found["it"])
    shared_out = rounded(each / (count or 1))
    if found["total"]:
        return [shared_out]
    describes_each = found["each"] or found.string[found.end() :].strip(" )],.").isalpha()
    return [each] if describes_each else list(dict.fromkeys([each, shared_out]))


def readings_of(text: str) -> list[Written]:
    """Every way to read it, the most literal first."""
    spare, text = _cut(_SPARE, _tidied(_IN_USE.sub(" ", _DAMAGE.sub("", text))))
    if money := _ONLY_COINS.fullmatch(text):
        metal = (money["of"] or money["to"]).replace(".", "")
        return [Written(metal, parse_count(money["n"] or money["m"]))]
    weight, text = _cut(WEIGHT, text)
    value, text = _cut(VALUE, text)
    return [
        Written(name, count, pounds, gold, is_spare=bool(spare))
        for count, name in counted_name(text)
        for pounds in _each(weight, parse_weight, count)
        for gold in _each(value, parse_gold, count or catalog.recognize(name).quantity)
    ]


# By `catalog.key_of` their names.
OwnItems = Mapping[str, SheetItem]


@dataclass(frozen=True)
class GearEntry:
    text: str
    choices: tuple[SheetItem, ...]  # more than one if the person must be asked
    needs_weight: bool = False
    inside: int | None = None  # the place in its list of its container


def describe(item: SheetItem, *, with_weight: bool = True) -> str:
    """What its name does not tell. Armor always says that it is armor."""
    each = " each" if item.quantity != 1 else ""
    facts = [
        "a week's" if item.name in WEEKLY else "",
        f"{plain(item.weight)} lb{each}" if with_weight else "",
        f"{item.armor} armor" if item.armor else "",
        f"{grouped(item.value)} gp{each}" if item.value else "",
    ]
    return ", ".join(filter(None, facts))


def checked(item: SheetItem) -> SheetItem:
    try:
        return ITEM.validate_python(item_data(item))
    except ValidationError as error:
        raise Refused(explain(error).capitalize()) from None


def _capitalized(name: str) -> str:
    return name[:1].upper() + name[1:]


def _named(known: SheetItem, name: str, *, is_a_choice: bool) -> SheetItem:
    if catalog.is_plain_name(name):
        return known
    return replace(
        known, name=_capitalized(f"{name} ({known.name.lower()})" if is_a_choice else name)
    )


def could_be(name: str, own: OwnItems) -> tuple[SheetItem, ...]:
    """The things that a name could mean. There are none if its weight is not known."""
    if known := own.get(catalog.key_of(name)):
        return (replace(known, name=_capitalized(name)) if "+" in name + known.name else known,)
    choices = catalog.choices_for(name)
    return tuple(_named(each, name, is_a_choice=len(choices) > 1) for each in choices)


def weighed(name: str, weight: Decimal, own: OwnItems) -> SheetItem:
    """An item whose weight was typed. Nothing is asked, and an arrow is one and not a bundle."""
    choices = could_be(name, own)
    item = choices[0] if len(choices) == 1 else catalog.recognize(_capitalized(name), weight)
    if choices and all(each.kind == "weapon" for each in choices):
        item = replace(item, kind="weapon")
    return replace(item, weight=weight, quantity=1)


def _things(written: Written, own: OwnItems, *, asks_days: bool) -> tuple[SheetItem, ...]:
    if written.weight is not None:
        return (weighed(written.name, written.weight, own),)
    choices = could_be(written.name, own)
    if asks_days and len(choices) == 1 and choices[0].name in WEEKLY and (written.count or 1) > 1:
        return *choices, *catalog.choices_for(f"{choices[0].name}, 1 day")
    return choices


def _as_written(item: SheetItem, written: Written) -> SheetItem:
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


def read_entry(text: str, own: OwnItems, *, asks_days: bool = True) -> GearEntry:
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
    return GearEntry(text, tuple(choices), needs_weight=not found)
