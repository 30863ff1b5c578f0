"""What to do next, in a campaign where nobody has jumped yet."""

from typing import NamedTuple

from django.urls import reverse

from campaign.models import Character, Member


class Step(NamedTuple):
    words: str
    why: str
    path: str
    is_done: bool


def _of_a_gm(gm: Member, party: list[Character]) -> list[Step]:
    def path(name: str) -> str:
        return reverse(name, args=[gm.campaign_id])

    return [
        Step(
            "Invite your players",
            "One link or QR code serves them all.",
            path("people"),
            gm.campaign.members.active().count() > 1,
        ),
        Step(
            "Add a character",
            "Players can add their own, or you can do it for them.",
            path("new-character"),
            bool(party),
        ),
        Step(
            "Describe an obstacle",
            "A name and a gap are enough. Everyone then sees their odds.",
            path("new-obstacle"),
            gm.campaign.obstacles.filter(draft=False).exists(),
        ),
    ]


def _of_a_player(player: Member, party: list[Character]) -> list[Step]:
    own = [character for character in party if character.owner_id == player.pk]
    why = "Only the name is required. You can also roll one up, or import a sheet."
    path = reverse("new-character", args=[player.campaign_id])
    return [Step("Add your character", why, path, bool(own))]


def first_steps(member: Member, party: list[Character], *, has_jumps: bool) -> list[Step]:
    """A newcomer's steps, or none once all are done. A player who joins late still has theirs."""
    if member.is_gm:
        steps = [] if has_jumps else _of_a_gm(member, party)
    else:
        steps = _of_a_player(member, party)
    return [] if all(step.is_done for step in steps) else steps
