"""Pages that say what went wrong, and what to do. None of them needs the database."""

import logging
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, TooManyFieldsSent
from django.db import InterfaceError, InternalError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from campaign.core.errors import quoted
from campaign.core.http import Gone
from farledge.corruption import is_damage

logger = logging.getLogger(__name__)

# PostgreSQL calls a write past a quota or a file's size limit an internal error.
DATABASE_FAILURES = (OperationalError, InterfaceError, InternalError)


def problem(
    request: HttpRequest, status: int, title: str, detail: str, **context: object
) -> HttpResponse:
    if request.path.startswith("/api/") or "HX-Request" in request.headers:
        return JsonResponse({"detail": f"{title}. {detail}"}, status=status)
    context |= {"title": title, "detail": detail}
    return HttpResponse(render_to_string("farledge/server/problem.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = (
            f"It was reached as {quoted(request.META.get('HTTP_HOST', ''))}. If you run this site, "
            "set FARLEDGE_URL to its public address or, on a home network, start it with --lan."
        )
        return problem(request, 400, "Farledge does not know this address", detail)
    if isinstance(exception, TooManyFieldsSent):
        detail = f"A form can have at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields."
        return problem(request, 400, "That form is too large", detail)
    return problem(request, 400, "That request could not be read", "Go back and try again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "That is not yours to do", str(exception))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, Gone):
        return problem(request, 404, exception.title, exception.detail)
    detail = (
        "The link may be mistyped or used up, or belong to a campaign that you are not in, "
        "or one that has been deleted."
    )
    return problem(request, 404, "There is nothing here", detail)


def wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    detail = f"This address takes {allowed}, not {quoted(request.method)}."
    response = problem(request, 405, "That cannot be opened in this way", detail)
    response["Allow"] = allowed
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if (error := sys.exception()) and is_damage(error):  # in a middleware, and so not yet caught
        return database_unavailable(request)
    detail = "The fault is Farledge's, and it is in the server's log. Go back and try again."
    return problem(request, 500, "Something broke", detail)


def database_unavailable(request: HttpRequest) -> HttpResponse:
    detail = (
        "It may be restarting or damaged, or its disk may be full. Nothing is ever half saved: "
        "go back, see whether your action took effect, and if not try it again."
    )
    response = problem(request, 503, "The database cannot be used just now", detail)
    response["Retry-After"] = "5"
    return response


def database_failed(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("The database failed: %s", error)
    return database_unavailable(request)


def too_much_work(request: HttpRequest, most: int) -> HttpResponse:
    detail = (
        f"You can have {most} long tasks going at once, such as imports and downloads. "
        "Wait for one to finish, or stop it, and then go back and try again."
    )
    response = problem(request, 429, "Too much at once", detail, is_about_work=True)
    response["Retry-After"] = "5"
    return response


def work_stopped(request: HttpRequest, detail: str) -> HttpResponse:
    return problem(request, 503, "That did not finish", detail)


def campaign_deleted(request: HttpRequest) -> HttpResponse:
    return problem(request, 404, "This campaign has been deleted", "A GM deleted it a moment ago.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "The page was too old, or cookies are off. Go back, reload it and try again."
    if reason.startswith(("Origin checking", "Referer checking")):
        detail = (
            f"It was sent from {quoted(request.headers.get('Origin', 'another address'))}. "
            "If you run this site, set FARLEDGE_URL to the address that people use to reach it."
        )
    return problem(request, 403, "That form was not accepted", detail)


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    detail = (
        f"Wait {minutes} minutes, or ask the site's operator for a link to reset your password."
    )
    return problem(request, 429, "Too many wrong passwords", detail)
