import secrets
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Self, cast

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from campaign.core.text import bidi_isolate
from campaign.core.value_types import NAME_LENGTH
from campaign.log.chain import GENESIS, commitment, receipt
from campaign.log.events import Mention
from campaign.log.state import ScoreDice, Seat, Settings
from campaign.models.accounts import User
from campaign.models.fields import REF_LENGTH, new_ref
from campaign.sheets.load import Carrying, Scheme
from campaign.sheets.rule_tables import current_tables
from campaign.sheets.sheet import NamedRoll

DELETED_KEPT_FOR = timedelta(days=30)


class InSight(models.Manager["Campaign"]):
    def get_queryset(self) -> models.QuerySet["Campaign"]:
        return super().get_queryset().filter(clear_after=None, deleted_at=None)


class Deleted(models.Manager["Campaign"]):
    def get_queryset(self) -> models.QuerySet["Campaign"]:
        return super().get_queryset().filter(clear_after=None, deleted_at__isnull=False)


class Campaign(models.Model):
    class Encumbrance(models.TextChoices):
        SW = "sw", "Swords & Wizardry"
        ADND = "adnd", "AD&D"
        OSE = "ose", "Old-School Essentials"

    class Scores(models.TextChoices):
        THREE = "3d6", "3d6, in order"
        BEST_THREE = "4d6kh3", "The best three of 4d6, in order"

    class Sent(models.TextChoices):
        JUMPS = "jumps", "Only jumps, climbs and swims"
        CALLED = "called", "Those, and rolls that a GM calls for"
        ALL = "all", "Every roll"

    class RemindAfter(models.IntegerChoices):
        NEVER = 0, "Never"
        HOUR = 1, "After an hour"
        HALF_A_DAY = 12, "After 12 hours"
        DAY = 24, "After a day"
        TWO_DAYS = 48, "After two days"
        THREE_DAYS = 72, "After three days"
        WEEK = 168, "After a week"

    name = models.CharField(max_length=NAME_LENGTH)
    encumbrance = models.CharField(max_length=4, choices=Encumbrance, default=Encumbrance.SW)
    flat_gear = models.BooleanField(default=False)
    typed_dice = models.BooleanField(default=False)
    manual_damage = models.BooleanField(default=False)
    score_dice = models.CharField(max_length=6, choices=Scores, default=Scores.THREE)
    rolls_sent = models.CharField(max_length=6, choices=Sent, default=Sent.CALLED)
    remind_after = models.PositiveIntegerField(choices=RemindAfter, default=RemindAfter.NEVER)
    allows_links = models.BooleanField(default=False)
    label = models.CharField(max_length=NAME_LENGTH, blank=True)
    clock = models.JSONField(default=dict)  # see `jumps.clock.rules.TableClock`

    # The end of the history: how many entries it has, and the last one's hash and time.
    revision = models.PositiveBigIntegerField(default=0)
    head = models.CharField(max_length=64, default=GENESIS)
    changed_at = models.DateTimeField(default=timezone.now)
    chain_at = models.DateTimeField(null=True)  # as on that entry
    imported_through = models.PositiveBigIntegerField(default=0)
    # The entry at which the full checks begin. 0 only while one from format 1 is being upgraded.
    checked_from = models.PositiveBigIntegerField(default=0, db_default=0)
    # A migration clears this when what the filters know of old entries must be worked out afresh.
    is_indexed = models.BooleanField(default=True)
    # False only until the sheets of one from format 1 or 2 have been upgraded.
    has_current_sheets = models.BooleanField(default=True)
    # Counts what open pages must follow but the history does not record, such as a failed webhook.
    unrecorded_changes = models.PositiveBigIntegerField(default=0, db_default=0)
    gm_only_changes = models.PositiveBigIntegerField(default=0, db_default=0)  # of those
    # Set while nothing of it is served, but its GMs can still bring it back.
    deleted_at = models.DateTimeField(null=True)
    # Set while it is being imported, and once it is purged but not yet cleared away.
    clear_after = models.DateTimeField(null=True)

    objects = InSight()
    deleted = Deleted()
    everything = models.Manager["Campaign"]()

    def __str__(self) -> str:
        return bidi_isolate(self.name)

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.pk])

    @property
    def version(self) -> int:
        """Goes up whenever any of its pages may have changed."""
        return self.revision + self.unrecorded_changes

    @property
    def purged_at(self) -> datetime | None:
        return self.deleted_at and self.deleted_at + DELETED_KEPT_FOR

    @cached_property
    def token_holders(self) -> dict[str, int]:
        """Each character's id, by the ref that entries know them by."""
        return dict(self.characters.exclude(role="stash").values_list("ref", "pk"))

    @property
    def carrying(self) -> Carrying:
        return Carrying(cast(Scheme, str(self.encumbrance)), self.flat_gear)

    @property
    def flat_weight(self) -> Decimal:
        return current_tables().flat_gear_under(self.encumbrance)

    @property
    def settings(self) -> Settings:
        score_dice = cast(ScoreDice, str(self.score_dice))
        return Settings(self.carrying.encumbrance, self.flat_gear, self.typed_dice, score_dice)

    @property
    def receipt(self) -> str:
        return receipt(self.revision, self.head)


class MemberQuerySet(models.QuerySet["Member"]):
    def seated(self) -> Self:
        """Members who have an account and have not left, even of a deleted campaign."""
        return self.filter(left_at=None, user__isnull=False)

    def active(self) -> Self:
        return self.seated().filter(campaign__deleted_at=None)

    def able_to_undelete(self) -> Self:
        return self.seated().filter(is_gm=True, campaign__in=Campaign.deleted.all())


class Member(models.Model):
    """A seat at the table. It outlives its person, and an imported one waits for them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="seats")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    name = models.CharField(max_length=NAME_LENGTH)
    is_gm = models.BooleanField(default=False)
    left_at = models.DateTimeField(null=True)
    # For their next roll that is not a jump. Blank until the history has its commitment.
    dice_secret = models.CharField(max_length=64, blank=True, db_default="", default="")
    recent_dice = models.JSONField(default=list)  # what they typed, and if it was out of sight
    named_rolls = models.JSONField(default=list)  # a GM's own, for the dice box
    # Their last visit and the history's length then, and what they missed while last away.
    seen_at = models.DateTimeField(default=timezone.now)
    seen_through = models.PositiveBigIntegerField(default=0)
    missed_after = models.PositiveBigIntegerField(default=0)
    missed_through = models.PositiveBigIntegerField(default=0)
    was_shown_missed = models.BooleanField(default=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each"),
            models.UniqueConstraint(fields=["campaign", "ref"], name="member_ref"),
        ]

    def __str__(self) -> str:
        return bidi_isolate(self.name)

    @property
    def version(self) -> int:
        """A player's does not move for what only GMs can see."""
        return self.campaign.version - (0 if self.is_gm else self.campaign.gm_only_changes)

    @property
    def own_rolls(self) -> tuple[NamedRoll, ...]:
        return tuple(NamedRoll(**roll) for roll in self.named_rolls)

    @property
    def is_active(self) -> bool:
        return self.left_at is None and self.user_id is not None

    @property
    def is_active_gm(self) -> bool:
        return self.is_gm and self.is_active

    @property
    def mention(self) -> Mention:
        return Mention(ref=self.ref, name=self.name)

    @property
    def commitment(self) -> str:
        return commitment(self.dice_secret)

    @property
    def state(self) -> Seat:
        if self.left_at:
            return Seat(self.name, is_gm=False, status="left")
        return Seat(self.name, self.is_gm, "present" if self.is_active else "waiting")


def new_invite_code() -> str:
    return secrets.token_urlsafe(16)


class InviteQuerySet(models.QuerySet["Invite"]):
    def usable(self) -> Self:
        """A deleted campaign that a restore has left with no GM needs one to bring it back."""
        stranded = Campaign.deleted.exclude(
            pk__in=Member.objects.able_to_undelete().values("campaign")
        )
        is_open = Q(campaign__deleted_at=None) | Q(seat__is_gm=True, campaign__in=stranded)
        return self.filter(is_open, expires_at__gt=timezone.now())


class Invite(models.Model):
    """A link to join. One for a particular seat works once."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    seat = models.OneToOneField(Member, models.CASCADE, null=True, related_name="invite")
    code = models.CharField(max_length=32, unique=True, default=new_invite_code)
    made_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    objects = InviteQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Invite to {self.campaign}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.code])
