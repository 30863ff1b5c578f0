"""What a line of a post is when it holds no figures: a heading, a name, or a row of labels."""

import re
from collections.abc import Iterator
from typing import Literal

from campaign.gear import catalog
from campaign.importing.formats.labels import heading_of
from campaign.importing.formats.layout import GridLine, Part
from campaign.importing.formats.stowage import heads_stored_gear, is_gone
from campaign.importing.headings import is_about_gear
from campaign.sheets.spellings import words_in

Section = Literal["", "gear", "stored", "other"]

OF_FIGURES = {
    "abilities", "ability", "attributes", "stats", "statistics", "scores", "combat", "saves",
    "saving", "character", "sheet", "attack", "attacks", "details", "vitals", "info",
    "characteristics",
}  # fmt: skip
NOT_GEAR = {
    "spell", "spells", "languages", "skills", "notes", "background", "description", "appearance",
    "history", "proficiencies", "special", "memorized", "prepared", "backstory", "personality",
    "allowed", "permitted",
}  # fmt: skip


def section_of(text: str, *, is_marked: bool) -> Section:
    """The section that a heading starts. What follows its colon, if anything, belongs to it."""
    head, colon, rest = text.partition(":")
    words = words_in(head)
    is_alone = (
        is_marked or colon or len(words) == 1 or head.isupper() or words[-1:] == ["proficiencies"]
    )
    if not 0 < len(words) < 5 or not is_alone or rest.strip().isdecimal():
        return ""
    if NOT_GEAR.intersection(words) or is_gone(head):
        return "" if re.search("[0-9]", head) else "other"
    if heads_stored_gear(head) and not catalog.choices_for(head):
        return "stored"
    is_a_label = is_marked or colon or head.isupper() or heading_of(head)
    return (
        "gear"
        if is_a_label
        and not rest.strip()
        and is_about_gear(head)
        and head == re.sub("[0-9]", "", head)
        else ""
    )


def name_in(title: str) -> str:
    """The name in a heading, without its number or its ornaments."""
    return " ".join(re.sub(r"^[-*# ]*(?:[0-9]{1,2}[.)] )?|[-.~=*_]{2,}", " ", title).split())


def could_be_a_name(text: str) -> bool:
    words = words_in(text)
    is_plain = 0 < len(words) <= 6 and not re.search(r"[0-9\t:]|[.!?,]$", text)
    is_a_heading = {*OF_FIGURES, *NOT_GEAR, "male", "female"}.intersection(words)
    return is_plain and text[0].isupper() and not (is_a_heading or is_about_gear(text))


def _split(line: GridLine) -> list[str]:
    return line.cells if len(line.cells) > 1 else re.split(r"\s+(?![(\[])", line.text.strip())


def _is_all_labels(line: GridLine) -> bool:
    labels = _split(line)
    return len(labels) > 1 and 3 * sum(bool(heading_of(each)) for each in labels) > 2 * len(labels)


def paired(parts: list[Part]) -> Iterator[Part]:
    """A row of labels over a row of figures is one line."""
    waiting: GridLine | None = None
    for part in parts:
        figures = _split(part) if waiting and isinstance(part, GridLine) else []
        if waiting and len(figures) == len(_split(waiting)) and not any(map(heading_of, figures)):
            pairs = zip(_split(waiting), figures, strict=True)
            yield GridLine(
                waiting.number + 1, [f"{label}: {text}" for label, text in pairs if text]
            )
            waiting = None
            continue
        if waiting:
            yield waiting
        waiting = part if isinstance(part, GridLine) and _is_all_labels(part) else None
        if not waiting:
            yield part
    if waiting:
        yield waiting
