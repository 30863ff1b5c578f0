from django.conf import settings

from campaign.entries.campaigns import CampaignChanged
from campaign.models import Member
from campaign.services.locking import acting
from campaign.services.log import record
from farledge.notifications.discord import check_address
from jumps.models import Channel


def set_webhook(member: Member, *, address: str, site: str) -> None:
    """A blank address removes it. The history notes the change, never the address."""
    with acting(member, as_gm=True) as gm:
        campaign = gm.campaign
        if address and campaign.channels.filter(member=None, address=address, problem="").exists():
            return
        had_one, _ = campaign.channels.filter(member=None).delete()
        if address:
            check_address(address, settings.WEBHOOK_ORIGINS)
            campaign.channels.create(address=address, site=site, sent_through=campaign.revision)
        if address or had_one:
            now = ("a new address" if had_one else "on") if address else "off"
            change = {"field": "Discord", "from": "on" if had_one else "off", "to": now}
            record(gm, CampaignChanged(changes=[change], settings=campaign.settings))


def webhook_of(member: Member) -> Channel | None:
    """Only a GM is told of it."""
    return member.campaign.channels.filter(member=None).first() if member.is_gm else None
