"""One way in for every file. What it is follows from what it holds, never from its name."""

import json
import re
from decimal import Decimal

from bs4.dammit import UnicodeDammit

from campaign.files.character_file import read_characters
from campaign.files.foundry import is_foundry, read_foundry
from campaign.files.grids import text_grid, workbook_grids
from campaign.files.reading import Reading
from campaign.files.spreadsheet import read_spreadsheet
from campaign.rules.errors import Refused

LARGEST_FILE = 2 * 1024 * 1024
UNNAMED = "Inventory"
_JSON = re.compile(r"\s*(\{|\[\s*[{\[\]]|//|```json)")


def decode(data: bytes) -> str:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise Refused(
            "This is not a kind of file that Farledge reads. Save it as UTF-8 text or .xlsx."
        )
    return text


def _read_json(text: str) -> Reading:
    try:
        data = json.loads(text, parse_float=Decimal)
    except json.JSONDecodeError as error:
        raise Refused(
            f"This is not valid JSON. Line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except (ValueError, ArithmeticError):
        raise Refused("This file holds a number that is far too large.") from None
    documents = data if isinstance(data, list) else [data]
    if not all(isinstance(document, dict) for document in documents):
        raise Refused("This JSON should be one character, or a list of them.")
    if documents and all(map(is_foundry, documents)):
        return read_foundry(documents, UNNAMED)
    return read_characters(documents)


def read_file(data: bytes) -> Reading:
    if len(data) > LARGEST_FILE:
        raise Refused(f"A file can be at most {LARGEST_FILE >> 20} MB.")
    if not data.strip():
        raise Refused("This file is empty.")
    try:
        if data.startswith(b"PK\x03\x04"):
            reading = read_spreadsheet(workbook_grids(data), UNNAMED)
        elif _JSON.match(text := decode(data)):
            reading = _read_json(text)
        else:
            reading = read_spreadsheet({"": text_grid(text)}, UNNAMED)
    except RecursionError:
        raise Refused("This file is nested far too deeply.") from None
    if not reading.found:
        raise Refused(f"This is {reading.source}, but with nothing in it.")
    return reading
