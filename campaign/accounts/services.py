"""Making accounts, and changing their passwords, preferences and API tokens."""

import secrets

from django.core import signing
from django.db import IntegrityError

from campaign.campaigns.deleting import as_if_undeleted
from campaign.core.errors import Refused, Stale, quoted
from campaign.core.idempotency import writing
from campaign.core.locking import locked
from campaign.log.chain import digest
from campaign.log.services import record
from campaign.models import ApiToken, Campaign, Invite, Setup, User
from campaign.people.events import MemberPasswordReset
from campaign.people.services import join_campaign

MOST_TOKENS = 50
NAME_TAKEN = "That name is taken."


def user_named(username: str) -> User:
    try:
        return User.objects.get_by_natural_key(username)
    except User.DoesNotExist:
        raise Refused(f"There is no account called {quoted(username)}.") from None


def needs_operator() -> bool:
    return not User.objects.filter(is_operator=True).exists()


def _setup_signer() -> signing.Signer:
    return signing.Signer(salt=f"farledge.setup.{Setup.objects.count()}", sep=".")


def setup_code() -> str:
    return _setup_signer().sign(secrets.token_urlsafe(6))


def is_setup_code(code: str) -> bool:
    try:
        _setup_signer().unsign(code)
    except signing.BadSignature:
        return False
    return needs_operator()


def create_account(
    *, username: str, password: str, is_operator: bool = False, invite: Invite | None = None
) -> User:
    """Makes an account. Given an invite, it also joins that campaign, or makes nothing."""
    user = User(username=username, is_operator=is_operator)
    user.set_password(password)
    with writing():
        if is_operator:
            _, is_first = Setup.objects.get_or_create(number=Setup.objects.count())
            if not (is_first and needs_operator()):
                raise Refused("This site already has its operator.")
        if User.objects.named(username):
            raise Refused(NAME_TAKEN, field="username")
        try:
            user.save()
        except IntegrityError:
            raise Refused(NAME_TAKEN, field="username") from None
        if invite:
            join_campaign(user=user, invite=invite)
    return user


def set_password(*, user: User, password: str, is_reset: bool = False) -> None:
    """Refuses if the password changed since `user` was loaded, so a reset link works only once."""
    unchanged = User.objects.filter(pk=user.pk, password=user.password)
    user.set_password(password)
    with writing():
        if not unchanged.update(password=user.password):
            raise Stale("The password was changed a moment ago. Sign in with the new one.")
        if is_reset:
            record_password_reset(user=user)


@writing()
def record_password_reset(*, user: User) -> None:
    """The operator may also be a GM, so a reset must never pass unnoticed.

    Whoever had the old password could have made tokens, so those are revoked.
    """
    user.tokens.all().delete()
    with as_if_undeleted(Campaign.deleted.filter(members__user=user)):
        for seat in user.seats.active().order_by("campaign"):
            with locked(seat.campaign_id) as campaign:
                record(campaign, MemberPasswordReset(member=seat.mention))


@writing()
def set_preferences(*, user: User, **preferences: object) -> None:
    User.objects.filter(pk=user.pk).update(**preferences)


@writing()
def make_token(*, user: User, name: str) -> str:
    if user.tokens.count() >= MOST_TOKENS:
        raise Refused(f"An account can have at most {MOST_TOKENS} tokens. Revoke one first.")
    token = f"fl_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=digest(token))
    return token


@writing()
def revoke_token(*, token: ApiToken) -> None:
    token.delete()


def token_owner(token: str) -> User | None:
    return User.objects.filter(tokens__digest=digest(token)).first()
