"""Telling a campaign's Discord channel, and mentioning whoever a thing waits on."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import Q

from campaign.core.errors import Refused
from campaign.core.text import with_and
from campaign.models import Member
from farledge.notifications import discord_api
from farledge.notifications.discord_api import LONGEST_MESSAGE, Posted, Thread
from farledge.notifications.notices import Notice, site_of
from farledge.notifications.transport import Rejected, Sent, Transport, Undelivered
from jumps.models import Channel
from jumps.sharing.posts import markdown_text

TIMEOUT = 30
MOST_MENTIONED = 50  # in one notice. Each takes up to 24 of a message's characters.
MOST_NAMED = 6


def length(text: str) -> int:
    """The length in UTF-16 units, which is the strictest way that Discord might count."""
    return len(text.encode("utf-16-le")) // 2


def fitted(text: str) -> str:
    """Cut the middle lines short if need be; the last holds the link."""
    body, _, footer = text.rpartition("\n")
    while length(text) > LONGEST_MESSAGE:
        body = body[:-50].rstrip("\\")
        text = f"{body}…\n{footer}"
    return text


def _id_of(member: Member) -> str:
    return member.user.discord_id if member.user else ""


def _mentions(notice: Notice) -> list[str]:
    return list(filter(None, map(_id_of, notice.waits_on)))[:MOST_MENTIONED]


def _with_turn(notice: Notice, text: str) -> str:
    names = [f"<@{user}>" for user in _mentions(notice)]
    names += [markdown_text(str(m)) for m in notice.waits_on if not _id_of(m)][:MOST_NAMED]
    names += [f"{more} more"] if (more := len(notice.waits_on) - len(names)) else []
    turn = f"Waiting on {with_and(names)}:\n" if names else ""
    return fitted(turn + text)


def _text_of(notice: Notice) -> str:
    return _with_turn(notice, notice.text)


def post_to(
    channel: Channel, text: str, mentions: Sequence[str] = (), timeout: float | None = None
) -> Posted:
    try:
        address = discord_api.check_address(channel.address, settings.WEBHOOK_ORIGINS)
    except Refused:
        problem = "The operator no longer allows this webhook's host."
        raise Undelivered(problem, final=True) from None
    thread, site = Thread(channel.thread_id, channel.thread_name), site_of(channel)
    return discord_api.post(
        address, text, thread=thread, mentions=mentions, site=site, timeout=timeout or TIMEOUT
    )


class Discord(Transport):
    style = "Markdown"
    most_at_once = 64

    def channels(self) -> Q:
        return Q(member=None)

    def wants(self, channel: Channel, notice: Notice) -> bool:
        return notice.is_chosen or bool(notice.waits_on)

    def has_room_for(self, notices: Sequence[Notice]) -> bool:
        return length("\n\n".join(map(_text_of, notices))) <= LONGEST_MESSAGE

    def send(self, channel: Channel, notices: Sequence[Notice]) -> Sent:
        mentions = list(dict.fromkeys(user for notice in notices for user in _mentions(notice)))
        try:
            thread, wait = post_to(channel, "\n\n".join(map(_text_of, notices)), mentions)
        except Rejected:
            first, *others = notices
            is_starting_a_post = channel.thread_name and not channel.thread_id
            if first.waits_on and not (others or is_starting_a_post):
                # The link alone still tells them that it is their turn.
                post_to(channel, _with_turn(first, first.text.rpartition("\n")[2]), mentions)
            raise
        return Sent({"thread_id": thread.id}, wait)
