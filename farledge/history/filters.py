"""Pages of the history. Every filter walks an index from a known entry, however long it is."""

import re
from datetime import datetime, timedelta
from functools import reduce
from heapq import nlargest
from operator import or_
from typing import Any

from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet

from campaign.core.text import for_search
from campaign.log import search_index, visibility
from campaign.log.events import is_one_action
from campaign.models import Campaign, Entry, Member
from campaign.models.history import Topic
from campaign.nights.lookups import Nights, start_of
from jumps.clock.events import ClockEvent
from jumps.jump.events import JumpCorrected
from jumps.rolls.timeline import TimelineEntry, for_member, with_sealed

PAGE, LONGEST_PAGE = 50, 500
MOST_CANDIDATES = 500
MOST_NAMESAKES = 200  # nights of one name
EXACT_FILTERS = ("person", "obstacle", "topic")
BLIND_OUTCOMES = ("success", "failure")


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
    return for_search(re.sub("[\"'‘’“”]", " ", text)).split() or text.split()


def _with_outcome(member: Member, entries: QuerySet[Entry], outcome: str) -> QuerySet[Entry]:
    """As the rolls now stand. A hidden gap leaves an outcome open, but a blind roll does not."""
    if outcome in BLIND_OUTCOMES:
        return visibility.only_visible(member, entries.filter(outcome=outcome), "gap_seal")
    later = member.campaign.entries.filter(roll_ref=OuterRef("roll_ref"), seq__gt=OuterRef("seq"))
    is_corrected = Q(Exists(later.filter(kind=JumpCorrected.kind)), topic=Topic.JUMP)
    return entries.filter(outcome=outcome).exclude(is_corrected)


def _narrowed(member: Member, filters: dict[str, Any]) -> tuple[QuerySet[Entry], range]:
    """By all but the character and the text."""
    exact = {name: filters[name] for name in EXACT_FILTERS if filters.get(name)}
    entries = visibility.entries(member).filter(**exact).order_by("-seq")
    span, within = _span(member.campaign, filters), Q(**_period(filters))
    if name := filters.get("label"):
        nights = Nights(member.campaign).called(name)[-MOST_NAMESAKES:] or [range(0)]
        span = range(max(span.start, nights[0].start), min(span.stop, nights[-1].stop))
        within &= reduce(or_, (Q(seq__gte=night.start, seq__lt=night.stop) for night in nights))
    if within:  # asked in this way, the database still walks the entries by their numbers
        entries = entries.alias(is_within=within).filter(is_within=True)
    if seqs := filters.get("entries"):
        entries = entries.filter(seq__in=seqs)
    if outcome := filters.get("outcome"):
        entries = _with_outcome(member, entries, outcome)
    return entries, span


def _newest(member: Member, filters: dict[str, Any], most: int) -> list[Entry]:
    (entries, span), words = _narrowed(member, filters), words_of(filters.get("text") or "")
    for word in words:
        entries = entries.filter(words__contains=word)
    walks = [entries]
    if ref := filters.get("character"):
        walks = [entries.filter(character=ref), entries.filter(others__gt="", others__contains=ref)]

    def newest(most: int, **seqs: object) -> list[Entry]:
        found = {entry for walk in walks for entry in walk.filter(**seqs)[:most]}
        return nlargest(most, found, key=lambda entry: entry.seq)

    likely = search_index.candidates(member.campaign_id, words, span, MOST_CANDIDATES)
    if likely is None:
        return newest(most, seq__gte=span.start, seq__lt=span.stop)
    found = newest(most, seq__in=likely)
    if len(likely) == MOST_CANDIDATES:  # a common word, so any other filter is the better guide
        found += newest(most - len(found), seq__gte=span.start, seq__lt=likely[-1])
    return found


def _whole_actions(member: Member, filters: dict[str, Any]) -> tuple[list[Entry], bool]:
    """A page that does not end in the middle of an action, and whether any entry is older."""
    entries, size = _newest(member, filters, PAGE + 1), PAGE

    def is_split() -> bool:
        edge = [visibility.event_for(member, entry) for entry in entries[size - 1 : size + 1]]
        if len(edge) < 2:
            return False
        if step := next((e for e in entries[size - 1 :: -1] if e.topic == Topic.CLOCK), None):
            back = step.seq - entries[size].seq
            if visibility.event_for(member, step, ClockEvent).takes_in(edge[1], back=back):
                return True
        return is_one_action(*reversed(edge))

    if not filters.get("text") and is_split():
        entries += _newest(member, filters | {"before": entries[-1].seq}, LONGEST_PAGE - PAGE)
        while size < LONGEST_PAGE and is_split():
            size += 1
    return entries[:size], len(entries) > size


def page_of(member: Member, filters: dict[str, Any]) -> tuple[list[TimelineEntry], int | None]:
    """A page, newest first, and the `before` that gives the next."""
    entries, has_older = _whole_actions(member, filters)
    page = for_member(member, entries)
    # A sealed entry matches no filter, or that would say what is in it.
    if not any(value for name, value in filters.items() if name != "before"):
        page = with_sealed(page, _span(member.campaign, filters).stop)
    return page, page[-1].seq if has_older else None
