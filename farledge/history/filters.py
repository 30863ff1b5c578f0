"""Pages of the history. Every filter walks an index from a known entry, however long it is."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Max, Min, Q, QuerySet
from django.utils import timezone

from campaign.campaigns.events import CampaignLabeled
from campaign.log import search_index, visibility
from campaign.models import Campaign, Entry, Member
from jumps.rolls.timeline import TimelineEntry, for_member, with_sealed

PAGE = 50
MOST_CANDIDATES = 500
EXACT_FILTERS = ("character", "person", "obstacle", "outcome", "topic", "label")


def start_of(day: date, hour: int = 0) -> datetime:
    """The moment at which that day and hour begin, in the viewer's time zone."""
    return timezone.make_aware(datetime.combine(day, time(hour)))


def _period(filters: dict[str, Any]) -> dict[str, datetime]:
    since, until = filters.get("since"), filters.get("until")
    period = {"gte": since, "lt": until and until + timedelta(days=1)}
    return {f"at__{lookup}": start_of(day) for lookup, day in period.items() if day}


def _span(campaign: Campaign, filters: dict[str, Any]) -> range:
    """A stretch of the history that has all the entries of the dates asked for."""
    end, period = campaign.revision + 1, _period(filters)
    in_order = campaign.entries.filter(chain_at=None).order_by("at", "seq")

    def first_from(moment: datetime) -> int:
        return in_order.filter(at__gte=moment).values_list("seq", flat=True).first() or end

    start = first_from(period["at__gte"]) if "at__gte" in period else 1
    stop = first_from(period["at__lt"]) if "at__lt" in period else end
    if period:
        others = campaign.entries.filter(chain_at__isnull=False, **period)
        first, last = others.aggregate(Min("seq"), Max("seq")).values()
        if first:
            start, stop = min(start, first), max(stop, last + 1)
    return range(start, min(stop, filters.get("before") or end))


def words_of(text: str) -> list[str]:
    """Keyboards differ in their quotes and apostrophes, so those only part words."""
    return re.sub("[\"'‘’“”]", " ", text).casefold().split() or text.split()


def _newest(member: Member, filters: dict[str, Any], most: int) -> list[Entry]:
    exact = {name: filters[name] for name in EXACT_FILTERS if filters.get(name)}
    entries = visibility.entries(member).filter(**exact).order_by("-seq")
    words, span = words_of(filters.get("text") or ""), _span(member.campaign, filters)
    if period := _period(filters):
        # Asked in this way, the database still walks the entries by their numbers.
        entries = entries.alias(is_within=Q(**period)).filter(is_within=True)
    for word in words:
        entries = entries.filter(words__contains=word)

    def between(start: int, stop: int) -> QuerySet[Entry]:
        return entries.filter(seq__gte=start, seq__lt=stop)

    likely = search_index.candidates(member.campaign_id, words, span, MOST_CANDIDATES)
    if likely is None:
        return list(between(span.start, span.stop)[:most])
    found = list(entries.filter(seq__in=likely)[:most])
    if len(likely) == MOST_CANDIDATES:  # a common word, so any other filter is the better guide
        found += between(span.start, likely[-1])[: most - len(found)]
    return found


def page_of(member: Member, filters: dict[str, Any]) -> tuple[list[TimelineEntry], int | None]:
    """A page, newest first, and the `before` that gives the next."""
    entries = _newest(member, filters, PAGE + 1)
    page = for_member(member, entries[:PAGE])
    # A sealed entry matches no filter, or that would say what is in it.
    if not any(value for name, value in filters.items() if name != "before"):
        page = with_sealed(page, _span(member.campaign, filters).stop)
    return page, page[-1].seq if len(entries) > PAGE else None


def labelings(campaign: Campaign) -> QuerySet[Entry]:
    return campaign.entries.filter(topic=CampaignLabeled.topic, kind=CampaignLabeled.kind)


def labels(member: Member) -> list[str]:
    """The labels that the GM has set, latest first."""
    recent = labelings(member.campaign).order_by("-seq").values_list("label", flat=True)[:500]
    return [label for label in dict.fromkeys(recent) if label]
