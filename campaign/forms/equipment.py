import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django import forms
from django.db.models import QuerySet

from campaign.forms.base import NUMERIC, Form, ValueField, checkbox
from campaign.forms.editing import CountField, EditForm
from campaign.models import Character, Item, Member
from campaign.models.characters import ITEM_FIELDS
from campaign.rules import catalog
from campaign.rules import sheet as values
from campaign.rules.amounts import ZERO, parse_weight
from campaign.rules.errors import Refused
from campaign.rules.text import isolated
from campaign.rules.values import Name, Word
from campaign.services.equipment import current_item

Choices = tuple[tuple[str, str], ...]
CONTAINER_GONE = {"invalid_choice": "That container is no longer on the sheet."}
KINDS = {
    "gear": "Gear",
    "weapon": "Weapon",
    "armor": "Armor or shield",
    "treasure": "Treasure",
    "bundle": "Unlisted weight",
}


def container_choices(items: Iterable[values.Item]) -> Choices:
    """Those that share a name are numbered, in the order of the sheet."""
    holders = [i for i in values.walk(items) if i.container or i.contents or i.weightless_contents]
    in_all, so_far, choices = Counter(item.name for item in holders), Counter[str](), []
    for item in holders:
        so_far[item.name] += 1
        number = f" ({so_far[item.name]})" if in_all[item.name] > 1 else ""
        choices.append((item.ref, isolated(item.name) + number))
    return ("", "Nothing"), *choices


class AddItemForm(Form):
    name = ValueField(
        Name, "Item", required=True, attrs={"list": "catalog", "placeholder": "Search or type"}
    )
    quantity = ValueField(values.Quantity, "How many", attrs=NUMERIC)
    weight = ValueField(values.Weight, "Each, lb", attrs={"placeholder": "catalog"})
    kind = forms.ChoiceField(required=False, choices={"": "Automatic", **KINDS})
    inside = forms.ChoiceField(required=False, error_messages=CONTAINER_GONE)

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
            self.add_error("weight", f"{isolated(name)} is not in the catalog, so give its weight.")

    def item(self) -> values.Item:
        data = self.cleaned_data
        typed = {
            key: data[key] for key in ("weight", "quantity", "kind") if data[key] not in (None, "")
        }
        item = catalog.recognize(data["name"])
        return replace(item, **typed, worn=item.worn or bool(item.armor))


class ItemForm(EditForm[Item]):
    name = ValueField(Name, required=True)
    quantity = CountField(values.Quantity, "How many", blank=1, help_text="Or a change: +5, -2")
    weight = CountField(values.Weight, "Each, lb", blank=ZERO, parse=parse_weight)
    place = forms.ChoiceField(
        label="Where", choices={"carried": "Carried", "dropped": "Dropped", "stored": "Stored"}
    )
    inside = forms.ChoiceField(required=False, error_messages=CONTAINER_GONE)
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

    def __init__(self, *args: Any, item: Item, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, instance=item, **kwargs)
        self.member, containers = member, container_choices(item.character.inventory())
        others = [choice for choice in containers if choice[0] != item.ref]
        self.fields["inside"].choices = others  # type: ignore[attr-defined]

    def values_of(self, instance: Item) -> dict[str, Any]:
        return {name: getattr(instance, name) for name in ITEM_FIELDS} | {
            "place": "dropped" if instance.dropped else "stored" if instance.stored else "carried",
            "inside": instance.parent.ref if instance.parent else "",
        }

    def reread(self) -> Item:
        return current_item(self.instance.character, self.instance.ref, viewer=self.member)

    def clean(self) -> None:
        """Of two changes that cannot both hold, one would be dropped without a word."""
        super().clean()
        changed = {name for name in self.changed_data if self.cleaned_data.get(name)}
        if "whereabouts" in changed and self.cleaned_data.get("place") == "carried":
            self.add_error("whereabouts", "It is carried. Under Where, choose Dropped or Stored.")
        if changed >= {"place", "inside"} and self.cleaned_data["place"] != "carried":
            self.add_error(
                "place", "It goes wherever its container is. Change just one of the two."
            )
        if changed >= {"worn", "inside"}:
            self.add_error("worn", "It cannot be worn while it is inside something.")

    def edits(self) -> dict[str, Any]:
        edits = super().edits()
        if place := edits.pop("place", None):
            edits |= {"dropped": place == "dropped", "stored": place == "stored"}
        return edits


class PileForm(Form):
    """An action on all of an item."""

    seen = forms.IntegerField(required=False, min_value=0)


class HandOverForm(PileForm):
    to = forms.ModelChoiceField(
        Character.objects.none(),
        to_field_name="ref",
        empty_label=None,
        error_messages={"invalid_choice": "They are no longer with the party."},
    )
    quantity = ValueField(values.Quantity, "How many", attrs={**NUMERIC, "placeholder": "all"})
    held = forms.IntegerField(required=False, min_value=0)

    def __init__(self, *args: Any, others: QuerySet[Character], **kwargs: Any) -> None:
        super().__init__(*args, prefix="give", **kwargs)
        self.fields["to"].queryset = others  # type: ignore[attr-defined]


class CoinField(CountField):
    def __init__(self, denomination: str) -> None:
        super().__init__(values.Quantity, denomination, blank=0)

    def to_python(self, value: Any) -> Any:
        """People name the coin too: +50gp."""
        return super().to_python(str(value or "").strip().lower().removesuffix(str(self.label)))


class CoinsForm(EditForm[Character]):
    pp = CoinField("pp")
    gp = CoinField("gp")
    ep = CoinField("ep")
    sp = CoinField("sp")
    cp = CoinField("cp")
    gems = CoinField("gems")

    def values_of(self, instance: Character) -> dict[str, Any]:
        return {str(name): count for name, count in catalog.purse(instance.inventory()).items()}

    def edits(self) -> dict[str, Any]:
        edits, items = super().edits(), self.instance.inventory()
        for name, count in edits.items():
            named = [i for i in items if catalog.in_purse(i) and i.denomination == name]
            named = [pile for pile in named if not catalog.is_ordinary_money(pile)]
            if len(named) > 1 and 0 < count < sum(pile.quantity for pile in named):
                names = " and ".join(isolated(pile.name) for pile in named[:3])
                raise Refused(
                    f"Some would have to come from {names}. Change those on their own lines."
                )
        return edits


class TotalForm(EditForm[Character]):
    total = CountField(
        values.Weight,
        "Total load, lb",
        required=True,
        parse=parse_weight,
        help_text="Or a change, such as +10 or -5.",
    )

    def values_of(self, instance: Character) -> dict[str, Any]:
        return {"total": instance.jumper().load}
