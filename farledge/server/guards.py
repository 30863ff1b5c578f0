"""What is refused before any real work is done."""

import time
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.urls import reverse

from campaign.models import Campaign
from farledge import database
from farledge.archive.views import LARGEST_UPLOAD
from farledge.corruption import Damaged
from farledge.server import errors

Handler = Callable[[HttpRequest], HttpResponse]
GONE = "Its file was deleted or replaced. Restart Farledge, which will say if it needs restoring."


def health(request: HttpRequest) -> HttpResponse:
    try:
        Campaign.objects.exists()
    except DatabaseError:
        return errors.database_unavailable(request)
    return HttpResponse("ok\n", content_type="text/plain")


def largest_body(request: HttpRequest) -> int:
    usual: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    # Of a body in chunks, `bodies` keeps no more than the usual.
    is_whole = "Transfer-Encoding" not in request.headers
    return LARGEST_UPLOAD if is_whole and request.path == reverse("import-campaign") else usual


class EarlyChecksMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if database.is_missing():
            return errors.database_failed(request, Damaged(GONE))
        # A balancer checks by IP address and over plain HTTP.
        if request.path == "/healthz":
            return health(request)
        response = self.too_large(request) or self.bad_proxy(request) or self.get_response(request)
        if isinstance(response, HttpResponseNotAllowed):
            response = errors.wrong_method(request, response["Allow"])
        if settings.DEBUG and response.status_code in (404, 500):
            # Django's debug pages have their styles and scripts inline.
            response._csp_exempt = True  # type: ignore[attr-defined]
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    def too_large(self, request: HttpRequest) -> HttpResponse | None:
        length, limit = request.META.get("CONTENT_LENGTH", ""), largest_body(request)
        if not str(length).isdecimal() or int(length) <= limit:
            return None
        detail = f"The limit here is {limit >> 20} MB. Go back: what you typed is still there."
        return errors.problem(request, 413, "That is too large to send", detail)

    def bad_proxy(self, request: HttpRequest) -> HttpResponse | None:
        """Redirecting to HTTPS through a proxy that never says it is there would loop."""
        if not settings.SECURE_SSL_REDIRECT or "X-Forwarded-Proto" in request.headers:
            return None
        detail = "That is what FARLEDGE_URL says. Its proxy must send the X-Forwarded-Proto header."
        return errors.problem(request, 400, f"This site is at {settings.SITE_URL}", detail)


def rate_limit(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            who = request.user.pk or request.META.get("REMOTE_ADDR")
        except DatabaseError:
            return errors.database_unavailable(request)
        minute, second = divmod(int(time.time()), 60)
        key = f"requests:{who}:{minute}"
        if cache.add(key, 1, timeout=120) or cache.incr(key) <= settings.REQUESTS_A_MINUTE:
            return get_response(request)
        detail = f"The limit is {settings.REQUESTS_A_MINUTE:,} a minute. Wait a moment."
        response = errors.problem(request, 429, "Too many requests", detail)
        response["Retry-After"] = str(60 - second)
        return response

    return middleware
