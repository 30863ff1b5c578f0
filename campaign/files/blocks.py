"""Sorting the lines of a post into characters: each one's figures, gear and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from campaign.files.cells import NOTHING
from campaign.files.headings import is_about_gear, is_elsewhere
from campaign.files.labels import GEAR, Fact, facts_in, heading_of, introduction
from campaign.files.layout import Line, Part
from campaign.files.reading import MOST_CHARACTERS_IN_A_FILE, Reading
from campaign.files.table import Table
from campaign.files.typed_gear import is_mostly_gear
from campaign.rules import catalog
from campaign.rules.amounts import GOLD_IN
from campaign.rules.errors import Refused, quoted
from campaign.rules.gear_entry import OwnItems
from campaign.rules.spellings import words_in

SECTIONS = {
    "abilities", "ability", "attributes", "stats", "statistics", "scores", "combat", "saves",
    "saving", "character", "sheet", "attack", "attacks", "details", "vitals", "info",
    "characteristics", "male", "female",
}  # fmt: skip
NOT_GEAR = {
    "spell", "spells", "languages", "skills", "notes", "background", "description", "appearance",
    "history", "proficiencies", "special", "memorized", "prepared", "backstory", "personality",
}  # fmt: skip
_BULLET = re.compile(r"\s*(?:[-*+•·]|[0-9]{1,2}[.)]) ")


@dataclass
class Block:
    texts: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)  # the line of each text
    gear: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    title: Line | None = None  # a line above it that could be its name


def _split(line: Line) -> list[str]:
    return line.cells if len(line.cells) > 1 else line.text.split()


def _paired(parts: list[Part]) -> Iterator[Part]:
    """A row of labels over a row of figures is one line."""
    waiting: Line | None = None
    for part in parts:
        if waiting and isinstance(part, Line) and not any(map(heading_of, _split(part))):
            figures = (
                part.cells if len(part.cells) > 1 else re.split(r"\s+(?![(\[])", part.text.strip())
            )
            if len(figures) == len(_split(waiting)):
                pairs = zip(_split(waiting), figures, strict=True)
                yield Line(part.number, [f"{label}: {text}" for label, text in pairs if text])
                waiting = None
                continue
        if waiting:
            yield waiting
        labels = _split(part) if isinstance(part, Line) else []
        are_labels = 3 * sum(bool(heading_of(label)) for label in labels) > 2 * len(labels) > 2
        waiting = part if isinstance(part, Line) and are_labels else None
        if not waiting:
            yield part
    if waiting:
        yield waiting


def name_in(title: str) -> str:
    """Without its number or its ornaments."""
    return " ".join(re.sub(r"^[-*# ]*(?:[0-9]{1,2}[.)] )?|[-.~=*_]{2,}", " ", title).split())


def _could_be_a_name(text: str) -> bool:
    words = words_in(text)
    is_section = SECTIONS.union(NOT_GEAR).intersection(words) or is_about_gear(text)
    is_plain = not re.search(r"[0-9\t:]|[.!?,]$", text)
    return 0 < len(words) <= 6 and text[0].isupper() and is_plain and not is_section


class _Sorter:
    def __init__(self, own: OwnItems, reading: Reading, *, has_tables: bool) -> None:
        self.own, self.reading, self.has_tables = own, reading, has_tables
        self.blocks = [Block()]
        self.section = ""  # "gear", "other", or neither
        self.title: Line | None = None
        self.last = 0

    def ignore(self, line: Line, text: str = "", *, weighty: bool = False) -> None:
        self.reading.ignore(f"Line {line.number}: {quoted(text or line.text)}.", weighty=weighty)

    def retitle(self, line: Line | None) -> None:
        if self.title:
            self.ignore(self.title)
        self.title = line

    def start_another_if_needed(self, facts: list[Fact]) -> None:
        block, meanings = self.blocks[-1], {fact.meaning for fact in facts} - GEAR - set(GOLD_IN)
        repeated = meanings & block.texts.keys()
        if "name" in repeated or (repeated and (self.title or "name" in meanings)):
            if len(self.blocks) == MOST_CHARACTERS_IN_A_FILE:
                raise Refused(f"A file can hold at most {MOST_CHARACTERS_IN_A_FILE} characters.")
            self.blocks.append(block := Block())
        if meanings and not block.texts and "name" not in meanings:
            block.title, self.title = self.title, None
        self.retitle(None)

    def keep(self, line: Line, facts: list[Fact]) -> None:
        self.start_another_if_needed(facts)
        block, self.section = self.blocks[-1], ""
        for fact in facts:
            if fact.meaning in GEAR:
                self.section = "gear"
                self.add_gear(line, fact.text)
            elif fact.meaning in GOLD_IN and fact.text:
                self.add_gear(
                    line, f"{fact.text.lower().removesuffix(fact.meaning)} {fact.meaning}"
                )
            elif block.texts.get(fact.meaning, fact.text) != fact.text:
                self.ignore(line, f"{fact.meaning} {fact.text}", weighty=True)
            elif fact.text:
                block.texts[fact.meaning], block.numbers[fact.meaning] = fact.text, line.number
            if fact.rest:
                self.ignore(line, fact.rest)

    def add_gear(self, line: Line, text: str) -> None:
        """A bare number beside a thing could be its count, its weight or its price."""
        if re.search(r"(?:\t|, ?(?![0-9]{3}\b))[0-9.]+(?:[\t,]|$)", text):
            self.ignore(line, text, weighty=True)
        elif text.lower().strip(" .") not in NOTHING:
            self.blocks[-1].gear.append(re.sub(r"(?<=\S)(?:\t|\\+)", ", ", text))

    def facts_of(self, bare: str) -> list[Fact]:
        before, facts = facts_in(bare)
        facts = [Fact("name", f.text, f.rest) if f.meaning == "monster" else f for f in facts]
        is_gear = self.section == "gear" and not re.search("[0-9]", bare)
        is_only_a_calling = all(fact.meaning in ("level", "class") for fact in facts)
        if not is_gear and is_only_a_calling and (whole := introduction(bare)):
            return whole
        if not before or not facts or SECTIONS.intersection(words_in(before)):
            return facts
        if (self.section != "gear" or len(facts) > 1) and (leading := introduction(before)):
            return leading + facts
        name = re.sub(r"[(\[].*", "", before).strip(" :.-–—")
        if len(facts) > 1 and _could_be_a_name(name) and not catalog.choices_for(name):
            return [Fact("name", name), *facts]
        is_a_figure = self.section != "gear" and re.fullmatch(r"(?:\S+ ){1,2}\S*[0-9]\S*", before)
        return facts if len(facts) > 2 or is_a_figure else []

    def continues_gear(self, line: Line, bare: str, *, after_gap: bool) -> bool:
        head, colon, _ = bare.partition(":")
        if colon and not is_about_gear(head):
            return self.section == "gear" and is_mostly_gear(head, self.own)
        is_listed = _BULLET.match(line.text) or not after_gap
        if colon or (self.section == "gear" and is_listed):
            return True
        is_open = self.section == "gear" or not (self.section or self.has_tables)
        return is_open and is_mostly_gear(bare, self.own)

    def could_matter(self, bare: str) -> bool:
        return bool(facts_in(bare)[1]) or is_mostly_gear(bare.partition(":")[2], self.own)

    def read(self, line: Line) -> None:
        is_heading = line.text.startswith("#")
        bare = _BULLET.sub("", line.text, count=1) if _BULLET.match(line.text) else line.text
        bare, after_gap = bare.strip("# "), line.number > self.last + 1
        head = bare.partition(":")[0]
        is_short = len(head.split()) < 5
        is_a_title = is_heading or bare.endswith(":") or bare.isupper() or heading_of(bare)
        self.last = line.number
        if after_gap and self.section == "other":
            self.section = ""
        if (
            is_short
            and (NOT_GEAR & set(words_in(head)) or is_elsewhere(head))
            and (":" in bare or is_a_title or len(bare.split()) == 1)
            and not re.search(r": ?[0-9]+$", bare)
        ):
            self.section = "other"
            self.ignore(line, weighty=is_elsewhere(head))
        elif facts := self.facts_of(bare):
            self.keep(line, facts)
        elif is_a_title and is_short and is_about_gear(bare) and not re.search("[0-9]|:.", bare):
            self.section = "gear"
            if catalog.recognize(head[:100]).is_container:
                self.add_gear(line, bare)
        elif not is_heading and self.continues_gear(line, bare, after_gap=after_gap):
            self.section = "gear"
            self.add_gear(line, line.text)
        elif _could_be_a_name(name_in(bare)):
            self.section = ""
            self.retitle(line)
        else:
            was_gear, self.section = (
                self.section == "gear",
                "" if self.section == "gear" else self.section,
            )
            self.ignore(line, weighty=was_gear or self.could_matter(bare))


def blocks_of(parts: list[Part], own: OwnItems, reading: Reading) -> list[Block]:
    """There is always at least one, though it may be empty."""
    sorter = _Sorter(own, reading, has_tables=any(isinstance(part, Table) for part in parts))
    for part in _paired(parts):
        if isinstance(part, Table):
            sorter.blocks[-1].tables.append(part)
            sorter.section = ""
        else:
            sorter.read(part)
    sorter.retitle(None)
    return sorter.blocks
