"""Entries as a member reads them in a list, with what has since become of each roll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from campaign import visibility
from campaign.entries import Event
from campaign.entries.sheets import SheetChanged
from campaign.models import Campaign, Entry, Member
from campaign.models.history import Topic
from jumps import sharing
from jumps.entries.jump_results import JumpRolled
from jumps.models import Roll, roll_models

MOST_SHEET_CHANGES = 50
RECENT_RESULTS = 20


@dataclass(frozen=True)
class TimelineEntry:
    seq: int
    event: Event
    path: str
    is_secret: bool
    is_imported: bool
    was_secret: bool
    status: str  # as `statuses` gives it, if this is a result
    sealed_after: range = range(0)  # the entries just after it that the reader cannot see

    @property
    def sentence(self) -> str:
        return self.event.sentence()

    @property
    def is_void(self) -> bool:
        return self.status == "void"


def statuses(campaign: Campaign, entries: Sequence[Entry]) -> dict[int, str]:
    """Whether each result among them "stands", was "corrected" later, or is "void"."""
    results = [entry for entry in entries if entry.outcome]
    rolls = {
        ref: (status, latest)
        for model in roll_models()
        for ref, status, latest in model._default_manager.filter(
            campaign=campaign, ref__in=[entry.jump for entry in results]
        ).values_list("ref", "status", "entry")
    }

    def status_of(entry: Entry) -> str:
        status, latest = rolls.get(entry.jump, (Roll.Status.ROLLED, entry.pk))
        if status == Roll.Status.VOID:
            return "void"
        return "stands" if entry.pk == latest else "corrected"

    return {entry.seq: status_of(entry) for entry in results}


def for_member(member: Member, entries: Sequence[Entry]) -> list[TimelineEntry]:
    status_of = statuses(member.campaign, entries)
    return [
        TimelineEntry(
            seq=entry.seq,
            event=visibility.event_for(member, entry),
            path=sharing.path_of(entry),
            is_secret=not visibility.sees_behind(visibility.PLAYERS, entry.seal),
            was_secret=entry.seal is not None and entry.seal.lifted,
            is_imported=entry.seq <= member.campaign.imported_through,
            status=status_of.get(entry.seq, ""),
        )
        for entry in entries
    ]


def with_sealed(entries: Sequence[TimelineEntry], end: int) -> list[TimelineEntry]:
    """`entries` are all that the reader can see before `end`, newest first."""
    ends = [end, *(entry.seq for entry in entries)]
    return [
        replace(entry, sealed_after=range(entry.seq + 1, newer))
        for entry, newer in zip(entries, ends, strict=False)
    ]


def still_sealed_before(campaign: Campaign, seq: int) -> int:
    """A GM could empty any narrower count, with a small open roll between their tries."""
    return campaign.entries.filter(
        seal__in=campaign.seals.filter(lifted=False), seq__lt=seq
    ).count()


def latest_results(member: Member, most: int, after: int = 0) -> list[TimelineEntry]:
    """Newest first, leaving out those that a correction has replaced."""
    results = visibility.entries(member).filter(topic=Topic.ROLL, seq__gt=after).order_by("-seq")
    recent = list(results[:RECENT_RESULTS])
    latest = {entry.jump: entry for entry in reversed(recent)}
    return for_member(member, [entry for entry in recent if latest[entry.jump] is entry][:most])


def sheet_changes_before(member: Member, character: str, seq: int) -> list[TimelineEntry]:
    """What changed on a sheet between the character's previous roll and this entry."""
    earlier = visibility.entries(member).filter(character=character, seq__lt=seq).order_by("-seq")
    previous = earlier.filter(kind=JumpRolled.kind).values_list("seq", flat=True).first() or 0
    changes = earlier.filter(kind=SheetChanged.kind, seq__gt=previous)[:MOST_SHEET_CHANGES]
    return for_member(member, list(changes)[::-1])
