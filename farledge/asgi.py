"""The address that ASGI servers are given."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "farledge.settings")
django.setup()

from farledge.server.asgi import application  # noqa: E402

__all__ = ["application"]
