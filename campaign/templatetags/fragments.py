from collections.abc import Hashable
from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils import timezone

from campaign.models import Member

register = template.Library()


@lru_cache(maxsize=4096)
def _rendered(name: str, zone: str, **values: Hashable) -> str:
    return render_to_string(name, values)


@register.simple_tag
def fragment(name: str, /, **values: Hashable) -> str:
    """Include a template that sees only these immutable values, and so need be rendered once.

    Never pass a model: it is equal to an older copy of itself.
    """
    return _rendered(name, timezone.get_current_timezone_name(), **values)


@register.simple_tag
def tabs(member: Member, current: str) -> str:
    return fragment("_tabs.html", campaign=member.campaign_id, is_gm=member.is_gm, tab=current)
