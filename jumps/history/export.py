"""The history as a file, streamed so that its length does not matter."""

import io
import json
from collections.abc import Iterator

from defusedcsv import csv
from django.utils import timezone

from campaign import visibility
from campaign.models import Campaign, Entry
from campaign.rules.changes import as_text
from jumps.assessment import event_for
from jumps.history import wording
from jumps.proof.verify import HISTORY_FORMAT, HISTORY_VERSION

BATCH = 500
COLUMNS = (
    "entry", "time", "label", "kind", "by", "character", "obstacle", "what happened", "note",
    "jump", "gap", "distance", "outcome", "dice", "chance safe", "guarantee", "hash",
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


def _cells(viewer: visibility.Viewer, entry: Entry) -> list[object]:
    if not visibility.sees_behind(viewer, entry.seal):
        return [entry.seq, "", "", "sealed", *[""] * (len(COLUMNS) - 5), entry.hash]
    event = event_for(viewer, entry)
    roll = event.roll
    return [
        entry.seq,
        timezone.localtime(event.at).isoformat(" ", "seconds"),
        event.label,
        event.kind,
        event.by,
        event.character,
        event.obstacle,
        wording.sentence(event),
        event.note,
        event.terms and event.terms.kind,
        event.gap,
        roll and roll.distance,
        event.outcome,
        roll and " ".join(f"d{die.sides}:{die.face}" for die in roll.dice),
        event.odds and f"{float(event.odds.safe):.4f}",
        event.guarantee,
        entry.hash,
    ]


def csv_lines(campaign: Campaign, viewer: visibility.Viewer) -> Iterator[str]:
    def row(cells: object) -> str:
        csv.writer(buffer := io.StringIO()).writerow(cells)
        return buffer.getvalue()

    yield row(COLUMNS)
    for entry in in_batches(campaign):
        yield row([as_text(cell) for cell in _cells(viewer, entry)])


FORMATS = {"jsonl": json_lines, "csv": csv_lines}
