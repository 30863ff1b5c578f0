"""Every roll, newest first and as it now stands, and whatever the clock has ended."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.core.cache import caches
from django.core.cache.utils import make_template_fragment_key
from django.db.models import Subquery
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.safestring import SafeString

from campaign.log import visibility
from campaign.log.events import ENTRY_KINDS, NOTABLE, SealLifted
from campaign.models import Entry, Member
from campaign.models.history import RESULT_TOPICS, Topic
from campaign.sheets.tokens import tokens_of
from jumps.jump.events import JumpRolled
from jumps.rolls.news import News
from jumps.rolls.story import RollStory, stories_of
from jumps.sharing.posts import path_of

LINES = 20
LINE = "farledge/pages/table/_line.html"
CLOCK_LINE = "farledge/pages/table/_clock_line.html"


def _time(at: datetime, now: datetime) -> str:
    at = at.astimezone(now.tzinfo)
    return f"{at:%H:%M}" if at.date() == now.date() else format_date(at, "M j")


def _first(line: RollStory | Entry) -> Entry:
    return line if isinstance(line, Entry) else line.first


@dataclass(frozen=True)
class Feed:
    """The lines that a page is sent: all that it is to show, or `new` or `older` ones to add."""

    member: Member
    told: list[RollStory | Entry]  # an entry is a notable move of the clock
    part: Literal["all", "new", "older"]
    has_older: bool = False

    @property
    def stories(self) -> list[RollStory]:
        return [line for line in self.told if isinstance(line, RollStory)]

    def _key(self, line: RollStory | Entry, time: str) -> str:
        """All that it is drawn from. GMs and players share a line that has nothing sealed."""
        steps = [line] if isinstance(line, Entry) else line.steps
        seals = (seal for step in steps for seal in (step.seal, step.gap_seal) if seal)
        sight = [(seal.lifted, self.member.is_gm) for seal in seals]
        parts = [self.member.campaign_id, steps[-1].hash, time, sight]
        return make_template_fragment_key("feed_line", parts)

    def _drawn(self, line: RollStory | Entry, time: str, tokens: Mapping[str, str]) -> str:
        if isinstance(line, Entry):
            event = visibility.event_for(self.member, line)
            context = {"entry": line, "event": event, "path": path_of(line, event), "time": time}
            return render_to_string(CLOCK_LINE, context)
        token, is_a_jump = tokens.get(line.first.character), isinstance(line.result, JumpRolled)
        context = {"story": line, "event": line.result, "token": token, "time": time}
        return render_to_string(LINE, context | {"is_a_jump": is_a_jump})

    def lines(self) -> str:
        now, cache = timezone.localtime(), caches["template_fragments"]
        timed = [(line, _time(_first(line).at, now)) for line in self.told]
        wanted = {self._key(line, time): (line, time) for line, time in timed}
        drawn = cache.get_many(wanted)
        missing = {key: each for key, each in wanted.items() if key not in drawn}
        stories = (line for line, _ in missing.values() if isinstance(line, RollStory))
        tokens = tokens_of(
            self.member.campaign, filter(None, (s.result.character for s in stories))
        )
        for key, (line, time) in missing.items():
            drawn[key] = self._drawn(line, time, tokens)
            cache.set(key, drawn[key], timeout=None)
        return SafeString("".join(drawn[key] for key in wanted))

    @property
    def oldest(self) -> int:
        return _first(self.told[-1]).seq if self.told else 0


def _kinds_told() -> list[str]:
    return [name for name, kind in ENTRY_KINDS.items() if name.endswith(".rolled") and kind.is_news]


def _newest_first(
    member: Member, refs: Collection[str] | Subquery, moves: Iterable[Entry]
) -> list[RollStory | Entry]:
    stories = stories_of(member.campaign, member, refs).values()
    rolls = (story for story in stories if ENTRY_KINDS[story.first.kind].is_news)
    return sorted([*rolls, *moves], key=lambda line: -_first(line).seq)


def latest(member: Member, before: int | None) -> Feed:
    end = before or member.campaign.revision + 1
    entries = visibility.entries(member).filter(seq__lt=end).order_by("-seq")
    made = entries.filter(topic__in=RESULT_TOPICS, kind__in=_kinds_told())
    moves: Iterable[Entry] = ()
    if member.campaign.clock:
        notable = member.campaign.entries.filter(outcome=NOTABLE, seq__lt=end)
        moves = notable.order_by("-seq")[: LINES + 1]
    found = _newest_first(member, Subquery(made.values("roll_ref")[: LINES + 1]), moves)
    return Feed(member, found[:LINES], "all", has_older=len(found) > LINES)


def since(news: News, before: int | None) -> Feed:
    """The lines that are new to a page, or have changed. A reveal could change any of them."""
    member, entries = news.member, news.entries
    refs = {entry.roll_ref for entry in entries if entry.topic in (*RESULT_TOPICS, Topic.VOID)}
    if not news.is_complete or len(refs) > LINES or any(e.kind == SealLifted.kind for e in entries):
        return latest(member, before)
    if news.is_only_dice:  # so nothing has become of them yet
        rolled = (entry for entry in reversed(entries) if entry.topic == Topic.DICE)
        return Feed(member, [RollStory(member, [e], was_rolled_again=False) for e in rolled], "new")
    moves = (entry for entry in entries if entry.outcome == NOTABLE)
    return Feed(member, _newest_first(member, refs, moves), "new")
