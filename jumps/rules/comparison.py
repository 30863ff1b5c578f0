"""One jumper, varied in one respect, so that rules can be set side by side."""

from dataclasses import replace
from decimal import Decimal

from campaign.rules.load import Jumper
from campaign.rules.sheet import Sheet

SWEEPS = {"strength": "Strength", "level": "Level", "load": "Load"}
AVERAGE_FIGHTER = Sheet("A fighter", "human", "fighter", strength=10, dexterity=10)
WORLD_RECORDS = {"standing": Decimal("12.2"), "running": Decimal("29.4"), "high": Decimal("8.0")}


def sweep(jumper: Jumper, across: str) -> list[tuple[str, Jumper]]:
    sheet = jumper.sheet
    if across == "strength":
        sheets = {
            f"Strength {n}": replace(sheet, strength=n, exceptional=None)
            for n in (3, 5, 7, 10, 13, 16, 17, 18)
        }
    elif across == "level":
        sheets = {f"Level {n}": replace(sheet, level=n) for n in (0, 1, 4, 7, 10, 13, 16, 19, 23)}
    else:
        loads = (0, 35, 50, 75, 100, 125, 150, 200, 300)
        burdens = {n: replace(jumper.burden, gear=None, other=Decimal(n)) for n in loads}
        return [(f"{n} lb", replace(jumper, burden=burden)) for n, burden in burdens.items()]
    return [(name, replace(jumper, sheet=varied)) for name, varied in sheets.items()]
