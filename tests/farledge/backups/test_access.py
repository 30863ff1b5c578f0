"""A restore brings back no access that it can tell was taken away."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from campaign.accounts.services import (
    is_setup_code,
    make_token,
    revoke_token,
    set_password,
    setup_code,
    token_owner,
)
from campaign.accounts.views import reset_path
from campaign.campaigns import deleting
from campaign.campaigns.services import change_settings
from campaign.log import triggers
from campaign.models import Campaign, Entry, Installation, Invite, Member, User
from campaign.people.services import join_campaign, make_invite
from farledge import database
from farledge.backups import files, restoring
from farledge.managing.services import delete_account, remove_member, start_campaign
from farledge.notifications.webhooks import set_webhook
from farledge.server.cleanup import Purger
from jumps.models import Channel
from jumps.sharing.services import share_roll
from tests.cast import client_for, fresh
from tests.clock import later
from tests.demo import Demo
from tests.factories import UserFactory
from tests.farledge.notifications.test_mail import subscribe
from tests.farledge.notifications.test_notifications import connect, drain
from tests.forging import caught_at, forged, last, parsed
from tests.jumps.proof.test_reordering import old_backup
from tests.pages import open_page
from tests.site import Site, wait_for


@pytest.fixture
def cast(committed):
    change_settings(committed.gm, allows_links=True)
    return committed


@pytest.fixture
def back_up(tmp_path):
    def made(name="backup"):
        files.back_up(tmp_path / name)
        return tmp_path / name

    return made


def restore(path):
    with database.alone():
        return restoring.restore(path)


def status_of(path, client=None, **headers):
    return (client or Client()).get(path, headers=headers).status_code


def by_the_site(cast):
    sentences = cast.sentences()
    return sentences[
        max(n for n, each in enumerate(sentences) if "was restored from" in each) + 1 :
    ]


def test_a_player_who_was_reset_and_removed_stays_out(cast, back_up):
    pat, jump = cast.player.user, cast.roll()
    token, cookie = make_token(user=pat, name="bot"), client_for(pat)
    theirs, others = (share_roll(who, roll=jump) for who in (cast.player, cast.other))
    kept, gms_cookie = make_token(user=cast.gm.user, name="bot"), client_for(cast.gm)
    invite, reset, setup = Invite.objects.get(), reset_path(fresh(pat)), setup_code()
    backup = back_up()
    set_password(user=fresh(pat), password="a new one", is_reset=True)
    remove_member(cast.gm, target=cast.player, revoke_invites=True)
    with later(seconds=2):
        done = restore(backup)
    assert fresh(pat).check_password("a new one")
    assert [status_of("/", each) for each in (cookie, gms_cookie)] == [302, 302]
    assert [status_of("/api/v1/campaigns", Authorization=f"Bearer {t}") for t in (token, kept)] == [
        401,
        200,
    ]
    assert status_of(cast.url("table"), client_for(fresh(pat))) == 404
    assert [status_of(each.get_absolute_url()) for each in (theirs, invite, others)] == [
        404,
        404,
        200,
    ]
    assert ("new_password1" in str(open_page(None, reset).soup), is_setup_code(setup)) == (
        False,
        False,
    )
    assert by_the_site(cast) == [
        "Farledge removed pat.",
        "Farledge revoked a public link to a roll by Ann.",
        "Farledge revoked an invite.",
    ]
    assert "in The Deep, the seat of pat" in done.still_revoked
    assert (done.back_again, done.is_paused, cast.verified().replayed) == ([], False, 1)


def test_settings_that_were_closed_stay_closed(cast, back_up, discord, mailbox):
    connect(cast, discord)
    subscribe(cast.player)
    subscribe(cast.other)
    backup = back_up()
    set_webhook(cast.gm, address=f"{discord.origin}/new", site="")
    change_settings(cast.gm, allows_links=False)
    subscribe(cast.player, wants_mail=None)
    subscribe(cast.other, email="new@example.org")
    delete_account(user=cast.stranger)
    assert not restore(backup).is_paused
    assert Channel.objects.get(member=None).address.endswith("/new")
    assert [user.email for user in User.objects.filter(wants_mail=True)] == ["new@example.org"]
    assert not User.objects.filter(username="stan").exists()
    assert by_the_site(cast) == [
        "Farledge changed the settings: public links turned off, Discord on → a new address."
    ]
    assert cast.verified().entries == cast.campaign.revision


def test_a_campaign_that_was_handed_over_stays_with_its_new_gm(cast, back_up):
    backup = back_up()
    cast.hand_over(cast.player)
    restore(backup)
    assert by_the_site(cast) == ["Farledge made gwen a player.", "Farledge made pat a GM."]
    assert cast.verified().entries == cast.campaign.revision


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_campaign_whose_gm_is_not_in_the_backup_gets_a_link_for_one(cast, back_up, is_deleted):
    backup = back_up()
    stan = join_campaign(user=cast.stranger, invite=Invite.objects.get())
    cast.hand_over(stan)
    remove_member(stan, target=cast.gm)
    if is_deleted:
        deleting.delete_campaign(stan)
    ((_, path),) = restore(backup).gm_invites
    open_page(fresh(cast.stranger), path).press("Join")
    if is_deleted:
        open_page(fresh(cast.stranger), "/").press("Bring back")
    assert [str(each) for each in Member.objects.active().filter(is_gm=True)] == ["stan"]
    assert cast.verified().entries == cast.campaign.revision


@pytest.mark.parametrize("when", ["before", "since", "purged"])
def test_a_deleted_campaign_stays_deleted_and_can_be_brought_back(cast, back_up, when):
    cast.ask()
    if when == "before":
        with later(days=-40):
            deleting.delete_campaign(cast.gm)
    backup = back_up()
    if when != "before":
        cast.purge() if when == "purged" else deleting.delete_campaign(cast.gm)
    assert (done := restore(backup)).deleted == [f"The Deep (campaign {cast.gm.campaign_id})"]
    assert ("in The Deep, the seats of gwen, pat and olly" in done.back_again) == (when == "purged")
    Purger().purge()
    assert status_of(cast.url("table"), client_for(fresh(cast.player.user))) == 404
    open_page(fresh(cast.gm.user), "/").press("Bring back")
    cast.roll()
    assert cast.verified().replayed == 1


def test_going_back_too_far_and_then_forward_loses_nothing_and_revives_nothing(cast, back_up):
    older = back_up("older")
    nell = UserFactory(username="nell")
    hers = start_campaign(user=nell, name="Hers").campaign_id
    kept, revoked = (make_token(user=nell, name=name) for name in ("kept", "revoked"))
    newer = back_up("newer")
    revoke_token(token=nell.tokens.get(name="revoked"))
    remove_member(cast.gm, target=cast.other)
    assert restore(older).not_in_the_backup == [f"Hers (campaign {hers})", "the account of nell"]
    restore(newer)
    assert [token_owner(token) for token in (kept, revoked)] == [nell, None]
    assert (Campaign.objects.count(), fresh(cast.other).is_active) == (2, False)
    assert fresh(nell).check_password("correct horse")


def test_an_old_revocation_does_not_undo_a_later_return(cast, back_up):
    before = back_up("before")
    remove_member(cast.gm, target=cast.other)
    deleting.delete_campaign(cast.gm)
    while_out = back_up("while out")
    deleting.undelete_campaign(cast.gm)
    join_campaign(user=cast.other.user, invite=make_invite(cast.gm, days=1))
    after = back_up("after")
    restore(while_out)
    restore(before)
    restore(after)
    assert Member.objects.active().count() == 3


@pytest.mark.process
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_namesake_on_another_site_is_someone_else(cast, back_up, tmp_path, is_deleted):
    elsewhere = Site(tmp_path / "elsewhere")
    pat = f"pk={cast.player.user_id}, username='pat', password='theirs'"
    elsewhere.run("migrate")
    elsewhere.run("shell", "-c", f"User.objects.create({pat})")
    elsewhere.run("backup", wrong := tmp_path / "wrong")
    if is_deleted:
        elsewhere.run(
            "shell", "-c", "User.objects.all().delete(); User.objects.create(username='x')"
        )
        elsewhere.run("backup", wrong)
    right = back_up()
    set_password(user=fresh(cast.player.user), password="a new one")
    restore(wrong)
    assert restore(right).without_password == ["pat"]
    assert not fresh(cast.player.user).has_usable_password()


def test_a_password_that_a_restore_carried_over_can_be_revoked_in_its_turn(cast, back_up):
    first = back_up("first")
    set_password(user=fresh(cast.player.user), password="leaked")
    second = back_up("second")
    restore(first)
    set_password(user=fresh(cast.player.user), password="safe")
    restore(second)
    assert fresh(cast.player.user).check_password("safe")


def test_a_lone_operator_keeps_their_new_password(transactional_db, back_up):
    operator, backup = UserFactory(is_operator=True), back_up()
    set_password(user=operator, password="a new one")
    restore(backup)
    assert fresh(operator).check_password("a new one")
    triggers.remove()  # or the history would refuse to be flushed


def test_a_campaign_whose_first_entry_is_damaged_is_not_taken_for_a_purged_one(cast, back_up):
    backup = back_up()
    triggers.remove()
    Entry.objects.filter(seq=1).update(hash="0" * 64)
    done = restore(backup)
    assert (done.deleted, done.not_in_the_backup, bool(done.back_again)) == ([], [], True)
    assert cast.verified().entries == cast.campaign.revision


def test_someone_who_was_let_back_in_keeps_their_seat(cast, back_up):
    backup = back_up()
    remove_member(cast.gm, target=cast.other)
    join_campaign(user=cast.other.user, invite=make_invite(cast.gm, days=1))
    assert (restore(backup).still_revoked, fresh(cast.other).is_active) == ([], True)


@pytest.mark.parametrize("kind", ["member.removed", "campaign.deleted", "campaign.changed"])
def test_only_a_restore_can_do_these_with_no_author(cast, back_up, kind):
    restore(back_up())
    remove_member(cast.gm, target=cast.other)
    change_settings(cast.gm, allows_links=False)
    deleting.delete_campaign(cast.gm)
    deleting.undelete_campaign(cast.gm)
    remove_member(cast.gm, target=cast.player)
    entry = last(entries := parsed(cast.history()), kind)
    entry["body"]["by"] = None
    assert caught_at(forged(entries)) == entry["seq"]


@pytest.mark.process
@pytest.mark.skipif(connection.vendor != "sqlite", reason="It has a database of its own.")
def test_what_was_revoked_under_an_older_version_stays_revoked(tmp_path):
    site, backup = Site(tmp_path / "site"), old_backup(tmp_path / "backup")
    with closing(sqlite3.connect(old_backup(site.data / "farledge.sqlite3"))) as file:
        file.executescript(
            "DELETE FROM campaign_invite; UPDATE campaign_user SET password = 'x' || id"
        )
    site.env["FARLEDGE_SECRET_KEY"] = files.checked_label(backup).secret_key
    said = site.run("restore", backup).stderr
    assert (
        "stay so:\n  - the passwords of gwen, pat, olly and stan\n  - in The Deep, 1 invite" in said
    )
    (history := tmp_path / "history").write_text(site.run("history", 1).stdout)
    assert "was restored" in site.run("verify", history).stdout


@pytest.mark.process
@pytest.mark.skipif(connection.vendor != "sqlite", reason="It has a database of its own.")
@pytest.mark.parametrize("here", ["an import", "an earlier copy"])
def test_what_the_replaced_database_never_had_was_not_revoked(tmp_path, here):
    source = Demo(Site(tmp_path / "source")).site
    if here == "an import":
        source.run("export", 1, file := tmp_path / "campaign.jsonl")
        (site := Site(tmp_path / "site")).run("import", file)
    else:
        site = Site(shutil.copytree(source.data, tmp_path / "site"))
    start = "from farledge.managing.services import start_campaign as start"
    source.run("shell", "-c", f"{start}; start(user=User.objects.create(username='x'), name='New')")
    source.run("migrate", "jumps", "0007")  # an older version's backup has no grants noted
    source.run("backup", backup := tmp_path / "backup")
    assert "stay so" not in site.run("restore", backup).stderr
    assert site.run("history", 2, "--as", "x").stdout
    assert site.run("history", 1, "--as", "gm").stdout


def test_a_trial_restore_sends_nothing_until_it_is_turned_on(cast, back_up, empty_site, discord):
    connect(cast, discord)
    token, jump = make_token(user=cast.gm.user, name="bot"), cast.roll(note="Xunsent")
    link, backup = share_roll(cast.player, roll=jump), back_up()
    empty_site.env["FARLEDGE_WEBHOOK_ORIGINS"] = discord.origin
    for _ in range(2):  # the second is over the first
        assert "Discord and mail are paused" in empty_site.run("restore", backup).stderr
    with empty_site.serving() as site, site.api(token) as api:
        assert api.post(f"/campaigns/{jump.campaign_id}/rolls", json={"dice": "d6"}).is_success
        assert api.get(site.url + link.get_absolute_url()).status_code == 200
        site.run("showmigrations")  # long enough for a round of the dispatcher's
        assert discord.tries == 0
        site.run("shell", "-c", "Installation.change(is_paused=False)")
        wait_for(lambda: "Xunsent" in str(discord.received))


def test_the_pause_is_shown_and_only_the_operator_ends_it(cast, discord, mailbox):
    operator = UserFactory(is_operator=True)
    connect(cast, discord)
    subscribe(cast.player)
    Installation.change(is_paused=True)
    cast.roll()
    drain()
    pages = [(operator, "/"), (cast.gm, cast.url("table")), (cast.player, reverse("account"))]
    assert all("Discord and mail are paused" in open_page(*each).text for each in pages)
    assert "paused" in open_page(cast.gm, cast.url("settings")).press("Send a test").notices[0]
    assert client_for(cast.gm).post(reverse("resume-notices")).status_code == 403
    assert (discord.tries, mailbox.received) == (0, [])
    open_page(operator, "/").press("Turn on Discord and mail")
    drain()
    assert (discord.tries, len(mailbox.received)) == (1, 1)
    assert not any("paused" in open_page(*each).text for each in pages)
