"""What the documents of every Foundry system have in common."""

from decimal import Decimal
from typing import Any

from campaign.core.amounts import parse_number
from campaign.core.errors import Refused, quoted
from campaign.sheets.spellings import words_in

Document = dict[str, Any]


def fields_of(document: Document) -> Any:
    return document.get("system", document.get("data"))


def type_of(document: Document) -> str:
    return " ".join(words_in(str(document["type"])[:100]))


def is_foundry(document: Document) -> bool:
    return "type" in document and isinstance(fields_of(document), dict)


def dig(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def at(document: Document, path: str) -> Any:
    """The value at a dotted path, unwrapped from {"value": …}; None if absent or blank."""
    value = dig(fields_of(document), path)
    value = value.get("value") if isinstance(value, dict) else value
    return None if value == "" else value


def text_at(document: Document, path: str) -> str:
    value = at(document, path)
    return "" if value is None else " ".join(str(value).split())


def number_at(document: Document, path: str) -> Decimal | None:
    value = at(document, path)
    try:
        if isinstance(value, Decimal) and abs(value) < 10**12:
            return parse_number(f"{value:.6f}")
        return None if value is None else parse_number(str(value))
    except (Refused, ArithmeticError) as refusal:
        raise Refused(f"{quoted(document.get('name'))}, {path}: {refusal}") from None


def hit_points(actor: Document) -> str:
    """A maximum of 0 means that they have not been rolled."""
    now, most = text_at(actor, "hp"), text_at(actor, "hp.max")
    return "" if most in ("", "0") and now in ("", "0") else f"{now or most}/{most or now}"
