from typing import Annotated, ClassVar

from pydantic import Field

from campaign.core.errors import require
from campaign.core.text import bidi_isolate
from campaign.core.value_types import Ref, RequiredText
from campaign.log.changes import Change, ending_in, require_listed
from campaign.log.events import Event, Topic
from campaign.log.replay import Replay
from campaign.log.state import CampaignState, Seat, Settings

OTHER_SETTING_NAMES = {
    "name": "name",
    "rolls_sent": "rolls sent",
    "manual_damage": "damage left to the GM",
    "remind_after": "hours before a reminder",
    "allows_links": "public links",
}
SECOND_START = "It is a second starting state."


class CampaignStarted(Event):
    kind = "campaign.started"
    topic = "rules"
    state_field, is_starting_state = "settings", True

    name: RequiredText
    settings: Settings | None = None

    def sentence(self) -> str:
        return f"{self.author} started {bidi_isolate(self.name)}."

    def begin(self, replay: Replay) -> None:
        require(replay.seq == 1, SECOND_START)
        if self.settings and self.by:
            replay.start, replay.campaign.settings = range(1, 2), self.settings
            replay.campaign.seats[self.by.ref] = Seat(self.by.name, is_gm=True, status="present")

    def commitment_holders(self, replay: Replay) -> set[str]:
        return replay.campaign.present()


class StartingState(Event):
    """How a campaign from before format 2 stood. The site writes these once, in one run."""

    topic: ClassVar[Topic] = "proof"
    is_starting_state = True

    def check_author(self, campaign: CampaignState) -> None:
        require(self.by is None, "Only the site itself records a starting state.")


class CampaignStated(StartingState):
    kind = "campaign.stated"
    state_field = "settings"

    settings: Settings
    seats: dict[Ref, Seat]
    follows: Annotated[int, Field(ge=0, le=10**9)]  # how many more entries complete it

    def sentence(self) -> str:
        gms = " and ".join(bidi_isolate(seat.name) for seat in self.seats.values() if seat.is_gm)
        return (
            "The history moved to a newer format. Farledge recorded the campaign as it stood, run "
            f"by {gms or 'nobody yet'}, so that every later roll can be checked against that."
        )

    def begin(self, replay: Replay) -> None:
        require(not replay.start, SECOND_START)
        replay.start, campaign = range(replay.seq, replay.seq + self.follows + 1), replay.campaign
        campaign.settings, campaign.seats = self.settings, dict(self.seats)
        campaign.label = self.label

    def commitment_holders(self, replay: Replay) -> set[str]:
        return replay.campaign.present()


class CampaignChanged(Event):
    kind = "campaign.changed"
    topic = "rules"
    state_field = "settings"
    may_be_by_a_restore = True

    changes: tuple[Change, ...] = ()
    settings: Settings | None = None

    def sentence(self) -> str:
        return f"{self.author} changed the settings{ending_in(self.changes)}"

    def check_state(self, replay: Replay) -> None:
        assert self.settings
        unchecked = ("Discord", *OTHER_SETTING_NAMES.values())
        settings = [change for change in self.changes if change.field not in unchecked]
        is_once_each = len({change.field for change in self.changes}) == len(self.changes)
        require(is_once_each, "It lists changes that are not its own.")
        require_listed(
            settings, replay.campaign.settings.tracked_fields(), self.settings.tracked_fields()
        )
        is_access = all(change.field in ("Discord", "public links") for change in self.changes)
        require(self.by or is_access, "A restore does not change that.")
        replay.campaign.settings = self.settings


class CampaignDeleted(Event):
    kind = "campaign.deleted"
    topic = "rules"
    may_be_by_a_restore = True

    def sentence(self) -> str:
        return f"{self.author} deleted the campaign."


class CampaignUndeleted(Event):
    kind = "campaign.undeleted"
    topic = "rules"

    def sentence(self) -> str:
        return f"{self.author} brought the campaign back."
