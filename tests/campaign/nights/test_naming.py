"""Starting a night and renaming one are different actions."""

import csv
import io
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from campaign.nights.services import rename_night, start_night
from farledge import archive
from farledge.history import views
from tests.cast import client_for, text_of
from tests.clock import at
from tests.forging import caught_at, forged, last, parsed
from tests.pages import open_page


def listed(cast, who=None, query=""):
    page = open_page(who or cast.player, cast.url("nights") + query)
    return [name.text for name in page.soup.select("#nights .name")]


def rename(cast, seq, name):
    return open_page(cast.gm, cast.url("rename-night", seq)).press("Save", name=name)


def rolls_in(cast, name):
    found = client_for(cast.player).get(cast.url("history"), {"label": name, "topic": "roll"})
    return [entry.seq for entry in found.context["entries"]]


def test_a_night_whose_name_is_corrected_is_one_night_under_its_new_name(cast):
    open_page(cast.gm, cast.url("start-night")).press("Start it", name="Sesion 3")
    early = cast.roll(gap=1)
    rename(cast, cast.campaign.revision, "Session 3")
    late = cast.roll(gap=2)
    assert listed(cast)[:-1] == ["Session 3"]
    history = open_page(cast.player, cast.url("history"))
    assert [heading.text for heading in history.soup.select("#entries h2")][:-1] == ["Session 3"]
    assert "gwen renamed the game night “Sesion 3” to “Session 3”." in history.text
    assert "· Session 3" in open_page(cast.player, early.get_absolute_url()).text
    assert open_page(cast.player, cast.url("night", early.entry.seq)).text.count("jump at 2 ft")
    # A link that was posted before the change still works.
    both = [late.entry.seq, early.entry.seq]
    assert (rolls_in(cast, "Session 3"), rolls_in(cast, "Sesion 3")) == (both, both)
    rows = csv.DictReader(
        text_of(client_for(cast.player).get(cast.url("history-csv"))).splitlines()
    )
    assert {row["label"] for row in rows} == {"", "Session 3"}
    assert cast.verified()


def test_an_earlier_night_is_renamed_apart_from_its_namesake_and_survives_an_export(cast):
    seqs = []
    for name in ("Town", "Caves", "Town"):
        start_night(cast.gm, name=name)
        seqs.append(cast.roll().entry.seq)
    assert rolls_in(cast, "Town") == [seqs[2], seqs[0]]
    rename(cast, seqs[0], "Market day")
    assert (rolls_in(cast, "Town"), rolls_in(cast, "Nowhere")) == ([seqs[2]], [])
    file = io.BytesIO(b"".join(archive.export_campaign(cast.gm.campaign_id)))
    gm = archive.import_campaign(file, user=cast.stranger)
    moved = replace(cast, gm=gm, player=gm)
    assert (listed(moved)[:3], moved.campaign.label) == (["Town", "Caves", "Market day"], "Town")


def test_a_day_that_was_played_with_no_name_can_be_given_one(cast):
    seqs = []
    for day in (4, 5, 6):
        with at(datetime(2100, 3, day, 20, tzinfo=UTC)):
            seqs.append(cast.roll().entry.seq)
    with at(datetime(2100, 3, 6, 22, tzinfo=UTC)):
        entries = cast.campaign.entries
        rename_night(cast.gm, entry=entries.get(seq=seqs[0]), name="First")
        assert cast.campaign.label == ""
        rename_night(cast.gm, entry=entries.get(seq=seqs[2]), name="Third")
    assert (listed(cast)[:3], cast.campaign.label) == (
        ["Third", "Friday, March 5, 2100", "First"],
        "Third",
    )
    assert (rolls_in(cast, "First"), cast.verified().replayed) == ([seqs[0]], 3)


def test_two_gms_who_start_a_night_start_one_and_the_second_keeps_what_they_typed(cast):
    stale = open_page(cast.gm, cast.url("start-night"))
    start_night(cast.gm, name="Theirs")
    refused = stale.press("Start it", name="Mine")
    assert "gwen started the game night “Theirs”" in refused.text
    assert (refused.form("Start it").values["name"], cast.campaign.label) == ("Mine", "Theirs")
    assert "“Theirs” is already under way." in refused.press("Start it", name="Theirs").text


def test_the_list_has_pages_and_tells_a_player_nothing_of_a_sealed_day(cast, monkeypatch):
    monkeypatch.setattr(views, "NIGHTS_A_PAGE", 2)
    for day, is_secret in ((4, False), (5, True), (6, False)):
        with at(datetime(2100, 3, day, 20, tzinfo=UTC)):
            cast.throw(dice="d6", by=cast.gm, secret=is_secret)
    assert listed(cast) == ["Saturday, March 6, 2100", "Thursday, March 4, 2100"]
    older = open_page(cast.gm, cast.url("nights")).soup.find("a", string="Older")["href"]
    assert listed(cast, cast.gm, older)[0] == "Thursday, March 4, 2100"


@pytest.mark.parametrize("forgery", [{"was": "Other"}, {"night": 99}, {"night": 1}, {"until": 8}])
def test_a_renaming_that_misstates_its_night_does_not_verify(cast, forgery):
    start_night(cast.gm, name="One")
    cast.roll()
    rename(cast, cast.campaign.revision, "Two")
    entries = parsed(cast.history())
    last(entries, "campaign.relabeled")["body"].update(forgery)
    assert caught_at(forged(entries)) == cast.campaign.revision
