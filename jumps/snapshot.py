"""A campaign at one point in its history, as its GMs or its players may see it.

After each change every open page asks at once, so they share one reading of the database.
"""

from functools import cached_property, lru_cache
from threading import Lock

from campaign import visibility
from campaign.models import Character, Member
from jumps import lookups, overview
from jumps.history import timeline
from jumps.models import Call, Obstacle, RuleVersion

RECENT_ROLLS = 20
_finding = Lock()


class Snapshot:
    """Shared between members and threads: read it, and never change or save what it holds."""

    _viewer: Member

    @cached_property
    def version(self) -> RuleVersion:
        return self._viewer.campaign.rule_versions.latest()

    @cached_property
    def queue(self) -> list[overview.Waiting]:
        return overview.queue(self._viewer, self.version)

    @cached_property
    def characters(self) -> list[Character]:
        return list(visibility.characters(self._viewer))

    @cached_property
    def obstacles(self) -> list[Obstacle]:
        return list(lookups.obstacles(self._viewer).filter(closed=False).order_by("-pk"))

    @cached_property
    def calls(self) -> list[Call]:
        if not self.obstacles:
            return []
        calls = Call.objects.filter(obstacle__in=self.obstacles)
        return list(calls.select_related("character", "obstacle"))

    @cached_property
    def rolls(self) -> list[timeline.Told]:
        rolls = visibility.entries(self._viewer).filter(topic="roll").order_by("-seq")
        return timeline.tell(self._viewer, list(rolls.defer("words")[:RECENT_ROLLS]))


@lru_cache(maxsize=32)
def _shared(campaign: int, head: str, is_gm: bool) -> Snapshot:
    return Snapshot()


def snapshot_for(member: Member) -> Snapshot:
    with _finding:
        snapshot = _shared(member.campaign_id, member.campaign.head, member.is_gm)
        snapshot._viewer = member  # any will do: only the role matters
    return snapshot
