"""The text of cells, keyed by the meaning of their column or label."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from campaign.core.errors import Refused, cause, quoted
from campaign.importing.reading import Reading

Value = TypeVar("Value")

NOTHING = {"", "-", "--", "–", "—", "n/a", "na", "null", "none", "?"}
YES = {"yes", "y", "true", "1", "x", "[x]", "*", "e", "✓", "✔", "✔️", "✅", "☑", "worn", "equipped"}
NO = {"no", "n", "false", "0", "[ ]", "☐", "✗", "❌"}


@cache
def _adapter(schema: Any) -> TypeAdapter[Any]:
    return TypeAdapter(schema)


def validated(schema: Any, value: object) -> Any:
    try:
        return _adapter(schema).validate_python(value)
    except ValidationError as error:
        raise Refused(cause(error.errors()[0])) from None


def _yes_or_no(text: str) -> bool:
    if text.lower() not in YES | NO:
        raise Refused(f"{quoted(text)} is neither yes nor no.")
    return text.lower() in YES


class Cells(ABC):
    @property
    @abstractmethod
    def where(self) -> str: ...

    @abstractmethod
    def text(self, meaning: str) -> str: ...

    def place(self, meaning: str) -> str:
        return f"{self.where}, {meaning}"

    def refusal(self, meaning: str, why: object) -> Refused:
        return Refused(f"{self.place(meaning)}: {why}")

    def parsed(self, meaning: str, parse: Callable[[str], Value]) -> Value | None:
        try:
            return parse(text) if (text := self.text(meaning)) else None
        except Refused as refusal:
            raise self.refusal(meaning, refusal) from None

    def value(self, meaning: str, schema: Any, tidy: Callable[[str], str] = str) -> Any:
        return self.parsed(meaning, lambda text: validated(schema, tidy(text)))

    def tolerated(
        self,
        meaning: str,
        parse: Callable[[str], Value],
        reading: Reading,
        *,
        important: bool = True,
    ) -> Value | None:
        """A fault is noted, and not refused."""
        try:
            return self.parsed(meaning, parse)
        except Refused as refusal:
            reading.ignore(str(refusal), important=important)
            return None

    def flag(self, meaning: str) -> bool:
        return bool(self.parsed(meaning, _yes_or_no))


@dataclass(frozen=True)
class Labeled(Cells):
    whose: str
    texts: dict[str, str]

    @property
    def where(self) -> str:
        return self.whose

    def text(self, meaning: str) -> str:
        text = self.texts.get(meaning, "")
        return "" if text.lower() in NOTHING else text
