from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from campaign.forms.base import DECIMAL, Form, ValueField
from campaign.models import Character
from jumps.rules.comparison import SWEEPS
from jumps.rules.limits import Gap
from jumps.rules.ruleset import KINDS, RuleSet

MOST_COMPARED = 6
USUAL_PIT = Decimal(10)
KIND_CHOICES = {kind: kind.capitalize() for kind in KINDS}


class ComparisonForm(Form):
    rules = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one rule."},
    )
    kind = forms.ChoiceField(label="Jump", choices=KIND_CHOICES)
    gap = ValueField(Gap, "Gap, ft", blank=USUAL_PIT, attrs=DECIMAL)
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


class DraftComparisonForm(Form):
    """What the workshop draws a draft against. A fault here never stops the draft being saved."""

    prefix = "chart"
    other = forms.ChoiceField(label="Compare with")
    kind = forms.ChoiceField(label="Jump", choices=KIND_CHOICES)
    gap = ValueField(Gap, "Gap, ft", blank=USUAL_PIT, attrs=DECIMAL)

    def __init__(self, sent: QueryDict, *, rules: dict[str, tuple[str, RuleSet]]) -> None:
        usual = {"other": next(iter(rules)), "kind": "running", "gap": USUAL_PIT}
        super().__init__({self.add_prefix(name): usual[name] for name in usual} | sent.dict())
        self.rules = rules
        titles = {key: title for key, (title, _) in rules.items()}
        self.fields["other"].choices = titles  # type: ignore[attr-defined]

    def clean_other(self) -> tuple[str, RuleSet]:
        return self.rules[self.cleaned_data["other"]]
