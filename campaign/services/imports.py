from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from campaign.files.merging import Said
from campaign.models import Character, LastImport, Member
from campaign.rules.errors import Stale
from campaign.rules.sheet import Sheet
from campaign.services.characters import (
    create_character,
    editable_character,
    replace_sheet,
    update_character,
)
from campaign.services.locking import Actor, acting


@dataclass(frozen=True)
class Arrival:
    sheet: Sheet
    updates: Character | None = None
    owner: Member | None = None
    role: str = Character.Role.ADVENTURER
    hidden: bool = False
    revision: int | None = None  # of `updates`, when the sheet was merged with it
    private_notes: str | None = None  # None if the file does not speak of them
    standing: Mapping[str, Any] = field(default_factory=dict)  # a new role or owner, for `updates`
    said: Said | None = None  # for the next import to compare with


def last_said(character: Character) -> Said | None:
    return Said.read(character.last_import.said) if hasattr(character, "last_import") else None


def keep_said(character: Character, said: Said | None) -> None:
    if said:
        LastImport.objects.update_or_create(character=character, defaults={"said": said.data})


def _update(actor: Actor, character: Character, arrival: Arrival) -> Character:
    if arrival.revision not in (None, editable_character(actor, character).revision):
        raise Stale(f"{character} has just changed. Look at what would change now, then import.")
    notes = {} if arrival.private_notes is None else {"private_notes": arrival.private_notes}
    if notes or arrival.standing:
        update_character(actor, character=character, **notes, **arrival.standing)
    return replace_sheet(actor, character=character, sheet=arrival.sheet)


def _import(actor: Actor, arrival: Arrival) -> Character:
    if arrival.updates:
        character = _update(actor, arrival.updates, arrival)
    else:
        character = create_character(
            actor,
            sheet=arrival.sheet,
            owner=arrival.owner,
            role=arrival.role,
            hidden=arrival.hidden,
            private_notes=arrival.private_notes or "",
        )
    keep_said(character, arrival.said)
    return character


def import_characters(member: Member, *, arrivals: Iterable[Arrival]) -> list[Character]:
    """All of them, or none."""
    with acting(member) as actor:
        return [_import(actor, arrival) for arrival in arrivals]
