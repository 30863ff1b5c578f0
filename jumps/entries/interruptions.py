"""Entries after which no earlier dice secret can be trusted to be secret."""

from campaign.entries.base import Event, RequiredText
from campaign.proof.replay import Replay, require
from jumps.proof.replay import RollsSoFar


class Interruption(Event):
    topic = "rules"
    can_be_secret = False

    head: RequiredText

    def check(self, replay: Replay) -> None:
        require(self.head == replay.prev, "It names another head than the chain's.")
        rolls = replay.state(RollsSoFar)
        rolls.interruptions.append((replay.seq, self.kind))
        rolls.interrupted |= rolls.pending.keys()
        rolls.pending.clear()
        replay.commitments.clear()


class CampaignImported(Interruption):
    kind = "campaign.imported"

    def sentence(self) -> str:
        return "The campaign was imported here. Earlier entries were made elsewhere."


class CampaignRestored(Interruption):
    kind = "campaign.restored"

    def sentence(self) -> str:
        return "The site was restored from a backup. Anything after that backup is gone."
