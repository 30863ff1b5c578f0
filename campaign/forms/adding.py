"""Adding gear: one thing by its name, or a whole list."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any

from django import forms
from django.forms import BoundField

from campaign.forms.base import DECIMAL, NUMERIC, Form, ValueField
from campaign.forms.equipment import CONTAINER_GONE, KINDS, Choices
from campaign.models import Character
from campaign.proof.chain import digest
from campaign.rules import catalog, gear_list
from campaign.rules import sheet as values
from campaign.rules.errors import Refused
from campaign.rules.gear_text import OwnItems, could_be, counted_name, describe, read_item
from campaign.rules.text import isolated
from campaign.rules.values import Name, text_of

ListText = Annotated[str, text_of(gear_list.LONGEST_LIST, one_line=False)]


def _labeled(choices: tuple[values.Item, ...]) -> dict[str, values.Item]:
    return {f"{isolated(item.name)} ({describe(item)})": item for item in choices}


class AddItemForm(Form):
    name = ValueField(
        Name,
        "Add an item",
        required=True,
        attrs={"list": "catalog", "placeholder": "6 torches", "enterkeyhint": "done"},
    )
    quantity = ValueField(values.Quantity, "How many", attrs=NUMERIC)
    weight = ValueField(values.Weight, "Each, lb", attrs={"placeholder": "catalog"})
    value = ValueField(values.Value, "Value each, gp", attrs=DECIMAL)
    kind = forms.ChoiceField(required=False, choices={"": "Automatic", **KINDS})
    inside = forms.ChoiceField(required=False, error_messages=CONTAINER_GONE)

    def __init__(self, *args: Any, containers: Choices, own: OwnItems, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["inside"].choices = containers  # type: ignore[attr-defined]
        self.own = own
        self.choices: dict[str, values.Item] = {}  # if the name could be several things

    @property
    def is_a_list(self) -> bool:
        try:
            entries = gear_list.read_list(self.data.get("name", ""), self.own)
        except Refused:
            return False
        return len(entries) > 1 and not self.data.get("weight")

    @property
    def needs_details(self) -> bool:
        details = ("quantity", "weight", "value", "kind", "inside")
        return any(self.data.get(name) or name in self.errors for name in details)

    def clean(self) -> None:
        if not self.errors:
            try:
                self.usual = (
                    self._weighed() if self.cleaned_data["weight"] is not None else self._read()
                )
            except Refused as refusal:
                self.add_error(refusal.field or "name", str(refusal))

    def _weighed(self) -> values.Item:
        """The name is then taken as it is typed, but for a count."""
        data = self.cleaned_data
        count, name = (
            counted_name(data["name"]) if data["quantity"] is None else (None, data["name"])
        )
        item = self.own.get(catalog.key_of(name)) or catalog.recognize(name, data["weight"])
        if count is None:
            return item if catalog.is_ordinary_money(item) else replace(item, name=name)
        if count > values.LARGEST_QUANTITY:
            raise Refused(f"A stack can have at most {values.LARGEST_QUANTITY:,}.")
        known = catalog.look_up(name) if catalog.is_plain_name(name) else None
        return replace(item, name=(known or item).name, quantity=count)

    def _read(self) -> values.Item:
        typed = self.cleaned_data["name"]
        entry, written = gear_list.read_entry(typed, self.own), read_item(typed)
        if entry.needs_weight:
            message = f"{isolated(written.name)} is not in the catalog, so give its weight."
            raise Refused(message, field="weight")
        item = entry.choices[0]
        if written.weight is None and len(could_be(written.name, self.own)) == 1:
            is_only_a_name = written.name == typed and not catalog.is_ordinary_money(item)
            return replace(item, name=typed) if is_only_a_name else item
        choices = _labeled(entry.choices)
        if len(choices) > 1 and self.data.get("pick") not in choices:
            self.choices = choices
            raise Refused("Which do you mean?")
        return choices.get(self.data.get("pick", ""), item)

    def item(self, character: Character) -> values.Item:
        data = self.cleaned_data
        keys = ("weight", "quantity", "value", "kind")
        typed = {key: data[key] for key in keys if data[key] not in (None, "")}
        is_worn = (self.usual.worn or bool(self.usual.armor)) and not character.is_storage
        return replace(self.usual, **typed, worn=is_worn)


@dataclass(frozen=True)
class Row:
    entry: gear_list.Entry
    question: BoundField | None
    item: values.Item | None  # None until its question is answered

    @property
    def facts(self) -> str:
        return describe(self.item) if self.item else ""


class GearListForm(Form):
    """The list, and a further field for each question that it raises."""

    use_required_attribute = False

    text = ValueField(
        ListText,
        "Items, with commas or new lines between them",
        blank="",
        rows=5,
        attrs={"placeholder": "chain mail, shield, 6 torches, rope 50', 30 gp"},
    )

    def __init__(self, *args: Any, own: OwnItems, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.own = own
        self.entries: list[gear_list.Entry] = []
        self.rows: list[Row] = []

    @property
    def key(self) -> str:
        """Changes whenever the preview would."""
        return digest(repr(self.entries))[:16]

    def clean_text(self) -> None:
        try:
            self.entries = gear_list.read_list(self.cleaned_data["text"], self.own)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        if not self.entries:
            raise forms.ValidationError("Type or paste some items, or choose a pack.")

    def clean(self) -> None:
        self.rows = list(self._rows())

    def _rows(self) -> Iterator[Row]:
        for place, entry in enumerate(self.entries):
            if not entry.needs_weight and len(entry.choices) == 1:
                yield Row(entry, None, entry.choices[0])
                continue
            # Named for its text, so that an answer outlasts changes to the rest of the list.
            repeats = sum(other.text == entry.text for other in self.entries[:place])
            name = f"q{digest(entry.text)[:8]}{repeats}"
            yield Row(entry, *self._ask(name, entry))

    def _ask(self, name: str, entry: gear_list.Entry) -> tuple[BoundField, values.Item | None]:
        choices, text = _labeled(entry.choices), isolated(entry.text)
        field: forms.Field
        if entry.needs_weight:
            each = " each" if entry.choices[0].quantity != 1 else ""
            field = ValueField(
                values.Weight, f"“{text}” is new here. Its weight{each}, lb", required=True
            )
            field.error_messages["required"] = "Give a weight, even if it is 0."
        else:
            options = {label: label for label in choices}
            field = forms.ChoiceField(
                label=f"Which is “{text}”?", choices=options, widget=forms.RadioSelect
            )
            field.error_messages |= dict.fromkeys(["required", "invalid_choice"], "Choose one.")
        self.fields[name] = field
        try:
            answer = field.clean(self.data.get(name))
        except forms.ValidationError as error:
            if self.is_saving:
                self.add_error(name, error)
            return self[name], None
        return self[name], replace(
            entry.choices[0], weight=answer
        ) if entry.needs_weight else choices[answer]

    @property
    def is_saving(self) -> bool:
        """Only a list that has been previewed as it now is can be saved."""
        return self.data.get("save") == self.key

    def items(self, character: Character) -> tuple[values.Item, ...]:
        """Those that are settled. The first armor is put on, unless some is already worn."""
        may_wear, chosen = not character.is_storage, []
        is_armored = bool(character.jumper().burden.armor)
        for row in self.rows:
            item = row.item or values.Item(row.entry.choices[0].name)
            is_worn = not is_armored if item.armor else item.worn
            item = replace(item, worn=may_wear and is_worn and row.entry.inside is None)
            is_armored |= bool(item.worn and item.armor)
            chosen.append(item)
        return gear_list.packed(self.entries, chosen)
