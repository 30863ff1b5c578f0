"""What the forms of every kind of roll share."""

from typing import Annotated, Any

from pydantic import PlainValidator

from campaign.core.forms import Form, ValueField
from campaign.core.value_types import Note
from jumps.rules.resolving import parse_faces

TypedFaces = Annotated[Any, PlainValidator(parse_faces)]
SEND_AGAIN = "Send this again to go ahead without."
SEED_PATTERN = r"^[!-~]{0,128}$"


class DeclineForm(Form):
    reason = ValueField(Note, "Why (optional)", blank="")


class VoidForm(Form):
    reason = ValueField(Note, "Why", required=True)
