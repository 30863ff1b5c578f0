from typing import Any

from django import forms

from campaign.character_tokens import with_token
from campaign.forms.base import Form, checkbox
from campaign.models import Character
from campaign.rules.errors import Refused
from campaign.rules.notation import parse_roll
from campaign.rules.sheet import ABILITIES
from jumps.forms.dice import label_field, modifier_field
from jumps.rules.checks import Attempt

USUALLY_CALLED = (Character.Role.ADVENTURER, Character.Role.HIRELING)


class CallForm(Form):
    check = forms.ChoiceField(
        label="Roll",
        initial="save",
        choices=[("save", "Saving throw"), *((a, f"{a.capitalize()} check") for a in ABILITIES)],
    )
    other_dice = forms.CharField(
        label="Or dice instead",
        required=False,
        widget=forms.TextInput({"placeholder": "1d6<=2", "autocomplete": "off"}),
    )
    modifier = modifier_field()
    label = label_field()
    who = forms.MultipleChoiceField(
        label="Who rolls",
        help_text="Players see a call, so hidden creatures roll from their sheets.",
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Choose who rolls.",
            "invalid_choice": "Someone you chose can no longer roll. Check the list.",
        },
    )
    blind = checkbox("Blind: only GMs see the results")

    def __init__(self, *args: Any, party: list[Character], **kwargs: Any) -> None:
        self.party = {each.ref: each for each in party if each.is_active and not each.is_hidden}
        usual = [ref for ref, each in self.party.items() if each.role in USUALLY_CALLED]
        super().__init__(*args, initial={"who": usual, **kwargs.pop("initial", {})}, **kwargs)
        labels = [(ref, with_token(each)) for ref, each in self.party.items()]
        self.fields["who"].choices = labels  # type: ignore[attr-defined]

    def clean_other_dice(self) -> tuple[str, str] | None:
        if not (typed := self.cleaned_data["other_dice"]):
            return None
        try:
            notation, label = parse_roll(typed)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return str(notation), label

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("other_dice") and data.get("check", "save") != "save":
            self.add_error("other_dice", "Choose a check or type other dice, but not both.")
        elif data.get("other_dice") and data["other_dice"][1] and data.get("label"):
            self.add_error("other_dice", "Say what it is for just once: here, or in its own box.")

    def asked(self) -> dict[str, Any]:
        data = self.cleaned_data
        dice, label = data["other_dice"] or ("", "")
        return {
            "attempt": Attempt("" if dice else data["check"], dice=dice, modifier=data["modifier"]),
            "characters": [self.party[ref] for ref in data["who"]],
            "note": data["label"] or label,
            "blind": data["blind"],
        }
