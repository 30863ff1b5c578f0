"""The history as a file, streamed so that its length does not matter."""

import io
import json
from collections.abc import Iterator
from itertools import islice

from defusedcsv import csv
from django.utils import timezone

from campaign import visibility
from campaign.models import Campaign, Entry
from campaign.rules.changes import as_text
from jumps.assessment import event_for
from jumps.history import wording
from jumps.history.timeline import statuses
from jumps.proof.verify import HISTORY_FORMAT, HISTORY_VERSION

BATCH = 500
COLUMNS = (
    "entry", "time", "label", "kind", "by", "character", "obstacle", "what happened", "note",
    "jump", "gap", "distance", "outcome", "dice", "chance safe", "guarantee", "hash",
    "jump id", "status", "formula", "load", "dice from",
)  # fmt: skip


def in_batches(campaign: Campaign) -> Iterator[Entry]:
    """Every entry up to the campaign's revision, with no cursor held open between batches."""
    entries = campaign.entries.select_related("seal", "gap_seal").defer("words").order_by("seq")
    for start in range(0, campaign.revision, BATCH):
        yield from entries.filter(seq__gt=start, seq__lte=min(start + BATCH, campaign.revision))


def json_lines(campaign: Campaign, viewer: visibility.Viewer) -> Iterator[str]:
    header = {"format": HISTORY_FORMAT, "version": HISTORY_VERSION, "campaign": campaign.name}
    yield json.dumps(header) + "\n"
    for entry in in_batches(campaign):
        yield visibility.line(viewer, entry) + "\n"


def _cells(viewer: visibility.Viewer, entry: Entry, status: str) -> dict[str, object]:
    if not visibility.sees_behind(viewer, entry.seal):
        return {"entry": entry.seq, "kind": "sealed", "hash": entry.hash}
    event = event_for(viewer, entry)
    roll = event.roll
    return {
        "entry": entry.seq,
        "time": timezone.localtime(event.at).isoformat(" ", "seconds"),
        "label": event.label,
        "kind": event.kind,
        "by": event.by and event.by.name,
        "character": event.character and event.character.name,
        "obstacle": event.obstacle and event.obstacle.name,
        "what happened": wording.sentence(event),
        "note": event.note,
        "jump": event.terms and event.terms.kind,
        "gap": event.gap,
        "distance": roll and roll.distance,
        "outcome": event.outcome,
        "dice": roll and " ".join(f"d{die.sides}:{die.face}" for die in roll.dice),
        "chance safe": event.odds and f"{float(event.odds.safe):.4f}",
        "guarantee": event.guarantee,
        "hash": entry.hash,
        "jump id": event.jump,
        "status": status,
        "formula": event.plan and event.plan.full_formula,
        "load": event.load,
        "dice from": roll and " ".join(event.source_of(die) for die in roll.dice),
    }


def csv_lines(campaign: Campaign, viewer: visibility.Viewer) -> Iterator[str]:
    def row(cells: object) -> str:
        csv.writer(buffer := io.StringIO()).writerow(cells)
        return buffer.getvalue()

    yield row(COLUMNS)
    entries = in_batches(campaign)
    while batch := list(islice(entries, BATCH)):
        status_of = statuses(campaign, batch)
        for entry in batch:
            cells = _cells(viewer, entry, status_of.get(entry.seq, ""))
            yield row([as_text(cells.get(column)) for column in COLUMNS])


FORMATS = {"jsonl": json_lines, "csv": csv_lines}
