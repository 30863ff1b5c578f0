from unittest.mock import patch

import pytest
from django.test import Client
from django.urls import reverse

from campaign.core.errors import Refused
from campaign.gear.services import add_item
from campaign.sheets.sheet import MOST_ITEMS
from jumps.rolls import services as roll_services
from tests.cast import client_for, text_of
from tests.factories import item

HTMX = {"HX-Request": "true"}


def test_an_unknown_host_gets_a_page_that_names_the_setting(client, db):
    response = client.get("/sign-in/", headers={"Host": "jump.example.org"})
    assert (response.status_code, "FARLEDGE_URL" in text_of(response)) == (400, True)


def test_a_wrong_origin_gets_a_page_that_names_the_setting(db):
    response = Client(enforce_csrf_checks=True).post(
        "/sign-in/", headers={"Origin": "https://jump.example.org"}
    )
    assert (response.status_code, "FARLEDGE_URL" in text_of(response)) == (403, True)


def test_the_content_security_policy_allows_nothing_inline(client, db):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_an_expired_sign_in_reloads_the_page_rather_than_filling_part_of_it(cast, client):
    assert client.get(cast.url("table"), headers=HTMX)["HX-Refresh"] == "true"


def test_a_button_only_ever_returns_to_this_site(cast):
    response = client_for(cast.gm).post(
        cast.url("confirm", jump := cast.ask()), {"back": "//example.org/"}
    )
    assert response.url == jump.get_absolute_url()


def test_the_limit_on_a_body(cast):
    response = client_for(cast.player).post(cast.url("new-character"), {"notes": "x" * (9 << 20)})
    assert (response.status_code, "8 MB" in text_of(response)) == (413, True)


def test_the_limit_on_text(cast):
    response = client_for(cast.player).post(cast.url("new-character"), {"name": "x" * 101})
    assert "101 characters; the limit is 100" in text_of(response)


def test_the_limit_on_items(cast):
    mule = cast.add("Mule", *(item(str(n), 0) for n in range(MOST_ITEMS)))
    with pytest.raises(Refused, match="at most 2,000 items"):
        add_item(cast.player, character=mule, item=item("Straw", 0))
    assert mule.items.count() == MOST_ITEMS


def test_the_limit_on_pending_requests(cast, monkeypatch):
    monkeypatch.setattr(roll_services, "MOST_PENDING", 1)
    cast.ask()
    with pytest.raises(Refused, match="at most 1 request waiting"):
        cast.ask(cast.add("Pip"))


def test_the_limit_on_rate_is_for_each_person(cast, settings):
    settings.REQUESTS_A_MINUTE, player = 2, client_for(cast.player)
    with patch("farledge.server.guards.time") as clock:
        clock.time.return_value = 45
        responses = [player.get(reverse("home")) for _ in range(3)]
        assert client_for(cast.gm).get(reverse("home")).status_code == 200
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert responses[-1]["Retry-After"] == "15"
