"""Which night an entry belongs to. A stretch that has no name is divided into days."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.dateformat import format as format_date

from campaign.core.text import bidi_isolate
from campaign.log import visibility
from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Campaign, Entry, Member
from campaign.nights.events import NightNames, NightRenamed, NightStarted

DAY_BEGINS = 6  # o'clock, so that a game which runs past midnight is one night


def start_of(day: date, hour: int = 0) -> datetime:
    """The moment at which that day and hour begin, in the viewer's time zone."""
    return timezone.make_aware(datetime.combine(day, time(hour)))


def day_of(at: datetime) -> date:
    return (timezone.localtime(at).replace(tzinfo=None) - timedelta(hours=DAY_BEGINS)).date()


def namings(campaign: Campaign) -> QuerySet[Entry]:
    kinds = (NightStarted.kind, NightRenamed.kind)
    return campaign.entries.filter(topic=NightStarted.topic, kind__in=kinds)


@dataclass(frozen=True)
class Night:
    name: str
    title: str
    span: range
    # The reader's first and last entries in it, and their nearest on either side.
    first: Entry
    last: Entry
    earlier: Entry | None
    later: Entry | None

    @property
    def days(self) -> list[date]:
        date_of = timezone.localdate if self.name else day_of
        return sorted({date_of(self.first.at), date_of(self.last.at)})


class Nights(NightNames):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self.campaign = campaign
        self._once_called = defaultdict[str, set[int]](set)
        for entry in sorted(namings(campaign).defer("words"), key=lambda entry: entry.seq):
            if entry.kind == NightStarted.kind:
                self.name(entry.seq, entry.label)
            else:
                self.rename(renaming := event_for(PLAYERS, entry, NightRenamed))
                self._once_called[renaming.was].add(renaming.night)

    @property
    def names(self) -> list[str]:
        """Latest first."""
        return list(dict.fromkeys(filter(None, map(self.name_at, reversed(self.starts)))))

    def key_of(self, seq: int, at: datetime) -> tuple[int, date | None]:
        """Equal for two entries of one night."""
        return self.start_of(seq), None if self.name_at(seq) else day_of(at)

    def title_of(self, seq: int, at: datetime) -> str:
        return bidi_isolate(self.name_at(seq)) or format_date(day_of(at), "l, F j, Y")

    def _stretch(self, seq: int) -> range:
        following = self.starts[bisect_right(self.starts, seq) :]
        return range(self.start_of(seq), following[0] if following else self.campaign.revision + 1)

    def called(self, name: str) -> list[range]:
        """Oldest first. A link that was posted may have a name that has since been changed."""
        starts = [start for start in self.starts if self.name_at(start) == name]
        return [self._stretch(start) for start in starts or sorted(self._once_called[name])]

    def _span_of(self, entry: Entry) -> range:
        stretch = self._stretch(entry.seq)
        if self.name_at(entry.seq):
            return stretch
        day = day_of(entry.at)
        begins, ends = start_of(day, DAY_BEGINS), start_of(day + timedelta(days=1), DAY_BEGINS)
        # The nearest on either side, since a clock that was set back can repeat a day.
        other_days = self.campaign.entries.exclude(at__gte=begins, at__lt=ends)
        numbers = other_days.order_by("seq").values_list("seq", flat=True)
        before = numbers.filter(seq__gte=stretch.start, seq__lt=entry.seq).last()
        after = numbers.filter(seq__gt=entry.seq, seq__lt=stretch.stop).first()
        return range(before + 1 if before else stretch.start, after or stretch.stop)

    def night_of(self, reader: Member, entry: Entry) -> Night:
        span, visible = self._span_of(entry), visibility.entries(reader).order_by("seq")
        within = visible.filter(seq__gte=span.start, seq__lt=span.stop)
        return Night(
            name=self.name_at(entry.seq),
            title=self.title_of(entry.seq, entry.at),
            span=span,
            first=within.first() or entry,
            last=within.last() or entry,
            earlier=visible.filter(seq__lt=span.start).last(),
            later=visible.filter(seq__gte=span.stop).first(),
        )
