from typing import Annotated, Any

from django import forms

from campaign.character_tokens import with_token
from campaign.forms.base import NUMERIC, Form, ValueField
from campaign.forms.editing import Adjustment, CountField
from campaign.models import Character
from campaign.rules.amounts import GOLD_IN
from campaign.rules.errors import Refused
from campaign.rules.sheet import MOST_EXPERIENCE
from campaign.rules.values import Count, between

CONTRARY = "Its sign says one thing and the button another. Drop the sign."


class CountForm(Form):
    """A number and a button. With no number, the button takes or adds one.

    Enter is no button, so the number must then say by its sign what it means.
    """

    amount = CountField(Count, attrs={**NUMERIC, "autofocus": ""})
    step = forms.ChoiceField(choices={"-1": "Less", "1": "More", "set": "Set"}, required=False)
    was = forms.IntegerField(required=False)

    def __init__(self, data: Any = None, *args: Any, what: str, **kwargs: Any) -> None:
        if data and what in (*GOLD_IN, "hp", "xp"):  # people name the unit too: +50 gp
            data = data.copy()
            data["amount"] = data.get("amount", "").strip().lower().removesuffix(what)
        super().__init__(data, *args, **kwargs)

    def clean(self) -> None:
        try:
            self.change = {} if self.errors else self._change()
        except Refused as refusal:
            self.add_error("amount", str(refusal))

    def _change(self) -> dict[str, Any]:
        amount, step = self.cleaned_data["amount"], self.cleaned_data["step"]
        says_set = self.data.get("amount", "").strip().startswith("=")
        if isinstance(amount, Adjustment):
            if step == "set":
                raise Refused("A number with a sign is a change. To set one below zero, type =-2.")
            if amount.by * int(step or 0) < 0:
                raise Refused(CONTRARY)
            return {"by": amount.by}
        if step in ("-1", "1"):
            if says_set:
                raise Refused(CONTRARY)
            return {"by": int(step) * (1 if amount is None else amount)}
        if amount is None:
            raise Refused("Type a number.")
        if not (step or says_set):
            raise Refused(f"Choose what to do with {amount:,}, or type -{amount} or +{amount}.")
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
        labels = [(ref, with_token(each)) for ref, each in self.party.items()]
        self.fields["who"].choices = labels  # type: ignore[attr-defined]

    def award(self) -> dict[str, Any]:
        """A split rounds toward zero."""
        data = self.cleaned_data
        characters = [self.party[ref] for ref in dict.fromkeys(data["who"])]
        parts = len(characters) if data["how"] == "split" else 1
        if not (each := int(data["amount"] / parts)):
            raise Refused("That comes to nothing for each of them.", field="amount")
        return {"characters": characters, "each": each}
