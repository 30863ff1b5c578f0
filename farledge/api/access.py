"""Who is calling. This runs before the body is read, so a stranger never learns more than 404."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from campaign.accounts.services import token_owner
from campaign.models import Member, User
from campaign.people.access import member_or_404


class ApiRequest(HttpRequest):
    auth: Member


class Token(HttpBearer):
    def __init__(self, *, gm: bool = False) -> None:
        super().__init__()
        self.gm = gm

    def authenticate(self, request: HttpRequest, token: str) -> User | Member | None:
        """The token's owner or, on a route inside a campaign, their seat in it."""
        assert request.resolver_match
        user, campaign_id = token_owner(token), request.resolver_match.kwargs.get("campaign_id")
        if user is None or campaign_id is None:
            return user
        return member_or_404(user, campaign_id, gm=self.gm)


GM = Token(gm=True)
