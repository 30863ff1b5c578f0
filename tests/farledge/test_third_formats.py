"""What version 2.0.0 stored, in the third formats, opens whole in this version."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from campaign.importing.detect import read_file
from campaign.importing.formats.character_file import write_character
from farledge import archive
from jumps.clock.lookups import clock_of
from jumps.clock.services import take_back
from jumps.proof.verify import verify
from tests.cast import client_for
from tests.farledge.test_formats import V2, header_of
from tests.forging import parsed, second_opinion
from tests.site import ROOT, Site

V3 = ROOT / "tests/data/v3"
HISTORY = (V3 / "history.jsonl").read_text().splitlines()
STORED = header_of((V3 / "campaign.jsonl").read_bytes())


def load(name, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript((V3 / name).read_text())
    return path


@pytest.mark.parametrize("name", ["history.jsonl", "history-as-player.jsonl"])
def test_a_history_passes_both_verifiers(name):
    history = (V3 / name).read_text().splitlines()
    report = verify(history)
    assert (report.entries, report.checked_from) == (len(HISTORY) - 1, 1)
    assert second_opinion(history) is None


def test_a_history_that_was_upgraded_and_restored_passes_both_verifiers():
    history = (V3 / "history-begun-in-format-2.jsonl").read_text().splitlines()
    second = (V2 / "history.jsonl").read_text().splitlines()
    assert verify(history, against=second).entries == len(history) - 1
    assert second_opinion(history) is None


@pytest.mark.process
def test_a_database_keeps_its_history_and_everything_beside_it(tmp_path):
    site = Site(tmp_path / "site")
    load("database.sql", site.data / "farledge.sqlite3")
    assert parsed(site.run("history", 1).stdout.splitlines()) == parsed(HISTORY)
    site.run("export", 1, file := tmp_path / "campaign.jsonl")
    assert STORED.items() <= header_of(file.read_bytes()).items()


@pytest.mark.process
def test_a_backup_restores(tmp_path):
    site = Site(tmp_path / "site")
    site.run("restore", load("backup.sql", tmp_path / "backup.sqlite3"))
    assert verify(site.run("history", 1).stdout.splitlines(), against=HISTORY).checked_from == 1
    site.run("export", 1, file := tmp_path / "campaign.jsonl")
    assert header_of(file.read_bytes())["characters"] == STORED["characters"]


def test_a_campaign_file_imports_and_plays_on(cast):
    with (V3 / "campaign.jsonl").open("rb") as file:
        gm = archive.import_campaign(file, user=cast.stranger)
    again = header_of(b"".join(archive.export_campaign(gm.campaign_id)))
    for part in ("characters", "obstacles", "clock"):
        assert again[part] == STORED[part]

    moved = replace(cast, gm=gm, player=gm, ann=gm.campaign.characters.get(name="Ann"))
    take_back(gm)
    assert clock_of(moved.campaign).time.turn == 0
    moved.roll(kind="climb", obstacle=gm.campaign.obstacles.get(name="The well"))
    assert verify(moved.history(), against=HISTORY).entries > len(HISTORY)
    for page in ("table", "party", "treasure", "experience", "history", "audit", "verify"):
        assert client_for(gm).get(moved.url(page)).status_code == 200


def test_a_character_file_is_read_and_written_back_the_same():
    text = (V3 / "character.json").read_text()
    (found,) = read_file(text.encode()).found
    written = write_character(found.sheet, found.role, found.private_notes)
    assert json.loads(written) == json.loads(text)
