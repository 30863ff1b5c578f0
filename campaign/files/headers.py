"""Whether a row is a table's header, and what each of its columns means."""

import re
from collections.abc import Mapping

from campaign.files.figures import SAVES
from campaign.files.headings import INITIALS, KEYS, is_about_gear, meaning_of

MOST_COLUMNS = 200


def labels_of(titles: list[str]) -> list[str]:
    """A name for each column that no other has."""
    labels: dict[str, None] = {}
    for number, title in enumerate(titles[:MOST_COLUMNS], 1):
        label = title[:100] or f"Column {number}"
        labels[f"{label} (column {number})" if label in labels else label] = None
    return list(labels)


def meanings_of(titles: list[str], chosen: Mapping[str, str]) -> list[tuple[str | None, str]]:
    """Each column's meaning and unit, going by its neighbors and by what a person has chosen."""
    found, after = [], None
    initials = [title.upper() for title in titles[:MOST_COLUMNS]]
    for letters, names in (("DWPBS", SAVES), ("SIWDC", map(INITIALS.get, "SIWDC"))):
        run = list(letters)
        if (
            at := next((n for n in range(len(initials)) if initials[n : n + 5] == run), None)
        ) is not None:
            titles = [*titles[:at], *map(str, names), *titles[at + 5 :]]
    for title in titles[:MOST_COLUMNS]:
        meaning, unit = meaning_of(title)
        is_of_the_cost = after == "value" and title.lower() in ("total", "subtotal", "each")
        found.append((None if is_of_the_cost else meaning, unit))
        after = meaning if meaning in ("weight", "value") else after
    if {"NAME", "CHARACTER"} <= set(initials):
        found[initials.index("NAME")] = "player", ""
    meanings = {meaning for meaning, _ in found}
    if not meanings.intersection(KEYS) and (first := _unnamed_key(titles, meanings)):
        found[0] = first, ""
    if chosen:
        said = {label.casefold(): heading for label, heading in chosen.items()}
        for index, label in enumerate(labels_of(titles)):
            if (heading := said.get(label.casefold())) is not None:
                meaning, unit = meaning_of(heading)
                found[index] = meaning, unit or found[index][1]
    return found


def _unnamed_key(titles: list[str], meanings: set[str | None]) -> str | None:
    """The first column names the rows even if it is blank, or is called "Weapons"."""
    if not titles[0] and len(meanings - {None}) > 1:
        return "name"
    is_weighed = meanings & {"weight", "total", "load"}
    return "item" if is_weighed and titles[0] and is_about_gear(titles[0]) else None


def is_header(cells: list[str], chosen: Mapping[str, str]) -> bool:
    if len(cells) < 2 or any(re.fullmatch(r"[0-9.,]+", cell) for cell in cells if len(cell) < 4):
        return False
    meanings = {meaning for meaning, _ in meanings_of(cells, chosen)} - {None}
    return len(meanings) > 1 and bool(meanings.intersection(KEYS))
