"""The test buttons. They wait on the receiver, so call them before any write takes the lock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.cache import cache

from campaign.core.errors import Refused
from campaign.models import Member, User
from farledge.notifications import discord, mail, pausing
from farledge.notifications.discord_api import Thread
from farledge.notifications.transport import Unconfirmed, Undelivered
from jumps.models import Channel
from jumps.sharing.posts import markdown_text

TIMEOUT = 15
MOST_AN_HOUR = 20
MOST_AT_ONCE = 2  # each holds one of the threads that pages need

_testing: set[int | None] = set()
_turnstile = threading.Lock()


@contextmanager
def _trial(user_id: int | None) -> Iterator[None]:
    if pausing.is_paused():
        raise Refused(pausing.PAUSED)
    key = f"trials:{user_id}"
    if not cache.add(key, 1, timeout=3600) and cache.incr(key) > MOST_AN_HOUR:
        raise Refused(f"You can send {MOST_AN_HOUR} tests in an hour. Try again later.")
    with _turnstile:
        if user_id in _testing:
            raise Refused("Your last test is still waiting for an answer. Look again in a moment.")
        if len(_testing) >= MOST_AT_ONCE:
            raise Refused("Other tests are waiting for an answer. Try again in a few seconds.")
        _testing.add(user_id)
    try:
        yield
    except Unconfirmed as failure:
        raise Refused(f"{failure} Look to see whether the test arrived.") from None
    except Undelivered as failure:
        raise Refused(f"The test was not sent. {failure}") from None
    finally:
        _testing.remove(user_id)


def try_webhook(gm: Member, channel: Channel) -> Thread:
    """The channel need not be saved."""
    text = markdown_text(f"This is a test from {gm}. News of {gm.campaign} will come here.")
    with _trial(gm.user_id):
        return discord.post_to(channel, text, timeout=TIMEOUT).thread


def try_mail(user: User, address: str) -> None:
    text = f"This is a test that {user} asked for. Mail from Farledge reaches this address."
    with _trial(user.pk):
        mail.send_to(User(pk=user.pk, email=address), "A test from Farledge", text, TIMEOUT)
