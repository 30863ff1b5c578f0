"""Correcting a table in the code must not spoil the rolls that were made with the old one."""

import json
from dataclasses import asdict, replace
from decimal import Decimal
from hashlib import sha256
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from pydantic import TypeAdapter

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused
from campaign.sheets.load import ARMOR_ORDER, Carrying, Jumper
from campaign.sheets.rule_tables import VERSION_1, VERSION_2, VERSION_3, VERSIONS
from campaign.sheets.sheet import Sheet
from jumps.jump.services import correct_gap
from jumps.proof.verify import BadEntry, verify
from jumps.rolls.services import confirm_roll
from jumps.rules import ruleset
from jumps.rules.limits import LONGEST_JUMP
from jumps.rules.plan import Terms
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from tests.factories import item
from tests.site import ROOT

# Each with a rule under which it bears on the jump.
CORRECTIONS = {
    "saves": ("strength", {**VERSION_2.saves, "fighter": (13, 4)}),
    "classes": ("strength", {**VERSION_2.classes, "fighter": "thief"}),
    "ancestries": ("strength", {**VERSION_2.ancestries, "duergar": "dwarf"}),
    "blank_score": ("strength", 14),
    "flat_gear": ("strength", Decimal(20)),
    "load_limits": ("movement", {**VERSION_2.load_limits, "sw": (30, 100, 150, 300)}),
    "carry_modifiers": ("movement", {1: -40}),
}


@pytest.fixture(params=CORRECTIONS)
def correction(request, cast):
    rule, table = CORRECTIONS[request.param]
    if rule != "strength":
        save_rule(cast.gm, rule=preset(rule))
    change_settings(cast.gm, flat_gear=True)
    return {request.param: table}


@pytest.fixture
def laden(cast):
    return cast.add(
        "Dur",
        item("Rope", 5),
        item("Idol", 50, kind="treasure"),
        ancestry="Duergar",
        dexterity=None,
    )


def test_old_rolls_replay_once_a_table_is_corrected(cast, laden, correction, monkeypatch):
    old = cast.roll(laden)
    monkeypatch.setitem(VERSIONS, 4, replace(VERSION_3, version=4, **correction))
    cast.roll(laden)
    correct_gap(cast.gm, jump=old, gap=Decimal(11), reason="Misread")
    before, after = cast.events("jump.rolled")
    assert (before.tables, after.tables, cast.events()[-1].tables) == (3, 4, 3)
    assert (before.plan, before.load) != (after.plan, after.load)
    assert cast.verified().replayed == 3
    assert verify((ROOT / "tests/data/v1/history.jsonl").read_text().splitlines()).replayed == 6


def test_the_same_change_made_in_place_would_spoil_them(cast, laden, correction, monkeypatch):
    cast.roll(laden)
    monkeypatch.setitem(VERSIONS, 3, replace(VERSION_3, **correction))
    with pytest.raises(BadEntry, match="do not follow from its sheet"):
        cast.verified()


def test_a_roll_cannot_go_back_to_older_tables_or_name_unknown_ones(cast, monkeypatch):
    with monkeypatch.context() as upgraded:
        upgraded.setitem(VERSIONS, 4, fourth := replace(VERSION_3, version=4))
        cast.roll()
    with pytest.raises(BadEntry, match="newer version of Farledge"):
        cast.verified()
    cast.roll()
    monkeypatch.setitem(VERSIONS, 4, fourth)
    with pytest.raises(BadEntry, match="older tables"):
        cast.verified()


def test_released_tables_are_never_edited():
    filled = {name: table for name, table in asdict(VERSION_1).items() if table}
    assert filled.pop("notation") == VERSION_2.notation == 1
    assert filled.pop("runs_at_move_0") is VERSION_2.runs_at_move_0 is True
    assert sha256(repr(filled).encode()).hexdigest()[:16] == "325001dcca7c6db9"


def test_a_roll_from_before_race_as_class_replays_without_it(cast, monkeypatch):
    dwarf = cast.add("Dur", item("Gear", 40), ancestry="", character_class="Dwarf")
    with monkeypatch.context() as earlier:
        earlier.delitem(VERSIONS, 2)
        earlier.delitem(VERSIONS, 3)
        cast.roll(dwarf)
    cast.roll(dwarf)
    assert [str(e.odds.cleared) for e in cast.events("jump.rolled")] == ["15/16", "5/8"]
    assert cast.verified().replayed == 2


def test_a_request_that_waited_through_that_upgrade_is_shown_to_the_gm_again(cast):
    dwarfs, anns = cast.ask(cast.add("Dur", ancestry="", character_class="DWARF")), cast.ask()
    migration = import_module("campaign.migrations.0005_sheets_and_treasure")
    migration.mark_changed_odds(apps, SimpleNamespace(connection=connection))
    assert confirm_roll(cast.gm, roll=anns).status == "rolled"
    with pytest.raises(Refused, match="Check the new odds"):
        confirm_roll(cast.gm, roll=dwarfs)


def test_the_first_tables_do_not_know_ose():
    with pytest.raises(Refused, match="do not have that way of counting load"):
        Jumper.of(Sheet("Ann"), Carrying("ose"), VERSION_1)


def test_what_a_record_leaves_out_keeps_its_meaning():
    """Sheets and rules are recorded without their defaults, so replay takes those from the code."""
    now = {}
    for shape in (Sheet, Carrying, Terms, ruleset.RuleSet):
        schema = TypeAdapter(shape).json_schema()
        for part in (schema, *schema.get("$defs", {}).values()):
            for name, field in part.get("properties", {}).items():
                if "default" in field:
                    now[f"{part['title']}.{name}"] = field["default"]
    released = json.loads((ROOT / "tests/data/defaults.json").read_text())
    assert {name: now[name] for name in released} == released
    assert (LONGEST_JUMP >= 1000, ARMOR_ORDER) == (True, (None, "light", "mail", "plate"))
