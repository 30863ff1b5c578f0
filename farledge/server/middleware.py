from typing import Any
from urllib.parse import unquote

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRefresh

from campaign.accounts.forms import time_zones
from campaign.core.errors import Refused
from campaign.core.http import go_back
from campaign.models import Campaign
from farledge.corruption import is_damage
from farledge.server import errors
from farledge.server.guards import Handler
from jumps.rolls.services import WrongStatus


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        return super().handle_no_permission(request, view_func)


class CompressedPages(GZipMiddleware):
    """Django pads each one at random, so that its length says little of a secret on it."""

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        is_page = response.get("Content-Type", "").startswith("text/html")
        return super().process_response(request, response) if is_page else response


def time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        name = getattr(request.user, "time_zone", "") or unquote(request.COOKIES.get("zone", ""))
        with timezone.override(name if name in time_zones() else None):
            return get_response(request)

    return middleware


class Refusals(MiddlewareMixin):
    """A refused button press has no form to show it on, so it becomes a message."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, errors.DATABASE_FAILURES) or is_damage(exception):
            return errors.database_failed(request, exception)
        route = request.resolver_match.kwargs if request.resolver_match else {}
        campaign = route.get("campaign_id")
        if not isinstance(exception, Refused):
            # Any row of a campaign can vanish under a request that had begun to read it.
            is_usual = isinstance(exception, Http404 | PermissionDenied)
            if is_usual or not campaign or Campaign.objects.filter(pk=campaign).exists():
                return None
            return errors.campaign_deleted(request)
        messages.error(request, str(exception))
        if isinstance(exception, WrongStatus):
            return redirect(exception.roll)
        return go_back(request, reverse("table", args=[campaign]) if campaign else "home")
