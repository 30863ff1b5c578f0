"""Sending whatever each channel has not yet been told. Any number of processes may do so.

One thread does all the work on the database. Others only wait on the receivers, so that a slow one
holds up no other and no connection.
"""

import logging
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.db.models import F
from django.utils import timezone

from campaign.services.log import tell_open_pages
from farledge.notifications import news, reminders
from farledge.notifications.discord import Discord
from farledge.notifications.mail import Mail
from farledge.notifications.transport import Rejected, Transport, Unconfirmed, Undelivered
from jumps.models import Channel

logger = logging.getLogger(__name__)

TRANSPORTS = (Discord(), Mail())
ROUND_SECONDS = 1
REMINDER_ROUND_SECONDS = 30
LEASE = timedelta(minutes=2)
LONGEST_WAIT = 3600
MOST_SKIPPED_KEPT = 5


@dataclass(frozen=True)
class Delivery:
    """One message on its way."""

    transport: Transport
    channel: Channel
    lease: datetime
    notices: list[news.Notice]
    through: int

    def send(self) -> dict[str, Any]:
        return self.transport.send(self.channel, self.notices)

    def succeed(self, **columns: Any) -> None:
        row = Channel.objects.filter(pk=self.channel.pk)
        # Even if the lease is lost, as it is when the GM saves the webhook again.
        row.filter(sent_through__lt=self.through).update(sent_through=self.through)
        self._release(due_at=timezone.now(), failures=0, problem="", **columns)

    def fail(self, failure: Undelivered) -> None:
        channel = self.channel
        logger.warning("A notice for campaign %s was not sent: %s", channel.campaign_id, failure)
        if isinstance(failure, Rejected) and len(self.notices) > 1:
            # Only one of them need be at fault.
            self._release(due_at=timezone.now(), singly_through=self.through)
        elif isinstance(failure, Rejected | Unconfirmed):
            skipped = {"seq": self.notices[0].seq, "problem": str(failure)}
            self.succeed(skipped=[*channel.skipped, skipped][-MOST_SKIPPED_KEPT:])
        else:
            backoff = min(5 * 2 ** min(channel.failures, 10), LONGEST_WAIT)
            asked = failure.retry_after
            pause = asked if asked is not None and 0 <= asked <= 24 * LONGEST_WAIT else backoff
            self._release(
                due_at=timezone.now() + timedelta(seconds=pause),
                failures=channel.failures + 1,
                problem=str(failure)[: Channel.PROBLEM_LENGTH],
                stopped=failure.final,
            )

    def _release(self, **columns: Any) -> None:
        channel = self.channel
        Channel.objects.filter(pk=channel.pk, due_at=self.lease).update(**columns)
        if "skipped" in columns or columns.get("problem", channel.problem) != channel.problem:
            tell_open_pages(channel.campaign_id)


def _claim(transport: Transport, channel: Channel) -> Delivery | None:
    """As much as fits in one message, unless another process has the channel."""
    # Whoever moves `due_at` first holds the channel; if they die, the lease runs out.
    lease, row = timezone.now() + LEASE, Channel.objects.filter(pk=channel.pk)
    as_read = row.filter(due_at=channel.due_at, sent_through=channel.sent_through)
    if not as_read.update(due_at=lease):
        return None
    unsent, through = news.unsent(channel, transport.style)
    notices: list[news.Notice] = []
    for notice in (each for each in unsent if transport.wants(channel, each)):
        goes_alone = notices and notices[0].seq <= channel.singly_through
        if goes_alone or not transport.has_room_for([*notices, notice]):
            through = notice.seq - 1
            break
        notices.append(notice)
    return Delivery(transport, channel, lease, notices, through)


class Courier:
    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(sum(each.most_at_once for each in TRANSPORTS), "delivery")
        self.under_way: dict[Future[dict[str, Any]], Delivery] = {}

    def dispatch(self) -> int:
        """Start a message for each channel that is behind. Returns how many had none to send."""
        caught_up = 0
        for transport in TRANSPORTS:
            busy = [d.channel.pk for d in self.under_way.values() if d.transport is transport]
            channels = Channel.objects.filter(transport.channels(), stopped=False)
            behind = channels.exclude(pk__in=busy).filter(
                due_at__lte=timezone.now(), sent_through__lt=F("campaign__revision")
            )
            room = transport.most_at_once - len(busy)
            for channel in behind.select_related("campaign", "member__user").order_by("due_at"):
                if not room or not (delivery := _claim(transport, channel)):
                    continue
                if delivery.notices:
                    self.under_way[self.pool.submit(delivery.send)] = delivery
                    room -= 1
                else:
                    delivery.succeed()
                    caught_up += 1
        return caught_up

    def settle(self) -> int:
        """Store how each finished message fared. Returns how many channels can go on at once."""
        moved = 0
        for future in [each for each in self.under_way if each.done()]:
            delivery, failure = self.under_way[future], future.exception()
            if failure is None:
                delivery.succeed(**future.result())
            elif isinstance(failure, Undelivered):
                delivery.fail(failure)
            else:
                logger.error("A notice could not be sent.", exc_info=failure)
                delivery.fail(Undelivered("Farledge itself failed. The server's log says why."))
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
    courier, next_reminders = Courier(), time.monotonic()
    while True:
        try:
            courier.settle()
            if time.monotonic() >= next_reminders:
                next_reminders = time.monotonic() + REMINDER_ROUND_SECONDS
                reminders.send_due()
            courier.dispatch()
            courier.pause()
        except Exception as error:  # nothing may stop the notices for good
            logger.warning("Notices are held up: %r", error)
            connection.close()
            time.sleep(ROUND_SECONDS)


def deliver_due() -> int:
    """One round, to its end. Returns how many channels moved on."""
    courier = Courier()
    with courier.pool:
        caught_up = courier.dispatch()
    return caught_up + courier.settle()
