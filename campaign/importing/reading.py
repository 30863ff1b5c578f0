"""What a file turned out to hold, and an account of how it was read."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import ValidationError

from campaign.core.errors import Refused, explain, quoted
from campaign.gear.typed_item import OwnItems
from campaign.sheets.load import ARMOR_ORDER, MULE_LOAD
from campaign.sheets.sheet import SHEET, Role, Sheet, SheetItem, check_inventory, walk

MOST_CHARACTERS_IN_A_FILE = 200
MOST_ITEMS_IN_A_FILE = 5000
MOST_NOTES = 200
MORE = "…and more of the same."

TableKind = Literal["party", "inventory", "owners", "monsters"]
TABLE_KINDS: dict[TableKind, str] = {
    "party": "a party of characters",
    "inventory": "one character's inventory",
    "owners": "gear listed by owner",
    "monsters": "a list of monsters",
}


@dataclass(frozen=True)
class Choices:
    """What a person has said about a file, and the gear that their campaign knows."""

    kind: TableKind | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # a meaning, by title; "" ignores it
    own_items: OwnItems = field(default_factory=dict)


class Unclear(Refused):
    """A person could settle this, by choosing the kind of table or what its columns mean."""

    def __init__(self, message: str, columns: Mapping[str, str]) -> None:
        super().__init__(message)
        self.columns = dict(columns)


@dataclass(frozen=True)
class FoundCharacter:
    sheet: Sheet
    # What the file speaks of: the sheet's fields, "role", and "armor" and "load" for a party's row.
    given: frozenset[str]
    role: Role = "adventurer"
    player: str = ""
    private_notes: str | None = None


def checked_sheet(data: dict[str, Any], where: str) -> Sheet:
    try:
        sheet = SHEET.validate_python(data)
        check_inventory(sheet.items)
        # Items that a reader has built pass unchecked, until they are written out and read back.
        return SHEET.validate_python(SHEET.dump_python(sheet, by_alias=True, warnings=False))
    except ValidationError as error:
        raise Refused(f"{where}, {explain(error)}") from None
    except Refused as refusal:
        raise Refused(f"{where}: {refusal}") from None


@dataclass
class Reading:
    source: str
    found: list[FoundCharacter] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    understood: list[str] = field(default_factory=list)
    important: list[str] = field(default_factory=list)  # the notes that could change a jump
    kind: TableKind | None = None
    columns: dict[str, str] = field(default_factory=dict)  # as in `Choices`

    def add(
        self,
        data: dict[str, Any],
        *,
        where: str,
        given: Iterable[str] = (),
        role: Role | None = None,
        player: str = "",
        private_notes: str | None = None,
    ) -> None:
        if len(self.found) == MOST_CHARACTERS_IN_A_FILE:
            raise Refused(f"A file can hold at most {MOST_CHARACTERS_IN_A_FILE} characters.")
        sheet = checked_sheet(data, where)
        sheets = (sheet, *(found.sheet for found in self.found))
        if sum(1 for each in sheets for _ in walk(each.items)) > MOST_ITEMS_IN_A_FILE:
            raise Refused(f"A file can hold at most {MOST_ITEMS_IN_A_FILE:,} items.")
        names = {"character_class" if name == "class" else name for name in given or data}
        names |= {"exceptional"} if "strength" in names else set()
        names |= {"role"} if role else set()
        if role == "animal" and sheet.carries is None:
            self.assume(f"{where} has no carries, so it bears {MULE_LOAD} lb, as a mule does.")
        self.found.append(
            FoundCharacter(sheet, frozenset(names), role or "adventurer", player, private_notes)
        )

    def understand(self, note: str) -> None:
        self._note(self.understood, note, important=False)

    def assume(self, note: str, *, important: bool = True) -> None:
        self._note(self.assumed, note, important=important)

    def ignore(self, note: str, *, important: bool = False) -> None:
        self._note(self.ignored, note, important=important)

    def _note(self, notes: list[str], note: str, *, important: bool) -> None:
        # Small matters must not crowd out what could change a jump.
        if len(self.important if important else notes) >= MOST_NOTES:
            note = MORE
        for each in [notes, self.important] if important else [notes]:
            if note not in each:
                each.append(note)

    def account(self) -> Iterator[tuple[str, str, bool]]:
        """Each note as (verb, note, whether it could change a jump).

        Those that could come first.
        """
        verbs = {"Assumed": self.assumed, "Ignored": self.ignored, "Understood": self.understood}
        for important in (True, False):
            for verb, notes in verbs.items():
                yield from (
                    (verb, n, important) for n in notes if (n in self.important) == important
                )

    def wear_best_armor(self, items: list[SheetItem], whose: str) -> list[SheetItem]:
        """Puts on the best armor, for a file that does not say what is worn."""
        armor = [i for i in items if i.armor and i.quantity and not i.is_put_down]
        if not armor or any(item.worn for item in armor):
            return items
        best = max(armor, key=lambda item: (ARMOR_ORDER.index(item.armor), item.weight))
        self.assume(f"{whose}: {quoted(best.name)} is worn, being the best armor listed.")
        return [replace(item, worn=True) if item is best else item for item in items]


def listed(names: Iterable[object], most: int = 30) -> str:
    """Joins names for a note, and shortens a long list."""
    texts = list(dict.fromkeys(map(quoted, names)))
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more
