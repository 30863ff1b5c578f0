"""Telling what a column of bare weights is in, and whether each is for one thing or a whole row."""

import re
from collections.abc import Iterable
from decimal import Decimal
from statistics import median

from campaign.core.amounts import ZERO, parse_number
from campaign.core.errors import Refused
from campaign.gear import catalog
from campaign.importing.formats.table import Table, TableRow
from campaign.importing.reading import Reading

LEAST_COINS_OF_ARMOR = 150  # no armor weighs so many pounds, and none weighs fewer coins
TIMES_THE_USUAL = 3  # in coins, the rule books' weapons come to 3 to 10 times our pounds
ENOUGH_TO_TELL = 3
_SAYS_UNIT = re.compile(
    r"(?i)\b(?:weights?|encumbrance)\b.{0,20}(?<!not )\bin (kg|kilo[a-z]*|coins|cn)\b"
)


def unit_stated_in(text: str) -> str:
    """The unit of weight in a title such as "All weights are in coins"."""
    said = _SAYS_UNIT.search(text[:500])
    return "" if not said else "cn" if said[1][0] in "cC" else "kg"


def bare_number(text: object) -> Decimal | None:
    try:
        return parse_number(str(text)[:50])
    except Refused:
        return None


def are_coins(weights: Iterable[tuple[str, Decimal | None]]) -> bool:
    """Whether these things' weights are too great to be pounds."""
    ratios = []
    for name, weight in weights:
        if weight and weight >= LEAST_COINS_OF_ARMOR and catalog.recognize(name[:100]).armor:
            return True
        if weight and (known := catalog.choices_for(name[:100])) and known[0].weight >= 2:
            ratios += [] if known[0].is_container else [weight / known[0].weight]
    return len(ratios) >= ENOUGH_TO_TELL and median(ratios) >= TIMES_THE_USUAL


def seems_to_be_for_all(name: str, each: Decimal, quantity: int) -> bool:
    usual = min((item.weight for item in catalog.choices_for(name[:100])), default=ZERO)
    return quantity > 1 and 0 < 2 * usual <= each


def _are_for_whole_rows(rows: list[TableRow]) -> bool:
    """The catalog must favor it, and either a stated total or sheer bulk must too."""
    votes, is_absurd = [], False
    weights = [(row, bare_number(row.text("weight")) or ZERO) for row in rows]
    for row, weight in weights:
        count, known = bare_number(row.text("quantity")) or 1, catalog.look_up(row.name[:100])
        if count > 1 and weight and known and known.weight:
            pounds = weight / 10 if row.table.unit_of("weight") in ("cn", "coins") else weight
            votes.append(pounds * pounds > known.weight * known.weight * count)
            is_absurd |= pounds >= 10 * known.weight and count >= 10
    once = sum(weight for row, weight in weights if not row.is_total)
    is_confirmed = any(weight == once for row, weight in weights if row.is_total)
    return bool(votes) and (all(votes) if is_absurd else is_confirmed and any(votes))


def settle_weights(table: Table, reading: Reading) -> None:
    if not (column := table.columns.get("weight")):
        return
    rows = [TableRow(table, *row) for row in table.below]
    singles = (
        row for row in rows if row.text("quantity") in ("", "1") and not row.name[:1].isdigit()
    )
    if not table.unit_of("weight") and are_coins(
        (row.name, bare_number(row.text("weight"))) for row in singles
    ):
        reading.assume("The weights are too great for pounds, so they are coins, ten to the pound.")
        table.unit = "cn"
    is_open = "total" not in table.columns and not table.says_each
    if is_open and column.title.casefold() not in table.chosen and _are_for_whole_rows(rows):
        reading.assume("Each weight is for its whole row, and not for each piece.")
        table.take("weight", to_mean="total")
