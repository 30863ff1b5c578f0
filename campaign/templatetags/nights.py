from django import template

from campaign.core.text import bidi_isolate
from campaign.models import Campaign
from campaign.nights.lookups import Nights

register = template.Library()


@register.simple_tag
def night_name(campaign: Campaign, seq: int) -> str:
    """What the night of that entry is now called, to follow its time."""
    name = Nights(campaign).name_at(seq)
    return name and f"· {bidi_isolate(name)}"
