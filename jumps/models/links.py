import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from campaign.models import Campaign, Member
from campaign.models.fields import REF_LENGTH
from jumps.models.obstacles import Obstacle


def new_link_code() -> str:
    """A random code in hex, which no forum's markup can break up."""
    return secrets.token_hex(16)


class PublicLink(models.Model):
    """A link that shows one roll, or one crossing, to anyone who has it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="public_links")
    by = models.ForeignKey(Member, models.CASCADE, related_name="public_links")
    code = models.CharField(max_length=32, unique=True, default=new_link_code)
    made_at = models.DateTimeField(default=timezone.now)
    roll = models.CharField(max_length=REF_LENGTH, blank=True)  # the ref of a roll of any kind
    obstacle = models.ForeignKey(Obstacle, models.CASCADE, null=True, related_name="+")
    crossing = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(roll="") ^ Q(obstacle=None), name="link_to_a_roll_or_a_crossing"
            )
        ]

    def __str__(self) -> str:
        return f"{self.by}'s link"

    def get_absolute_url(self) -> str:
        return reverse("shared", args=[self.code])
