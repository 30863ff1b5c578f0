"""What the frame around every page shows."""

from django import template
from django.http import HttpRequest

from campaign.models import Character, Member, User
from campaign.sheets.party import own_sheet_ref
from farledge.notifications import pausing
from jumps.rolls import timeline
from jumps.rolls.waiting import count_waiting_on

register = template.Library()
register.simple_tag(own_sheet_ref, name="own_sheet")


@register.simple_tag
def waiting_count(user: User) -> int:
    return count_waiting_on(user) if user.is_authenticated else 0


@register.simple_tag
def current_tab(tab: str, member: Member, character: Character | None) -> str:
    """A page about a character belongs to the Sheet if they are one's own, or else to the Party."""
    if not character:
        return tab
    return "sheet" if character.owner_id == member.pk and not character.is_storage else "party"


@register.simple_tag
def rolls_since_seen(request: HttpRequest, member: Member) -> list[timeline.TimelineEntry]:
    """An open page says how far along the history it is; these are the rolls that it missed."""
    seen = request.headers.get("Seen-Revision", "")[:15]
    if not seen.isdecimal() or int(seen) >= member.campaign.revision:
        return []
    return timeline.news_since(member, int(seen))


@register.simple_tag
def pause_notice() -> str:
    return pausing.PAUSED if pausing.is_paused() else ""
