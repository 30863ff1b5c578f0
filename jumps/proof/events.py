"""An import or a restore, after which no earlier dice secret can be trusted to be secret."""

from typing import Annotated

from campaign.core.errors import require
from campaign.core.value_types import RequiredText
from campaign.log.events import Event, Mention, UnlessEmpty
from campaign.log.replay import Replay
from campaign.log.state import CampaignState, Seat
from jumps.proof.replay import RollsSoFar


class Interruption(Event):
    topic = "rules"

    head: RequiredText

    def check_author(self, campaign: CampaignState) -> None:
        require(self.by is None, "Only the site itself records this.")

    def commitment_holders(self, replay: Replay) -> set[str]:
        campaign, is_hidden = replay.campaign, replay.seals.is_hidden
        visible = {ref for ref in campaign.characters if not is_hidden(f"character {ref}")}
        return visible | campaign.present()

    def check(self, replay: Replay) -> None:
        require(self.head == replay.prev, "It was written for a history that ended differently.")
        rolls = replay.state(RollsSoFar)
        rolls.interruptions.append((replay.seq, self.kind))
        rolls.interrupted |= rolls.pending
        rolls.pending.clear()
        replay.commitments.cancel_before(replay.seq)


class CampaignImported(Interruption):
    kind = "campaign.imported"
    state_field = "gm"

    # A seat, which still waits if the entry is by nobody.
    gm: Annotated[Mention | None, UnlessEmpty] = None

    def sentence(self) -> str:
        gm = f", with {self.gm} as its GM" if self.gm and self.by else ""
        return f"The campaign was imported here{gm}. Earlier entries were made elsewhere."

    def check_author(self, campaign: CampaignState) -> None:
        require(self.by in (None, self.gm), "It was done by someone other than its new GM.")

    def check_state(self, replay: Replay) -> None:
        assert self.gm
        campaign = replay.campaign
        campaign.seats = {
            ref: Seat(seat.name, seat.is_gm, status="left" if seat.status == "left" else "waiting")
            for ref, seat in campaign.seats.items()
        }
        campaign.seats[self.gm.ref] = Seat(self.gm.name, True, "present" if self.by else "waiting")


class CampaignRestored(Interruption):
    kind = "campaign.restored"

    def sentence(self) -> str:
        return "The site was restored from a backup. Anything after that backup is gone."

    def check(self, replay: Replay) -> None:
        super().check(replay)
        replay.is_restoring = True
