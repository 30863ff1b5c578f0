"""Forms that choose among the characters."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from django import forms
from django.utils.html import format_html
from pydantic import PlainValidator

from campaign.core.amounts import parse_points
from campaign.core.errors import Refused
from campaign.core.forms import Form, Ticks, ValueField
from campaign.core.value_types import between
from campaign.models import Character
from campaign.party import experience
from campaign.party.experience import Portion
from campaign.sheets.sheet import MOST_EXPERIENCE
from campaign.sheets.tokens import with_token


def label_of(character: Character) -> str:
    """Their token and name, and whatever keeps them from being chosen as a rule."""
    marks = {"away": character.is_away, "down": character.is_down}
    if why := ", ".join(mark for mark in marks if marks[mark]):
        return format_html("{} <small>({})</small>", with_token(character), why)
    return with_token(character)


class WhoForm(Form):
    """Its field `who` has a tick for each. `campaign/party/_who.html` folds those who are away."""

    def __init__(
        self,
        *args: Any,
        party: Iterable[Character],
        is_usual: Callable[[Character], bool],
        **kwargs: Any,
    ) -> None:
        self.party = {each.ref: each for each in party}
        self.away = {ref for ref, each in self.party.items() if each.is_away}
        usual = [ref for ref, each in self.party.items() if ref not in self.away and is_usual(each)]
        super().__init__(*args, initial={"who": usual, **kwargs.pop("initial", {})}, **kwargs)
        labels = [(ref, label_of(each)) for ref, each in self.party.items()]
        self.fields["who"].choices = labels  # type: ignore[attr-defined]

    @property
    def has_picked_the_away(self) -> bool:
        return not self.away.isdisjoint(self["who"].value() or ())

    @property
    def chosen(self) -> list[Character]:
        return [self.party[ref] for ref in dict.fromkeys(self.cleaned_data["who"])]


class ExperienceForm(WhoForm):
    amount = ValueField(
        Annotated[int, PlainValidator(parse_points), between(-MOST_EXPERIENCE, MOST_EXPERIENCE)],
        "Experience",
        required=True,
        help_text="A number, or a sum such as 7514+30.",
        error_messages={"required": "Say how much experience there is."},
    )
    how = forms.ChoiceField(
        choices={"total": "Split by shares", "each": "To each"},
        initial="total",
        widget=forms.RadioSelect,
        help_text="In a split, a hireling has half a share, and each one's bonus applies.",
    )
    who = forms.MultipleChoiceField(
        widget=Ticks,
        error_messages={
            "required": "Choose who gets it.",
            "invalid_choice": "Someone you chose is no longer with the party. Check the list.",
        },
    )

    def __init__(self, *args: Any, party: list[Character], **kwargs: Any) -> None:
        super().__init__(
            *args,
            party=(each for each in party if each.is_a_companion and not each.is_storage),
            is_usual=lambda character: character.role != Character.Role.CREATURE,
            **kwargs,
        )

    @property
    def award(self) -> dict[str, Any]:
        return {"characters": self.chosen, self.cleaned_data["how"]: self.cleaned_data["amount"]}

    def portions(self) -> list[Portion]:
        """What it would give as it is now filled in, whether or not it has been sent."""
        form = self
        if not self.is_bound:
            form = type(self)({box.name: box.initial for box in self}, party=[*self.party.values()])
        if not form.is_valid():
            raise Refused(form.first_error)
        found = experience.portions(**form.award)
        if not any(portion.points for portion in found):
            raise Refused("That comes to nothing for each of them.")
        return found
