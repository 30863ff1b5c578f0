"""Moving people and gear about an obstacle."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.html import format_html

from campaign.character_tokens import with_token
from campaign.forms.base import Form, ValueField, checkbox
from campaign.models import Character
from campaign.rules.amounts import plain
from campaign.rules.leaving import Drops
from campaign.rules.load import Burden
from campaign.rules.sheet import Item, at_hand
from campaign.rules.values import Note
from jumps.models import Obstacle
from jumps.rules.places import PLACES, SIDES, Position, opposite, within_a_throw

WAYS = {"climb": "Climbed up", "haul": "Hauled up", "drop": "Dropped from the ledge"}


def usual_move(position: Position, way: str) -> dict[str, Any]:
    """What a GM most likely means, which they can then change."""
    if way == "drop":
        return {"place": "bottom", "how": WAYS[way], "fall": True}
    has_the_far_lip = position.place == "ledge" and not (way == "haul" and position.is_roped)
    goes_over = position.is_on_a_side or has_the_far_lip
    place = opposite(position.side) if goes_over else position.side
    return {"place": place, "how": WAYS.get(way, "")}


class PartyForm(Form):
    """One whose `choosing` field offers characters, each with their place."""

    choosing: str

    def __init__(self, *args: Any, party: Mapping[Character, Position], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.party = {character.ref: character for character in party}
        field = self.fields[self.choosing]
        name = str if isinstance(field.widget, forms.Select) else with_token  # an option is text
        who = [
            (each.ref, format_html("{}, {}", name(each), at.words)) for each, at in party.items()
        ]
        field.choices = who  # type: ignore[attr-defined]


class MoveForm(PartyForm):
    choosing = "who"

    who = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Choose who moves.",
            "invalid_choice": "Someone you chose is no longer here. Check the list.",
        },
    )
    place = forms.ChoiceField(
        label="To", widget=forms.RadioSelect, error_messages={"required": "Choose where to."}
    )
    how = ValueField(Note, "How", blank="", attrs={"placeholder": "Over a plank"})
    fall = checkbox("They fall to the bottom, and take the damage")

    def __init__(self, *args: Any, obstacle: Obstacle, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sides_first = sorted(obstacle.places, key=lambda place: place not in SIDES)
        places = [(p, PLACES[p].removeprefix("the ").capitalize()) for p in sides_first]
        self.fields["place"].choices = places  # type: ignore[attr-defined]
        if obstacle.fall and self.initial.get("how") not in (WAYS["climb"], WAYS["haul"]):
            self.fields["fall"].label = f"They fall to the bottom, and take {obstacle.fall} damage"
        else:
            del self.fields["fall"]

    def asked(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        return {"characters": [self.party[ref] for ref in data.pop("who")], **data}


class ThrowForm(Form):
    use_required_attribute = False  # "Show the odds" must work before anything is chosen

    things = forms.MultipleChoiceField(
        label="What",
        help_text="To throw part of a stack, split it on the sheet first.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "Something you chose has changed. Check the list."},
    )
    place = forms.ChoiceField(
        label="Where",
        widget=forms.RadioSelect,
        error_messages={"invalid_choice": "That is out of reach from here. Choose again."},
    )

    def __init__(
        self,
        *args: Any,
        obstacle: Obstacle,
        position: Position,
        items: Sequence[Item],
        advised: Drops,
        **kwargs: Any,
    ) -> None:
        # A choice names its count, so that a pile that has since changed is not thrown whole.
        things, ticked = {}, []
        for item in at_hand(items):
            count = min(advised.get(item.ref, 0), item.pieces)
            for pieces in dict.fromkeys([count, item.pieces]):
                if pieces:
                    weight = plain(Burden.of([item.split(pieces)[0]]).weight)
                    things[f"{item.ref}:{pieces}"] = f"{item.portion(pieces)}, {weight} lb"
            ticked += [f"{item.ref}:{count}"] if count else []
        reach = within_a_throw(position, obstacle.is_height)
        super().__init__(*args, initial={"things": ticked, "place": reach[0]}, **kwargs)
        self.fields["things"].choices = things.items()  # type: ignore[attr-defined]
        across = "Across" if position.is_on_a_side else "Up"
        words = {reach[0]: across, "bottom": "Down", position.place: "Here"}
        self.fields["place"].choices = [(p, words[p]) for p in reach]  # type: ignore[attr-defined]

    @property
    def drops(self) -> Drops:
        chosen = self.cleaned_data.get("things", ()) if self.is_bound else self.initial["things"]
        return {ref: int(count) for ref, count in (each.split(":") for each in chosen)}


class PickUpForm(PartyForm):
    choosing = "by"

    by = forms.ChoiceField(label="Who picks it up")

    def clean_by(self) -> Character:
        return self.party[self.cleaned_data["by"]]
