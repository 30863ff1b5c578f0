"""What in the recent history deserves a GM's second look. None of it is proof of anything."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from campaign.log import visibility
from campaign.log.events import Event
from campaign.log.visibility import event_for
from campaign.models import Member
from campaign.sheets.events import LEAVING, SheetChanged
from farledge.history.edit_audit import EditAudit, HelpedJump
from farledge.history.roll_audit import RollAudit
from jumps.dice.events import CallEnded, CallMade
from jumps.jump.events import JumpCorrected, JumpRequested, JumpRolled, JumpRuled
from jumps.rolls.events import Result, RolledAtOnce, Voided
from jumps.sharing.posts import path_of

RECENT_ENTRIES = 5000


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    event: Event
    path: str
    sequel: Sequence[tuple[str, str]] = ()  # what followed, and where to read each


def _findings(gm: Member) -> Iterator[tuple[str, Finding]]:
    recent = visibility.entries(gm).filter(seq__gt=gm.campaign.revision - RECENT_ENTRIES)
    edit_audits: defaultdict[str, EditAudit] = defaultdict(EditAudit)
    requests: dict[str, Event] = {}
    roll_audit = RollAudit()
    for entry in recent.exclude(character="", roll_ref="").order_by("seq").iterator():
        event = event_for(gm, entry)
        by, sentence, path = str(event.by or ""), event.sentence(), path_of(entry, event)
        if isinstance(event, Result) and event.typed_by and not isinstance(event, JumpCorrected):
            yield str(event.typed_by), Finding("Typed dice", sentence, event, path)
        match event:
            # Gear left as part of a request is told below, once, with whoever asked.
            case SheetChanged() if event.action not in LEAVING:
                edit_audits[entry.character].edited(event, path)
                roll_audit.edited(event)
            case CallMade():
                roll_audit.called(event)
            case CallEnded() if event.is_skip:
                yield by, Finding("Skipped rolls", sentence, event, path)
            case RolledAtOnce():
                for kind, text in roll_audit.rolled(event):
                    yield by, Finding(kind, text, event, path)
            case JumpRequested():
                requests[entry.roll_ref] = event
            case JumpRuled():
                yield by, Finding("Rulings and modifiers", sentence, event, path)
            case Voided() | JumpCorrected():
                yield by, Finding("Voids and corrections", sentence, event, path)
            case JumpRolled():
                if event.leaving:
                    text = f"{event.character} left {', '.join(event.leaving)}. Then: {sentence}"
                    yield str(event.asked_by), Finding("Gear left for a jump", text, event, path)
                asked_at = requests.get(entry.roll_ref, event).at
                edit_audits[entry.character].jumped(HelpedJump(asked_at, event, path))
    everyones = (helpful for own in edit_audits.values() for helpful in own.all)
    for helpful in sorted(everyones, key=lambda helpful: helpful.edit.at):
        if sequel := helpful.sequel():
            edit, path = helpful.edit, helpful.path
            yield (
                str(edit.by),
                Finding("Changes before a jump", edit.sentence(), edit, path, sequel),
            )


def audit(gm: Member) -> dict[str, dict[str, list[Finding]]]:
    """Findings by person and then by kind, newest first."""
    found: dict[str, dict[str, list[Finding]]] = {}
    for person, finding in reversed(list(_findings(gm))):
        found.setdefault(person, {}).setdefault(finding.kind, []).append(finding)
    return dict(sorted(found.items()))
