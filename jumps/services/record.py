"""Writing a jump's entries, sealed as that jump must be."""

from decimal import Decimal

from campaign.models import Campaign, Entry, Member
from campaign.proof.chain import Json
from campaign.rules.amounts import plain
from campaign.rules.errors import Stale
from campaign.services.characters import renew_commitments
from campaign.services.log import append
from jumps import lookups
from jumps.models import Jump
from jumps.proof.event import recorded
from jumps.rules.odds import odds_of
from jumps.rules.plan import Plan
from jumps.rules.roll import Roll


class Settled(Stale):
    """The jump is not in the state that the action needs. It carries the jump as it stands."""

    def __init__(self, jump: Jump, message: str = "") -> None:
        state = "still pending" if jump.is_pending else f"already {jump.status}"
        super().__init__(message or f"{jump} is {state}.")
        self.jump = jump


def current(actor: Member, jump: Jump, *statuses: str) -> Jump:
    """The jump as it stands under the lock, which must be in one of these states."""
    (jump,) = lookups.in_campaign(actor, lookups.jumps(actor).filter(pk=jump.pk))
    if jump.status not in statuses:
        raise Settled(jump)
    return jump


def write(
    author: Member | Campaign, jump: Jump, kind: str, data: Json, gap: Json | None = None
) -> Entry:
    about = {
        "jump": jump.ref,
        "character": jump.character.mention,
        "obstacle": jump.obstacle.mention if jump.obstacle else None,
    }
    return append(author, kind, {**data, **about}, seal=jump.seal, gap_seal=jump.gap_seal, gap=gap)


def result(plan: Plan, gap: Decimal, roll: Roll) -> Json:
    return {"gap": plain(gap), "odds": odds_of(plan, gap).chances(), "roll": recorded(roll)}


def end(
    actor: Member, jump: Jump, status: Jump.Status, data: Json, gap: Json | None = None
) -> None:
    """However a request ends, its secret is given up and the character gets a new one."""
    commits = {} if jump.seal else renew_commitments([jump.character])
    gap = {**(gap or {}), "secret": jump.dice_secret}
    entry = write(actor, jump, f"jump.{status}", {**data, "commits": commits}, gap)
    jump.status, jump.dice_secret = status, ""
    if status == Jump.Status.ROLLED:
        jump.entry = entry
    else:
        jump.is_unread = jump.requester_id != actor.pk
    jump.save(update_fields=["status", "dice_secret", "entry", "kind", "is_unread"])
