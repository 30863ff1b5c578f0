"""Backups make themselves, and the operator can see that they do."""

import os
import shutil
import sqlite3
import stat
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from campaign.accounts.services import make_token, set_password
from campaign.core.errors import Refused
from campaign.log import triggers
from campaign.models import Entry, Installation
from campaign.sheets.services import update_character
from farledge import database
from farledge.backups import automatic, files, rotation
from farledge.environment import Environment
from tests.cast import client_for
from tests.clock import at, later
from tests.demo import Demo
from tests.factories import UserFactory
from tests.pages import open_page
from tests.site import LOOPBACK, Site, wait_for

NEW_YEAR = datetime(2026, 1, 1, 20, tzinfo=UTC)
DISK = shutil.disk_usage(".")


@pytest.fixture
def folder(settings, tmp_path):
    shutil.rmtree(settings.DATA / "backups", ignore_errors=True)  # what other tests left
    database.marker().write_text("")
    settings.BACKUPS = tmp_path / "elsewhere"
    return settings.BACKUPS


def backups_in(folder):
    return sorted(folder.glob("*.sqlite3"))


def after_playing(moments, room=1000):
    """The times of the backups that are left, if each takes 1 of the room."""
    kept = []
    for moment in moments:
        kept = rotation.to_keep([rotation.Backup(Path(), moment, 1), *kept], room)
        kept.sort(key=lambda each: each.made_at, reverse=True)
    return [each.made_at for each in kept]


def nights(count, every=1):
    return [NEW_YEAR + timedelta(days=n * every, hours=h) for n in range(count) for h in range(4)]


def test_a_month_of_play_leaves_recent_backups_and_older_ones():
    played = nights(30)
    assert set(after_playing(played)) == {*played[-6:], *played[::-4][:7], played[0]}


def test_a_year_of_play_leaves_six_months():
    kept = after_playing(nights(365))
    assert [each.month for each in kept if each.day == 1] == [12, 11, 10, 9, 8, 7]
    assert len(kept) == 17


def test_a_small_disk_keeps_some_of_each_age_and_always_the_newest():
    played = nights(60)
    newest, *_, oldest = kept = after_playing(played, room=5)
    assert (len(kept), newest, newest - oldest > timedelta(days=20)) == (5, played[-1], True)
    assert after_playing(played, room=0) == [played[-1]]


def test_one_is_due_each_hour_in_which_something_changed(committed, folder):
    changes = [
        committed.roll,
        lambda: update_character(committed.gm, character=committed.ann, private_notes="x"),
        lambda: set_password(user=committed.gm.user, password="x"),
        lambda: make_token(user=committed.gm.user, name="bot"),
    ]
    assert automatic.is_due(is_starting=False)
    automatic.make()
    for change in changes:
        open_page(committed.player, committed.url("table"))
        with later(minutes=61):
            assert not automatic.is_due(is_starting=False)
            assert automatic.is_due(is_starting=True)
        change()
        assert not automatic.is_due(is_starting=True)
        with later(minutes=61):
            assert automatic.is_due(is_starting=False)
        Installation.change(backed_up_state=automatic.state())


def test_an_empty_site_has_nothing_to_back_up(db, folder):
    assert not automatic.is_due(is_starting=True)


def test_only_its_own_surplus_is_dropped_and_time_alone_drops_none(committed, folder):
    folder.mkdir()
    ref = Installation.objects.create().ref
    others = [
        folder / name for name in ("auto-20200101-000000-0123456789ab.sqlite3", "mine.sqlite3")
    ]
    own = [folder / f"auto-20200101-0{hour}0000-{ref}.sqlite3" for hour in range(8)]
    for path in (*others, *own):
        path.touch()
    (cut_off := folder / f".draft-{ref}-x").mkdir()
    made = automatic.make()
    assert set(folder.iterdir()) == {*others, own[0], *own[3:], made}
    assert (stat.S_IMODE(made.stat().st_mode), cut_off.exists()) == (0o600, False)


def test_a_backup_from_a_clock_that_ran_ahead_is_not_taken_for_the_newest(committed, folder):
    with at(ahead := timezone.now() + timedelta(days=100)):
        os.utime(automatic.make(), (ahead.timestamp(),) * 2)
    assert automatic.is_due(is_starting=True)
    made = automatic.make()
    assert rotation.newest_to_restore().path == made


def test_a_backup_that_has_since_been_damaged_is_not_the_one_to_restore(committed, folder):
    with later(hours=-1):
        good = automatic.make()
    os.truncate(newest := automatic.make(), newest.stat().st_size - files.PAGE_BYTES)
    assert rotation.newest_to_restore().path == good


@pytest.mark.parametrize("spare", [-1, 50_000])
def test_it_never_fills_the_disk(committed, folder, monkeypatch, spare):
    good = automatic.make()
    disk = DISK._replace(total=10**12, free=rotation.LEFT_FREE + spare)
    monkeypatch.setattr("shutil.disk_usage", lambda _: disk)
    with later(hours=2), pytest.raises(Refused, match="too full for a backup"):
        automatic.make()
    assert list(folder.iterdir()) == [good]
    if spare < 0:
        assert "too full" in open_page(UserFactory(is_operator=True), reverse("account")).text


def test_a_damaged_history_never_pushes_out_a_good_backup(committed, folder, monkeypatch):
    good = automatic.make()
    triggers.remove()
    Entry.objects.filter(seq=3).update(body="\1" * 50)
    monkeypatch.setattr(rotation, "SHARE_OF_THE_DISK", 0)
    with later(hours=2), pytest.raises(Refused, match="is damaged, so every older backup"):
        automatic.make()
    assert backups_in(folder) == [good]
    assert files.checked_label(*folder.glob("*.unsound"))


def test_a_backup_holds_no_session(committed, folder):
    key = client_for(committed.gm).session.session_key
    assert key.encode() not in automatic.make().read_bytes()


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("", (True, "usual")),
        ("OFF", (False, "usual")),
        ("no", (False, "usual")),
        ("/a/B", (True, "B")),
    ],
)
def test_the_setting_is_a_folder_or_off(monkeypatch, value, expected):
    monkeypatch.setenv("VARIABLE", value)
    is_on, path = Environment().switched_folder("VARIABLE", Path("usual"))
    assert (is_on, path.name) == expected


@pytest.mark.parametrize("value", ["s3://bucket/x", "~nobody-at-all/x"])
def test_a_place_that_is_no_folder_is_a_bad_setting(monkeypatch, value):
    monkeypatch.setenv("VARIABLE", value)
    (environment := Environment()).switched_folder("VARIABLE", Path("usual"))
    assert [fault.hint for fault in environment.faults] == ["Write a folder's path, or off."]


def test_the_newest_is_found_without_the_servers_setting(committed, folder, settings):
    made, settings.BACKUPS = automatic.make(), settings.DATA / "backups"
    assert rotation.newest_to_restore().path == made


def test_one_of_several_processes_makes_it_and_the_operator_downloads_it(
    committed, shared_site, folder
):
    operator = UserFactory(is_operator=True)
    assert "first will be made within a minute" in open_page(operator, reverse("account")).text
    with ExitStack() as stack:
        site = stack.enter_context(
            shared_site(FARLEDGE_BACKUPS=str(folder)).serving("--workers", 2)
        )
        stack.enter_context(shared_site(FARLEDGE_BACKUPS=str(folder / "second")).serving())
        wait_for(lambda: Installation.current().backed_up_at)

        def download(who):
            cookies = {"sessionid": client_for(who).cookies["sessionid"].value}
            return httpx.get(
                site.url + reverse("download-backup"), cookies=cookies, timeout=60, **LOOPBACK
            )

        (made,) = folder.rglob("*.sqlite3")
        assert download(operator).content == made.read_bytes()
        assert download(committed.gm).status_code == 403
    assert "The last was made a moment ago" in open_page(operator, reverse("account")).text
    assert "Backups" not in open_page(committed.gm, reverse("account")).text


def test_a_failure_is_shown_until_a_backup_succeeds(committed, shared_site, folder):
    operator = UserFactory(is_operator=True)
    folder.write_text("in the way")
    with shared_site(FARLEDGE_BACKUPS=str(folder)).serving():
        wait_for(lambda: Installation.current().backup_problem)
    for path in ("/", reverse("account")):
        assert f"The automatic backup failed. {folder} is a file" in open_page(operator, path).text
    folder.unlink()
    automatic.make()
    assert "failed" not in open_page(operator, reverse("account")).text


@pytest.mark.process
@pytest.mark.skipif(connection.vendor != "sqlite", reason="It has a database of its own.")
def test_a_database_with_a_damaged_page_gives_no_backup(tmp_path):
    site = Demo(Site(tmp_path / "site")).site
    site.run("backup", good := tmp_path / "tonight.sqlite3")
    before = good.read_bytes()
    zero_a_page(site, "campaign_entry")
    assert "is damaged" in site.run("backup", good, ok=False).stderr
    assert good.read_bytes() == before


def zero_a_page(site, table):
    with closing(sqlite3.connect(path := site.data / "farledge.sqlite3")) as file:
        (page,) = file.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = ?", [table]
        ).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * files.PAGE_BYTES)
        file.write(bytes(files.PAGE_BYTES))
