import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django import forms
from django.db.models import QuerySet

from campaign.forms.base import DECIMAL, NUMERIC, EditForm, Form, ValueField, checkbox
from campaign.models import Character, Item
from campaign.models.characters import ITEM_FIELDS
from campaign.rules import catalog
from campaign.rules import sheet as values
from campaign.rules.amounts import ZERO
from campaign.rules.values import Name, Word

Choices = tuple[tuple[str, str], ...]
KINDS = {
    "gear": "Gear",
    "weapon": "Weapon",
    "armor": "Armor or shield",
    "treasure": "Treasure",
    "bundle": "Unlisted weight",
}


def container_choices(items: Iterable[values.Item]) -> Choices:
    holders = (i for i in values.walk(items) if i.container or i.contents or i.weightless_contents)
    return ("", "Nothing"), *((item.ref, item.name) for item in holders)


class AddItemForm(Form):
    name = ValueField(
        Name, "Item", required=True, attrs={"list": "catalog", "placeholder": "Search or type"}
    )
    quantity = ValueField(values.Quantity, "How many", attrs=NUMERIC)
    weight = ValueField(values.Weight, "Each, lb", attrs={"placeholder": "catalog"})
    kind = forms.ChoiceField(required=False, choices={"": "Automatic", **KINDS})
    inside = forms.ChoiceField(required=False)

    def __init__(self, *args: Any, containers: Choices, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["inside"].choices = containers  # type: ignore[attr-defined]

    def clean(self) -> None:
        data = self.cleaned_data
        counted = re.fullmatch(r"([0-9]{1,6}) ?[x×]? (.+)", data.get("name") or "")
        # "3 spikes", but not "10 ft pole".
        if (
            counted
            and data.get("quantity") is None
            and not re.match(r"(ft|feet|foot|lb)\b", counted[2])
        ):
            known = catalog.look_up(counted[2])
            data["quantity"], data["name"] = int(counted[1]), known.name if known else counted[2]
        name = data.get("name")
        if name and self.cleaned_data.get("weight", ZERO) is None and not catalog.look_up(name):
            self.add_error("weight", f"{name} is not in the catalog, so give its weight.")

    def item(self) -> values.Item:
        data = self.cleaned_data
        typed = {
            key: data[key] for key in ("weight", "quantity", "kind") if data[key] not in (None, "")
        }
        item = catalog.recognize(data["name"])
        return replace(item, **typed, worn=item.worn or bool(item.armor))


@lru_cache(maxsize=256)
def blank_add_form(containers: Choices) -> AddItemForm:
    """The same object each time, so that a sheet need not render it again."""
    return AddItemForm(containers=containers)


class ItemForm(EditForm):
    name = ValueField(Name, required=True)
    quantity = ValueField(values.Quantity, "How many", blank=1, attrs=NUMERIC)
    weight = ValueField(values.Weight, "Each, lb", blank=ZERO)
    place = forms.ChoiceField(
        label="Where", choices={"carried": "Carried", "dropped": "Dropped", "stored": "Stored"}
    )
    inside = forms.ChoiceField(required=False)
    whereabouts = ValueField(Word, "Dropped or stored at", blank="")
    worn = checkbox("Worn")
    kind = forms.ChoiceField(choices=KINDS)
    armor = forms.ChoiceField(
        label="Armor group",
        required=False,
        choices={
            "": "Not body armor",
            "light": "Light: padded, leather, studded",
            "mail": "Mail: ring, chain, scale",
            "plate": "Plate: banded, splint, plate",
        },
    )
    container = checkbox("Holds other things")
    weightless_contents = checkbox("Magic bag: what it holds weighs nothing")
    jump_bonus = ValueField(values.Bonus, "Jump bonus when worn, ft", blank=ZERO)
    leaping = checkbox("Works as boots of leaping when worn")

    def __init__(self, *args: Any, item: Item, items: Iterable[values.Item], **kwargs: Any) -> None:
        initial = {name: getattr(item, name) for name in ITEM_FIELDS} | {
            "place": "dropped" if item.dropped else "stored" if item.stored else "carried",
            "inside": item.parent.ref if item.parent else "",
        }
        super().__init__(*args, initial=initial, **kwargs)
        others = [choice for choice in container_choices(items) if choice[0] != item.ref]
        self.fields["inside"].choices = others  # type: ignore[attr-defined]

    @property
    def edits(self) -> dict[str, Any]:
        edits = super().edits
        if place := edits.pop("place", None):
            edits |= {"dropped": place == "dropped", "stored": place == "stored"}
        return edits


class HandOverForm(Form):
    to = forms.ModelChoiceField(Character.objects.none(), to_field_name="ref", empty_label=None)
    quantity = ValueField(values.Quantity, "How many", attrs={**NUMERIC, "placeholder": "all"})

    def __init__(self, *args: Any, others: QuerySet[Character], **kwargs: Any) -> None:
        super().__init__(*args, prefix="give", **kwargs)
        self.fields["to"].queryset = others  # type: ignore[attr-defined]


class CoinsForm(EditForm):
    def __init__(self, *args: Any, items: Iterable[values.Item], **kwargs: Any) -> None:
        super().__init__(*args, initial=catalog.purse(items), **kwargs)
        for name in catalog.COIN_NAMES:
            self.fields[name] = ValueField(
                values.Quantity, name, blank=0, attrs=NUMERIC, show_hidden_initial=True
            )


class TotalForm(Form):
    total = ValueField(values.Weight, "Total load, lb", required=True, attrs=DECIMAL)
