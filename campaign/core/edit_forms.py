"""Forms that change something which other people may be changing too."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from itertools import filterfalse
from typing import Any, Generic, TypeVar

from django import forms
from django.db.models import Model
from django.http import QueryDict

from campaign.core.amounts import parse_count, plain
from campaign.core.errors import Refused, Stale
from campaign.core.forms import Form, ValueField
from campaign.core.text import bidi_isolate

AnyModel = TypeVar("AnyModel", bound=Model)
SIGNS = ("+", "-", "−", "–")


@dataclass(frozen=True)
class Adjustment:
    by: Decimal | int


class SignedField(ValueField):
    """A new number that may be below zero. People who have learned =-2 type it here too."""

    def to_python(self, value: Any) -> Any:
        return super().to_python(str(value or "").strip().removeprefix("="))


class CountField(ValueField):
    """A number that also takes a change, such as +50 or -20. It belongs in an `EditForm`."""

    shown = ""

    def __init__(
        self,
        *args: Any,
        parse: Callable[[str], Decimal | int] = parse_count,
        may_be_negative: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.parse, self.may_be_negative = parse, may_be_negative
        self.widget.attrs["data-count"] = True

    def to_python(self, value: Any) -> Any:
        text = "" if value is None else str(value).strip()
        # The box comes filled in, so people also type the change after what it holds.
        after = text.removeprefix(self.shown).strip()
        if after.startswith(SIGNS) and "/" not in after:
            text = after
        if not text.startswith(SIGNS):
            return super().to_python(text.removeprefix("="))
        try:
            return Adjustment(self.parse(text))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def prepare_value(self, value: Any) -> Any:
        """Shown as -2, it would read as a change."""
        return f"={value}" if isinstance(value, int) and value < 0 else super().prepare_value(value)

    def adjusted(self, stored: str, adjustment: Adjustment) -> Any:
        stored = stored.removeprefix("=") or str(self.blank)
        if not re.fullmatch(r"-?[0-9.]+", stored):
            example = ", or =-2 for one below zero" if self.may_be_negative else ""
            message = f"There is no plain number to change. Type the new one{example}."
            raise forms.ValidationError(message)
        result = Decimal(stored) + adjustment.by
        if result < 0 and not self.may_be_negative:
            taken = plain(-adjustment.by)
            raise forms.ValidationError(f"This stands at {stored}, so {taken} cannot come off.")
        return super().to_python(plain(result))


def _differ(field: forms.Field, one: Any, other: Any) -> bool:
    if one == other:
        return False
    try:
        return field.has_changed(field.to_python(one), other)
    except forms.ValidationError:
        return True


def _in_words(field: forms.Field, text: str) -> str:
    if isinstance(field, forms.BooleanField):
        return "on" if field.to_python(text) else "off"
    labels = {str(value): label for value, label in getattr(field, "choices", ())}
    words = str(labels.get(text, text.removeprefix("=") if isinstance(field, CountField) else text))
    return f"“{bidi_isolate(words)}”" if words else "blank"


class EditForm(Form, Generic[AnyModel]):
    """Remembers what it showed, so that it saves only what the person changed."""

    def __init__(self, *args: Any, instance: AnyModel, **kwargs: Any) -> None:
        self.instance = instance
        super().__init__(*args, initial=self.values_of(instance), **kwargs)
        self.data = self.data.copy() if isinstance(self.data, QueryDict) else dict(self.data)
        for name, field in self.fields.items():
            field.show_hidden_initial = True

            if isinstance(field, CountField):
                field.shown = self._shown(name) or ""

    def values_of(self, instance: AnyModel) -> dict[str, Any]:
        return {name: getattr(instance, name) for name in self.base_fields}

    def reread(self) -> AnyModel:
        return self.instance.__class__._default_manager.get(pk=self.instance.pk)

    def clean(self) -> None:
        """What was stored before a rule forbade it must not block edits to the other fields."""
        for name in list(self.errors):
            if self._is_untouched(name):
                del self.errors[name]

    def edits(self) -> dict[str, Any]:
        """What the person changed, over the row as it stands. Call this under the lock."""
        stored, edits = self.values_of(self.reread()), {}
        for name in filterfalse(self._is_untouched, self.changed_data):
            try:
                edits[name] = self._edit(name, self._as_text(name, stored.get(name)))
            except forms.ValidationError as error:
                self.add_error(name, error)
        if any(self.has_error(name, "changed") for name in self.errors):
            raise Stale(
                "Nothing is saved yet: what is marked below changed after you opened the page. "
                "Save again to replace it with what you typed."
            )
        if self.errors:
            raise Refused("Nothing is saved yet. Correct what is marked below.")
        return edits

    def _edit(self, name: str, stored: str) -> Any:
        field, value, shown = self.fields[name], self.cleaned_data[name], self._shown(name)
        if shown is None:
            self.show(name, stored)
            raise forms.ValidationError(f"This is now {_in_words(field, stored)}.", code="changed")
        if isinstance(field, CountField) and isinstance(value, Adjustment):
            return field.adjusted(stored, value)
        has_moved = _differ(field, stored, shown)
        # Two people who each take 10 off the same count have not made the same edit.
        is_agreed = not isinstance(field, CountField) and not _differ(
            field, stored, self[name].data
        )
        return self.reconciled(name, value, stored, shown) if has_moved and not is_agreed else value

    def reconciled(self, name: str, value: Any, stored: str, shown: str) -> Any:
        """What to save where someone else has changed a field too. Most cannot be merged."""
        self.show(name, stored)
        now = _in_words(self.fields[name], stored)
        raise forms.ValidationError(f"This is now {now}.", code="changed")

    def _is_untouched(self, name: str) -> bool:
        return self._shown(name) is not None and self._shown(name) == self[name].data

    def _as_text(self, name: str, value: Any) -> str:
        return "" if value is None else str(self.fields[name].prepare_value(value))

    def _shown(self, name: str) -> str | None:
        return self.data.get(self.add_initial_prefix(name))

    def show(self, name: str, text: str) -> None:
        self.data[self.add_initial_prefix(name)] = text  # type: ignore[index]
