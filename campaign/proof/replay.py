"""What a verifier remembers as it reads a history. Each kind of entry checks itself against it."""

import json
import sqlite3
from collections.abc import Mapping
from typing import Any, TypeVar

from campaign.proof import chain
from campaign.rules.errors import Refused

State = TypeVar("State")


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Refused(otherwise)


class DiskDict:
    """A dictionary in a temporary file, so that memory does not grow with the history."""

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


class Replay:
    def __init__(self, stored: DiskDict) -> None:
        self.stored = stored
        self.commitments: dict[str, str] = {}  # those not yet revealed, by whose they are
        self._states: dict[type, Any] = {}
        # Of the entry that is being checked.
        self.seq, self.prev, self.is_secret = 0, chain.GENESIS, False

    def state(self, kind: type[State]) -> State:
        """The one instance of a class in which related entries keep what they share."""
        if kind not in self._states:
            self._states[kind] = kind()
        state: State = self._states[kind]
        return state

    def commit(self, commits: Mapping[str, str]) -> None:
        for holder, commitment in commits.items():
            is_free = holder not in self.commitments
            require(is_free, "It replaces a commitment that was never revealed.")
            require(not self.stored.get(f"used {commitment}"), "It uses a secret a second time.")
            self.stored[f"used {commitment}"], self.commitments[holder] = True, commitment
