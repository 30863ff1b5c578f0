from django import template

from campaign.character_tokens import drawn, token
from campaign.entries.base import Mention
from campaign.models import Campaign

register = template.Library()
register.filter(token)


@register.filter
def token_in(mention: Mention | None, campaign: Campaign) -> str:
    """For a character whom an entry names."""
    if mention and mention.ref in campaign.token_holders:
        return drawn(campaign.token_holders[mention.ref], mention.name)
    return ""
