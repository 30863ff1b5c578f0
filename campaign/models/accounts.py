from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from campaign.core.text import bidi_isolate, name_key


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        """Finds an account by name. Of two that share one, the nearer spelling wins."""
        typed = username or ""
        found = self.named(typed)
        if not found:
            raise User.DoesNotExist
        letters = typed.encode().lower()  # folds only A to Z, as sign-in did when pairs could form
        return max(found, key=lambda user: user.username.encode().lower() == letters)

    def named(self, username: str) -> list["User"]:
        key = name_key(username)
        candidates = self.filter(Q(name_key=key) | Q(name_key=None)).order_by("pk")
        return [user for user in candidates if name_key(user.username) == key]


class User(AbstractBaseUser):
    class MailAbout(models.TextChoices):
        WAITING = "waiting", "Only what waits on me"
        RESULTS = "results", "Results too"

    username = models.CharField(max_length=40, unique=True, validators=[UnicodeUsernameValidator()])
    # Null for the later of a pair such as Émile and émile, which older databases can hold.
    name_key = models.CharField(max_length=100, unique=True, null=True, blank=True, editable=False)
    email = models.EmailField(blank=True)
    wants_mail = models.BooleanField(default=False)
    mail_about = models.CharField(max_length=7, choices=MailAbout, default=MailAbout.RESULTS)
    discord_id = models.CharField(max_length=20, blank=True, default="")
    time_zone = models.CharField(max_length=64, blank=True)
    is_operator = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_in_any_case",
                violation_error_message="That name is taken.",
            )
        ]

    def __str__(self) -> str:
        return bidi_isolate(self.username)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding or self.name_key is not None:
            self.name_key = name_key(self.username)
        super().save(*args, **kwargs)


class Setup(models.Model):
    """A use of the setup link. Links are signed with the count of these, so a use ends them all."""

    number = models.PositiveIntegerField(unique=True)

    def __str__(self) -> str:
        return f"Setup {self.number}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return bidi_isolate(self.name)
