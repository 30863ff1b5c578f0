from django.db import models
from django.utils import timezone

ANONYMOUS = 0


class Submission(models.Model):
    """A form or API call that has acted, kept so that a repeat of it does not."""

    key = models.CharField(max_length=64)  # a digest, which takes in the address
    # Not a foreign key: deleting one's account is a submission too.
    sender = models.PositiveBigIntegerField(default=ANONYMOUS)
    body = models.CharField(max_length=64, blank=True)  # a digest, for API calls
    answer = models.JSONField(null=True)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "sender"], name="acts_once")]

    def __str__(self) -> str:
        return self.key
