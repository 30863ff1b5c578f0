from campaign.entries.base import Event, Mention, RequiredText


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

    def sentence(self) -> str:
        return f"{self.author} revoked an invite."


class MemberJoined(Event):
    kind = "member.joined"
    topic = "people"

    member: Mention | None = None  # whose seat they took

    def sentence(self) -> str:
        seat = f", in {self.member}'s seat" if self.member else ""
        return f"{self.author} joined{seat}."


class MemberLeft(Event):
    kind = "member.left"
    topic = "people"

    member: Mention

    def sentence(self) -> str:
        return f"{self.member} left."


class MemberRemoved(Event):
    kind = "member.removed"
    topic = "people"

    member: Mention

    def sentence(self) -> str:
        return f"{self.author} removed {self.member}."


class MemberRole(Event):
    kind = "member.role"
    topic = "people"

    member: Mention
    role: RequiredText

    def sentence(self) -> str:
        return f"{self.author} made {self.member} a {self.role}."


class MemberPasswordReset(Event):
    kind = "member.password_reset"
    topic = "people"

    member: Mention

    def sentence(self) -> str:
        return f"{self.member}'s password was reset with a link from the operator."
