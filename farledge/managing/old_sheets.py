"""Upgrading the sheets of a campaign from format 1 or 2, so that they mean what they meant."""

from django.db.models import F

from campaign.core.dice.released import respelled, with_d66_as_one_die
from campaign.core.locking import LockedCampaign, locked
from campaign.gear import catalog
from campaign.log.services import record
from campaign.models import Campaign, Character, LastImport
from campaign.models.characters import inventories
from campaign.sheets.events import FiguresWithheld, RationsCounted, RollsRespelled, SheetEvent
from campaign.sheets.sheet import SheetItem, walk


def _changed(
    campaign: LockedCampaign, character: Character, event: SheetEvent, **fields: object
) -> None:
    columns = Character.columns(fields) | {"revision": F("revision") + 1}
    Character.objects.filter(pk=character.pk).update(**columns)
    if not character.is_draft:
        record(campaign, event, seal=character.seal)


def _is_a_week(item: SheetItem) -> bool:
    known = catalog.look_up(item.name) if RationsCounted.applies_to(item) else None
    return bool(known and known.uses > 1 and known.weight == item.weight)


def _count_rations(campaign: LockedCampaign) -> None:
    holders = campaign.characters.filter(items__name__icontains="ration").distinct()
    characters = list(holders.select_related("seal").order_by("pk"))
    items = inventories(characters)
    for character in characters:
        if refs := tuple(item.ref for item in walk(items[character.pk]) if _is_a_week(item)):
            character.items.filter(ref__in=refs).update(uses=RationsCounted.USES)
            _changed(campaign, character, RationsCounted(character=character.mention, touched=refs))


def _respell_rolls(campaign: LockedCampaign) -> None:
    holders = campaign.characters.exclude(named_rolls=[])
    for character in holders.select_related("seal").order_by("pk"):
        rolls, changes = RollsRespelled.of(character.sheet())
        if changes:
            event = RollsRespelled(character=character.mention, changes=changes)
            _changed(campaign, character, event, rolls=rolls)


def _withhold_figures(campaign: LockedCampaign) -> None:
    """Recorded even if there are no creatures, or it would tell of a hidden one."""
    gms = campaign.members.filter(is_gm=True, left_at=None)
    campaign.characters.filter(role=Character.Role.CREATURE, owner__in=gms).update(owner=None)
    record(campaign, FiguresWithheld())


def _respell_what_is_remembered(campaign: LockedCampaign) -> None:
    for member in campaign.members.exclude(recent_dice=[]):
        recent = [[with_d66_as_one_die(text), is_unseen] for text, is_unseen in member.recent_dice]
        campaign.members.filter(pk=member.pk).update(recent_dice=recent)
    for last in LastImport.objects.filter(character__campaign=campaign):
        for roll in last.said["sheet"].get("rolls", ()):
            roll["dice"] = respelled(roll["dice"])
        last.save(update_fields=["said"])


def upgrade_sheets(campaign: LockedCampaign) -> None:
    if not campaign.has_current_sheets:
        _count_rations(campaign)
        _respell_rolls(campaign)
        _withhold_figures(campaign)
        _respell_what_is_remembered(campaign)
        campaign.has_current_sheets = True
        campaign.save(update_fields=["has_current_sheets"])


def upgrade_all_sheets() -> None:
    old = Campaign.objects.filter(has_current_sheets=False)
    for campaign_id in old.values_list("pk", flat=True):
        with locked(campaign_id) as campaign:
            upgrade_sheets(campaign)
