"""Discord's webhooks, as version 10 of its API documents them."""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.utils.encoding import iri_to_uri

from campaign.core.errors import Refused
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
    40067: "This forum needs a tag on each new post. Start the post in Discord, and paste its link "
    "under Thread.",
    50027: "Discord does not know this webhook's token. Copy the whole address again.",
    160005: "That thread is locked. Unlock it in Discord, or choose another.",
    200001: "Your server's AutoMod blocked the title of the new post. Choose another.",
    220001: "This webhook is for a forum channel, so it needs a thread. Under Thread, paste the "
    "link to a post, or type a title for a new one.",
    220003: "A webhook can start a thread only in a forum channel. Under Thread, paste the link "
    "to one that is there already, or leave it blank.",
}
BLOCKED_BY_CLOUDFLARE = 40333
# A gateway gave up waiting, so Discord may well have saved the message. The second is Cloudflare's.
GATEWAY_TIMEOUTS = (504, 524)
POST_UNCONFIRMED = (
    "Discord gave no answer, but may have started the post. If it did, paste the post's link under "
    "Thread."
)


class Thread(NamedTuple):
    """A thread to post in. If it has only a name, the first message starts it."""

    id: str = ""
    name: str = ""


class Posted(NamedTuple):
    thread: Thread  # with its id, if it is new
    wait: float | None  # in seconds, if that was the last message that the rate limit allows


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


def _answer_in(response: HTTPResponse) -> dict[str, Any] | None:
    """Discord's JSON. None if it is cut short, or is a page from a proxy on the way."""
    with suppress(ValueError, OSError, HTTPException):
        answer = json.loads(response.read(65536) or "{}")
        return answer if isinstance(answer, dict) else {}
    return None


def _seconds(value: Any) -> float | None:
    with suppress(ValueError, TypeError):
        return float(value)
    return None


def _wait_after(response: HTTPResponse) -> float | None:
    is_used_up = response.getheader("X-RateLimit-Remaining") == "0"
    return _seconds(response.getheader("X-RateLimit-Reset-After")) if is_used_up else None


def _failure(response: HTTPResponse, answer: dict[str, Any] | None) -> Undelivered:
    status, said = response.status, answer or {}
    code = said["code"] if isinstance(said.get("code"), int) else 0
    if status == 429:
        wait = _seconds(said.get("retry_after", response.getheader("Retry-After")))
        return Undelivered("Discord asked us to slow down.", retry_after=wait)
    if code in REJECTIONS:
        return Rejected(REJECTIONS[code], retry_after=_wait_after(response))
    is_from_a_proxy = status >= 400 and (answer is None or code == BLOCKED_BY_CLOUDFLARE)
    is_final = status < 500 and status != 408 and not is_from_a_proxy
    if code in FAULTS or (status == 404 and is_final):
        return Undelivered(FAULTS.get(code, FAULTS[10015]), final=True)
    coded = f", code {code}" if code else ""
    return Undelivered(f"Discord answered with error {status}{coded}.", final=is_final)


def _unconfirmed(problem: str, *, starts_a_post: bool) -> Undelivered:
    """The next message would start another post, so then the GM must look."""
    return Undelivered(POST_UNCONFIRMED, final=True) if starts_a_post else Unconfirmed(problem)


def post(
    address: str, text: str, *, thread: Thread, mentions: Sequence[str], site: str, timeout: float
) -> Posted:
    """Posts a message to a webhook. Only the users in `mentions` can be pinged."""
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
    is_new = "thread_name" in payload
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
                answer = _answer_in(response := connection.getresponse())
            except (OSError, HTTPException) as error:
                how = (
                    f"in {timeout:g} seconds" if isinstance(error, TimeoutError) else "but hung up"
                )
                raise _unconfirmed(f"Discord gave no answer {how}.", starts_a_post=is_new) from None
    except (OSError, HTTPException) as error:
        raise Undelivered.unreachable("Discord", error) from None
    if response.status in GATEWAY_TIMEOUTS or (is_new and response.status < 300 and answer is None):
        raise _unconfirmed("Discord gave no answer in time.", starts_a_post=is_new)
    if response.status >= 300:
        raise _failure(response, answer)
    if is_new and re.fullmatch("[0-9]{1,20}", started := str((answer or {}).get("channel_id"))):
        thread = thread._replace(id=started)
    return Posted(thread, _wait_after(response))
