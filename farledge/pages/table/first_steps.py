"""What a GM does first, in a campaign where play has not begun."""

from typing import NamedTuple

from django.urls import reverse

from campaign.models import Character, Member
from campaign.models.history import RESULT_TOPICS


class Step(NamedTuple):
    words: str
    why: str
    path: str
    is_done: bool


def first_steps(member: Member, party: list[Character]) -> list[Step]:
    """None once all are done, or once there is a party and anything has been rolled."""
    campaign = member.campaign
    if not member.is_gm or (party and campaign.entries.filter(topic__in=RESULT_TOPICS).exists()):
        return []

    def path(name: str) -> str:
        return reverse(name, args=[campaign.pk])

    steps = [
        Step(
            "Invite your players",
            "One link or QR code serves them all.",
            path("people"),
            campaign.members.active().count() > 1,
        ),
        Step(
            "Add a character",
            "Players can add their own, or you can do it for them.",
            path("new-character"),
            campaign.characters.exclude(role=Character.Role.STASH).exists(),
        ),
        Step(
            "Describe an obstacle",
            "A name and a gap are enough. Everyone then sees their odds.",
            path("new-obstacle"),
            campaign.obstacles.filter(draft=False).exists(),
        ),
    ]
    return [] if all(step.is_done for step in steps) else steps
