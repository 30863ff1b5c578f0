"""An inventory as the lines of a sheet."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple, Self

from campaign.core.amounts import counted, grouped, plain, signed
from campaign.core.text import bidi_isolate
from campaign.gear.catalog import is_consumable
from campaign.sheets.load import Burden, Jumper, is_miscellaneous
from campaign.sheets.sheet import STORAGE_ROLES, SheetItem
from campaign.treasure.coins import is_cash


def _weight(item: SheetItem) -> Decimal:
    """The item's weight, with all that it holds."""
    own = item.weight * item.quantity
    return (
        own + Burden.of(item.contents).weight
        if item.contents and not item.weightless_contents
        else own
    )


class Fullness(NamedTuple):
    held: str
    capacity: str
    is_over: bool


class Details(NamedTuple):
    quantity: int
    remark: str
    fullness: Fullness | None
    is_in_the_purse: bool  # and so is counted there


class Action(NamedTuple):
    verb: str
    words: str
    link: str = ""  # if it has a page of its own


class ItemLine(NamedTuple):
    ref: str
    name: str
    depth: int
    total: str
    details: Details | None  # None for one plain thing
    action: Action | None

    @property
    def quantity(self) -> int:
        return self.details.quantity if self.details else 1


def _remark(item: SheetItem, *, with_contents: bool) -> str:
    remarks = [
        f"{item.armor} armor" if item.armor else "",
        "worn" if item.worn and not item.dropped else "",
        *(name for name in ("dropped", "stored") if getattr(item, name)),
        f"at {bidi_isolate(item.whereabouts)}" if item.whereabouts else "",
        f"{counted(item.uses_left, 'use')} left" if item.uses > 1 and item.quantity else "",
        "with contents" if with_contents and not item.capacity else "",
        "weightless inside" if item.weightless_contents else "",
        f"{signed(item.jump_bonus)} ft" if item.jump_bonus else "",
        f"{grouped(item.value)} gp{' each' if item.quantity != 1 else ''}" if item.value else "",
    ]
    return ", ".join(filter(None, remarks)).replace(", at ", " at ", 1)


def _fullness(item: SheetItem, *, has_flat_gear: bool) -> Fullness | None:
    if not item.capacity:
        return None
    held = Burden.of(item.contents).filling(has_flat_gear=has_flat_gear)
    capacity = item.capacity * max(item.quantity, 1)
    return Fullness(plain(held), plain(capacity), held > capacity)


def is_usable(item: SheetItem) -> bool:
    runs_out = item.uses_left > 1 or item.used or (item.quantity and is_consumable(item.name))
    return bool(runs_out) and (item.kind != "treasure" or item.uses > 1)


@dataclass(frozen=True)
class ItemLines:
    is_editable: bool
    is_storage: bool
    has_flat_gear: bool
    lying: Mapping[str, str] = field(default_factory=dict)  # where to pick up each, by its ref
    lightable: Container[str] = ()  # the refs of torches and the like

    @classmethod
    def for_sheet(cls, jumper: Jumper, *, is_editable: bool) -> Self:
        return cls(is_editable, jumper.role in STORAGE_ROLES, jumper.flat_gear is not None)

    def _action(self, item: SheetItem) -> Action | None:
        if item.is_put_down:
            return Action(
                "take", "Pick up" if item.dropped else "Take along", self.lying.get(item.ref, "")
            )
        if self.is_storage:
            return None
        if item.ref in self.lightable:
            return Action("light", "Light")
        if item.worn:
            return Action("doff", "Take off")
        if item.armor or item.leaping or item.jump_bonus:
            return Action("wear", "Wear")
        return Action("use", "Use 1") if is_usable(item) else None

    def of(
        self, items: Iterable[SheetItem], depth: int = 0, *, is_borne: bool = True
    ) -> Iterator[ItemLine]:
        for item in items:
            is_here = not item.is_put_down
            # Under flat gear, each line that counts shows its own weight, so that they add up.
            is_alone = self.has_flat_gear and is_borne and is_here
            own = item.weight * item.quantity
            weight = own if is_alone else _weight(item)
            remark = _remark(item, with_contents=weight > own)
            is_in_the_purse = is_borne and is_here and is_cash(item)
            fullness = _fullness(item, has_flat_gear=self.has_flat_gear)
            details = Details(item.quantity, remark, fullness, is_in_the_purse)
            yield ItemLine(
                item.ref,
                bidi_isolate(item.name),
                depth,
                "flat" if is_alone and is_miscellaneous(item) else f"{plain(weight)} lb",
                None if details == (1, "", None, False) else details,
                self._action(item) if self.is_editable else None,
            )
            if item.contents:
                weighs = is_borne and is_here and not item.weightless_contents
                lines = replace(self, is_editable=False) if item.ref in self.lying else self
                yield from lines.of(item.contents, depth + 1, is_borne=weighs)
