"""What a file turned out to hold."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError

from campaign.rules.errors import Refused, explain, quoted
from campaign.rules.load import ARMOR_ORDER, MULE_LOAD
from campaign.rules.sheet import SHEET, Item, Role, Sheet, check_inventory

MOST_CHARACTERS_IN_A_FILE = 200
MOST_NOTES = 50


@dataclass(frozen=True)
class Found:
    sheet: Sheet
    # The sheet's fields that the file speaks of, with "armor" and "load" for a party's row.
    given: frozenset[str]
    role: Role = "adventurer"
    player: str = ""
    private_notes: str | None = None


@dataclass
class Reading:
    source: str
    found: list[Found] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)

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
        try:
            sheet = SHEET.validate_python(data)
            check_inventory(sheet.items)
        except ValidationError as error:
            raise Refused(f"{where}, {explain(error)}") from None
        except Refused as refusal:
            raise Refused(f"{where}: {refusal}") from None
        names = {"character_class" if name == "class" else name for name in given or data}
        names |= {"exceptional"} if "strength" in names else set()
        if role == "animal" and sheet.carries is None:
            self.assume(f"{where} has no carries, so it bears {MULE_LOAD} lb, as a mule does.")
        self.found.append(
            Found(sheet, frozenset(names), role or "adventurer", player, private_notes)
        )

    def assume(self, note: str) -> None:
        _note(self.assumed, note)

    def ignore(self, note: str) -> None:
        _note(self.ignored, note)

    def wear_best_armor(self, items: list[Item], whose: str) -> list[Item]:
        """For files that do not say what is worn."""
        armor = [item for item in items if item.armor and item.quantity]
        if not armor or any(item.worn for item in armor):
            return items
        best = max(armor, key=lambda item: (ARMOR_ORDER.index(item.armor), item.weight))
        self.assume(f"{whose}: {quoted(best.name)} is worn, being the best armor listed.")
        return [replace(item, worn=True) if item is best else item for item in items]


def _note(notes: list[str], note: str) -> None:
    if len(notes) < MOST_NOTES and note not in notes:
        notes.append(note)
    elif len(notes) == MOST_NOTES:
        notes.append("…and more of the same.")
