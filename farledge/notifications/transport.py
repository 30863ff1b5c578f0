"""What a way of notifying supplies to the courier."""

from abc import ABC, abstractmethod

from django.db.models import Q

from campaign.models import Entry
from jumps.models import Channel


class Undelivered(Exception):
    """The message is shown to the GM, so it never holds the address."""

    def __init__(
        self, problem: str, *, retry_after: float | None = None, final: bool = False
    ) -> None:
        super().__init__(problem)
        self.retry_after, self.final = retry_after, final


class Transport(ABC):
    @abstractmethod
    def channels(self) -> Q:
        """Which channels it sends to. It may first bring them up to date."""

    @abstractmethod
    def text_of(self, entry: Entry, site: str) -> str: ...

    @abstractmethod
    def send(self, channel: Channel, texts: list[str]) -> None:
        """As one message. Raises `Undelivered` if it may not have arrived."""

    def has_room_for(self, texts: list[str]) -> bool:
        return True
