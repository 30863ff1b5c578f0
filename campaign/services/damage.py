"""Hit points that a roll takes, and gives back if it is voided or corrected."""

from typing import Any

from campaign import visibility
from campaign.entries.sheets import SheetChanged
from campaign.models import Character
from campaign.rules.sheet import after_damage
from campaign.services.characters import editing
from campaign.services.locking import Actor


def _taken_by(roll: str, character: Character) -> int:
    entries = character.campaign.entries.filter(jump=roll, character=character.ref)
    latest = entries.filter(kind=SheetChanged.kind).order_by("seq").last() if roll else None
    return visibility.event_for(visibility.GMS, latest, SheetChanged).damage if latest else 0


def settle_damage(
    actor: Actor, character: Character, damage: int, *, roll: str = "", **notes: Any
) -> None:
    """Make `damage` what this roll has taken from them in all. Doing so twice changes nothing."""
    taken = _taken_by(roll, character)
    if damage == taken:
        return
    due = 0 if actor.campaign.manual_damage else damage
    with editing(actor, character) as edit:
        if due != taken and edit.character.has_hit_points:
            edit.character.hp = after_damage(edit.character.sheet(), due - taken)
            action = "put right" if taken else "hurt"
            edit.notes = {"action": action, "from_roll": roll, "damage": due, "damage_was": taken}
            edit.notes |= notes
            # Even if they have healed since, so that nothing is ever given back twice.
            edit.is_always_recorded = True
