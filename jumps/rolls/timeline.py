"""Entries as a member reads them in a list, with what has since become of each roll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from campaign.log import visibility
from campaign.log.events import Event, Mention
from campaign.models import Campaign, Entry, Member
from campaign.models.history import RESULT_TOPICS
from campaign.sheets.events import SheetChanged
from jumps.dice.events import CallEvent, RolledUp
from jumps.jump.events import JumpRolled
from jumps.rolls.story import RollStory, stories_among
from jumps.sharing.posts import path_of

MOST_SHEET_CHANGES = 50


@dataclass(frozen=True)
class TimelineEntry:
    seq: int
    event: Event
    path: str
    is_secret: bool
    is_imported: bool
    was_secret: bool
    story: RollStory | None  # if this is a result or a void
    status: str  # as its story gives it, if this is a result
    sealed_after: range = range(0)  # the entries just after it that the reader cannot see

    @property
    def sentence(self) -> str:
        return self.event.sentence()

    @property
    def has_page(self) -> bool:
        return isinstance(self.event, CallEvent) or bool(getattr(self.event, "roll_ref", ""))

    @property
    def is_void(self) -> bool:
        return self.status == "void"

    @property
    def is_corrected(self) -> bool:
        return self.status == "corrected"

    @property
    def makes_a_roll(self) -> bool:
        return self.story is not None and self.story.first.seq == self.seq


def for_member(member: Member, entries: Sequence[Entry]) -> list[TimelineEntry]:
    stories = stories_among(member.campaign, member, entries)

    def told(entry: Entry) -> TimelineEntry:
        event, story = visibility.event_for(member, entry), stories.get(entry.seq)
        return TimelineEntry(
            seq=entry.seq,
            event=event,
            path=path_of(entry, event),
            is_secret=not visibility.sees_behind(visibility.PLAYERS, entry.seal),
            was_secret=entry.seal is not None and entry.seal.lifted,
            is_imported=entry.seq <= member.campaign.imported_through,
            story=story,
            status=story.status_of(entry) if story and entry.topic in RESULT_TOPICS else "",
        )

    return [told(entry) for entry in entries]


def with_sealed(entries: Sequence[TimelineEntry], end: int) -> list[TimelineEntry]:
    """`entries` are all that the reader can see before `end`, newest first."""
    ends = [end, *(entry.seq for entry in entries)]
    return [
        replace(entry, sealed_after=range(entry.seq + 1, newer))
        for entry, newer in zip(entries, ends, strict=False)
    ]


def still_sealed_before(campaign: Campaign, seq: int) -> int:
    """A GM could empty any narrower count, with a small open roll between their tries."""
    return campaign.entries.filter(
        seal__in=campaign.seals.filter(lifted=False), seq__lt=seq
    ).count()


def sheet_changes_before(member: Member, character: str, seq: int) -> list[TimelineEntry]:
    """What changed on a sheet between the character's previous roll and this entry."""
    earlier = visibility.entries(member).filter(character=character, seq__lt=seq).order_by("-seq")
    previous = earlier.filter(kind=JumpRolled.kind).values_list("seq", flat=True).first() or 0
    changes = earlier.filter(kind=SheetChanged.kind, seq__gt=previous)[:MOST_SHEET_CHANGES]
    return for_member(member, list(changes)[::-1])


def rolling_up_of(member: Member, character: str) -> TimelineEntry | None:
    """The entry in which a character was rolled up, which can only be their second."""
    first_two = member.campaign.entries.filter(character=character).order_by("seq")[:2]
    found = [pk for pk, kind in first_two.values_list("pk", "kind") if kind == RolledUp.kind]
    rolled = list(member.campaign.entries.filter(pk__in=found)) if found else []
    return next(iter(for_member(member, rolled)), None)


def sets_rolled_by(member: Member, person: Mention) -> int:
    return member.campaign.entries.filter(person=person.ref, kind=RolledUp.kind).count()
