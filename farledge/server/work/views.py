"""Handing a long request over, and the pages that follow its progress."""

import zlib
from typing import Any

from django.contrib import messages
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import Resolver404, ResolverMatch, resolve
from django.views.decorators.http import require_http_methods

from campaign.models import User, Work
from campaign.services.accounts import token_owner
from campaign.services.once import writing
from campaign.views.access import ACT, READ, Gone, member_or_404, signed_in
from farledge.server import errors
from farledge.server.guards import Handler
from farledge.server.work import books, routes
from farledge.server.work.errand import ERRAND, Errand

ENDED = "It was stopped, or its page was closed, or it ended more than ten minutes ago."


def _person(request: HttpRequest, route: ResolverMatch) -> User | None:
    if route.namespace == "api":
        return token_owner(request.headers.get("Authorization", "").partition(" ")[2])
    return request.user if isinstance(request.user, User) else None


def _hand_over(request: HttpRequest, route: ResolverMatch) -> HttpResponse | None:
    """Only under the server. A worker, or a test's client, goes on to the view."""
    scope, long = request.META.get("asgi.scope"), routes.LONG[route.view_name]
    if not (scope and routes.is_long(request, long) and (person := _person(request, route))):
        return None
    if (work := books.begin(person, long.title, request.path)) is None:
        return errors.too_much_work(request, books.MOST_EACH)
    scope[ERRAND] = Errand(request, work, long.if_stopped)
    return HttpResponse(status=202)


def long_work(get_response: Handler) -> Handler:
    """This comes before anything reads the body. Every check is left to the worker."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            route = resolve(request.path_info)
            if route.view_name not in routes.LONG:
                response = None
            elif request.method == "GET" and "work" in request.GET and request.user.pk:
                response = _follow(request, route)
            else:
                response = _hand_over(request, route)
        except Resolver404:
            response = None
        except (OperationalError, InterfaceError) as error:
            response = errors.database_failed(request, error)
        return response or get_response(request)

    return middleware


def _kept_answer(work: Work) -> HttpResponse:
    head: Any = work.head
    status, headers = head
    response = HttpResponse(zlib.decompress(work.content), status=status)
    for name, value in headers:
        if name == "Set-Cookie":
            response.cookies.load(value)
        elif name == "HX-Redirect":  # it was for htmx, but a browser has come for it
            response.status_code, response["Location"] = HttpResponseRedirect.status_code, value
        else:
            response[name] = value
    return response


def _follow(request: HttpRequest, route: ResolverMatch) -> HttpResponse:
    """At the request's own address, so that the forms in its answer go where they should."""
    user, ref = signed_in(request), request.GET["work"]
    if campaign_id := route.kwargs.get("campaign_id"):
        member_or_404(user, campaign_id)
    found = books.current(user).filter(ref=ref, path=request.path)
    if (work := found.first() if ref.isalnum() else None) is None:
        advice = routes.LONG[route.view_name].if_stopped
        raise Gone("That is no longer under way", f"{ENDED} {advice}")
    return _kept_answer(work) if work.head else overview(request, followed=work)


@require_http_methods(READ)
def overview(request: HttpRequest, followed: Work | None = None) -> HttpResponse:
    books.note_watching(user := signed_in(request))
    context = {"under_way": books.under_way(user).order_by("pk"), "followed": followed}
    return render(request, "farledge/server/work.html", context | {"most": books.MOST_EACH})


@require_http_methods(ACT)
def stop(request: HttpRequest) -> HttpResponse:
    ref = request.POST.get("work", "")
    with writing():
        chosen = books.under_way(signed_in(request)).filter(ref=ref if ref.isalnum() else "")
        stopped, _ = chosen.delete()
    messages.info(request, "It is being stopped." if stopped else "That had already ended.")
    return redirect("work")
