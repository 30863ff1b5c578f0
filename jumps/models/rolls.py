from typing import ClassVar

from django.apps import apps
from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaign.log.events import Mention
from campaign.models import Campaign, Character, Entry, Member, Seal
from campaign.models.fields import REF_LENGTH, new_ref
from jumps.obstacles.events import ObstacleMention


class Roll(models.Model):
    """Where a roll of any kind stands. What happened is in the history."""

    class Status(models.TextChoices):
        PENDING = "pending"
        ROLLED = "rolled"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        VOID = "void"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="%(class)ss")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="%(class)ss")
    seal = models.ForeignKey(Seal, models.RESTRICT, null=True, related_name="+")
    requester = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    replaces = models.OneToOneField("self", models.SET_NULL, null=True, related_name="reroll")
    # Its latest result or, until it has one, its request.
    entry = models.ForeignKey(Entry, models.DO_NOTHING, related_name="+")
    status = models.CharField(max_length=9, choices=Status, default=Status.PENDING)

    # What is needed to show one or act on it.
    RELATED: ClassVar[tuple[str, ...]] = (
        "seal",
        "character__campaign",
        "entry__seal",
        "entry__gap_seal",
    )

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["campaign", "ref"], name="%(class)s_ref"),
        ]

    def __str__(self) -> str:
        return f"{self.character or self.requester}'s {self._meta.verbose_name}"

    def get_absolute_url(self) -> str:
        """Its entry's page, unless its kind has a page of its own."""
        return reverse("entry", args=[self.campaign_id, self.entry.seq])

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING

    @property
    def is_secret(self) -> bool:
        return self.seal is not None and not self.seal.lifted

    @property
    def is_blind(self) -> bool:
        """Whether the players see the roll but not its result."""
        return False

    @property
    def gap_seal(self) -> Seal | None:
        """Hides the `gap_fields` of its entries, when the rest of them is open."""
        return None

    @property
    def character_mention(self) -> Mention | None:
        return self.character.mention if self.character else None

    @property
    def obstacle_mention(self) -> ObstacleMention | None:
        return None

    def mark_void(self) -> None:
        self.status = self.Status.VOID
        self.save()


class RequestedRoll(Roll):
    """A roll that is asked for, and then waits for a GM."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="%(class)ss")
    # Someone else ended the request without a roll, and its requester has yet to dismiss that.
    is_unread = models.BooleanField(default=False, db_default=False)

    dice_secret = models.CharField(max_length=64, blank=True)  # only while it is pending
    # Only while it stands, and not for a roll from before an upgrade, import or restore.
    correction_secret = models.CharField(max_length=64, blank=True, db_default="")
    idempotency_key = models.CharField(max_length=200, blank=True)
    request_digest = models.CharField(max_length=64, blank=True)

    class Meta:
        abstract = True
        constraints = [
            *Roll.Meta.constraints,
            # Counted apart, or a refusal would tell a player of a secret roll.
            models.UniqueConstraint(
                fields=["character"],
                condition=Q(status="pending", seal=None),
                name="one_%(class)s_request",
            ),
            models.UniqueConstraint(
                fields=["character"],
                condition=Q(status="pending", seal__isnull=False),
                name="one_secret_%(class)s_request",
            ),
            models.UniqueConstraint(
                fields=["requester", "idempotency_key"],
                condition=~Q(idempotency_key=""),
                name="one_%(class)s_for_each_key",
            ),
        ]
        indexes = [
            models.Index(fields=["campaign", "status", "id"], name="%(class)s_by_status"),
            models.Index(fields=["character", "status"], name="%(class)s_by_character"),
            models.Index(
                fields=["requester"], condition=Q(is_unread=True), name="%(class)s_unread"
            ),
        ]

    def mark_void(self) -> None:
        self.correction_secret = ""
        super().mark_void()

    def is_withdrawable_by(self, member: Member) -> bool:
        return self.character.is_editable_by(member) or self.requester_id == member.pk

    def reason_to_withdraw(self, member: Member) -> str:
        """The reason to record when this member withdraws it, if that goes without saying."""
        return ""


def roll_models() -> list[type[Roll]]:
    return [model for model in apps.get_models() if issubclass(model, Roll)]


def requested_models() -> list[type[RequestedRoll]]:
    return [model for model in roll_models() if issubclass(model, RequestedRoll)]
