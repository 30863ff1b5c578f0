"""Reading a roll under the lock, and writing its entries sealed as it must be."""

from typing import Any

from campaign.models import Entry
from campaign.rules.errors import Stale
from campaign.services.locking import Actor, LockedCampaign
from campaign.services.log import record
from jumps import lookups
from jumps.entries.rolls import RollEvent
from jumps.lookups import Row
from jumps.models import Roll


class WrongStatus(Stale):
    """The roll is not in the state that the action needs. It carries the roll as it stands."""

    def __init__(self, roll: Roll, message: str = "") -> None:
        state = "still pending" if roll.is_pending else f"already {roll.status}"
        super().__init__(message or f"{roll} is {state}.")
        self.roll = roll


def current(actor: Actor, roll: Row, *statuses: str) -> Row:
    """The roll as it stands, which must be in one of these states."""
    roll = lookups.rolls(actor, type(roll)).get(pk=roll.pk)
    if roll.status not in statuses:
        raise WrongStatus(roll)
    return roll


def write(
    author: Actor | LockedCampaign, roll: Roll, kind: type[RollEvent], /, **fields: Any
) -> Entry:
    event = kind(**{**fields, **roll.subjects})
    return record(author, event, seal=roll.seal, gap_seal=roll.gap_seal)
