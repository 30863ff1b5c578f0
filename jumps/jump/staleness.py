"""What has happened, since a page was drawn or a request was made, that bears on a try's odds."""

from collections.abc import Callable, Iterable
from itertools import islice

from django.db.models import Q

from campaign.campaigns.events import CampaignChanged
from campaign.core.errors import Stale
from campaign.log import visibility
from campaign.log.events import Event
from campaign.log.state import SETTING_NAMES
from campaign.log.visibility import event_for
from campaign.models import Character, Member
from campaign.models.history import Topic
from campaign.sheets.events import HURTING, SheetChanged
from campaign.sheets.load import Carrying
from campaign.sheets.tracked_fields import bears_on_jumps, named_roll_in
from jumps.models import Jump, Obstacle
from jumps.obstacles.events import OBSTACLE_NAMES, ObstacleChanged
from jumps.obstacles.lookups import has_moved, where_is
from jumps.rules.events import RulesSaved

MOST_LISTED = 20
CARRYING_SETTINGS = {SETTING_NAMES[name] for name in Carrying.__slots__}
OBSTACLE_TERMS = {
    OBSTACLE_NAMES[name]
    for name in ("crossed_by", "is_height", "run_up", "footing", "ledge", "thin")
}


def _is_read(field: str, obstacle: Obstacle | None) -> bool:
    roll = named_roll_in(field)
    return bears_on_jumps(field) or bool(roll and obstacle and obstacle.kind.reads_roll(roll))


def _bears_on_odds(event: Event, obstacle: Obstacle | None) -> bool:
    match event:
        case CampaignChanged():
            return any(change.field in CARRYING_SETTINGS for change in event.changes)
        case ObstacleChanged():
            # A hidden width is absent from a player's event, so nothing they get depends on it.
            is_resized = (event.gap, event.fall) != (event.gap_was, event.fall_was)
            return is_resized or any(change.field in OBSTACLE_TERMS for change in event.changes)
        case SheetChanged():
            is_read = any(_is_read(change.field, obstacle) for change in event.changes)
            return is_read or event.action not in ("", *HURTING)
    return isinstance(event, RulesSaved)


def _changes(
    member: Member,
    seq: int,
    characters: Iterable[Character | None],
    obstacle: Obstacle | None,
    counts: Callable[[Event], bool],
) -> list[str]:
    refs = [character.ref for character in characters if character]
    about = Q(character__in=refs, kind=SheetChanged.kind)
    about |= Q(topic=Topic.RULES, kind__in=[RulesSaved.kind, CampaignChanged.kind])
    if obstacle:
        about |= Q(obstacle=obstacle.ref, kind=ObstacleChanged.kind)
    found = visibility.entries(member).filter(about, seq__gt=seq).order_by("-seq")
    events = (event_for(member, entry) for entry in found.iterator())
    return [event.sentence() for event in islice(filter(counts, events), MOST_LISTED)][::-1]


def changes_since_seen(
    member: Member,
    seen: int | None,
    character: Character,
    obstacle: Obstacle | None,
    passenger: Character | None = None,
) -> list[str]:
    """`seen` is the campaign's revision on the page. The API gives none."""

    def counts(event: Event) -> bool:
        is_passenger = isinstance(event, SheetChanged) and event.character.ref != character.ref
        return is_passenger or _bears_on_odds(event, obstacle)

    return [] if seen is None else _changes(member, seen, (character, passenger), obstacle, counts)


def changes_since_request(member: Member, jump: Jump) -> list[str]:
    """The GM is shown every change to the sheet, even one of its player."""

    def counts(event: Event) -> bool:
        return isinstance(event, SheetChanged) or _bears_on_odds(event, jump.obstacle)

    return _changes(member, jump.entry.seq, (jump.character, jump.passenger), jump.obstacle, counts)


def check_unmoved(obstacle: Obstacle, character: Character, seen: int | None) -> None:
    if has_moved(obstacle, character, seen):
        now = where_is(obstacle, character)
        raise Stale(f"{character} has moved since this page was opened, and is now {now}.")


def check_same_kind(member: Member, obstacle: Obstacle, seen: int | None) -> None:
    """Its places have the names that the page gave them only while its kind stays the same."""
    changed = visibility.entries(member).filter(obstacle=obstacle.ref, kind=ObstacleChanged.kind)
    for entry in () if seen is None else changed.filter(seq__gt=seen):
        event = event_for(member, entry, ObstacleChanged)
        if any(change.field == OBSTACLE_NAMES["crossed_by"] for change in event.changes):
            raise Stale(f"{event.sentence()} Check the places, then try again.")


def moves_since_request(jump: Jump) -> list[str]:
    if not (jump.is_displaced and (obstacle := jump.obstacle)):
        return []
    return [f"{each} is now {where_is(obstacle, each)}." for each in jump.aboard]
