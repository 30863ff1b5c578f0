"""Every roll, newest first, as it now stands."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from django.utils import timezone
from django.utils.dateformat import format as format_date

from campaign.log import visibility
from campaign.log.events import SealLifted
from campaign.models import Member
from campaign.models.history import RESULT_TOPICS, Topic
from campaign.sheets.tokens import tokens_of
from jumps.rolls.news import News
from jumps.rolls.story import RollStory, stories_of

LINES = 20


@dataclass(frozen=True)
class FeedLine:
    feed: "Feed"
    story: RollStory
    is_drawn: bool

    @property
    def token(self) -> str:
        return self.feed.tokens.get(self.story.first.character, "")

    @cached_property
    def time(self) -> str:
        at = timezone.localtime(self.story.at)
        return format_date(at, "H:i" if at.date() == self.feed.today else "M j")

    @property
    def key(self) -> str:
        """All that it is drawn from, for the fragment cache."""
        first, last = self.story.first, self.story.steps[-1]
        lifted = [seal and seal.lifted for seal in (first.seal, first.gap_seal)]
        reader = self.feed.member.campaign_id, self.feed.member.is_gm
        return f"{reader} {last.hash} {lifted} {self.time} {self.is_drawn}"


@dataclass(frozen=True)
class Feed:
    """The lines that a page is sent: all that it is to show, or `new` or `older` ones to add."""

    member: Member
    stories: list[RollStory]
    part: Literal["all", "new", "older"]
    has_older: bool = False

    @cached_property
    def today(self) -> date:
        return timezone.localdate()

    @cached_property
    def tokens(self) -> dict[str, str]:
        return tokens_of(self.member.campaign, {story.first.character for story in self.stories})

    @property
    def lines(self) -> list[FeedLine]:
        newest = self.stories[0] if self.stories and self.part != "older" else None
        return [
            FeedLine(self, story, story is newest and story.first.topic == Topic.JUMP)
            for story in self.stories
        ]

    @property
    def oldest(self) -> int:
        return self.stories[-1].first.seq if self.stories else 0


def _newest_first(member: Member, refs: Collection[str]) -> list[RollStory]:
    stories = stories_of(member.campaign, member, refs).values()
    return sorted(stories, key=lambda story: -story.first.seq)


def latest(member: Member, before: int | None = None) -> Feed:
    end = before or member.campaign.revision + 1
    made = visibility.entries(member).filter(kind__endswith=".rolled", seq__lt=end)
    newest = made.order_by("-seq").values_list("seq", "roll_ref")
    # Each topic is read from its own index, however many other entries lie between.
    found = sorted(
        row for topic in RESULT_TOPICS for row in newest.filter(topic=topic)[: LINES + 1]
    )
    stories = _newest_first(member, [ref for _, ref in found[-LINES:]])
    return Feed(member, stories, "older" if before else "all", has_older=len(found) > LINES)


def since(news: News) -> Feed:
    """The lines that are new to a page, or have changed. A reveal could change any of them."""
    member, entries = news.member, news.entries
    refs = {entry.roll_ref for entry in entries if entry.topic in (*RESULT_TOPICS, Topic.VOID)}
    if not news.is_complete or len(refs) > LINES or any(e.kind == SealLifted.kind for e in entries):
        return latest(member)
    if news.is_only_dice:  # so nothing has become of them yet
        rolled = (entry for entry in reversed(entries) if entry.topic == Topic.DICE)
        return Feed(member, [RollStory(member, [e], was_rolled_again=False) for e in rolled], "new")
    return Feed(member, _newest_first(member, refs), "new")
