"""Rules in and out of TOML, and as the flat list that the history compares."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from importlib.resources import files
from typing import Any

import tomli_w
from pydantic import ValidationError

from campaign.core.errors import ErrorPath, Refused, cause, path_name, quoted
from jumps.rules.ruleset import RULE_FORMAT, RuleFault, RuleSet

PRESETS = ("strength", "movement", "dsg", "wsg")
DEFAULT_PRESET = "strength"
LARGEST_RULE = 64 * 1024
_TEXT_KEYS = {"name", "summary", "credit", "source", "rulings"}


class BadRule(Refused):
    def __init__(self, faults: list[tuple[ErrorPath, str]]) -> None:
        place, message = faults[0]
        super().__init__(f"{path_name(place)}: {message}" if place else message)
        self.faults = faults


def build_rule(data: Mapping[str, Any]) -> RuleSet:
    version = data.get("format")
    if isinstance(version, int) and version > RULE_FORMAT:
        raise BadRule([((), "This rule is from a newer Farledge. Upgrade to use it.")])
    try:
        return RuleSet.model_validate(data)
    except ValidationError as error:
        faults = []
        for detail in error.errors():
            reason = detail.get("ctx", {}).get("error")
            within = reason.place if isinstance(reason, RuleFault) else ()
            place = tuple(step for step in (*detail["loc"], *within) if step != "[key]")
            faults.append((place, cause(detail)))
        raise BadRule(faults) from None


@lru_cache(maxsize=256)
def read_rule(text: str) -> RuleSet:
    if len(text) > LARGEST_RULE:
        raise Refused(f"A rule can be at most {LARGEST_RULE // 1024} kB.")
    # tomllib takes quadratic time over a key such as a.a.a.a…, and no rule has one.
    if re.search(r"""(?m)^[\s\[]{0,80}(?:[\w"'\t -]{1,80}\.){40}""", text):
        raise Refused("This is nested far too deeply to be a rule.")
    try:
        data = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError, ArithmeticError) as error:
        raise Refused(f"This is not valid TOML: {error}.") from None
    return build_rule(data)


def preset(name: str) -> RuleSet:
    if name not in PRESETS:
        raise Refused(f"{quoted(name)} is not a preset. They are {', '.join(PRESETS)}.")
    return read_rule(files(__package__).joinpath("presets", f"{name}.toml").read_text("utf-8"))


def has_changed_figures(rule: RuleSet) -> bool:
    """Whether it has the credit of a preset, but no longer that preset's figures."""
    credited = [each for each in map(preset, PRESETS) if each.credit == rule.credit]
    figures = [each.model_dump(exclude=_TEXT_KEYS) for each in credited]
    return bool(credited) and rule.model_dump(exclude=_TEXT_KEYS) not in figures


def rule_data(rule: RuleSet) -> dict[str, Any]:
    data = rule.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    return {"format": RULE_FORMAT, **data}


def _bare_numbers(value: Any) -> Any:
    """Write -2 rather than "-2". Numbers are read back as decimals, so nothing is rounded."""
    if isinstance(value, dict):
        return {k: v if k in _TEXT_KEYS else _bare_numbers(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_bare_numbers(each) for each in value]
    if isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?", value):
        return Decimal(value) if "." in value else int(value)
    return value


def write_rule(rule: RuleSet) -> str:
    return tomli_w.dumps(_bare_numbers(rule_data(rule)))


def with_options(rule: RuleSet, options: Mapping[str, object]) -> RuleSet:
    data = rule_data(rule)
    return build_rule({**data, "options": {**data.get("options", {}), **options}})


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
