from typing import Any

from django import forms

from campaign.forms.base import DECIMAL, Form, ValueField, checkbox
from campaign.forms.editing import CountField, EditForm
from campaign.rules.amounts import ZERO, parse_feet
from campaign.rules.sheet import Bonus
from campaign.rules.values import Line, Name, Note, Word
from jumps.forms.jumps import SEND_AGAIN
from jumps.models import Obstacle
from jumps.rules.falling import FallDice
from jumps.rules.limits import Depth, Gap, RunUp
from jumps.rules.ruleset import RuleSet

FALL_RULE = "A fall does 1d6 for each 10 ft."


class ObstacleFields(Form):
    name = ValueField(Name, required=True, attrs={"placeholder": "The chasm"})
    gap = ValueField(Gap, "Gap, ft", required=True, attrs=DECIMAL)
    description = ValueField(Note, "What the players see", blank="", rows=2)
    depth = ValueField(Depth, "Depth, ft", attrs=DECIMAL, help_text=FALL_RULE)
    fall_dice = ValueField(
        FallDice,
        "Or damage from a fall",
        blank="",
        attrs={"placeholder": "2d6+1d4"},
        help_text="For spikes, or 0 for water.",
    )
    gm_notes = ValueField(
        Note,
        "Notes for GMs",
        blank="",
        rows=2,
        help_text="Players never see these, and they stay out of the history.",
    )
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
    hidden = checkbox(
        "Hide the gap and depth",
        help_text="Until you reveal them, players see only their own range, the outcome and the "
        "hit points lost.",
    )

    def __init__(self, *args: Any, rule: RuleSet, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "high" in rule.kinds:
            self.fields["gap"].label = "Gap or height, ft"
        else:
            del self.fields["is_height"], self.fields["thin"]


class NewObstacleForm(ObstacleFields):
    draft = forms.BooleanField(required=False)  # one of the buttons


class ObstacleForm(EditForm[Obstacle], ObstacleFields):
    gap = CountField(Gap, "Gap, ft", required=True, attrs=DECIMAL, parse=parse_feet)
    run_up = CountField(
        RunUp, "Room for a run-up, ft", attrs={**DECIMAL, "placeholder": "plenty"}, parse=parse_feet
    )

    depth = CountField(Depth, "Depth, ft", attrs=DECIMAL, help_text=FALL_RULE, parse=parse_feet)

    def __init__(self, *args: Any, instance: Obstacle, **kwargs: Any) -> None:
        super().__init__(*args, instance=instance, **kwargs)
        if instance.is_hidden and not instance.draft:
            del self.fields["hidden"]
        elif not instance.draft:
            self.withhold("hidden", f"The players can already see this gap. {SEND_AGAIN}")

    def values_of(self, instance: Obstacle) -> dict[str, Any]:
        ticks = {"approved": instance.approver is not None, "hidden": instance.is_hidden}
        return vars(instance) | ticks


class BoardForm(Form):
    """The boxes ticked on the board."""

    who = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean_who(self) -> list[str]:
        return [ref for ref in self.cleaned_data["who"] or () if ref.isalnum()]


class CallNoteForm(Form):
    note = ValueField(Line, blank="")
