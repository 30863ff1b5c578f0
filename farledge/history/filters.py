"""Pages of the history. Every filter walks an index from a known entry, however long it is."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from campaign import visibility
from campaign.entries.campaigns import CampaignLabeled
from campaign.models import Entry, Member
from jumps.timeline import TimelineEntry, for_member, with_sealed

PAGE = 50
EXACT_FILTERS = ("character", "person", "obstacle", "outcome", "topic", "label")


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


def page_of(member: Member, filters: dict[str, Any]) -> tuple[list[TimelineEntry], int | None]:
    """A page, newest first, and the `before` that gives the next."""
    entries = list(matching(member, filters)[: PAGE + 1])
    page = for_member(member, entries[:PAGE])
    # A sealed entry matches no filter, or that would say what is in it.
    if not any(value for name, value in filters.items() if name != "before"):
        end = member.campaign.revision + 1
        page = with_sealed(page, min(filters.get("before") or end, end))
    return page, page[-1].seq if len(entries) > PAGE else None


def labels(member: Member) -> list[str]:
    """The labels that the GM has set, latest first."""
    settings = member.campaign.entries.filter(topic="rules", kind=CampaignLabeled.kind)
    recent = settings.order_by("-seq").values_list("label", flat=True)[:500]
    return [label for label in dict.fromkeys(recent) if label]
