"""What a way of notifying supplies to the dispatcher."""

import socket
import ssl
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django.db.models import Q

from farledge.notifications.notices import Notice
from jumps.models import Channel

_CAUSES = {
    ssl.SSLCertVerificationError: "its certificate is not trusted",
    ssl.SSLError: "a secure connection could not be made",
    socket.gaierror: "its name could not be looked up",
    ConnectionRefusedError: "it refused the connection",
    TimeoutError: "it did not answer",
}


class Undelivered(Exception):
    """People read the message, so it never holds a webhook's address or the mail server's."""

    restarts_the_count = False  # whether the channel's earlier failures were another matter

    def __init__(
        self, problem: str, *, retry_after: float | None = None, final: bool = False
    ) -> None:
        super().__init__(problem)
        self.retry_after, self.final = retry_after, final

    @classmethod
    def unreachable(cls, receiver: str, error: Exception) -> "Undelivered":
        faults = (error, error.__context__)  # smtplib raises its own from the socket's
        causes = (words for kind, words in _CAUSES.items() for e in faults if isinstance(e, kind))
        return cls(f"{receiver} could not be reached: {next(causes, 'the connection failed')}.")


class Rejected(Undelivered):
    """This message will never be taken, though others may be."""


class Unconfirmed(Undelivered):
    """The message has probably arrived, so it must not be sent again."""


@dataclass(frozen=True)
class Sent:
    columns: dict[str, Any] = field(default_factory=dict)  # any new values for the channel's
    wait: float | None = None  # the seconds that the receiver wants before the next message


class Transport(ABC):
    style: ClassVar[str]  # one of `jumps.sharing.posts.STYLES`
    most_at_once: ClassVar[int]

    @abstractmethod
    def channels(self) -> Q:
        """Which channels it sends to. It may first bring them up to date."""

    @abstractmethod
    def wants(self, channel: Channel, notice: Notice) -> bool: ...

    @abstractmethod
    def send(self, channel: Channel, notices: Sequence[Notice]) -> Sent:
        """Sends notices as one message, or raises `Undelivered`. It must not use the database."""

    def has_room_for(self, notices: Sequence[Notice]) -> bool:
        return True
