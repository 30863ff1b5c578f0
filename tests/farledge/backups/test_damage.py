"""A database that is damaged, empty or missing stops every command, and a restore mends it."""

import os
import re
import shlex
import shutil
import signal
import subprocess

import psycopg
import pytest
from django.db import connection

from tests.demo import Demo
from tests.farledge.backups.test_automatic import backups_in, zero_a_page
from tests.jumps.proof.test_reordering import old_backup
from tests.site import ROOT, Site, wait_for

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It has its own database.")


def file_of(site):
    return site.data / "farledge.sqlite3"


def cut_in_half(site):
    os.truncate(file_of(site), file_of(site).stat().st_size // 2)


DAMAGE = {
    "cut in half": cut_in_half,
    "a page zeroed": lambda site: zero_a_page(site, "campaign_user"),
    "no database": lambda site: file_of(site).write_text("hello" * 1000),
    "empty": lambda site: os.truncate(file_of(site), 0),
    "missing": lambda site: file_of(site).unlink(),
}


@pytest.mark.process
@on_sqlite
def test_killed_cut_in_half_and_restored_as_the_message_says(tmp_path):
    """CI runs this on the installed package too."""
    demo = Demo(site := Site(tmp_path / "my site", FARLEDGE_BACKUPS=""))
    with site.serving():
        wait_for(lambda: backups_in(site.data / "backups"))
        assert demo.jump(demo.gm, hero := demo.characters()[0]) == 200
        site.stop(signal.SIGKILL)
    cut_in_half(site)
    said = site.run("serve", "--port", site.port, ok=False).stderr
    command = shlex.split(said.rpartition(": ")[2])
    where = ROOT if f"run this in {ROOT}:" in said else tmp_path
    subprocess.run(
        command, env=site.env | {"FARLEDGE_DATA": str(tmp_path / "usual")}, cwd=where, check=True
    )
    demo.acknowledged.clear()  # that roll came after the backup
    with site.serving():
        assert demo.jump(demo.gm, hero) == 200
        demo.check_nothing_lost()
    assert "was restored" in demo.verify()


@pytest.mark.process
@on_sqlite
@pytest.mark.parametrize("damage", DAMAGE)
def test_the_damaged_file_is_set_aside_and_the_backup_restored(tmp_path, damage):
    demo = Demo(site := Site(tmp_path / "site"))
    (site.data / "backups").mkdir()
    site.run("backup", good := site.data / "backups/good.sqlite3")
    DAMAGE[damage](site)
    damaged = [path.read_bytes() for path in site.data.glob("farledge.sqlite3")]
    assert site.run("serve", "--port", site.port, ok=False).stderr.endswith(f"restore {good}\n")
    said = site.run("restore", good).stderr
    assert [path.read_bytes() for path in site.data.glob("*.damaged-*[0-9]")] == damaged
    assert "The old database could not be read, so these work again" in said
    assert all(words in said for words in ("the passwords of gm and player", "the seats of gm"))
    assert (backups_in(site.data / "backups"), file_of(site).stat().st_mode & 0o077) == ([good], 0)
    assert "was restored" in demo.verify()


@pytest.mark.process
@on_sqlite
def test_what_a_damaged_database_can_still_tell_stays_revoked(tmp_path):
    site = Demo(Site(tmp_path / "site")).site
    site.run("backup", good := tmp_path / "good")
    site.run("shell", "-c", "ApiToken.objects.all().delete()")
    zero_a_page(site, "campaign_item")
    said = site.run("restore", good).stderr
    assert "stay so:\n  - the API token “Made from the terminal” of gm" in said
    assert "work again" not in said


@pytest.mark.process
@on_sqlite
def test_a_file_that_is_no_backup_leaves_a_damaged_database_alone(tmp_path):
    cut_in_half(site := Demo(Site(tmp_path / "site")).site)
    before = file_of(site).read_bytes()
    assert "not a whole Farledge backup" in site.run("restore", file_of(site), ok=False).stderr
    assert file_of(site).read_bytes() == before


@pytest.mark.process
@on_sqlite
def test_every_command_stops_at_an_empty_database_where_there_was_a_site(tmp_path):
    os.truncate(file_of(site := Demo(Site(tmp_path / "site")).site), 0)
    for words in ("demo", "token gm", "backup x", "migrate", "showmigrations", "shell -c 1"):
        said = site.run(*words.split(), ok=False).stderr
        assert ("is empty. There is no backup" in said, said.count("\n")) == (True, 1)
    assert file_of(site).stat().st_size == 0
    for path in (file_of(site), site.data / "farledge-sqlite.in-use"):
        assert path.name in said
        path.unlink()
    site.run("demo")


@pytest.mark.process
@on_sqlite
def test_an_older_sites_emptied_database_is_noticed_but_a_new_empty_file_is_not(tmp_path):
    old, new = Site(tmp_path / "old"), Site(tmp_path / "new")
    (old.data / "secret_key").write_text("key")
    os.truncate(old_backup(file_of(old)), 0)
    assert "is empty" in old.run("demo", ok=False).stderr
    file_of(new).touch()
    new.run("demo")


@pytest.mark.process
@on_sqlite
def test_pages_say_that_a_database_was_damaged_under_them(tmp_path):
    demo = Demo(site := Site(tmp_path / "site"))
    with site.serving():
        zero_a_page(site, "campaign_character")
        assert demo.gm.get("/campaigns/1/characters").status_code == 503


@pytest.mark.process
@on_sqlite
def test_nothing_is_acknowledged_once_the_file_is_deleted_under_the_server(tmp_path):
    demo = Demo(site := Site(tmp_path / "site"))
    with site.serving():
        assert demo.jump(demo.gm, hero := demo.characters()[0]) == 200
        copy = shutil.copy(file_of(site), tmp_path)
        file_of(site).unlink()
        assert (demo.jump(demo.gm, hero), site.is_ready(), file_of(site).exists()) == (
            503,
            False,
            False,
        )
        shutil.copy(copy, site.data)
        assert demo.jump(demo.gm, hero) == 503


@pytest.mark.process
@on_sqlite
def test_a_roll_soon_reaches_the_main_file_and_so_outlasts_the_journal(tmp_path):
    demo = Demo(site := Site(tmp_path / "site"))
    with site.serving():
        assert demo.jump(demo.gm, demo.characters()[0]) == 200
        (secret,) = re.findall(r'"secret":"(\w+)"', site.run("history", 1).stdout.splitlines()[-1])
        wait_for(lambda: f'"secret":"{secret}"'.encode() in file_of(site).read_bytes())


@pytest.mark.process
@on_sqlite
@pytest.mark.parametrize("name", ["farledge.sqlite3", "farledge.sqlite3-wal", "secret_key"])
def test_no_command_writes_over_the_installations_own_files(tmp_path, name):
    site = Demo(Site(tmp_path / "site")).site
    for words in (["backup"], ["export", 1]):
        assert "is in use by this installation" in site.run(*words, name, ok=False).stderr


def test_an_emptied_postgresql_database_stops_commands_and_is_restored(postgres, tmp_path):
    demo = Demo(site := Site(tmp_path / "site", DATABASE_URL=postgres.url))
    site.run("backup", good := tmp_path / "good")
    with psycopg.connect(postgres.url) as admin:
        admin.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    assert "is empty" in site.run("demo", ok=False).stderr
    site.run("restore", good)
    assert "was restored" in demo.verify()
