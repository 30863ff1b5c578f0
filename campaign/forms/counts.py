from typing import Annotated, Any

from django import forms

from campaign.forms.base import NUMERIC, Form, ValueField
from campaign.forms.editing import Adjustment, CountField
from campaign.models import Character
from campaign.rules.amounts import GOLD_IN
from campaign.rules.sheet import MOST_EXPERIENCE
from campaign.rules.values import Count, between


class CountForm(Form):
    """A number and a button. With no number, the button takes or adds one."""

    amount = CountField(Count, attrs={**NUMERIC, "autofocus": ""})
    step = forms.TypedChoiceField(
        choices=[("-1", "Less"), ("1", "More")], coerce=int, required=False
    )
    was = forms.IntegerField(required=False)

    def __init__(self, data: Any = None, *args: Any, what: str, **kwargs: Any) -> None:
        if data and what in (*GOLD_IN, "hp", "xp"):  # people name the unit too: +50 gp
            data = data.copy()
            data["amount"] = data.get("amount", "").strip().lower().removesuffix(what)
        super().__init__(data, *args, **kwargs)

    def clean(self) -> None:
        if self.errors:
            return
        amount, step = self.cleaned_data["amount"], self.cleaned_data["step"] or 0
        if amount is None and not step:
            self.add_error("amount", "Type a number.")
        is_contrary = isinstance(amount, Adjustment) and amount.by * step < 0
        if is_contrary or (step and self.data.get("amount", "").strip().startswith("=")):
            self.add_error(
                "amount", "Its sign says one thing and the button another. Drop the sign."
            )

    def change(self) -> dict[str, Any]:
        amount, step = self.cleaned_data["amount"], self.cleaned_data["step"]
        if isinstance(amount, Adjustment):
            return {"by": amount.by}
        if step:
            return {"by": step * (1 if amount is None else amount)}
        return {"to": amount, "was": self.cleaned_data["was"]}


class ExperienceForm(Form):
    amount = ValueField(
        Annotated[Count, between(-MOST_EXPERIENCE, MOST_EXPERIENCE)],
        "Experience",
        required=True,
        attrs={**NUMERIC, "autofocus": ""},
    )
    how = forms.ChoiceField(
        choices={"each": "To each", "split": "Split evenly"},
        initial="each",
        widget=forms.RadioSelect,
    )
    who = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Choose who gets it.",
            "invalid_choice": "Someone you chose is no longer with the party. Check the list.",
        },
    )

    def __init__(self, *args: Any, party: list[Character], **kwargs: Any) -> None:
        self.party = {c.ref: c for c in party if c.is_in_the_party and not c.is_storage}
        usual = [ref for ref, each in self.party.items() if each.role == Character.Role.ADVENTURER]
        super().__init__(*args, initial={"who": usual}, **kwargs)
        self.fields["who"].choices = [(ref, str(each)) for ref, each in self.party.items()]  # type: ignore[attr-defined]

    def award(self) -> dict[str, Any]:
        """A split rounds toward zero."""
        data = self.cleaned_data
        characters = [self.party[ref] for ref in dict.fromkeys(data["who"])]
        parts = len(characters) if data["how"] == "split" else 1
        return {"characters": characters, "each": int(data["amount"] / parts)}
