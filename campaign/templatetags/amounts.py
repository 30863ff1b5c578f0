from datetime import datetime

from django import template
from django.template.defaultfilters import stringfilter

from campaign.rules import amounts, text

register = template.Library()
register.filter("plain", amounts.plain)
register.filter("grouped", amounts.grouped)
register.filter("signed", amounts.signed)
register.filter("counted", amounts.counted)
register.filter("isolated", stringfilter(text.isolated))


@register.filter(expects_localtime=True)
def moment(at: datetime) -> str:
    """Django's own filter drops the zone in the very hour that clocks repeat."""
    return f"{at:%b} {at.day}, {at:%Y, %H:%M %Z}"
