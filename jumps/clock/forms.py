from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator

from campaign.core.amounts import measure
from campaign.core.edit_forms import EditForm
from campaign.core.errors import quoted, require
from campaign.core.forms import NUMERIC, Form, ValueField, checkbox
from campaign.core.value_types import Name
from campaign.models import Campaign, Member
from jumps.clock.lookups import clock_of
from jumps.clock.rules import MINUTES_A_TURN, Days, Every, InSix, Turns
from jumps.rolls.forms import SeededForm

MINUTES_IN = {
    **dict.fromkeys(["", "t", "turn", "turns"], Decimal(MINUTES_A_TURN)),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], Decimal(1)),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], Decimal(60)),
}
DAYS_IN = {
    **dict.fromkeys(["", "d", "day", "days"], Decimal(1)),
    **dict.fromkeys(["w", "wk", "wks", "week", "weeks"], Decimal(7)),
}


def _turns(text: str) -> Decimal:
    minutes = measure(text, MINUTES_IN, "", "a time. Roll any dice, and try 6, 30 min or 1 hour")
    require(minutes % MINUTES_A_TURN == 0, f"{quoted(text)} is not whole turns of ten minutes.")
    return minutes / MINUTES_A_TURN


def _days(text: str) -> Decimal:
    return measure(text, DAYS_IN, "", "a time. Try 3 or 2 weeks")


TypedTurns = Annotated[Turns, BeforeValidator(_turns)]
TypedDays = Annotated[Days, BeforeValidator(_days)]


class TurnsForm(Form):
    turns = ValueField(
        TypedTurns, "How many turns", required=True, attrs=NUMERIC, help_text="An hour is 6."
    )
    rest = checkbox("The party rests")
    wandering = checkbox(
        "Make the wandering checks",
        initial=True,
        help_text="The clock stops at a turn whose check comes up.",
    )


class DaysForm(SeededForm):
    days = ValueField(TypedDays, "How many days", required=True, attrs=NUMERIC, initial=1)
    eat = checkbox("They eat their rations", initial=True, help_text="In town, they need not.")
    rest = checkbox("They rest, and heal 1d3 a day")


class TimerForm(Form):
    label = ValueField(Name, "What it is for", required=True, attrs={"placeholder": "Bless"})
    turns = ValueField(TypedTurns, "Turns", required=True, attrs=NUMERIC, help_text="An hour is 6.")
    hidden = checkbox("Hide it from the players")

    def __init__(self, *args: Any, member: Member) -> None:
        super().__init__(*args)
        if not member.is_gm:
            self.withhold("hidden", "Only a GM can hide a timer.")


class WanderingForm(EditForm[Campaign]):
    every = ValueField(
        Every, "Turns between checks", required=True, attrs=NUMERIC, help_text="0 turns them off."
    )
    in_six = ValueField(InSix, "The chance, in 6", required=True, attrs=NUMERIC)

    def values_of(self, instance: Campaign) -> dict[str, Any]:
        return dict(clock_of(instance).wandering)
