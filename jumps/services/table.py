"""Changes to the campaign that reach into its jumps."""

from django.db.models import Q

from campaign.models import Campaign, Character, Member, User
from campaign.rules.errors import Stale
from campaign.services import campaigns, characters, members
from campaign.services.log import acting, append
from campaign.services.once import writing
from jumps import lookups
from jumps.models import Call, Jump
from jumps.rules.rulefile import DEFAULT_PRESET, preset
from jumps.services import record, requests
from jumps.services.rules import save_rule


@writing()
def start_campaign(*, user: User, name: str) -> Member:
    gm = campaigns.create_campaign(user=user, name=name)
    save_rule(gm, rule=preset(DEFAULT_PRESET))
    return gm


def _withdraw(actor: Member, which: Q, reason: str) -> None:
    for jump in lookups.jumps(actor).filter(which, status=Jump.Status.PENDING):
        requests.withdraw(actor, jump=jump, reason=reason)


def remove_member(member: Member, *, target: Member, revoke_invites: bool = False) -> None:
    """Remove someone, or leave if the target is oneself."""
    with acting(member, as_gm=target.pk != member.pk) as actor:
        theirs = Q(requester=target) | Q(character__owner=target, seal=None)
        _withdraw(actor, theirs, f"{target} is no longer in the campaign.")
        Call.objects.filter(character__owner=target).delete()
        if revoke_invites:
            members.revoke_open_invites(actor)
        members.unseat(actor, target=target)


def set_status(member: Member, *, character: Character, status: str, was: str = "") -> None:
    """`was` is the status that the person saw."""
    with acting(member) as actor:
        now = characters.kept_character(actor, character).status
        if was and now not in (was, status):
            raise Stale(f"{character} was marked as {now} after you opened the page, and still is.")
        characters.update_character(actor, character=character, status=status)
        if status != Character.Status.ACTIVE:
            _withdraw(actor, Q(character=character), f"{character} is {status}.")
            character.calls.all().delete()


@writing()
def delete_account(*, user: User) -> None:
    """Their name stays wherever the history has it."""
    for seat in user.seats.active().select_related("campaign").order_by("campaign"):
        remove_member(seat, target=seat)
    user.delete()


def mark_interruption(campaign: Campaign, kind: str, by: Member | None = None) -> None:
    """After an import or a restore, no dice secret from before can be trusted to be secret."""
    commits = characters.renew_commitments(campaign.characters.select_related("seal"))
    append(by or campaign, kind, {"head": campaign.head, "commits": commits})
    reason = f"The campaign was {kind.partition('.')[2]}."
    for jump in campaign.jumps.filter(status=Jump.Status.PENDING).order_by("pk"):
        record.write(by or campaign, jump, "jump.withdrawn", {"reason": reason})
        jump.status, jump.dice_secret, jump.is_unread = Jump.Status.WITHDRAWN, "", True
        jump.save(update_fields=["status", "dice_secret", "is_unread"])
