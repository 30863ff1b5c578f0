"""What a verifier remembers as it reads a history. Each kind of entry checks itself against it."""

from datetime import UTC, datetime
from typing import Any, TypeVar

from campaign.proof import chain
from campaign.proof.ledgers import Commitments, DiskDict, Seals, require
from campaign.proof.state import CampaignState


State = TypeVar("State")


class Replay:
    def __init__(self, stored: DiskDict) -> None:
        self.stored = stored
        self.commitments, self.seals = Commitments(stored), Seals(stored)
        self.campaign = CampaignState()
        self._states: dict[type, Any] = {}
        # The entries that give the starting state. Empty until the full checks begin.
        self.start = range(0)
        self.unread = 0  # how many entries so far were sealed whole
        self.is_restoring = False  # from a restore until the next entry that has an author
        # Of the entry that is being checked.
        self.seq, self.prev, self.is_secret = 0, chain.GENESIS, False
        self.can_read_all = True  # not if its gap is sealed from this reader
        self.at = datetime.min.replace(tzinfo=UTC)

    def state(self, kind: type[State]) -> State:
        """The one instance of a class in which related entries keep what they share."""
        if kind not in self._states:
            self._states[kind] = kind()
        state: State = self._states[kind]
        return state
