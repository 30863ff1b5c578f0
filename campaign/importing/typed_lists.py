"""A list of gear that someone types for a sheet, read as a post's would be."""

from collections.abc import Mapping
from dataclasses import dataclass

from campaign.core.errors import Refused, quoted
from campaign.core.questions import Asker, Question
from campaign.gear.catalog import Catalog
from campaign.gear.settling import settled
from campaign.gear.typed_item import Costs
from campaign.gear.typed_list import MOST_ENTRIES, TOO_MANY
from campaign.importing.formats.layout import parts_of
from campaign.importing.formats.markup import posted_lines
from campaign.importing.formats.tables import lines_of
from campaign.importing.interpreter import Interpreter
from campaign.importing.reading import Reading
from campaign.sheets.sheet import SheetItem

LONGEST_LIST = 10_000


@dataclass(frozen=True)
class TypedList:
    items: tuple[SheetItem, ...]  # with the likeliest answer to each question that is open
    questions: list[Question]
    unused: list[str]
    costs: Costs

    @property
    def is_settled(self) -> bool:
        return all(question.answer for question in self.questions)


def read_list(
    text: str, known: Catalog, answers: Mapping[str, str] | None = None, *, wears_armor: bool = True
) -> TypedList:
    if len(text) > LONGEST_LIST:
        raise Refused(f"A list can have at most {LONGEST_LIST:,} characters.")
    asker, reading = Asker(answers), Reading()
    lines = lines_of([part for run in posted_lines(text) for part in parts_of(run)], asker, reading)
    drafts = Interpreter(lines, known, asker, is_a_list=True).read()
    entries = [entry for draft in drafts for entry in draft.entries]
    if len(entries) > MOST_ENTRIES:
        raise Refused(TOO_MANY)
    for draft in drafts:
        for line in (*draft.asides, *draft.secrets, *draft.left_out):
            reading.leave_out(line)
        for fact in draft.facts:
            reading.leave_out(f"{fact.where}: the {fact.meaning}, {quoted(fact.text)}.")
    items = settled(entries, known, asker, wears_armor=wears_armor)
    costs: Costs = {}
    for entry in entries:
        if item := entry.settled_as:
            costs.setdefault((item.name, item.quantity), []).append(
                None if item.value else entry.cost
            )
    return TypedList(tuple(items), list(asker.questions.values()), reading.unused, costs)
