"""Handing a long request over, and the pages that follow its progress."""

import zlib
from typing import Any

from django.contrib import messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import Resolver404, ResolverMatch, resolve
from django.views.decorators.http import require_http_methods

from campaign.accounts.services import token_owner
from campaign.core.http import ACT, READ
from campaign.core.idempotency import writing
from campaign.models import User, Work
from campaign.people.access import member_or_404, signed_in
from farledge.server import errors
from farledge.server.guards import Handler
from farledge.server.jobs import routes
from farledge.server.jobs.job import JOB, Job
from farledge.server.jobs.job_store import MOST_EACH, begin, note_watching


def _person(request: HttpRequest, route: ResolverMatch) -> User | None:
    if route.namespace == "api":
        return token_owner(request.headers.get("Authorization", "").partition(" ")[2])
    return request.user if isinstance(request.user, User) else None


def _hand_over(request: HttpRequest, route: ResolverMatch) -> HttpResponse | None:
    """Makes the request a job. In a worker, or under a test's client, it gives None instead."""
    scope, long = request.META.get("asgi.scope"), routes.LONG[route.view_name]
    if not (scope and long.takes(request) and (person := _person(request, route))):
        return None
    work = begin(person, long.title, request.path_info, route.kwargs.get("campaign_id"))
    if work is None:
        return errors.too_much_work(request, MOST_EACH)
    scope[JOB] = Job(request, work, long.stopped)
    return HttpResponse(status=202)


def long_work(get_response: Handler) -> Handler:
    """Middleware that hands a long request over, unread. Every check is left to the worker."""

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
        except errors.DATABASE_FAILURES as error:
            response = errors.database_failed(request, error)
        return response or get_response(request)

    return middleware


def _kept_answer(work: Work) -> HttpResponse:
    head: Any = work.head
    status, headers = head
    response = HttpResponse(zlib.decompress(work.content), status=status)
    for name, value in headers:
        if name == "Set-Cookie":
            # Any other cookie was for one browser, and this may be another.
            if value.strip().startswith(f"{CookieStorage.cookie_name}="):
                response.cookies.load(value)
        elif name == "HX-Redirect":  # it was for htmx, but a browser has come for it
            response.status_code, response["Location"] = HttpResponseRedirect.status_code, value
        else:
            response[name] = value
    return response


def _follow(request: HttpRequest, route: ResolverMatch) -> HttpResponse:
    """Shows a job's progress or its answer, at its own address, so that the answer's forms work."""
    user, ref = signed_in(request), request.GET["work"]
    if campaign_id := route.kwargs.get("campaign_id"):
        member_or_404(user, campaign_id)
    found = user.work.current().filter(ref=ref, path=request.path_info)
    if (work := found.first() if ref.isalnum() else None) is None:
        long, way_back = routes.at(request.path_info)
        messages.warning(request, f"{long.title} is no longer under way. {long.if_stopped}")
        return redirect(way_back)
    return _kept_answer(work) if work.head else overview(request, followed=work)


@require_http_methods(READ)
def overview(request: HttpRequest, followed: Work | None = None) -> HttpResponse:
    note_watching(user := signed_in(request))
    served = user.work.current().exclude(campaign__deleted_at__isnull=False)
    listed = served.select_related("campaign").defer("content").order_by("pk")
    context = {"listed": listed, "followed": followed, "most": MOST_EACH}
    return render(request, "farledge/server/work.html", context)


@require_http_methods(ACT)
def stop(request: HttpRequest) -> HttpResponse:
    ref = request.POST.get("work", "")
    chosen = signed_in(request).work.under_way().filter(ref=ref if ref.isalnum() else "")
    with writing():
        if not ((work := chosen.first()) and chosen.delete()[0]):
            messages.info(request, "That had already ended.")
            return redirect("work")
    long, way_back = routes.at(work.path)
    messages.info(request, long.stopped)
    return redirect(way_back)
