"""Inviting, joining, changing roles and leaving."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from campaign.campaigns.deleting import as_if_undeleted
from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, acting, locked
from campaign.log.commitments import renew_secrets
from campaign.log.services import record
from campaign.models import Campaign, Invite, Member, User
from campaign.people.events import (
    InviteMade,
    InviteRevoked,
    MemberJoined,
    MemberLeft,
    MemberRemoved,
    MemberRole,
)

MOST_INVITES = 50
SEAT_INVITE_DAYS = 30


def make_invite(member: Member, *, days: int, seat: Member | None = None) -> Invite:
    with acting(member, as_gm=True) as gm:
        invites = gm.campaign.invites
        if seat:
            if not gm.campaign.members.filter(pk=seat.pk, user=None, left_at=None).exists():
                raise Stale(f"{seat}'s seat is no longer waiting for anyone.")
            invites.filter(seat=seat).delete()
        elif invites.usable().filter(seat=None).count() >= MOST_INVITES:
            raise Refused(f"A campaign can have {MOST_INVITES} open invites. Revoke one first.")
        record(gm, InviteMade(days=days, member=seat.mention if seat else None))
        return invites.create(seat=seat, expires_at=timezone.now() + timedelta(days=days))


def revoke_invite(member: Member, *, invite: Invite) -> None:
    with acting(member, as_gm=True) as gm:
        deleted, _ = gm.campaign.invites.filter(pk=invite.pk).delete()
        if deleted:
            record(gm, InviteRevoked())


def revoke_open_invites(member: Member) -> None:
    with acting(member, as_gm=True) as gm:
        for invite in gm.campaign.invites.usable():
            revoke_invite(gm, invite=invite)


def join_campaign(*, user: User, invite: Invite) -> Member:
    stranded = Campaign.deleted.filter(invites__in=Invite.objects.usable().filter(pk=invite.pk))
    with as_if_undeleted(stranded), locked(invite.campaign_id) as campaign:
        if not campaign.invites.usable().filter(pk=invite.pk).exists():
            raise Stale("This invite has expired or was revoked. Ask the GM for a new one.")
        seat = campaign.members.get(pk=invite.seat_id) if invite.seat_id else None
        member = campaign.members.filter(user=user).first()
        if member and member.is_active and not seat:
            return member
        if member and member.left_at and member.left_at > invite.made_at:
            raise Refused("This invite is from before you left or were removed. Ask for a new one.")
        took = seat.mention if seat else None
        if seat:
            invite.delete()
        if member and seat:
            seat.characters.update(owner=member)
            member.is_gm |= seat.is_gm
            seat.left_at, seat.is_gm = timezone.now(), False
            seat.save()
        member = member or seat or Member(campaign=campaign)
        member.user, member.name, member.left_at = user, user.username, None
        member.save()
        with acting(member) as actor:
            # Whoever comes back still has the commitment that they left with.
            commits = {} if actor.dice_secret else renew_secrets([actor])
            record(actor, MemberJoined(member=took, commits=commits))
        return member


def _seated(actor: Actor, member: Member) -> Member:
    current = actor.campaign.members.filter(pk=member.pk, left_at=None).first()
    if current is None:
        raise Stale(f"{member} is no longer in this campaign.")
    return current


def _keep_a_gm(without: Member) -> None:
    others = without.campaign.members.active().filter(is_gm=True).exclude(pk=without.pk)
    if without.is_gm and not others.exists():
        raise Refused(
            f"{without} is the only GM of {without.campaign}. "
            "Make someone else a co-GM, or delete it, first."
        )


def set_role(member: Member, *, target: Member, is_gm: bool) -> None:
    with acting(member, as_gm=True) as gm:
        target = _seated(gm, target)
        if not target.is_active:
            raise Refused(f"{target} has not joined yet.")
        if target.is_gm == is_gm:
            return
        _keep_a_gm(without=target)
        target.is_gm = is_gm
        target.save(update_fields=["is_gm"])
        record(gm, MemberRole(member=target.mention, role="GM" if is_gm else "player"))


def unseat(member: Member, *, target: Member) -> None:
    """Leave, or remove someone. Their characters and rolls stay."""
    with acting(member) as actor:
        leaving = target.pk == actor.pk
        if not leaving and not actor.is_gm:
            raise PermissionDenied("Only a GM can remove someone.")
        target = _seated(actor, target)
        _keep_a_gm(without=target)
        target.left_at, target.is_gm = timezone.now(), False
        target.save(update_fields=["left_at", "is_gm"])
        actor.campaign.invites.filter(seat=target).delete()
        record(actor, (MemberLeft if leaving else MemberRemoved)(member=target.mention))
