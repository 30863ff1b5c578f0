from typing import Any

from django.db.models import F

from campaign.campaigns.events import OTHER_SETTING_NAMES, CampaignChanged, CampaignStarted
from campaign.core.idempotency import writing
from campaign.core.locking import acting
from campaign.log.changes import changes_between
from campaign.log.commitments import renew_secrets
from campaign.log.services import record
from campaign.log.state import SETTING_NAMES
from campaign.models import Campaign, Member, User


@writing()
def create_campaign(*, user: User, name: str, game: str) -> Member:
    is_flat = game == Campaign.Encumbrance.OSE  # whose rules give such gear no weights
    campaign = Campaign.objects.create(
        name=name, encumbrance=game, flat_gear=is_flat, checked_from=1
    )
    member = campaign.members.create(user=user, name=user.username, is_gm=True)
    with acting(member) as gm:
        commits = renew_secrets([gm])
        record(gm, CampaignStarted(name=name, settings=campaign.settings, commits=commits))
    return gm


def _tracked_fields(campaign: Campaign) -> dict[str, Any]:
    facts = {words: getattr(campaign, name) for name, words in OTHER_SETTING_NAMES.items()}
    return facts | campaign.settings.tracked_fields()


def change_settings(member: Member, **settings: Any) -> None:
    with acting(member, as_gm=True) as gm:
        campaign, fields = gm.campaign, {*OTHER_SETTING_NAMES, *SETTING_NAMES}
        before, carrying = _tracked_fields(campaign), campaign.carrying
        for name in fields & settings.keys():
            setattr(campaign, name, settings[name])
        if changes := changes_between(before, _tracked_fields(campaign)):
            campaign.save(update_fields=fields)
            record(gm, CampaignChanged(changes=changes, settings=campaign.settings))
        if campaign.carrying != carrying:
            campaign.characters.update(revision=F("revision") + 1)
