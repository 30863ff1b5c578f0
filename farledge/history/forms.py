from datetime import date
from typing import Annotated, Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator

from campaign.core.forms import Form, ValueField
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Word, text_of
from campaign.log import visibility
from campaign.models import Member
from campaign.models.history import Topic
from farledge.history import filters

LONGEST_PASTE = 20_000


def _day(label: str) -> forms.DateField:
    bounds = [MinValueValidator(date(1971, 1, 1)), MaxValueValidator(date(8999, 1, 1))]
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, widget=widget, validators=bounds)


class FilterForm(Form):
    text = ValueField(Word, "Search", attrs={"type": "search"})
    topic = forms.ChoiceField(label="Kind", required=False, choices=[("", "Any"), *Topic.choices])
    character = forms.ChoiceField(required=False)
    person = forms.ChoiceField(required=False)
    obstacle = forms.ChoiceField(required=False)
    outcome = forms.ChoiceField(
        required=False,
        choices={
            "": "Any",
            "cleared": "Cleared",
            "caught": "Caught the ledge",
            "fell": "Fell",
            "success": "Succeeded",
            "failure": "Failed",
        },
    )
    label = forms.ChoiceField(label="Game night", required=False)
    since = _day("From")
    until = _day("To")
    before = forms.IntegerField(
        required=False, min_value=1, max_value=10**15, widget=forms.HiddenInput
    )

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        campaign = member.campaign
        named = {
            "character": visibility.characters(member),
            "person": campaign.members.all(),
            "obstacle": campaign.obstacles.filter(draft=False),
        }
        options = {
            name: rows.order_by("name").values_list("ref", "name") for name, rows in named.items()
        }
        labels = [(label, label) for label in filters.labels(member)]
        for name, choices in {**options, "label": labels}.items():
            shown = [(value, bidi_isolate(words)) for value, words in choices]
            self.fields[name].choices = [("", "Any"), *shown]  # type: ignore[attr-defined]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "This is before the first date.")

    @property
    def is_narrowed(self) -> bool:
        return any(self.data.get(name) for name in self.fields.keys() - {"text", "before"})


class VerifyForm(Form):
    receipt = ValueField(
        Annotated[str, text_of(LONGEST_PASTE, one_line=False)],
        "A pasted result or receipt (optional)",
        rows=3,
        help_text="Paste a posted result or a notification, or just its receipt, such as "
        "42-9f86d081884c7d65. It shows any rewrite of the history up to that entry.",
    )
