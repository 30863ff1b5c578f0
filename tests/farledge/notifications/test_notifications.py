from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from campaign.core.errors import Refused
from campaign.models import User
from farledge.notifications.discord_api import check_address
from farledge.notifications.webhooks import set_webhook
from jumps.models import Channel
from tests.cast import client_for, text_of
from tests.mocks import deliver_due


def connect(cast, discord):
    set_webhook(cast.gm, address=f"{discord.origin}/token", site="http://testserver")


def drain():
    Channel.objects.update(due_at=timezone.now())
    while deliver_due():
        pass


@pytest.mark.parametrize("host", ["discord.com", "discordapp.com", "canary.discord.com"])
def test_discords_own_addresses_are_accepted(host):
    address = f"https://{host}/api/webhooks/123/a-B_c"
    assert check_address(address) == address


@pytest.mark.parametrize(
    "address",
    [
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com.example.org/api/webhooks/1/a",
        "https://discord.com@example.org/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/a/../../../users",
        "https://discord.com/api/webhooks/1/a\n",
        "https://chat.example.org.example.net/hook",
        "https://chat.example.org@example.net/hook",
    ],
)
def test_other_addresses_are_refused(address):
    with pytest.raises(Refused, match="not a Discord webhook"):
        check_address(address, ["https://chat.example.org"])


def test_a_crowd_is_reported_in_full_through_a_429_and_a_500(cast, discord):
    party = [cast.add(f"Hero{number:02}") for number in range(12)]
    connect(cast, discord)
    discord.answers = [(429, {"retry_after": 90.5}), (500, {})]
    for hero in party:
        cast.roll(hero, note="n" * 500)
    deliver_due()
    assert Channel.objects.get().due_at > timezone.now() + timedelta(seconds=80)
    deliver_due()
    assert discord.tries == 1
    drain()
    assert "error 500" in text_of(client_for(cast.gm).get(cast.url("table")))
    drain()
    texts = [message["content"] for message in discord.received]
    assert max(map(len, texts)) <= 2000
    assert ["".join(texts).count(f"{hero}'s running jump") for hero in party] == [1] * 12
    assert "".join(texts).count("receipt") == len(cast.events("jump.rolled")) == 12


def test_a_name_mentions_nobody(cast, discord):
    connect(cast, discord)
    cast.roll(cast.add("@everyone **x**"))
    drain()
    (message,) = discord.received
    assert message["allowed_mentions"] == {"parse": []}
    assert "@\u200beveryone \\*\\*x\\*\\*" in message["content"]


@pytest.mark.parametrize("status", [404, 307])
def test_a_deleted_or_moved_webhook_is_not_tried_again(cast, discord, status):
    connect(cast, discord)
    discord.answers = [(status, {})]
    cast.roll()
    drain()
    drain()
    page = text_of(client_for(cast.gm).get(cast.url("settings")))
    assert discord.tries == 1
    assert "change the webhook" in page
    assert "/token" not in page


def test_a_roll_that_was_never_committed_is_never_sent(cast, discord):
    connect(cast, discord)
    with transaction.atomic():
        cast.roll()
        transaction.set_rollback(True)
    drain()
    assert discord.tries == 0


def test_mail_goes_to_those_who_ask_and_holds_no_secrets(cast, settings, mailoutbox):
    settings.SENDS_MAIL, settings.SITE_URL = True, "http://testserver"
    User.objects.update(email="someone@example.org")
    User.objects.filter(username="pat").update(email="pat@example.org", wants_mail=True)
    drain()
    cast.roll(obstacle=cast.obstacle("11.4321", hidden=True))
    cast.roll(by=cast.gm, secret=True, note="Xnote")
    drain()
    (mail,) = mailoutbox
    assert mail.to == ["pat@example.org"]
    assert mail.subject.startswith("[The Deep] gwen described The chasm")
    assert mail.body.count("Ann's running jump") == 1
    assert not any(secret in mail.body for secret in ("11.4321", "Xnote", "2d4+7"))
