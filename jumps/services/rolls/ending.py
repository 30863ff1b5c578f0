"""The ways that a request ends without a roll."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q

from campaign.models import Member
from campaign.services.locking import Actor, LockedCampaign, acting
from campaign.services.log import tell_open_pages
from jumps import lookups
from jumps.entries.rolls import RollEvent
from jumps.lookups import Request
from jumps.models import RequestedRoll, Roll, requested_models
from jumps.services.rolls.committing import give_up_secret
from jumps.services.rolls.kind import requested_kind_of
from jumps.services.rolls.recording import current, write

NOT_YOURS_TO_WITHDRAW = "Only a character's player or a GM can withdraw a request."


def _end(
    actor: Actor, roll: RequestedRoll, status: str, kind: type[RollEvent], reason: str
) -> None:
    write(actor, roll, kind, reason=reason, **give_up_secret(roll))
    roll.status, roll.is_unread = status, roll.requester_id != actor.pk
    roll.save()


def decline(member: Member, roll: Request, reason: str = "") -> Request:
    with acting(member, as_gm=True) as gm:
        roll = current(gm, roll, Roll.Status.PENDING)
        _end(gm, roll, Roll.Status.DECLINED, requested_kind_of(roll).declined, reason)
        return roll


def withdraw(member: Member, roll: Request, reason: str = "") -> Request:
    with acting(member) as actor:
        if not roll.is_withdrawable_by(actor):
            raise PermissionDenied(NOT_YOURS_TO_WITHDRAW)
        roll = current(actor, roll, Roll.Status.PENDING)
        _end(actor, roll, Roll.Status.WITHDRAWN, requested_kind_of(roll).withdrawn, reason)
        return roll


def withdraw_all(actor: Actor, which: Q, reason: str) -> None:
    for model in requested_models():
        for roll in lookups.rolls(actor, model).filter(which, status=Roll.Status.PENDING):
            withdraw(actor, roll, reason)


def abandon_all(campaign: LockedCampaign, by: Actor | None, reason: str) -> None:
    """After an interruption, which has already canceled every commitment."""
    for model in requested_models():
        rolls = model._default_manager.filter(campaign=campaign)
        rolls.exclude(correction_secret="").update(correction_secret="")
        pending = rolls.filter(status=Roll.Status.PENDING)
        for roll in pending.select_related(*model.RELATED).order_by("pk"):
            write(by or campaign, roll, requested_kind_of(roll).withdrawn, reason=reason)
            roll.status, roll.dice_secret, roll.is_unread = Roll.Status.WITHDRAWN, "", True
            roll.save()


def dismiss(member: Member, roll: RequestedRoll) -> None:
    """The requester has read how it ended."""
    with acting(member) as actor:
        if roll.requester_id != actor.pk:
            raise PermissionDenied("Only whoever asked can dismiss the answer.")
        if type(roll)._default_manager.filter(pk=roll.pk, is_unread=True).update(is_unread=False):
            tell_open_pages(actor.campaign_id)
