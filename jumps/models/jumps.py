from django.db import models
from django.urls import reverse

from campaign.models import Character, Member, Seal
from jumps.models.obstacles import Obstacle
from jumps.models.rolls import RequestedRoll
from jumps.obstacles.events import ObstacleMention
from jumps.obstacles.kinds import kind_of_style
from jumps.obstacles.kinds.base import Words


class Jump(RequestedRoll):
    """A jump, or a try at any other kind of obstacle."""

    obstacle = models.ForeignKey(Obstacle, models.CASCADE, null=True, related_name="jumps")
    crossing = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=8)  # one of the `styles` of its kind of obstacle
    roped = models.BooleanField(default=False)
    passenger = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")

    # Needed only while it is pending.
    drops = models.JSONField(default=dict)
    revision = models.CharField(max_length=64, blank=True)
    is_displaced = models.BooleanField(default=False)  # a void or correction has since moved them

    RELATED = (*RequestedRoll.RELATED, "obstacle__gap_seal")

    def __str__(self) -> str:
        return f"{self.character}'s {self.words.noun}"

    def get_absolute_url(self) -> str:
        return reverse("jump", args=[self.campaign_id, self.ref])

    @property
    def words(self) -> Words:
        return kind_of_style(self.kind).words

    @property
    def title(self) -> str:
        return kind_of_style(self.kind).title(self.kind)

    @property
    def aboard(self) -> list[Character]:
        return [self.character, self.passenger] if self.passenger else [self.character]

    @property
    def is_plain(self) -> bool:
        return not (self.roped or self.passenger_id)

    def is_withdrawable_by(self, member: Member) -> bool:
        is_carried = self.passenger is not None and self.passenger.is_editable_by(member)
        return is_carried or super().is_withdrawable_by(member)

    def reason_to_withdraw(self, member: Member) -> str:
        is_passengers = self.passenger and not super().is_withdrawable_by(member)
        return f"{self.passenger} will not be carried." if is_passengers else ""

    @property
    def gap_seal(self) -> Seal | None:
        return self.obstacle.gap_seal if self.obstacle else None

    @property
    def obstacle_mention(self) -> ObstacleMention | None:
        return self.obstacle.mention if self.obstacle else None
