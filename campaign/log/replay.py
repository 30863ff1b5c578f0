"""What a verifier remembers as it reads a history. Whatever grows with the history is on disk."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from campaign.core.errors import require
from campaign.log import chain
from campaign.log.state import CampaignState


class DiskDict:
    """A dictionary in a temporary file."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE items (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")

    def __setitem__(self, key: str, value: Any) -> None:
        self._file.execute("REPLACE INTO items VALUES (?, ?)", (key, json.dumps(value)))

    def get(self, key: str) -> Any:
        row = self._file.execute("SELECT value FROM items WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def close(self) -> None:
        self._file.close()


class Commitment(NamedTuple):
    digest: str
    seq: int  # of the entry that made it


class Commitments:
    """The dice commitments that are not yet revealed, by the ref of their holder."""

    def __init__(self, stored: DiskDict) -> None:
        self._stored, self._canceled_before = stored, 0

    def get(self, holder: str) -> Commitment | None:
        row = self._stored.get(f"commitment {holder}")
        return Commitment(*row) if row and row[1] >= self._canceled_before else None

    def add(self, commits: Mapping[str, str], seq: int) -> None:
        for holder, digest in commits.items():
            require(not self.get(holder), "It replaces a commitment that was never revealed.")
            require(not self._stored.get(f"used {digest}"), "It uses a secret a second time.")
            self._stored[f"used {digest}"] = True
            self._stored[f"commitment {holder}"] = Commitment(digest, seq)

    def extend(self, holder: str, used: Commitment, secret: str) -> None:
        """A secret just revealed is itself the commitment to the next, and as old."""
        self._stored[f"commitment {holder}"] = used._replace(digest=secret)

    def close(self, holder: str) -> None:
        self._stored[f"commitment {holder}"] = None

    def cancel_before(self, seq: int) -> None:
        self._canceled_before = seq


class Seals:
    """What is hidden, and in which entries. A subject is, for example, "gap 0123456789ab"."""

    def __init__(self, stored: DiskDict) -> None:
        self._stored = stored

    def is_hidden(self, subject: str) -> bool:
        return bool(self._stored.get(f"sealed {subject}"))

    def was_hidden(self, subject: str) -> bool:
        """Whether it ever had a sealed entry. A reveal resets its count, but keeps their list."""
        return bool(self._stored.get(f"sealed {subject} 0"))

    def note(self, seq: int, subjects: Mapping[str, str], sealed: Mapping[str, bool]) -> None:
        """Notes an entry's subjects and seals, by part.

        A subject's first entry says if it is hidden.
        """
        under = {part: subject for part, subject in subjects.items() if sealed[part]}
        for part, subject in subjects.items():
            count, what = self._stored.get(f"sealed {subject}"), subject.partition(" ")[0]
            if sealed[part]:
                require(count != 0, f"It seals a {what} that was public.")
                self._stored[f"sealed {subject} {count or 0}"] = [seq, under]
                self._stored[f"sealed {subject}"] = (count or 0) + 1
            elif count != 0:
                require(count is None, f"It is open, but its {what} was never revealed.")
                self._stored[f"sealed {subject}"] = 0

    def lift(self, subject: str) -> Iterator[tuple[int, str]]:
        """The entry and name of each part that this makes public."""
        count = self._stored.get(f"sealed {subject}")
        require(count, "What it reveals was not hidden, or this file withholds it.")
        self._stored[f"sealed {subject}"] = 0
        for number in range(count):
            seq, under = self._stored.get(f"sealed {subject} {number}")
            whole, gap = under.get(chain.WHOLE), under.get(chain.GAP)
            if whole == subject:
                yield seq, chain.WHOLE
            if gap and not any(map(self.is_hidden, under.values())):
                yield seq, chain.GAP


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
