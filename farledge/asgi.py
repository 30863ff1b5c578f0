"""The address that ASGI servers are given."""

import os

import django

from farledge.checks import refuse_bad_settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "farledge.settings")
refuse_bad_settings()
django.setup()

from farledge.server.asgi import application  # noqa: E402

__all__ = ["application"]
