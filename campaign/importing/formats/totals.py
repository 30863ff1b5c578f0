"""Telling an inventory's totals from its items, and checking them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, combinations

from campaign.core.amounts import ZERO, plain
from campaign.core.errors import Refused, quoted
from campaign.gear import catalog
from campaign.importing.formats.table import TableRow
from campaign.importing.headings import is_about_gear
from campaign.importing.reading import Reading, listed
from campaign.sheets.sheet import SheetItem

MOST_TRIED = 12  # of this many rows that could be subtotals, every combination is tried
TOLERANCE = Decimal("0.05")  # for a total that was rounded, or converted from kilograms


@dataclass(frozen=True)
class Weighed:
    row: TableRow
    item: SheetItem

    @property
    def pounds(self) -> Decimal:
        return self.item.weight * self.item.quantity


def _sum(entries: Sequence[Weighed]) -> Decimal:
    return sum((entry.pounds for entry in entries), ZERO)


def stated_in(row: TableRow) -> Decimal | None:
    try:
        return row.pounds("total") or row.pounds("weight")
    except Refused:
        return None


def _could_be_subtotals(entries: list[Weighed]) -> Iterator[Weighed]:
    """Rows that weigh just what the next few do, or the last few."""
    sums = [ZERO, *accumulate(entry.pounds for entry in entries)]
    reached = set(sums)
    for at, entry in enumerate(entries):
        known = catalog.choices_for(entry.item.name)
        is_a_thing = len(known) == 1 and not is_about_gear(entry.item.name.split()[-1])
        is_a_sum = sums[at + 1] + entry.pounds in reached or sums[at] - entry.pounds in reached
        if entry.pounds and entry.item.quantity == 1 and is_a_sum and not is_a_thing:
            yield entry


def _subtotals(entries: list[Weighed], total: Decimal) -> Sequence[Weighed]:
    """The unlabeled subtotals without which the rows add up to the total."""
    excess = _sum(entries) - total
    # A subtotal repeats some of the total, so together they cannot be more than it.
    if not 0 < excess <= total:
        return []
    candidates = sorted(_could_be_subtotals(entries), key=lambda e: not is_about_gear(e.item.name))
    likely = [entry for entry in candidates if is_about_gear(entry.item.name)]
    few = candidates[:MOST_TRIED]
    tries = (some for count in range(1, len(few) + 1) for some in combinations(few, count))
    return next((some for some in (likely, candidates, *tries) if _sum(some) == excess), [])


def _check(row: TableRow, stated: Decimal, sums: list[list[Weighed]], reading: Reading) -> None:
    if any(abs(_sum(entries) - stated) <= TOLERANCE for entries in sums):
        reading.understand(f"{row.where}: a total of {plain(stated)} lb, which agrees.")
        return
    each_once = sum(entry.item.weight for entry in sums[0])
    hint = " If each weight is for its whole row, assign that column as the total weight."
    reading.assume(
        f"{row.where} states a total of {plain(stated)} lb, but the items add up to "
        f"{plain(_sum(sums[0]))} lb, which is what counts.{hint if each_once == stated else ''}"
    )


def without_totals(
    entries: list[Weighed], totals: list[TableRow], reading: Reading
) -> list[Weighed]:
    stated: list[tuple[TableRow, Decimal]] = []
    for row in totals:
        if (pounds := stated_in(row)) is None:
            reading.ignore(f"{row.where}, which holds totals.")
        else:
            stated.append((row, pounds))
    grand = max((pounds for _, pounds in stated), default=ZERO)
    if subtotals := {entry.row.number: entry for entry in _subtotals(entries, grand)}:
        entries = [entry for entry in entries if entry.row.number not in subtotals]
        for entry in subtotals.values():
            name = quoted(entry.item.name)
            reading.assume(f"{entry.row.where}: {name} is a subtotal, as the total confirms.")
    elif grand != _sum(entries):
        for entry in _could_be_subtotals(entries):
            is_the_sum = entry is entries[-1] and 2 * entry.pounds == _sum(entries)
            is_a_heading = (
                is_about_gear(entry.item.name.split()[-1]) and not entry.item.is_container
            )
            if is_the_sum or is_a_heading:
                name = quoted(entry.item.name)
                reading.assume(f"{entry.row.where}: {name} is an item, and not a subtotal.")
    late = [e.item.name for e in entries if stated and e.row.number > stated[-1][0].number]
    if late and grand != _sum(entries):
        reading.assume(f"These rows below the last total count as items: {listed(late)}.")
    carried = [entry for entry in entries if not entry.item.is_put_down]
    bounds = [0, *(row.number for row, _ in stated), 10**9]
    for at, (row, pounds) in enumerate(stated):
        above = [entry for entry in entries if bounds[at] < entry.row.number < row.number]
        below = [entry for entry in entries if row.number < entry.row.number < bounds[at + 2]]
        is_last = at == len(stated) - 1
        parts = [above, below] if len(stated) > 1 or "sub" in row.name.lower() else []
        _check(row, pounds, [entries, carried, *parts] if is_last else [*parts, entries], reading)
    return entries
