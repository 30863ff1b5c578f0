"""Adding gear: one thing by its name, or a whole list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any

from django import forms
from django.forms import BoundField

from campaign.core.amounts import plain
from campaign.core.errors import Refused
from campaign.core.forms import DECIMAL, NUMERIC, Form, ValueField
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Name, text_of
from campaign.gear import catalog
from campaign.gear.forms import CONTAINER_GONE, KINDS, ContainerChoices
from campaign.gear.typed_item import (
    GearEntry,
    OwnItems,
    checked,
    describe,
    read_entry,
    readings_of,
    weighed,
)
from campaign.gear.typed_list import LONGEST_LIST, packed, read_list
from campaign.log.chain import digest
from campaign.models import Character
from campaign.sheets.sheet import Quantity, SheetItem, Value, Weight
from campaign.treasure.coins import is_ordinary_money

ListText = Annotated[str, text_of(LONGEST_LIST, one_line=False)]


def _labeled(entry: GearEntry) -> dict[str, SheetItem]:
    def label(item: SheetItem) -> str:
        facts = describe(item, with_weight=not entry.needs_weight)
        return item.portion(item.quantity) + (f" ({facts})" if facts else "")

    return {label(item): item for item in entry.choices}


def _dressed(character: Character, items: Iterable[SheetItem]) -> Iterator[SheetItem]:
    """A second suit of armor is carried, and a stash or an animal wears nothing."""
    is_armored = bool(character.jumper().burden.armor)
    for item in items:
        is_worn = item.worn and not character.is_storage and not (item.armor and is_armored)
        is_armored |= bool(is_worn and item.armor)
        yield replace(item, worn=is_worn)


class AddItemForm(Form):
    name = ValueField(
        Name,
        "Add an item",
        required=True,
        attrs={"list": "catalog", "placeholder": "6 torches", "enterkeyhint": "done"},
    )
    quantity = ValueField(Quantity, "How many", attrs=NUMERIC)
    weight = ValueField(Weight, "Each, lb", attrs={"placeholder": "catalog"})
    value = ValueField(Value, "Value each, gp", attrs=DECIMAL)
    kind = forms.ChoiceField(required=False, choices={"": "Automatic", **KINDS})
    inside = forms.ChoiceField(required=False, error_messages=CONTAINER_GONE)

    def __init__(
        self, *args: Any, containers: ContainerChoices, own: OwnItems, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.fields["inside"].choices = containers  # type: ignore[attr-defined]
        self.own = own
        self.choices: dict[str, SheetItem] = {}  # if the name could be several things

    @property
    def is_a_list(self) -> bool:
        try:
            entries = read_list(self.data.get("name", ""), self.own)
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

    def _weighed(self) -> SheetItem:
        """The name is then kept as it is typed, but for a count that cannot be anything else."""
        data = self.cleaned_data
        written, *others = readings_of(data["name"])
        if written.count and any(other.value != written.value for other in others):
            raise Refused("Say whether that value is for “each” or “in all”.")
        item, usual = (
            weighed(written.name, data["weight"], self.own),
            catalog.recognize(written.name),
        )
        is_counted = written.count is not None and data["quantity"] is None
        if not (is_counted or (is_ordinary_money(usual) and not written.value)):
            item = replace(item, name=data["name"])
        return checked(
            replace(
                item,
                quantity=usual.quantity if written.count is None else written.count,
                value=None if others and not written.count else written.value,
                worn=(item.worn or bool(item.armor)) and not written.is_spare,
            )
        )

    def _read(self) -> SheetItem:
        typed = self.cleaned_data["name"]
        entry, name = read_entry(typed, self.own, asks_days=False), readings_of(typed)[0].name
        if entry.needs_weight:
            self._move_to_fields(entry)
            message = f"{bidi_isolate(name)} is not in the catalog, so give its weight."
            raise Refused(message, field="weight")
        item, choices = entry.choices[0], _labeled(entry)
        if len(choices) == 1:
            is_only_a_name = name == typed and not is_ordinary_money(item)
            return replace(item, name=typed) if is_only_a_name else item
        if self.data.get("pick") not in choices:
            self.choices = choices
            raise Refused("Which do you mean?")
        return choices[self.data["pick"]]

    def _move_to_fields(self, entry: GearEntry) -> None:
        """Spreads "idol worth 500 gp" over the fields, so that it survives a question."""
        item, *others = entry.choices
        if item.value and not others:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            count = self.data.get("quantity") or (item.quantity if item.quantity != 1 else "")
            for name, value in (
                ("name", item.name),
                ("quantity", count),
                ("value", plain(item.value)),
            ):
                self.data[name] = value  # type: ignore[index]

    def item(self, character: Character) -> SheetItem:
        data = self.cleaned_data
        keys = ("weight", "quantity", "value", "kind")
        typed = {key: data[key] for key in keys if data[key] not in (None, "")}
        return next(_dressed(character, [replace(self.usual, **typed)]))


@dataclass(frozen=True)
class GearListRow:
    entry: GearEntry
    questions: list[BoundField]
    item: SheetItem | None  # None until they are answered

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
        self.entries: list[GearEntry] = []
        self.rows: list[GearListRow] = []

    @property
    def key(self) -> str:
        """Changes whenever the preview would."""
        return digest(repr(self.entries))[:16]

    def clean_text(self) -> None:
        try:
            self.entries = read_list(self.cleaned_data["text"], self.own)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        if not self.entries:
            raise forms.ValidationError("Type or paste some items, or choose a pack.")

    def clean(self) -> None:
        self.rows = list(self._rows())

    def _rows(self) -> Iterator[GearListRow]:
        for place, entry in enumerate(self.entries):
            # Named for its text, so that an answer outlasts changes to the rest of the list.
            repeats = sum(other.text == entry.text for other in self.entries[:place])
            yield self._row(entry, f"{digest(entry.text)[:8]}{repeats}")

    def _row(self, entry: GearEntry, key: str) -> GearListRow:
        choices, text, questions = _labeled(entry), bidi_isolate(entry.text), []
        item: SheetItem | None = entry.choices[0]
        if len(choices) > 1:
            which = forms.ChoiceField(
                label=f"Which is “{text}”?",
                choices={label: label for label in choices},
                widget=forms.RadioSelect,
                error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one."),
            )
            item = choices.get(self._ask(f"which-{key}", which))
            questions.append(self[f"which-{key}"])
        if entry.needs_weight:
            each = " each" if entry.choices[-1].quantity != 1 else ""
            how_heavy = ValueField(
                Weight,
                f"“{text}” is new here. Its weight{each}, lb",
                required=True,
                error_messages={"required": "Give a weight, even if it is 0."},
            )
            weight = self._ask(f"weight-{key}", how_heavy)
            item = None if weight is None else item and replace(item, weight=weight)
            questions.append(self[f"weight-{key}"])
        return GearListRow(entry, questions, item)

    def _ask(self, name: str, field: forms.Field) -> Any:
        """Add a question, and give its answer. No answer is a fault only once the list is saved."""
        self.fields[name] = field
        try:
            return field.clean(self.data.get(name))
        except forms.ValidationError as error:
            if self.is_saving:
                self.add_error(name, error)
            return None

    @property
    def is_saving(self) -> bool:
        """Whether Save was pressed, on a list that is unchanged since its preview."""
        return self.data.get("save") == self.key

    def items(self, character: Character) -> tuple[SheetItem, ...]:
        """The items to add. One whose weight is still in question weighs nothing."""
        chosen = (row.item or SheetItem(row.entry.choices[0].name) for row in self.rows)
        stowed = [
            item if entry.inside is None else replace(item, worn=False)
            for entry, item in zip(self.entries, chosen, strict=True)
        ]
        return packed(self.entries, list(_dressed(character, stowed)))
