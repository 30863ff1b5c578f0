"""What the forms of every kind of roll share."""

from typing import Annotated, Any

from django import forms
from django.http import HttpRequest
from pydantic import PlainValidator

from campaign.core.errors import OutOfDate
from campaign.core.forms import Form, ValueField
from campaign.core.value_types import Note
from jumps.rules.resolving import parse_faces

TypedFaces = Annotated[Any, PlainValidator(parse_faces)]
SEND_AGAIN = "Send this again to go ahead without."
SEED_PATTERN = r"^[!-~]{0,128}$"


class SeededForm(Form):
    """The browser's random value, and the commitment that it had in hand when it drew that."""

    client_seed = forms.RegexField(SEED_PATTERN, required=False)
    commitment = forms.CharField(required=False)

    def seeded(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("client_seed", "commitment")}


def seeded_by(request: HttpRequest) -> dict[str, Any]:
    """For a button that rolls, and has no form to show a fault on."""
    if not (form := SeededForm(request.POST)).is_valid():
        raise OutOfDate
    return form.seeded()


class DeclineForm(Form):
    reason = ValueField(Note, "Why (optional)", blank="")


class VoidForm(Form):
    reason = ValueField(Note, "Why", required=True)
