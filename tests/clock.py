"""Stopping the clock, for the length of a `with`."""

from datetime import timedelta
from unittest.mock import patch

from django.utils import timezone


def at(moment):
    return patch("django.utils.timezone.now", return_value=moment)


def later(**span):
    return at(timezone.now() + timedelta(**span))
