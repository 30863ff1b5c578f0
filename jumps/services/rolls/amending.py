"""What a GM can do about a roll afterward. Each is a new entry; nothing is rewritten."""

from typing import Any, cast

from campaign.models import Member
from campaign.rules.errors import Refused, Stale
from campaign.services.locking import Actor, acting
from campaign.services.log import lift
from campaign.visibility import event_for
from jumps.lookups import Row
from jumps.models import InstantRoll, Roll
from jumps.services.rolls.instant import roll_at_once
from jumps.services.rolls.kind import InstantKind, RequestedKind, kind_of
from jumps.services.rolls.recording import WrongStatus, current, write
from jumps.services.rolls.requesting import roll_now


def to_amend(gm: Actor, roll: Row, reason: str, seen: int | None) -> Row:
    """The standing roll, unless it has been corrected since the GM's page was drawn."""
    if not reason.strip():
        raise Refused("Give a reason. The players will see it.", field="reason")
    roll = current(gm, roll, Roll.Status.ROLLED)
    if seen is not None and roll.entry.seq > seen:
        change = event_for(gm, roll.entry).sentence()
        raise Stale(f"This changed after you opened the page. {change} Send it again to go ahead.")
    return roll


def void(member: Member, roll: Row, reason: str, seen: int | None = None) -> Row:
    with acting(member, as_gm=True) as gm:
        roll = to_amend(gm, roll, reason, seen)
        kind = kind_of(roll)
        write(gm, roll, kind.voided, reason=reason, **kind.voiding(gm, roll))
        roll.mark_void()
        kind.follow_through(gm, roll)
        return roll


def roll_again(member: Member, roll: Row, seen: int | None = None) -> Row:
    """A new roll in place of a voided one, from the sheet and rules as they now stand."""
    with acting(member, as_gm=True) as gm:
        roll = current(gm, roll, Roll.Status.VOID)
        if type(roll)._default_manager.filter(replaces=roll).exists():
            raise WrongStatus(roll, f"{roll} has already been rolled again.")
        again: Any
        match kind := kind_of(roll):
            case RequestedKind():
                again = roll_now(gm, kind, *kind.second_try(gm, roll, seen))
            case InstantKind() if isinstance(roll, InstantRoll):
                again = roll_at_once(gm, kind, kind.second_try(gm, roll, seen))
        return cast(Row, again)


def reveal(member: Member, roll: Row) -> Row:
    with acting(member, as_gm=True) as gm:
        roll = current(gm, roll, *set(Roll.Status) - {Roll.Status.PENDING})
        noun, character = kind_of(roll).noun, roll.character
        seal, what = (roll.gap_seal, "result") if roll.is_blind else (roll.seal, noun)
        if seal is None or seal.lifted:
            raise Stale(f"The players can already see this {noun}.")
        if character and character.is_hidden:
            raise Refused(f"Reveal {character} first: this {noun} would give it away.")
        mention = character.mention if character else None
        lift(gm, seal, {"what": what, "roll_ref": roll.ref, "character": mention})
        if roll.status == Roll.Status.ROLLED:
            kind_of(roll).follow_through(gm, roll)
        return roll
