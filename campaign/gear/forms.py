"""The forms that change and move the items on a sheet."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from more_itertools import map_reduce

from campaign.core.amounts import ZERO, parse_count, parse_gold, parse_weight
from campaign.core.edit_forms import Adjustment, CountField, EditForm
from campaign.core.errors import Refused, Stale
from campaign.core.forms import DECIMAL, NUMERIC, Form, ValueField, checkbox
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Name, Word
from campaign.gear.item_lines import ItemLine
from campaign.gear.piles import current_item, lying_with
from campaign.log.chain import digest
from campaign.models import Character, Item, Member
from campaign.models.characters import ITEM_COLUMNS
from campaign.sheets.sentences import Pile, piles_in_words
from campaign.sheets.sheet import Bonus, Quantity, SheetItem, Used, Uses, Value, Weight, walk

CONTAINER_GONE = {"invalid_choice": "That container is no longer on the sheet."}
KINDS = {
    "gear": "Gear",
    "weapon": "Weapon",
    "armor": "Armor or shield",
    "treasure": "Treasure",
    "bundle": "Unlisted weight",
}
PLACES = {"carried": "Carry it loose", "dropped": "Drop it", "stored": "Store it"}
_TICKED = re.compile(r"([0-9a-f]{12}):([0-9]{1,7})")
_COUNTED = re.compile(r"n-([0-9a-f]{12})")

ContainerChoices = tuple[tuple[str, str], ...]


def container_choices(items: Iterable[SheetItem]) -> ContainerChoices:
    """A menu of containers. Those that share a name are numbered, in the order of the sheet."""
    holders = [i for i in walk(items) if i.is_container]
    in_all, so_far, choices = Counter(item.name for item in holders), Counter[str](), []
    for item in holders:
        so_far[item.name] += 1
        number = f" ({so_far[item.name]})" if in_all[item.name] > 1 else ""
        choices.append((item.ref, bidi_isolate(item.name) + number))
    return ("", "Nothing"), *choices


class ItemForm(EditForm[Item]):
    name = ValueField(Name, required=True)
    quantity = CountField(Quantity, "How many", blank=1, help_text="Or a change: +5, -2")
    weight = CountField(Weight, "Each, lb", blank=ZERO, parse=parse_weight)
    value = CountField(Value, "Value each, gp", parse=parse_gold, attrs=DECIMAL)
    capacity = CountField(Weight, "Holds, lb", parse=parse_weight, attrs=DECIMAL)
    uses = ValueField(Uses, "Uses of each", blank=1, attrs=NUMERIC)
    used = ValueField(Used, "Used of the open one", blank=0, attrs=NUMERIC)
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
    jump_bonus = ValueField(Bonus, "Jump bonus when worn, ft", blank=ZERO)
    leaping = checkbox("Works as boots of leaping when worn")

    def __init__(self, *args: Any, item: Item, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, instance=item, **kwargs)
        self.member, containers = member, container_choices(item.character.inventory())
        others = [choice for choice in containers if choice[0] != item.ref]
        self.fields["inside"].choices = others  # type: ignore[attr-defined]
        self.lying = None if member.is_gm else lying_with(item)
        if self.lying:
            for name in ("inside", "place", "whereabouts"):
                self.fields[name].widget = forms.HiddenInput()

    def values_of(self, instance: Item) -> dict[str, Any]:
        return {name: getattr(instance, column) for name, column in ITEM_COLUMNS.items()} | {
            "place": "dropped" if instance.dropped else "stored" if instance.stored else "carried",
            "inside": instance.parent.ref if instance.parent else "",
        }

    def reread(self) -> Item:
        return current_item(self.instance.character, self.instance.ref, viewer=self.member)

    def clean(self) -> None:
        """Refuses two changes that cannot both hold, rather than drop one without a word."""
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

    def moves_only_some(self, edits: dict[str, Any]) -> bool:
        """A smaller count with a new place means that so many go there, and the rest stay."""
        is_a_count = not isinstance(self.cleaned_data.get("quantity"), Adjustment)
        is_fewer = is_a_count and 0 < edits.get("quantity", 0) < self.reread().quantity
        return is_fewer and bool(edits.keys() & {"dropped", "inside"})


def _recipients(others: Iterable[Character]) -> dict[str, list[tuple[str, str]]]:
    def group(character: Character) -> str:
        if character.is_away:
            return "Away"
        return "Stashes and animals" if character.is_storage else "Characters"

    return dict(map_reduce(others, group, lambda each: (each.ref, str(each))))


class TotalForm(EditForm[Character]):
    total = CountField(
        Weight,
        "Total load, lb",
        required=True,
        parse=parse_weight,
        help_text="Or a change, such as +10 or -5.",
    )

    def values_of(self, instance: Character) -> dict[str, Any]:
        return {"total": instance.jumper().load}


class PickingForm(Form):
    """A tick is all of a stack as the page showed it. A number is that many, ticked or not."""

    use_required_attribute = False

    def __init__(self, *args: Any, items: Sequence[SheetItem], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.names = {item.ref: item.name for item in walk(items)}

    @property
    def ticked(self) -> dict[str, int]:
        picks = self.data.getlist("pick") if self.is_bound else []  # type: ignore[attr-defined]
        return {m[1]: int(m[2]) for m in map(_TICKED.fullmatch, picks) if m}

    @property
    def typed(self) -> dict[str, str]:
        counts = ((_COUNTED.fullmatch(key), str(text).strip()) for key, text in self.data.items())
        return {match[1]: text for match, text in counts if match and text}

    def rows(self, lines: Iterable[ItemLine]) -> list[tuple[ItemLine, bool, str]]:
        ticked, typed = self.ticked, self.typed
        return [(line, line.ref in ticked, typed.get(line.ref, "")) for line in lines]

    def clean(self) -> None:
        self.goods = self.ticked
        for ref, text in self.typed.items():
            try:
                self.goods[ref] = self._count(text)
            except Refused as refusal:
                self.add_error(None, f"{bidi_isolate(self.names.get(ref, 'One item'))}: {refusal}")
        if not (self.goods or self.errors):
            self.add_error(None, "Choose something, or type how many.")

    @staticmethod
    def _count(text: str) -> int:
        if (count := parse_count(text)) < 1:
            raise Refused("Type a count of at least 1, or leave it blank.")
        return count

    @property
    def in_words(self) -> str:
        picked = self.goods.items()
        return piles_in_words([Pile(name=self.names.get(ref, ""), quantity=n) for ref, n in picked])


class MoveItemsForm(PickingForm):
    to = forms.ChoiceField(
        label="Where to",
        required=False,
        error_messages={"invalid_choice": "That is no longer there. Choose again."},
    )
    whereabouts = ValueField(Word, "Left where", blank="", attrs={"placeholder": "Optional"})

    def __init__(
        self,
        *args: Any,
        member: Member,
        source: Character,
        items: Sequence[SheetItem],
        others: Sequence[Character],
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, items=items, **kwargs)
        self.others, groups = {each.ref: each for each in others}, _recipients(others)
        if source.is_editable_by(member):
            into = [(f"in:{ref}", f"Into {name}") for ref, name in container_choices(items)[1:]]
            loose = [("carried", "Out of its container")] if any(i.contents for i in items) else []
            places = loose if source.is_storage else [*PLACES.items()]
            groups = {"On this sheet": into + places} | groups
        self.fields["to"].choices = [("", "Choose…"), *(g for g in groups.items() if g[1])]  # type: ignore[attr-defined]
        if source.is_loot:
            able = (c for c in others if c.is_on_the_march and not c.is_storage)
            own = (each.ref for each in able if each.owner_id == member.pk)
            self.initial["to"] = self.initial.get("to") or next(own, "")

    @property
    def is_removing(self) -> bool:
        return "remove" in self.data

    def clean(self) -> None:
        super().clean()
        to = self.cleaned_data.get("to")
        if to == "" and not self.is_removing:
            self.add_error("to", "Choose where it goes.")

    @staticmethod
    def held(items: Iterable[SheetItem]) -> dict[str, str]:
        """For each container, a mark that changes whenever its contents do."""
        return {
            item.ref: digest(repr([(each.ref, each.quantity) for each in walk(item.contents)]))[:8]
            for item in walk(items)
            if item.is_container
        }

    def check_contents(self, items: Sequence[SheetItem]) -> None:
        """A container moves with all that it holds, so that must be what the page showed."""
        now, shown = self.held(items), str(self.data.get("held", "")).split()
        for item in () if self.is_removing else walk(items):
            if item.ref in self.goods.keys() & now and f"{item.ref}:{now[item.ref]}" not in shown:
                raise Stale(
                    f"What {bidi_isolate(item.name)} holds changed after you opened the page, "
                    "so nothing was moved. Check it below, and send this again."
                )
