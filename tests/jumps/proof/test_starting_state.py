"""Where the full checks begin, for campaigns that were stored in format 1."""

import io
import json
import sqlite3
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from decimal import Decimal

import pytest

from campaign.log import visibility
from campaign.sheets.services import reveal_character, update_character
from farledge import archive
from jumps.jump.services import correct_gap
from jumps.obstacles.services import reveal_gap
from jumps.proof.verify import BadEntry, verify
from jumps.rolls.services import reveal_roll
from tests.cast import bot_for, client_for, text_of
from tests.forging import body_of, caught_at, first, forged, last, parsed, second_opinion
from tests.site import ROOT, Site

V1 = ROOT / "tests/data/v1"
OLD = (V1 / "history.jsonl").read_text().splitlines()


@pytest.fixture
def moved(cast):
    with (V1 / "campaign.jsonl").open("rb") as file:
        gm = archive.import_campaign(file, user=cast.stranger)
    ann = gm.campaign.characters.filter(seal=None).earliest("pk")
    return replace(cast, gm=gm, player=gm, ann=ann)


@pytest.mark.parametrize("name", ["history.jsonl", "history-as-player.jsonl"])
def test_a_version_1_file_verifies_and_says_what_was_not_checked(name):
    history = (V1 / name).read_text().splitlines()
    report = verify(history)
    assert (report.checked_from, second_opinion(history)) == (0, None)
    assert "All entries are in format 1" in " ".join(report.lines())


def test_old_entries_get_the_checks_that_their_data_allows():
    entries = parsed(OLD)
    request = next(e for e in entries if e["body"].get("odds") and "roll" not in e["body"])
    request["body"]["odds"]["fell"] = "1/7"
    assert caught_at(forged(entries)) == request["seq"]


def test_an_import_appends_one_start_sealed_where_things_are_hidden(moved):
    moved.roll(gap=3)
    report, entries = moved.verified(), parsed(moved.history(visibility.PLAYERS))
    start = first(entries, "campaign.stated")
    assert report.checked_from == start["seq"] > len(OLD) - 1
    assert f"The full checks begin at entry {start['seq']}." in " ".join(report.lines())
    stated = entries[start["seq"] : start["seq"] + start["body"]["follows"]]
    hidden = moved.campaign.characters.filter(seal__lifted=False).count()
    assert [entry["body"]["kind"] for entry in stated].count("sealed") == hidden > 0
    gaps = [entry["body"].get("gap") for entry in stated if "obstacle" in entry["body"]]
    assert gaps == [None if o.is_hidden else str(o.gap) for o in moved.campaign.obstacles.all()]

    file = io.BytesIO(b"".join(archive.export_campaign(moved.campaign.pk)))
    again = replace(moved, gm=archive.import_campaign(file, user=moved.gm.user))
    assert (len(again.events("campaign.stated")), again.verified().checked_from) == (
        1,
        start["seq"],
    )


def test_what_was_hidden_before_the_start_is_revealed_after_it(moved):
    for creature in moved.campaign.characters.filter(seal__lifted=False):
        reveal_character(moved.gm, character=creature)
    for obstacle in moved.campaign.obstacles.filter(gap_seal__lifted=False):
        reveal_gap(moved.gm, obstacle=obstacle)
    for jump in moved.campaign.jumps.filter(seal__lifted=False):
        reveal_roll(moved.gm, roll=jump)
    report = verify(moved.history(visibility.PLAYERS))
    assert (report.sealed, report.unreplayed) == (0, 0)


def test_a_correction_of_an_old_roll_is_marked_as_the_weaker_thing(moved):
    before = moved.verified().late_corrections
    roll = next(
        event
        for event in moved.events("jump.rolled")
        if event.outcome == "cleared" and event.plan.ledge_margin and not event.has_hidden_gap
    )
    jump = moved.campaign.jumps.get(ref=roll.roll_ref)
    correct_gap(moved.gm, jump=jump, gap=roll.roll.distance + 1, reason="Misread")
    page = text_of(client_for(moved.gm).get(jump.get_absolute_url()))
    assert "Rolled for a correction, unproved" in page
    assert "from before the full checks began" in page
    assert moved.verified().late_corrections == before + 1

    entries = parsed(moved.history())
    entries[-1]["body"]["committed_earlier"] = True
    assert caught_at(forged(entries)) == second_opinion(forged(entries)) == len(entries)


@pytest.mark.parametrize("header", [[], [OLD[0]]], ids=["no header", "a version 1 header"])
@pytest.mark.parametrize("kind", ["campaign.stated", "sheet.stated", "obstacle.stated"])
def test_a_second_starting_state_fails(moved, kind, header):
    entries = parsed(moved.history())
    entries.append(copy := deepcopy(first(entries, kind)))
    copy["body"]["at"] = body_of(entries[-2])["at"]
    with pytest.raises(BadEntry, match="second starting state") as caught:
        verify(history := [*header, *forged(entries)])
    assert caught.value.seq == second_opinion(history) == len(entries)


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        ("sheet.created", "standing"),
        ("sheet.changed", "update"),
        ("obstacle.made", "state"),
        ("jump.requested", "drops"),
        ("jump.corrected", "committed_earlier"),
    ],
)
def test_an_entry_in_the_old_shape_fails_after_the_start(cast, kind, key):
    update_character(cast.gm, character=cast.ann, level=2)
    jump = cast.roll(obstacle=cast.obstacle())
    correct_gap(cast.gm, jump=jump, gap=Decimal(3), reason="Misread")
    entry = last(entries := parsed(cast.history()), kind)
    del entry["body"][key]
    with pytest.raises(BadEntry, match="old shape") as caught:
        verify(history := [OLD[0], *forged(entries)])
    assert caught.value.seq == second_opinion(history) == entry["seq"]


def test_the_start_cannot_move_a_gap(moved):
    stated = first(entries := parsed(moved.history()), "obstacle.stated")
    stated.get("parts", {}).get("gap", {}).get("value", stated["body"])["gap"] = "30"
    assert caught_at(forged(entries)) == stated["seq"]


def test_a_new_campaign_cannot_be_passed_off_as_an_old_one(cast):
    assert (cast.verified().checked_from, json.loads(cast.history()[0])["version"]) == (1, 3)
    entries = parsed(cast.history())
    del entries[0]["body"]["settings"]
    assert caught_at(forged(entries)) == first(entries, "sheet.created")["seq"]


def released_database(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript((V1 / "database.sql").read_text())
    return path


def starts_in(site):
    history = site.run("history", 1).stdout.splitlines()
    assert verify(history, against=OLD).checked_from
    return [entry["body"]["kind"] for entry in parsed(history)].count("campaign.stated")


@pytest.mark.process
def test_migrating_by_hand_appends_the_start_once(tmp_path):
    site = Site(tmp_path / "site")
    file = released_database(site.data / "farledge.sqlite3")
    site.run("migrate")
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("SELECT checked_from FROM campaign_campaign").fetchall() == [
            (len(OLD),)
        ]
    assert starts_in(site) == 1


def test_restoring_a_released_backup_appends_the_start(empty_site, tmp_path):
    with closing(sqlite3.connect(file := released_database(tmp_path / "backup"))) as backup, backup:
        backup.execute("CREATE TABLE farledge_backup AS SELECT ? AS secret_key", ["k" * 50])
    empty_site.run("restore", file)
    assert starts_in(empty_site) == 1


def test_released_obstacles_get_their_places_from_their_jumps(moved):
    bot = bot_for(moved.gm)
    names = {row["id"]: row["name"] for row in bot("characters").json()["items"]}
    boards = [bot(f"obstacles/{row['id']}").json() for row in bot("obstacles").json()["items"]]
    assert {
        (board["name"], names[row["character"]], row["place"])
        for board in boards
        for row in board["board"]
        if row["place"] != "near"
    } == {("Borin's chasm", "Borin", "bottom"), ("The dark", "Ann", "far")}
    assert [(each["name"], each["place"]) for each in boards[1]["gear"]] == [
        ("Borin's pack", "near")
    ]
