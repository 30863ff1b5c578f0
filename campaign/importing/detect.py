"""One way in for every file. What it is follows from what it holds, never from its name."""

import json
import re
from decimal import Decimal
from typing import Any

from bs4.dammit import UnicodeDammit

from campaign.core.errors import Refused
from campaign.core.json_size import check_json_size
from campaign.importing.formats.character_file import read_characters
from campaign.importing.formats.foundry import read_foundry
from campaign.importing.formats.foundry.documents import is_foundry
from campaign.importing.formats.grids import text_grid, workbook_grids
from campaign.importing.formats.layout import parts_of
from campaign.importing.formats.markup import LONGEST_POST, grids_of, has_marked_table
from campaign.importing.formats.spreadsheet import (
    is_a_form,
    nothing_found,
    read_parts,
    read_spreadsheet,
    tables_in,
)
from campaign.importing.formats.table_kinds import OF_THE_LIVING
from campaign.importing.headings import meaning_of
from campaign.importing.reading import Choices, Reading, Unclear

LARGEST_FILE = 2 * 1024 * 1024
UNNAMED = "Inventory"
_JSON = re.compile(r"\s*(\{(?!\|)|\[\s*[{\[\]]|//|```json)")


def decode(data: bytes) -> str:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise Refused(
            "This is not a kind of file that Farledge reads. Save it as UTF-8 text or .xlsx."
        )
    return text


def _is_an_item(document: dict[str, Any]) -> bool:
    meanings = {meaning_of(key)[0] for key in document}
    return (
        "weight" in meanings
        and not meanings & OF_THE_LIVING
        and len(meanings & {"item", "name"}) == 1
    )


def _characters_in(document: Any) -> Any:
    """A party is often a list under one key."""
    keys = ("characters", "party", "members", "pcs", "monsters", "actors")
    pairs = document.items() if isinstance(document, dict) else ()
    lists = (value for key, value in pairs if key.lower() in keys and isinstance(value, list))
    return next(lists, [document])


def _read_json(text: str, choices: Choices) -> Reading:
    check_json_size(text)
    try:
        data = json.loads(text, parse_float=Decimal)
    except json.JSONDecodeError as error:
        raise Refused(
            f"This is not valid JSON. Line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except (ValueError, ArithmeticError):
        raise Refused("This file holds a number that is far too large.") from None
    documents = data if isinstance(data, list) else _characters_in(data)
    if not all(isinstance(document, dict) for document in documents):
        raise Refused("This JSON should be one character, or a list of them.")
    if documents and all(map(is_foundry, documents)):
        return read_foundry(documents, UNNAMED)
    if documents and all(map(_is_an_item, documents)):
        documents = [{"name": UNNAMED, "items": documents}]
    return read_characters(documents, choices.own_items)


def _read_text(text: str, choices: Choices) -> Reading:
    """Reads text as delimited cells if that finds a table or a form, and otherwise as a post."""
    if not has_marked_table(text):
        cells = parts_of([text_grid(text)], choices.columns)
        if tables_in(cells) or is_a_form(cells):
            return read_parts(cells, choices, UNNAMED)
        refusal = nothing_found(cells)
        if len(text) > LONGEST_POST or (isinstance(refusal, Unclear) and ":" not in text):
            raise refusal
    return read_parts(parts_of(grids_of(text, choices.columns), choices.columns), choices, UNNAMED)


def read_file(data: bytes, choices: Choices | None = None) -> Reading:
    choices = choices or Choices()
    if len(data) > LARGEST_FILE:
        raise Refused(f"A file can be at most {LARGEST_FILE >> 20} MB.")
    if not data.strip():
        raise Refused("This file is empty.")
    try:
        if data.startswith(b"PK\x03\x04"):
            reading = read_spreadsheet(workbook_grids(data), UNNAMED, choices)
        elif _JSON.match(text := decode(data)):
            reading = _read_json(text, choices)
        else:
            reading = _read_text(text, choices)
    except RecursionError:
        raise Refused("This file is nested far too deeply.") from None
    if not reading.found:
        raise Refused(f"This is {reading.source}, but with nothing in it.")
    return reading
