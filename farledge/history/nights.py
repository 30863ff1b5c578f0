"""A game night is all the entries under one label or, with no label, those of one day."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone
from django.utils.dateformat import format as format_date

from campaign.core.text import bidi_isolate
from campaign.log import visibility
from campaign.log.events import Event
from campaign.models import Entry, Member
from farledge.history.filters import labelings, start_of

DAY_BEGINS = 6  # o'clock, so that a game which runs past midnight is one night


def day_of(moment: Event | Entry) -> date:
    local = timezone.localtime(moment.at).replace(tzinfo=None)
    return (local - timedelta(hours=DAY_BEGINS)).date()


def title_of(moment: Event | Entry) -> str:
    return bidi_isolate(moment.label) or format_date(day_of(moment), "l, F j, Y")


@dataclass(frozen=True)
class Night:
    title: str
    span: range
    # The nearest entries that the reader can see in the nights on either side.
    earlier: Entry | None
    later: Entry | None


def night_of(member: Member, entry: Entry) -> Night:
    campaign, visible = member.campaign, visibility.entries(member).order_by("seq")
    changes = labelings(campaign).order_by("seq").values_list("seq", flat=True)
    start = changes.filter(seq__lte=entry.seq).last() or 1
    stop = changes.filter(seq__gt=entry.seq).first() or campaign.revision + 1
    if not entry.label:
        day = day_of(entry)
        begins, ends = start_of(day, DAY_BEGINS), start_of(day + timedelta(days=1), DAY_BEGINS)
        # The nearest on either side, since a clock that was set back can repeat a day.
        other_days = campaign.entries.exclude(at__gte=begins, at__lt=ends).order_by("seq")
        numbers = other_days.filter(seq__gte=start, seq__lt=stop).values_list("seq", flat=True)
        start = (numbers.filter(seq__lt=entry.seq).last() or start - 1) + 1
        stop = numbers.filter(seq__gt=entry.seq).first() or stop
    earlier, later = visible.filter(seq__lt=start).last(), visible.filter(seq__gte=stop).first()
    return Night(title_of(entry), range(start, stop), earlier, later)
