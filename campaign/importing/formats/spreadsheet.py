"""A page of tables and lines, or a workbook of such pages, as characters."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from campaign.core.errors import Refused, quoted
from campaign.gear import catalog
from campaign.importing.formats.blocks import blocks_of
from campaign.importing.formats.grids import MOST_ROWS, Grid
from campaign.importing.formats.inventory import names_between_rows
from campaign.importing.formats.layout import GridLine, Part, parts_of, starts_with_a_label
from campaign.importing.formats.owners import add_gear_by_owner, owner_in
from campaign.importing.formats.party import add_party
from campaign.importing.formats.statblock import add_block, is_a_character
from campaign.importing.formats.stowage import heads_stored_gear, is_gone
from campaign.importing.formats.table import Table
from campaign.importing.formats.table_kinds import kind_of
from campaign.importing.formats.weights import unit_stated_in
from campaign.importing.headings import is_about_gear, labels_of
from campaign.importing.reading import TABLE_KINDS, Choices, Reading, TableKind, Unclear
from campaign.sheets.load import Burden
from campaign.sheets.sheet import Role

SOURCES: dict[TableKind | None, str] = {
    "party": "a party spreadsheet",
    "inventory": "an inventory spreadsheet",
    "owners": TABLE_KINDS["owners"],
    "monsters": TABLE_KINDS["monsters"],
    None: "a stat block or a list of gear",
}
NOTHING_FOUND = (
    "No header row was found, and no stat block. A party needs columns such as Name, Class, STR "
    "and Load; an inventory needs Item and Weight; a stat block needs lines such as “STR 13”."
)


def tables_in(parts: list[Part]) -> list[Table]:
    return [part for part in parts if isinstance(part, Table)]


def is_a_form(parts: list[Part]) -> bool:
    """Whether cells hold labels, each with its figure in the next cell."""
    lines = (part.cells for part in parts if isinstance(part, GridLine))
    return sum(len(cells) > 1 and starts_with_a_label(cells) for cells in lines) > 1


@contextmanager
def _offering_columns(reading: Reading) -> Iterator[None]:
    """A cell that cannot be read may only be in a column that means something else."""
    try:
        yield
    except Refused as refusal:
        if not reading.columns:
            raise
        raise Unclear(str(refusal), reading.columns) from None


def _refuse_several_owners(tables: list[Table]) -> None:
    captions = {table.caption for table in tables if table.caption}
    names = [c for c in captions if not (is_about_gear(c) or heads_stored_gear(c) or is_gone(c))]
    possessives = {c.split()[0] for c in captions if c.split()[0].endswith(("'s", "’s"))}
    if len(names) > 1 or len(possessives) > 1 or any(map(names_between_rows, tables)):
        either = f"{TABLE_KINDS['inventory']} in several tables, or {TABLE_KINDS['owners']}"
        raise tables[0].unclear(f"this could be {either}. Say which.")


def _add_sheets(parts: list[Part], choices: Choices, reading: Reading, name: str) -> None:
    """Stat blocks and inventories. A table belongs to the stat block above it."""
    for block in blocks_of(parts, choices.own_items, reading):
        if not choices.kind and not is_a_character(block):
            _refuse_several_owners(block.tables)
        add_block(block, choices.own_items, reading, name)
    tables = tables_in(parts)
    if any("owner" in table.columns for table in tables):
        reading.assume("All of the gear is one character's, whatever owner its row names.")
    is_weighed = any(table.columns.keys() & {"weight", "total"} for table in tables)
    sheets = [found.sheet for found in reading.found]
    is_known = any(Burden.of(sheet.items).weight or sheet.strength for sheet in sheets)
    if tables and sheets and not is_weighed and not is_known:
        raise tables[0].unclear("no column gives weights, and the catalog has none of these.")


def _add_tables(
    parts: list[Part], kinds: dict[Table, TableKind], choices: Choices, reading: Reading
) -> None:
    has_gear = not set(kinds.values()) <= {"party", "monsters"}
    captions = {table.caption for table, kind in kinds.items() if kind in ("inventory", "owners")}
    for part in parts:
        if isinstance(part, GridLine):
            if part.text.strip("#: ") not in captions:
                reading.ignore(f"Row {part.number}, outside the table: {quoted(part.text)}.")
        elif kinds[part] in ("party", "monsters"):
            role: Role | None = "creature" if kinds[part] == "monsters" else None
            add_party(part, choices.own_items, reading, role, has_gear_elsewhere=has_gear)
    owned = [table for table, kind in kinds.items() if kind == "owners"]
    names = {found.sheet.name.casefold() for found in reading.found}
    for table in (table for table, kind in kinds.items() if kind == "inventory"):
        if len(reading.found) == 1 and not is_gone(table.caption):
            table.caption = reading.found[0].sheet.name
        if owner_in(table.caption).casefold() in names:
            owned.append(table)
        else:
            note = f"The table at row {table.header_number}, which does not say whose gear it is."
            reading.ignore(note, important=True)
    add_gear_by_owner(owned, choices.own_items, reading)


def _unknown_header(parts: list[Part]) -> list[str]:
    """The first row of several words that has figures beneath it."""
    rows = [part.cells for part in parts[:50] if isinstance(part, GridLine) and len(part.cells) > 1]
    for at, cells in enumerate(rows[:-1]):
        is_words = sum(map(bool, cells)) > 1 and not any(map(str.isdigit, "".join(cells)))
        if is_words and not catalog.look_up(cells[0][:100]):
            return cells if any(cell[:1].isdigit() for cell in rows[at + 1]) else []
    return []


def nothing_found(parts: list[Part]) -> Refused:
    if titles := _unknown_header(parts):
        return Unclear(NOTHING_FOUND, dict.fromkeys(labels_of(titles), ""))
    return Refused(NOTHING_FOUND)


def read_parts(parts: list[Part], choices: Choices, name: str) -> Reading:
    tables, reading = tables_in(parts), Reading(SOURCES[None])
    if sum(len(table.below) for table in tables) > MOST_ROWS:
        raise Refused(f"A file's tables can have at most {MOST_ROWS:,} rows in all.")
    reading.columns = {label: m for table in tables for label, m in table.assignment.items()}
    units = (unit_stated_in(part.text) for part in parts if isinstance(part, GridLine))
    if tables and (unit := next(filter(None, units), "")):
        reading.assume(f"Weights with no unit are in {unit}, as the text around the table says.")
        for table in tables:
            table.unit = unit
    with _offering_columns(reading):
        # A choice is about the first table, and about those that are like it.
        kinds = {
            table: choices.kind
            if choices.kind and table.columns.keys() == tables[0].columns.keys()
            else kind_of(table)
            for table in tables
        }
        reading.kind = kinds[tables[0]] if tables else None
        reading.source = SOURCES[reading.kind]
        if set(kinds.values()) <= {"inventory"}:
            _add_sheets(parts, choices, reading, name)
        else:
            _add_tables(parts, kinds, choices, reading)
    if not tables and not reading.found:
        raise nothing_found(parts)
    return reading


def _is_named_for_someone(title: str) -> bool:
    return not (is_about_gear(title) or re.fullmatch(r"(?i)[a-z]* ?[0-9]*(?<=[0-9])|sheet|", title))


def _goes_with(first: list[Part], page: list[Part]) -> bool:
    """A sheet of gear goes with the party or the form on an earlier sheet."""
    tables, earlier = tables_in(page), tables_in(first)
    if not tables or "item" not in tables[0].columns:
        return not tables and is_a_form(page) and not is_a_form(first)
    if not earlier:
        return True
    has_owners = tables[0].columns.keys() & {"owner", "name", "player"}
    if earlier[0].key == "name":
        return bool(has_owners or tables[0].caption)
    return _is_named_for_someone(tables[0].caption) and _is_named_for_someone(earlier[0].caption)


def read_spreadsheet(grids: dict[str, Grid], name: str, choices: Choices | None = None) -> Reading:
    choices = choices or Choices()
    pages = {title: parts_of([grid], choices.columns) for title, grid in grids.items() if grid}
    read: dict[str, list[Part]] = {}
    for title, page in pages.items():
        for table in tables_in(page) if len(pages) > 1 and _is_named_for_someone(title) else ():
            table.caption = table.caption or title
        so_far = [part for each in read.values() for part in each]
        if _goes_with(so_far, page) if read else tables_in(page) or is_a_form(page):
            read[title] = page
    read = read or dict(list(pages.items())[:1])
    forms_first = sorted(read.values(), key=lambda page: bool(tables_in(page)))
    reading = read_parts([part for page in forms_first for part in page], choices, name)
    for other, page in pages.items():
        if other not in read:
            note = f"The sheet {quoted(other)}. Only {' and '.join(map(quoted, read))} was read."
            reading.ignore(note, important=bool(tables_in(page)))
    return reading
