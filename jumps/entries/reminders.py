from campaign.entries.base import Event, Mention
from campaign.proof.replay import Replay
from campaign.proof.state import CampaignState


class MemberReminded(Event):
    kind = "member.reminded"
    topic = "people"
    is_news = True

    member: Mention

    def sentence(self) -> str:
        return f"{self.author} reminded {self.member} that the table is waiting."

    def check_author(self, campaign: CampaignState) -> None:
        if self.by:  # or else the site did, after the time that a GM chose
            campaign.require_gm(self.by)

    def check_state(self, replay: Replay) -> None:
        replay.campaign.member(self.member)
