"""What the frame around every page shows."""

from django import template
from django.http import HttpRequest

from campaign.models import Character, Member, User
from farledge.notifications import pausing
from jumps.rolls.news import News, news_for
from jumps.rolls.waiting import count_waiting_on

register = template.Library()


@register.simple_tag
def news_of(request: HttpRequest, member: Member | None, known: News | None) -> News | None:
    """Some views have read it already."""
    return known or (news_for(request, member) if member else None)


@register.simple_tag
def waiting_count(user: User, news: News | None) -> int | None:
    """None if it cannot have changed."""
    if news and news.is_only_dice:
        return None
    return count_waiting_on(user) if user.is_authenticated else 0


@register.simple_tag
def current_tab(tab: str, member: Member, character: Character | None) -> str:
    if character and character.is_stash:
        return "treasure"
    if character and not member.is_gm and character.owner_id == member.pk:
        return "sheet"
    if character or tab == "party":
        return "party" if member.is_gm else "table"
    return "table" if tab == "obstacles" else tab


@register.simple_tag
def pause_notice() -> str:
    return pausing.PAUSED if pausing.is_paused() else ""
