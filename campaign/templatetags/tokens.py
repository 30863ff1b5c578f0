from django import template

from campaign.log.events import Mention
from campaign.models import Campaign, Character
from campaign.sheets.tokens import drawn, token

register = template.Library()
register.filter(token)
register.filter(Character.shows_figures_to)


@register.filter
def token_in(mention: Mention | None, campaign: Campaign) -> str:
    """The token of a character whom an entry names."""
    if mention and mention.ref in campaign.token_holders:
        return drawn(campaign.token_holders[mention.ref], mention.name)
    return ""
