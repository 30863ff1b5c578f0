"""What one person can bring that would keep a server busy. The benchmarks use these too."""

import io
import json
import zipfile
from decimal import Decimal

import openpyxl

from campaign.importing.services import CharacterImport, import_characters
from campaign.sheets.sheet import SheetItem
from tests.factories import SheetFactory


def empty_items(size):
    return b'{"name":"x","items":[' + b"{}," * (size // 3 - 10) + b"{}]}"


def party_table(rows):
    lines = (f"Hero {n},Fighter,3,{8 + n % 10},{40 + n % 50}" for n in range(rows))
    return "\n".join(["Name,Class,Level,STR,Load", *lines]).encode()


def party_file(sheets, items, weight=0.01):
    gear = [{"name": f"Thing {n}", "weight": weight, "kind": "gear"} for n in range(items)]
    party = [{"name": f"Hero {n}", "strength": 12, "items": gear} for n in range(sheets)]
    return json.dumps(party).encode()


def _workbook_with(member, after, filling):
    (book := openpyxl.Workbook()).active.append(["Name", "Class", "STR"])
    book.active.append(["Ann", "Fighter", 12])
    book.save(plain := io.BytesIO())
    source = zipfile.ZipFile(plain)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            content = source.read(name)
            assert name != member or after in content
            target.writestr(
                name, content.replace(after, filling + after) if name == member else content
            )
    return file.getvalue()


def workbook_of_styles(count):
    return _workbook_with("xl/styles.xml", b"</cellXfs>", b'<xf numFmtId="0"/>' * count)


def workbook_of_cells(count, cell=b"<c><v>1</v></c>"):
    rows = (b"<row>" + cell * 100 + b"</row>") * (count // 100)
    return _workbook_with("xl/worksheets/sheet1.xml", b"</sheetData>", rows)


def workbook_of_rows(count):
    return _workbook_with("xl/worksheets/sheet1.xml", b"</sheetData>", b"<row/>" * count)


def workbook_of_merges(count):
    merges = b"<mergeCells>" + b'<mergeCell ref="E5:F5"/>' * count + b"</mergeCells>"
    return _workbook_with("xl/worksheets/sheet1.xml", b"<pageMargins", merges)


def add_sheets(gm, count, items=0, item_name="Thing", **fields):
    gear = tuple(SheetItem(f"{item_name}{n}", Decimal("0.01")) for n in range(items))
    sheets = (SheetFactory(name=f"Hero {n}", items=gear) for n in range(count))
    return import_characters(gm, arrivals=[CharacterImport(sheet, **fields) for sheet in sheets])
