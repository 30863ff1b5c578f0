"""A rule as a flat list of facts, which an entry compares to say what changed."""

from collections.abc import Iterator
from typing import Any

from jumps.rules.ruleset import RuleSet


def _row_name(row: Any, number: int) -> str:
    """Rows are named for what they cover, so adding one does not seem to change the rest."""
    match row:
        case {"from": first, "to": last}:
            return f"{row.get('score', '')} {first}–{last}".strip()
        case {"up_to": limit}:
            return f"up to {limit} lb"
        case {"name": name}:
            return str(name)
    return str(number)


def _flattened(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):
        value = {_row_name(row, number): row for number, row in enumerate(value, 1)}
    if not isinstance(value, dict):
        yield path, value
        return
    for key, inner in value.items():
        if not (path and key in ("from", "to", "up_to", "name", "score")):
            yield from _flattened(inner, f"{path} {key.replace('_', ' ')}".strip())


def rule_facts(rule: RuleSet) -> dict[str, Any]:
    return dict(_flattened(rule.model_dump(mode="json", by_alias=True)))
