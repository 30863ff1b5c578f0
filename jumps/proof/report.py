"""What a verifier found, and what it could not check."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from campaign.core.amounts import counted
from campaign.log import chain
from jumps.proof.receipts import Match


@dataclass
class Report:
    entries: int = 0
    head: str = chain.GENESIS
    sealed: int = 0
    replayed: int = 0
    typed: int = 0
    unreplayed: int = 0
    pending: int = 0
    interruptions: list[tuple[int, str]] = field(default_factory=list)
    # `replayed` and `unreplayed` count results, of which so many are corrections and not rolls.
    corrections: int = 0
    unreplayed_corrections: int = 0
    voided: int = 0
    late_corrections: int = 0  # those that drew dice from a secret made in the same step
    unmatched_rerolls: int = 0  # revealed rolls that replace one which is still sealed
    checked_from: int = 0  # the entry at which the full checks begin, if they do
    earlier_entries: int = 0  # how many matched an earlier copy
    matched: list[Match] = field(default_factory=list)
    blind: int = 0  # how many of `unreplayed` are blind rolls

    def lines(self) -> Iterator[str]:
        yield from self.findings()
        for match in self.matched:
            says = f" Its entry says: {match.says}" if match.says else ""
            yield f"The receipt {match.receipt} matched.{says}"
            yield from match.warnings()
        yield from self.limits()
        yield f"Its receipt is {self.receipt}."

    @property
    def receipt(self) -> str:
        return chain.receipt(self.entries, self.head)

    def findings(self) -> Iterator[str]:
        yield f"The history holds: {counted(self.entries, 'entry', 'entries')}, unbroken."
        if self.earlier_entries:
            yield f"It continues the earlier file, which ends at entry {self.earlier_entries}."
        typed = (
            f" ({self.typed:,} with typed dice, whose faces rest on trust)" if self.typed else ""
        )
        rolls = counted(self.replayed - self.corrections, "roll")
        yield f"{rolls} replayed to the same result{typed}."
        if self.corrections:
            yield f"{counted(self.corrections, 'correction')} of a gap replayed too."
        if self.voided:
            yield f"The GM voided {counted(self.voided, 'roll')}."
        if self.checked_from:
            yield (
                f"The full checks begin at entry {self.checked_from}. From there, each request and "
                "roll was checked against the sheets, obstacles, rules and roles as they stood."
            )
        if not self.unreplayed and not self.sealed:
            yield "Nothing is sealed in this copy, so no roll went unchecked."
        if self.pending:
            yield f"{counted(self.pending, 'request')} still pending."
        for seq, kind in self.interruptions:
            yield f"At entry {seq} the campaign was {kind.partition('.')[2]}."

    def limits(self) -> Iterator[str]:
        """What was not checked."""
        if self.checked_from != 1:
            which = f"Entries before {self.checked_from}" if self.checked_from else "All entries"
            yield (
                f"{which} are in format 1, so their sheets, settings and roles were taken as each "
                "roll gives them."
            )
        if self.blind:
            yield f"{counted(self.blind, 'blind roll')} could not be replayed."
        if at_gaps := self.unreplayed - self.blind:
            corrections = self.unreplayed_corrections
            also = f" and {counted(corrections, 'correction')}" if corrections else ""
            rolls = counted(at_gaps - corrections, "roll")
            yield f"{rolls}{also} at a hidden gap could not be replayed."
        if self.sealed:
            sealed = counted(self.sealed, "sealed entry", "sealed entries")
            yield f"{sealed} could not be read; any rolls among them were not replayed."
        if self.unmatched_rerolls:
            rolls = counted(self.unmatched_rerolls, "revealed roll")
            yield f"For {rolls}, the voided roll that came first is still sealed."
        if self.late_corrections:
            yield (
                f"{counted(self.late_corrections, 'correction')} drew dice from a secret made in "
                "the same step, so the server could have chosen them."
            )
        if not self.matched and not self.earlier_entries:
            yield "With no receipt or earlier copy, a consistent rewrite or a cut would not show."
