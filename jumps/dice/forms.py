"""The forms that roll at once, and the one that calls for a roll.

The dice box is on every page, so no other form may use the names of its fields.
"""

from typing import Any

from django import forms
from more_itertools import map_reduce

from campaign.core.dice.labels import Misspelled
from campaign.core.dice.reading import Typed, parse_roll
from campaign.core.errors import Refused
from campaign.core.forms import NUMERIC, Ticks, ValueField, checkbox
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Name, Word
from campaign.models import Character, Member
from campaign.party.forms import WhoForm
from campaign.sheets.forms import HitPointsOrDice
from campaign.sheets.named_rolls import NamedRollsField, RollsEditForm
from campaign.sheets.sheet import ABILITIES, SHEET_FIELDS, NamedRoll, OwnRolls
from jumps.dice.attempts import CHECKS, Attempt, Offer, RollModifier
from jumps.rolls.forms import SEND_AGAIN, SeededForm, TypedFaces

NAMED = "named"
UNSEEN = ("secret", "blind")
USUALLY_CALLED = (Character.Role.ADVENTURER, Character.Role.HIRELING)


def modifier_field() -> ValueField:
    return ValueField(RollModifier, "Modifier", blank=0, attrs={"placeholder": "-2 or +1"})


def label_field() -> ValueField:
    return ValueField(Word, "What for", blank="", attrs={"placeholder": "Gas trap"})


def offer_code(offer: Offer) -> str:
    """A button's value. It holds the dice that were shown, so that a changed sheet is noticed."""
    return f"{offer.attempt.check or NAMED}|{offer.dice}|{offer.attempt.named}"


class RollingForm(SeededForm):
    thrown = ValueField(
        TypedFaces,
        "Physical dice",
        blank=(),
        attrs={"placeholder": "3 4"},
        help_text="The faces in order. Leave this blank and the server rolls.",
    )

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not member.campaign.typed_dice:
            self.withhold("thrown", "This campaign does not allow physical dice. " + SEND_AGAIN)

    def how(self) -> dict[str, Any]:
        """The fields that every ask has."""
        return self.seeded() | {"faces": self.cleaned_data.get("thrown", ())}


def unseen_for(member: Member) -> str:
    """What this member's roll is called if only GMs see its result."""
    return "secret" if member.is_gm else "blind"


def unseen_field() -> forms.ChoiceField:
    """The page says which, so that one from when a player was a GM never publishes a label."""
    return forms.ChoiceField(choices=[(name, name) for name in UNSEEN], required=False)


class BoxForm(RollingForm):
    """A button sends one of the picks, and then whatever was typed is left alone."""

    dice = forms.CharField(required=False, strip=False)
    meant = forms.CharField(required=False)  # an offer that was taken, in place of what was typed
    pick = forms.CharField(required=False)
    pick_secret = forms.CharField(required=False)
    pick_blind = forms.CharField(required=False)
    unseen = unseen_field()
    hides_as = unseen_field()  # what /gr does
    roller = forms.CharField(required=False)
    offers: tuple[str, ...] = ()

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, member=member, **kwargs)
        self.member = member

    @property
    def picked(self) -> str:
        data = self.cleaned_data
        return str(data["pick_secret"] or data["pick_blind"] or data["pick"])

    @property
    def typed(self) -> str:
        return "" if self.picked else str(self.cleaned_data["meant"] or self.cleaned_data["dice"])

    def clean(self) -> None:
        data = self.cleaned_data
        if not self.errors:
            try:
                data["read"] = parse_roll(self.picked or self.typed)
            except Misspelled as fault:
                is_unseen = data["pick_secret"] or data["pick_blind"]
                self.offers = tuple(
                    f"/gr {each}" if is_unseen and not parse_roll(each).is_unseen else each
                    for each in fault.spellings
                )
                self.add_error("dice", fault.problem)
            except Refused as refusal:
                self.add_error("dice", str(refusal))

    def asked(self) -> dict[str, Any]:
        data, (line, label, is_unseen) = self.cleaned_data, self.cleaned_data["read"]
        hidden = {data["unseen"], is_unseen and (data["hides_as"] or unseen_for(self.member))}
        sight = {name: name in hidden or bool(data[f"pick_{name}"]) for name in UNSEEN}
        return self.how() | sight | {"attempt": Attempt(dice=str(line)), "note": label}


class OwnRollsForm(RollsEditForm[Member]):
    rolls = NamedRollsField(OwnRolls, rows=8, example="Reaction: /gr 2d6\nMorale: /gr 2d6<=7")

    def values_of(self, instance: Member) -> dict[str, Any]:
        return {"rolls": instance.own_rolls}


class SheetRollForm(RollingForm):
    offer = forms.CharField(error_messages={"required": "Choose what to roll."})
    modifier = modifier_field()
    label = label_field()
    unseen = unseen_field()

    def clean_offer(self) -> tuple[dict[str, str], str]:
        check, _, rest = self.cleaned_data["offer"].partition("|")
        shown, _, name = rest.partition("|")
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


class FinishingForm(SeededForm):
    """What a character needs once they have been rolled up."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, auto_id="new-%s", **kwargs)  # the sheet has other forms

    name = ValueField(Name, blank="", attrs={"placeholder": "Optional"})
    character_class = ValueField(Word, "Class", required=True, attrs={"list": "classes"})
    ancestry = ValueField(Word, blank="", attrs={"list": "ancestries"})
    hit_points = ValueField(
        HitPointsOrDice,
        required=True,
        attrs={"placeholder": "6, or d8+1 to roll"},
    )


class LevelForm(SeededForm):
    level = forms.IntegerField(widget=forms.HiddenInput)
    hit_points = ValueField(
        HitPointsOrDice,
        "Hit points gained",
        required=True,
        attrs={"placeholder": "A number, or dice to roll", "autofocus": ""},
        help_text="Include any bonus for Constitution.",
    )
    next_level_xp = ValueField(
        SHEET_FIELDS["next_level_xp"].type,
        "The level after that is at",
        attrs={**NUMERIC, "placeholder": "Optional"},
        help_text="The sheet tells you when you have that much experience.",
    )


class CallForm(WhoForm):
    check = forms.ChoiceField(
        label="Roll",
        required=False,
        error_messages={"invalid_choice": "Nobody has that roll any longer. Choose again."},
    )
    other_dice = forms.CharField(
        label="Or these dice",
        required=False,
        help_text="With a named roll, they are for whoever lacks it.",
        widget=forms.TextInput({"placeholder": "1 in 6", "autocomplete": "off"}),
    )
    modifier = modifier_field()
    label = label_field()
    who = forms.MultipleChoiceField(
        label="Who rolls",
        help_text="Players see a call, so hidden creatures roll from their sheets.",
        widget=Ticks,
        error_messages={
            "required": "Choose who rolls.",
            "invalid_choice": "Someone you chose can no longer roll. Check the list.",
        },
    )
    blind = checkbox("Blind: only GMs see the results")

    def __init__(self, *args: Any, party: list[Character], **kwargs: Any) -> None:
        super().__init__(
            *args,
            party=(each for each in party if not each.is_hidden),
            is_usual=lambda each: each.role in USUALLY_CALLED and not each.is_down,
            **kwargs,
        )
        rolls = self._rolls()
        self.fields["check"].choices = rolls  # type: ignore[attr-defined]
        self.initial.setdefault("check", next(iter(rolls)))

    def _rolls(self) -> dict[str, Any]:
        """The first is the usual one. Where there are several saves, none of them is."""
        here = [character for character in self.party.values() if not character.is_away]
        having = map_reduce(
            (NamedRoll(**roll) for character in here for roll in character.named_rolls),
            lambda roll: roll.name.casefold(),
        )
        saves, others = dict[str, str](), dict[str, str]()
        for key, (roll, *alike) in sorted(having.items()):
            words = f"{bidi_isolate(roll.name)} ({1 + len(alike)} of {len(here)})"
            (saves if roll.is_a_save else others)[f"{NAMED}|{key}"] = words
        checks: dict[str, str] = {name: f"{name.capitalize()} check" for name in ABILITIES}
        rest = {**checks, **({"Named rolls": others} if others else {})}
        if not saves:
            return {"save": "Saving throw", **rest}
        return {"": "Choose…", "Saves": saves | {"save": "The plain save, as for a ledge"}, **rest}

    def clean_other_dice(self) -> Typed | None:
        if not (typed := self.cleaned_data["other_dice"]):
            return None
        try:
            return parse_roll(typed)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def clean(self) -> None:
        data = self.cleaned_data
        if not (
            self.errors.keys() & {"check", "other_dice"} or data["check"] or data["other_dice"]
        ):
            self.add_error("check", "Choose a roll, or type dice.")
        elif data.get("other_dice") and data.get("check") in ABILITIES:
            self.add_error("other_dice", "Choose a check or type other dice, but not both.")
        elif data.get("other_dice") and data["other_dice"].label and data.get("label"):
            self.add_error("other_dice", "Say what it is for just once: here, or in its own box.")

    def asked(self) -> dict[str, Any]:
        data = self.cleaned_data
        dice, label, is_unseen = data["other_dice"] or ("", "", False)
        check, _, named = data["check"].partition("|")
        return {
            "attempt": Attempt("" if dice or named else check, named, str(dice), data["modifier"]),
            "characters": self.chosen,
            "note": data["label"] or label,
            "blind": data["blind"] or is_unseen,
        }
