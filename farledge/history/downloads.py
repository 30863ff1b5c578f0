"""The history as a file, streamed so that its length does not matter."""

import io
import json
import re
from collections.abc import Iterator

from defusedcsv import csv
from django.utils import timezone
from more_itertools import chunked

from campaign.core.locking import existing
from campaign.core.progress import report
from campaign.log import visibility
from campaign.log.changes import as_text
from campaign.log.visibility import event_for
from campaign.models import Campaign, Entry
from campaign.models.history import RESULT_TOPICS
from campaign.nights.lookups import Nights
from jumps.proof.verify import HISTORY_FORMAT, HISTORY_VERSION
from jumps.rolls.story import stories_among

BATCH = 500
COLUMNS = (
    "entry", "time", "label", "kind", "by", "character", "obstacle", "what happened", "note",
    "jump", "gap", "distance", "outcome", "dice", "chance safe", "guarantee", "hash",
    "jump id", "status", "formula", "load", "dice from", "total", "chance", "damage",
)  # fmt: skip


def in_batches(campaign: Campaign) -> Iterator[Entry]:
    """Every entry up to the campaign's revision, with no cursor held open between batches."""
    entries = campaign.entries.select_related("seal", "gap_seal").defer("words").order_by("seq")
    for start in range(0, campaign.revision, BATCH):
        report("Reading the history", start, campaign.revision)
        end = min(start + BATCH, campaign.revision)
        batch = list(entries.filter(seq__gt=start, seq__lte=end))
        if len(batch) < end - start:
            existing(campaign.pk)  # if it does, the gap is for a verifier to find
        yield from batch


def _in_ascii(line: str) -> str:
    """Escapes a line of JSON to ASCII, so that no console's code page can harm it."""
    return re.sub(r"[^\0-\x7f]+", lambda run: json.dumps(run[0])[1:-1], line)


def json_lines(campaign: Campaign, viewer: visibility.Viewer) -> Iterator[str]:
    header = {"format": HISTORY_FORMAT, "version": HISTORY_VERSION, "campaign": campaign.name}
    yield json.dumps(header) + "\n"
    for entry in in_batches(campaign):
        yield _in_ascii(visibility.line(viewer, entry)) + "\n"


def _cells(viewer: visibility.Viewer, entry: Entry, night: str, status: str) -> dict[str, object]:
    if not visibility.sees_behind(viewer, entry.seal):
        return {"entry": entry.seq, "kind": "sealed", "hash": entry.hash}
    event = event_for(viewer, entry)
    return {
        "entry": entry.seq,
        "time": timezone.localtime(event.at).isoformat(" ", "seconds"),
        "label": night,
        "kind": event.kind,
        "by": event.by and event.by.name,
        "what happened": event.sentence(),
        "hash": entry.hash,
        "status": status,
        **event.cells(),
    }


def csv_lines(campaign: Campaign, viewer: visibility.Viewer) -> Iterator[str]:
    def row(cells: object) -> str:
        csv.writer(buffer := io.StringIO()).writerow(cells)
        return buffer.getvalue()

    yield row(COLUMNS)
    nights = Nights(campaign)
    for batch in chunked(in_batches(campaign), BATCH):
        stories = stories_among(campaign, viewer, [e for e in batch if e.topic in RESULT_TOPICS])
        for entry in batch:
            status = stories[entry.seq].status_of(entry) if entry.seq in stories else ""
            cells = _cells(viewer, entry, nights.name_at(entry.seq), status)
            yield row([as_text(cells.get(column)) for column in COLUMNS])


FORMATS = {"jsonl": json_lines, "csv": csv_lines}
