"""The forms that roll at once. Their fields' names are on every page, so no other form has them."""

from typing import Any

from django import forms

from campaign.forms.base import Form, ValueField
from campaign.models import Member
from campaign.rules.errors import Refused
from campaign.rules.notation import parse_roll
from campaign.rules.values import Name, Word
from jumps.forms.jumps import SEED_PATTERN, SEND_AGAIN, Faces
from jumps.rules.checks import CHECKS, Attempt, Modifier, Offer

NAMED = "named"
UNSEEN = ("secret", "blind")


def modifier_field() -> ValueField:
    return ValueField(Modifier, "Modifier", blank=0, attrs={"placeholder": "-2 or +1"})


def label_field() -> ValueField:
    return ValueField(Word, "What for", blank="", attrs={"placeholder": "Gas trap"})


def offer_code(offer: Offer) -> str:
    """It holds the dice that the page shows, so that a sheet which has since changed is noticed."""
    return f"{offer.attempt.check or NAMED} {offer.dice} {offer.attempt.named}".strip()


class RollingForm(Form):
    thrown = ValueField(
        Faces,
        "Physical dice",
        blank=(),
        attrs={"placeholder": "3 4"},
        help_text="The faces in order. Leave this blank and the server rolls.",
    )
    client_seed = forms.RegexField(SEED_PATTERN, required=False)
    commitment = forms.CharField(required=False)

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not member.campaign.typed_dice:
            self.withhold("thrown", "This campaign does not allow physical dice. " + SEND_AGAIN)

    def how(self) -> dict[str, Any]:
        """The fields that every ask has."""
        data = self.cleaned_data
        return {
            "faces": data.get("thrown", ()),
            "client_seed": data["client_seed"],
            "commitment": data["commitment"],
        }


def unseen_field() -> forms.ChoiceField:
    """The page says which, so that one from when a player was a GM never publishes a label."""
    return forms.ChoiceField(choices=[(name, name) for name in UNSEEN], required=False)


class BoxForm(RollingForm):
    """A button sends one of the picks, and then whatever was typed is left alone."""

    dice = forms.CharField(required=False, strip=False)
    pick = forms.CharField(required=False)
    pick_secret = forms.CharField(required=False)
    pick_blind = forms.CharField(required=False)
    unseen = unseen_field()
    roller = forms.CharField(required=False)

    @property
    def picked(self) -> str:
        data = self.cleaned_data
        return str(data["pick_secret"] or data["pick_blind"] or data["pick"])

    @property
    def typed(self) -> str:
        return "" if self.picked else str(self.cleaned_data["dice"])

    def clean(self) -> None:
        data = self.cleaned_data
        if not self.errors:
            try:
                data["notation"], data["label"] = parse_roll(self.picked or self.typed)
            except Refused as refusal:
                self.add_error("dice", str(refusal))

    def asked(self) -> dict[str, Any]:
        data = self.cleaned_data
        sight = {name: data["unseen"] == name or bool(data[f"pick_{name}"]) for name in UNSEEN}
        terms = {"attempt": Attempt(dice=str(data["notation"])), "note": data["label"]}
        return self.how() | sight | terms


class SheetRollForm(RollingForm):
    offer = forms.CharField(error_messages={"required": "Choose what to roll."})
    modifier = modifier_field()
    label = label_field()
    unseen = unseen_field()

    def clean_offer(self) -> tuple[dict[str, str], str]:
        check, _, rest = self.cleaned_data["offer"].partition(" ")
        shown, _, name = rest.partition(" ")
        if check not in CHECKS and not (check == NAMED and name):
            raise forms.ValidationError("Choose what to roll.")
        return {"named": name} if check == NAMED else {"check": check}, shown

    def attempt(self) -> Attempt:
        return Attempt(**self.cleaned_data["offer"][0], modifier=self.cleaned_data["modifier"])

    def asked(self) -> dict[str, Any]:
        data = self.cleaned_data
        terms = {"attempt": self.attempt(), "shown": data["offer"][1], "note": data["label"]}
        return self.how() | {name: data["unseen"] == name for name in UNSEEN} | terms


class AnswerForm(RollingForm):
    shown = forms.CharField(required=False)


class RollUpForm(RollingForm):
    name = ValueField(Name, blank="", help_text="You can choose it after you see the scores.")
