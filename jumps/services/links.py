"""Sharing a roll or a crossing by a link that needs no account."""

from django.core.exceptions import PermissionDenied

from campaign.models import Member
from campaign.rules.errors import Refused, Stale
from campaign.services.locking import Actor, LockedCampaign, acting
from campaign.services.log import record
from jumps import links
from jumps.entries.links import LinkRevoked, LinksEnded, LinkShared
from jumps.models import Obstacle, PublicLink, Roll
from jumps.services.board import shown_obstacle
from jumps.services.rolls.recording import current

MOST_EACH = 2000


def _share(actor: Actor, **subject: object) -> PublicLink:
    """Each person has one link to a thing, so that revoking it breaks nobody else's post."""
    if not actor.campaign.allows_links:
        raise Stale("This campaign does not allow public links. A GM can, in Settings.")
    if link := actor.public_links.filter(**subject).first():
        return link
    if actor.public_links.count() >= MOST_EACH:
        raise Refused(f"You can have {MOST_EACH:,} public links in a campaign. Revoke one first.")
    link = actor.public_links.create(campaign=actor.campaign, **subject)
    record(actor, LinkShared(**links.subject_of(link)))
    return link


def share_roll(member: Member, *, roll: Roll) -> PublicLink:
    with acting(member) as actor:
        roll = current(actor, roll, Roll.Status.ROLLED, Roll.Status.VOID)
        if roll.is_secret:
            raise Refused("A link shows only what the players can see. Reveal this roll first.")
        return _share(actor, roll=roll.ref)


def share_crossing(member: Member, *, obstacle: Obstacle, crossing: int) -> PublicLink:
    with acting(member) as actor:
        obstacle = shown_obstacle(actor, obstacle)
        if not 1 <= crossing <= obstacle.crossing:
            raise Refused(f"{obstacle} has had no such crossing.")
        return _share(actor, obstacle=obstacle, crossing=crossing)


def revoke(member: Member, *, link: PublicLink) -> None:
    with acting(member) as actor:
        if not (actor.is_gm or link.by_id == actor.pk):
            raise PermissionDenied("Only whoever made a link, or a GM, can revoke it.")
        if not actor.campaign.public_links.filter(pk=link.pk).delete()[0]:
            raise Stale("That link has already been revoked.")
        record(actor, LinkRevoked(**links.subject_of(link)))


def end_for_the_departed(campaign: LockedCampaign) -> None:
    """A link shows play as it goes on, so it ends with its maker's seat."""
    makers = campaign.members.filter(left_at__isnull=False, public_links__isnull=False)
    for member in makers.distinct().order_by("pk"):
        count, _ = member.public_links.all().delete()
        record(campaign, LinksEnded(member=member.mention, count=count))
