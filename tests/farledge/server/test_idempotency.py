"""What counts as a repeat, and what it is told. `test_actions` tries one on every route."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from copy import deepcopy
from datetime import timedelta
from unittest.mock import patch

import httpx
import pytest
from django.db import OperationalError, connection, transaction
from django.urls import reverse
from django.utils import timezone

from campaign.accounts.services import (
    create_account,
    make_token,
    set_password,
    set_preferences,
    token_owner,
)
from campaign.core.idempotency import IdempotentWrite, idempotent_write
from campaign.models import ApiToken, Submission, User
from campaign.people.services import make_invite, revoke_invite
from campaign.sheets.services import update_character
from campaign.treasure.coins import coins
from jumps.rolls.services import void_roll
from tests.actions import NEWCOMER, form
from tests.cast import fresh, purse, text_of
from tests.farledge.api.test_api import Bot
from tests.pages import browser, everything_stored, open_page

KEY = {"headers": {"Idempotency-Key": "k1"}}


def handing_over(cast, quantity="50"):
    rich = cast.add("Tess", coins("gp", 220))
    path = cast.url("move-things", rich)
    return form(cast.player, path, "Move", to=cast.ann.ref, **how_many(cast, quantity))


def how_many(cast, quantity):
    return {f"n-{cast.campaign.characters.get(name='Tess').items.get().ref}": quantity}


def test_a_double_tap_on_hand_over_moves_the_coins_once(cast):
    handing = handing_over(cast)
    pages = [handing.send(), handing.send()]
    assert purse(cast.ann) == {"gp": 50}
    assert pages[0].path == pages[1].path
    assert pages[0].notices == pages[1].notices
    assert pages[0].notices[0].startswith("Moved 50 gp to Ann")


def test_going_back_to_edit_a_form_acts_again(cast):
    handing = handing_over(cast)
    handing.send()
    handing.send(**how_many(cast, "20"))
    assert purse(cast.ann) == {"gp": 70}


def test_the_same_values_from_a_new_page_act_again(cast):
    handing = handing_over(cast)
    handing.send()
    open_page(cast.player, handing.action).press("Move", to=cast.ann.ref, **how_many(cast, "50"))
    assert purse(cast.ann) == {"gp": 100}


def test_a_key_is_one_persons(cast):
    adding = form(cast.player, cast.url("new-character"), "Add character", name="Pip")
    adding.send()
    theirs = open_page(cast.other, adding.action)
    theirs.press("Add character", name="Pip", form_key=adding.values["form_key"])
    assert cast.campaign.characters.filter(name="Pip").count() == 2


def test_a_refused_form_can_be_sent_again_with_its_key(cast):
    handing = handing_over(cast, "300")
    assert "only 220" in handing.send().text
    tess = cast.campaign.characters.get(name="Tess")
    open_page(cast.player, cast.url("count", tess, "gp")).press("Add", amount="80")
    handing.send()
    assert purse(cast.ann) == {"gp": 300}


def test_a_late_repeat_is_told_that_it_was_one(cast):
    handing = handing_over(cast)
    handing.send()
    Submission.objects.update(made_at=timezone.now() - timedelta(days=6))
    assert handing.send().notices[-1] == "That had already been done, so it was not done again."
    assert purse(cast.ann) == {"gp": 50}


def test_a_repeat_gets_the_first_message_once(cast):
    saving = form(cast.gm, cast.url("settings"), "Save", flat_gear="on")
    saving.post()
    assert saving.send().notices == ["Saved."]


def test_a_retry_is_a_repeat_though_the_page_has_since_caught_up(cast):
    rolling = form(cast.gm, cast.url("ask", cast.ann), "Roll", gap="7", client_seed="a")
    first = rolling.send()
    renewed = {"seen": cast.campaign.revision, "commitment": fresh(cast.ann).commitment}
    assert rolling.send(client_seed="b", **renewed).path == first.path
    assert len(cast.events("jump.rolled")) == 1


def test_a_token_is_shown_once_and_never_stored(cast):
    making = form(cast.player, reverse("tokens"), "Make a token", name="bot")
    token = making.send().soup.textarea.text
    again = making.send()
    assert token_owner(token) == cast.player.user
    assert ApiToken.objects.count() == 1
    assert "cannot be shown again" in again.notices[0]
    kept = [everything_stored(), list(Submission.objects.values()), dict(making.client.session)]
    assert token not in str(kept) + text_of(again.response)


@pytest.fixture
def joined(cast):
    """A join whose answer, with the cookie that signs the newcomer in, was lost."""
    joining = form(None, make_invite(cast.gm, days=1).get_absolute_url(), "Join", **NEWCOMER)
    before = deepcopy(joining.client.cookies)
    joining.post()
    joining.client.cookies = before
    return joining


def test_a_repeated_join_signs_the_newcomer_in(cast, joined):
    assert joined.send().path == cast.url("table")


def test_a_repeat_signs_nobody_in_once_the_password_has_changed(joined):
    set_password(user=User.objects.get(username="nell"), password="another one")
    assert joined.send().path == reverse("sign-in")


def test_a_repeat_from_another_site_signs_nobody_in(joined):
    victim = browser()
    victim.post(joined.action, joined.values)
    assert "_auth_user_id" not in victim.session


def test_an_old_sign_out_is_not_taken_for_done_after_signing_in_again(cast):
    signing_out = form(cast.player, reverse("account"), "Sign out")
    signing_out.send().press("Sign in", username="pat", password="correct horse")
    assert "That form was not accepted" in signing_out.send().text


def test_a_write_cannot_begin_inside_a_transaction_that_would_end_before_it(db):
    with idempotent_write(Submission(key="k")), transaction.atomic(), pytest.raises(RuntimeError):
        set_preferences(user=User(pk=1), time_zone="")


def test_a_join_that_is_refused_makes_no_account(cast):
    invite = make_invite(cast.gm, days=1)
    revoke_invite(cast.gm, invite=invite)
    with pytest.raises(ValueError, match="revoked"):
        create_account(**NEWCOMER, invite=invite)
    assert not User.objects.filter(username="nell").exists()


def test_the_write_and_its_key_are_saved_together_or_not_at_all(cast):
    handing = handing_over(cast)
    with patch.object(IdempotentWrite, "commit", side_effect=OperationalError("disk full")):
        assert handing.post().status_code == 503
    assert (purse(cast.ann), Submission.objects.count()) == ({}, 0)
    handing.send()
    assert purse(cast.ann) == {"gp": 50}


def test_no_lock_is_held_while_a_password_is_hashed(committed):
    link, locked = make_invite(committed.gm, days=1).get_absolute_url(), []
    hashing = User.set_password

    def watched(user, password):
        locked.append(connection.in_atomic_block)
        hashing(user, password)

    with patch.object(User, "set_password", watched):
        form(None, link, "Join", **NEWCOMER).send()
    assert locked == [False]


def test_old_keys_are_forgotten(committed):
    for days in (6, 8):
        Submission.objects.create(key=days, made_at=timezone.now() - timedelta(days=days))
    handing_over(committed).send()
    assert [key for key in Submission.objects.values_list("key", flat=True) if len(key) == 1] == [
        "6"
    ]


def test_twins_that_race_across_processes_act_once(committed, shared_site):
    handing, together = handing_over(committed, "220"), threading.Barrier(8)
    cookies = {name: cookie.value for name, cookie in handing.client.cookies.items()}
    token = make_token(user=committed.gm.user, name="bot")

    def send(site):
        with (
            httpx.Client(cookies=cookies, trust_env=False, timeout=60) as page,
            site.api(token) as api,
        ):
            together.wait()
            handed = page.post(site.url + handing.action, data=handing.values)
            together.wait()
            path = f"/campaigns/{committed.gm.campaign_id}/obstacles"
            made = api.post(path, json={"name": "Pit", "gap": 5}, **KEY)
        return handed.status_code, handed.headers["Location"], made.status_code, made.json()["id"]

    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        sites = [stack.enter_context(shared_site().serving()) for _ in range(2)]
        (answer,) = set(pool.map(send, sites * 4))
    tess = committed.campaign.characters.get(name="Tess")
    assert answer == (
        302,
        f"{tess.get_absolute_url()}#equipment",
        201,
        committed.campaign.obstacles.get().ref,
    )
    assert purse(committed.ann) == {"gp": 220}


def test_an_api_repeat_gets_the_thing_as_it_now_stands(cast):
    gm, jump = Bot(cast.gm), cast.ask()
    gm(f"POST /jumps/{jump.ref}/confirm", **KEY)
    void_roll(cast.gm, roll=jump, reason="Cocked")
    assert gm(f"POST /jumps/{jump.ref}/confirm", **KEY)["status"] == "void"


def test_an_api_repeat_checks_rights_again(cast):
    player, line = Bot(cast.player), f"POST /characters/{cast.ann.ref}/items"
    player(line, {"name": "Torch"}, 201, **KEY)
    update_character(cast.gm, character=cast.ann, owner=cast.other)
    player(line, {"name": "Torch"}, 403, **KEY)


def test_an_api_key_belongs_to_one_person_one_route_and_one_body(cast):
    gm, player, line = Bot(cast.gm), Bot(cast.player), f"POST /characters/{cast.ann.ref}/items"
    for bot in (gm, player):
        bot(line, {"name": "Torch", "quantity": 1}, 201, **KEY)
    assert (
        player(line, '{ "quantity": 1, "name": "Torch" }', 201, **KEY)["items"][0]["quantity"] == 2
    )
    assert "different request" in player(line, {"name": "Rope"}, 422, **KEY)["detail"]
    assert player("POST /characters", {"name": "Pip"}, 201, **KEY)["name"] == "Pip"


def test_a_chunked_body_is_read_and_one_cut_short_is_not_acted_on(committed, server):
    token, jump = make_token(user=committed.gm.user, name="bot"), committed.ask()
    path = f"/campaigns/{jump.campaign_id}/jumps/{jump.ref}/confirm"
    for framing in ("Transfer-Encoding: chunked", "Content-Length: 50"):
        with socket.create_connection(("127.0.0.1", server.port)) as line:
            head = (
                f"POST /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}"
            )
            line.sendall(f"{head}\r\n{framing}\r\n\r\n".encode())
            line.shutdown(socket.SHUT_WR)
            assert line.recv(100) == b""
    body = json.dumps({"gap": 12, "modifiers": [{"reason": "Ice", "feet": -2}]}).encode()
    with server.api(token) as api:
        assert api.post(path, content=iter([b" " * 2**20] * 8 + [body])).status_code == 413
        assert api.post(path, content=iter([body[:9], body[9:]])).json()["gap"] == "12"
    assert committed.events("jump.rolled")[0].plan.formula == "2d4+5"
