"""An honest history verifies, whatever order a file leaves a sheet's items in."""

import io
import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.core.errors import Refused
from campaign.gear import catalog
from campaign.gear.services import add_item, update_item
from campaign.importing.services import CharacterImport, import_characters
from campaign.log.replay import DiskDict, Replay
from campaign.sheets import events as sheet_events
from campaign.sheets.item_diffs import difference, rearranged
from campaign.sheets.services import create_character
from campaign.sheets.sheet import SheetItem
from farledge import archive
from jumps.proof.verify import replay_all
from tests.cast import fresh
from tests.factories import item
from tests.farledge.pages.test_importing import preview, save
from tests.forging import caught_at, forged, last, parsed
from tests.pages import everything_stored
from tests.playing import Game
from tests.site import ROOT, Site

# Written by the release whose imports did not record a new order. It could verify neither.
HIT = ROOT / "tests/data/v2-reordered"


def old_backup(path):
    with closing(sqlite3.connect(path)) as file:
        file.executescript((HIT / "backup.sql").read_text())
    return path


def characters_in(file):
    return json.loads(file.splitlines()[0])["characters"]


def rebuilt_and_stored(campaign, history):
    with closing(DiskDict()) as stored:
        replay_all(replay := Replay(stored), history)
    rows = (each for each in campaign.characters.all() if not each.is_draft)
    return replay.campaign.characters, {each.ref: each.state() for each in rows}


def test_an_update_that_reorders_the_items_verifies_and_imports(cast):
    tam = cast.add("Tam")
    tent = add_item(cast.player, character=tam, item=item("Tent", 20))
    mail = replace(catalog.recognize("chain mail"), worn=True)
    add_item(cast.player, character=tam, item=mail)
    update_item(cast.player, character=tam, ref=tent.ref, dropped=True)
    save(cast, cast.gm, preview(cast, cast.gm, b"Name,Strength,Load\nTam,14,60"))
    assert fresh(tam).inventory()[-1].name == "Tent"
    cast.roll(fresh(tam))
    assert cast.verified().replayed == 1
    rebuilt, stored = rebuilt_and_stored(cast.campaign, cast.history())
    assert rebuilt == stored
    file = io.BytesIO(b"".join(archive.export_campaign(cast.gm.campaign_id)))
    assert archive.import_campaign(file, user=cast.stranger).campaign.characters.count() == 2


def test_a_campaign_file_that_was_hit_imports_whole_and_plays_on(cast):
    file = (HIT / "campaign.jsonl").read_bytes()
    gm = archive.import_campaign(io.BytesIO(file), user=cast.gm.user)
    assert characters_in(b"".join(archive.export_campaign(gm.campaign_id))) == characters_in(file)
    Game(gm.campaign_id, seed=1).play(60)
    assert replace(cast, gm=gm).verified().replayed > 3


@pytest.mark.process
def test_a_database_that_was_hit_verifies_exports_and_imports(tmp_path):
    site = Site(tmp_path / "site")
    old_backup(site.data / "farledge.sqlite3")
    site.run("export", 1, file := tmp_path / "campaign.jsonl")
    for number in (1, site.run("import", file).stdout.strip()):
        (history := tmp_path / "history.jsonl").write_text(site.run("history", number).stdout)
        assert "3 rolls replayed" in site.run("verify", history).stdout


def test_an_item_cannot_be_moved_to_another_container_under_cover_of_that(cast):
    cast.roll(cast.add("Bo", item("Pack", 2, item("Idol", 9)), item("Sack", 1, item("Rope", 7))))
    roll = last(entries := parsed(cast.history()), "jump.rolled")
    pack, sack = roll["body"]["sheet"]["items"]
    pack["contents"], sack["contents"] = sack["contents"], pack["contents"]
    assert caught_at(forged(entries)) == roll["seq"]


@st.composite
def inventories(draw):
    """Some of the same eight things, in any order and any containers."""
    refs, held = draw(st.lists(st.sampled_from("abcdefgh"), unique=True)), {"": []}
    for ref in refs:
        held[draw(st.sampled_from(list(held)))].append(ref)
        held[ref] = []

    def contents(ref):
        count = st.integers(1, 2)
        return tuple(
            SheetItem("X", quantity=draw(count), contents=contents(r), ref=r) for r in held[ref]
        )

    return contents("")


@given(inventories(), inventories())
def test_a_difference_makes_one_inventory_into_the_other(before, after):
    assert rearranged(before, *difference(before, after)) == after


@pytest.mark.parametrize("seed", range(3, 6))
def test_random_play_rebuilds_each_sheet_exactly_and_is_never_stopped(seeded, cast, caplog, seed):
    game = Game.start(seed).play(140)
    played = replace(cast, gm=game.gm)
    while not any("from a file" in sentence for sentence in played.sentences()):
        game.play(20)
    rebuilt, stored = rebuilt_and_stored(game.campaign, played.history())
    assert (rebuilt, caplog.messages) == (stored, [])


@pytest.mark.parametrize("how", ["edit", "import", "create"])
def test_a_change_that_would_be_recorded_wrongly_is_not_made(cast, monkeypatch, how):
    bo, before = cast.add("Bo", item("Rope", 7), item("Idol", 9)), everything_stored()
    monkeypatch.setattr(sheet_events, "difference", lambda *_: ([], []))
    monkeypatch.setattr(sheet_events, "with_refs", lambda items, refs: items[::-1])
    reordered = CharacterImport(bo.sheet(bo.inventory()[::-1]), updates=bo)
    change = {
        "edit": lambda: add_item(cast.player, character=bo, item=item("Tent", 20)),
        "import": lambda: import_characters(cast.player, arrivals=[reordered]),
        "create": lambda: create_character(cast.gm, sheet=reordered.sheet),
    }
    with pytest.raises(Refused, match="could not record that change exactly"):
        change[how]()
    assert everything_stored() == before
