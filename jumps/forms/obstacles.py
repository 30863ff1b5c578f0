from typing import Any

from django import forms

from campaign import visibility
from campaign.forms.base import DECIMAL, Form, ValueField, checkbox
from campaign.forms.editing import CountField, EditForm
from campaign.models import Character, Member
from campaign.rules.amounts import ZERO, parse_feet
from campaign.rules.sheet import Bonus
from campaign.rules.values import Name, Note, Word
from jumps.models import Obstacle
from jumps.rules.limits import Gap, RunUp
from jumps.rules.ruleset import RuleSet


class ObstacleFields(Form):
    name = ValueField(Name, required=True, attrs={"placeholder": "The chasm"})
    gap = ValueField(Gap, "Gap, ft", required=True, attrs=DECIMAL)
    description = ValueField(Note, "What the players see", blank="", rows=2)
    run_up = ValueField(RunUp, "Room for a run-up, ft", attrs={**DECIMAL, "placeholder": "plenty"})
    footing = ValueField(Bonus, "Footing, ft", blank=ZERO, attrs={"placeholder": "-2 or +1"})
    footing_reason = ValueField(Word, "Because of", blank="", attrs={"placeholder": "Loose gravel"})
    ledge = checkbox("There is a ledge to grab", initial=True)
    is_height = checkbox("This is a height to clear, not a gap")
    thin = checkbox(
        "If a height, it is a thin barrier: clearing it calls for a landing check", initial=True
    )
    approved = checkbox(
        "Approve it in advance",
        help_text="Each player rolls once without waiting. A second try needs you.",
    )

    def __init__(self, *args: Any, rule: RuleSet, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "high" in rule.kinds:
            self.fields["gap"].label = "Gap or height, ft"
        else:
            del self.fields["is_height"], self.fields["thin"]


class NewObstacleForm(ObstacleFields):
    hidden = checkbox(
        "Hide the width",
        help_text="Until you reveal it, players see only their own range and the outcome.",
    )


class ObstacleForm(EditForm[Obstacle], ObstacleFields):
    gap = CountField(Gap, "Gap, ft", required=True, attrs=DECIMAL, parse=parse_feet)
    run_up = CountField(
        RunUp, "Room for a run-up, ft", attrs={**DECIMAL, "placeholder": "plenty"}, parse=parse_feet
    )

    def values_of(self, instance: Obstacle) -> dict[str, Any]:
        return {**vars(instance), "approved": instance.approver is not None}


class BoardForm(Form):
    """The boxes ticked on the board."""

    who = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean_who(self) -> list[str]:
        return [ref for ref in self.cleaned_data["who"] or () if ref.isalnum()]


class PickUpForm(Form):
    by = forms.ModelChoiceField(
        Character.objects.none(), label="Who picks it up", to_field_name="ref", empty_label=None
    )

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        active = (
            visibility.characters(member).filter(status=Character.Status.ACTIVE).order_by("name")
        )
        self.fields["by"].queryset = active if member.is_gm else active.filter(owner=member)  # type: ignore[attr-defined]
