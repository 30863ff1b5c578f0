"""Links that need no account. The history never holds the address of one."""

from typing import ClassVar

from campaign.core.amounts import counted
from campaign.core.errors import require
from campaign.log.events import Event, Mention, Topic
from campaign.log.state import CampaignState


class LinkEvent(Event):
    topic: ClassVar[Topic] = "people"

    # It is for a crossing at an obstacle, or else for a roll.
    obstacle: Mention | None = None
    roller: Mention | None = None

    @property
    def subject(self) -> str:
        return f"a crossing of {self.obstacle}" if self.obstacle else f"a roll by {self.roller}"

    def check_author(self, campaign: CampaignState) -> None:
        campaign.member(self.by)


class LinkShared(LinkEvent):
    kind = "link.shared"

    def sentence(self) -> str:
        return f"{self.author} made a public link to {self.subject}."


class LinkRevoked(LinkEvent):
    kind = "link.revoked"
    may_be_by_a_restore = True

    def sentence(self) -> str:
        return f"{self.author} revoked a public link to {self.subject}."


class LinksEnded(Event):
    kind = "link.ended"
    topic = "people"

    member: Mention
    count: int

    def sentence(self) -> str:
        links = counted(self.count, "public link")
        return f"{self.member} is no longer in the campaign, so their {links} ended."

    def check_author(self, campaign: CampaignState) -> None:
        require(self.by is None, "Only the site itself records this.")
        require(campaign.seat(self.member).status == "left", "Their maker had not left.")
