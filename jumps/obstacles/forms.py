"""The forms that describe an obstacle, and move people and gear about it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.html import format_html

from campaign.core.amounts import ZERO, parse_feet
from campaign.core.edit_forms import CountField, EditForm
from campaign.core.forms import DECIMAL, Form, Ticks, ValueField, checkbox
from campaign.core.value_types import Name, Note, OneLine, Word
from campaign.gear.forms import PickingForm
from campaign.gear.leaving_behind import Drops
from campaign.models import Character
from campaign.sheets.sheet import Bonus, SheetItem, at_hand
from campaign.sheets.tokens import with_token
from jumps.jump.falling import FallDice
from jumps.models import Obstacle
from jumps.obstacles.kinds import KINDS, USUAL_KIND
from jumps.obstacles.places import SIDES, Position, opposite
from jumps.rolls.forms import SEND_AGAIN
from jumps.rules.limits import Depth, Gap, Points, RunUp
from jumps.rules.ruleset import RuleSet

SIZE = "The width of a gap or a river, or the height of a wall or a shaft."
FALL_RULE = "A pit does 1d6 for each 10 ft. Water does none."


class KindSelect(forms.Select):
    """Each option lists its kind's features, so that the page can hide the other fields."""

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["data-features"] = " ".join(KINDS[value].features)
        return option


class ObstacleFields(Form):
    name = ValueField(Name, required=True, attrs={"placeholder": "The chasm"})
    kind_name = forms.TypedChoiceField(
        label="Crossed by", widget=KindSelect, required=False, empty_value=USUAL_KIND.name
    )
    gap = ValueField(Gap, "Size, ft", required=True, attrs=DECIMAL, help_text=SIZE)
    description = ValueField(Note, "What the players see", blank="", rows=2)
    depth = ValueField(Depth, "Depth, ft", attrs=DECIMAL, help_text=FALL_RULE)
    fall_dice = ValueField(
        FallDice,
        "Damage from a failure",
        blank="",
        attrs={"placeholder": "2d6+1d4"},
        help_text="For spikes or rapids. It replaces the dice for a fall, so 0 is a soft landing.",
    )
    gm_notes = ValueField(
        Note,
        "Notes for GMs",
        blank="",
        rows=2,
        help_text="Players never see these, and they stay out of the history.",
    )
    run_up = ValueField(RunUp, "Room for a run-up, ft", attrs={**DECIMAL, "placeholder": "plenty"})
    footing = ValueField(
        Bonus,
        "Footing",
        blank=ZERO,
        attrs={"placeholder": "-2 or +1"},
        help_text="Feet on a jump, or else points of 5%. A plus helps.",
    )
    footing_reason = ValueField(Word, "Because of", blank="", attrs={"placeholder": "Loose gravel"})
    ledge = checkbox("There is a ledge to grab", initial=True)
    thin = checkbox("It is a thin barrier: clearing it calls for a landing check", initial=True)
    approved = checkbox(
        "Approve it in advance",
        help_text="Each player rolls once without waiting. A second try needs you.",
    )
    hidden = checkbox(
        "Hide its size and depth",
        help_text="Until you reveal them, players see only what they can do, the outcome and the "
        "hit points lost.",
    )

    def __init__(self, *args: Any, rule: RuleSet, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["kind_name"].choices = [  # type: ignore[attr-defined]
            (name, kind.label)
            for name, kind in KINDS.items()
            if kind.styles_under(rule) or name == self.initial.get("kind_name")
        ]
        if not KINDS.get(self["kind_name"].value(), USUAL_KIND).words.unit:
            self.fields["footing"].schema = Points  # type: ignore[attr-defined]


class NewObstacleForm(ObstacleFields):
    draft = forms.BooleanField(required=False)  # one of the buttons


class ObstacleForm(EditForm[Obstacle], ObstacleFields):
    gap = CountField(
        Gap, "Size, ft", required=True, attrs=DECIMAL, help_text=SIZE, parse=parse_feet
    )
    run_up = CountField(
        RunUp, "Room for a run-up, ft", attrs={**DECIMAL, "placeholder": "plenty"}, parse=parse_feet
    )

    depth = CountField(Depth, "Depth, ft", attrs=DECIMAL, help_text=FALL_RULE, parse=parse_feet)

    def __init__(self, *args: Any, instance: Obstacle, **kwargs: Any) -> None:
        super().__init__(*args, instance=instance, **kwargs)
        if instance.is_hidden and not instance.draft:
            del self.fields["hidden"]
        elif not instance.draft:
            self.withhold("hidden", f"The players can already see its size. {SEND_AGAIN}")

    def values_of(self, instance: Obstacle) -> dict[str, Any]:
        ticks = {"approved": instance.approver is not None, "hidden": instance.is_hidden}
        return vars(instance) | ticks


class BoardForm(Form):
    """The boxes ticked on the board."""

    who = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean_who(self) -> list[str]:
        return [ref for ref in self.cleaned_data["who"] or () if ref.isalnum()]


class CallNoteForm(Form):
    note = ValueField(OneLine, blank="")


def usual_move(obstacle: Obstacle, position: Position, way: str) -> dict[str, Any]:
    """What a GM most likely means, which they can then change."""
    if way == "drop":
        return {"place": "bottom", "how": "Dropped from the ledge", "fall": True}
    has_the_far_lip = position.place == "ledge" and not (way == "haul" and position.is_roped)
    goes_over = position.is_on_a_side or has_the_far_lip
    place = opposite(position.side) if goes_over else position.side
    _, how = obstacle.kind.rescues.get(way, ("", ""))
    return {"place": place, "how": how}


class PartyForm(Form):
    """A form whose `choosing` field offers characters, each with their place."""

    choosing: str

    def __init__(
        self, *args: Any, obstacle: Obstacle, party: Mapping[Character, Position], **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.party = {character.ref: character for character in party}
        field = self.fields[self.choosing]
        name = str if isinstance(field.widget, forms.Select) else with_token  # an option is text
        who = [
            (each.ref, format_html("{}, {}", name(each), obstacle.kind.where(at.place)))
            for each, at in party.items()
        ]
        field.choices = who  # type: ignore[attr-defined]


class MovePeopleForm(PartyForm):
    choosing = "who"

    who = forms.MultipleChoiceField(
        widget=Ticks,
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
        super().__init__(*args, obstacle=obstacle, **kwargs)
        kind = obstacle.kind
        sides_first = (*SIDES, *kind.places_between)
        places = [(p, kind.place_name(p).removeprefix("the ").capitalize()) for p in sides_first]
        self.fields["place"].choices = places  # type: ignore[attr-defined]
        is_a_rescue = any(how == self.initial.get("how") for _, how in kind.rescues.values())
        if obstacle.fall and "bottom" in kind.places and not is_a_rescue:
            falling = f"They fall, end up {kind.where('bottom')}, and take {obstacle.fall} damage"
            self.fields["fall"].label = falling
        else:
            del self.fields["fall"]

    def asked(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        return {"characters": [self.party[ref] for ref in data.pop("who")], **data}


class ThrowForm(PickingForm):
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
        items: Sequence[SheetItem],
        advised: Drops,
        **kwargs: Any,
    ) -> None:
        self.items = {item.ref: item for item in at_hand(items) if item.pieces}
        self.advised = {ref: n for ref, n in advised.items() if n and ref in self.items}
        reach = obstacle.kind.within_a_throw(position)
        super().__init__(*args, items=items, initial={"place": reach[0]}, **kwargs)
        words = {p: f"To {obstacle.kind.place_name(p)}" for p in reach} | {position.place: "Here"}
        self.fields["place"].choices = [(p, words[p]) for p in reach]  # type: ignore[attr-defined]

    @property
    def bulk(self) -> str:
        """A total weight goes by the pound, and a tick is as many as were shown."""
        return " ".join(f"{ref}:{item.pieces}" for ref, item in self.items.items() if item.is_bulk)

    @property
    def ticked(self) -> dict[str, int]:
        if not self.is_bound:
            return {ref: n for ref, n in self.advised.items() if n >= self.items[ref].pieces}
        pounds = dict(re.findall(r"(\w+):([0-9]{1,9})", self.data.get("bulk", "")))
        return {ref: int(pounds.get(ref, count)) for ref, count in super().ticked.items()}

    @property
    def typed(self) -> dict[str, str]:
        if self.is_bound:
            return super().typed
        whole = self.ticked
        return {ref: str(n) for ref, n in self.advised.items() if ref not in whole}

    @property
    def drops(self) -> Drops:
        return self.goods if self.is_bound else self.advised


class PickUpForm(PartyForm):
    choosing = "by"

    by = forms.ChoiceField(label="Who picks it up")

    def clean_by(self) -> Character:
        return self.party[self.cleaned_data["by"]]
