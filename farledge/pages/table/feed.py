"""Every roll, newest first, as it now stands."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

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


class FeedLine(NamedTuple):
    story: RollStory
    time: str
    is_drawn: bool
    key: str  # all that it is drawn from, for the fragment cache


@dataclass(frozen=True)
class Feed:
    """The lines that a page is sent: all that it is to show, or `new` or `older` ones to add."""

    member: Member
    stories: list[RollStory]
    part: Literal["all", "new", "older"]
    has_older: bool = False

    @cached_property
    def tokens(self) -> dict[str, str]:
        """Read only if a line is not in the cache."""
        return tokens_of(self.member.campaign, {story.first.character for story in self.stories})

    @cached_property
    def lines(self) -> list[FeedLine]:
        now, reader = timezone.localtime(), (self.member.campaign_id, self.member.is_gm)

        def line(story: RollStory) -> FeedLine:
            first, at = story.first, story.at.astimezone(now.tzinfo)
            time = f"{at:%H:%M}" if at.date() == now.date() else format_date(at, "M j")
            is_newest = story is self.stories[0] and self.part != "older"
            is_drawn = is_newest and first.topic == Topic.JUMP
            lifted = [seal and seal.lifted for seal in (first.seal, first.gap_seal)]
            key = f"{reader} {story.steps[-1].hash} {lifted} {time} {is_drawn}"
            return FeedLine(story, time, is_drawn, key)

        return list(map(line, self.stories))

    @property
    def key(self) -> list[str]:
        return [line.key for line in self.lines]

    @property
    def oldest(self) -> int:
        return self.stories[-1].first.seq if self.stories else 0


def _newest_first(member: Member, refs: Collection[str]) -> list[RollStory]:
    stories = stories_of(member.campaign, member, refs).values()
    return sorted(stories, key=lambda story: -story.first.seq)


def latest(member: Member, before: int | None = None) -> Feed:
    end = before or member.campaign.revision + 1
    made = visibility.entries(member).filter(
        topic__in=RESULT_TOPICS, kind__endswith=".rolled", seq__lt=end
    )
    found = list(made.order_by("-seq").values_list("roll_ref", flat=True)[: LINES + 1])
    stories = _newest_first(member, found[:LINES])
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
