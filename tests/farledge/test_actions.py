"""Every route that writes: it acts, it acts once, and only for those with the right."""

import json
from copy import deepcopy
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from django.test import Client
from django.urls import resolve

from campaign.accounts.services import make_token
from campaign.models import Submission, User
from tests.actions import CALLS, FORMS, ONLY_SEND, ONLY_SHOW
from tests.cast import client_for
from tests.pages import Page, everything_stored, open_page
from tests.scene import ANYONE, EXPECTED, GM, KEEPER, MEMBER, REQUESTER, SIGNED_IN

ROUTES = {route.name: route for route in EXPECTED}
CASES = [(name, case) for name, cases in FORMS.items() for case in cases]
every_form = pytest.mark.parametrize(("name", "case"), CASES, ids=[name for name, _ in CASES])


@pytest.fixture
def cast(staged, db):
    return deepcopy(staged[0])


@pytest.fixture
def scene(staged, settings):
    settings.OPEN_SIGN_UP = True
    return staged[1]


def stored_for(client):
    return everything_stored(), client.session.get("_auth_user_id")


def without_the_right(cast, route):
    roles = {
        ANYONE: None,
        SIGNED_IN: cast.stranger,
        MEMBER: cast.other.user,
        KEEPER: cast.player.user,
        GM: cast.gm.user,
    }
    if route.who == REQUESTER:
        return [user for role, user in roles.items() if role != KEEPER]
    if route.name == "pick-up":  # anyone may, but only with a character of their own
        return [None, cast.stranger, cast.other.user]
    return [user for role, user in roles.items() if role < route.who]


def test_every_route_that_takes_a_write_has_a_case(cast, scene):
    User.objects.filter(username="gwen").update(is_operator=True)
    gm, writing = client_for(cast.gm), set()
    for route in EXPECTED:
        if route.is_api:
            writing |= {route.name} if route.method != "GET" else set()
        elif not route.name.startswith("api:"):
            # No view takes TRACE, so each says what it does take. One that does not may write.
            client = Client() if route.who == ANYONE else gm
            allowed = client.trace(route.path(scene)).get("Allow", "POST")
            writing |= {route.name} if "POST" in allowed else set()
    assert writing == {*(name for name, _ in CASES), *CALLS, *ONLY_SHOW, *ONLY_SEND}


def test_every_form_that_posts_has_a_key(cast, scene):
    gm, forms = client_for(cast.gm), []
    for route in EXPECTED:
        if route.method == "GET" and not route.is_api:
            page = (Client() if route.who == ANYONE else gm).get(route.path(scene), follow=True)
            if "html" in page.get("Content-Type", ""):
                found = BeautifulSoup(page.content, "html.parser").select("form[method=post]")
                forms += [(route.name, form) for form in found]
    assert len(forms) > 60
    assert [name for name, form in forms if not form.select("[name=form_key]")] == []


@pytest.mark.parametrize("name", ONLY_SHOW)
def test_a_form_that_only_shows_something_writes_nothing(cast, scene, name):
    User.objects.filter(username="gwen").update(is_operator=True)
    before = everything_stored()
    response = client_for(cast.gm).post(ROUTES[name].path(scene), ONLY_SHOW[name])
    assert (response.status_code, everything_stored()) == (200, before)


@every_form
def test_a_form_acts_once_and_only_for_those_with_the_right(cast, scene, name, case):
    form, route = case(cast, scene), ROUTES[name]
    assert resolve(urlsplit(form.action).path).url_name == name
    before = stored_for(form.client)
    for user in without_the_right(cast, route) if name != "sign-up" else []:
        replace(form, client=client_for(user) if user else Client()).post()
        assert everything_stored() == before[0], user

    refused = form.send(form_key="")
    assert stored_for(form.client) == before
    assert "That form was out of date" in refused.text + open_page(form.client, "/").text

    cookies_before = deepcopy(form.client.cookies)
    first = form.post()
    after = stored_for(form.client)
    assert first.status_code < 400
    assert after != before
    assert Submission.objects.count() == 1
    landing = Page(form.client, form.client.get(first.get("Location", form.action), follow=True))
    assert not landing.soup.select("#messages .error")

    # With the first answer's cookies, as after a reload; then without, as if it had been lost.
    for cookies in (form.client.cookies, cookies_before):
        form.client.cookies = cookies
        again = form.send()
        assert stored_for(form.client) == after
        assert again.path == landing.path
        assert not again.soup.select("#messages .error, .errorlist")


@pytest.mark.parametrize("name", ["setup", "join", "reset-password", "sign-in", "sign-up"])
def test_a_form_for_anyone_does_nothing_without_its_secret(cast, scene, settings, name):
    form, client = FORMS[name][0](cast, scene), Client()
    settings.OPEN_SIGN_UP = False
    if name == "sign-in":
        form = form.filled(password="a guess")
    elif name in ("setup", "join"):
        form = replace(form, action=form.action[:-3] + "zz/")
    before = stored_for(client)
    replace(form, client=client).post()  # a reset's token is in the session, which is another
    assert stored_for(client) == before


@pytest.mark.parametrize("name", CALLS)
def test_an_api_call_acts_once_and_only_for_those_with_the_right(cast, scene, name):
    call, route = CALLS[name], ROUTES[name]

    def sender(user):
        token = make_token(user=user, name="bot") if user else "none"
        client = Client(headers={"Authorization": f"Bearer {token}", "Idempotency-Key": "k"})
        body = json.dumps(call.body_in(scene))
        return lambda: client.generic(route.method, route.path(scene), body, "application/json")

    send = sender(getattr(cast, call.who).user)
    others = [sender(user) for user in without_the_right(cast, route)]
    before = everything_stored()
    assert {other().status_code for other in others} <= {401, 403, 404}
    assert everything_stored() == before

    first, after = send(), everything_stored()
    assert (first.status_code, after != before) == (call.status, True)
    again = send()
    assert everything_stored() == after
    if route.method == "POST":
        assert (again.status_code, again.json()) == (call.status, first.json())
    assert {other().status_code for other in others} <= {401, 403, 404}
