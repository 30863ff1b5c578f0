"""The forms that divide a stash, and that sell things."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

from django import forms
from django.forms import BoundField

from campaign.core.errors import Refused, Stale
from campaign.core.forms import DECIMAL, NUMERIC, Form, ValueField, checkbox
from campaign.core.text import bidi_isolate
from campaign.gear.catalog import is_magic
from campaign.gear.forms import CONTAINER_GONE, PickingForm, container_choices
from campaign.models import Character
from campaign.party.experience import shares_of
from campaign.party.forms import label_of
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import Quantity, SheetItem, walk
from campaign.treasure import dividing
from campaign.treasure.coins import is_cash
from campaign.treasure.paying import Price, price_in_words
from campaign.treasure.trading import value_to_sell

SHARE, LEAVE = "share", "leave"
BY_SHARES = "shares"
WAYS = {**{str(pace): f"Move {pace}" for pace in dividing.PACES}, BY_SHARES: "By shares"}
MOST_LOTS_ASKED = 100


class DivideForm(Form):
    """Every field has a usual answer, so the preview is there before anything is typed."""

    how = forms.ChoiceField(label="Carry out", widget=forms.RadioSelect, choices=WAYS)
    keep_jumps = checkbox("Keep everyone's odds")

    def __init__(
        self,
        *args: Any,
        lots: dividing.Lots,
        party: Mapping[Character, Jumper],
        obstacles: Sequence[tuple[str, str]],
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.lots, self.party = lots, party
        # Any ref will do: an obstacle that has since been put away gives way to the newest.
        self.fields["at"] = forms.CharField(
            label="Show the odds at", required=False, widget=forms.Select(choices=obstacles)
        )
        self.bags: dict[str, dividing.Bag] = {}
        for character, jumper in party.items():
            self._ask_about(character, jumper)
        choices = {SHARE: "Divide", LEAVE: "Leave"} | {c.ref: f"To {c}" for c in party if c.present}
        for lot in lots[:MOST_LOTS_ASKED]:
            self._ask_fate(lot, choices)

    def _ask_about(self, each: Character, jumper: Jumper) -> None:
        items, is_flat = jumper.sheet.items, jumper.flat_gear is not None
        self.fields[f"with-{each.ref}"] = checkbox(label_of(each), initial=each.is_on_the_march)
        self.fields[f"shares-{each.ref}"] = ValueField(
            dividing.Shares,
            f"Shares for {each}",
            blank=Fraction(0),
            initial="0" if each.role == Character.Role.CREATURE else str(shares_of(each)),
            attrs={**DECIMAL, "aria-label": f"Shares for {each}"},
        )
        if bags := {bag.ref: bag for bag in dividing.bags_in(items, has_flat_gear=is_flat)}:
            self.bags |= bags
            self.fields[f"into-{each.ref}"] = forms.ChoiceField(
                label=f"{each} puts it into",
                choices=[
                    (ref, name) for ref, name in container_choices(items) if ref in {"", *bags}
                ],
                required=False,
                error_messages=CONTAINER_GONE,
            )

    def _ask_fate(self, lot: SheetItem, choices: Mapping[str, str]) -> None:
        name = dividing.in_words([lot])
        self.fields[f"lot-{lot.ref}"] = forms.ChoiceField(
            label=name,
            choices=choices,
            initial=self._usual_fate(lot),
            required=False,
            error_messages={"invalid_choice": "They are no longer with the party."},
        )
        if lot.quantity > 1 or self.data.get(f"part-{lot.ref}"):
            label = f"How many of {name}"
            attrs = {**NUMERIC, "placeholder": "all", "aria-label": label}
            self.fields[f"part-{lot.ref}"] = ValueField(Quantity, label, attrs=attrs)

    @staticmethod
    def _usual_fate(lot: SheetItem) -> str:
        return SHARE if dividing.is_treasure(lot) or is_magic(lot) else LEAVE

    def clean(self) -> None:
        for lot in self.lots:
            if (self.cleaned_data.get(name := f"part-{lot.ref}") or 0) > lot.quantity:
                self.add_error(name, f"There are only {lot.quantity:,}.")

    def share_rows(self) -> Iterator[tuple[BoundField, BoundField]]:
        return ((self[f"with-{c.ref}"], self[f"shares-{c.ref}"]) for c in self.party)

    def bag_fields(self) -> list[BoundField]:
        return [self[name] for name in self.fields if name.startswith("into-")]

    def lot_rows(self) -> Iterator[tuple[BoundField, BoundField | None]]:
        for lot in self.lots[:MOST_LOTS_ASKED]:
            part = f"part-{lot.ref}"
            yield self[f"lot-{lot.ref}"], self[part] if part in self.fields else None

    def answer(self, name: str) -> Any:
        if self.is_bound:
            return self.cleaned_data.get(name)
        return self.fields[name].clean(self[name].initial) if name in self.fields else None

    def _fate_of(self, lot: SheetItem) -> str:
        return self.answer(f"lot-{lot.ref}") or self._usual_fate(lot)

    @cached_property
    def wanted(self) -> list[SheetItem]:
        """As much of each lot as is to be divided or given."""
        lots = (lot for lot in self.lots if self._fate_of(lot) != LEAVE)
        parts = ((lot, self.answer(f"part-{lot.ref}")) for lot in lots)
        return [lot if n is None else replace(lot, quantity=n) for lot, n in parts if n != 0]

    def _taker(
        self, each: Character, how: str, room_to_jump: Callable[[Jumper], Decimal | None]
    ) -> dividing.Taker:
        jumper = self.party[each]
        rooms = [] if how == BY_SHARES else [jumper.room_at(Decimal(how))]
        rooms += [room_to_jump(jumper)] if self.answer("keep_jumps") else []
        return dividing.Taker(
            jumper,
            self.answer(f"shares-{each.ref}"),
            min((room for room in rooms if room is not None), default=None),
            self.bags.get(self.answer(f"into-{each.ref}")),
        )

    def divided(
        self, how: str, room_to_jump: Callable[[Jumper], Decimal | None]
    ) -> dict[Character, dividing.Taker]:
        """Things given to one person go first, and the rest is divided around them."""
        takers = {each.ref: self._taker(each, how, room_to_jump) for each in self.party}
        shared = []
        for lot in self.wanted:
            if (fate := self._fate_of(lot)) in takers:
                takers[fate].take(lot, lot.quantity)
            else:
                shared.append(lot)
        present = [taker for ref, taker in takers.items() if self.answer(f"with-{ref}")]
        if how != BY_SHARES:
            dividing.haul(shared, present)
        elif self.answer("keep_jumps") or not all(map(is_cash, shared)):
            dividing.haul(shared, [taker for taker in present if taker.shares])
        else:
            dividing.by_shares(shared, present)
        return {
            c: takers[c.ref] for c in self.party if takers[c.ref] in present or takers[c.ref].goods
        }


class SellForm(PickingForm):
    price = ValueField(
        Price,
        "Price for all of it",
        attrs={"placeholder": "its value"},
        help_text="Such as 450, or 5 sp. It comes in the fewest coins.",
    )

    def __init__(self, *args: Any, items: Sequence[SheetItem], **kwargs: Any) -> None:
        super().__init__(*args, items=items, **kwargs)
        self.for_sale = {i.ref: i for i in walk(items) if i.quantity and not is_cash(i)}

    @staticmethod
    def values(items: Sequence[SheetItem]) -> dict[str, str]:
        """For each thing that has a value, a mark that changes whenever that does."""
        return {i.ref: f"{i.ref}:{i.value:.4f}" for i in walk(items) if i.value is not None}

    def check_values(self, items: Sequence[SheetItem]) -> None:
        """Things that are sold for their value go for the value that the page showed."""
        shown = str(self.data.get("values", "")).split()
        for ref, mark in self.values(items).items():
            if self.cleaned_data["price"] is None and ref in self.goods and mark not in shown:
                raise Stale(
                    f"The value of {bidi_isolate(self.names.get(ref, 'one thing'))} changed after "
                    "you opened the page, so nothing was sold. Check it, and send this again."
                )

    def takings(self) -> str:
        """What the sale would bring, or why that cannot be said. Blank while nothing is chosen."""
        if not (self.ticked or self.typed):
            return ""
        if not self.is_valid():
            return self.first_error
        picked = {ref: n for ref, n in self.goods.items() if ref in self.for_sale}
        things = [replace(self.for_sale[ref], quantity=n) for ref, n in picked.items()]
        try:
            typed = self.cleaned_data["price"]
            return f"It brings {price_in_words(value_to_sell(things) if typed is None else typed)}."
        except Refused as refusal:
            return str(refusal)
