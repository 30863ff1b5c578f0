from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django import forms
from django.forms import BoundField

from campaign.core.forms import DECIMAL, Form, ValueField, checkbox
from campaign.models import Character
from campaign.party.forms import label_of
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import SheetItem
from campaign.treasure import dividing

SHARE, LEAVE = "share", "leave"
MOST_LOTS_ASKED = 100
USUAL_SHARES: dict[str, str] = {Character.Role.ADVENTURER: "1", Character.Role.HIRELING: "1/2"}


class DivideForm(Form):
    """Every field has a usual answer, so the preview is there before anything is typed."""

    how = forms.ChoiceField(
        initial="shares",
        widget=forms.RadioSelect,
        choices={
            "shares": "By shares",
            "move": "So that nobody is slowed",
            "jump": "So that nobody is slowed or jumps less far",
        },
    )

    def __init__(
        self,
        *args: Any,
        lots: dividing.Lots,
        party: Sequence[Character],
        obstacles: Sequence[tuple[str, str]],
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.lots, self.party = lots, party
        # Any ref will do: an obstacle that has since been put away gives way to the newest.
        self.fields["at"] = forms.CharField(
            label="Show jumps at", required=False, widget=forms.Select(choices=obstacles)
        )
        for each in party:
            self.fields[f"with-{each.ref}"] = checkbox(label_of(each), initial=each.is_on_the_march)
            self.fields[f"shares-{each.ref}"] = ValueField(
                dividing.Shares,
                f"Shares for {each}",
                blank=Fraction(0),
                initial=USUAL_SHARES.get(each.role, "0"),
                attrs={**DECIMAL, "aria-label": f"Shares for {each}"},
            )
        choices = {SHARE: "Divide", LEAVE: "Leave"} | {c.ref: f"To {c}" for c in party if c.present}
        for lot in lots[:MOST_LOTS_ASKED]:
            self.fields[f"lot-{lot.ref}"] = forms.ChoiceField(
                label=dividing.in_words([lot]),
                choices=choices,
                initial=self._usual_fate(lot),
                required=False,
                error_messages={"invalid_choice": "They are no longer with the party."},
            )

    @staticmethod
    def _usual_fate(lot: SheetItem) -> str:
        return SHARE if dividing.is_treasure(lot) else LEAVE

    def share_rows(self) -> Iterator[tuple[BoundField, BoundField]]:
        return ((self[f"with-{c.ref}"], self[f"shares-{c.ref}"]) for c in self.party)

    def lot_fields(self) -> list[BoundField]:
        return [self[name] for name in self.fields if name.startswith("lot-")]

    def _answer(self, name: str) -> Any:
        if self.is_bound:
            return self.cleaned_data.get(name)
        return self.fields[name].clean(self.fields[name].initial) if name in self.fields else None

    def fate_of(self, lot: SheetItem) -> str:
        return self._answer(f"lot-{lot.ref}") or self._usual_fate(lot)

    @property
    def obstacle(self) -> str:
        return self._answer("at") or ""

    def divided(
        self, room_to_jump: Callable[[Jumper], Decimal | None]
    ) -> dict[Character, dividing.Taker]:
        """Things given to one person go first, and the rest is divided around them."""
        how, takers = self._answer("how"), {}
        for each in self.party:
            jumper = each.jumper()
            room = {"move": jumper.room, "jump": room_to_jump(jumper)}.get(how)
            takers[each.ref] = dividing.Taker(jumper, self._answer(f"shares-{each.ref}"), room)
        shared = []
        for lot in self.lots:
            fate = self.fate_of(lot)
            if fate in takers:
                takers[fate].take(lot, lot.quantity)
            shared += [lot] if fate == SHARE else []
        present = [taker for ref, taker in takers.items() if self._answer(f"with-{ref}")]
        (dividing.deal_out if how == "shares" else dividing.within_room)(shared, present)
        return {
            c: takers[c.ref] for c in self.party if takers[c.ref] in present or takers[c.ref].goods
        }
