"""A campaign's front page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.models import Member
from campaign.views.access import READ, campaign_view, page
from farledge.notifications.webhooks import webhook_of
from jumps import lookups, queue, timeline
from jumps.models import Call, Jump

LATEST_ROLLS = 6


@campaign_view(READ)
def table(request: HttpRequest, member: Member) -> HttpResponse:
    version, characters = lookups.version_in_force(member.campaign), lookups.party(member)
    pending = lookups.jumps(member).filter(status=Jump.Status.PENDING).order_by("pk")
    obstacles = list(lookups.obstacles(member).filter(closed=False).order_by("-pk"))
    calls = Call.objects.filter(obstacle__in=obstacles, character__owner=member)
    party = [(each, each.is_editable_by(member)) for each in characters if each.is_active]
    return page(
        request,
        member,
        "farledge/pages/table.html",
        version=version,
        party=party,
        has_own=any(is_editable for _, is_editable in party),
        gone=[character for character in characters if not character.is_active],
        queue=[queue.waiting(member, jump, version) for jump in pending],
        asking={jump.character_id for jump in pending},
        calls=calls.select_related("character", "obstacle"),
        turned_down=queue.turned_down([member]),
        obstacles=obstacles,
        rolls=timeline.latest_results(member, LATEST_ROLLS),
        webhook=webhook_of(member),
    )


@campaign_view(READ)
def news(request: HttpRequest, member: Member) -> HttpResponse:
    """What a page with nothing live on it fetches: new rolls, and the count of things waiting."""
    if request.headers.get("HX-Request"):
        return page(request, member, "base.html")
    return redirect(member.campaign)
