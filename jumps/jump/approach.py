"""A character who is about to ask for a try: where they stand, and what is open to them."""

from dataclasses import dataclass
from functools import cached_property

from campaign.models import Character, Member
from jumps.jump.assessment import best_at
from jumps.jump.kind import approver
from jumps.models import Jump, Obstacle
from jumps.obstacles.events import ObstacleCalled
from jumps.obstacles.kinds import USUAL_KIND
from jumps.obstacles.kinds.base import Words
from jumps.obstacles.lookups import party_positions, visible_obstacles
from jumps.obstacles.places import Position
from jumps.rolls.lookups import visible_jumps
from jumps.rolls.waiting import jump_calls
from jumps.rules.ruleset import RuleSet
from jumps.rules.services import version_in_force

MOST_OFFERED = 3


@dataclass(frozen=True)
class Approach:
    member: Member
    character: Character
    obstacle: Obstacle | None

    @cached_property
    def rule(self) -> RuleSet:
        return version_in_force(self.member.campaign).rule

    @property
    def words(self) -> Words:
        return (self.obstacle.kind if self.obstacle else USUAL_KIND).words

    @property
    def styles(self) -> tuple[str, ...]:
        return self.obstacle.kind.styles_under(self.rule) if self.obstacle else self.rule.kinds

    @property
    def usual_style(self) -> str:
        if self.obstacle:
            return best_at(self.obstacle, self.character.jumper(), self.rule, None).terms.kind
        return "running" if "running" in self.rule.kinds else self.rule.kinds[0]

    @cached_property
    def _party(self) -> dict[Character, Position]:
        return party_positions(self.member, self.obstacle) if self.obstacle else {}

    @property
    def position(self) -> Position:
        return self._party.get(self.character, Position())

    @property
    def companions(self) -> list[Character]:
        """The characters who are near enough to be carried."""
        beside = (who for who, at in self._party.items() if at.place == self.position.place)
        others = (who for who in beside if who != self.character)
        return [who for who in others if not (who.is_hidden or who.is_storage or who.is_away)]

    @cached_property
    def is_approved(self) -> bool:
        """Whether a GM has said yes to a plain try in advance."""
        return bool(self.obstacle and approver(self.obstacle, self.character))

    @cached_property
    def can_set_out(self) -> bool:
        """A player can set out only from a side, unless they are called on."""
        if self.member.is_gm or self.position.is_on_a_side or not self.obstacle:
            return True
        return self.obstacle.calls.filter(character=self.character).exists()

    @property
    def calls_with_notes(self) -> list[ObstacleCalled]:
        if not (self.obstacle and self.is_approved):
            return []
        calls = jump_calls(self.obstacle.calls.filter(character=self.character))
        return [each.event for each in calls if each.event.note]

    @cached_property
    def offered(self) -> list[Obstacle]:
        """The obstacles in play, for someone who has not chosen one."""
        in_play = visible_obstacles(self.member).filter(closed=False, draft=False)
        return [] if self.obstacle else list(in_play.order_by("-pk")[:MOST_OFFERED])

    @cached_property
    def pending_ref(self) -> str | None:
        pending = visible_jumps(self.member).filter(status=Jump.Status.PENDING)
        return pending.filter(character=self.character).values_list("ref", flat=True).first()
