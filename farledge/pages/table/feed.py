"""Every roll, newest first, as it now stands."""

from collections.abc import Collection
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
from campaign.log.events import SealLifted
from campaign.models import Member
from campaign.models.history import RESULT_TOPICS, Topic
from campaign.sheets.tokens import tokens_of
from jumps.jump.events import JumpRolled
from jumps.rolls.news import News
from jumps.rolls.story import RollStory, stories_of

LINES = 20
LINE = "farledge/pages/table/_line.html"


def _time(at: datetime, now: datetime) -> str:
    at = at.astimezone(now.tzinfo)
    return f"{at:%H:%M}" if at.date() == now.date() else format_date(at, "M j")


@dataclass(frozen=True)
class Feed:
    """The lines that a page is sent: all that it is to show, or `new` or `older` ones to add."""

    member: Member
    stories: list[RollStory]
    part: Literal["all", "new", "older"]
    has_older: bool = False

    def _key(self, story: RollStory, time: str) -> str:
        """All that its line is drawn from. GMs and players share one that has nothing sealed."""
        seals = (seal for step in story.steps for seal in (step.seal, step.gap_seal) if seal)
        sight = [(seal.lifted, self.member.is_gm) for seal in seals]
        parts = [self.member.campaign_id, story.steps[-1].hash, time, sight]
        return make_template_fragment_key("feed_line", parts)

    def lines(self) -> str:
        now, cache = timezone.localtime(), caches["template_fragments"]
        timed = [(story, _time(story.at, now)) for story in self.stories]
        wanted = {self._key(story, time): (story, time) for story, time in timed}
        drawn = cache.get_many(wanted)
        missing = {key: line for key, line in wanted.items() if key not in drawn}
        characters = (story.result.character for story, _ in missing.values())
        tokens = tokens_of(self.member.campaign, filter(None, characters))
        for key, (story, time) in missing.items():
            line = {"story": story, "time": time, "token": tokens.get(story.first.character)}
            drawn[key] = render_to_string(
                LINE,
                {**line, "event": story.result, "is_a_jump": isinstance(story.result, JumpRolled)},
            )
            cache.set(key, drawn[key], timeout=None)
        return SafeString("".join(drawn[key] for key in wanted))

    @property
    def oldest(self) -> int:
        return self.stories[-1].first.seq if self.stories else 0


def _newest_first(member: Member, refs: Collection[str] | Subquery) -> list[RollStory]:
    stories = stories_of(member.campaign, member, refs).values()
    return sorted(stories, key=lambda story: -story.first.seq)


def latest(member: Member, before: int | None) -> Feed:
    end = before or member.campaign.revision + 1
    made = visibility.entries(member).filter(
        topic__in=RESULT_TOPICS, kind__endswith=".rolled", seq__lt=end
    )
    found = _newest_first(member, Subquery(made.order_by("-seq").values("roll_ref")[: LINES + 1]))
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
    return Feed(member, _newest_first(member, refs), "new")
