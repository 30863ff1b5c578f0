"""Links that need no account. The history never holds the address of one."""

from typing import ClassVar

from campaign.entries.base import Event, Mention, Topic
from campaign.proof.state import CampaignState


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

    def sentence(self) -> str:
        return f"{self.author} revoked a public link to {self.subject}."
