"""What the frame around every page shows."""

from django import template
from django.http import HttpRequest

from campaign.models import Member, User
from jumps import lookups, timeline

register = template.Library()


@register.simple_tag
def waiting_count(user: User) -> int:
    return lookups.count_waiting_on(user) if user.is_authenticated else 0


@register.simple_tag
def rolls_since_seen(request: HttpRequest, member: Member) -> list[timeline.TimelineEntry]:
    """An open page says how far along the history it is; these are the rolls that it missed."""
    seen = request.headers.get("Seen-Revision", "")[:15]
    if not seen.isdecimal() or int(seen) >= member.campaign.revision:
        return []
    return timeline.news_since(member, int(seen))
