"""Finding the tables on a page of cells: stacked, side by side, or on their side."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from campaign.core.errors import Refused
from campaign.importing.cells import NOTHING
from campaign.importing.formats.grids import Grid
from campaign.importing.formats.table import Table
from campaign.importing.headings import (
    KEYS,
    MOST_COLUMNS,
    NUMBERS,
    OF_A_CHARACTER,
    is_header,
    meaning_of,
    meanings_of,
)
from campaign.sheets.sheet import ABILITIES

MOST_TABLES = 200


@dataclass(frozen=True)
class GridLine:
    """A row that is in no table."""

    number: int
    cells: list[str]

    @property
    def text(self) -> str:
        return "\t".join(filter(None, self.cells))


Part = Table | GridLine


def starts_with_a_label(cells: list[str]) -> bool:
    return meaning_of(next(filter(None, cells), ""))[0] in OF_A_CHARACTER


def _starts_a_table(grid: Grid, at: int, chosen: Mapping[str, str]) -> bool:
    """ "Name, Ann, Class, Thief" is a line of a form, if more of the form follows."""
    if not is_header(cells := grid[at][1], chosen):
        return False
    below, filled = grid[at + 1][1] if at + 1 < len(grid) else [], list(filter(None, cells))
    alternates = len(filled) > 2 and not any(meaning_of(cell)[0] for cell in filled[1::2])
    is_a_form = not below or starts_with_a_label(below) or is_header(below, chosen)
    return not (alternates and is_a_form)


def _on_its_side(grid: Grid, chosen: Mapping[str, str]) -> Iterator[Part]:
    """A party with one character in each column. Nothing, if the grid is not that."""
    for at, ((_, names), (_, below)) in enumerate(pairwise(grid)):
        is_corner = not names[0] or meaning_of(names[0])[0] == "name"
        others = [name for name in names[1:] if name]
        if is_corner and len(others) > 1 and below[0] and starts_with_a_label(below):
            if any(meaning_of(n)[0] or n.lower() in ("score", "mod", "bonus") for n in others):
                return
            rows = [["Name", *names[1:]], *(cells for _, cells in grid[at + 1 :])]
            turned = [
                (index + 1, [row[index] if index < len(row) else "" for row in rows])
                for index in range(min(len(names), MOST_COLUMNS))
            ]
            yield from (GridLine(*row) for row in grid[:at])
            yield Table([row for row in turned if any(row[1])], 0, chosen, row_word="Column")
            return


def _length(rows: Grid, chosen: Mapping[str, str]) -> int:
    """How many rows a table has. After a blank row, words in place of a figure begin another."""
    meanings = meanings_of(rows[0][1], chosen)
    figures = {index for index, (meaning, _) in enumerate(meanings) if meaning in NUMBERS}
    for at, ((previous, _), (number, cells)) in enumerate(pairwise(rows), 1):
        has_words = any(
            c.lower() not in {*NOTHING, "neg", "negligible"}
            for i, c in enumerate(cells)
            if i in figures
        )
        is_heading = has_words and not any(map(str.isdigit, "".join(cells)))
        if is_heading and number > previous + 1 and at > 1:
            return at
    return len(rows)


def _side_by_side(rows: Grid, chosen: Mapping[str, str], above: list[str]) -> Iterator[Table]:
    """A table's caption is the one cell in the line above it."""
    meanings = [meaning for meaning, _ in meanings_of(rows[0][1], {})]
    key = next((key for key in KEYS if key in meanings), None)
    keys = [index for index, meaning in enumerate(meanings) if key and meaning == key]
    starts = [index - keys[0] for index in keys]
    if len(starts) < 2 or not all(is_header(rows[0][1][a:b], {}) for a, b in pairwise(starts)):
        starts = [0]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        cut = [(number, cells[start:end]) for number, cells in rows]
        over = list(filter(None, above[start:end] if len(above) > 1 else above))
        caption = over[0].strip("#: ") if len(over) == 1 else ""
        yield Table([row for row in cut if any(row[1])], 0, chosen, caption=caption)


def _is_a_sheet(rows: Grid) -> bool:
    """Whether rows that begin like a party are one character's form, with rows for scores."""
    firsts = (next(filter(None, cells)).split()[0] for _, cells in rows[1:])
    scores = {meaning_of(first)[0] for first in firsts}.intersection(ABILITIES)
    return len(scores) > 1 and "name" in (meaning_of(cell)[0] for cell in rows[0][1])


def _is_caption(rows: Grid, at: int) -> bool:
    return sum(map(bool, rows[at][1])) == 1 and rows[at][0] > rows[at - 1][0] + 1


def parts_of(grids: list[Grid], chosen: Mapping[str, str]) -> list[Part]:
    """The tables and text in the grids, in order. No table runs on into the next grid."""
    parts: list[Part] = []
    tables = 0
    for grid in grids:
        starts = [at for at in range(len(grid)) if _starts_a_table(grid, at, chosen)]
        if (tables := tables + len(starts)) > MOST_TABLES:
            raise Refused(f"A file can hold at most {MOST_TABLES} tables.")
        if not starts:
            parts += list(_on_its_side(grid, chosen)) or (GridLine(*row) for row in grid)
            continue
        parts += (GridLine(*row) for row in grid[: starts[0]])
        for start, end in pairwise([*starts, len(grid)]):
            length = _length(rows := grid[start:end], chosen)
            if end < len(grid) and length == len(rows) > 1 and _is_caption(rows, length - 1):
                length -= 1
            if _is_a_sheet(rows):
                parts += (GridLine(*row) for row in rows)
                continue
            last = parts[-1] if parts else None
            parts += _side_by_side(
                rows[:length], chosen, last.cells if isinstance(last, GridLine) else []
            )
            parts += (GridLine(*row) for row in rows[length:])
    return parts
