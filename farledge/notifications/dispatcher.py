"""Sending whatever each channel has not yet been told. Any number of processes may do so.

One thread does all the work on the database. Others only wait on the receivers, so that a slow one
holds up no other and no connection.
"""

import logging
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Self

from django.db import connection
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from campaign.log.services import tell_open_pages
from farledge.notifications import notices as notification_notices
from farledge.notifications import pausing, reminders
from farledge.notifications.discord import Discord
from farledge.notifications.mail import Mail
from farledge.notifications.notices import Notice
from farledge.notifications.transport import Rejected, Sent, Transport, Unconfirmed, Undelivered
from jumps.models import Channel

logger = logging.getLogger(__name__)

TRANSPORTS = (Discord(), Mail())
ROUND_SECONDS = 1
REMINDER_ROUND_SECONDS = 30
LEASE = timedelta(minutes=2)
LONGEST_WAIT = 3600
LONGEST_ASKED = timedelta(days=1)  # that a receiver can have us wait
MOST_SKIPPED_KEPT = 5


def _after(asked: float | None, otherwise: float) -> datetime:
    """When to try again, given seconds.

    The wait that the receiver asked for wins, within reason.
    """
    if asked is not None and 0 <= asked <= LONGEST_ASKED.total_seconds():
        return timezone.now() + timedelta(seconds=asked)
    return timezone.now() + timedelta(seconds=otherwise)


def _waiting_channels(transport: Transport) -> QuerySet[Channel]:
    """A time that is further off than any wait was set by a clock that ran ahead."""
    now, channels = timezone.now(), Channel.objects.filter(transport.channels(), stopped=False)
    behind = channels.filter(campaign__deleted_at=None, sent_through__lt=F("campaign__revision"))
    free = behind.exclude(leased_until__gt=now, leased_until__lte=now + 2 * LEASE)
    return free.exclude(due_at__gt=now, due_at__lte=now + LONGEST_ASKED)


@dataclass
class Delivery:
    """One message on its way. Whoever has the lease holds the channel, until they or it end."""

    transport: Transport
    channel: Channel
    lease: datetime
    notices: list[Notice] = field(default_factory=list)
    through: int = 0

    @classmethod
    def claim(cls, transport: Transport, channel: Channel) -> Self | None:
        as_read = Channel.objects.filter(
            pk=channel.pk,
            leased_until=channel.leased_until,
            due_at=channel.due_at,
            sent_through=channel.sent_through,
        )
        lease = timezone.now() + LEASE
        return cls(transport, channel, lease) if as_read.update(leased_until=lease) else None

    @property
    def _held(self) -> QuerySet[Channel]:
        return Channel.objects.filter(pk=self.channel.pk, leased_until=self.lease)

    def renew(self) -> None:
        lease = timezone.now() + LEASE
        if lease - self.lease > LEASE / 2 and self._held.update(leased_until=lease):
            self.lease = lease

    def fill(self) -> None:
        """Takes as many notices as fit in one message."""
        transport, channel, notices = self.transport, self.channel, self.notices
        unsent, self.through = notification_notices.unsent(channel, transport.style)
        for notice in (each for each in unsent if transport.wants(channel, each)):
            goes_alone = notices and notices[0].seq <= channel.singly_through
            if goes_alone or not transport.has_room_for([*notices, notice]):
                self.through = notice.seq - 1
                break
            notices.append(notice)

    def send(self) -> Sent:
        return self.transport.send(self.channel, self.notices)

    def succeed(self, sent: Sent) -> None:
        self._held.update(sent_through=Greatest("sent_through", self.through))
        self._release(failures=0, problem="", due_at=_after(sent.wait, 0), **sent.columns)

    def fail(self, failure: Undelivered) -> None:
        channel = self.channel
        logger.warning("A notice for campaign %s was not sent: %s", channel.campaign_id, failure)
        if isinstance(failure, Rejected) and len(self.notices) > 1:
            # Only one of them need be at fault.
            self._release(singly_through=self.through, due_at=_after(failure.retry_after, 0))
        elif isinstance(failure, Rejected | Unconfirmed):
            skipped = {"entries": [each.seq for each in self.notices], "problem": str(failure)}
            self._release(
                sent_through=Greatest("sent_through", self.through),
                skipped=[*channel.skipped, skipped][-MOST_SKIPPED_KEPT:],
                due_at=_after(failure.retry_after, otherwise=0),
                failures=0,
                problem="",
            )
        else:
            failures = 0 if failure.restarts_the_count else channel.failures
            backoff = min(5 * 2 ** min(failures, 10), LONGEST_WAIT)
            self._release(
                due_at=_after(failure.retry_after, otherwise=backoff),
                failures=failures + 1,
                problem=str(failure)[: Channel.PROBLEM_LENGTH],
                stopped=failure.final,
            )

    def _release(self, **columns: Any) -> None:
        """How it fared says nothing of an address or thread that has been given since."""
        channel = self.channel
        where = {name: getattr(channel, name) for name in ("address", "thread_id", "thread_name")}
        self._held.filter(**where).update(**{"due_at": timezone.now(), **columns})
        self._held.update(leased_until=None)
        if "skipped" in columns or columns.get("problem", channel.problem) != channel.problem:
            tell_open_pages(channel.campaign_id)


def _own_fault(error: BaseException) -> Undelivered:
    logger.error("A notice could not be sent.", exc_info=error)
    return Undelivered("Farledge itself failed. The server's log says why.")


class Dispatcher:
    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(sum(each.most_at_once for each in TRANSPORTS), "delivery")
        self.under_way: dict[Future[Sent], Delivery] = {}

    def dispatch(self) -> int:
        """Start a message for each channel that is behind. Returns how many had none to send."""
        caught_up = 0
        for transport in () if pausing.is_paused() else TRANSPORTS:
            busy = [d.channel.pk for d in self.under_way.values() if d.transport is transport]
            behind = _waiting_channels(transport).exclude(pk__in=busy)
            room = transport.most_at_once - len(busy)
            for channel in behind.select_related("campaign", "member__user").order_by("due_at"):
                if not room or not (delivery := Delivery.claim(transport, channel)):
                    continue
                try:
                    delivery.fill()
                except Exception as error:  # one campaign's fault must not hold up the others
                    delivery.fail(_own_fault(error))
                    continue
                if delivery.notices:
                    self.under_way[self.pool.submit(delivery.send)] = delivery
                    room -= 1
                else:
                    delivery.succeed(Sent())
                    caught_up += 1
        return caught_up

    def settle(self) -> int:
        """Store how each finished message fared. Returns how many channels can go on at once."""
        moved = 0
        for future, delivery in list(self.under_way.items()):
            if not future.done():
                delivery.renew()
                continue
            if (failure := future.exception()) is None:
                delivery.succeed(future.result())
            else:
                delivery.fail(failure if isinstance(failure, Undelivered) else _own_fault(failure))
            # Only now, so that it is not sent again if the database was away.
            del self.under_way[future]
            moved += failure is None or isinstance(failure, Rejected | Unconfirmed)
        return moved

    def pause(self) -> None:
        if self.under_way:
            wait(self.under_way, ROUND_SECONDS, FIRST_COMPLETED)
        else:
            time.sleep(ROUND_SECONDS)


def run_for_ever() -> None:
    dispatcher, next_reminders = Dispatcher(), time.monotonic()
    while True:
        try:
            dispatcher.settle()
            if time.monotonic() >= next_reminders:
                next_reminders = time.monotonic() + REMINDER_ROUND_SECONDS
                reminders.send_due()
            dispatcher.dispatch()
            dispatcher.pause()
        except Exception as error:  # nothing may stop the notices for good
            logger.warning("Notices are held up: %r", error)
            connection.close()
            time.sleep(ROUND_SECONDS)
