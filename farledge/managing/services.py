"""Starting a campaign, and the changes to one that also end its requests and calls."""

from collections.abc import Collection, Mapping

from django.db.models import Q, QuerySet

from campaign.campaigns import deleting
from campaign.campaigns.services import create_campaign
from campaign.core.errors import Stale
from campaign.core.idempotency import writing
from campaign.core.locking import Actor, LockedCampaign, acting
from campaign.log.commitments import renew_secrets
from campaign.log.services import record
from campaign.log.visibility import event_for
from campaign.models import Campaign, Character, Member, User
from campaign.party.roster import gone, in_play
from campaign.party.services import set_presence
from campaign.people.services import revoke_open_invites, unseat
from campaign.sheets.access import editable_character
from campaign.sheets.events import SheetChanged
from campaign.sheets.services import editing, update_character
from farledge.managing.old_sheets import upgrade_sheets
from farledge.managing.starting_state import record_starting_state
from jumps.dice import calls
from jumps.models import Call
from jumps.proof.events import CampaignImported, CampaignRestored, Interruption
from jumps.rolls.services import abandon_all, withdraw_all
from jumps.rules.rulefile import DEFAULT_PRESET, preset
from jumps.rules.services import save_rule
from jumps.sharing.services import end_links_of_former_members


@writing()
def start_campaign(*, user: User, name: str, game: str = Campaign.Encumbrance.SW) -> Member:
    gm = create_campaign(user=user, name=name, game=game)
    save_rule(gm, rule=preset(DEFAULT_PRESET))
    return gm


def remove_member(member: Member, *, target: Member, revoke_invites: bool = False) -> None:
    """Remove someone, or leave if the target is oneself."""
    with acting(member, as_gm=target.pk != member.pk) as actor:
        theirs = Q(requester=target) | Q(character__owner=target, seal=None)
        withdraw_all(actor, theirs, f"{target} is no longer in the campaign.")
        Call.objects.filter(character__owner=target).delete()
        if revoke_invites:
            revoke_open_invites(actor)
        unseat(actor, target=target)
        end_links_of_former_members(LockedCampaign(actor.campaign))


def set_status(member: Member, *, character: Character, status: str, was: str = "") -> None:
    """`was` is the status that the person saw."""
    with acting(member) as actor:
        now = editable_character(actor, character).status
        if was and now not in (was, status):
            raise Stale(f"{character} was marked as {now} after you opened the page, and still is.")
        update_character(actor, character=character, status=status)
        if status != Character.Status.ACTIVE:
            _stop_waiting_on(actor, character, f"{character} is {status}.")


def _stop_waiting_on(actor: Actor, character: Character, reason: str) -> None:
    withdraw_all(actor, Q(character=character), reason)
    character.calls.all().delete()
    calls.end_all_for(actor, character, reason)


def gather_party(member: Member, *, present: Mapping[str, bool]) -> None:
    """Says who is here. Nothing goes on waiting on someone who leaves."""
    with acting(member) as actor:
        for character in set_presence(actor, present=present):
            if character.is_away:
                _stop_waiting_on(actor, character, f"{character} is away.")


def clear_creatures(
    member: Member, *, refs: Collection[str], hidden: bool = False
) -> list[Character]:
    """Takes them out of play: as dead if they are down, or else as retired."""
    with acting(member, as_gm=True) as gm:
        shown = (each for each in in_play(gm) if each.ref in refs and each.is_hidden == hidden)
        creatures = [each for each in shown if each.is_gms_creature]
        for creature in creatures:
            _stop_waiting_on(gm, creature, f"{creature} has left the table.")
        for creature in creatures:
            with editing(gm, creature) as edit:
                edit.character.status = "dead" if creature.is_down else "retired"
                edit.notes["action"] = "cleared"
        return creatures


def _was_just_cleared(gm: Actor, creature: Character) -> bool:
    changes = gm.campaign.entries.filter(character=creature.ref, kind=SheetChanged.kind)
    last = changes.order_by("seq").last()
    return last is not None and event_for(gm, last, SheetChanged).action == "cleared"


def bring_back_creatures(member: Member, *, refs: Collection[str], as_cleared: bool) -> None:
    """With `as_cleared`, only those that have not changed since they were cleared."""
    with acting(member, as_gm=True) as gm:
        for creature in gone(gm):
            is_wanted = creature.is_gms_creature and creature.ref in refs
            if is_wanted and (not as_cleared or _was_just_cleared(gm, creature)):
                update_character(gm, character=creature, status=Character.Status.ACTIVE)


def sole_gm_of_deleted(user: User) -> QuerySet[Member]:
    """A user's seats in the deleted campaigns that nobody else could bring back."""
    others = Member.objects.able_to_undelete().exclude(user=user).values("campaign")
    return user.seats.able_to_undelete().exclude(campaign__in=others).select_related("campaign")


@writing()
def delete_account(*, user: User) -> None:
    """Deletes an account. Its name stays wherever the history has it."""
    for seat in sole_gm_of_deleted(user):
        deleting.purge_campaign(seat)
    with deleting.as_if_undeleted(Campaign.deleted.filter(members__user=user)):
        for seat in user.seats.active().select_related("campaign").order_by("campaign"):
            remove_member(seat, target=seat)
    user.delete()


def mark_interruption(campaign: LockedCampaign, kind: str, by: Actor | None = None) -> None:
    """Records an import or a restore, and cancels every dice secret, which may have been seen."""
    commits = renew_secrets(campaign.characters.select_related("seal"))
    campaign.members.update(dice_secret="")
    if campaign.checked_from:  # or else the starting state makes these
        commits |= renew_secrets(campaign.members.active())
    event: Interruption = CampaignRestored(head=campaign.head, commits=commits)
    if kind == CampaignImported.kind:
        gm = by or campaign.members.filter(is_gm=True).earliest("pk")
        seat = gm.mention if campaign.checked_from else None
        event = CampaignImported(head=campaign.head, commits=commits, gm=seat)
    record(by or campaign, event)
    abandon_all(campaign, by, f"The campaign was {kind.partition('.')[2]}.")
    record_starting_state(campaign)
    upgrade_sheets(campaign)
