"""A stretch of the history in a few lines, as the players may see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from campaign.core.text import list_names
from campaign.log import visibility
from campaign.log.events import Event, SealLifted
from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Campaign, Entry, Member
from campaign.people.events import Departure, MemberJoined
from campaign.sheets.events import HURTING, SheetChanged, SheetCreated
from farledge.history.folding import Edits
from farledge.history.summary import rolls, sheets
from farledge.history.summary.wording import of_kind, together
from jumps.jump.events import JumpCorrected, JumpRolled
from jumps.rolls import timeline
from jumps.rolls.events import Declined, Result, Voided
from jumps.rolls.lookups import visible_jumps
from jumps.rolls.timeline import TimelineEntry
from jumps.rules.events import RulesSaved
from jumps.sharing.posts import as_recaps

MOST_ENTRIES = 3000
MOST_LINES = 20  # under each heading


@dataclass(frozen=True)
class Summary:
    sections: dict[str, list[str]]  # by heading, and none is empty
    entries: list[Entry]  # oldest first
    is_partial: bool

    def copies(self, title: str, link: str) -> dict[str, str]:
        paragraphs = [
            [heading, *(f"- {line}" for line in lines)] for heading, lines in self.sections.items()
        ]
        return as_recaps(title, paragraphs, self.entries[-1], link)


def _as_they_stand(onlooker: Member, told: Sequence[TimelineEntry]) -> Iterator[Event]:
    """A roll belongs to the night when it was first made, with the result that it has now."""
    firsts = [entry for entry in told if not isinstance(entry.event, JumpCorrected)]
    refs = [each.roll_ref for each in of_kind(Result, (e.event for e in firsts if e.is_corrected))]
    corrected = {jump.ref: jump.entry for jump in visible_jumps(onlooker).filter(ref__in=refs)}
    for entry in firsts:
        if entry.is_corrected and isinstance(entry.event, Result):
            yield event_for(PLAYERS, corrected[entry.event.roll_ref])
        elif not entry.is_void:
            yield entry.event


def _also(events: Sequence[Event], everyone: Sequence[sheets.SheetActivity]) -> Iterator[str]:
    yield from together((d.who, d.fate) for d in everyone if d.fate not in ("", "died"))
    reveals = of_kind(SealLifted, events)
    added = [
        e for e in of_kind(SheetCreated, events) if not (e.standing and e.standing.role == "stash")
    ]
    met = [e.character for e in added if e.character]
    met += [e.character for e in reveals if e.what == "creature" and e.character]
    if met:
        yield f"New to the table: {list_names({who.ref: who for who in met}.values())}."
    joined = dict.fromkeys(each.author for each in of_kind(MemberJoined, events) if not each.member)
    yield from together((who, "joined") for who in joined)
    for event in events:
        took_a_seat = isinstance(event, MemberJoined) and event.member
        if took_a_seat or isinstance(event, Departure | RulesSaved | Declined):
            yield event.sentence()
    yield from dict.fromkeys(each.sentence() for each in reveals if each.what != "creature")


def _done_to(member: Member, told: Sequence[TimelineEntry]) -> Iterator[str]:
    """What other people did to the member's own sheets."""
    runs = {ref: Edits() for ref in member.characters.values_list("ref", flat=True)}
    for entry in told:
        edit = entry.event
        if isinstance(edit, SheetChanged) and edit.character.ref in runs:
            is_their_own = edit.by is not None and edit.by.ref == member.ref
            if not is_their_own and edit.action not in HURTING:
                runs[edit.character.ref].entries.append(entry)
    for run in (run for run in runs.values() if run.entries):
        yield run.sentence if len(run.entries) > 1 else run.lead.sentence


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - MOST_LINES
    return [*lines[:MOST_LINES], f"And {more:,} more."] if more > 1 else lines


def of_span(campaign: Campaign, span: range, reader: Member | None = None) -> Summary:
    """Summarizes a span of entries. With a `reader`, it begins with their own characters."""
    onlooker = visibility.onlooker(campaign)
    rows = visibility.entries(onlooker).filter(seq__gte=span.start, seq__lt=span.stop)
    latest = list(rows.defer("words").order_by("-seq")[: MOST_ENTRIES + 1])
    told = timeline.for_member(onlooker, entries := latest[:MOST_ENTRIES][::-1])
    events = list(_as_they_stand(onlooker, told))
    amended = [e.event for e in told if isinstance(e.event, Voided | JumpCorrected)]
    voided = of_kind(Result, (entry.event for entry in told if entry.is_void))
    not_counted = {each.roll_ref for each in (*amended, *voided, *of_kind(JumpRolled, events))}
    falls = [jump.roll_ref for jump in of_kind(JumpRolled, events) if jump.damage]
    hurts = visibility.entries(onlooker).filter(roll_ref__in=falls, kind=SheetChanged.kind)
    everyone = sheets.activity_in(events, applied=set(hurts.values_list("roll_ref", "character")))
    sections = {
        "Your characters": list(_done_to(reader, told)) if reader else [],
        "Crossings": list(rolls.crossings(events)),
        "Notable rolls": list(rolls.notable(events)),
        "Damage": list(sheets.damage(everyone, not_counted)),
        "Treasure": list(sheets.treasure(events, everyone)),
        "Experience": list(sheets.experience(everyone)),
        "Put right": [event.sentence() for event in amended],
        "Also": list(_also(events, everyone)),
    }
    kept = {heading: _shortened(lines) for heading, lines in sections.items() if lines}
    return Summary(kept, entries, len(latest) > MOST_ENTRIES)


def missed_by(member: Member) -> Summary | None:
    """While they were away."""
    if not (span := range(member.missed_after + 1, member.missed_through + 1)):
        return None
    missed = of_span(member.campaign, span, reader=member)
    return missed if missed.sections else None
