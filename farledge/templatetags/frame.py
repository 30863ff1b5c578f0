"""What the frame around every page shows."""

from django import template
from django.http import HttpRequest

from campaign.models import Character, Member, User
from campaign.rules.sheet import STORAGE_ROLES
from jumps import lookups, timeline

register = template.Library()


@register.simple_tag
def waiting_count(user: User) -> int:
    return lookups.count_waiting_on(user) if user.is_authenticated else 0


@register.simple_tag
def own_sheet(member: Member) -> str | None:
    """The ref of their first adventurer, or else of whoever else they play."""
    own = member.characters.filter(status=Character.Status.ACTIVE).exclude(role__in=STORAGE_ROLES)
    first = min(own.values_list("role", "pk", "ref"), key=_in_the_roster, default=None)
    return first[-1] if first else None


def _in_the_roster(row: tuple[str, int, str]) -> tuple[int, int]:
    return lookups.ROLE_ORDER.index(row[0]), row[1]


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
