from collections.abc import Iterable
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
from campaign.nights.lookups import Nights

LONGEST_PASTE = 20_000
MOST_LINKED = 100


def as_filter(seqs: Iterable[int]) -> str:
    """The value of `entries` that shows just these, or the latest of them."""
    return "-".join(map(str, sorted(set(seqs))[-MOST_LINKED:]))


def _day(label: str) -> forms.DateField:
    bounds = [MinValueValidator(date(1971, 1, 1)), MaxValueValidator(date(8999, 1, 1))]
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, widget=widget, validators=bounds)


class PageForm(Form):
    before = forms.IntegerField(
        required=False, min_value=1, max_value=10**15, widget=forms.HiddenInput
    )

    @property
    def end(self) -> int | None:
        """The entry that the page stops short of. A mangled address gives the newest page."""
        return self.cleaned_data["before"] if self.is_valid() else None


class FilterForm(PageForm):
    text = ValueField(Word, "Search", attrs={"type": "search", "placeholder": "Search"})
    topic = forms.ChoiceField(label="Kind", required=False, choices=[("", "Any"), *Topic.choices])
    character = forms.ChoiceField(required=False)
    person = forms.ChoiceField(required=False)
    obstacle = forms.ChoiceField(required=False)
    outcome = forms.ChoiceField(
        required=False,
        choices={
            "": "Any",
            "cleared": "Cleared or crossed",
            "caught": "Caught the ledge",
            "fell": "Fell, slipped or went under",
            "success": "Succeeded",
            "failure": "Failed",
        },
    )
    label = ValueField(Word, "Game night")
    since = _day("From")
    until = _day("To")
    entries = forms.RegexField(
        rf"^[0-9]{{1,15}}(-[0-9]{{1,15}}){{0,{MOST_LINKED}}}$", required=False
    )

    def __init__(self, *args: Any, member: Member, nights: Nights, **kwargs: Any) -> None:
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
        for name, choices in options.items():
            shown = [(value, bidi_isolate(words)) for value, words in choices]
            self.fields[name].choices = [("", "Any"), *shown]  # type: ignore[attr-defined]
        # A link that was posted may have a night's earlier name.
        names = dict.fromkeys([*nights.names, *filter(None, [self.data.get("label")])])
        shown = [(name, bidi_isolate(name)) for name in names]
        self.fields["label"].widget = forms.Select(choices=[("", "Any"), *shown])

    def clean_entries(self) -> list[int]:
        return [int(seq) for seq in self.cleaned_data["entries"].split("-") if seq]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "This is before the first date.")

    @property
    def in_words(self) -> list[str]:
        """The filters that are on, for the line that they are folded under."""
        words = ["Chosen entries"] if self.data.get("entries") else []
        for field in self:
            if field.name not in ("text", "before", "entries") and field.value():
                names = dict(getattr(field.field, "choices", ()))
                shown = names.get(field.value()) or bidi_isolate(field.value()[:100])
                words.append(f"{field.label}: {shown}")
        return words


class VerifyForm(Form):
    receipt = ValueField(
        Annotated[str, text_of(LONGEST_PASTE, one_line=False)],
        "A pasted result or receipt (optional)",
        rows=3,
        help_text="Paste a posted result or a notification, or just its receipt, such as "
        "42-9f86d081884c7d65. It shows any rewrite of the history up to that entry.",
    )
