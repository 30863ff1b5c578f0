"""Stashes and pack animals."""

from dataclasses import replace
from typing import Any

from django import forms

from campaign.forms.base import Form, ValueField, checkbox
from campaign.forms.characters import SHARED
from campaign.forms.editing import EditForm
from campaign.models import Character, Member
from campaign.rules.gear import ANIMALS
from campaign.rules.sheet import Sheet
from campaign.rules.values import Name, Note, Word


class StashFields(Form):
    name = ValueField(
        Name, required=True, attrs={"placeholder": "Party treasure, the cart, the dragon's hoard"}
    )
    shared = checkbox(SHARED, initial=True, help_text="Anyone can always put things in.")
    notes = ValueField(Note, blank="", rows=2, help_text="Everyone who can see it sees these.")
    private_notes = ValueField(
        Note,
        blank="",
        rows=2,
        help_text="Only its owner and the GMs see these. They are not in the history.",
    )


class NewStashForm(StashFields):
    field_order = ["name", "shared", "hidden"]

    hidden = checkbox(
        "Prepare it out of sight",
        help_text="Neither the players nor the history know of it until you reveal it.",
    )

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not member.is_gm:
            self.withhold("hidden", "Only a GM can prepare a stash out of sight.")

    def stash(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            "sheet": Sheet(data["name"], notes=data["notes"], shared=data["shared"]),
            "role": Character.Role.STASH,
            "hidden": data.get("hidden", False),
            "private_notes": data["private_notes"],
        }


class EditStashForm(EditForm[Character], StashFields):
    pass


class AnimalForm(Form):
    kind = forms.ChoiceField(
        choices={
            name: f"{name}: move {sheet.move}, {sheet.carries} lb"
            for name, sheet in ANIMALS.items()
        },
        help_text="It carries that much at its full rate, and twice as much at half rate. "
        "You can change both afterward.",
    )
    name = ValueField(Word, blank="", attrs={"placeholder": "Optional"})
    shared = checkbox(SHARED, initial=True, help_text="Anyone can always load it.")

    def sheet(self) -> Sheet:
        data = self.cleaned_data
        return replace(
            ANIMALS[data["kind"]], name=data["name"] or data["kind"], shared=data["shared"]
        )
