"""Telling open pages that a campaign has changed.

A Django view decides who may listen, then lets go of its thread and database connection. The
stream is served here, and carries only version numbers; pages fetch the rest as they always do.
"""

import asyncio
import json
import logging
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from campaign.models import Member
from farledge.server.bodies import hung_up

logger = logging.getLogger(__name__)

LISTENER = "farledge.listener"
POLL_SECONDS = 0.1
HEARTBEAT_SECONDS = 25
MOST_STREAMS = 5000
MOST_STREAMS_EACH = 50
HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


@dataclass(eq=False)
class Listener:
    user: int
    versions: dict[int, int]
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    ended: bool = False

    def end(self) -> None:
        self.ended = True
        self.changed.set()


class Versions(NamedTuple):
    latest: int
    by_user: dict[int, int]  # of its members. A player's leaves out what only GMs can see.


@login_not_required
@require_GET
def admit(request: HttpRequest) -> HttpResponse:
    """Lets a user listen. If no stream follows, its 204 tells the browser not to try again."""
    if request.user.pk and (scope := request.META.get("asgi.scope")):
        seats = Member.objects.active().filter(user=request.user.pk).select_related("campaign")
        if watcher.is_full(request.user.pk):
            limits = f"{MOST_STREAMS_EACH} for each account and {MOST_STREAMS:,} in all"
            return HttpResponse(f"Too many live pages: the limit is {limits}.", status=429)
        versions = {seat.campaign_id: seat.version for seat in seats}
        scope[LISTENER] = Listener(request.user.pk, versions)
    return HttpResponse(status=204)


class Watcher:
    """Finds the campaigns that changed.

    It polls, so it sees any process's writes on any database.
    """

    def __init__(self) -> None:
        self.listeners: set[Listener] = set()
        self.streams_of: Counter[int] = Counter()
        self.watching: defaultdict[int, set[Listener]] = defaultdict(set)
        self.known: dict[int, int] = {}
        self.closed = False

    def is_full(self, user: int) -> bool:
        return len(self.listeners) >= MOST_STREAMS or self.streams_of[user] >= MOST_STREAMS_EACH

    def close(self) -> None:
        self.closed = True
        for listener in self.listeners:
            listener.end()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1, "watcher") as thread:
            while not self.closed:
                await asyncio.sleep(POLL_SECONDS)
                if self.watching:
                    seen = {campaign: self.known.get(campaign) for campaign in self.watching}
                    self._tell(await loop.run_in_executor(thread, _changes, seen))

    def _tell(self, changes: dict[int, Versions]) -> None:
        for campaign, (version, of_each) in changes.items():
            self.known[campaign] = version
            for listener in self.watching.get(campaign, ()):
                if listener.user not in of_each:
                    listener.end()
                elif listener.versions[campaign] != of_each[listener.user]:
                    listener.versions[campaign] = of_each[listener.user]
                    listener.changed.set()

    def _add(self, listener: Listener) -> None:
        self.listeners.add(listener)
        self.streams_of[listener.user] += 1
        for campaign, version in listener.versions.items():
            self.watching[campaign].add(listener)
            # Something happened between the view's look and ours, so look again.
            if self.known.get(campaign) != version:
                self.known.pop(campaign, None)

    def _remove(self, listener: Listener) -> None:
        self.listeners.remove(listener)
        self.streams_of[listener.user] -= 1
        for campaign in listener.versions:
            self.watching[campaign].remove(listener)
            if not self.watching[campaign]:
                del self.watching[campaign]

    async def stream(self, listener: Listener, receive: Any, send: Any) -> None:
        async def end_on_disconnect() -> None:
            await hung_up(receive)
            listener.end()

        self._add(listener)
        disconnect = asyncio.create_task(end_on_disconnect())
        try:
            await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
            while not (listener.ended or self.closed):
                listener.changed.clear()
                event = f"data: {json.dumps(listener.versions)}\n\n".encode()
                await send({"type": "http.response.body", "body": event, "more_body": True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        await listener.changed.wait()
            await send({"type": "http.response.body"})
        finally:
            disconnect.cancel()
            self._remove(listener)


def _changes(seen: dict[int, int | None]) -> dict[int, Versions]:
    """The versions of each campaign that has moved on. A deleted one has no members."""
    try:
        # Ten times a second, the ORM would be most of an idle server's work.
        with connection.cursor() as cursor:
            ids = ",".join(f"{pk:d}" for pk in seen)
            version = "revision + unrecorded_changes"
            columns = f"id, {version}, gm_only_changes"
            cursor.execute(f"SELECT {columns} FROM campaign_campaign WHERE id IN ({ids})")
            now = dict.fromkeys(seen, (0, 0)) | {pk: (n, gms) for pk, n, gms in cursor.fetchall()}
        changed = {pk: Versions(now[pk][0], {}) for pk in seen if now[pk][0] != seen[pk]}
        if changed:
            seats = Member.objects.active().filter(campaign__in=changed)
            for campaign, user, is_gm in seats.values_list("campaign", "user", "is_gm"):
                latest, gm_only = now[campaign]
                changed[campaign].by_user[user] = latest if is_gm else latest - gm_only
    except Error as error:
        logger.debug("The watcher will try again: %s", error)
        connection.close()
        return {}
    return changed


watcher = Watcher()
