import secrets
import sys

from django.conf import settings
from django.db import transaction

from campaign.accounts.services import create_account, make_token, user_named
from campaign.accounts.views import reset_path
from campaign.core.errors import Refused
from campaign.models import User
from farledge.managing.sample import add_sample_campaign

DEMO_ACCOUNTS = ("gm", "player")


def site() -> str:
    address: str = settings.SITE_URL or "http://127.0.0.1:8000"
    return address


def demo() -> None:
    passwords = {name: secrets.token_hex(8) for name in DEMO_ACCOUNTS}
    for name in DEMO_ACCOUNTS:
        if User.objects.filter(username__iexact=name).exists():
            raise Refused(
                f"There is already an account called {name}, so nothing was added. "
                "Sign in and add a sample campaign from the home page instead."
            )
    with transaction.atomic():
        gm, player = (create_account(username=n, password=p) for n, p in passwords.items())
        campaign = add_sample_campaign(user=gm, player_user=player).campaign
    print(f"Added {campaign} as campaign {campaign.pk}. These passwords are not shown again:")
    for name, password in passwords.items():
        print(f"  {name}: {password}")


def token(username: str) -> None:
    print(make_token(user=user_named(username), name="Made from the terminal"))


def reset_link(username: str) -> None:
    print(site() + reset_path(user_named(username)))
    print("Give this link to them alone. It works once, for a day.", file=sys.stderr)
