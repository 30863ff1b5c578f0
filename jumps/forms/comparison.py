from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django import forms

from campaign.forms.base import DECIMAL, Form, ValueField
from campaign.models import Character
from jumps.rules.comparison import SWEEPS
from jumps.rules.limits import Gap
from jumps.rules.ruleset import KINDS

MOST_COMPARED = 6


class ComparisonForm(Form):
    rules = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, error_messages={"required": "Tick at least one rule."}
    )
    kind = forms.ChoiceField(label="Jump", choices={kind: kind.capitalize() for kind in KINDS})
    gap = ValueField(Gap, "Gap, ft", blank=Decimal(10), attrs=DECIMAL)
    across = forms.ChoiceField(label="Compare across", choices={"party": "The party", **SWEEPS})
    who = forms.ChoiceField(label="For", required=False)

    def __init__(
        self, *args: Any, rules: dict[str, str], party: Iterable[Character], **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.fields["rules"].choices = rules  # type: ignore[attr-defined]
        people = [("", "Anyone"), *((c.ref, c.name) for c in party)]
        self.fields["who"].choices = people  # type: ignore[attr-defined]

    def clean_rules(self) -> list[str]:
        if len(chosen := list(dict.fromkeys(self.cleaned_data["rules"]))) > MOST_COMPARED:
            raise forms.ValidationError(f"Compare at most {MOST_COMPARED} rules at a time.")
        return chosen
