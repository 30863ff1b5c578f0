"""What in the recent history deserves a GM's second look. None of it is proof of anything."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal, InvalidOperation

from campaign import visibility
from campaign.entries import Event
from campaign.entries.changes import Change
from campaign.entries.sheets import SheetChanged
from campaign.models import Member
from campaign.visibility import event_for
from jumps import sharing
from jumps.entries.jump_requests import JumpRequested, JumpRuled
from jumps.entries.jump_results import JumpCorrected, JumpRolled
from jumps.entries.rolls import Rolled, Voided

RECENT_ENTRIES = 5000
SHORTLY = timedelta(hours=1)
HELPS_WHEN_HIGHER = {"strength", "dexterity", "level", "base move", "jump bonus"}
HELPS_WHEN_LOWER = {"load", "save"}
HELPS_WHEN_SET = {"leaping", "jumping proficiency", "ignores load"}
ALWAYS_NOTED = {"ancestry", "class", "size", "agility"}
ARMOR_RANKS = {"none": 0, "light": 0, "mail": 1, "plate": 2}


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    event: Event
    path: str


def _figure(text: str) -> Decimal:
    """A blank score counts as 10, and 18/76 as a little over 18."""
    score, _, percentile = (text or "10").partition("/")
    try:
        return Decimal(score) + (Decimal(int(percentile) or 100) / 101 if percentile else 0)
    except (InvalidOperation, ValueError):
        return Decimal(0)


def helps(change: Change) -> bool:
    if change.field in HELPS_WHEN_HIGHER | HELPS_WHEN_LOWER:
        rise = _figure(change.after) - _figure(change.before)
        return rise > 0 if change.field in HELPS_WHEN_HIGHER else rise < 0
    if change.field == "armor worn":
        return ARMOR_RANKS.get(change.after, 0) < ARMOR_RANKS.get(change.before, 0)
    return change.field in ALWAYS_NOTED or (
        change.field in HELPS_WHEN_SET and change.after == "yes"
    )


def _findings(gm: Member) -> Iterator[tuple[str, Finding]]:
    recent = visibility.entries(gm).filter(seq__gt=gm.campaign.revision - RECENT_ENTRIES)
    edits: defaultdict[str, list[Event]] = defaultdict(list)
    requests: dict[str, Event] = {}
    for entry in recent.filter(character__gt="").order_by("seq").iterator():
        event, path = event_for(gm, entry), sharing.path_of(entry)
        by, sentence = str(event.by or ""), event.sentence()
        if isinstance(event, Rolled) and event.typed_by and not isinstance(event, JumpCorrected):
            yield str(event.typed_by), Finding("Typed dice", sentence, event, path)
        match event:
            # Gear left as part of a request is told below, once, with whoever asked.
            case SheetChanged() if event.action not in ("left", "took off"):
                if any(map(helps, event.changes)):
                    edits[entry.character].append(event)
            case JumpRequested():
                requests[entry.jump] = event
            case JumpRuled():
                yield by, Finding("Rulings and modifiers", sentence, event, path)
            case Voided() | JumpCorrected():
                yield by, Finding("Voids and corrections", sentence, event, path)
            case JumpRolled():
                request = requests.get(entry.jump, event)
                if event.leaving:
                    text = f"{event.character} left {', '.join(event.leaving)}. Then: {sentence}"
                    yield str(event.asked_by), Finding("Gear left for a jump", text, event, path)
                for edit in edits.pop(entry.character, []):
                    if request.at - edit.at <= SHORTLY:
                        text = f"{edit.sentence()} Then: {sentence}"
                        yield str(edit.by), Finding("Changes before a jump", text, edit, path)


def audit(gm: Member) -> dict[str, dict[str, list[Finding]]]:
    """Findings by person and then by kind, newest first."""
    found: dict[str, dict[str, list[Finding]]] = {}
    for person, finding in reversed(list(_findings(gm))):
        found.setdefault(person, {}).setdefault(finding.kind, []).append(finding)
    return dict(sorted(found.items()))
