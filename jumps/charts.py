"""The geometry of each drawing. Widths are percentages, so text stays legible on a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import ceil
from typing import Any

from campaign.core.amounts import ZERO, plain
from campaign.sheets.load import band_of
from jumps.jump.events import JumpRolled
from jumps.rules.check_plan import CheckPlan
from jumps.rules.odds import Odds, percent
from jumps.rules.plan import Plan

FLOOR, TALLEST = 120, 84
MOST_LABELS = 12
MOST_BAND_LABELS = 7
RESULTS = {"cleared": "Clear", "caught": "Save for the ledge", "fell": "Short"}


def _share(part: float | Decimal | Fraction, whole: float | Decimal) -> str:
    return f"{100 * float(part) / float(whole):.2f}%"


@dataclass(frozen=True, slots=True)
class Bar:
    x: str
    middle: str
    y: int
    height: int
    look: str
    below: str
    above: str


def _bars(columns: Sequence[tuple[float, str, str, str]], tallest: float) -> dict[str, Any]:
    """Lays out a bar chart. Each column is a size, a look, and the labels below and above it."""
    count = len(columns)
    every, bars = ceil(count / MOST_LABELS), []
    for n, (size, look, below, above) in enumerate(columns):
        height = ceil(TALLEST * size / tallest)
        labels = ("" if n % every else below, above if every == 1 else "")
        x, middle = _share(n + 0.1, count), _share(n + 0.5, count)
        bars.append(Bar(x, middle, FLOOR - height, height, look, *labels))
    return {"bars": bars, "width": _share(0.8, count)}


def distances(plan: Plan, odds: Odds, gap: Decimal) -> dict[str, Any]:
    def look(distance: Decimal) -> str:
        if distance >= gap:
            return "cleared"
        return "caught" if plan.calls_for_save(distance, gap) else "fell"

    chances, shortest, longest = odds.distances, min(odds.ways), max(odds.ways)
    # An exploding die skips some distances. They keep their place on the axis.
    axis = sorted({*chances, *(longest - n for n in range(int(longest - shortest)))})
    columns = [
        (float(chances.get(d, 0)), look(d), plain(d), percent(chances[d]) if d in chances else "")
        for d in axis
    ]
    short = sum(distance < gap for distance in axis)
    return {
        **_bars(columns, float(max(chances.values()))),
        "rows": [(plain(d), str(chance), RESULTS[look(d)]) for d, chance in chances.items()],
        "gap": plain(gap),
        "edge": _share(short, len(axis)),
        "anchor": "end" if short > len(axis) / 2 else "start",
        "has_save": bool(odds.caught),
    }


def faces(counts: Sequence[int]) -> dict[str, Any]:
    """How often each face of a die came up."""
    tallest, expected = max(counts), sum(counts) / len(counts)
    columns = [(float(n), "cleared", str(face), str(n)) for face, n in enumerate(counts, 1)]
    level = FLOOR - round(TALLEST * expected / tallest)
    return {**_bars(columns, tallest), "counts": counts, "expected": expected, "level": level}


def load_bands(load: Decimal, limits: Sequence[Decimal], effects: Sequence[str]) -> dict[str, Any]:
    """Every band is drawn the same width. `effects` has one more, for past the last limit."""
    count, current = len(effects), band_of(load, limits)
    edges = [ZERO, *limits, max(load, limits[-1]) * Decimal("1.25") + 1]
    low, high = max(edges[current], ZERO), edges[current + 1]
    within = (load - low) / (high - low) if high > low else ZERO
    crowded = count > MOST_BAND_LABELS
    bands = [
        {
            "x": _share(n, count),
            "middle": _share(n + 0.5, count),
            "end": _share(n + 1, count),
            "limit": plain(limits[n]) if n < len(limits) and (n == current or not crowded) else "",
            "effect": "" if crowded else effect,
            "current": n == current,
        }
        for n, effect in enumerate(effects)
    ]
    return {
        "bands": bands,
        "width": _share(0.98, count),
        "marker": _share(current + within, count),
        "load": plain(load),
        "effect": effects[current],
        "room": plain(limits[current] - load) if current < len(limits) else None,
    }


def leap(event: JumpRolled) -> dict[str, Any]:
    """A side view, on a canvas 360 wide. A sealed jump is drawn from its outcome alone."""
    gap, distance, start = event.gap, event.roll.distance if event.roll else None, 50
    known = gap is not None and distance is not None
    stand_in = {"cleared": 1.2, "caught": 0.95, "fell": 0.6}[event.outcome]
    reach = float(distance / gap) if gap and distance is not None else stand_in
    drawing = {"known": known, "high": event.plan.kind == "high"}
    if drawing["high"]:
        scale = 64 / max(reach, 1)
        top, peak = round(100 - scale), round(100 - scale * reach)
        end = 260 if event.outcome == "cleared" else 165
        path = f"M100 100Q{(100 + end) // 2} {2 * peak - 100} {end} 100"
        return {
            **drawing,
            "top": top,
            "path": path,
            "x": end,
            "y": 100,
            "label_y": min(top, peak) - 8,
        }
    width = max(24, round(250 / max(reach, 1)))
    far, end = start + width, start + round(min(250, width * reach))
    ends = {"cleared": (end, 70), "caught": (far - 6, 96), "fell": (min(end + 8, far - 10), 122)}
    x, y = ends["caught" if event.roped and event.outcome == "fell" else event.outcome]
    path = f"M{start} 70Q{(start + end) // 2} -10 {end} 70"
    path += "" if event.outcome == "cleared" else f"L{x} {y - 26}"
    middles = {"mid_gap": (start + far) // 2, "mid_leap": (start + end) // 2}
    return {**drawing, **middles, "far": far, "path": path, "x": x, "y": y}


def check_track(event: JumpRolled) -> dict[str, object]:
    """A die's faces in a row, on a canvas 360 wide: those that succeed, and the one that fell."""
    plan, left, length = event.plan, 20, 320
    assert isinstance(plan, CheckPlan)

    def at(faces: float) -> int:
        return left + round(length * min(max(faces / plan.sides, 0), 1))

    edge = at(plan.worst_success - (not plan.is_low_good))
    start, end = (left, edge) if plan.is_low_good else (edge, left + length)
    need = f"needed {plan.reach}" if plan.is_in_doubt else plan.reach
    track = {"start": start, "width": end - start, "need": need}
    if event.roll is None:
        return track
    kept = min if plan.notation.pools[0].keeps_lowest else max
    face = kept(die.face for die in event.roll.dice if die.purpose == "roll")
    return track | {"face": face, "x": at(face - 0.5)}


def span(plan: Plan, longest: Decimal) -> dict[str, str]:
    """A bar from a plan's shortest jump to its longest, on an axis that ends at `longest`."""
    width = max(plan.longest - plan.shortest, longest / 100)
    return {"x": _share(plan.shortest, longest), "width": _share(width, longest)}


def mark(feet: Decimal, longest: Decimal) -> str:
    return _share(feet, longest)


def scale(longest: Decimal) -> list[tuple[int, str]]:
    step = 5 * ceil(longest / 40)
    return [(feet, _share(feet, longest)) for feet in range(0, int(longest) + 1, step)]
