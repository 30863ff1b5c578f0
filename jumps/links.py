"""What public links lead to. All of it is read as a player with no character would see it."""

from collections.abc import Collection

from campaign import visibility
from campaign.models import Campaign, Member
from campaign.proof.chain import Json
from campaign.visibility import PLAYERS, event_for
from jumps import lookups
from jumps.entries.rolls import Result
from jumps.models import PublicLink, Roll, roll_models


def rolls_among(campaign: Campaign, refs: Collection[str]) -> dict[str, Roll]:
    onlooker = visibility.onlooker(campaign)
    found = (lookups.rolls(onlooker, model).filter(ref__in=refs) for model in roll_models())
    return {roll.ref: roll for rolls in found for roll in rolls}


def roll_of(link: PublicLink) -> Roll:
    return rolls_among(link.campaign, [link.roll])[link.roll]


def subject_of(link: PublicLink) -> Json:
    """The fields of an entry about it."""
    if link.obstacle:
        return {"obstacle": link.obstacle.mention}
    return {"roller": event_for(PLAYERS, roll_of(link).entry, Result).whose}


def own_link(member: Member, **subject: object) -> PublicLink | None:
    return member.public_links.filter(**subject).first() if member.campaign.allows_links else None
