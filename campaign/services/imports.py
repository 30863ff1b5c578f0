from collections.abc import Iterable
from dataclasses import dataclass

from campaign.models import Character, Member
from campaign.rules.sheet import Sheet
from campaign.services.characters import create_character, replace_sheet
from campaign.services.log import acting


@dataclass(frozen=True)
class Arrival:
    sheet: Sheet
    updates: Character | None = None
    owner: Member | None = None
    role: str = Character.Role.ADVENTURER
    hidden: bool = False


def import_characters(member: Member, *, arrivals: Iterable[Arrival]) -> list[Character]:
    """All of them, or none."""
    with acting(member) as actor:
        return [
            replace_sheet(actor, character=arrival.updates, sheet=arrival.sheet)
            if arrival.updates
            else create_character(
                actor,
                sheet=arrival.sheet,
                owner=arrival.owner,
                role=arrival.role,
                hidden=arrival.hidden,
            )
            for arrival in arrivals
        ]
