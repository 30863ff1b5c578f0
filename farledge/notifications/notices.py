"""Builds notices for Discord and mail from unsent entries, as the players may see them.

Whom each one waits on comes from `jumps.rolls.waiting`.
"""

from collections import defaultdict
from dataclasses import dataclass

from django.conf import settings
from django.urls import reverse

from campaign.core.amounts import plain
from campaign.log.events import ENTRY_KINDS, Event, SealLifted
from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Campaign, Entry, Member
from campaign.people.events import MemberReminded
from jumps.clock import events as clock
from jumps.dice.events import CallEvent
from jumps.models import Channel
from jumps.rolls import queue
from jumps.rolls.events import Requested, Result, Voided, Withdrawn
from jumps.rolls.story import stories_among, story_of
from jumps.rolls.waiting import all_waits
from jumps.sharing.posts import as_post

BATCH = 100
MOST_TASKS = 10


@dataclass(frozen=True)
class Notice:
    seq: int
    event: Event
    text: str
    waits_on: list[Member]
    is_chosen: bool  # whether the GM sends its kind. A person it waits on is told either way.


def site_of(channel: Channel) -> str:
    site: str = settings.SITE_URL or channel.site
    return site


def _left_out(campaign: Campaign, entries: list[Entry]) -> set[str]:
    """The refs of the rolls among these that the GM has chosen not to send."""
    if campaign.rolls_sent == Campaign.Sent.ALL:
        return set()
    rolls = campaign.instantrolls.filter(ref__in=[entry.roll_ref for entry in entries])
    unwanted = rolls.filter(call=None) if campaign.rolls_sent == Campaign.Sent.CALLED else rolls
    return set(unwanted.values_list("ref", flat=True))


def _revealed(campaign: Campaign, reveal: SealLifted) -> list[str]:
    """What the players can now see, which was never sent."""
    if reveal.obstacle and reveal.what == "gap":
        obstacle = campaign.obstacles.get(ref=reveal.obstacle.ref)
        deep = f", and {plain(obstacle.depth)} ft deep" if obstacle.depth else ""
        return [f"It is {plain(obstacle.gap)} ft {obstacle.words.extent}{deep}."]
    story = story_of(campaign, PLAYERS, reveal.roll_ref) if reveal.roll_ref else None
    return [story.statement, *story.in_full] if story else []


class _NoticeWriter:
    """What is waiting now, against which a batch of entries is read."""

    def __init__(self, channel: Channel, entries: list[Entry], style: str) -> None:
        self.channel, self.campaign, self.style = channel, channel.campaign, style
        self.waits = all_waits(self.campaign)
        self.left_out = _left_out(self.campaign, entries)
        self.stories = stories_among(self.campaign, PLAYERS, entries)
        self.waiting: defaultdict[int, dict[Member, None]] = defaultdict(dict)
        for wait in self.waits:
            self.waiting[wait.entry.seq][wait.member] = None
        seats = self.campaign.members.active().select_related("user")
        for member, answer in queue.turned_down(seats):
            self.waiting[answer.seq][member] = None
        # A passenger may refuse, though the GM need not wait for that.
        carrying = self.campaign.jumps.filter(status="pending", passenger__owner__in=seats)
        for jump in carrying.select_related("entry", "passenger__owner__user"):
            assert jump.passenger and jump.passenger.owner
            self.waiting[jump.entry.seq][jump.passenger.owner] = None

    def notice_of(self, entry: Entry) -> Notice | None:
        event, site = event_for(PLAYERS, entry), site_of(self.channel)
        # Nobody is told of what they have just done themselves.
        people = [m for m in self.waiting[entry.seq] if not event.by or m.ref != event.by.ref]
        more, link, is_chosen = list[str](), "", entry.roll_ref not in self.left_out
        match event:
            case Requested() if not self.waiting[entry.seq]:
                return None  # it has been answered, and the answer says it all
            case Withdrawn() if not (people or self._was_announced(entry)):
                return None
            case clock.Moved(is_notable=False) | SealLifted(what=clock.WANDERING_CHECK):
                return None
            case Result() | Voided():
                more = self.stories[entry.seq].beyond(entry)
            case CallEvent():
                is_chosen = self.campaign.rolls_sent != Campaign.Sent.JUMPS
            case SealLifted():
                more = _revealed(self.campaign, event)
                if event.obstacle and not event.roll_ref:
                    link = site + reverse("obstacle", args=[self.campaign.pk, event.obstacle.ref])
            case MemberReminded():
                own = [wait for wait in self.waits if wait.member.ref == event.member.ref]
                if not (due := [wait for wait in own if wait.entry.seq < entry.seq]):
                    return None
                people = [due[0].member]
                more = [f"{wait.task}." for wait in due[:MOST_TASKS]]
                link = site + self.campaign.get_absolute_url()
        text = as_post(entry, site, self.style, more=more, link=link)
        return Notice(entry.seq, event, text, people, is_chosen)

    def _was_announced(self, ending: Entry) -> bool:
        steps = self.campaign.entries.filter(roll_ref=ending.roll_ref)
        return steps.filter(seq__lte=self.channel.sent_through).exists()


def unsent(channel: Channel, style: str) -> tuple[list[Notice], int]:
    """The next batch, and the entry that it reaches."""
    campaign, news = channel.campaign, [name for name, kind in ENTRY_KINDS.items() if kind.is_news]
    later = campaign.entries.filter(seq__gt=channel.sent_through, seq__lte=campaign.revision)
    entries = list(later.filter(seal=None, kind__in=news).order_by("seq")[:BATCH])
    through = entries[-1].seq if len(entries) == BATCH else campaign.revision
    if not entries:
        return [], through
    return list(
        filter(None, map(_NoticeWriter(channel, entries, style).notice_of, entries))
    ), through
