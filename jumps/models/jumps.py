from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaign.models import Seal
from campaign.models.fields import choices
from campaign.proof.chain import Json
from jumps.models.obstacles import Obstacle
from jumps.models.rolls import Roll
from jumps.rules.ruleset import KINDS


class Jump(Roll):
    obstacle = models.ForeignKey(Obstacle, models.CASCADE, null=True, related_name="jumps")
    crossing = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=8, choices=choices(*KINDS))

    # Needed only while it is pending.
    drops = models.JSONField(default=dict)
    revision = models.CharField(max_length=64, blank=True)

    RELATED = (*Roll.RELATED, "obstacle__gap_seal")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "ref"], name="jump_ref"),
            # Counted apart, or a refusal would tell a player of a secret jump.
            models.UniqueConstraint(
                fields=["character"], condition=Q(status="pending", seal=None), name="one_request"
            ),
            models.UniqueConstraint(
                fields=["character"],
                condition=Q(status="pending", seal__isnull=False),
                name="one_secret_request",
            ),
            models.UniqueConstraint(
                fields=["requester", "idempotency_key"],
                condition=~Q(idempotency_key=""),
                name="one_jump_for_each_key",
            ),
        ]
        indexes = [
            models.Index(fields=["campaign", "status", "id"], name="jump_by_status"),
            models.Index(fields=["character", "status"], name="jump_by_character_status"),
            models.Index(fields=["requester"], condition=Q(is_unread=True), name="jump_unread"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("jump", args=[self.campaign_id, self.ref])

    @property
    def gap_seal(self) -> Seal | None:
        return self.obstacle.gap_seal if self.obstacle else None

    @property
    def subjects(self) -> Json:
        return {**super().subjects, "obstacle": self.obstacle.mention if self.obstacle else None}
