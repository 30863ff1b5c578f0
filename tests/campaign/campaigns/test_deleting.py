"""A deleted campaign serves nothing, and its GMs can bring it back for 30 days."""

import pytest
from django.db import DatabaseError, connection, transaction
from django.test import Client
from django.urls import reverse

from campaign.accounts.services import make_token, set_password
from campaign.campaigns import deleting
from campaign.core.large_writes import clear_discarded
from campaign.models import Campaign, Entry
from campaign.people.services import set_role
from farledge.managing.services import delete_account, start_campaign
from farledge.notifications import reminders
from farledge.server.cleanup import Purger
from farledge.server.jobs.job_store import begin
from tests.cast import client_for, text_of
from tests.clock import later
from tests.farledge.notifications.test_mail import subscribe
from tests.farledge.notifications.test_notifications import connect, drain
from tests.farledge.test_routes import send
from tests.pages import everything_stored, open_page
from tests.scene import EXPECTED, set_scene


def delete(cast):
    return open_page(cast.gm, cast.url("delete-campaign")).press("Delete The Deep", name="the deep")


def all_but_its_history():
    return {
        name: rows
        for name, rows in everything_stored().items()
        if name not in ("Entry", "Campaign")
    }


def test_it_takes_the_campaigns_name(cast):
    page = open_page(cast.gm, cast.url("delete-campaign")).press("Delete The Deep", name="yes")
    assert ("is called The Deep" in page.text, Campaign.objects.count()) == (True, 1)


def test_any_of_its_gms_brings_it_back_as_it_was(cast):
    scene = set_scene(cast)
    set_role(cast.gm, target=cast.other, is_gm=True)
    before = all_but_its_history()
    assert "You can bring it back for 30 days" in delete(cast).text
    with later(days=29, hours=23):
        Purger().purge()
        clear_discarded()
    assert open_page(cast.other, "/").press("Bring back").path == cast.url("table")
    assert all_but_its_history() == before
    assert cast.sentences()[-2:] == [
        "gwen deleted the campaign.",
        "olly brought the campaign back.",
    ]
    assert Client().get(reverse("shared", args=[scene["public"]])).status_code == 200
    assert cast.verified().pending == 1


def test_nothing_of_it_is_served_meanwhile(cast):
    scene = set_scene(cast)
    begin(cast.player.user, "Verifying", cast.url("verify"), scene["id"])
    delete(cast)
    for user in (cast.gm.user, cast.player.user):
        client = client_for(user)
        client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {make_token(user=user, name='b')}"
        for route in EXPECTED:
            is_a_way_back = route.name.startswith(("undelete", "purge")) and user == cast.gm.user
            if route.things[:1] in (("id",), ("code",), ("public",)) and not is_a_way_back:
                assert send(client, route, scene).status_code == 404, route
        assert client.get("/api/v1/campaigns").json()["items"] == []
        assert "waiting on you" not in open_page(user, "/").text.lower()
    for path in ("/", reverse("work")):
        assert "The Deep" not in text_of(client_for(cast.player).get(path))


def test_nothing_of_it_is_sent_until_it_is_back(cast, discord, mailbox):
    connect(cast, discord)
    subscribe(cast.player)
    cast.call(cast.ann)
    Campaign.objects.update(remind_after=1)
    delete(cast)
    with later(hours=2):
        reminders.send_due()
    drain()
    assert (discord.tries, mailbox.received) == (0, [])
    deleting.undelete_campaign(cast.gm)
    drain()
    assert (discord.tries, len(mailbox.received)) == (1, 1)


def test_its_history_is_still_guarded(cast):
    delete(cast)
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        Entry.objects.all().delete()


def test_it_is_purged_after_30_days(cast):
    delete(cast)
    with later(days=30, minutes=1):
        Purger().purge()
        assert "The Deep" not in open_page(cast.gm, "/").text
        clear_discarded()
    assert not Campaign.everything.exists()


def test_a_clock_that_leaps_ahead_of_a_running_server_purges_nothing(cast):
    purger = Purger()
    delete(cast)
    with later(days=365):
        purger.purge()
    assert open_page(cast.gm, "/").press("Bring back").path == cast.url("table")


def test_a_gm_can_purge_it_at_once_and_is_told_of_backups(cast):
    cast.roll(obstacle=cast.obstacle(hidden=True))
    cast.roll(cast.add("Lurker", hidden=True), by=cast.gm)
    kept = start_campaign(user=cast.stranger, name="Another")
    delete(cast)
    page = open_page(cast.gm, cast.url("purge-campaign"))
    assert "backups keep it until they expire" in page.text
    assert "is called The Deep" in page.press("Purge The Deep", name="yes").text
    assert "Backups keep it" in page.press("Purge The Deep", name="The Deep").text
    connection.check_constraints()
    assert set(Entry.objects.values_list("campaign", flat=True)) == {kept.campaign_id}


def test_a_stale_page_does_not_purge_what_was_brought_back(cast):
    delete(cast)
    stale, home = (open_page(cast.gm, path) for path in (cast.url("purge-campaign"), "/"))
    deleting.undelete_campaign(cast.gm)
    assert stale.press("Purge The Deep", name="The Deep").notices == ["The Deep is not deleted."]
    assert home.press("Bring back").notices == ["The Deep is not deleted."]
    assert len(cast.events("campaign.undeleted")) == 1


def test_what_happens_to_an_account_meanwhile_is_in_the_history(cast):
    delete(cast)
    set_password(user=cast.other.user, password="x", is_reset=True)
    delete_account(user=cast.player.user)
    assert not Campaign.objects.exists()
    deleting.undelete_campaign(cast.gm)
    assert [event.kind for event in cast.events()[-3:-1]] == [
        "member.password_reset",
        "member.left",
    ]
    assert cast.verified().entries == cast.campaign.revision


def test_it_goes_with_the_account_of_its_only_gm_who_is_told_first(cast):
    delete(cast)
    page = open_page(cast.gm, reverse("delete-account"))
    assert "The Deep is purged too" in page.text
    page.press("Delete my account", password="correct horse")
    assert not Campaign.everything.exists()
