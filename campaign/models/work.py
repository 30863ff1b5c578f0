from typing import Self

from django.db import models
from django.utils import timezone

from campaign.models.accounts import User
from campaign.models.campaigns import Campaign
from campaign.models.fields import REF_LENGTH, new_ref


class WorkQuerySet(models.QuerySet["Work"]):
    def current(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())

    def under_way(self) -> Self:
        return self.current().exclude(slot=None)


class Work(models.Model):
    """A long request that is under way, or its answer, until a page has had time to fetch it."""

    ref = models.CharField(max_length=REF_LENGTH, default=new_ref, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="work")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="work")
    slot = models.PositiveSmallIntegerField(null=True)  # held while it is under way
    title = models.CharField(max_length=100)
    path = models.TextField()
    doing = models.CharField(max_length=100, blank=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    expires_at = models.DateTimeField()  # put off for as long as its server lives
    watched_at = models.DateTimeField(default=timezone.now)
    head = models.JSONField(null=True)
    content = models.BinaryField(default=b"")  # compressed

    objects = WorkQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "slot"], name="work_at_once")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"{self.path}?work={self.ref}"
