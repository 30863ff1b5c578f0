"""Taking a fall's damage off hit points, and giving it back if the roll is voided."""

from campaign.core.locking import Actor
from campaign.log import visibility
from campaign.log.events import Mention
from campaign.models import Character
from campaign.sheets.events import SheetChanged
from campaign.sheets.services import editing
from campaign.sheets.sheet import after_damage


def taken_by(roll: str, character: Character) -> int:
    entries = character.campaign.entries.filter(roll_ref=roll, character=character.ref)
    latest = entries.filter(kind=SheetChanged.kind).order_by("seq").last() if roll else None
    return visibility.event_for(visibility.GMS, latest, SheetChanged).damage if latest else 0


def settle_damage(
    actor: Actor,
    character: Character,
    damage: int,
    *,
    roll: str = "",
    obstacle: Mention | None = None,
    mishap: str = "a fall",
) -> None:
    """Adjusts hit points so that this roll's total damage is `damage`. It is safe to repeat."""
    taken = taken_by(roll, character)
    if damage == taken:
        return
    due = 0 if actor.campaign.manual_damage else damage
    with editing(actor, character) as edit:
        if due != taken and edit.character.has_hit_points:
            edit.character.hp = after_damage(edit.character.sheet(for_gm=True), due - taken)
            action = "put right" if taken else "hurt"
            edit.notes = {"action": action, "from_roll": roll, "damage": due, "damage_was": taken}
            if obstacle:
                edit.notes["obstacle"] = obstacle
            if mishap != "a fall":
                edit.notes["occasion"] = mishap
            # Even if they have healed since, so that nothing is ever given back twice.
            edit.is_always_recorded = True
