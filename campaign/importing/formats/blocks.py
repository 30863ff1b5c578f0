"""Sorting the lines of a post into characters: each one's figures, gear and tables."""

import re
from dataclasses import dataclass, field

from campaign.core.amounts import GOLD_IN
from campaign.core.errors import Refused, quoted
from campaign.gear import catalog
from campaign.gear.typed_item import OwnItems
from campaign.importing.cells import NOTHING
from campaign.importing.formats.labels import GEAR, Fact, facts_in, heading_of, introduction
from campaign.importing.formats.layout import GridLine, Part
from campaign.importing.formats.markup import LONGEST_LINE, LONGEST_POST
from campaign.importing.formats.sections import (
    OF_FIGURES,
    Section,
    could_be_a_name,
    name_in,
    paired,
    section_of,
)
from campaign.importing.formats.stowage import is_gone
from campaign.importing.formats.table import Table
from campaign.importing.headings import is_about_gear
from campaign.importing.reading import MOST_CHARACTERS_IN_A_FILE, Reading
from campaign.importing.typed_gear import is_mostly_gear, with_its_price
from campaign.sheets.spellings import words_in

MOST_LINES = 2000
ON_THE_BODY = {"body", "head", "hand", "hands", "belt", "back", "feet", "neck", "left", "right"}
_BULLET = re.compile(r"\s*(?:[-*+•·]|[0-9]{1,2}[.)]) ")


@dataclass
class Block:
    texts: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)  # the line of each text
    gear: list[str] = field(default_factory=list)
    stored: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    title: GridLine | None = None  # a line above it that could be its name


def _apart_from_title(fact: Fact, block: Block, beside: list[Fact]) -> Fact:
    """Drops the level's title from "Level 2 (Warrior)", once the class is known."""
    titled = re.fullmatch(r"(?i)(?:level|lvl) ([0-9]+) ([^0-9]+)", fact.text)
    known = {*block.texts, *(other.meaning for other in beside if other is not fact)}
    is_the_same_one = all(other.meaning != "name" for other in beside) and "level" not in known
    if titled and fact.meaning == "class" and "class" in known and is_the_same_one:
        return Fact("level", titled[1], titled[2])
    return fact


class _Sorter:
    def __init__(self, own: OwnItems, reading: Reading, *, has_tables: bool) -> None:
        self.own, self.reading, self.has_tables = own, reading, has_tables
        self.blocks = [Block()]
        self.section: Section = ""
        self.title: GridLine | None = None
        self.last = 0

    def ignore(self, line: GridLine, text: str = "", *, important: bool = False) -> None:
        self.reading.ignore(
            f"Line {line.number}: {quoted(text or line.text)}.", important=important
        )

    def retitle(self, line: GridLine | None) -> None:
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

    def keep(self, line: GridLine, facts: list[Fact]) -> None:
        if not self.title:
            facts = [_apart_from_title(fact, self.blocks[-1], facts) for fact in facts]
        self.start_another_if_needed(facts)
        block, is_away = self.blocks[-1], self.section == "stored"
        self.section = ""
        for fact in facts:
            if fact.meaning in GEAR:
                self.section = "stored" if is_away else "gear"
                self.add_gear(line, fact.text)
            elif fact.meaning in GOLD_IN and fact.text:
                self.add_gear(
                    line, f"{fact.text.lower().removesuffix(fact.meaning)} {fact.meaning}"
                )
            elif fact.text and block.texts.get(fact.meaning, fact.text) != fact.text:
                self.ignore(line, f"{fact.meaning} {fact.text}", important=True)
            elif fact.text:
                block.texts[fact.meaning], block.numbers[fact.meaning] = fact.text, line.number
            if fact is facts[-1] and "," in fact.rest and is_mostly_gear(fact.rest, self.own):
                self.add_gear(line, fact.rest)
            elif fact.rest:
                self.ignore(line, fact.rest, important=is_mostly_gear(fact.rest, self.own))

    def add_gear(self, line: GridLine, text: str) -> None:
        """A bare number beside a thing could be its count, its weight or its price."""
        block = self.blocks[-1]
        lines = block.stored if self.section == "stored" else block.gear
        if re.search(r"(?:\t|, ?(?![0-9]{3}\b))[0-9.]+(?:[\t,]|$)", text):
            self.ignore(line, text, important=True)
        elif re.search(r"[^\W\d]", text) and text.lower().strip(" .") not in {*NOTHING, "any"}:
            text = with_its_price(text)
            text = re.sub(r"(?<=\S)(?:\t|\\+| {3,}(?=[^\W\d]))", ", ", text)
            is_wrapped = lines and "," in lines[-1] and line.text[0].islower()
            if is_wrapped and catalog.is_plain_name(
                f"{lines[-1].rpartition(',')[2]} {text.partition(',')[0]}"
            ):
                lines[-1] += f" {text}"
            else:
                lines.append(text)

    def facts_of(self, bare: str) -> list[Fact]:
        before, facts = facts_in(bare)
        in_gear = self.section in ("gear", "stored")
        is_only_a_calling = all(fact.meaning in ("level", "class") for fact in facts)
        could_be_gear = in_gear and not re.search("[0-9]", bare)
        if not could_be_gear and is_only_a_calling and (whole := introduction(bare)):
            return whole
        if not before or not facts or OF_FIGURES.intersection(words_in(before)):
            return facts
        if (not in_gear or len(facts) > 1) and (leading := introduction(before)):
            return leading + facts
        name = re.sub(r"[(\[].*", "", before).strip(" :.-–—")
        if len(facts) > 1 and could_be_a_name(name) and not catalog.choices_for(name):
            return [Fact("name", name), *facts]
        is_a_figure = not in_gear and re.fullmatch(r"(?:\S+ ){1,2}\S*[0-9]\S*", before)
        return facts if len(facts) > 2 or is_a_figure else []

    def gear_in(self, line: GridLine, bare: str, *, after_gap: bool) -> str:
        """The part of an unlabeled line that is gear."""
        head, colon, rest = bare.partition(":")
        in_gear = self.section in ("gear", "stored")
        if colon and set(words_in(head)) <= ON_THE_BODY:
            return rest if is_mostly_gear(rest, self.own) else ""
        if colon:
            is_gear = is_about_gear(head) or (in_gear and is_mostly_gear(head, self.own))
            return re.sub(r"(?i)^in (?:the |my )?", "", line.text) if is_gear else ""
        is_listed = in_gear and bool(_BULLET.match(line.text) or not after_gap)
        is_open = in_gear or not (self.section or self.has_tables)
        is_gear = is_listed or (is_open and is_mostly_gear(bare, self.own))
        return line.text if is_gear and not heading_of(bare) else ""

    def start(self, section: Section, line: GridLine, bare: str) -> None:
        head, _, rest = bare.partition(":")
        self.section = section
        if section == "other":
            self.ignore(line, important=is_gone(head))
        elif section == "stored" and rest.strip() and not is_mostly_gear(rest, self.own):
            self.section = ""
            self.ignore(line)
        elif section == "stored":
            self.reading.assume(f"Line {line.number}: what is under {quoted(head)} is stored.")
            self.add_gear(line, rest)
            self.section = "" if rest.strip() else section
        elif catalog.recognize(head[:100]).is_container and not self.has_tables:
            self.add_gear(line, bare)

    def read(self, line: GridLine) -> None:
        is_marked, after_gap = line.text.startswith("#"), line.number > self.last + 1
        bullet, self.last = _BULLET.match(line.text), line.number
        bare = line.text[bullet.end() if bullet else 0 :].lstrip("# ").rstrip()
        if after_gap and self.section in ("other", "stored") and not bullet:
            self.section = ""
        is_an_item = bullet and self.section == "gear" and not bare.endswith(":")
        if not is_an_item and (section := section_of(bare, is_marked=is_marked)):
            self.start(section, line, bare)
        elif facts := self.facts_of(bare):
            self.keep(line, facts)
        elif not is_marked and (gear := self.gear_in(line, bare, after_gap=after_gap)):
            self.section = "stored" if self.section == "stored" else "gear"
            self.add_gear(line, gear)
        elif self.section != "other" or is_marked:
            self.pass_over(line, bare)
        else:
            self.ignore(line)

    def pass_over(self, line: GridLine, bare: str) -> None:
        was_gear, self.section = self.section == "gear", ""
        if could_be_a_name(name_in(bare)):
            self.retitle(line)
            return
        # What is listed under a heading that we do not know may not be theirs.
        self.section = "other" if was_gear and bare.endswith(":") else ""
        could_matter = facts_in(bare)[1] or is_mostly_gear(bare.partition(":")[2], self.own)
        self.ignore(line, important=bool(could_matter) or (was_gear and not heading_of(bare)))


def blocks_of(parts: list[Part], own: OwnItems, reading: Reading) -> list[Block]:
    """There is always at least one, though it may be empty."""
    lengths = [len(part.text) for part in parts if isinstance(part, GridLine)]
    if (
        len(lengths) > MOST_LINES
        or max(lengths, default=0) > LONGEST_LINE
        or sum(lengths) > LONGEST_POST
    ):
        raise Refused(
            f"Outside its tables, a file can have {MOST_LINES:,} lines, with {LONGEST_LINE:,} "
            f"characters on one and {LONGEST_POST:,} in all."
        )
    sorter = _Sorter(own, reading, has_tables=len(lengths) < len(parts))
    for part in paired(parts):
        if isinstance(part, Table):
            sorter.blocks[-1].tables.append(part)
            sorter.section = ""
        else:
            sorter.read(part)
    sorter.retitle(None)
    return sorter.blocks
