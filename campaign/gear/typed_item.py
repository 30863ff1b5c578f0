"""One item as people type it, such as "6 torches", and what it could be in the catalog."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from pydantic import ValidationError

from campaign.core.amounts import grouped, parse_count, parse_gold, parse_weight, plain, rounded
from campaign.core.errors import Refused, explain, quoted
from campaign.core.value_types import NAME_LENGTH
from campaign.gear import catalog
from campaign.gear.catalog import Catalog
from campaign.gear.catalog_data import BY_THE_FOOT
from campaign.gear.whereabouts import PUT_AWAY, as_a_remark, hauls, whereabouts
from campaign.sheets.sheet import ITEM, SheetItem, item_data
from campaign.sheets.spellings import words_in

COUNT_WORDS = {
    "half a dozen": 6, "a dozen": 12, "two dozen": 24, "dozen": 12, "a score of": 20,
    "a": 1, "an": 1, "one": 1,
    "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10, "twelve": 12, "twenty": 20,
}  # fmt: skip
MOST_OF_A_SINGULAR = 20  # "Torch (6)" is a count, but "Rope (50)" is not
_COUNT = r"[0-9]{1,3}(?:[,.][0-9]{3})+|[0-9]+"
_AMOUNT = r"(?<![\w+])(?:(?:[0-9]+ )?[0-9]+/[0-9]+|[.,]?[0-9]+(?:[.,][0-9]+){,6})"
_EACH = r"(?: ?(?P<each>each|ea\b\.?|apiece)| ?(?P<total>total|in all))?"
_METAL = r"(?:[pgesc]\.?p\.?s?|(?:platinum|gold|electrum|silver|copper)(?: (?:piece|coin)s?)?)"
VESSELS = r"(?:flask|vial|pint|bottle|dose)s?"
# In "2 handed sword" and "10 ft pole", the number is part of the name.
_MEASURES = r"(?:handed|hander|h|man|men|person|league|sided|pronged|inch|ft|feet|foot|lb)\b"
_TIMES = r"(?: ?[x×*] | ?× ?|x(?=[a-z0-9])| )"
_PAIR = re.compile(r"(?i)(?:a )?(?:pair|brace) of (.+)")
_IN_COMBAT = re.compile(
    r"(?i)(?:\b(?:dmg|damage):? )?\b[0-9]?d[0-9]+(?:[+-][0-9])?\b(?: dmg| damage)?"
    r"|[-+][0-9] to hit\b|\bAC:? ?[-+]?[0-9]+(?: ?\[[0-9]+\])?|[-+][0-9](?: ?\[[-+][0-9]\])? AC\b"
)
_SPARE = re.compile(r"(?i)^(?:a )?(?:spare|extra) ")
_REMARK = re.compile(rf"(?i)[(\[]([^()\[\]]+)[)\]]|, (worn)$|,? ({PUT_AWAY})$")
_SAYS_WORTH = re.compile(r"(?i)worth|valued|@")
_COUNT_WORD = "|".join(COUNT_WORDS)
COINS = (rf"(?:{_COUNT}) ?{_METAL}(?![a-z])", rf"{_METAL}:? (?:{_COUNT})")

WEIGHT = re.compile(
    rf"(?i)(?:weigh(?:s|ing|t:?) )?(?P<it>{_AMOUNT} ?(?:(?:lbs?|pounds?|kg|oz|cn)\b|#))\.?{_EACH}"
)
VALUE = re.compile(rf"(?i)(?:worth |valued at |\bfor |@ ?)?(?P<it>{_AMOUNT} ?[pgesc]p\b){_EACH}")
_MIXED_SUM = re.compile(
    r"(?i)(?<=[a-z ][ (])[0-9]{1,6} ?gp(?:,? [0-9]{1,2} ?[sc]p){1,2}\b(?![ ,]+[0-9])"
)
_ONLY_COINS = re.compile(
    rf"(?i)(?:(?P<n>{_COUNT}) ?(?P<of>{_METAL}|coins)|(?P<to>{_METAL}):? (?P<m>{_COUNT}))"
    r"(?: left(?: over)?| remaining)?(?: ?[(\[](?P<aside>[^()]*)[)\]])?"
)
_COINS_SOMEWHERE = re.compile(
    rf"(?i)^({COINS[0]}) ((?:in|from) (?:the|my|his|her|an?) \w+(?: \w+)?)$"
)
_COINS_INSIDE = re.compile(rf"(?i)\(((?:{_COUNT}) ?[pgesc]p)( each)?\)")
_SPAN = re.compile(rf"(?i)\b([0-9]+|{_COUNT_WORD})[ -]?(day|week)s?\b['’]?(?: worth)?")
_COUNT_FIRST = re.compile(
    rf"(?i)(?:[x×]?(?P<n>{_COUNT}){_TIMES}|(?P<word>{_COUNT_WORD}) )(?!{_MEASURES})(?P<rest>.+)"
)
# These follow a name and can only be counts: "x2", "(2x)" and "(3 flasks)".
_BEFORE_A_COUNT = rf",? [(\[]?[x×*] ?|×| ?[(\[](?=[0-9]+(?:x| {VESSELS}))|, (?=[0-9]+ {VESSELS})"
_COUNT_LAST = re.compile(
    rf"(?i)(?P<rest>.+?)(?:{_BEFORE_A_COUNT})(?P<n>{_COUNT})(?:x| {VESSELS})?[)\]]?"
)
_COUNT_AMID = re.compile(r"(?i)(?P<rest>.+?) [(\[]?[x×] ?(?P<n>[0-9]+)[)\]]? (?P<aside>[(\[].+)")
_COUNT_INSIDE = re.compile(r"(?P<rest>[^()]+?) ?\((?P<aside>[^()0-9]+), x?(?P<n>[0-9]+)\)")
_COUNT_OPENS = re.compile(
    rf"(?P<rest>[^()]+?) ?\((?P<n>[0-9]+)(?P<comma>,?) (?!{_MEASURES})(?P<aside>[^()0-9]+)\)"
)
_POUNDS_AND_OUNCES = re.compile(r"(?i)(?<![0-9.,/])([0-9]{1,6}) ?lbs?\.? ([0-9]{1,2}) ?oz\b")
_NUMBER_LAST = re.compile(rf"(?P<rest>.+?)(?: ?[(\[]|: ?| [-–] |,? )(?P<n>{_AMOUNT})[)\]]?")


class Choice(NamedTuple):
    item: SheetItem
    needs_weight: bool = False


class Cost(NamedTuple):
    """A sum that was written beside a thing, and is not its value."""

    gp: Decimal
    is_each: bool | None  # None if it does not say

    def totals(self, quantity: int) -> set[Decimal]:
        ways = {True: self.gp * quantity, False: self.gp}
        return set(ways.values()) if self.is_each is None else {ways[self.is_each]}


# By an item's name and quantity: what was written beside each that has them, in order.
Costs = dict[tuple[str, int], list[Cost | None]]


@dataclass(eq=False)
class GearEntry:
    """A thing as it was written, before any question about it."""

    text: str
    choices: tuple[Choice, ...]
    where: str = ""
    holder: "GearEntry | None" = None
    places: list[str] = field(default_factory=list)  # whatever was said of where it is
    worn: bool | None = None  # None if nothing says
    may_not_be_worn: bool = False  # as when other things are ticked, and this is not
    is_weighed: bool = False  # in a table that gives every weight
    is_open: bool = False  # as in "Backpack:", which may be listed elsewhere too
    may_price: "GearEntry | None" = None  # as the sum in "Lantern, 10 gp" may
    may_describe: "GearEntry | None" = None  # as the chain in "Holy symbol (with chain)" may
    has_bare_number: bool = False  # as in "Plate mail 500"
    cost: Cost | None = None
    settled_as: SheetItem | None = None  # once its questions are answered, unless it is left out

    @property
    def likeliest(self) -> SheetItem:
        return self.choices[0].item


@dataclass(frozen=True)
class Written:
    name: str
    count: int | None = None
    weight: Decimal | None = None  # each
    value: Decimal | None = None  # each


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
    span, rest = _cut(_SPAN, re.sub(r"(?i)\bwks?\b\.?", "weeks", text))
    rest = rest.lower().replace("food", "rations").removeprefix("of ")
    if not (span and "ration" in rest):
        return None
    times = counted_name(rest)[0]
    return (times.count or 1) * _number(span[1]), f"{times.name}, 1 {span[2].lower()}"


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


def _counted(text: str) -> list[Written]:
    """The name and its count, if it has one that can be nothing else."""
    if found := _rations(text) or _counted_first(text):
        count, name = found
        is_a_length = name.lower() in BY_THE_FOOT and 10 <= count < 1000  # as in "50 rope"
        return [*([Written(f"{name}, {count} ft")] if is_a_length else []), Written(name, count)]
    if (last := _COUNT_LAST.fullmatch(text)) and is_balanced(last["rest"]):
        return [Written(last["rest"], _number(last["n"]))]
    # As in "Torches x6 (two are damp)" and "Rations (dried, 3)".
    if (amid := _COUNT_AMID.fullmatch(text)) and is_balanced(amid["rest"]):
        return [Written(f"{amid['rest']} {amid['aside']}", _number(amid["n"]))]
    if (inside := _COUNT_INSIDE.fullmatch(text)) and _is_plural(inside["rest"]):
        return [Written(f"{inside['rest']} ({inside['aside']})", _number(inside["n"]))]
    # "Daggers (3, silver)" are three, and "Daggers (3 silver)" may be.
    opens = _COUNT_OPENS.fullmatch(text)
    if opens and opens["n"] != "1" and (signs := bool(opens["comma"]) + _is_plural(opens["rest"])):
        counted = Written(f"{opens['rest']} ({opens['aside']})", _number(opens["n"]))
        return [counted] if signs == 2 else [counted, Written(text)]
    return []


def _bare_number(text: str) -> re.Match[str] | None:
    last = None if _counted(text) or catalog.is_plain_name(text) else _NUMBER_LAST.fullmatch(text)
    return last if last and is_balanced(last["rest"]) and last["rest"][-1] not in "+-" else None


def counted_name(text: str, numbers: str = "") -> list[Written]:
    """`numbers` is what a bare one after a name is known to be: a unit, "count" or "other"."""
    if not (last := _bare_number(text)):
        return _counted(text) or [Written(text)]
    name, number, known = last["rest"], last["n"], catalog.look_up(last["rest"])
    ways = {"other": Written(f"{name} ({number})")}
    if count := _number(number) if re.fullmatch(_COUNT, number) else None:
        ways["count"] = Written(name, count)
    for unit in ("lb", "cn", "kg"):
        ways[unit] = Written(name, weight=parse_weight(str(count or number), unit))
    is_supply = known and catalog.is_consumable(known.name) and (count or 0) <= MOST_OF_A_SINGULAR
    if count and (is_supply or _is_plural(name) or count == 1):
        return list(dict.fromkeys([ways["count"], ways.get(numbers, ways["count"])]))
    if (left := re.fullmatch(r"([0-9]+)/[0-9]+", number)) and (is_supply or _is_plural(name)):
        return [Written(name, _number(left[1])), ways["lb"]]  # as in "Torches 2/6"
    if number == "0":
        return [Written(name, 0), ways["lb"]]
    return [ways[numbers]] if numbers in ways else [ways[way] for way in ways if way != "kg"]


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


def _likeliest_first(weights: list[Decimal | None], name: str) -> list[Decimal | None]:
    known = catalog.look_up(name) if weights[1:] else None
    return sorted(weights, key=lambda each: abs((each or 0) - known.weight) if known else 0)


def _money(found: re.Match[str]) -> list[Written]:
    """In "140 gp (131 spent)", the 140 may be what is left or what there was."""
    metal = (found["of"] or found["to"]).replace(".", "")
    count = parse_count(found["n"] or found["m"])
    aside = WEIGHT.sub("", found["aside"] or "")
    others = [parse_count(number) for number in re.findall(_COUNT, aside)[:1]]
    counts = [count, *(n for other in others for n in (count - other, other) if n >= 0)]
    return [Written(metal, each) for each in dict.fromkeys(counts)]


def readings_of(text: str, numbers: str = "") -> list[Written]:
    """Every way to read it, the most literal first."""
    if re.match(r"[-−–][0-9]", text):
        raise Refused("This only adds things. To spend or use some, tap their count on the sheet.")
    if money := _ONLY_COINS.fullmatch(text := _tidied(text)):
        return _money(money)
    text = _POUNDS_AND_OUNCES.sub(lambda both: f"{16 * int(both[1]) + int(both[2])} oz", text)
    weight, text = _cut(WEIGHT, _tidied(_IN_COMBAT.sub(" ", text)))
    value, text = _cut(VALUE, text)
    if len(text) > NAME_LENGTH:  # a name, and then a description
        text = re.split(r" ?[(\[]", catalog.without_asides(text))[0]
    return [
        replace(each, weight=each.weight if pounds is None else pounds, value=gold)
        for each in counted_name(text, "" if weight else numbers)
        if not (weight and each.weight is not None)
        for pounds in _likeliest_first(_each(weight, parse_weight, each.count), each.name)
        for gold in _each(value, parse_gold, each.count or catalog.recognize(each.name).quantity)
    ]


def describe(item: SheetItem, *, with_weight: bool = True) -> str:
    """What its name does not tell. Armor always says that it is armor."""
    each = " each" if item.quantity != 1 else ""
    facts = [
        "a week's" if item.uses == 7 and "ration" in item.name.lower() else "",
        f"{plain(item.weight)} lb{each}" if with_weight else "",
        f"{item.armor} armor" if item.armor else "",
        f"{grouped(item.value)} gp{each}" if item.value else "",
    ]
    return ", ".join(filter(None, facts))


def labeled(entry: GearEntry) -> dict[str, Choice]:
    def label(item: SheetItem, needs_weight: bool) -> str:
        facts = describe(item, with_weight=not needs_weight)
        held = "".join(f", holding {each.portion(each.quantity)}" for each in item.contents)
        return item.portion(item.quantity) + (f" ({facts})" if facts else "") + held

    return {label(*choice): choice for choice in entry.choices}


def checked(item: SheetItem) -> SheetItem:
    try:
        return ITEM.validate_python(item_data(item))
    except ValidationError as error:
        raise Refused(explain(error).capitalize()) from None


def _things(written: Written, known: Catalog, *, asks_days: bool) -> tuple[SheetItem, ...]:
    if hauls(written.name):
        return (replace(known.weighed(written.name, Decimal(0)), container=True, stored=True),)
    if written.weight is not None:
        return (known.weighed(written.name, written.weight),)
    choices = known.could_be(written.name)
    is_likely_days = (written.count or 1) > 3
    asks_days = (asks_days or is_likely_days) and "week" not in written.name.lower()
    if asks_days and len(choices) == 1 and choices[0].uses > 1 and (written.count or 1) > 1:
        choices += catalog.choices_for(f"{catalog.without_asides(choices[0].name)}, 1 day")
    return tuple(sorted(choices, key=lambda each: is_likely_days and each.uses > 1))


def _as_written(item: SheetItem, written: Written, text: str) -> Iterator[SheetItem]:
    """A sum beside ordinary gear is what it cost, unless it is said to be its worth."""
    item = replace(item, quantity=item.quantity if written.count is None else written.count)
    if written.value and item.denomination not in (None, "gems"):
        raise Refused("Put a comma between one kind of coin and the next.")
    valued = catalog.with_value(item, written.value)
    is_ordinary = valued.kind != "treasure" and catalog.choices_for(written.name)
    if not written.value or _SAYS_WORTH.search(text) or not is_ordinary:
        yield replace(valued, kind="treasure") if valued.value and valued.kind == "gear" else valued
        return
    if item.is_container and (inside := _COINS_INSIDE.search(text)):
        (held,) = _money(next(_ONLY_COINS.finditer(inside[1])))
        count = (held.count or 0) * (item.quantity if inside[2] else 1)
        yield replace(item, contents=(replace(catalog.recognize(held.name), quantity=count),))
    elif 0 < (item.capacity or 0) < 10 and item.quantity == 1:  # as in "Purse 30 gp"
        sums = (_money(found)[0] for found in _ONLY_COINS.finditer(text))
        cash = (replace(catalog.recognize(each.name), quantity=each.count or 0) for each in sums)
        yield replace(item, contents=tuple(cash))
    yield item


def _without_places(text: str) -> tuple[str, list[str]]:
    """The text, and the remarks in it that say, or may say, where the thing is."""
    places = ["spare"] if _SPARE.match(text) else []
    text = _COINS_SOMEWHERE.sub(r"\1 (\2)", text)

    def cut(remark: re.Match[str]) -> str:
        said = remark[1] or remark[2] or remark[3]
        if remark[3] and not catalog.choices_for(counted_name(text[: remark.start()])[0].name):
            places.append(f"perhaps {said}")
            return remark[0]
        parts = [part.strip() for part in re.split("[,;](?![0-9])", said)]
        found = [p for p in parts if whereabouts(p) or re.match(r"(?i)(?:in|at|inside) \w", p)]
        places.extend(as_a_remark(part) or part for part in found)
        kept = [
            part
            for part in parts
            if part not in found or whereabouts(as_a_remark(part)) == "doubtful"
        ]
        return remark[0] if not found else f" ({', '.join(kept)})"

    return _tidied(_REMARK.sub(cut, text := _SPARE.sub("", text))), places


def _cost(text: str) -> Cost | None:
    if _SAYS_WORTH.search(text) or not (found := VALUE.search(text)):
        return None
    return Cost(
        parse_gold(found["it"]), True if found["each"] else False if found["total"] else None
    )


def read_entry(
    text: str, known: Catalog, *, numbers: str = "", asks_days: bool = True
) -> GearEntry:
    """`asks_days` is whether even "2 iron rations" might mean days, as "7 iron rations" might."""
    try:
        bare, places = _without_places(text)
        bare = _MIXED_SUM.sub(lambda found: f"{parse_gold(found[0]):.2f} gp", bare)
        readings = readings_of(text if text[:1] in "-−–" else bare, numbers)
        if not words_in(readings[0].name):
            raise Refused(
                "Coins come in whole numbers." if readings[0].value else "Say what it is."
            )
        things = {w: _things(w, known, asks_days=asks_days) for w in readings}
        is_known = any(found for w, found in things.items() if w.weight is None)
        choices = dict.fromkeys(
            Choice(checked(each), needs_weight=not found)
            for w, found in things.items()
            for item in found or ([] if is_known else [known.weighed(w.name, Decimal(0))])
            for each in _as_written(item, w, text)
        )
    except Refused as refusal:
        raise Refused(f"In {quoted(text)}: {refusal}") from None
    has_number = len(readings) > 1 and bool(_bare_number(bare))
    cost = _cost(bare) if readings[0].value is not None else None
    return GearEntry(text, tuple(choices), places=places, has_bare_number=has_number, cost=cost)
