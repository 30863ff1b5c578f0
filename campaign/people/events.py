"""The events of inviting, joining, leaving and reminding."""

from dataclasses import replace
from typing import Literal

from campaign.core.errors import require
from campaign.log.events import Event, Mention
from campaign.log.replay import Replay
from campaign.log.state import CampaignState, Seat


class InviteMade(Event):
    kind = "invite.made"
    topic = "people"

    days: int | None = None
    member: Mention | None = None  # whose seat it is for

    def sentence(self) -> str:
        return f"{self.author} made an invite."


class InviteRevoked(Event):
    kind = "invite.revoked"
    topic = "people"
    may_be_by_a_restore = True

    def sentence(self) -> str:
        return f"{self.author} revoked an invite."


class MemberJoined(Event):
    kind = "member.joined"
    topic = "people"

    member: Mention | None = None  # whose seat they took

    def sentence(self) -> str:
        seat = f", in {self.member}'s seat" if self.member else ""
        return f"{self.author} joined{seat}."

    def check_author(self, campaign: CampaignState) -> None:
        require(self.by, "It does not say who joined.")

    def check_state(self, replay: Replay) -> None:
        assert self.by
        campaign, ref = replay.campaign, self.by.ref
        own = campaign.seats.get(ref, Seat("", is_gm=False, status="left"))
        taken = campaign.seat(self.member) if self.member else own
        require(taken.status == ("waiting" if self.member else "left"), "Its seat was not free.")
        if self.member:
            campaign.seats[self.member.ref] = Seat(taken.name, is_gm=False, status="left")
            for key, character in campaign.characters.items():
                if character.owner == self.member.ref:
                    campaign.characters[key] = replace(character, owner=ref)
        campaign.seats[ref] = Seat(self.by.name, own.is_gm or taken.is_gm, status="present")

    def commitment_holders(self, replay: Replay) -> set[str]:
        assert self.by
        return set() if replay.commitments.get(self.by.ref) else {self.by.ref}


class Departure(Event):
    topic = "people"

    member: Mention

    def check_state(self, replay: Replay) -> None:
        name = replay.campaign.seat(self.member).name
        replay.campaign.seats[self.member.ref] = Seat(name, is_gm=False, status="left")


class MemberLeft(Departure):
    kind = "member.left"

    def sentence(self) -> str:
        return f"{self.member} left."

    def check_author(self, campaign: CampaignState) -> None:
        campaign.member(self.by)
        require(self.by == self.member, "It has one person leave for another.")


class MemberRemoved(Departure):
    kind = "member.removed"
    may_be_by_a_restore = True

    def sentence(self) -> str:
        return f"{self.author} removed {self.member}."


class MemberRole(Event):
    kind = "member.role"
    topic = "people"
    may_be_by_a_restore = True

    member: Mention
    role: Literal["GM", "player"]

    def sentence(self) -> str:
        return f"{self.author} made {self.member} a {self.role}."

    def check_state(self, replay: Replay) -> None:
        seat = replay.campaign.member(self.member)
        is_due = self.by or self.role == "player" or not replay.campaign.has_a_gm()
        require(is_due, "The site makes a GM only where a restore has left none.")
        replay.campaign.seats[self.member.ref] = replace(seat, is_gm=self.role == "GM")


class SeatOpened(Event):
    """A restore can leave a campaign with no GM, and nobody who was one since."""

    kind = "member.seat_opened"
    topic = "people"
    may_be_by_a_restore = True

    member: Mention

    def sentence(self) -> str:
        return f"{self.author} opened a seat for a GM, since the campaign had none left."

    def check_state(self, replay: Replay) -> None:
        campaign = replay.campaign
        is_due = not (self.by or campaign.has_a_gm() or self.member.ref in campaign.seats)
        require(is_due, "The site makes a GM only where a restore has left none.")
        campaign.seats[self.member.ref] = Seat(self.member.name, is_gm=True, status="waiting")


class MemberPasswordReset(Event):
    kind = "member.password_reset"
    topic = "people"

    member: Mention

    def sentence(self) -> str:
        return f"{self.member}'s password was reset with a link from the operator."

    def check_author(self, campaign: CampaignState) -> None:
        require(self.by is None, "Only the site itself records this.")


class MemberReminded(Event):
    kind = "member.reminded"
    topic = "people"
    is_news = True

    member: Mention

    def sentence(self) -> str:
        return f"{self.author} reminded {self.member} that the table is waiting."

    def check_author(self, campaign: CampaignState) -> None:
        if self.by:  # or else the site did, after the time that a GM chose
            campaign.require_gm(self.by)

    def check_state(self, replay: Replay) -> None:
        replay.campaign.member(self.member)
