"""The columns that filters and searches read, which are worked out from each entry."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.db import connection, transaction

from campaign.core.text import for_search
from campaign.log import chain, triggers
from campaign.log.events import Event
from campaign.models import Campaign, Entry
from campaign.sheets.events import SheetCreated

BATCH = 500
SEARCHED_KEYS = {"name", "note", "reason", "item", "outcome", "field", "from", "to"}
UNSEARCHED_KEYS = {"sheet", "opens", "commits", "update", "seats", "settings", "drops", "lying"}


def filter_columns(body: chain.Json, parts: chain.Json) -> dict[str, Any]:
    """No word comes from a sealed gap or blind result, or a search would give that away."""
    body = parts[chain.WHOLE]["value"] if chain.WHOLE in parts else body
    event = Event.read(body)
    # A roll has its whole sheet too, but is not about it.
    searched = [body, event.sheet] if isinstance(event, SheetCreated) else body
    words = "\n".join(dict.fromkeys([event.kind, event.sentence(), *_searchable(searched)]))
    columns = {
        "at": event.at,
        "chain_at": event.chain_at if event.clock else None,
        "kind": event.kind,
        "topic": event.topic,
        "label": event.label,
        "words": for_search(words),
        **event.filters(),
    }
    if chain.GAP in parts and (blind := parts[chain.GAP]["value"].get("outcome")):
        columns["outcome"] = blind
    return columns


def _searchable(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for each in value:
            yield from _searchable(each)
    elif isinstance(value, dict):
        for key, each in value.items():
            if key in SEARCHED_KEYS and isinstance(each, str):
                yield each
            elif key not in UNSEARCHED_KEYS:
                yield from _searchable(each)


def _index_again(entry: Entry) -> None:
    with suppress(ValueError, LookupError, TypeError):  # a damaged entry is for a verifier to find
        columns = filter_columns(json.loads(entry.body), entry.all_parts())
        if stale := {name: now for name, now in columns.items() if getattr(entry, name) != now}:
            Entry.objects.filter(pk=entry.pk).update(**stale)


def index_old_entries() -> None:
    """Brings the columns of entries from an older version up to date. Nothing hashed changes."""
    for campaign in list(Campaign.everything.filter(is_indexed=False, clear_after=None)):
        with transaction.atomic():
            triggers.remove()
            for start in range(0, campaign.revision, BATCH):
                for entry in campaign.entries.filter(seq__gt=start, seq__lte=start + BATCH):
                    _index_again(entry)
            if connection.vendor == "postgresql":
                connection.check_constraints()  # it alters no table that has checks waiting
            triggers.install()
            Campaign.everything.filter(pk=campaign.pk).update(is_indexed=True)
