"""A header, and the cells under it by what they mean."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from campaign.core.amounts import POUNDS_IN, ZERO, parse_weight
from campaign.core.errors import Refused, quoted
from campaign.gear import catalog
from campaign.importing.cells import NOTHING, Cells, validated
from campaign.importing.figures import without_limit
from campaign.importing.formats.grids import Grid
from campaign.importing.headings import KEYS, MOST_COLUMNS, labels_of, meanings_of
from campaign.importing.reading import Reading, Unclear, listed
from campaign.sheets.sheet import Weight

EACH = re.compile(r"(?i) ?(?:/ ?)?\b(?:each|ea|apiece)\b\.?$")
_SUM = r"(?:sub[- ]?)?totals?"
_OF_WEIGHT = r"(?:weight|wt|load|carried|encumbrance|enc)"
_TOTALS = re.compile(
    rf"(?i)(?:(?:{_SUM})\b(?! recall).*|.*\b(?:sub[- ]?)?totals?(?: {_OF_WEIGHT})?"
    rf"|(?:current |carried )?{_OF_WEIGHT}(?: carried)?)\.?:?(?: ?\(.*\))?:?"
    rf"|.*\({_SUM}\)|(?:sum|average|overall|all ?together|in all)(?: {_OF_WEIGHT})?:?"
)
# Two columns for one of these would leave a jump in doubt. Of any other two, the first is read.
_NEVER_TWO = {
    *KEYS, "owner", "quantity", "weight", "total", "load", "armor", "strength", "dexterity",
    "level", "move", "save", "class", "ancestry", "worn", "container",
}  # fmt: skip


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    unit: str


@dataclass(frozen=True)
class TableRow(Cells):
    table: "Table"
    number: int
    cells: list[str]

    @property
    def where(self) -> str:
        return f"{self.table.row_word} {self.number}"

    @property
    def name(self) -> str:
        return self.text(self.table.key)

    @property
    def is_only_a_name(self) -> bool:
        return sum(map(bool, self.cells)) == 1

    @property
    def is_total(self) -> bool:
        label = self.name or next(filter(None, self.cells))
        if _TOTALS.fullmatch(label[:100].strip("*_=- ")):
            return not (self.is_only_a_name and label.lower() == "carried")
        if not self.name and self.text("kind") and not self.text("quantity"):
            return True  # of its category
        summed = ("quantity", "weight", "total", "load", "value")
        indexes = {self.table.columns[each].index for each in summed if each in self.table.columns}
        is_bare = all(index in indexes for index, cell in enumerate(self.cells) if cell)
        return is_bare and self.number == self.table.last_full_row

    @property
    def remarks(self) -> list[str]:
        """What is in brackets after its name, under its kind, or in a column not read."""
        # A condition of "worn" is worn out.
        titled = zip(self.table.meanings, self.table.titles, strict=False)
        meanings = ("" if title.lower() == "condition" else m for (m, _), title in titled)
        unread = (c for c, m in zip(self.cells, meanings, strict=False) if m in (None, "kind"))
        return [*re.findall(r"[(\[]([^()\[\]]+)[)\]]", self.name[:200]), *filter(None, unread)]

    def place(self, meaning: str) -> str:
        return f"{self.where}, column {quoted(self.table.columns[meaning].title)}"

    def text(self, meaning: str) -> str:
        column = self.table.columns.get(meaning)
        text = self.cells[column.index] if column and column.index < len(self.cells) else ""
        return "" if text.lower() in NOTHING and meaning != self.table.key else text

    def pounds(self, meaning: str) -> Decimal | None:
        def parse(text: str) -> Decimal:
            if self.table.has_decimal_commas and re.match(r"[1-9]\d{0,2}\.\d{3}\b(?!,)", text):
                raise Refused(f"{quoted(text)} is ambiguous beside decimal commas. Remove the dot.")
            if text.lower().rstrip(".") in ("neg", "negligible", "nil", "*"):
                return ZERO
            if (unit := self.text("unit").lower().rstrip(".")) not in POUNDS_IN or not unit:
                unit = self.table.unit_of(meaning)
            if unit not in POUNDS_IN:
                raise Refused(f"Weights in {quoted(unit)} are not read. Use lb, kg, oz or cn.")
            bare = EACH.sub("", text[:100]).strip("~*_ ")
            bare = without_limit(bare) if meaning == "load" or self.is_total else bare
            checked: Decimal = validated(Weight, parse_weight(bare, unit))
            return checked

        return self.parsed(meaning, parse)


class Table:
    def __init__(
        self,
        grid: Grid,
        at: int,
        chosen: Mapping[str, str] | None = None,
        *,
        caption: str = "",
        row_word: str = "Row",
    ) -> None:
        self.above, self.below = grid[:at], grid[at + 1 :]
        self.header_number, self.titles = grid[at]
        if any(self.titles[MOST_COLUMNS:]):
            raise Refused(f"A table can have at most {MOST_COLUMNS} columns.")
        self.titles, self.chosen = self.titles[:MOST_COLUMNS], set(map(str.casefold, chosen or ()))
        self.caption, self.row_word = caption, row_word
        self.unit = ""  # for weights whose heading and cell give none
        self.labels, self.meanings = labels_of(self.titles), meanings_of(self.titles, chosen or {})
        self.columns: dict[str, Column] = {}
        for index, (meaning, unit) in enumerate(self.meanings):
            if meaning and not (meaning == "quantity" and self._only_numbers_the_rows(index)):
                self._add(meaning, Column(index, self.titles[index], unit))
        self.key = next((key for key in KEYS if key in self.columns), "name")
        cells = (cell for _, row in self.below for cell in row)
        self._filled = {index for _, row in self.below for index, cell in enumerate(row) if cell}
        self.has_decimal_commas = any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells)
        self.last_full_row = max((n for n, c in self.below if sum(map(bool, c)) > 1), default=0)

    def _add(self, meaning: str, column: Column) -> None:
        if meaning in self.columns and meaning in _NEVER_TWO:
            both = f"{quoted(self.columns[meaning].title)} and {quoted(column.title)}"
            raise self.unclear(f"the columns {both} mean the same. Ignore one.")
        self.columns.setdefault(meaning, column)

    def _only_numbers_the_rows(self, index: int) -> bool:
        cells = [cell.rstrip(".") for cell in self.cells_under(index)]
        is_counting = cells == [str(number) for number in range(1, len(cells) + 1)]
        return is_counting and self.titles[index].lower().rstrip(".") in ("#", "no", "number")

    def cells_under(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.below if index < len(cells) and cells[index]]

    def unit_of(self, meaning: str) -> str:
        """A total is in the unit of what it adds up."""
        units = (self.columns[m].unit for m in (meaning, "weight", "total") if m in self.columns)
        return next((unit for unit in units if unit), self.unit)

    @property
    def says_each(self) -> bool:
        title = self.columns["weight"].title if "weight" in self.columns else ""
        return bool(re.search(r"(?i)each|\bea\b|unit|per", title))

    def marks(self, meaning: str) -> bool:
        """Whether any row has something in that column."""
        return meaning in self.columns and self.columns[meaning].index in self._filled

    def take(self, meaning: str, *, to_mean: str) -> None:
        """Give a column another meaning, unless some column has that already."""
        if meaning in self.columns and to_mean not in self.columns:
            self.columns[to_mean] = self.columns.pop(meaning)

    @property
    def assignment(self) -> dict[str, str]:
        """Each column that holds anything, with what its heading means."""
        return {
            label: meaning or ""
            for index, (label, (meaning, _)) in enumerate(
                zip(self.labels, self.meanings, strict=True)
            )
            if self.titles[index] or self.cells_under(index)
        }

    def unclear(self, why: str) -> Unclear:
        return Unclear(f"{self.row_word} {self.header_number}: {why}", self.assignment)

    def account_for_columns(
        self, reading: Reading, used: Collection[str], wanted: Collection[str] = ()
    ) -> None:
        """While a `wanted` column is missing, any column of figures could be that one."""
        read = {
            column.index: meaning for meaning, column in self.columns.items() if meaning in used
        }
        told = (
            quoted(self.labels[index])
            + ("" if self.labels[index].lower() == meaning else f" as {meaning.replace('_', ' ')}")
            for index, meaning in sorted(read.items())
        )
        reading.understand(f"The columns {', '.join(told)}.")
        is_wanting = not self.columns.keys() >= set(wanted)
        for index, title in enumerate(self.titles):
            cells = self.cells_under(index) if index not in read else []
            if index not in read and (title or cells):
                has_figures = any(re.fullmatch(r"[0-9.,/ ]+[a-z.]*", cell[:40]) for cell in cells)
                note = f"Column {quoted(title) if title else index + 1}."
                reading.ignore(note, important=is_wanting and has_figures)

    def entries(self, reading: Reading) -> Iterator[TableRow]:
        """The rows of data, and of totals. Whatever else is there is noted."""
        for number, cells in self.above:
            reading.ignore(f"Row {number}, above the header: {quoted(' '.join(cells))}.")
        previous, in_footer = self.header_number, False
        for number, cells in self.below:
            row, first = TableRow(self, number, cells), next(filter(None, cells))
            in_footer |= 0 < self.last_full_row < number and number > previous + 1
            previous = number
            if not any(cell.strip("-:=+ ") for cell in cells) or first.startswith("```"):
                continue
            if row.is_total:
                yield row
            elif cells == self.titles or (in_footer and not catalog.look_up(row.name[:100])):
                reading.ignore(f"{row.where}, which is not data: {quoted(first)}.")
            elif any(cells[len(self.titles) :]):
                raise Refused(
                    f"{row.where} has more cells than the header has columns. "
                    "If a cell holds the separator, put it in quotes."
                )
            elif not row.name and (row.is_only_a_name or not any(map(row.text, _NEVER_TWO))):
                reading.ignore(
                    f"{row.where}, which has no name: {listed(filter(None, cells))}.",
                    important=True,
                )
            elif not row.name:
                raise row.refusal(self.key, "It is empty. Give this row a name, or delete it.")
            else:
                yield row

    def rows(
        self, reading: Reading, used: set[str], wanted: Collection[str] = ()
    ) -> Iterator[TableRow]:
        """The rows of data. Whatever is passed over is noted."""
        self.account_for_columns(reading, used, wanted)
        for row in self.entries(reading):
            if row.is_total:
                reading.ignore(f"{row.where}, which holds totals.")
            else:
                yield row
