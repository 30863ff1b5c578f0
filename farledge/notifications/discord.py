"""Posting to a Discord webhook, within Discord's documented limits."""

import json
import re
from collections.abc import Collection
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Q

from campaign.models import Entry
from campaign.rules.errors import Refused
from farledge.notifications.transport import Transport, Undelivered
from jumps.models import Channel
from jumps.sharing import as_post

LONGEST_MESSAGE = 2000
TIMEOUT = 10
SUPPRESS_EMBEDS = 1 << 2
_DISCORD = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/\d+/[\w-]+/?"
    r"(?:\?(?:thread_id=\d+|wait=\w+|&)*)?",
    re.ASCII,
)


def check_address(address: str, other_origins: Collection[str] = ()) -> str:
    """Accept Discord's own webhooks, and anything under an origin that the operator lists."""
    listed = any(address.startswith(origin.rstrip("/") + "/") for origin in other_origins)
    if _DISCORD.fullmatch(address) or (listed and re.fullmatch(r"https?://[!-~]+", address)):
        return address
    raise Refused(
        "That is not a Discord webhook. One begins with https://discord.com/api/webhooks/. "
        "The operator can allow other hosts with FARLEDGE_WEBHOOK_ORIGINS.",
        field="address",
    )


def length(text: str) -> int:
    """In UTF-16 units, the strictest way that Discord might count."""
    return len(text.encode("utf-16-le")) // 2


def fitted(text: str) -> str:
    """Cut the middle lines short if need be; the last holds the link."""
    body, _, footer = text.rpartition("\n")
    while length(text) > LONGEST_MESSAGE:
        body = body[:-50].rstrip("\\")
        text = f"{body}…\n{footer}"
    return text


def _retry_after(body: bytes, header: str | None) -> float | None:
    with suppress(ValueError, TypeError, LookupError):
        return float(json.loads(body)["retry_after"])
    with suppress(ValueError):
        return float(header or "")
    return None


def post(address: str, text: str) -> None:
    # http.client never follows a redirect.
    url = urlsplit(address)
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    payload = {"content": text, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}
    headers = {"Content-Type": "application/json", "User-Agent": "Farledge"}
    # Without wait=true, Discord may answer before it has saved the message.
    query = "&".join([*re.findall(r"thread_id=\d+", url.query), "wait=true"])
    try:
        with closing(connect(url.netloc, timeout=TIMEOUT)) as connection:
            connection.request("POST", f"{url.path}?{query}", json.dumps(payload), headers)
            response = connection.getresponse()
            status, body = response.status, response.read(65536)
    except (OSError, HTTPException):
        raise Undelivered("Discord could not be reached.") from None
    if status == 429:
        wait = _retry_after(body, response.getheader("Retry-After"))
        raise Undelivered("Discord asked us to slow down.", retry_after=wait)
    if status == 404:
        raise Undelivered("Discord says that this webhook no longer exists.", final=True)
    if status >= 300:
        raise Undelivered(f"Discord answered with error {status}.", final=status < 500)


class Discord(Transport):
    def channels(self) -> Q:
        return Q(member=None)

    def text_of(self, entry: Entry, site: str) -> str:
        return fitted(as_post(entry, site, "Markdown"))

    def has_room_for(self, texts: list[str]) -> bool:
        return length("\n\n".join(texts)) <= LONGEST_MESSAGE

    def send(self, channel: Channel, texts: list[str]) -> None:
        try:
            check_address(channel.address, settings.WEBHOOK_ORIGINS)
        except Refused:
            problem = "The operator no longer allows this webhook's host."
            raise Undelivered(problem, final=True) from None
        post(channel.address, "\n\n".join(texts))
