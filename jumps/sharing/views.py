"""Making, listing and revoking public links."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaign.core.http import ACT, READ, Gone, address_warning, go_back, page, site_address
from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Member
from campaign.people.access import campaign_view
from jumps.models import PublicLink
from jumps.obstacles.lookups import obstacle_or_404
from jumps.rolls.events import Result
from jumps.rolls.lookups import roll_or_404
from jumps.sharing import services
from jumps.sharing.services import rolls_among

PAGE = 50


@campaign_view(ACT)
def share_roll(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    services.share_roll(member, roll=(roll := roll_or_404(member, ref)))
    # Without JavaScript the page loads afresh, and the link is far down it.
    return redirect(
        roll.get_absolute_url() + ("" if "HX-Request" in request.headers else "#post-it")
    )


@campaign_view(ACT)
def share_crossing(request: HttpRequest, member: Member, ref: str, crossing: int) -> HttpResponse:
    services.share_crossing(member, obstacle=obstacle_or_404(member, ref), crossing=crossing)
    return go_back(request, reverse("recap-of", args=[member.campaign_id, ref, crossing]))


@campaign_view(ACT)
def revoke(request: HttpRequest, member: Member, link_id: int) -> HttpResponse:
    if (link := member.campaign.public_links.filter(pk=link_id).first()) is None:
        raise Gone("That link is gone", "It has been revoked already.")
    services.revoke_link(member, link=link)
    messages.success(request, "That link no longer works.")
    return go_back(request, reverse("public-links", args=[member.campaign_id]))


@campaign_view(READ)
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    """A GM sees everyone's."""
    found = (member.campaign if member.is_gm else member).public_links.order_by("-pk")
    shown = Paginator(found.select_related("by", "obstacle"), PAGE).get_page(
        request.GET.get("page")
    )
    rolls = rolls_among(member.campaign, [link.roll for link in shown])
    rows = [
        (link, event_for(PLAYERS, rolls[link.roll].entry, Result) if link.roll else None)
        for link in shown
    ]
    return page(request, member, "jumps/sharing/links.html", rows=rows, shown=shown)


def posting_context(request: HttpRequest, link: PublicLink | None, path: str) -> dict[str, Any]:
    """The context for `_copy_as_post.html`. A post carries the member's public link, if any."""
    site = site_address(request)
    return {
        "link": link,
        "address": site + (link.get_absolute_url() if link else path),
        "address_warning": address_warning(site) if link else "",
    }
