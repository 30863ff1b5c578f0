"""The link that stops someone's mail with no sign-in, as RFC 8058 describes."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from campaign.models import User

SALT = "farledge.notifications.unsubscribing"  # links in sent mail were made with it


def _code(user: User) -> str:
    """The secret in a link.

    It depends on the address, so an old link cannot stop a new one's mail.
    """
    return salted_hmac(SALT, f"{user.pk} {user.email}", algorithm="sha256").hexdigest()[:32]


def path_for(user: User) -> str:
    return reverse("unsubscribe", args=[user.pk, _code(user)])


def user_for(user_id: int, code: str) -> User | None:
    user = User.objects.filter(pk=user_id).first()
    return user if user and constant_time_compare(code, _code(user)) else None
