"""What has happened since an open page was drawn, as far as its member may see."""

from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from campaign.core.http import number_in, page
from campaign.log import chain, visibility
from campaign.log.events import ENTRY_KINDS, NOTABLE, Event
from campaign.models import Entry, Member
from campaign.models.history import Topic
from campaign.sheets.events import NextLevelReached
from campaign.sheets.tokens import tokens_of
from jumps.dice.events import CallEnded, CallMade, DiceRolled, SkipUndone
from jumps.rolls.events import DiceCommitted, RollEvent
from jumps.sharing.posts import path_of

MOST_READ = 200
MOST_JUMPS_TOLD = 20
MOST_OTHERS_TOLD = 4
ANNOUNCED = (CallMade.kind, CallEnded.kind, SkipUndone.kind, NextLevelReached.kind)


class Told(NamedTuple):
    event: Event
    path: str
    token: str


@dataclass(frozen=True)
class News:
    member: Member
    seen: int | None  # the history's length, as the page has it
    seen_version: int | None
    # Whether the page is only catching up with this campaign, and not answering a tap.
    is_following: bool

    @cached_property
    def _rows(self) -> list[Entry]:
        """The page's last entry, and the newest of those after it. Some may be sealed."""
        campaign, seen = self.member.campaign, self.seen
        if seen is None or seen >= campaign.revision:
            return []
        rows = campaign.entries.select_related("seal", "gap_seal")
        since = Q(seq__gte=max(seen, campaign.revision - MOST_READ), seq__lte=campaign.revision)
        is_far_behind = campaign.revision - seen > MOST_READ
        return list(rows.filter(since | Q(seq=seen) if is_far_behind else since).order_by("seq"))

    @cached_property
    def entries(self) -> list[Entry]:
        """Oldest first."""
        new = (entry for entry in self._rows if entry.seq != self.seen)
        return [entry for entry in new if visibility.sees_behind(self.member, entry.seal)]

    @property
    def held(self) -> str:
        """The receipt of the page's last entry, hashed afresh, which spares its witness asking."""
        entry = next((entry for entry in self._rows if entry.seq == self.seen), None)
        return chain.fresh_receipt(entry.seq, entry.prev, entry.body) if entry else ""

    @property
    def is_complete(self) -> bool:
        """Whether `entries` are all that the page lacks of the history."""
        if self.seen is None or self.seen_version is None:
            return False
        return 0 <= self.member.campaign.revision - self.seen <= MOST_READ

    @property
    def is_all_in_the_history(self) -> bool:
        """Whether nothing but `entries` can have changed the page."""
        if not self.is_following or not self.is_complete:
            return False
        assert self.seen is not None
        return self.seen_version == self.member.version - self.member.campaign.revision + self.seen

    def is_plain(self, entry: Entry) -> bool:
        """Whether it is dice that answer no call and replace no roll, and so change nothing."""
        if entry.kind != DiceRolled.kind:
            return entry.kind == DiceCommitted.kind
        event = visibility.event_for(self.member, entry, DiceRolled)
        return not (event.call or event.replaces)

    @cached_property
    def is_only_dice(self) -> bool:
        return self.is_all_in_the_history and all(map(self.is_plain, self.entries))

    @property
    def touches_the_box(self) -> bool:
        """A member's own roll changes their commitment and their recent dice."""
        return not self.is_only_dice or any(e.person == self.member.ref for e in self.entries)

    @cached_property
    def rolls(self) -> list[Told]:
        """Those to announce. Other dice are capped apart, so that they never push out a jump."""
        news = (e for e in self.entries if ENTRY_KINDS[e.kind].is_news)
        lesser = [
            e for e in news if e.topic == Topic.DICE or e.kind in ANNOUNCED or e.outcome == NOTABLE
        ]
        # The dice box has shown the member their own.
        others = [entry for entry in lesser if entry.person != self.member.ref]
        jumps = {entry.roll_ref: entry for entry in self.entries if entry.topic == Topic.JUMP}
        told = [*list(jumps.values())[-MOST_JUMPS_TOLD:], *others[-MOST_OTHERS_TOLD:]]
        events = {
            e: visibility.event_for(self.member, e) for e in sorted(told, key=attrgetter("seq"))
        }
        rollers = (event.character for event in events.values() if isinstance(event, RollEvent))
        tokens = tokens_of(self.member.campaign, filter(None, rollers))
        return [
            Told(event, path_of(entry, event), tokens.get(entry.character, ""))
            for entry, event in events.items()
        ]


def news_for(request: HttpRequest, member: Member) -> News:
    """`static/js/live.js` sends these headers."""
    is_refresh = request.headers.get("HX-Trigger") == "refresh"
    return News(
        member,
        seen=number_in(request.headers, "Seen-Revision"),
        seen_version=number_in(request.headers, "Seen-Version"),
        is_following=is_refresh and "Changed-Elsewhere" not in request.headers,
    )


def only_the_news(request: HttpRequest, news: News) -> HttpResponse:
    """The update for a page that nothing has touched."""
    return page(request, news.member, "base.html", news=news)
