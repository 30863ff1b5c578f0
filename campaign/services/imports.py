from collections.abc import Iterable
from dataclasses import dataclass

from campaign.models import Character, Member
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


def _update(actor: Actor, character: Character, arrival: Arrival) -> Character:
    if arrival.revision not in (None, editable_character(actor, character).revision):
        raise Stale(f"{character} has just changed. Look at what would change now, then import.")
    if arrival.private_notes is not None:
        update_character(actor, character=character, private_notes=arrival.private_notes)
    return replace_sheet(actor, character=character, sheet=arrival.sheet)


def import_characters(member: Member, *, arrivals: Iterable[Arrival]) -> list[Character]:
    """All of them, or none."""
    with acting(member) as actor:
        return [
            _update(actor, arrival.updates, arrival)
            if arrival.updates
            else create_character(
                actor,
                sheet=arrival.sheet,
                owner=arrival.owner,
                role=arrival.role,
                hidden=arrival.hidden,
                private_notes=arrival.private_notes or "",
            )
            for arrival in arrivals
        ]
