"""The starting state, from which a campaign that was stored in format 1 gets the full checks."""

from campaign.entries.campaigns import CampaignStated
from campaign.entries.sheets import SheetStated
from campaign.models import Campaign
from campaign.services.commitments import renew_secrets
from campaign.services.locking import LockedCampaign, locked
from campaign.services.log import record
from jumps.entries.obstacles import ObstacleStated


def record_starting_state(campaign: LockedCampaign) -> None:
    """It comes once, so this does nothing for a campaign that has one."""
    if campaign.checked_from:
        return
    rows = campaign.characters.select_related("owner", "seal").order_by("pk")
    characters = [character for character in rows if not character.is_draft]
    obstacles = campaign.obstacles.select_related("approved_by", "gap_seal").order_by("pk")
    stated = CampaignStated(
        settings=campaign.settings,
        seats={member.ref: member.state for member in campaign.members.all()},
        follows=len(characters) + len(obstacles),
        commits=renew_secrets(campaign.members.active()),
    )
    campaign.checked_from = record(campaign, stated).seq
    campaign.save(update_fields=["checked_from"])
    for character in characters:
        fields = SheetStated.fields_of(character.state())
        record(campaign, SheetStated(character=character.mention, **fields), seal=character.seal)
    for obstacle in obstacles:
        event = ObstacleStated(
            obstacle=obstacle.mention,
            state=obstacle.state,
            gap=obstacle.gap,
            crossing=obstacle.crossing,
            calls=dict(obstacle.calls.values_list("character__ref", "by__ref")),
        )
        record(campaign, event, gap_seal=obstacle.gap_seal)


def record_missing_starting_states() -> None:
    for campaign_id in Campaign.objects.filter(checked_from=0).values_list("pk", flat=True):
        with locked(campaign_id) as campaign:
            record_starting_state(campaign)
