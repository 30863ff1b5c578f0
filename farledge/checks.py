"""Bad settings, as Django system checks."""

from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured


def environment(**_: object) -> list[checks.CheckMessage]:
    return [
        checks.Error(f"{variable} {cause}.", hint, id="farledge.E001")
        if is_fatal
        else checks.Warning(f"{variable} {cause}.", hint, id="farledge.W001")
        for variable, cause, hint, is_fatal in settings.ENVIRONMENT_FAULTS
    ]


def refuse_bad_settings() -> list[str]:
    """Checks the settings, for whatever starts without Django's checks. Returns the warnings."""
    messages = environment()
    said = [f"{message.msg} {message.hint}" for message in messages]
    if any(message.is_serious() for message in messages):
        raise ImproperlyConfigured(" ".join(said))
    return said
