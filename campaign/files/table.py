"""Finding a spreadsheet's header, and reading the cells under it by what they mean."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from campaign.files.grids import Grid
from campaign.files.reading import Reading
from campaign.rules.amounts import POUNDS_IN, parse_weight
from campaign.rules.errors import Refused, cause, quoted
from campaign.rules.sheet import Weight
from campaign.rules.spellings import words_in

Value = TypeVar("Value")

HEADER_WITHIN = 50
HEADINGS = {
    "name": "name, character, character name, char, pc, pc name",
    "player": "player, player name, played by, owner",
    "role": "role",
    "ancestry": "ancestry, race, species, kin, kindred",
    "class": "class, classes, character class",
    "level": "level, lvl, lv, lev",
    "strength": "strength, str",
    "exceptional": "exceptional, exceptional strength, percentile",
    "dexterity": "dexterity, dex",
    "constitution": "constitution, con",
    "intelligence": "intelligence, int",
    "wisdom": "wisdom, wis",
    "charisma": "charisma, cha, chr",
    "size": "size",
    "move": "move, base move, movement, mv, move rate",
    "save": "save, saving throw, sv",
    "proficient": "proficient, jumping, jumping proficiency",
    "armor": "armor, armour, armor worn, armour worn, armor type, armour type",
    "load": "load, encumbrance, enc, total load, carried weight, weight carried",
    "item": "item, items, item name, equipment, gear, object",
    "quantity": "quantity, qty, count, number, amount, no, num",
    "weight": "weight, wt, weight each, wt each, unit weight, each, weight per item, weight ea",
    "total": "total, total weight, total wt, weight total, subtotal",
    "worn": "worn, equipped, wearing",
    "container": "container, inside, in, location, where, stored in, carried in",
    "dropped": "dropped",
    "stored": "stored",
    "kind": "kind, type, category",
}
MEANINGS = {text: meaning for meaning, texts in HEADINGS.items() for text in texts.split(", ")}
NOTHING = {"", "-", "–", "—", "n/a", "na", "null", "none"}
YES = {"yes", "y", "true", "1", "x", "✓", "✔", "worn", "equipped"}
NO = {"no", "n", "false", "0"}
_TOTALS = re.compile(
    r"(grand |party |sub-?)?(totals?|sum|average)( (weight|load|carried))?:?( \(.*\))?", re.I
)


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    unit: str


def _meaning(title: str) -> tuple[str | None, str]:
    words = words_in(title[:100])
    if title == "#":
        return None, ""
    unit = words.pop() if len(words) > 1 and words[-1] in POUNDS_IN else ""
    if unit and words[-1] == "in":
        words.pop()
    if len(words) == 1 and words[0] in ("lb", "lbs", "kg", "cn"):
        return "weight", words[0]
    return MEANINGS.get(" ".join(words)), unit


@cache
def _adapter(schema: Any) -> TypeAdapter[Any]:
    return TypeAdapter(schema)


def _yes_or_no(text: str) -> bool:
    if text.lower() not in YES | NO:
        raise Refused(f"{quoted(text)} is neither yes nor no.")
    return text.lower() in YES


@dataclass(frozen=True)
class Row:
    table: "Table"
    number: int
    cells: list[str]

    def text(self, meaning: str) -> str:
        column = self.table.columns.get(meaning)
        text = self.cells[column.index] if column and column.index < len(self.cells) else ""
        return "" if text.lower() in NOTHING and meaning != self.table.key else text

    def refusal(self, meaning: str, why: object) -> Refused:
        return Refused(
            f"Row {self.number}, column {quoted(self.table.columns[meaning].title)}: {why}"
        )

    def parsed(self, meaning: str, parse: Callable[[str], Value]) -> Value | None:
        try:
            return parse(text) if (text := self.text(meaning)) else None
        except ValidationError as error:
            raise self.refusal(meaning, cause(error.errors()[0])) from None
        except Refused as refusal:
            raise self.refusal(meaning, refusal) from None

    def value(self, meaning: str, schema: Any, tidy: Callable[[str], str] = str) -> Any:
        return self.parsed(meaning, lambda text: _adapter(schema).validate_python(tidy(text)))

    def flag(self, meaning: str) -> bool:
        return bool(self.parsed(meaning, _yes_or_no))

    def pounds(self, meaning: str) -> Decimal | None:
        def parse(text: str) -> Decimal:
            if self.table.has_decimal_commas and re.match(r"[1-9]\d{0,2}\.\d{3}\b(?!,)", text):
                raise Refused(f"{quoted(text)} is ambiguous beside decimal commas. Remove the dot.")
            pounds = parse_weight(text, self.table.columns[meaning].unit)
            checked: Decimal = _adapter(Weight).validate_python(pounds)
            return checked

        return self.parsed(meaning, parse)


class Table:
    def __init__(self, grid: Grid, at: int) -> None:
        self.above, (self.header_number, self.titles), self.below = (
            grid[:at],
            grid[at],
            grid[at + 1 :],
        )
        self.columns: dict[str, Column] = {}
        for index, title in enumerate(self.titles):
            meaning, unit = _meaning(title)
            if meaning in self.columns:
                both = f"{quoted(self.columns[meaning].title)} and {quoted(title)}"
                raise Refused(
                    f"Row {self.header_number}: the columns {both} mean the same. Keep one."
                )
            if meaning:
                self.columns[meaning] = Column(index, title, unit)
        self.key = "item" if "item" in self.columns else "name"
        cells = (cell for _, row in self.below for cell in row)
        self.has_decimal_commas = any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells)

    @classmethod
    def found_in(cls, grid: Grid) -> "Table | None":
        """The header is the row, near the top, that names the most columns."""

        def score(at: int) -> int:
            meanings = {_meaning(title)[0] for title in grid[at][1]} - {None}
            return len(meanings) if meanings & {"name", "item"} else 0

        at = max(range(min(len(grid), HEADER_WITHIN)), key=score, default=None)
        return cls(grid, at) if at is not None and score(at) >= 2 else None

    def rows(self, reading: Reading, used: set[str]) -> Iterator[Row]:
        """The rows of data. Whatever is passed over is noted."""
        read = {column.index for meaning, column in self.columns.items() if meaning in used}
        for number, cells in self.above:
            reading.ignore(f"Row {number}, above the header: {quoted(' '.join(cells))}.")
        for index, title in enumerate(self.titles):
            if index not in read and (
                title or any(index < len(c) and c[index] for _, c in self.below)
            ):
                reading.ignore(f"Column {quoted(title) if title else index + 1}.")
        last_full = max((n for n, cells in self.below if sum(map(bool, cells)) > 1), default=0)
        previous, in_footer = self.header_number, False
        for number, cells in self.below:
            row, first = Row(self, number, cells), next(filter(None, cells))
            name = row.text(self.key)
            in_footer |= 0 < last_full < number and number > previous + 1
            previous = number
            sums = not name and number == last_full and not re.search(r"[^\W\d]{4}", "".join(cells))
            if _TOTALS.fullmatch(name or first) or (sums and self._only_weights(cells)):
                reading.ignore(f"Row {number}, which holds totals.")
            elif (
                cells == self.titles
                or in_footer
                or not any(c.strip("-:= ") for c in cells)
                or first.startswith("```")
            ):
                reading.ignore(f"Row {number}, which is not data: {quoted(first)}.")
            elif any(cells[len(self.titles) :]):
                raise Refused(
                    f"Row {number} has more cells than the header has columns. "
                    "If a cell holds the separator, put it in quotes."
                )
            elif not name:
                raise row.refusal(self.key, "It is empty. Give this row a name, or delete it.")
            else:
                yield row

    def _only_weights(self, cells: list[str]) -> bool:
        summed = ("quantity", "weight", "total", "load")
        indexes = {self.columns[meaning].index for meaning in summed if meaning in self.columns}
        return all(index in indexes for index, cell in enumerate(cells) if cell)
