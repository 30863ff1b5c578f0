"""A typed or pasted list of gear: "chain mail, shield, 6 torches, rope 50', 30 gp"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from campaign.core.errors import Refused, quoted
from campaign.gear import catalog
from campaign.gear.typed_item import (
    COINS,
    VALUE,
    VESSELS,
    WEIGHT,
    GearEntry,
    OwnItems,
    could_be,
    is_balanced,
    read_entry,
    readings_of,
)
from campaign.sheets.sheet import DEEPEST_NESTING, SheetItem
from campaign.sheets.spellings import words_in

LONGEST_LIST = 10_000
LONGEST_ENTRY = 200
MOST_ENTRIES = 200
TOO_MANY = f"A list can have at most {MOST_ENTRIES} items. Add it in parts."
TOO_DEEP = f"Containers can nest at most {DEEPEST_NESTING} deep."
HEADINGS = {
    "gear", "equipment", "inventory", "items", "possessions", "carried", "worn", "other", "misc",
    "miscellaneous", "weapon", "weapons", "armor", "armour", "treasure", "loot", "coins", "money",
    "wealth", "and", "magic",
}  # fmt: skip

_BULLET = re.compile(r"^(?:[-*•–—·#>]+ +|[•·]|[0-9]{1,3}[.)] +|\[\*\])")
_MARK = re.compile(r"[;|()\[\]]|(?<![0-9]),|,(?![0-9])")  # the comma in 4,000 parts nothing
_AND = re.compile(r"(?i) (?:and|&|with|w/|\+) ")
_HOLDING = re.compile(
    r"(?i)([^()]{1,100}?)(?: ?\((?:with |holding |contain(?:ing|s) )?(.+)\)"
    r"|(?::| with| holding| containing| of(?= [0-9])) (.+))"
)
_HOLDS_SPELLS = re.compile(r"(?i)(?:[\w'’-]+ ){0,2}(?:spell ?book|grimoire|scroll)s?")
# These say more about the thing before them.
_AFTERTHOUGHT = re.compile(
    r"(?i)[0-9]+ ?(?:['’′]|ft\.?|feet|foot|days?|weeks?)|[x×] ?[0-9]+|full|worn|\+[0-9] vs.*"
)


@dataclass
class _Thing:
    text: str
    held: list["_Thing"] = field(default_factory=list)


def _pieces(line: str) -> Iterator[str]:
    """What lies between the commas that are not in brackets. An unclosed bracket holds nothing."""
    has_brackets, depth, start = is_balanced(line), 0, 0
    for mark in _MARK.finditer(line):
        depth += has_brackets * ((mark[0] in "([") - (mark[0] in ")]"))
        if depth <= 0 and mark[0] in ",;|":
            yield line[start : mark.start()]
            start = mark.end()
    yield line[start:]


class _Reader:
    def __init__(self, own: OwnItems) -> None:
        self.own, self.pieces_read = own, 0

    def _meanings(self, text: str) -> tuple[SheetItem, ...]:
        return could_be(readings_of(text)[-1].name, self.own) if len(text) <= LONGEST_ENTRY else ()

    def _is_container(self, text: str) -> bool:
        return all(item.is_container for item in self._meanings(text) or [catalog.recognize(text)])

    def _continues(self, last: str, part: str) -> bool:
        """Whether a part describes the item before it, as in "Rope, 50 ft" or "Sword, long"."""
        price, weight = VALUE.fullmatch(part), WEIGHT.fullmatch(part)
        if weight and weight["total"] and not readings_of(last)[0].count:
            raise Refused(f"{quoted(part)} looks like the total of the list. Leave it out.")
        if price:
            return price["it"] != part  # a bare "30 gp" is coins
        if weight or _AFTERTHOUGHT.fullmatch(part):
            return True
        if vessel := re.fullmatch(rf"(?i)[0-9]+ ({VESSELS})", part):
            return catalog.is_plain_name(f"{vessel[1]} of {last}")
        whole = readings_of(f"{last}, {part}")[0].name
        is_plain = catalog.is_plain_name(whole) and not self._meanings(part)
        return is_plain or catalog.key_of(whole) in self.own

    def _with_contents(self, part: str, depth: int) -> list[_Thing]:
        """ "Sack (rope, 6 torches)" holds two things, and "Bow (20 arrows)" is two things."""
        found = _HOLDING.fullmatch(part)
        outer, inner = (found[1], found[2] or found[3]) if found else ("", "")
        if not found or inner.isdecimal() or _AFTERTHOUGHT.fullmatch(inner):
            return []
        if self._is_container(outer) and ("," in inner or self._meanings(self._apart(inner)[0])):
            return [_Thing(outer, self.things(inner, depth + 1))]
        is_ammunition = any(item.quantity > 1 for item in self._meanings(inner))
        return [_Thing(outer), _Thing(inner)] if is_ammunition and self._meanings(outer) else []

    def _apart(self, part: str) -> list[str]:
        for pattern in COINS:
            if re.fullmatch(rf"(?i)(?:{pattern} ?)+", part):
                return re.findall(pattern, part, re.IGNORECASE)
        joined = _AND.split(part)
        return joined if all(map(self._meanings, joined)) else [part]

    def things(self, line: str, depth: int = 1) -> list[_Thing]:
        if depth > DEEPEST_NESTING:
            raise Refused(TOO_DEEP)
        things: list[_Thing] = []
        for piece in _pieces(line):
            if not words_in(part := re.sub(r"(?i)^(?:and|&) ", "", piece.strip()).rstrip(". ")):
                continue
            self.pieces_read += 1
            if self.pieces_read > 3 * MOST_ENTRIES:
                raise Refused(TOO_MANY)
            if found := self._with_contents(part, depth):
                things += found
            elif _short(part) and things and self._continues(things[-1].text, part):
                things[-1].text = _short(f"{things[-1].text}, {part}")
            else:
                things += map(_Thing, self._apart(part))
        return things

    def line(self, line: str) -> list[_Thing]:
        head, colon, rest = (part.strip() for part in line.partition(":"))
        if not colon or len(head) > LONGEST_ENTRY or "," in head or rest.isdecimal():
            return self.things(line)
        if set(words_in(head)) <= HEADINGS:
            return self.things(rest)
        if self._is_container(head):
            return [_Thing(head, self.things(rest, depth=2))]
        if _HOLDS_SPELLS.fullmatch(head):  # the Shield in a spellbook weighs nothing
            spells, _, others = rest.partition(";")
            named = f"{head} ({spells})"
            return [_Thing(named if spells and len(named) <= 100 else head), *self.things(others)]
        if catalog.key_of(head) == catalog.key_of("gems"):  # "Gems: 10 gp, 50 gp" are prices
            listed = self.things(rest)
            return [_Thing(f"{t.text} gem") if VALUE.fullmatch(t.text) else t for t in listed]
        return self.things(line)

    def text(self, text: str) -> list[_Thing]:
        """Lines that are indented under a container, or bulleted under its colon, are inside it."""
        things: list[_Thing] = []
        holders: list[tuple[_Thing, tuple[int, bool]]] = []  # each with how far in it stands
        for raw in filter(str.strip, text.expandtabs().splitlines()):
            indent, line = len(raw) - len(raw.lstrip()), " ".join(raw.replace("**", "").split())
            has_bullet, found = bool(_BULLET.match(line)), self.line(_BULLET.sub("", line))
            while holders and (indent, has_bullet) <= holders[-1][1]:
                holders.pop()
            (holders[-1][0].held if holders else things).extend(found)
            if len(found) == 1 and not found[0].held and self._is_container(found[0].text):
                holders.append((found[0], (indent, has_bullet or not line.endswith(":"))))
            if len(holders) > DEEPEST_NESTING:
                raise Refused(TOO_DEEP)
        return things


def _short(part: str) -> str:
    if len(part) > LONGEST_ENTRY:
        raise Refused(f"{quoted(part)} is too long for one item. Put commas between items.")
    return part


def read_list(text: str, own: OwnItems) -> list[GearEntry]:
    """A container comes before what it holds."""
    if len(text) > LONGEST_LIST:
        raise Refused(f"A list can have at most {LONGEST_LIST:,} characters.")
    entries: list[GearEntry] = []

    def add(things: list[_Thing], inside: int | None) -> None:
        for thing in things:
            if len(entries) == MOST_ENTRIES:
                raise Refused(TOO_MANY)
            entries.append(replace(read_entry(thing.text, own), inside=inside))
            add(thing.held, len(entries) - 1)

    add(_Reader(own).text(text), None)
    return entries


def packed(
    entries: Sequence[GearEntry], chosen: Sequence[SheetItem], inside: int | None = None
) -> tuple[SheetItem, ...]:
    """The item that was chosen for each entry, in its container."""
    return tuple(
        replace(item, contents=packed(entries, chosen, place))
        for place, (entry, item) in enumerate(zip(entries, chosen, strict=True))
        if entry.inside == inside
    )
