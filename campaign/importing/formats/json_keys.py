"""Our names for the keys that people and other programs write in JSON."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from campaign.core.errors import Refused, quoted
from campaign.importing.headings import meaning_of
from campaign.importing.reading import Reading
from campaign.sheets.spellings import words_in

# Other programs keep a character's figures under one of these.
GROUPS = {
    "character", "stats", "abilities", "attributes", "scores", "ability_scores", "details", "info",
    "attr",
}  # fmt: skip
OTHER_NAMES = {
    "st": "strength", "dx": "dexterity", "cls": "class", "purse": "coins", "money": "coins",
    "speed": "",  # often in feet a round
}  # fmt: skip


def _spelled(written: str) -> str:
    return "_".join(words_in(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written[:100])))


def _meaning(key: str, keys: set[str]) -> str:
    meaning, unit = meaning_of(key)
    meaning = OTHER_NAMES.get(key, "" if unit else meaning or "")
    return ("items" if "items" in keys else "name") if meaning == "item" else meaning


def _flattened(data: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for written, value in data.items():
        is_named = isinstance(value, list) and all(
            isinstance(each, dict) and isinstance(each.get("name"), str) for each in value
        )
        if _spelled(written) in GROUPS and isinstance(value, dict):
            yield from _flattened(value)
        elif _spelled(written) in GROUPS and is_named and value:
            yield from ((each["name"], each) for each in value)
        else:
            yield written, value


def known_keys(
    data: dict[str, Any],
    keys: set[str],
    reading: Reading,
    where: str,
    fits: Callable[[str, Any], bool] = lambda key, value: True,
) -> dict[str, Any]:
    """Another name for one of our keys counts only if ours is absent and its value `fits`."""
    pairs = [(written, _spelled(written), value) for written, value in _flattened(data)]
    ours, kept = {key for _, key, _ in pairs if key in keys}, {}
    for written, spelled, value in pairs:
        key = spelled if spelled in keys else _meaning(spelled, keys)
        is_alias = key in keys and key not in ours and key not in kept
        if spelled in kept and spelled in ours:
            raise Refused(f"{where}: {quoted(key)} is given twice.")
        if value is None or (isinstance(value, str) and not value.strip() and key in keys):
            continue
        if spelled in keys or (is_alias and fits(key, value)):
            kept[key] = value
        else:
            could_matter = bool(value) and (key in keys or not isinstance(value, str))
            reading.ignore(f"{where}: the key {quoted(written)}.", important=could_matter)
    return kept
