"""What to leave behind, and what that does to the odds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from heapq import nlargest
from math import ceil

from campaign.core.amounts import ZERO, plain
from campaign.core.text import bidi_isolate
from campaign.gear.leaving_behind import TAKE_OFF, Drops, describe
from campaign.sheets.load import Burden, Jumper, borne, is_miscellaneous
from campaign.sheets.sheet import SheetItem
from jumps.rules.odds import Odds

MOST_SUGGESTIONS = 4
MOST_PILES = 8

OddsFor = Callable[[Jumper], Odds | None]


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str
    drops: Drops
    shed: Decimal
    odds: Odds


def _without(items: Iterable[SheetItem], drops: Drops) -> Iterator[SheetItem]:
    for item in items:
        count, kept = drops.get(item.ref), item
        if count == TAKE_OFF:
            kept = replace(item, worn=False)
        elif count is not None:
            if (rest := item.split(count)[1]) is None:
                continue
            kept = rest
        yield replace(kept, contents=(*_without(kept.contents, drops),)) if kept.contents else kept


def after_dropping(jumper: Jumper, drops: Drops) -> Jumper:
    if not drops:
        return jumper
    items = tuple(_without(jumper.sheet.items, drops))
    return replace(jumper, sheet=replace(jumper.sheet, items=items), burden=Burden.of(items))


def combined(first: Drops, then: Drops) -> Drops:
    """`then` counts from what `first` leaves."""
    return {**first, **{ref: first.get(ref, 0) + count for ref, count in then.items()}}


def _worth(odds: Odds | None) -> tuple[Fraction, Fraction]:
    return (odds.safe, odds.cleared) if odds else (Fraction(0), Fraction(0))


def could_help(jumper: Jumper, odds_for: OddsFor) -> bool:
    """Whether even shedding everything changes the odds. It needs no list of items."""
    bare = replace(jumper, burden=replace(jumper.burden, gear=None, other=ZERO, armor=None))
    return _worth(odds_for(bare)) > _worth(odds_for(jumper))


def suggest(jumper: Jumper, odds_for: OddsFor, limits: Sequence[Decimal]) -> list[Suggestion]:
    """The few changes that improve the odds, best first. `limits` are those of the load's bands."""
    now = _worth(odds_for(jumper))
    found: dict[frozenset[tuple[str, int]], Suggestion] = {}
    for text, drops in _candidates(jumper, limits):
        lighter = after_dropping(jumper, drops)
        odds = odds_for(lighter)
        if odds and _worth(odds) > now:
            suggestion = Suggestion(text, drops, jumper.load - lighter.load, odds)
            found.setdefault(frozenset(drops.items()), suggestion)
    ranked = sorted(found.values(), key=lambda s: (_worth(s.odds), -s.shed), reverse=True)
    distinct = [each for each in ranked if not any(_outdoes(other, each) for other in ranked)]
    return distinct[:MOST_SUGGESTIONS]


def _outdoes(one: Suggestion, other: Suggestion) -> bool:
    """Whether it does as well by leaving only a part of what the other leaves."""
    is_part = all(
        ref in other.drops and (count == other.drops[ref] or 0 < count < other.drops[ref])
        for ref, count in one.drops.items()
    )
    return one is not other and is_part and _worth(one.odds) >= _worth(other.odds)


def _weight(item: SheetItem) -> Decimal:
    return Burden.of([item]).weight


def _candidates(jumper: Jumper, limits: Sequence[Decimal]) -> Iterator[tuple[str, Drops]]:
    carried = list(borne(jumper.sheet.items))
    packs = (item for item in jumper.sheet.items if item.contents and item.quantity)
    for pack in nlargest(2, packs, key=_weight):
        yield f"Drop the {bidi_isolate(pack.name)}", {pack.ref: pack.quantity}
    if money := {i.ref: i.quantity for i in carried if i.denomination not in (None, "gems")}:
        yield "Leave the coins", money
    if armor := [item for item in carried if item.is_worn_suit]:
        names = " and ".join(bidi_isolate(item.name) for item in armor[:3])
        yield f"Take off the {names} and carry it", {item.ref: TAKE_OFF for item in armor}
        yield f"Leave the {names} behind", {item.ref: item.pieces for item in armor}

    below = [limit for limit in limits if limit < jumper.load]
    loose = [
        item
        for item in carried
        if item.weight and not item.worn and not item.contents
        if not (jumper.flat_gear and is_miscellaneous(item))
    ]
    if below and (piles := _shed(loose, jumper.load - below[-1])):
        what = ", ".join(describe(item, count) for item, count in piles[:MOST_PILES])
        what += f" and {len(piles) - MOST_PILES} more" if len(piles) > MOST_PILES else ""
        text = f"Shed {plain(jumper.load - below[-1])} lb to reach the next band: {what}"
        yield text, {item.ref: count for item, count in piles}


def _piece(item: SheetItem) -> Decimal:
    return Decimal(1) if item.is_bulk else item.weight


def _shed(loose: list[SheetItem], excess: Decimal) -> list[tuple[SheetItem, int]]:
    """Take the heaviest piles until one can finish the job, then the one that wastes least."""
    piles: list[tuple[SheetItem, int]] = []
    loose = sorted(loose, key=lambda item: item.weight * item.quantity)
    while loose:
        if loose[-1].weight * loose[-1].quantity >= excess:
            enough = (item for item in loose if item.weight * item.quantity >= excess)
            options = [(item, ceil(excess / _piece(item))) for item in enough]
            return [*piles, min(options, key=lambda o: (o[0].kind != "gear", _piece(o[0]) * o[1]))]
        heaviest = loose.pop()
        piles.append((heaviest, heaviest.pieces))
        excess -= heaviest.weight * heaviest.quantity
    return []
