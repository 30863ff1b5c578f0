from django.db import models
from django.db.models import Q
from django.utils import timezone

from campaign.models import Campaign, Member


class Channel(models.Model):
    """Somewhere that news goes, and how far along the history it has been sent."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="channels")
    # Mail goes to a member. With no member, `address` is the campaign's Discord webhook.
    member = models.OneToOneField(Member, models.CASCADE, null=True, related_name="channel")
    address = models.CharField(max_length=500, blank=True)
    site = models.CharField(max_length=300, blank=True)
    sent_through = models.PositiveBigIntegerField()
    due_at = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=200, blank=True)
    stopped = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign"], condition=Q(member=None), name="one_webhook"
            )
        ]

    def __str__(self) -> str:
        return f"Mail to {self.member}" if self.member else "Discord"
