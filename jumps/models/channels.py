from django.db import models
from django.db.models import Q
from django.utils import timezone

from campaign.models import Campaign, Member


class Channel(models.Model):
    """Somewhere that news goes, and how far along the history it has been sent."""

    PROBLEM_LENGTH = 200

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="channels")
    # Mail goes to a member. With no member, `address` is the campaign's Discord webhook;
    # with one, it only tells the dispatcher that their address has changed.
    member = models.OneToOneField(Member, models.CASCADE, null=True, related_name="channel")
    address = models.CharField(max_length=500, blank=True)
    thread_id = models.CharField(max_length=20, blank=True, default="")
    thread_name = models.CharField(max_length=100, blank=True, default="")  # of a forum's post
    site = models.CharField(max_length=300, blank=True)
    sent_through = models.PositiveBigIntegerField()
    # A message was refused, so the notices that it held go one at a time.
    singly_through = models.PositiveBigIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField(null=True)  # while a dispatcher is sending to it
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=PROBLEM_LENGTH, blank=True)
    stopped = models.BooleanField(default=False)
    skipped = models.JSONField(default=list)  # the last few: each one's entries, and the problem

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign"], condition=Q(member=None), name="one_webhook"
            )
        ]

    def __str__(self) -> str:
        return f"Mail to {self.member}" if self.member else "Discord"
