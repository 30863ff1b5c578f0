from datetime import datetime, timedelta

from django import template
from django.template.defaultfilters import stringfilter
from django.utils import timezone
from django.utils.timesince import timesince

from campaign.core import amounts, text
from campaign.treasure.paying import price_in_words

register = template.Library()
register.filter("plain", amounts.plain)
register.filter("grouped", amounts.grouped)
register.filter("signed", amounts.signed)
register.filter("counted", amounts.counted)
register.filter("price", price_in_words)
register.filter("bidi_isolate", stringfilter(text.bidi_isolate))


@register.filter(expects_localtime=True)
def moment(at: datetime) -> str:
    """Django's own filter drops the zone in the very hour that clocks repeat."""
    return f"{at:%b} {at.day}, {at:%Y, %H:%M %Z}"


@register.filter
def waited(since: datetime) -> str:
    """The time since then, in its largest unit: 3 hours, 2 days."""
    now = timezone.now()
    return "a moment" if now - since < timedelta(minutes=1) else timesince(since, now, depth=1)
