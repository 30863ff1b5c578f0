import json
from typing import Any

from django.db import models

from campaign.core.value_types import NAME_LENGTH
from campaign.log import chain
from campaign.models.campaigns import Campaign
from campaign.models.fields import REF_LENGTH, new_ref


class Seal(models.Model):
    """Something the GM keeps from the players: a creature, a roll, a result or a gap's width."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seals")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    lifted = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.ref


class Topic(models.TextChoices):
    JUMP = "roll", "Jumps, climbs and swims"  # stored values and posted links keep this word
    DICE = "dice", "Other rolls"
    REQUEST = "request", "Requests and calls"
    RULING = "ruling", "Rulings"
    VOID = "void", "Voids"
    SHEET = "sheet", "Sheet changes"
    OBSTACLE = "obstacle", "Obstacles"
    CLOCK = "clock", "The clock"
    RULES = "rules", "Rules and settings"
    PEOPLE = "people", "Membership"
    PROOF = "proof", "Reveals and commitments"


RESULT_TOPICS = (Topic.JUMP, Topic.DICE)
FILTERED = ("at", "topic", "person", "character", "obstacle", "outcome")


def _filter_index(column: str) -> models.Index:
    return models.Index(fields=["campaign", column, "seq"], name=f"entry_by_{column}")


class Entry(models.Model):
    """One link of the history. Triggers refuse to change it; see `campaign.log.triggers`."""

    # Nothing cascades here: entries can be deleted only once their campaign is out of sight.
    campaign = models.ForeignKey(
        Campaign, models.DO_NOTHING, related_name="entries", db_index=False
    )
    seq = models.PositiveBigIntegerField()
    prev = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)
    body = models.TextField()  # the very text that was hashed
    parts = models.TextField(default="{}")
    seal = models.ForeignKey(Seal, models.DO_NOTHING, null=True, related_name="+")
    # It hides only part of the entry: a gap, or the result of a blind roll.
    gap_seal = models.ForeignKey(Seal, models.DO_NOTHING, null=True, related_name="+")

    # Copied out of the body for filtering. Only `outcome` can come from the gap's part.
    at = models.DateTimeField()  # when it happened
    chain_at = models.DateTimeField(null=True)  # its body's `at`, if the clock was behind that
    kind = models.CharField(max_length=32)
    topic = models.CharField(max_length=16, choices=Topic)
    person = models.CharField(max_length=REF_LENGTH, blank=True)
    character = models.CharField(max_length=REF_LENGTH, blank=True)
    others = models.TextField(blank=True, default="")  # the refs of any more characters
    obstacle = models.CharField(max_length=REF_LENGTH, blank=True)
    roll_ref = models.CharField(max_length=REF_LENGTH, blank=True, db_column="jump")  # or a call's
    outcome = models.CharField(max_length=8, blank=True)
    label = models.CharField(max_length=NAME_LENGTH, blank=True)
    words = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "seq"], name="one_chain")]
        indexes = [
            *map(_filter_index, FILTERED),
            models.Index(fields=["campaign", "roll_ref", "seq"], name="entry_by_jump"),
            models.Index(
                fields=["campaign", "at", "seq"],
                condition=models.Q(chain_at__isnull=False),
                name="entry_out_of_order",
            ),
            models.Index(
                fields=["campaign", "seq"], condition=models.Q(others__gt=""), name="entry_of_many"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.seq}: {self.kind}"

    @property
    def receipt(self) -> str:
        return chain.receipt(self.seq, self.hash)

    def all_parts(self) -> dict[str, Any]:
        parts: dict[str, Any] = json.loads(self.parts)
        return parts
