"""Taking from a restored backup the access that has been revoked since it was made."""

from collections.abc import Collection, Iterator
from datetime import timedelta

from django.utils import timezone
from more_itertools import map_reduce

from campaign.campaigns.events import OTHER_SETTING_NAMES, CampaignChanged, CampaignDeleted
from campaign.core.amounts import counted
from campaign.core.errors import quoted
from campaign.core.locking import LockedCampaign
from campaign.core.text import with_and
from campaign.log.changes import changes_between
from campaign.log.services import record
from campaign.models import Campaign, Invite, Member, User
from campaign.people.events import InviteRevoked, MemberRemoved, MemberRole, SeatOpened
from campaign.people.services import SEAT_INVITE_DAYS
from farledge.backups.grants import Grant, GrantKind
from jumps.models import Call
from jumps.sharing.events import LinkRevoked
from jumps.sharing.services import end_links_of_former_members, event_about

# For one, and for several.
NAMED: dict[GrantKind, tuple[str, str]] = {
    "account": ("the account of", "the accounts of"),
    "password": ("the password of", "the passwords of"),
    "mail": ("mail to", "mail to"),
    "token": ("the API token", "the API tokens"),
    "seat": ("the seat of", "the seats of"),
    "gm": ("the GM's role of", "the GM's role of"),
}
COUNTED: dict[GrantKind, str] = {
    "invite": "invite",
    "link": "public link",
    "webhook": "Discord webhook",
}


def _name(grant: Grant) -> str:
    if grant.kind == "token":
        return f"{quoted(grant.row.name)} of {grant.row.user}"
    return str(grant.row)


def in_words(grants: list[Grant]) -> Iterator[str]:
    """A line for each kind, on the site and in each campaign."""
    for (campaign, kind), some in map_reduce(grants, lambda g: (g.campaign, g.kind)).items():
        where = f"in {campaign}, " if campaign else ""
        if kind in NAMED:
            yield f"{where}{NAMED[kind][len(some) > 1]} {with_and([*map(_name, some)])}"
        elif kind in COUNTED:
            yield f"{where}{counted(len(some), COUNTED[kind])}"
        elif kind == "sharing":
            yield f"{where}allowing public links"


def _lost(held: dict[str, Grant], revoked: Collection[str]) -> Iterator[Grant]:
    missing = [grant for digest, grant in held.items() if digest in revoked]
    gone = {grant.row.pk for grant in missing if grant.kind == "account"}
    purged = {grant.campaign for grant in missing if grant.kind == "campaign"}
    for digest, grant in held.items():
        is_lost = digest in revoked
        if grant.kind in ("seat", "gm"):  # a purge ends them all, and so tells nothing of any
            is_lost = grant.row.user_id in gone or (is_lost and grant.campaign not in purged)
        if is_lost:
            yield grant


class Revocations:
    """`held` is what the backup has, and `current` what the replaced database has."""

    def __init__(
        self,
        held: dict[str, Grant],
        revoked: Collection[str],
        current: dict[str, Grant],
        *,
        is_same_site: bool,
    ) -> None:
        if not is_same_site:  # nothing that it says of an account is about these people
            current, revoked = {}, {d for d in revoked if d in held and held[d].kind != "account"}
        self.held, self.lost = held, list(_lost(held, revoked))
        accounted_for = {grant.digest for grant in self.lost} | current.keys()
        # These come back, though they may have been revoked.
        self.unknown = [grant for digest, grant in held.items() if digest not in accounted_for]
        self.gm_invites: list[Invite] = []
        self.without_password: list[User] = []
        self._successors = {(grant.kind, grant.subject): grant for grant in current.values()}
        self._by_kind: dict[object, list[Grant]] = map_reduce(
            self.lost, lambda grant: (grant.kind, grant.campaign)
        )

    def _of(self, kind: GrantKind, campaign: Campaign | None = None) -> list[Grant]:
        return self._by_kind.get((kind, campaign), [])

    def _successor(self, kind: GrantKind, grant: Grant) -> Grant | None:
        return self._successors.get((kind, grant.subject))

    def apply_to_accounts(self) -> None:
        """Revokes access to accounts.

        Do the campaigns first, where a deleted one loses its seats.
        """
        gone = [grant.row for grant in self._of("account")]
        for grant in self._of("token"):
            grant.row.delete()
        for grant in self._of("password"):
            if now := self._successor("password", grant):
                grant.row.password = now.value
            else:
                grant.row.set_unusable_password()
                if grant.row not in gone:
                    self.without_password.append(grant.row)
            grant.row.save(update_fields=["password"])
        for grant in self._of("mail"):
            now = self._successor("mail", grant)
            grant.row.email, grant.row.wants_mail = now.value if now else grant.value, bool(now)
            grant.row.save(update_fields=["email", "wants_mail"])
        for user in gone:
            user.delete()

    def apply_to(self, campaign: LockedCampaign) -> None:
        """Revokes access to one campaign. The site records an entry for each change."""
        self._unseat(campaign)
        for grant in self._of("link", campaign):
            record(campaign, event_about(grant.row, LinkRevoked))
            grant.row.delete()
        end_links_of_former_members(campaign)
        for grant in self._of("invite", campaign):
            record(campaign, InviteRevoked())
            grant.row.delete()
        self._change_settings(campaign)
        if not campaign.members.seated().filter(is_gm=True).exists():
            self._find_a_gm(campaign)
        if self._of("undeleted", campaign):
            record(campaign, CampaignDeleted())
            Campaign.objects.filter(pk=campaign.pk).update(deleted_at=timezone.now())

    def _unseat(self, campaign: LockedCampaign) -> None:
        seats = campaign.members.seated()
        for grant in self._of("seat", campaign):
            seats.filter(pk=grant.row.pk).update(left_at=timezone.now(), is_gm=False)
            Call.objects.filter(character__owner=grant.row).delete()
            record(campaign, MemberRemoved(member=grant.row.mention))
        for grant in self._of("gm", campaign):
            if seats.filter(pk=grant.row.pk).update(is_gm=False):
                record(campaign, MemberRole(member=grant.row.mention, role="player"))
        if not seats.filter(is_gm=True).exists():
            own = (g for g in self.held.values() if g.kind == "seat" and g.campaign == campaign)
            for heir in (grant.row for grant in own if self._successor("gm", grant)):
                if seats.filter(pk=heir.pk).update(is_gm=True):
                    record(campaign, MemberRole(member=heir.mention, role="GM"))
                    break

    def _find_a_gm(self, campaign: LockedCampaign) -> None:
        """Whoever ran it last is not in the backup, so the operator passes a link on."""
        seat: Member | None = campaign.members.filter(is_gm=True, left_at=None).first()
        if seat is None:
            seat = campaign.members.create(name="GM", is_gm=True)
            record(campaign, SeatOpened(member=seat.mention))
        expiry = {"expires_at": timezone.now() + timedelta(days=SEAT_INVITE_DAYS)}
        self.gm_invites.append(campaign.invites.update_or_create(seat=seat, defaults=expiry)[0])

    def _change_settings(self, campaign: LockedCampaign) -> None:
        before, after = dict[str, object](), dict[str, object]()
        if self._of("sharing", campaign):
            campaign.allows_links = False
            campaign.save(update_fields=["allows_links"])
            (
                before[OTHER_SETTING_NAMES["allows_links"]],
                after[OTHER_SETTING_NAMES["allows_links"]],
            ) = (
                True,
                False,
            )
        for grant in self._of("webhook", campaign):
            webhook = campaign.channels.filter(pk=grant.row.pk)
            if now := self._successor("webhook", grant):
                columns = ("address", "thread_id", "thread_name", "stopped", "problem")
                webhook.update(**{name: getattr(now.row, name) for name in columns})
            else:
                webhook.delete()
            before["Discord"], after["Discord"] = "on", "a new address" if now else "off"
        if changes := changes_between(before, after):
            record(campaign, CampaignChanged(changes=changes, settings=campaign.settings))
