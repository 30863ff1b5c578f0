import secrets

from django.core import signing
from django.db import IntegrityError, transaction

from campaign.models import ApiToken, User
from campaign.proof.chain import digest
from campaign.rules.errors import Refused, quoted
from campaign.services.log import append, locked

MOST_TOKENS = 50
_SETUP = "farledge.setup"


def user_named(username: str) -> User:
    try:
        return User.objects.get_by_natural_key(username)
    except User.DoesNotExist:
        raise Refused(f"There is no account called {quoted(username)}.") from None


def needs_operator() -> bool:
    return not User.objects.filter(is_operator=True).exists()


def setup_code() -> str:
    return signing.Signer(salt=_SETUP, sep=".").sign(secrets.token_urlsafe(6))


def is_setup_code(code: str) -> bool:
    try:
        signing.Signer(salt=_SETUP, sep=".").unsign(code)
    except signing.BadSignature:
        return False
    return needs_operator()


def create_account(*, username: str, password: str, is_operator: bool = False) -> User:
    user = User(username=username, is_operator=is_operator)
    user.set_password(password)
    try:
        with transaction.atomic():
            if is_operator and not needs_operator():
                raise Refused("This site already has its operator.")
            user.save()
    except IntegrityError:
        raise Refused("That name is taken.", field="username") from None
    return user


def record_password_reset(*, user: User) -> None:
    """The operator may also be a GM, so a reset must never pass unnoticed."""
    for seat in user.seats.active():
        with locked(seat.campaign_id) as campaign:
            append(campaign, "member.password_reset", {"member": seat.mention})


def make_token(*, user: User, name: str) -> str:
    if user.tokens.count() >= MOST_TOKENS:
        raise Refused(f"An account can have at most {MOST_TOKENS} tokens. Revoke one first.")
    token = f"fl_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=digest(token))
    return token


def token_owner(token: str) -> User | None:
    return User.objects.filter(tokens__digest=digest(token)).first()
