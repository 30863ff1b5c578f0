"""The starting state, from which a campaign that was stored in format 1 gets the full checks."""

from campaign.campaigns.events import CampaignStated
from campaign.core.locking import LockedCampaign, locked
from campaign.log import visibility
from campaign.log.commitments import renew_secrets
from campaign.log.services import record
from campaign.log.visibility import event_for
from campaign.models import Campaign, Item
from campaign.sheets.events import SheetStated, Standing
from jumps.jump.events import JumpRolled
from jumps.models import Jump, Move, Obstacle
from jumps.obstacles.events import ObstacleStated
from jumps.obstacles.lookups import awaits_reveal
from jumps.obstacles.places import start_of


def _work_out_places(obstacle: Obstacle) -> None:
    """Format 1 has no places, and its crossings went from each side in turn."""
    jumps = obstacle.jumps.filter(status__in=(Jump.Status.ROLLED, Jump.Status.VOID))
    lying = Item.objects.filter(character__campaign=obstacle.campaign_id, left_at=obstacle.ref)
    lying.update(left_place="near")
    moves = []
    for jump in jumps.select_related(*Jump.RELATED, "character__seal").order_by("crossing", "pk"):
        event, origin = event_for(visibility.GMS, jump.entry, JumpRolled), start_of(jump.crossing)
        place = event.place_from(origin)
        has_effect = jump.status == "rolled" and not awaits_reveal(jump, jump.character)
        move = Move(obstacle=obstacle, character=jump.character, crossing=jump.crossing)
        move.seq, move.roll, move.origin = jump.entry.seq, jump.ref, origin
        move.place = place if place and has_effect else ""
        moves.append(move)
        if left := "\n".join(event.leaving):
            named = [
                item.pk for item in lying.filter(character=jump.character) if item.name in left
            ]
            lying.filter(pk__in=named).update(left_place=origin)
    Move.objects.bulk_create(moves)


def record_starting_state(campaign: LockedCampaign) -> None:
    """Records all that a format 1 campaign holds, unless that has been done already."""
    if campaign.checked_from:
        return
    rows = campaign.characters.select_related("owner", "seal").order_by("pk")
    characters = [character for character in rows if not character.is_draft]
    obstacles = campaign.obstacles.filter(draft=False).order_by("pk")
    obstacles = obstacles.select_related("approved_by", "gap_seal")
    stated = CampaignStated(
        settings=campaign.settings,
        seats={member.ref: member.state for member in campaign.members.all()},
        follows=len(characters) + len(obstacles),
        commits=renew_secrets(campaign.members.active()),
    )
    campaign.checked_from = record(campaign, stated).seq
    campaign.save(update_fields=["checked_from"])
    for character in characters:
        state = character.state()
        sheet = SheetStated(
            character=character.mention,
            sheet=state.sheet_data,
            refs=state.item_refs,
            standing=Standing.of(state),
        )
        record(campaign, sheet, seal=character.seal)
    for obstacle in obstacles:
        event = ObstacleStated(
            obstacle=obstacle.mention,
            state=obstacle.state,
            gap=obstacle.gap,
            crossing=obstacle.crossing,
            calls=dict(obstacle.calls.values_list("character__ref", "by__ref")),
        )
        record(campaign, event, gap_seal=obstacle.gap_seal)
        _work_out_places(obstacle)


def record_missing_starting_states() -> None:
    for campaign_id in Campaign.objects.filter(checked_from=0).values_list("pk", flat=True):
        with locked(campaign_id) as campaign:
            record_starting_state(campaign)
