"""Forms that read values with the same schemas as files and the API, so all three agree."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, Self

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from campaign.core.amounts import plain
from campaign.core.errors import Refused
from campaign.core.text import visible
from campaign.core.value_types import validated

NUMERIC = {"inputmode": "numeric"}
DECIMAL = {"inputmode": "decimal"}


class ValueField(forms.Field):
    """Text read by a schema. It is optional unless `required`, and `blank` is its empty value."""

    def __init__(
        self,
        schema: Any,
        label: str = "",
        *,
        blank: Any = None,
        required: bool = False,
        attrs: dict[str, str] | None = None,
        rows: int = 0,
        **options: Any,
    ) -> None:
        attrs = {"autocomplete": "off", **(attrs or {})}
        widget = forms.Textarea({**attrs, "rows": rows}) if rows else forms.TextInput(attrs)
        super().__init__(label=label or None, required=required, widget=widget, **options)
        self.schema, self.blank = schema, blank

    def to_python(self, value: Any) -> Any:
        if value is None or not str(value).strip():
            return self.blank
        try:
            return validated(self.schema, visible(str(value)))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def prepare_value(self, value: Any) -> Any:
        return plain(value) if isinstance(value, Decimal) else value


def checkbox(label: str, **options: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, **options)


class Ticks(forms.CheckboxSelectMultiple):
    def __init__(self) -> None:
        # After Back, a browser would put ticks back by their place in a list that may have changed.
        super().__init__({"autocomplete": "off"})


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})
        self._withheld: list[str] = []

    @classmethod
    def of(cls, request: HttpRequest, **kwargs: Any) -> Self:
        """Bound to what was posted, if anything was."""
        if request.method == "POST":
            return cls(request.POST, request.FILES, **kwargs)
        return cls(**kwargs)

    def withhold(self, name: str, why: str) -> None:
        """Take a field off the form. If an older page still sends it, say why it cannot count."""
        if self.fields.pop(name, None) and self.data.get(self.add_prefix(name)):
            self._withheld.append(why)

    def full_clean(self) -> None:
        super().full_clean()
        for why in dict.fromkeys(self._withheld):
            self.add_error(None, why)

    @property
    def first_error(self) -> str:
        """For a preview, which has room for one."""
        return str(next(iter(self.errors.values()))[0])

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """Put a service's refusal on the form, which keeps what was typed."""
        try:
            yield
        except Refused as refusal:
            self.add_error(refusal.field if refusal.field in self.fields else None, str(refusal))


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
