"""What every view shares. Each lookup starts from the membership, and fetches or gives 404."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.shortcuts import render as render_template
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods

from campaign import visibility
from campaign.models import Campaign, Character, Member, User
from campaign.services.characters import NOT_SHARED
from campaign.services.locking import ONLY_A_GM
from campaign.services.visits import note_visit

View = Callable[..., HttpResponseBase]

READ = ("GET", "HEAD")
FORM = (*READ, "POST")
ACT = ("POST",)
NOTHING_CHANGED = "Nothing changed: it was that way already."


class Gone(Http404):
    """It was here, so the page can say what became of it."""

    def __init__(self, title: str, detail: str) -> None:
        super().__init__(title)
        self.title, self.detail = title, detail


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
    """Since this request read the campaign."""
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


def character_or_404(member: Member, ref: str, *, editable: bool = False) -> Character:
    character = get_object_or_404(visibility.characters(member), ref=ref)
    if editable and not character.is_editable_by(member):
        raise PermissionDenied("Only a character's player or a GM can do that.")
    return character


def source_or_404(member: Member, ref: str) -> Character:
    """A character or stash that the member may take from."""
    character = character_or_404(member, ref)
    if not character.is_open_to(member):
        raise PermissionDenied(NOT_SHARED)
    return character


def page(request: HttpRequest, member: Member, template: str, **context: Any) -> HttpResponse:
    context |= {"member": member, "campaign": member.campaign}
    return render_template(request, template, context)


def revision_seen(request: HttpRequest) -> int | None:
    """How far along the history the page was when it sent this, if it says."""
    seen = request.POST.get("seen", "")
    return int(seen) if seen.isdecimal() and len(seen) <= 15 else None


def own_address(path: str) -> str:
    """The path, or nothing if it could lead off this site."""
    is_ours = (
        path.startswith("/") and path.isprintable() and url_has_allowed_host_and_scheme(path, None)
    )
    return path[:2000] if is_ours else ""


def go_back(request: HttpRequest, otherwise: Any) -> HttpResponse:
    """To the page that the button was on."""
    back = own_address(request.POST.get("back", ""))
    return HttpResponseRedirect(back) if back else redirect(otherwise)


def site_address(request: HttpRequest) -> str:
    """What links that leave the site begin with."""
    address: str = settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")
    return address


def is_only_this_machine(site: str) -> bool:
    host = urlsplit(site).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")


def address_warning(site: str) -> str:
    """For links that are posted where anyone might open them."""
    if is_only_this_machine(site):
        reach = "opens only on the computer that runs Farledge"
    elif not settings.SITE_URL:
        reach = "may open only on your own network"
    else:
        return ""
    fix = "The operator can give it a public address with FARLEDGE_URL."
    return f"Links begin with {site}, which {reach}. {fix}"


def attachment(name: str, extension: str) -> dict[str, str]:
    header = content_disposition_header(True, f"{slugify(name) or 'farledge'}.{extension}")
    return {"Content-Disposition": header or "attachment"}
