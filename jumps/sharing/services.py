"""Sharing a roll or a crossing by a link that needs no account."""

from collections.abc import Collection
from typing import TypeVar

from django.core.exceptions import PermissionDenied

from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, LockedCampaign, acting
from campaign.log import visibility
from campaign.log.services import record
from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Campaign, Member
from jumps.models import Obstacle, PublicLink, Roll, roll_models
from jumps.obstacles.services import shown_obstacle
from jumps.rolls.events import Result
from jumps.rolls.lookups import visible_rolls
from jumps.rolls.services import current_roll
from jumps.sharing.events import LinkEvent, LinkRevoked, LinksEnded, LinkShared

MOST_EACH = 2000


def rolls_among(campaign: Campaign, refs: Collection[str]) -> dict[str, Roll]:
    onlooker = visibility.onlooker(campaign)
    found = (visible_rolls(onlooker, model).filter(ref__in=refs) for model in roll_models())
    return {roll.ref: roll for rolls in found for roll in rolls}


def roll_of(link: PublicLink) -> Roll:
    return rolls_among(link.campaign, [link.roll])[link.roll]


LinkEventKind = TypeVar("LinkEventKind", bound=LinkEvent)


def event_about(link: PublicLink, kind: type[LinkEventKind]) -> LinkEventKind:
    if link.obstacle:
        return kind(obstacle=link.obstacle.mention)
    return kind(roller=event_for(PLAYERS, roll_of(link).entry, Result).whose)


def own_link(member: Member, **subject: object) -> PublicLink | None:
    return member.public_links.filter(**subject).first() if member.campaign.allows_links else None


def _share(actor: Actor, **subject: object) -> PublicLink:
    """Gets or makes the actor's own link to a thing. Revoking it breaks nobody else's post."""
    if not actor.campaign.allows_links:
        raise Stale("This campaign does not allow public links. A GM can, in Settings.")
    if link := actor.public_links.filter(**subject).first():
        return link
    if actor.public_links.count() >= MOST_EACH:
        raise Refused(f"You can have {MOST_EACH:,} public links in a campaign. Revoke one first.")
    link = actor.public_links.create(campaign=actor.campaign, **subject)
    record(actor, event_about(link, LinkShared))
    return link


def share_roll(member: Member, *, roll: Roll) -> PublicLink:
    with acting(member) as actor:
        roll = current_roll(actor, roll, Roll.Status.ROLLED, Roll.Status.VOID)
        if roll.is_secret:
            raise Refused("A link shows only what the players can see. Reveal this roll first.")
        return _share(actor, roll=roll.ref)


def share_crossing(member: Member, *, obstacle: Obstacle, crossing: int) -> PublicLink:
    with acting(member) as actor:
        obstacle = shown_obstacle(actor, obstacle)
        if not 1 <= crossing <= obstacle.crossing:
            raise Refused(f"{obstacle} has had no such crossing.")
        return _share(actor, obstacle=obstacle, crossing=crossing)


def revoke_link(member: Member, *, link: PublicLink) -> None:
    with acting(member) as actor:
        if not (actor.is_gm or link.by_id == actor.pk):
            raise PermissionDenied("Only whoever made a link, or a GM, can revoke it.")
        if not actor.campaign.public_links.filter(pk=link.pk).delete()[0]:
            raise Stale("That link has already been revoked.")
        record(actor, event_about(link, LinkRevoked))


def end_links_of_former_members(campaign: LockedCampaign) -> None:
    """A link shows play as it goes on, so it ends with its maker's seat."""
    makers = campaign.members.filter(left_at__isnull=False, public_links__isnull=False)
    for member in makers.distinct().order_by("pk"):
        count, _ = member.public_links.all().delete()
        record(campaign, LinksEnded(member=member.mention, count=count))
