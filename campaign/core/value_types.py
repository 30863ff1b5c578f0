"""The types of value that sheets, rules, forms and the API all read in the same way."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
)

from campaign.core.amounts import (
    parse_count,
    parse_feet,
    parse_gold,
    parse_number,
    parse_weight,
    plain,
)
from campaign.core.errors import Refused, cause, quoted

NAME_LENGTH = 100
LINE_LENGTH = 300
NOTE_LENGTH = 2000
LONG_NOTE_LENGTH = 10_000
# Contexts for validating what was stored, whose text must not be tidied again. A history also keeps
# whatever a service was given, which the limits of a form do not bind.
AS_STORED = {"tidy": False}
AS_RECORDED = {"tidy": False, "limits": False}
MOST_DIGITS = 60
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
AS_TEXT = PlainSerializer(plain, return_type=str, when_used="json")


@cache
def _adapter(schema: Any) -> TypeAdapter[Any]:
    return TypeAdapter(schema)


def validated(schema: Any, value: object) -> Any:
    try:
        return _adapter(schema).validate_python(value)
    except ValidationError as error:
        raise Refused(cause(error.errors()[0])) from None


def printable(text: str) -> str:
    if _UNPRINTABLE.search(text):
        raise Refused("This holds a control character, which cannot be stored.")
    return text


def text_of(longest: int, *, required: bool = False, one_line: bool = True) -> BeforeValidator:
    def read(value: object, info: ValidationInfo) -> str:
        if not isinstance(value, str | int | Decimal | None) or isinstance(value, bool):
            raise Refused(f"This should be text, not {quoted(value)}.")
        if info.context == AS_RECORDED and isinstance(value, str):
            return value
        text = normalize("NFC", printable("" if value is None else str(value)))
        text = " ".join(text.split()) if one_line else text.replace("\r\n", "\n").strip()
        if required and not text:
            raise Refused("This is required.")
        if len(text) > longest:
            raise Refused(f"This has {len(text):,} characters; the limit is {longest:,}.")
        return value if info.context == AS_STORED and isinstance(value, str) else text

    return BeforeValidator(read)


def between(least: int, most: int) -> AfterValidator:
    def check(value: Decimal | int, info: ValidationInfo) -> Decimal | int:
        if not least <= value <= most and info.context != AS_RECORDED:
            raise Refused(f"This must be from {least:,} to {most:,}, not {plain(value)}.")
        return value

    return AfterValidator(check)


def _typed(parse: Callable[[str], Any]) -> BeforeValidator:
    def read(value: object) -> Any:
        if isinstance(value, float | Decimal) and abs(float(value)) < 10**12:
            return parse(f"{value:.6f}")
        return parse(str(value))

    return BeforeValidator(read)


def _folded(value: object) -> object:
    return value.strip().lower() or None if isinstance(value, str) else value


def _of_ordinary_size(value: Decimal) -> Decimal:
    if abs(value.adjusted()) > MOST_DIGITS:  # written out, 1e999999999 would fill the memory
        raise Refused("This number has too many digits.")
    return value


AnyCase = BeforeValidator(_folded)

Count = Annotated[int, _typed(parse_count)]
Percent = Annotated[int, _typed(lambda text: parse_count(text.strip().removesuffix("%")))]
Number = Annotated[Decimal, _typed(parse_number), AS_TEXT]
Pounds = Annotated[Decimal, _typed(parse_weight), AS_TEXT]
Feet = Annotated[Decimal, _typed(parse_feet), AS_TEXT]
Gold = Annotated[Decimal, _typed(parse_gold), AS_TEXT]
Exact = Annotated[Decimal, AfterValidator(_of_ordinary_size), AS_TEXT]
Name = Annotated[str, text_of(NAME_LENGTH, required=True)]
Word = Annotated[str, text_of(NAME_LENGTH)]
OneLine = Annotated[str, text_of(LINE_LENGTH)]
Note = Annotated[str, text_of(NOTE_LENGTH, one_line=False)]
LongNote = Annotated[str, text_of(LONG_NOTE_LENGTH, one_line=False)]
Ref = Annotated[str, Field(pattern="^[0-9a-f]{12}$")]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
RequiredText = Annotated[Text, Field(min_length=1)]
