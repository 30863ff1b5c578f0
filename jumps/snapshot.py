"""A campaign at one point in its history, as its GMs or its players may see it.

After each change every open page asks at once, so they share one reading of the database.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from operator import attrgetter
from threading import Lock

from django.db.models import QuerySet, prefetch_related_objects

from campaign import visibility
from campaign.models import Character, Entry, Member
from campaign.models.prepared import prepared
from jumps import lookups, overview
from jumps.history import timeline
from jumps.models import Call, Jump, Obstacle, RuleVersion

RECENT_ROLLS = 20
_finding = Lock()
_open_obstacles = prepared(lambda pk: Obstacle.objects.filter(campaign=pk, closed=False))


@prepared
def _latest_rolls(campaign: int, *, audience: visibility.Audience) -> QuerySet[Entry]:
    rolls = visibility.only_visible(audience, Entry.objects.filter(campaign=campaign, topic="roll"))
    return rolls.order_by("-seq")[:RECENT_ROLLS]


class Snapshot:
    """Shared between members and threads: read it, and never change or save what it holds."""

    _viewer: Member

    @cached_property
    def version(self) -> RuleVersion:
        return lookups.version_in_force(self._viewer.campaign)

    @cached_property
    def characters(self) -> list[Character]:
        characters = self._viewer.campaign.characters.select_related("owner")
        return _read(visibility.only_visible(self._viewer, characters))

    @cached_property
    def obstacles(self) -> list[Obstacle]:
        obstacles = _read(_open_obstacles(self._viewer.campaign_id))[::-1]
        prefetch_related_objects(obstacles, "approved_by")
        return obstacles

    @cached_property
    def queue(self) -> list[overview.Waiting]:
        pending = self._viewer.campaign.jumps.filter(status=Jump.Status.PENDING)
        jumps = _read(visibility.only_visible(self._viewer, pending.select_related("entry")))
        lookups.add_seals(jump.entry for jump in jumps)
        self._link(jumps)
        return [overview.waiting(self._viewer, jump, self.version) for jump in jumps]

    @cached_property
    def calls(self) -> list[Call]:
        if not self.obstacles:
            return []
        calls = Call.objects.filter(obstacle__in=self.obstacles)
        return list(calls.select_related("character", "obstacle"))

    @cached_property
    def rolls(self) -> list[timeline.Told]:
        audience = visibility.Audience(self._viewer.is_gm)
        latest = _latest_rolls(self._viewer.campaign_id, audience=audience)
        lookups.add_seals(latest)
        return timeline.tell(self._viewer, latest)

    def _link(self, jumps: list[Jump]) -> None:
        """Reuse what has been read. Anything newer than that loads itself when it is asked for."""
        characters = {character.pk: character for character in self.characters}
        obstacles = {obstacle.pk: obstacle for obstacle in self.obstacles}
        for jump in jumps:
            if jump.character_id in characters:
                jump.character = characters[jump.character_id]
            if jump.obstacle_id in obstacles:
                jump.obstacle = obstacles[jump.obstacle_id]


def _read(rows: Iterable[visibility.Row]) -> list[visibility.Row]:
    """Oldest first. Django takes longer to word a join or an ordering than to do without it."""
    found = sorted(rows, key=attrgetter("pk"))
    lookups.add_seals(found)
    return found


@lru_cache(maxsize=32)
def _shared(campaign: int, head: str, is_gm: bool) -> Snapshot:
    return Snapshot()


def snapshot_for(member: Member) -> Snapshot:
    with _finding:
        snapshot = _shared(member.campaign_id, member.campaign.head, member.is_gm)
        snapshot._viewer = member  # any will do: only the role matters
    return snapshot
