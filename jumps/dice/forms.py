"""The forms that roll at once, and the one that calls for a roll.

The dice box is on every page, so no other form may use the names of its fields.
"""

from typing import Any

from django import forms

from campaign.core.dice_notation import parse_roll
from campaign.core.errors import Refused
from campaign.core.forms import Form, ValueField, checkbox
from campaign.core.value_types import Name, Word
from campaign.models import Character, Member
from campaign.sheets.sheet import ABILITIES
from campaign.sheets.tokens import with_token
from jumps.dice.attempts import CHECKS, Attempt, Offer, RollModifier
from jumps.rolls.forms import SEED_PATTERN, SEND_AGAIN, TypedFaces

NAMED = "named"
UNSEEN = ("secret", "blind")
USUALLY_CALLED = (Character.Role.ADVENTURER, Character.Role.HIRELING)


def modifier_field() -> ValueField:
    return ValueField(RollModifier, "Modifier", blank=0, attrs={"placeholder": "-2 or +1"})


def label_field() -> ValueField:
    return ValueField(Word, "What for", blank="", attrs={"placeholder": "Gas trap"})


def offer_code(offer: Offer) -> str:
    """A button's value. It holds the dice that were shown, so that a changed sheet is noticed."""
    return f"{offer.attempt.check or NAMED} {offer.dice} {offer.attempt.named}".strip()


class RollingForm(Form):
    thrown = ValueField(
        TypedFaces,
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


class RollUpForm(RollingForm):
    name = ValueField(Name, blank="", help_text="You can choose it after you see the scores.")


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
