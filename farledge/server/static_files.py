"""Styles and scripts: compressed, and at an address that a browser may remember for good."""

from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from servestatic import ServeStaticASGI
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp

# Each file is also here, for links that must outlast an upgrade.
UNVERSIONED = "/static/"


def with_static_files(site: ASGIApp) -> ASGIApp:
    files = ServeStaticASGI(
        site,
        mimetypes={".webmanifest": "application/manifest+json"},
        autorefresh=settings.DEBUG,
        max_age=0 if settings.DEBUG else 60,
        immutable_file_test=lambda _, url: (
            not settings.DEBUG and url.startswith(settings.STATIC_URL)
        ),
    )
    for finder in get_finders():
        for storage in finder.storages.values():  # type: ignore[attr-defined]
            for prefix in {UNVERSIONED, settings.STATIC_URL}:
                files.add_files(storage.location, prefix)
    compressed = GZipMiddleware(files)

    async def application(scope: Any, receive: Any, send: Any) -> None:
        is_static = scope["type"] == "http" and scope["path"].startswith(UNVERSIONED)
        await (compressed if is_static else site)(scope, receive, send)

    return application
