"""An inventory as the lines of a sheet."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from campaign.rules.amounts import plain, signed
from campaign.rules.load import Burden
from campaign.rules.sheet import Item
from campaign.rules.text import isolated


class Line(NamedTuple):
    ref: str
    name: str
    depth: int
    total: str
    remark: str
    actions: list[tuple[str, str]]  # what each button sends, and what it says


def _remark(item: Item) -> str:
    remarks = [
        f"× {item.quantity:,}" if item.quantity != 1 else "",
        *(name for name in ("worn", "dropped", "stored") if getattr(item, name)),
        f"at {isolated(item.whereabouts)}" if item.whereabouts else "",
        "with contents" if item.contents and not item.weightless_contents else "",
        "weightless inside" if item.weightless_contents else "",
        f"{signed(item.jump_bonus)} ft" if item.jump_bonus else "",
    ]
    return " ".join(filter(None, remarks))


def _actions(item: Item) -> Iterator[tuple[str, str]]:
    if item.dropped or item.stored:
        yield "take", "Pick up" if item.dropped else "Take along"
        return
    if item.worn:
        yield "doff", "Take off"
    elif item.armor or item.leaping or item.jump_bonus:
        yield "wear", "Wear"
    elif item.quantity > 1 and item.kind != "treasure":
        yield "use", "Use 1"
    yield "drop", "Drop"


def lines(items: Iterable[Item], depth: int = 0) -> Iterator[Line]:
    """A container's line shows its weight with all that it holds."""
    for item in items:
        total = item.weight * item.quantity
        if item.contents and not item.weightless_contents:
            total += Burden.of(item.contents).weight
        actions = [(f"{verb}:{item.ref}", words) for verb, words in _actions(item)]
        yield Line(item.ref, isolated(item.name), depth, plain(total), _remark(item), actions)
        yield from lines(item.contents, depth + 1)
