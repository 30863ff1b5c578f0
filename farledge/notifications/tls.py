"""Whom to trust. Python from python.org has no root certificates on macOS, so we bring some."""

import ssl
from functools import cache

import certifi
from django.core.mail.backends import smtp


@cache
def trusting() -> ssl.SSLContext:
    """The system's roots, which may include the operator's own, and Mozilla's."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


class MailBackend(smtp.EmailBackend):
    @property
    def ssl_context(self) -> ssl.SSLContext:
        return trusting()
