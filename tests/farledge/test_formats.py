"""What was stored in the second formats opens, whole, in this version."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from campaign.importing.detect import read_file
from campaign.importing.formats.character_file import write_character
from farledge import archive
from jumps.proof.verify import verify
from jumps.rules.rulefile import read_rule, write_rule
from tests.cast import client_for
from tests.forging import parsed, second_opinion
from tests.site import ROOT, Site

V2 = ROOT / "tests/data/v2"
HISTORY = (V2 / "history.jsonl").read_text().splitlines()


def header_of(campaign_file):
    return json.loads(campaign_file.splitlines()[0])


STORED = header_of((V2 / "campaign.jsonl").read_bytes())


@pytest.mark.parametrize("name", ["history.jsonl", "history-as-player.jsonl"])
def test_a_history_passes_both_verifiers(name):
    history = (V2 / name).read_text().splitlines()
    report = verify(history)
    assert (report.entries, report.checked_from) == (len(HISTORY) - 1, 1)
    assert second_opinion(history) is None


def test_a_history_that_began_in_the_first_format_passes_both_verifiers():
    history = (V2 / "history-begun-in-format-1.jsonl").read_text().splitlines()
    first = (ROOT / "tests/data/v1/history.jsonl").read_text().splitlines()
    assert verify(history, against=first).checked_from >= len(first)
    assert second_opinion(history) is None


@pytest.mark.process
def test_a_database_keeps_its_history_and_everything_beside_it(tmp_path):
    site = Site(tmp_path / "site")
    with closing(sqlite3.connect(site.data / "farledge.sqlite3")) as database:
        database.executescript((V2 / "database.sql").read_text())
    *kept, added = parsed(site.run("history", 1).stdout.splitlines())
    assert (kept, added["body"]["kind"]) == (parsed(HISTORY), "creatures.withheld")
    site.run("export", 1, file := tmp_path / "campaign.jsonl")
    upgraded = STORED | {"version": 3, "entries": STORED["entries"] + 1}
    assert upgraded.items() <= header_of(file.read_bytes()).items()


@pytest.mark.process
def test_a_stored_height_is_still_a_height(tmp_path):
    site = Site(tmp_path / "site")
    with closing(sqlite3.connect(site.data / "farledge.sqlite3")) as database:
        database.executescript((V2 / "database.sql").read_text())
        database.executescript("UPDATE jumps_obstacle SET is_height = 1 WHERE draft")
    site.run("export", 1, file := tmp_path / "campaign.jsonl")
    obstacles = header_of(file.read_bytes())["obstacles"]
    assert [each["name"] for each in obstacles if each["is_height"]] == ["A draft"]


def test_a_campaign_file_imports_and_plays_on(cast):
    with (V2 / "campaign.jsonl").open("rb") as file:
        gm = archive.import_campaign(file, user=cast.stranger)
    ysolde = gm.campaign.characters.get(name="Ysolde")
    again = header_of(b"".join(archive.export_campaign(gm.campaign_id)))
    assert (again["characters"], again["obstacles"]) == (STORED["characters"], STORED["obstacles"])
    assert ysolde.private_notes == "Works for the guild."

    moved = replace(cast, gm=gm, player=gm, ann=ysolde)
    moved.roll(gap=3)
    assert verify(moved.history(), against=HISTORY).entries > len(HISTORY)
    for page in ("table", "party", "history", "nights", "audit", "verify"):
        assert client_for(gm).get(moved.url(page)).status_code == 200


def test_a_character_file_is_read_and_written_back_the_same():
    text = (V2 / "character.json").read_text()
    (found,) = read_file(text.encode()).found
    written = write_character(found.sheet, found.role, found.private_notes)
    assert json.loads(written) == json.loads(text)


def test_a_rule_is_read_and_written_back_the_same():
    text = (V2 / "rule.toml").read_text()
    assert write_rule(read_rule(text)) == text
