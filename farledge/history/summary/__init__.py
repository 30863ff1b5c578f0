"""A stretch of the history in a few lines, as the players may see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import starmap

from django.db.models import Q
from more_itertools import map_reduce

from campaign.core.text import list_names
from campaign.log import visibility
from campaign.log.events import Mention, SealLifted
from campaign.models import Campaign, Entry, Member
from campaign.models.history import Topic
from campaign.people.events import Departure, MemberJoined
from campaign.sheets.events import HURTING, SheetChanged, SheetCreated
from farledge.history.folding import Edits
from farledge.history.summary import clock, rolls, sheets
from farledge.history.summary.wording import Deed, Line, of_kind, together
from jumps.jump.events import JumpRolled
from jumps.models import Move
from jumps.obstacles.events import ObstacleMoved
from jumps.rolls import timeline
from jumps.rolls.events import Declined, Voided
from jumps.rolls.timeline import TimelineEntry
from jumps.rules.events import RulesSaved
from jumps.sharing.posts import as_recaps

MOST_ENTRIES = 3000
MOST_LINES = 20  # under each heading


@dataclass(frozen=True)
class Summary:
    sections: dict[str, list[Line]]  # by heading, and none is empty
    entries: list[Entry]  # oldest first
    is_partial: bool

    def copies(self, title: str, link: str) -> dict[str, str]:
        paragraphs = [
            [heading, *(f"- {line.text}" for line in lines)]
            for heading, lines in self.sections.items()
        ]
        return as_recaps(title, paragraphs, self.entries[-1], link)


def _as_they_stand(campaign: Campaign, told: Sequence[TimelineEntry]) -> Iterator[TimelineEntry]:
    """A roll belongs to the night when it was first made, with the result that it has now."""
    moves = Move.objects.filter(obstacle__campaign=campaign, place="")
    undone = set(
        moves.filter(told_at__in=of_kind(ObstacleMoved, told)).values_list("told_at", flat=True)
    )
    for entry in told:
        if entry.story is None and entry.seq not in undone:
            yield entry
        elif entry.story and entry.makes_a_roll and not entry.is_void:
            yield replace(entry, event=entry.story.result)


def _in_the_boards_order(campaign: Campaign, told: Sequence[TimelineEntry]) -> list[TimelineEntry]:
    """A second try at a crossing that is over takes the turn that its first one had."""
    jumps = {jump.roll_ref: seq for seq, jump in of_kind(JumpRolled, told).items()}
    moves = Move.objects.filter(obstacle__campaign=campaign)
    own = moves.filter(Q(roll__in=jumps) | Q(told_at__in=of_kind(ObstacleMoved, told)))
    turns = {
        told_at or jumps[roll]: pk for pk, told_at, roll in own.values_list("pk", "told_at", "roll")
    }
    in_turn = iter(sorted((e for e in told if e.seq in turns), key=lambda e: turns[e.seq]))
    return [next(in_turn) if entry.seq in turns else entry for entry in told]


def _amendment(entry: TimelineEntry) -> Line:
    assert entry.story
    voided = [entry.story.as_it_was] if isinstance(entry.event, Voided) else []
    return Line(" ".join([entry.sentence, *voided]), [entry.story.first.seq, entry.seq])


def _also(
    entries: Sequence[TimelineEntry], everyone: Sequence[sheets.SheetActivity]
) -> Iterator[Line]:
    party = (activity for activity in everyone if activity.role != "creature")
    yield from together(a.deed(a.fate, "status") for a in party if a.fate not in ("", "died"))
    reveals = of_kind(SealLifted, entries)
    new, met = dict[int, Mention](), dict[int, Mention]()
    for seq, added in of_kind(SheetCreated, entries).items():
        if (role := added.standing and added.standing.role) != "stash":
            (met if role == "creature" else new)[seq] = added.character
    met |= {seq: e.character for seq, e in reveals.items() if e.what == "creature" and e.character}
    for words, found in (("New to the table:", new), ("The party met", met)):
        if found:
            names = list_names({who.ref: who for who in found.values()}.values())
            yield Line(f"{words} {names}.", found)
    joined = {e.author: seq for seq, e in of_kind(MemberJoined, entries).items() if not e.member}
    yield from together(Deed(who, "joined", [seq]) for who, seq in joined.items())
    for entry in entries:
        took_a_seat = isinstance(entry.event, MemberJoined) and entry.event.member
        if took_a_seat or isinstance(entry.event, Departure | RulesSaved | Declined):
            yield Line(entry.sentence, [entry.seq])
    others = (seq for seq, reveal in reveals.items() if reveal.what != "creature")
    yield from starmap(Line, map_reduce(others, lambda seq: reveals[seq].sentence()).items())


def _done_to(member: Member, told: Sequence[TimelineEntry]) -> Iterator[Line]:
    """What other people did to the member's own sheets."""
    runs = {ref: Edits() for ref in member.characters.values_list("ref", flat=True)}
    for entry in told:
        edit = entry.event
        if isinstance(edit, SheetChanged) and edit.character.ref in runs:
            is_their_own = edit.is_by(member.ref)
            if not is_their_own and edit.action not in HURTING:
                runs[edit.character.ref].entries.append(entry)
    for run in (run for run in runs.values() if run.entries):
        sentence = run.sentence if len(run.entries) > 1 else run.lead.sentence
        yield Line(sentence, [entry.seq for entry in run.entries])


def _shortened(lines: list[Line]) -> list[Line]:
    if len(more := lines[MOST_LINES:]) <= 1:
        return lines
    rest = Line(f"And {len(more):,} more.", [seq for line in more for seq in line.seqs])
    return [*lines[:MOST_LINES], rest]


def of_span(campaign: Campaign, span: range, reader: Member | None = None) -> Summary:
    """Summarizes a span of entries. With a `reader`, it begins with their own characters."""
    onlooker = visibility.onlooker(campaign)
    rows = visibility.entries(onlooker).filter(seq__gte=span.start, seq__lt=span.stop)
    latest = list(rows.defer("words").order_by("-seq")[: MOST_ENTRIES + 1])
    entries = latest[:MOST_ENTRIES][::-1]
    told = clock.less_taken_back(campaign, timeline.for_member(onlooker, entries))
    standing = list(_as_they_stand(campaign, told))
    amended = [entry for entry in told if entry.story and not entry.makes_a_roll]
    jumps = of_kind(JumpRolled, standing).values()
    stories = (entry.story for entry in told if entry.story)
    not_counted = {s.first.roll_ref for s in stories if s.is_void or s.first.topic == Topic.JUMP}
    falls = [jump.roll_ref for jump in jumps if jump.damage]
    hurts = visibility.entries(onlooker).filter(roll_ref__in=falls, kind=SheetChanged.kind)
    everyone = sheets.activity_in(standing, applied=set(hurts.values_list("roll_ref", "character")))
    sections = {
        "Your characters": list(_done_to(reader, told)) if reader else [],
        "Time": list(clock.time_out(standing)),
        "Crossings": list(rolls.crossings(_in_the_boards_order(campaign, standing))),
        "Notable rolls": list(rolls.notable(standing)),
        "Damage": list(sheets.damage(everyone, not_counted)),
        "Treasure": list(sheets.treasure(standing, everyone)),
        "Experience": list(sheets.experience(everyone)),
        "Put right": list(map(_amendment, amended)),
        "Also": list(_also(standing, everyone)),
    }
    kept = {heading: _shortened(lines) for heading, lines in sections.items() if lines}
    return Summary(kept, entries, len(latest) > MOST_ENTRIES)


def missed_by(member: Member) -> Summary | None:
    """While they were away."""
    if not (span := range(member.missed_after + 1, member.missed_through + 1)):
        return None
    missed = of_span(member.campaign, span, reader=member)
    return missed if missed.sections else None
