"""A game night is all the entries under one label or, with no label, those of one day."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone
from django.utils.dateformat import format as format_date

from campaign import visibility
from campaign.entries import Event
from campaign.models import Entry, Member
from campaign.rules.text import isolated
from farledge.history.filters import first_entry_from, labelings

DAY_BEGINS = 6  # o'clock, so that a game which runs past midnight is one night


def day_of(moment: Event | Entry) -> date:
    local = timezone.localtime(moment.at).replace(tzinfo=None)
    return (local - timedelta(hours=DAY_BEGINS)).date()


def title_of(moment: Event | Entry) -> str:
    return isolated(moment.label) or format_date(day_of(moment), "l, F j, Y")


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
        start = max(start, first_entry_from(campaign, day, DAY_BEGINS))
        stop = min(stop, first_entry_from(campaign, day + timedelta(days=1), DAY_BEGINS))
    earlier, later = visible.filter(seq__lt=start).last(), visible.filter(seq__gte=stop).first()
    return Night(title_of(entry), range(start, stop), earlier, later)
