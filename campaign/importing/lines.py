"""What every format becomes: lines and rows that know where they came from."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from campaign.sheets.sheet import Role, SheetItem

NOTHING = {"", "-", "--", "–", "—", "n/a", "na", "null", "none", "nil", "?"}
YES = {"yes", "y", "true", "1", "x", "[x]", "*", "e", "✓", "✔", "✔️", "✅", "☑", "worn", "equipped"}
NO = {"no", "n", "false", "0", "[ ]", "☐", "✗", "❌"}


@dataclass(eq=False)
class Line:
    where: str
    cells: list[str]  # prose has one
    _: KW_ONLY
    depth: int = 0  # how far it is indented, and one more for a bullet
    is_bullet: bool = False
    level: int = 0  # of a heading that is marked as one
    after_gap: bool = False
    is_unticked: bool = False  # where other lines are ticked

    @property
    def text(self) -> str:
        return "\t".join(filter(None, self.cells))


@dataclass(eq=False)
class Row(Line):
    values: dict[str, str] = field(default_factory=dict)  # by meaning
    remarks: list[str] = field(default_factory=list)  # whatever has no meaning that we know
    stated: dict[str, Any] = field(default_factory=dict)  # fields that need no reading

    def __getitem__(self, meaning: str) -> str:
        text = self.values.get(meaning, "")
        return "" if text.lower() in NOTHING else text


@dataclass(eq=False)
class ItemTable:
    """Rows of gear that share their columns, and so their unit of weight."""

    where: str
    unit: str = ""
    says_each: bool = False
    rows: list["ItemRow"] = field(default_factory=list)


@dataclass(eq=False)
class ItemRow(Row):
    table: ItemTable = field(kw_only=True)
    holder: "ItemRow | None" = None
    may_not_be_worn: bool = False


@dataclass(eq=False)
class CharacterRow(Row):
    role: Role | None = None
    header: Line | None = None  # of its table
    is_one_of_many: bool = False  # so what follows the table is not theirs
    items: tuple[SheetItem, ...] | None = None  # from our own file, and taken at its word
    gives_slowed_move: bool | None = None  # None if there is no telling
    is_notation_known: bool = False  # that its named rolls are in today's
