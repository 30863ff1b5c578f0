"""Telling a party, an inventory, gear by owner and monsters apart, by their columns."""

from campaign.gear import catalog
from campaign.importing.formats.table import Table, TableRow
from campaign.importing.reading import TABLE_KINDS, TableKind
from campaign.sheets.sheet import ABILITIES

SCORES = set(ABILITIES)
OF_THE_LIVING = {"ancestry", "class", "level", "save", "move", "hp", "max_hp", "xp", "hd", *SCORES}
OF_THINGS = {"quantity", "worn", "container", "value", "dropped", "stored"}
WEIGHTS = {"weight", "total"}


def _either(table: Table, *kinds: TableKind) -> Exception:
    return table.unclear(
        f"this could be {' or '.join(TABLE_KINDS[kind] for kind in kinds)}. Say which."
    )


def _share_known(table: Table) -> float:
    """How many of the rows name something in the catalog."""
    rows = (TableRow(table, *row) for row in table.below[:100])
    names = [row.name[:100] for row in rows if row.name and not row.is_total]
    return sum(bool(catalog.choices_for(name)) for name in names) / (len(names) or 1)


def _with_items(table: Table) -> TableKind:
    columns = table.columns.keys()
    if "name" in columns and columns & OF_THE_LIVING:
        return "party"
    if "name" in columns and not columns & (OF_THINGS | WEIGHTS):
        names = table.cells_under(table.columns["name"].index)
        return "party" if len(set(names)) == len(names) else "owners"
    return "owners" if columns & {"name", "owner", "player"} else "inventory"


def kind_of(table: Table) -> TableKind:
    columns = table.columns.keys()
    if "monster" in columns or ("hd" in columns and not columns & {"class", "player", *SCORES}):
        return "monsters"
    if "item" in columns:
        return _with_items(table)
    of_things: TableKind = "owners" if columns & {"owner", "player"} else "inventory"
    if columns & SCORES or (columns & OF_THE_LIVING and not columns & OF_THINGS):
        return "party"
    if columns & OF_THE_LIVING:
        raise _either(table, "party", of_things)
    if columns & OF_THINGS:
        return of_things
    known = _share_known(table)
    if known >= 0.5 or (known and columns & WEIGHTS):
        return of_things
    if known or columns & WEIGHTS:
        raise _either(table, "party", of_things)
    return "party"
