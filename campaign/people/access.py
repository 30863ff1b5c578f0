"""The check of membership and role that every view of a campaign begins with."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods

from campaign.core.http import NOTHING_CHANGED, Gone
from campaign.core.locking import ONLY_A_GM
from campaign.models import Campaign, Member, User
from campaign.people.visits import note_visit

View = Callable[..., HttpResponseBase]


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


def member_or_404(user: User, campaign_id: int, *, gm: bool = False) -> Member:
    member = get_object_or_404(user.seats.select_related("campaign"), campaign=campaign_id)
    if not member.is_active:
        detail = "You left it, or a GM removed you. To come back, ask a GM for a new invite."
        raise Gone("You are no longer in this campaign", detail)
    if member.campaign.deleted_at:
        detail = "Until it is purged, its GMs can bring it back from their home page."
        raise Gone("This campaign has been deleted", "" if member.campaign.clear_after else detail)
    if gm and not member.is_gm:
        raise PermissionDenied(ONLY_A_GM)
    return member


def _has_changed(member: Member) -> bool:
    """Whether the campaign has changed since this request read it."""
    now = Campaign.objects.filter(pk=member.campaign_id).first()
    return now is None or now.version != member.campaign.version


def report_success(request: HttpRequest, member: Member, text: str) -> None:
    if _has_changed(member):
        messages.success(request, text)
    else:
        messages.info(request, NOTHING_CHANGED)


def campaign_view(methods: tuple[str, ...], *, gm: bool = False) -> Callable[[View], View]:
    """Call the view with the visitor's membership in place of the campaign's id.

    A save that changes nothing says so, unless the view has something else to say.
    """

    def decorate(view: View) -> View:
        @require_http_methods(methods)
        @wraps(view)
        def guarded(request: HttpRequest, campaign_id: int, **kwargs: Any) -> HttpResponseBase:
            member = member_or_404(signed_in(request), campaign_id, gm=gm)
            # A page that is left open catches up by itself, whether or not anyone is there.
            if request.method == "GET" and request.headers.get("HX-Trigger") != "refresh":
                note_visit(member)
            response = view(request, member, **kwargs)
            has_saved = request.method == "POST" and isinstance(response, HttpResponseRedirect)
            if has_saved and not messages.get_messages(request) and not _has_changed(member):
                messages.info(request, NOTHING_CHANGED)
            return response

        return guarded

    return decorate


def seat_or_404(member: Member, ref: str) -> Member:
    seat = get_object_or_404(member.campaign.members, ref=ref)
    if seat.left_at:
        raise Gone(f"{seat} is no longer in this campaign", "They have left, or been removed.")
    return seat
