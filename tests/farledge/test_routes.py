"""Every route, as every kind of visitor."""

import re

from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaign.accounts.services import make_token
from campaign.gear.services import add_item
from campaign.treasure.coins import coins
from jumps.obstacles.services import call_on
from tests.actions import CALLS
from tests.cast import client_for, text_of
from tests.factories import item
from tests.scene import (
    ANYONE,
    EXPECTED,
    GM,
    KEEPER,
    MEMBER,
    NOBODY,
    REQUESTER,
    SIGNED_IN,
    route_names,
    set_scene,
)

QUERIES = {"api:get_odds": {"kind": "running", "gap": 5}, "api:get_chance": {"dice": "d6>=4"}}


def send(client, route, scene):
    """An API call is valid, so that it is not refused before its lookups."""
    method, path = getattr(client, route.method.lower()), route.path(scene)
    if route.name in CALLS:
        return method(path, CALLS[route.name].body_in(scene), content_type="application/json")
    return method(path, QUERIES.get(route.name))


def test_every_route_has_an_expectation():
    assert sorted(route_names()) == sorted(route.name for route in EXPECTED)


def test_every_route_by_role(cast):
    scene, wrong = set_scene(cast), []
    roles = {
        GM: cast.gm.user,
        KEEPER: cast.player.user,
        MEMBER: cast.other.user,
        SIGNED_IN: cast.stranger,
        ANYONE: None,
    }
    for role, user in roles.items():
        token = make_token(user=user, name="bot") if user else "none"
        for route in EXPECTED:
            with transaction.atomic():
                client = (
                    client_for(user)
                    if user and not route.is_api
                    else Client(headers={"Authorization": f"Bearer {token}"})
                )
                before, response = cast.campaign.revision, send(client, route, scene)
                status, unchanged = response.status_code, cast.campaign.revision == before
                to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
                if role >= route.who or (role, route.who) == (KEEPER, REQUESTER):
                    right = (
                        status < 400 or status == 409 or route.name == "api:api-root"
                    ) and not to_sign_in
                elif route.who == NOBODY:
                    right = status in (403, 404) or to_sign_in
                elif role == ANYONE:
                    right = unchanged and (status == 401 if route.is_api else to_sign_in)
                else:
                    right = unchanged and status == (404 if role == SIGNED_IN else 403)
                if not right or (route.method == "GET" and not unchanged):
                    wrong.append((route.name, str(user), status))
                transaction.set_rollback(True)
    assert wrong == []


def test_nothing_of_one_campaign_is_reached_through_another(cast):
    scene = set_scene(cast)
    own = client_for(cast.stranger).post("/", {"name": "Mine"}).url.split("/")[2]
    client = client_for(cast.stranger)
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {make_token(user=cast.stranger, name='bot')}"
    for route in EXPECTED:
        if route.things[:1] == ("id",) and set(route.things) - {"id", "number"}:
            assert send(client, route, {**scene, "id": own}).status_code == 404, route


def test_a_name_stays_text_on_every_page(cast):
    scene, gm = set_scene(cast, name="<script>\"'><img>"), client_for(cast.gm)
    pages = [gm.get(route.path(scene)) for route in EXPECTED if route.method == "GET"]
    texts = [text_of(page) for page in pages if "html" in page.get("Content-Type", "")]
    assert sum("&lt;script&gt;" in text for text in texts) > 10
    assert not any(re.search("<script>|<img>| style=", text) for text in texts)


def test_queries_do_not_grow_with_characters_or_items(cast):
    chasm, gm = cast.obstacle(), client_for(cast.gm)

    hoard = cast.stash("Hoard", coins("gp", 4000))

    def counts(size):
        for number in range(size):
            hero = cast.add(f"Hero {size} {number}")
            cast.roll(hero, obstacle=chasm)
            cast.ask(hero)
            call_on(cast.gm, obstacle=chasm, characters=[cast.add(f"{hero} II")])
            cast.throw(hero, check="save")
            cast.call(hero)
            cast.stash(f"{hero.name}'s room", coins("gp", 9))
            add_item(cast.player, character=cast.ann, item=item(hero.name, 8, item("Inside", 1)))
        cast.roll()  # so that the sheet's story is never in the cache
        visits = [
            *(
                lambda path=path: gm.get(path)
                for path in (
                    cast.url("table"),
                    cast.url("sheet", cast.ann),
                    cast.url("party"),
                    cast.url("divide", hoard),
                    cast.url("move-things", cast.ann),
                    cast.url("obstacle", chasm),
                    cast.url("history"),
                    "/",
                )
            ),
            lambda: gm.post(
                cast.url("ask", cast.ann), {"kind": "running", "gap": 12, "preview": ""}
            ),
            lambda: gm.post(cast.url("confirm", cast.ask())),
        ]
        found = []
        for visit in visits:
            with CaptureQueriesContext(connection) as queries:
                assert visit().status_code < 400
            found.append(len(queries))
        return found

    assert counts(10) == counts(15)
