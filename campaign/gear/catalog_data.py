"""The contents of `catalog.toml`: ordinary gear and its prices, starting packs and pack animals."""

import tomllib
from dataclasses import replace
from decimal import Decimal
from importlib.resources import files
from typing import Any, NamedTuple, get_args

from campaign.sheets.load import Scheme
from campaign.sheets.sheet import ITEM, Sheet, SheetItem
from campaign.treasure.coins import COIN_NAMES, coins

_DATA = tomllib.loads(
    files("campaign.gear").joinpath("catalog.toml").read_text("utf-8"), parse_float=Decimal
)
_ROWS: dict[str, dict[str, Any]] = {
    name: row | {"kind": kind}
    for kind, rows in _DATA["things"].items()
    for name, row in rows.items()
}
_TREASURE = (
    *(coins(denomination, 1) for denomination in COIN_NAMES),
    *(replace(coins("gems", 1), name=name) for name in _DATA["gems"]),
)


class Rate(NamedTuple):
    """So many gold pieces for so many of a thing."""

    gp: Decimal
    per: int = 1


def _item(name: str, game: Scheme) -> SheetItem:
    row = _ROWS[name] | _ROWS[name].get(game, {})
    traits = {key: value for key, value in row.items() if key in SheetItem.__slots__}
    return ITEM.validate_python({"name": name, "weight": row["lb"], **traits})


CATALOG: dict[Scheme, dict[str, SheetItem]] = {
    game: {name: _item(name, game) for name in _ROWS} | {item.name: item for item in _TREASURE}
    for game in get_args(Scheme)
}
OTHER_NAMES: dict[str, list[str]] = _DATA["other_names_of_treasure"] | {
    name: row["also"] for name, row in _ROWS.items() if "also" in row
}
COULD_BE: dict[str, list[str]] = _DATA["could_be"]
MEANS: dict[Scheme, dict[str, str]] = _DATA["means"]
BY_THE_FOOT = {name: Decimal(weight) for name, weight in _DATA["by_the_foot"].items()}
PRICES = {
    name: Rate(Decimal(row["gp"]), row["per"]) if isinstance(row, dict) else Rate(Decimal(row))
    for name, row in _DATA["prices"].items()
}
JEWELRY: list[str] = _DATA["jewelry"]
PRECIOUS: list[str] = _DATA["gems"] + _DATA["precious"]
KINDS_OF_THING: list[str] = _DATA["kinds_of_thing"]
CONSUMABLES: list[str] = _DATA["consumables"]
ADJECTIVES: list[str] = _DATA["adjectives"]
PACKS: dict[str, str] = _DATA["packs"]
ANIMALS = {
    name: Sheet(name, ancestry=name, move=Decimal(row["move"]), carries=Decimal(row["carries"]))
    for name, row in _DATA["animals"].items()
}
