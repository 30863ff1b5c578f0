"""What a verifier remembers of rolls and rules. The checks are in `jumps.entries`."""

from dataclasses import dataclass, field

from campaign.entries import Event
from campaign.proof.replay import DiskDict, Replay, require

__all__ = ["Notebook", "PendingRequest", "Replay", "RollsSoFar", "RulesInForce", "require"]

Notebook = DiskDict  # its released name


@dataclass
class PendingRequest:
    event: Event
    holder: str  # whose commitment it uses
    ruling: Event | None = None


@dataclass
class RollsSoFar:
    pending: dict[str, PendingRequest] = field(default_factory=dict)
    interrupted: set[str] = field(default_factory=set)
    interruptions: list[tuple[int, str]] = field(default_factory=list)
    replayed: int = 0
    typed: int = 0
    unreplayed: int = 0
    corrections: int = 0
    unreplayed_corrections: int = 0
    voided: int = 0


@dataclass
class RulesInForce:
    rule: int = 0
    tables: int = 1
