"""Which sheet of a workbook to read, and whether it holds a party or an inventory."""

from campaign.files.grids import Grid
from campaign.files.inventory import read_inventory
from campaign.files.party import read_party
from campaign.files.reading import Reading
from campaign.files.table import Table
from campaign.rules.errors import Refused, quoted

ONLY_IN_A_PARTY = {"ancestry", "class", "level", "strength", "dexterity", "save", "move"}
ONLY_IN_AN_INVENTORY = {"item", "quantity", "worn", "container", "weight", "total"}


def read_spreadsheet(grids: dict[str, Grid], name: str) -> Reading:
    tables = ((title, Table.found_in(grid)) for title, grid in grids.items())
    title, table = next(((title, table) for title, table in tables if table), ("", None))
    if table is None:
        raise Refused(
            "No header row was found. A party needs columns such as Name, Class, STR and Load; "
            "an inventory needs Item and Weight."
        )
    columns = table.columns.keys()
    is_party = "name" in columns and (
        columns & ONLY_IN_A_PARTY or not columns & ONLY_IN_AN_INVENTORY
    )
    reading = read_party(table) if is_party else read_inventory(table, name)
    for other in (other for other, grid in grids.items() if grid and other != title):
        reading.ignore(f"The sheet {quoted(other)}. Only {quoted(title)} was read.")
    return reading
