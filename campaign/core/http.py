"""What views share: their methods, rendering, going back, and the site's address."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.shortcuts import render as render_template
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.text import slugify

from campaign.core.errors import OutOfDate
from campaign.models import Member

READ = ("GET", "HEAD")
FORM = (*READ, "POST")
ACT = ("POST",)
NOTHING_CHANGED = "Nothing changed: it was that way already."


class Gone(Http404):
    """A 404 for something that once existed, so that the page can say what became of it."""

    def __init__(self, title: str, detail: str) -> None:
        super().__init__(title)
        self.title, self.detail = title, detail


def page(request: HttpRequest, member: Member, template: str, **context: Any) -> HttpResponse:
    context |= {"member": member, "campaign": member.campaign}
    return render_template(request, template, context)


def text_seen(request: HttpRequest, name: str) -> str:
    """Something that the page showed, which its form sends back."""
    if not (seen := request.POST.get(name, "")):
        raise OutOfDate
    return seen


def number_seen(request: HttpRequest, name: str) -> int:
    if not re.fullmatch("-?[0-9]{1,15}", seen := text_seen(request, name)):
        raise OutOfDate
    return int(seen)


def number_in(texts: Mapping[str, Any], name: str) -> int | None:
    """A number in a query or the headers, unless something else is there."""
    text = texts.get(name, "")
    return int(text) if re.fullmatch("[0-9]{1,15}", text) else None


def revision_seen(request: HttpRequest) -> int:
    """How long the history was when the page was drawn."""
    return number_seen(request, "seen")


def own_address(path: str) -> str:
    """The path, or nothing if it could lead off this site."""
    is_ours = (
        path.startswith("/") and path.isprintable() and url_has_allowed_host_and_scheme(path, None)
    )
    return path[:2000] if is_ours else ""


def go_back(request: HttpRequest, otherwise: Any) -> HttpResponse:
    """Redirects to the page that the button was on."""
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
    """A warning if others could not open a link to this address, or else blank."""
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
