"""Bad settings, as Django system checks."""

from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured


def environment(**_: object) -> list[checks.CheckMessage]:
    return [
        checks.Error(f"{variable} {cause}.", hint=hint, id="farledge.E001")
        for variable, cause, hint in settings.ENVIRONMENT_FAULTS
    ]


def refuse_bad_settings() -> None:
    """For whatever starts without running Django's checks."""
    if errors := environment():
        raise ImproperlyConfigured(" ".join(f"{error.msg} {error.hint}" for error in errors))
