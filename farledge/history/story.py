"""A character's story, from the jumps that stand and the falls that they took."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Max, Q, QuerySet

from campaign import visibility
from campaign.models import Character, Member
from campaign.rules.amounts import plain
from campaign.rules.text import isolated
from campaign.visibility import event_for
from farledge.history.fairness import Luck
from jumps import lookups, sharing
from jumps.entries.dice_rolls import DiceRolled
from jumps.entries.jump_results import JumpRolled
from jumps.models import Jump

MOST_JUMPS = 1000


class Feat(NamedTuple):
    figure: str
    where: str
    path: str


def _where(jump: JumpRolled) -> str:
    return f"at {jump.obstacle}" if jump.obstacle else f"at a {plain(jump.gap or 0)} ft gap"


@dataclass(frozen=True)
class Story:
    """Only `key` is cheap. It holds all that the rest depends on, for the fragment cache."""

    member: Member
    character: Character

    @property
    def _standing(self) -> QuerySet[Jump]:
        aboard = Q(character=self.character) | Q(passenger=self.character)
        return visibility.only_visible(self.member, Jump.objects.filter(aboard, status="rolled"))

    @cached_property
    def _drops(self) -> dict[str, str]:
        """Where each fall that was no jump happened, by its roll's ref."""
        falls = self.character.moves.filter(place="bottom", told_at__gt=0).exclude(roll="")
        return dict(falls.values_list("roll", "obstacle__name"))

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Empty if there is nothing to tell."""
        jumps = self._standing.aggregate(count=Count("pk"), latest=Max("entry"))
        if not (jumps["count"] or self._drops):
            return ()
        revealed = self.member.campaign.seals.filter(lifted=True).count()
        return self.character.get_absolute_url(), self.member.is_gm, jumps, self._drops, revealed

    @cached_property
    def _jumps(self) -> list[tuple[JumpRolled, str]]:
        rows = self._standing.select_related("entry__seal", "entry__gap_seal").order_by("-pk")
        return [
            (event_for(self.member, row.entry, JumpRolled), row.get_absolute_url())
            for row in rows[:MOST_JUMPS]
        ][::-1]

    @cached_property
    def _own(self) -> list[tuple[JumpRolled, str]]:
        return [each for each in self._jumps if each[0].character.ref == self.character.ref]

    @property
    def longest_leap(self) -> Feat | None:
        leaps = [
            (jump.roll.distance, Feat(f"{plain(jump.roll.distance)} ft", _where(jump), path))
            for jump, path in self._own
            if jump.roll and jump.plan.kind != "high"
        ]
        return max(leaps, key=lambda leap: leap[0])[1] if leaps else None

    @property
    def worst_fall(self) -> Feat | None:
        """By its damage, and then by how far short the jump was."""
        falls = []
        for jump, path in self._jumps:
            if jump.outcome == "fell" and jump.plan.kind != "high":
                damage = jump.damage.get(self.character.ref, 0)
                short = jump.gap - jump.roll.distance if jump.roll and jump.gap else 0
                unhurt = f"{plain(short)} ft short" if short else "Unhurt"
                figure = f"{damage} damage" if damage else unhurt
                falls.append(((damage, short), Feat(figure, _where(jump), path)))
        for roll in lookups.instant_rolls(self.member).filter(ref__in=self._drops):
            dice = event_for(self.member, roll.entry, DiceRolled)
            damage, path = max(dice.total or 0, 0), sharing.path_of(roll.entry, dice)
            where = f"at {isolated(self._drops[roll.ref])}"
            falls.append(((damage, 0), Feat(f"{damage} damage", where, path)))
        return max(falls, key=lambda fall: fall[0])[1] if falls else None

    @cached_property
    def luck(self) -> Luck:
        """Over the jumps whose odds the reader can see."""
        luck = Luck()
        for tried in filter(None, (jump.luck() for jump, _ in self._own)):
            luck.add(self.character.name, *tried)
        return luck
