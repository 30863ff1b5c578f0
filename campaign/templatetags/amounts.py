from django import template

from campaign.rules import amounts

register = template.Library()
register.filter("plain", amounts.plain)
register.filter("signed", amounts.signed)
register.filter("counted", amounts.counted)
