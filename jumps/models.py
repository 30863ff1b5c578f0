from decimal import Decimal
from functools import cached_property

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from campaign.models import Campaign, Character, Entry, Member, Seal
from campaign.models.fields import REF_LENGTH, ExactField, choices, new_ref
from campaign.rules.text import isolated
from campaign.rules.values import NAME_LENGTH
from jumps.rules.plan import Modifier, Terms
from jumps.rules.rulefile import read_rule
from jumps.rules.ruleset import KINDS, Kind, RuleSet


class RuleVersion(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rule_versions")
    number = models.PositiveIntegerField()
    toml = models.TextField()

    class Meta:
        get_latest_by = "number"
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="rule_number")]

    def __str__(self) -> str:
        return f"{isolated(self.rule.name)}, version {self.number}"

    @cached_property
    def rule(self) -> RuleSet:
        return read_rule(self.toml)

    @property
    def mention(self) -> dict[str, int | str]:
        return {"number": self.number, "name": self.rule.name}


class Obstacle(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="obstacles")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    name = models.CharField(max_length=NAME_LENGTH)
    description = models.TextField(blank=True)
    is_height = models.BooleanField(default=False)
    gap = ExactField()
    gap_seal = models.ForeignKey(Seal, models.RESTRICT, null=True, related_name="+")
    run_up = ExactField(null=True)
    footing = ExactField(default=0)
    footing_reason = models.CharField(max_length=NAME_LENGTH, blank=True)
    ledge = models.BooleanField(default=True)
    thin = models.BooleanField(default=True)
    approved_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    closed = models.BooleanField(default=False)
    crossing = models.PositiveIntegerField(default=1)
    revision = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "ref"], name="obstacle_ref")]

    def __str__(self) -> str:
        return isolated(self.name)

    def get_absolute_url(self) -> str:
        return reverse("obstacle", args=[self.campaign_id, self.ref])

    @property
    def mention(self) -> dict[str, str]:
        return {"ref": self.ref, "name": self.name}

    @property
    def is_hidden(self) -> bool:
        return self.gap_seal is not None and not self.gap_seal.lifted

    @property
    def approver(self) -> Member | None:
        """An approval lasts only as long as the right to give it."""
        return self.approved_by if self.approved_by and self.approved_by.is_active_gm else None

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("high",) if self.is_height else ("running", "standing")

    def terms(self, kind: Kind) -> Terms:
        footing = Modifier(self.footing_reason or "Footing", Decimal(self.footing))
        return Terms(kind, (footing,) if self.footing else (), self.run_up, self.ledge, self.thin)


class Call(models.Model):
    """The GM has asked this character to jump, and so has approved one roll."""

    obstacle = models.ForeignKey(Obstacle, models.CASCADE, related_name="calls")
    character = models.ForeignKey(Character, models.CASCADE, related_name="calls")
    by = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["obstacle", "character"], name="one_call")]

    def __str__(self) -> str:
        return f"{self.character} at {self.obstacle}"


class Jump(models.Model):
    """Where a jump stands. What happened is in the history, and `entry` is the latest of it."""

    class Status(models.TextChoices):
        PENDING = "pending"
        ROLLED = "rolled"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        VOID = "void"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="jumps")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    character = models.ForeignKey(Character, models.CASCADE, related_name="jumps")
    obstacle = models.ForeignKey(Obstacle, models.CASCADE, null=True, related_name="jumps")
    crossing = models.PositiveIntegerField(default=0)
    seal = models.ForeignKey(Seal, models.RESTRICT, null=True, related_name="+")
    requester = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    replaces = models.OneToOneField("self", models.SET_NULL, null=True, related_name="reroll")
    entry = models.ForeignKey(Entry, models.DO_NOTHING, related_name="+")
    status = models.CharField(max_length=9, choices=Status, default=Status.PENDING)
    kind = models.CharField(max_length=8, choices=choices(*KINDS))
    # Someone else ended the request without a roll, and its requester has yet to dismiss that.
    is_unread = models.BooleanField(default=False, db_default=False)

    # Needed only while it is pending.
    drops = models.JSONField(default=dict)
    revision = models.CharField(max_length=64, blank=True)
    dice_secret = models.CharField(max_length=64, blank=True)
    idempotency_key = models.CharField(max_length=200, blank=True)
    request_digest = models.CharField(max_length=64, blank=True)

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

    def __str__(self) -> str:
        return f"{self.character}'s jump"

    def get_absolute_url(self) -> str:
        return reverse("jump", args=[self.campaign_id, self.ref])

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING

    @property
    def is_secret(self) -> bool:
        return self.seal is not None and not self.seal.lifted

    def is_withdrawable_by(self, member: Member) -> bool:
        return self.character.is_kept_by(member) or self.requester_id == member.pk

    @property
    def gap_seal(self) -> Seal | None:
        return self.obstacle.gap_seal if self.obstacle else None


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
