"""One character in JSON, from Farledge or from elsewhere."""

from typing import Any

from campaign.core.errors import Refused
from campaign.core.value_types import Note, Word
from campaign.gear.typed_item import OwnItems
from campaign.importing import figures
from campaign.importing.cells import Labeled, validated
from campaign.importing.formats import json_gear
from campaign.importing.formats.json_keys import known_keys
from campaign.importing.formats.weights import bare_number
from campaign.importing.reading import Reading, listed
from campaign.importing.sheet_fields import read_role, read_sheet_fields
from campaign.sheets.sheet import ABILITIES, NamedRoll, Sheet

SHEET_KEYS = {*Sheet.__slots__, "class"} - {"character_class"}
KEYS = {*SHEET_KEYS, *json_gear.KEYS, "role", "player", "private_notes", "hd"}
FIGURES = {*ABILITIES, "level", "move", "save", "hp", "ac", "xp"}
# A file that gives none of these, and something that we do not know, is not a character file.
MATTER = {*ABILITIES, *json_gear.KEYS, "ancestry", "class", "level", "hd", "move", "save", "size"}


def _as_text(key: str, parts: dict[str, Any]) -> str:
    """Flattens {"value": 16}, {"current": 5, "max": 7}, {"name": "Elf"} or {"death": 12, …}."""
    lowered = {name.lower(): value for name, value in parts.items()}
    found = [str(lowered[n]) for n in ("value", "score", "current", "max", "name") if n in lowered]
    everything = ", ".join(f"{name} {value}" for name, value in lowered.items())
    return "/".join(found[: 2 if key == "hp" else 1]) or everything


def _read_figures(data: dict[str, Any], reading: Reading, where: str) -> None:
    """Reads the figures that are written as they would be in a stat block."""
    for key in data.keys() & {*FIGURES, "class", "ancestry"}:
        if isinstance(data[key], dict):
            data[key] = _as_text(key, data[key])
    worded = {k for k in data.keys() & FIGURES if isinstance(data[k], str)}
    keys = {key for key in worded if bare_number(data[key]) is None} | data.keys() & {"hd"}
    if "level" not in data and figures.class_and_levels(str(data.get("class", ""))[:100])[1]:
        keys.add("class")
    texts = {key: " ".join(str(data.pop(key)).split()) for key in keys}
    for key, value in read_sheet_fields(Labeled(where, texts), reading).items():
        data.setdefault(key, value)


def add_character(written: dict[str, Any], own: OwnItems, reading: Reading, where: str) -> None:
    notes_before = len(reading.ignored)
    data = known_keys(written, KEYS, reading, where)
    if len(reading.ignored) > notes_before and not data.keys() & MATTER:
        raise Refused(
            f"{where}: none of the keys {listed(written)} gives a score, a class or gear. "
            "A character file has keys such as “strength” and “items”."
        )
    reading.understand(f"{where}: the keys {listed(data)}.")
    is_monster = "hd" in data and not data.keys() & {"class", *ABILITIES}
    _read_figures(data, reading, where)
    if isinstance(rolls := data.get("rolls"), list):
        keys = set(NamedRoll.__slots__)
        data["rolls"] = [
            known_keys(roll, keys, reading, f"{where}, rolls") if isinstance(roll, dict) else roll
            for roll in rolls
        ]
    items, given = json_gear.take_gear(data, own, reading, where)
    cells = Labeled(where, {key: str(data.pop(key, "")).strip() for key in ("role", "player")})
    try:
        private_notes = validated(Note, data.pop("private_notes", "")) or None
    except Refused as refusal:
        raise Refused(f"{where}, private_notes: {refusal}") from None
    reading.add(
        {**data, "items": items},
        where=where,
        given={"name", *data, *given},
        role=read_role(cells, reading) or ("creature" if is_monster else None),
        player=cells.value("player", Word) or "",
        private_notes=private_notes,
    )
