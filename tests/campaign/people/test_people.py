from datetime import timedelta

import pytest
from django.db import DatabaseError, connection, transaction
from django.urls import reverse
from django.utils import timezone

from campaign.accounts.services import setup_code
from campaign.core.errors import Refused
from campaign.models import Invite, User
from campaign.people.services import make_invite, revoke_invite
from farledge.managing.services import remove_member, start_campaign
from tests.cast import client_for, fresh, text_of

NEWCOMER = {"username": "nell", "password": "a long passphrase"}


def test_the_setup_link_works_once(client, db):
    link = reverse("setup", args=[setup_code()])
    assert client.get(reverse("setup", args=["guess.work"])).status_code == 404
    client.post(link, NEWCOMER)
    assert User.objects.get().is_operator
    assert client.get(link).status_code == 404


def test_an_invite_stops_working_when_it_expires_or_is_revoked(cast, client):
    expired, revoked = (make_invite(cast.gm, days=1) for _ in range(2))
    Invite.objects.filter(pk=expired.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    revoke_invite(cast.gm, invite=revoked)
    for invite in (expired, revoked):
        assert client.post(invite.get_absolute_url(), NEWCOMER).status_code == 404
    assert not User.objects.filter(username="nell").exists()


def test_a_name_is_taken_in_any_case(cast, client):
    link = make_invite(cast.gm, days=1).get_absolute_url()
    assert "That name is taken" in text_of(client.post(link, {**NEWCOMER, "username": "PAT"}))


def test_sign_in_is_throttled_in_any_case(cast, client):
    for name in ("pat", "PAT", "Pat", "paT", "pAt"):
        client.post(reverse("sign-in"), {"username": name, "password": "wrong"})
    right = {"password": "correct horse"}
    assert client.post(reverse("sign-in"), {"username": "pat", **right}).status_code == 429
    assert client.post(reverse("sign-in"), {"username": "Olly", **right}).status_code == 302


def test_only_the_operator_resets_a_password_and_the_table_is_told(cast, client):
    assert client_for(cast.gm).post(reverse("reset-link"), {"username": "pat"}).status_code == 403
    User.objects.filter(username="stan").update(is_operator=True)
    link = (
        client_for(cast.stranger).post(reverse("reset-link"), {"username": "pat"}).context["link"]
    )
    client.post(
        client.get(link).url, dict.fromkeys(["new_password1", "new_password2"], "fresh words here")
    )
    assert fresh(cast.player.user).check_password("fresh words here")
    assert cast.events()[-1].kind == "member.password_reset"
    assert "no longer works" in text_of(client.get(link, follow=True))


def test_a_campaign_always_has_a_gm(cast):
    with pytest.raises(Refused, match="only GM"):
        remove_member(cast.gm, target=cast.gm)
    cast.hand_over(cast.player)
    assert (fresh(cast.gm).is_gm, fresh(cast.player).is_gm) == (False, True)
    remove_member(cast.gm, target=cast.gm)
    assert not fresh(cast.gm).is_active


def test_a_gm_elsewhere_is_only_a_player_here(cast):
    start_campaign(user=cast.player.user, name="Pat's own")
    assert client_for(cast.player).get(cast.url("settings")).status_code == 403


def test_a_removed_players_rolls_stay_and_access_ends(cast):
    for _ in range(3):
        cast.roll()
    pending, player = cast.ask(), client_for(cast.player)
    client_for(cast.gm).post(cast.url("remove-member", cast.player), {"invites": "keep"})
    assert [str(event.asked_by) for event in cast.events("jump.rolled")] == ["pat"] * 3
    assert fresh(pending).status == "withdrawn"
    assert player.get(cast.url("history")).status_code == 404
    player.post(cast.campaign.invites.get().get_absolute_url())
    assert not fresh(cast.player).is_active
    assert cast.verified().replayed == 3


def test_a_deleted_account_leaves_the_history_whole(cast):
    cast.roll()
    client_for(cast.player).post(reverse("delete-account"), {"password": "correct horse"})
    assert not User.objects.filter(username="pat").exists()
    assert "pat asked for" in text_of(client_for(cast.gm).get(cast.url("history")))
    assert cast.verified().replayed == 1


@pytest.mark.parametrize(
    "statement",
    ["UPDATE campaign_entry SET outcome = 'cleared'", "DELETE FROM campaign_entry WHERE seq = 2"],
)
def test_the_database_refuses_to_change_the_history(cast, statement):
    with (
        pytest.raises(DatabaseError, match="append-only"),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(statement)
