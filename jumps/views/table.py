"""A campaign's front page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.models import Member
from campaign.views.access import READ, campaign_view, page
from jumps import overview
from jumps.snapshot import snapshot_for

LATEST_ROLLS = 6


class Table:
    """What the front page shows one member."""

    def __init__(self, member: Member) -> None:
        self.shared = shared = snapshot_for(member)
        characters = overview.in_order(member, shared.characters)
        asking = {waiting.jump.character_id for waiting in shared.queue}
        self.party = [
            overview.row(member, character, shared.version, character.pk in asking)
            for character in characters
            if character.is_active
        ]
        self.has_own = any(row.is_kept for row in self.party)
        self.gone = [character for character in characters if not character.is_active]
        self.calls = [call for call in shared.calls if call.character.owner_id == member.pk]
        self.turned_down = overview.turned_down([member])
        self.rolls = [roll for roll in shared.rolls if not roll.superseded][:LATEST_ROLLS]


@campaign_view(READ)
def table(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "jumps/table.html", table=Table(member))


@campaign_view(READ)
def news(request: HttpRequest, member: Member) -> HttpResponse:
    """What a page with nothing live on it fetches: new rolls, and the count of things waiting."""
    if request.headers.get("HX-Request"):
        return page(request, member, "base.html")
    return redirect(member.campaign)
