"""Adding gear: one thing by its name, or a whole list."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Annotated, Any, NamedTuple

from django import forms

from campaign.core.amounts import plain
from campaign.core.errors import Refused
from campaign.core.forms import DECIMAL, NUMERIC, Form, ValueField
from campaign.core.question_forms import QuestionsForm, answers_in
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Name, text_of
from campaign.gear import catalog
from campaign.gear.buying_forms import BillForm
from campaign.gear.catalog import Catalog
from campaign.gear.forms import CONTAINER_GONE, KINDS, ContainerChoices
from campaign.gear.services import dressed
from campaign.gear.typed_item import GearEntry, checked, describe, labeled, read_entry, readings_of
from campaign.gear.typed_list import ListReader
from campaign.gear.whereabouts import whereabouts
from campaign.importing.typed_lists import LONGEST_LIST, TypedList, read_list
from campaign.log.chain import digest
from campaign.models import Character
from campaign.sheets.sheet import Quantity, SheetItem, Value, Weight, walk
from campaign.treasure.coins import is_cash, is_ordinary_money

ListText = Annotated[str, text_of(LONGEST_LIST, one_line=False)]


def _is_just_a_name(text: str) -> bool:
    """Such as "torches", which takes the catalog's name, so that it joins any other torches."""
    return catalog.is_plain_name(text) and not any(map(str.isdigit, text))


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
        self, *args: Any, containers: ContainerChoices, known: Catalog, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.fields["inside"].choices = containers  # type: ignore[attr-defined]
        self.known = known
        self.choices: list[str] = []  # if the name could be several things

    @property
    def is_a_list(self) -> bool:
        """Whether it names several things, or a place that only a list's preview can ask about."""
        try:
            first, *others = ListReader(self.known).things(self.data.get("name", "")[:LONGEST_LIST])
            places = {whereabouts(place) for place in read_entry(first.text, self.known).places}
        except ValueError:  # it is blank, or is refused
            return False
        is_one_thing = not (others or first.held or places - {"worn", "spare", "at hand"})
        return not (is_one_thing or self.data.get("weight"))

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
        written, *others = readings_of(data["name"], numbers="other")
        if written.count and any(other.value != written.value for other in others):
            raise Refused("Say whether that value is for “each” or “in all”.")
        item, usual = (
            self.known.weighed(written.name, data["weight"]),
            catalog.recognize(written.name),
        )
        is_counted = written.count is not None and data["quantity"] is None
        is_plain = _is_just_a_name(data["name"]) or (is_ordinary_money(usual) and not written.value)
        item = replace(
            item,
            name=item.name if is_counted or is_plain else data["name"],
            quantity=usual.quantity if written.count is None else written.count,
        )
        item = catalog.with_value(item, None if others and not written.count else written.value)
        return self._put_on(checked(item), read_entry(data["name"], self.known))

    @staticmethod
    def _put_on(item: SheetItem, entry: GearEntry) -> SheetItem:
        is_spare = "spare" in map(whereabouts, entry.places)
        return replace(item, worn=(item.worn or bool(item.armor)) and not is_spare)

    def _read(self) -> SheetItem:
        entry = read_entry(self.cleaned_data["name"], self.known, asks_days=False)
        choices = labeled(entry)
        choice = entry.choices[0] if len(choices) == 1 else choices.get(self.data.get("pick", ""))
        if choice is None and not all(each.needs_weight for each in entry.choices):
            self.choices = list(choices)
            raise Refused("Which do you mean?")
        if choice is None or choice.needs_weight:
            self._move_to_fields(entry)
            message = (
                f"{bidi_isolate(entry.likeliest.name)} is not in the catalog, so give its weight."
            )
            raise Refused(message, field="weight")
        is_measured = catalog.is_plain_name(entry.text) and not _is_just_a_name(entry.text)
        return self._put_on(
            replace(choice.item, name=entry.text) if is_measured else choice.item, entry
        )

    def _move_to_fields(self, entry: GearEntry) -> None:
        """Spreads "idol worth 500 gp" over the fields, so that it survives a question."""
        (item, _), *others = entry.choices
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
        item = replace(self.usual, **typed)
        item = item if data["kind"] else catalog.with_value(item, item.value)
        return next(dressed(character, [item]))


class PreviewRow(NamedTuple):
    item: SheetItem
    depth: int
    facts: str


def _preview(items: Iterable[SheetItem], depth: int = 0) -> Iterator[PreviewRow]:
    for item in items:
        yield PreviewRow(item, depth, describe(item) + ", stored" * item.stored)
        yield from _preview(item.contents, depth + 1)


class GearListForm(Form):
    """The list, and the answers to whatever it leaves in question."""

    use_required_attribute = False
    read: TypedList | None = None
    bill: BillForm | None = None

    text = ValueField(
        ListText,
        "Items, with commas or new lines between them",
        blank="",
        rows=5,
        attrs={"placeholder": "chain mail, shield, 6 torches, rope 50', 30 gp"},
    )

    def __init__(self, *args: Any, character: Character, known: Catalog, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.character, self.known = character, known

    def clean_text(self) -> None:
        text, answers, character = self.cleaned_data["text"], answers_in(self.data), self.character
        wears_armor = not (character.is_storage or character.jumper().burden.armor)
        try:
            read = read_list(text, self.known, answers, wears_armor=wears_armor)
            unanswered = read_list(text, self.known) if answers else read
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        if not (read.items or read.questions):
            raise forms.ValidationError("Type or paste some items, or choose a pack.")
        self.read, self.items = read, tuple(dressed(character, read.items))
        # A list with coins in it is loot, or a sheet that is being copied in.
        if self.items and not (character.is_draft or any(map(is_cash, walk(self.items)))):
            self.bill = BillForm(self.data, buyer=character, items=self.items, costs=read.costs)
        self.rows = list(zip_longest(_preview(self.items), self.bill or ()))
        self.questions = QuestionsForm(read.questions, answers)
        # It changes whenever the list would be read differently.
        self.key = digest(repr((text, [(i.name, i.weight) for i in unanswered.items])))[:16]

    @property
    def layout(self) -> str:
        """It changes whenever the preview would have other rows."""
        return digest(repr([(row, box and box.name) for row, box in self.rows]))[:16]

    @property
    def is_as_shown(self) -> bool:
        """Whether a button was pressed on a list that is unchanged since its preview."""
        return bool(self.read) and self.key in (self.data.get("save"), self.data.get("pay"))

    @property
    def is_ready(self) -> bool:
        return bool(self.is_as_shown and self.read and self.read.is_settled and self.items)
