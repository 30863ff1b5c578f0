"""An inventory as the lines of a sheet."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, Self

from django.http import HttpRequest

from campaign.rules.amounts import grouped, plain, signed
from campaign.rules.load import Burden, Jumper, is_miscellaneous
from campaign.rules.sheet import STORAGE_ROLES, Item
from campaign.rules.text import isolated
from campaign.rules.treasure import worth

KIND_ORDER = ("armor", "weapon", "gear", "bundle", "treasure")


def _weight(item: Item) -> Decimal:
    """With all that it holds."""
    own = item.weight * item.quantity
    return (
        own + Burden.of(item.contents).weight
        if item.contents and not item.weightless_contents
        else own
    )


ORDERS: dict[str, Callable[[Item], Any]] = {
    "added": lambda item: 0,
    "name": lambda item: item.name.casefold(),
    "kind": lambda item: (KIND_ORDER.index(item.kind), item.name.casefold()),
    "weight": lambda item: -_weight(item),
    "value": lambda item: -worth([item]),
}


class Fullness(NamedTuple):
    held: str
    capacity: str
    is_over: bool


class Line(NamedTuple):
    ref: str
    name: str
    depth: int
    times: str  # blank for a single thing
    quantity: int
    total: str
    remark: str
    fullness: Fullness | None
    actions: list[tuple[str, str]]  # what each button sends, and what it says


def _remark(item: Item, *, with_contents: bool) -> str:
    remarks = [
        f"{item.armor} armor" if item.armor else "",
        *(name for name in ("worn", "dropped", "stored") if getattr(item, name)),
        f"at {isolated(item.whereabouts)}" if item.whereabouts else "",
        "with contents" if with_contents and not item.capacity else "",
        "weightless inside" if item.weightless_contents else "",
        f"{signed(item.jump_bonus)} ft" if item.jump_bonus else "",
        f"{grouped(item.value)} gp{' each' if item.quantity != 1 else ''}" if item.value else "",
    ]
    return ", ".join(filter(None, remarks)).replace(", at ", " at ", 1)


def _fullness(item: Item) -> Fullness | None:
    if not item.capacity:
        return None
    held, capacity = Burden.of(item.contents).weight, item.capacity * max(item.quantity, 1)
    return Fullness(plain(held), plain(capacity), held > capacity)


@dataclass(frozen=True)
class Lines:
    order: str
    is_storage: bool
    has_flat_gear: bool

    @classmethod
    def for_request(cls, request: HttpRequest, jumper: Jumper) -> Self:
        """The order that a person last chose holds for every sheet that they open."""
        if request.GET.get("sort") in ORDERS.keys() - {request.session.get("sort")}:
            request.session["sort"] = request.GET["sort"]
        order = request.session.get("sort", "added")
        return cls(order, jumper.role in STORAGE_ROLES, jumper.flat_gear is not None)

    def _actions(self, item: Item) -> Iterator[tuple[str, str]]:
        if item.dropped or item.stored:
            yield "take", "Pick up" if item.dropped else "Take along"
        elif not self.is_storage:
            if item.worn:
                yield "doff", "Take off"
            elif item.armor or item.leaping or item.jump_bonus:
                yield "wear", "Wear"
            elif item.quantity > 1 and item.kind != "treasure":
                yield "use", "Use 1"
            yield "drop", "Drop"

    def of(self, items: Iterable[Item], depth: int = 0, *, is_borne: bool = True) -> Iterator[Line]:
        for item in sorted(items, key=ORDERS[self.order]):
            weighs = is_borne and not (item.dropped or item.stored)
            # Under flat gear, each line that counts shows its own weight, so that they add up.
            is_alone = self.has_flat_gear and weighs
            weight = item.weight * item.quantity if is_alone else _weight(item)
            yield Line(
                item.ref,
                isolated(item.name),
                depth,
                f"{item.quantity:,}" if item.quantity != 1 else "",
                item.quantity,
                "flat" if is_alone and is_miscellaneous(item) else f"{plain(weight)} lb",
                _remark(item, with_contents=weight > item.weight * item.quantity),
                _fullness(item),
                [(f"{verb}:{item.ref}", words) for verb, words in self._actions(item)],
            )
            if item.contents:
                weighs = weighs and not item.weightless_contents
                yield from self.of(item.contents, depth + 1, is_borne=weighs)
