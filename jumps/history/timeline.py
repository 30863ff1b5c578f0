"""Pages of the history. Every filter walks an index from a known entry, however long it is."""

import json
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from campaign import visibility
from campaign.models import Campaign, Entry, Member
from campaign.proof import chain
from jumps.history import sharing, wording
from jumps.proof.event import Event

PAGE = 50
EXACT_FILTERS = ("character", "person", "obstacle", "outcome", "topic", "label")


@dataclass(frozen=True)
class Told:
    """An entry as one member may read it."""

    seq: int
    jump: str
    path: str
    line: str  # the entry with just the parts that this member may see
    sealed: bool
    imported: bool
    voided: bool = False
    superseded: bool = False  # a correction has since replaced this result

    @cached_property
    def event(self) -> Event:
        line = json.loads(self.line)
        return Event.model_validate(chain.unseal(line["body"], line.get("parts", {})))

    @cached_property
    def sentence(self) -> str:
        return wording.sentence(self.event)


def _fates(campaign: Campaign, entries: list[Entry]) -> tuple[set[str], set[int]]:
    """Of these results: the jumps that are void, and the entries that no correction replaced."""
    rolls = [entry.jump for entry in entries if entry.outcome]
    jumps = list(campaign.jumps.filter(ref__in=rolls).values_list("ref", "status", "entry"))
    return {ref for ref, status, _ in jumps if status == "void"}, {entry for *_, entry in jumps}


def statuses(campaign: Campaign, entries: list[Entry]) -> dict[int, str]:
    """Whether each result among them still counts."""
    voided, latest = _fates(campaign, entries)
    return {
        entry.seq: "void"
        if entry.jump in voided
        else "stands"
        if entry.pk in latest
        else "corrected"
        for entry in entries
        if entry.outcome
    }


def tell(member: Member, entries: list[Entry]) -> list[Told]:
    voided, standing = _fates(member.campaign, entries)
    return [
        Told(
            seq=entry.seq,
            jump=entry.jump,
            path=sharing.path_of(entry),
            line=visibility.line(member, entry),
            sealed=not visibility.sees_behind(visibility.PLAYERS, entry.seal),
            imported=entry.seq <= member.campaign.imported_through,
            voided=bool(entry.outcome) and entry.jump in voided,
            superseded=bool(entry.outcome) and entry.pk not in standing,
        )
        for entry in entries
    ]


def _first_entry_of(member: Member, day: date) -> int:
    """The first entry on or after the viewer's local day."""
    midnight = timezone.make_aware(datetime.combine(day, time.min))
    later = member.campaign.entries.filter(at__gte=midnight).order_by("at", "seq")
    return later.values_list("seq", flat=True).first() or member.campaign.revision + 1


def matching(member: Member, filters: dict[str, Any]) -> QuerySet[Entry]:
    exact = {name: filters[name] for name in EXACT_FILTERS if filters.get(name)}
    entries = visibility.entries(member).filter(**exact)
    ends = [filters["before"]] if filters.get("before") else []
    if until := filters.get("until"):
        ends.append(_first_entry_of(member, until + timedelta(days=1)))
    if ends:
        entries = entries.filter(seq__lt=min(ends))
    if since := filters.get("since"):
        entries = entries.filter(seq__gte=_first_entry_of(member, since))
    for word in (filters.get("text") or "").casefold().split():
        entries = entries.filter(words__contains=word)
    return entries.order_by("-seq")


def page_of(member: Member, filters: dict[str, Any]) -> tuple[list[Told], int | None]:
    """A page, newest first, and the `before` that gives the next."""
    entries = list(matching(member, filters)[: PAGE + 1])
    return tell(member, entries[:PAGE]), entries[PAGE - 1].seq if len(entries) > PAGE else None


def labels(member: Member) -> list[str]:
    """The labels that the GM has set, latest first."""
    settings = member.campaign.entries.filter(topic="rules", kind="campaign.labeled")
    recent = settings.order_by("-seq").values_list("label", flat=True)[:500]
    return [label for label in dict.fromkeys(recent) if label]


def sheet_changes_before(member: Member, character: str, seq: int) -> list[Told]:
    """What changed on a sheet between the character's previous roll and this entry."""
    earlier = visibility.entries(member).filter(character=character, seq__lt=seq).order_by("-seq")
    previous = earlier.filter(kind="jump.rolled").values_list("seq", flat=True).first() or 0
    changes = earlier.filter(kind="sheet.changed", seq__gt=previous)[:PAGE]
    return tell(member, list(changes)[::-1])
