"""What a verifier remembers of rolls and rules. Each event checks itself against this."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from campaign.log.events import Event

RollStatus = Literal["requested", "stands", "void", "replaced"]


@dataclass
class PendingRequest:
    event: Event
    seq: int
    holder: str  # whose commitment it uses
    approvers: set[str]  # the refs of those who had said yes to it in advance
    ruling: Event | None = None


class RollRecord(NamedTuple):
    status: RollStatus
    family: str
    character: str | None
    obstacle: str | None


@dataclass
class RollsSoFar:
    pending: dict[str, PendingRequest] = field(default_factory=dict)
    interrupted: dict[str, PendingRequest] = field(default_factory=dict)
    interruptions: list[tuple[int, str]] = field(default_factory=list)
    replayed: int = 0
    typed: int = 0
    unreplayed: int = 0
    blind: int = 0
    corrections: int = 0
    unreplayed_corrections: int = 0
    late_corrections: int = 0
    voided: int = 0
    unmatched_rerolls: int = 0


@dataclass
class LatestRolls:
    """The ref, random value and secret of each member's last roll at once."""

    by_member: dict[str, tuple[str, str, str]] = field(default_factory=dict)


@dataclass
class RulesInForce:
    rule: int = 0
