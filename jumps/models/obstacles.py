from django.db import models
from django.urls import reverse

from campaign.core.text import bidi_isolate
from campaign.core.value_types import NAME_LENGTH
from campaign.models import Campaign, Character, Member, Seal
from campaign.models.fields import REF_LENGTH, ExactField, new_ref
from jumps.obstacles.events import ObstacleMention, ObstacleState
from jumps.obstacles.kinds import KINDS, USUAL_KIND
from jumps.obstacles.kinds.base import AnyKind, Words
from jumps.rules.plan import Terms


class Obstacle(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="obstacles")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    name = models.CharField(max_length=NAME_LENGTH)
    description = models.TextField(blank=True)
    kind_name = models.CharField(max_length=16, default=USUAL_KIND.name)
    gap = ExactField()  # its width or height
    gap_seal = models.ForeignKey(Seal, models.RESTRICT, null=True, related_name="+")
    # The seal hides these two with the gap.
    depth = ExactField(null=True)
    fall_dice = models.CharField(max_length=NAME_LENGTH, blank=True, default="")
    run_up = ExactField(null=True)
    footing = ExactField(default=0)
    footing_reason = models.CharField(max_length=NAME_LENGTH, blank=True)
    ledge = models.BooleanField(default=True)  # whether a near miss can catch the far edge
    thin = models.BooleanField(default=True)  # a barrier, so clearing it needs a landing check
    approved_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    closed = models.BooleanField(default=False)
    # The history knows nothing of a draft, and never of the notes.
    draft = models.BooleanField(default=False)
    gm_notes = models.TextField(blank=True, default="")
    crossing = models.PositiveIntegerField(default=1)  # 1, then 2 for the way back, and so on
    revision = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "ref"], name="obstacle_ref")]

    def __str__(self) -> str:
        return bidi_isolate(self.name)

    def get_absolute_url(self) -> str:
        return reverse("obstacle", args=[self.campaign_id, self.ref])

    @property
    def kind(self) -> AnyKind:
        return KINDS[self.kind_name]

    @property
    def crossed_by(self) -> str:
        return self.kind.crossed_by

    @property
    def is_height(self) -> bool:
        return self.kind.is_height

    @property
    def words(self) -> Words:
        return self.kind.words

    @property
    def mention(self) -> ObstacleMention:
        return ObstacleMention(ref=self.ref, name=self.name, crossed_by=self.crossed_by)

    @property
    def is_hidden(self) -> bool:
        return self.gap_seal is not None and not self.gap_seal.lifted

    @property
    def approver(self) -> Member | None:
        """An approval lasts only as long as the right to give it."""
        return self.approved_by if self.approved_by and self.approved_by.is_active_gm else None

    @property
    def fixed_fall(self) -> str:
        return self.kind.fixed_fall(self.depth, self.fall_dice)

    @property
    def fall(self) -> str:
        return self.kind.fall(self.gap, self.fixed_fall)

    @property
    def calls_for(self) -> str:
        """Such as "running or standing jump"."""
        return self.kind.title(" or ".join(self.kind.styles))

    def terms(self, style: str) -> Terms:
        return self.kind.terms(self, style)

    def is_for(self, character: Character) -> bool:
        """Whether this is someone who could try it at all, whatever their load."""
        if character.is_stash:
            return False
        return not character.is_storage or self.kind.has_own_roll(character.sheet())

    @property
    def state(self) -> ObstacleState:
        named = ObstacleState.model_fields.keys() - {"approved_by"}
        approver = self.approved_by.ref if self.approved_by else None
        return ObstacleState(approved_by=approver, **{name: getattr(self, name) for name in named})


class Call(models.Model):
    """The GM has asked this character to try, and so has approved one roll."""

    obstacle = models.ForeignKey(Obstacle, models.CASCADE, related_name="calls")
    character = models.ForeignKey(Character, models.CASCADE, related_name="calls")
    by = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["obstacle", "character"], name="one_call")]

    def __str__(self) -> str:
        return f"{self.character} at {self.obstacle}"
