from collections.abc import Iterator
from typing import Any

from campaign.models import Member
from campaign.rules.changes import Change, changes_between
from campaign.rules.errors import Refused, Stale
from campaign.services.locking import acting
from campaign.services.log import record
from jumps.entries.rules import RulesSaved
from jumps.models import RuleVersion
from jumps.rules.rulefile import read_rule, write_rule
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


def rule_changes(before: RuleSet, after: RuleSet) -> list[Change]:
    old, new = (dict(_flattened(r.model_dump(mode="json", by_alias=True))) for r in (before, after))
    return changes_between(old, new)


def save_rule(member: Member, *, rule: RuleSet, replacing: int | None = None) -> RuleVersion:
    """`replacing` is the version that the GM had in front of them."""
    with acting(member, as_gm=True) as gm:
        current = gm.campaign.rule_versions.order_by("number").last()
        if current and replacing not in (None, current.number):
            raise Stale(f"Another GM has since saved {current}. Save again to replace that too.")
        toml = write_rule(rule)
        if current and read_rule(toml) == current.rule:
            raise Refused("Nothing has changed: this is the rule already in force.")
        number = current.number + 1 if current else 1
        version = gm.campaign.rule_versions.create(number=number, toml=toml)
        changes = rule_changes(current.rule, version.rule) if current else []
        record(gm, RulesSaved(rule=version.mention, toml=toml, changes=changes))
        return version
