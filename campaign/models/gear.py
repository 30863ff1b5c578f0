"""What a campaign keeps about items, beside its sheets and outside its history."""

from django.db import models
from django.utils import timezone

from campaign.core.value_types import NAME_LENGTH
from campaign.models.campaigns import Campaign
from campaign.models.characters import Character
from campaign.models.fields import REF_LENGTH, ExactField, new_ref


class OwnItem(models.Model):
    """Something that the catalog lacks, as it was last described here."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="own_items")
    key = models.CharField(max_length=NAME_LENGTH)
    item = models.JSONField()
    described_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="own_item_key")]

    def __str__(self) -> str:
        return self.key


class OwnPrice(models.Model):
    """A price that a GM paid in place of the catalog's."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="prices")
    key = models.CharField(max_length=NAME_LENGTH)
    gp = ExactField()
    per = models.PositiveIntegerField()
    set_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="own_price_key")]

    def __str__(self) -> str:
        return self.key


class Removal(models.Model):
    """Things that were taken off a sheet together, kept so that they can be put back."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="removals")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    summary = models.TextField()
    items = models.JSONField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.summary
