"""Moved to `jumps.services.rolls`. Released programs import it from here."""

from decimal import Decimal

from campaign.models import Entry
from campaign.proof.chain import Json
from campaign.rules.amounts import plain
from campaign.services.locking import Actor, LockedCampaign
from campaign.services.log import append
from jumps.entries.jump_requests import recorded
from jumps.models import Jump
from jumps.rules.odds import odds_of
from jumps.rules.plan import Plan
from jumps.rules.roll import Roll
from jumps.services.rolls import committing, recording

Settled = recording.WrongStatus


def current(actor: Actor, jump: Jump, *statuses: str) -> Jump:
    return recording.current(actor, jump, *statuses)


def write(
    author: Actor | LockedCampaign, jump: Jump, kind: str, data: Json, gap: Json | None = None
) -> Entry:
    subjects = jump.subjects
    data = {**data, "jump": subjects.pop("roll_ref"), **subjects}
    return append(author, kind, data, seal=jump.seal, gap_seal=jump.gap_seal, gap=gap)


def result(plan: Plan, gap: Decimal, roll: Roll) -> Json:
    return {"gap": plain(gap), "odds": odds_of(plan, gap).chances(), "roll": recorded(roll)}


def end(actor: Actor, jump: Jump, status: Jump.Status, data: Json, gap: Json | None = None) -> None:
    secrets = committing.give_up_secret(jump, is_correctable=status == Jump.Status.ROLLED)
    entry = write(actor, jump, f"jump.{status}", data | secrets, gap)
    jump.status, jump.entry = status, entry if status == Jump.Status.ROLLED else jump.entry
    jump.save()
