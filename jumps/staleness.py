"""What has happened, since a page was drawn or a request was made, that bears on a jump's odds."""

from collections.abc import Callable
from itertools import islice

from campaign import visibility
from campaign.models import Character, Member
from campaign.rules.load import Carrying
from campaign.services.campaigns import SETTING_NAMES
from jumps.assessment import event_for
from jumps.history import wording
from jumps.models import Jump, Obstacle
from jumps.proof.event import Event

MOST_LISTED = 20
BEARING = {
    "campaign.changed": {SETTING_NAMES[name] for name in Carrying.__slots__},
    "obstacle.changed": {"a height", "run-up", "footing", "ledge", "thin barrier"},
}
ONLY_DESCRIBES = {"name", "notes", "player", "role"}


def _bears_on_odds(event: Event) -> bool:
    fields = {change.field for change in event.changes}
    if event.kind in BEARING:
        # A hidden width is absent from a player's event, so nothing that they get depends on it.
        return bool(fields & BEARING[event.kind]) or event.gap != event.gap_was
    return event.kind == "rules.saved" or bool(event.action or fields - ONLY_DESCRIBES)


def _changes(
    member: Member,
    seq: int,
    character: Character,
    obstacle: Obstacle | None,
    counts: Callable[[Event], bool],
) -> list[str]:
    later = visibility.entries(member).filter(seq__gt=seq)
    found = later.filter(character=character.ref, kind="sheet.changed")
    found |= later.filter(kind__in=["rules.saved", "campaign.changed"])
    if obstacle:
        found |= later.filter(obstacle=obstacle.ref, kind="obstacle.changed")
    events = (event_for(member, entry) for entry in found.order_by("-seq").iterator())
    return [wording.sentence(event) for event in islice(filter(counts, events), MOST_LISTED)][::-1]


def changes_since_seen(
    member: Member, seen: int | None, character: Character, obstacle: Obstacle | None
) -> list[str]:
    """`seen` is the campaign's revision on the page. A program need not give one."""
    return [] if seen is None else _changes(member, seen, character, obstacle, _bears_on_odds)


def changes_since_request(member: Member, jump: Jump) -> list[str]:
    """The GM is shown every change to the sheet, even one of its player."""

    def counts(event: Event) -> bool:
        return event.kind == "sheet.changed" or _bears_on_odds(event)

    return _changes(member, jump.entry.seq, jump.character, jump.obstacle, counts)
