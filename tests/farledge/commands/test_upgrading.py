"""Every way of migrating backs up first, and none migrates under a server."""

import sqlite3

import pytest
from django.db import connection

from tests.demo import Demo
from tests.farledge.backups.test_automatic import backups_in
from tests.farledge.commands.test_commands import sql
from tests.jumps.proof.test_reordering import old_backup
from tests.site import Site

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It has its own database.")


@pytest.mark.parametrize("words", [["migrate"], ["token", "gm"]])
def test_an_upgrade_is_backed_up_first(empty_site, tmp_path, words):
    demo = Demo(empty_site)
    assert "is kept as" in empty_site.run("migrate", "jumps", "0007").stderr
    assert "Upgrading" in empty_site.run(*words).stderr
    _, before_upgrade = backups_in(empty_site.data / "backups")
    with sqlite3.connect(before_upgrade) as file:
        assert "0008_retry" not in str(
            file.execute("SELECT name FROM django_migrations").fetchall()
        )
    receipt = demo.verify().split()[-1].rstrip(".")
    (demo := Demo(Site(tmp_path / "elsewhere"))).site.run("restore", before_upgrade)
    assert "matched" in demo.verify("--receipt", receipt)


@pytest.mark.process
@on_sqlite
def test_an_upgrade_keeps_the_triggers_and_mends_links_and_mail(tmp_path):
    site = Site(tmp_path / "site")
    with sqlite3.connect(path := old_backup(site.data / "farledge.sqlite3")) as file:
        path.chmod(0o644)
        assert "olly is no longer in the campaign, so their 1 public link ended" in (
            site.run("history", 1, "--format", "csv").stdout
        )
        assert len(file.execute("SELECT * FROM jumps_publiclink").fetchall()) == 1
        assert file.execute("SELECT stopped FROM jumps_channel").fetchall() == [(0,)]
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(site, "DELETE FROM campaign_entry")


@pytest.mark.parametrize("is_same_folder", [True, False])
def test_nothing_migrates_while_an_older_version_serves(empty_site, tmp_path, is_same_folder):
    old = Demo(empty_site).site
    url = old.env.get("DATABASE_URL", f"sqlite:///{old.data}/farledge.sqlite3")
    new = old if is_same_folder else Site(tmp_path / "new", DATABASE_URL=url)
    go_back = (
        "from django.db import connection; from django.db.migrations import executor; "
        "executor.MigrationExecutor(connection).migrate([('jumps', '0007_by_post')])"
    )
    with old.serving():
        old.run("shell", "-c", go_back)  # so that the server is, as it were, a version behind
        for words in (["migrate"], ["token", "gm"]):
            assert "Stop it first" in new.run(*words, ok=False).stderr
        new.run("backup", tmp_path / "tonight")
        assert "[ ] 0008" in new.run("showmigrations", "jumps").stdout
        assert "Stop it first" in new.run("restore", tmp_path / "tonight", ok=False).stderr
    assert "Upgrading" in new.run("token", "gm").stderr
