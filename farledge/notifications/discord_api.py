"""Discord's webhooks, as version 10 of its API documents them."""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.utils.encoding import iri_to_uri

from campaign.rules.errors import Refused
from farledge import __version__
from farledge.notifications.tls import trusting
from farledge.notifications.transport import Rejected, Unconfirmed, Undelivered

LONGEST_MESSAGE = 2000
SUPPRESS_EMBEDS = 1 << 2
_WEBHOOK = re.compile(
    r"(?P<origin>https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com)/api(?:/v\d+)?"
    r"(?P<rest>/webhooks/\d+/[\w-]+/?(?:\?(?:thread_id=\d+|wait=\w+|&)*)?)",
    re.ASCII,
)
# By Discord's error code: what is wrong with one message, and what is wrong with the webhook.
REJECTIONS = {
    50035: "Discord could not read it.",
    200000: "Your server's AutoMod blocked it.",
    240000: "Discord's filter for harmful links blocked it.",
}
FAULTS = {
    10003: "Discord has no such thread in this webhook's channel.",
    10015: "Discord says that this webhook no longer exists.",
    50027: "Discord does not know this webhook's token. Copy the whole address again.",
    160005: "That thread is locked. Unlock it in Discord, or choose another.",
    200001: "Your server's AutoMod blocked the title of the new post. Choose another.",
    220001: "This webhook is for a forum channel, so it needs a thread. Under Thread, paste the "
    "link to a post, or type a title for a new one.",
    220003: "A webhook can start a thread only in a forum channel. Under Thread, paste the link "
    "to one that is there already, or leave it blank.",
}
POST_UNCONFIRMED = (
    "Discord gave no answer, but may have started the post. If it did, paste the post's link under "
    "Thread."
)


class Thread(NamedTuple):
    """With only a name, the first message starts it."""

    id: str = ""
    name: str = ""


def check_address(address: str, other_origins: Collection[str] = ()) -> str:
    """Accept Discord's own webhooks, and anything under an origin that the operator lists."""
    listed = any(address.startswith(origin.rstrip("/") + "/") for origin in other_origins)
    if _WEBHOOK.fullmatch(address) or (listed and re.fullmatch(r"https?://[!-~]+", address)):
        return address
    raise Refused(
        "That is not a Discord webhook. One begins with https://discord.com/api/webhooks/. "
        "The operator can allow other hosts with FARLEDGE_WEBHOOK_ORIGINS.",
        field="address",
    )


def versioned(address: str) -> str:
    """Older versions give `retry_after` in milliseconds. Another host's paths are its own."""
    match = _WEBHOOK.fullmatch(address)
    return f"{match['origin']}/api/v10{match['rest']}" if match else address


def _json_in(body: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(answer := json.loads(body), dict):
            return answer
    return {}


def _failure(status: int, answer: dict[str, Any], retry_header: str | None) -> Undelivered:
    code = answer["code"] if isinstance(answer.get("code"), int) else 0
    if status == 429:
        wait = None
        with suppress(ValueError, TypeError):
            wait = float(answer.get("retry_after", retry_header or ""))
        return Undelivered("Discord asked us to slow down.", retry_after=wait)
    if code in REJECTIONS:
        return Rejected(REJECTIONS[code])
    if code in FAULTS or status == 404:
        return Undelivered(FAULTS.get(code, FAULTS[10015]), final=True)
    coded = f", code {code}" if code else ""
    return Undelivered(f"Discord answered with error {status}{coded}.", final=status < 500)


def post(
    address: str, text: str, *, thread: Thread, mentions: Sequence[str], site: str, timeout: float
) -> Thread:
    """Only the users in `mentions` can be pinged. Returns the thread, with its id if it is new."""
    url = urlsplit(versioned(address))
    allowed = {"parse": [], "users": mentions} if mentions else {"parse": []}
    payload = {"content": text, "allowed_mentions": allowed, "flags": SUPPRESS_EMBEDS}
    # Without wait=true, Discord may answer before it has saved the message.
    query = ["wait=true"]
    if thread.id:
        query.append(f"thread_id={thread.id}")
    elif thread.name:
        payload["thread_name"] = thread.name
    else:
        query += re.findall(r"thread_id=\d+", url.query)
    agent = f"DiscordBot ({iri_to_uri(site)}, {__version__})"
    headers = {"Content-Type": "application/json", "User-Agent": agent}
    # http.client never follows a redirect.
    is_secure = url.scheme == "https"
    connect = partial(HTTPSConnection, context=trusting()) if is_secure else HTTPConnection
    try:
        with closing(connect(url.netloc, timeout=timeout)) as connection:
            connection.request(
                "POST", f"{url.path}?{'&'.join(query)}", json.dumps(payload), headers
            )
            try:
                response = connection.getresponse()
                answer = _json_in(response.read(65536))
            except TimeoutError:
                if "thread_name" in payload:  # the next message would start another
                    raise Undelivered(POST_UNCONFIRMED, final=True) from None
                raise Unconfirmed(f"Discord gave no answer in {timeout:g} seconds.") from None
    except (OSError, HTTPException) as error:
        raise Undelivered.unreachable("Discord", error) from None
    if response.status >= 300:
        raise _failure(response.status, answer, response.getheader("Retry-After"))
    started = str(answer.get("channel_id")) if "thread_name" in payload else ""
    return thread._replace(id=started) if re.fullmatch("[0-9]{1,20}", started) else thread
