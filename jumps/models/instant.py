from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaign.models import Campaign, Character, Entry, Seal
from campaign.models.fields import REF_LENGTH, new_ref
from jumps.models.rolls import Roll


class RollCall(models.Model):
    """A GM's call for a roll. Its entry says what is to be rolled."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="roll_calls")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    entry = models.ForeignKey(Entry, models.DO_NOTHING, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "ref"], name="roll_call_ref")]

    def __str__(self) -> str:
        return f"Call {self.ref}"

    def get_absolute_url(self) -> str:
        return reverse("call", args=[self.campaign_id, self.ref])


class Awaited(models.Model):
    """A character on whom a call still waits. The row goes when they roll, or the call ends."""

    call = models.ForeignKey(RollCall, models.CASCADE, related_name="awaited")
    character = models.ForeignKey(Character, models.CASCADE, related_name="awaited")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["call", "character"], name="awaited_once")]

    def __str__(self) -> str:
        return str(self.character)


class InstantRoll(Roll):
    """A roll of any kind that is made at once. Its entry says which kind."""

    # A blind roll is open but for its result.
    result_seal = models.ForeignKey(Seal, models.RESTRICT, null=True, related_name="+")
    call = models.ForeignKey(RollCall, models.CASCADE, null=True, related_name="rolls")

    RELATED = (*Roll.RELATED, "result_seal", "requester", "call")

    class Meta:
        verbose_name = "roll"
        constraints = [
            *Roll.Meta.constraints,
            models.CheckConstraint(
                condition=Q(seal=None) | Q(result_seal=None), name="secret_or_blind"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("roll", args=[self.campaign_id, self.ref])

    @property
    def gap_seal(self) -> Seal | None:
        return self.result_seal

    @property
    def is_blind(self) -> bool:
        return self.result_seal is not None and not self.result_seal.lifted
