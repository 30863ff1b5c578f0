"""What belongs to the site, and to no campaign or person."""

from typing import Any

from django.db import models

from campaign.models.fields import REF_LENGTH, new_ref


class Installation(models.Model):
    """There is one row, or none until something has been stored."""

    PROBLEM_LENGTH = 500

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    # It tells this site's backups from another's in the same folder.
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    # After a restore elsewhere, which may be a trial: nothing goes to Discord or by mail.
    is_paused = models.BooleanField(default=False)
    backed_up_at = models.DateTimeField(null=True)
    backed_up_state = models.CharField(max_length=64, blank=True)  # a digest
    backup_problem = models.CharField(max_length=PROBLEM_LENGTH, blank=True)

    def __str__(self) -> str:
        return self.ref

    @classmethod
    def current(cls) -> "Installation":
        return cls._default_manager.first() or cls()

    @classmethod
    def change(cls, **columns: Any) -> None:
        cls._default_manager.update_or_create(pk=1, defaults=columns)


class BackedUpGrant(models.Model):
    """A password, token, seat or link that a backup holds. One not in force was revoked."""

    digest = models.CharField(max_length=64, primary_key=True)
    seen_at = models.DateTimeField()  # when it was last known to be in force

    def __str__(self) -> str:
        return self.digest
