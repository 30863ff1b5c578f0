"""These are constructed from the systems' field names. None is a real export."""

import json

import pytest

from campaign.core.errors import Refused
from campaign.sheets.sheet import NamedRoll
from tests.campaign.importing.reading import assert_reads, read, warnings
from tests.campaign.importing.test_readers import OSE_ACTOR, SW_ACTOR, thing


def actor(base, *items, **fields):
    return json.dumps({**base, "system": base["system"] | fields, "items": list(items)})


@pytest.mark.parametrize(
    ("extra", "fields", "named"),
    [
        ({"_stats": {"systemId": "dnd5e"}}, SW_ACTOR["system"], "fifth edition"),
        ({"flags": {"exportSource": {"system": "knave"}}}, OSE_ACTOR["system"], "“knave”"),
        ({}, {"abilities": {"str": {"value": 16}}, "attributes": {"hp": {}}}, "fifth edition"),
        ({}, {"saves": {"paralysis": {"value": 14}}, "hitPoints": {}}, "Basic Fantasy"),
        ({}, {"abilities": {"str": {"value": 16}}}, "not of one known system"),
    ],
)
def test_another_system_is_refused_by_name(extra, fields, named):
    with pytest.raises(Refused, match=named):
        read(json.dumps({"name": "Ann", "type": "character", "system": fields, **extra}))


def test_the_whole_ose_sheet_comes_in():
    saves = {"death": 8, "wand": 9, "paralysis": 10, "breath": 13, "spell": "12"}
    file = actor(
        OSE_ACTOR,
        thing("Chalice", "item", weight=20, cost=300, treasure=True),
        scores={"cha": {"value": 7}},
        details={"level": 2, "xp": {"value": 2100}, "alignment": "Lawful"},
        hp={"value": 3, "max": 9},
        ac={"value": 0},
        saves={name: {"value": target} for name, target in saves.items()},
        thac0={"value": 19},
    )
    assert_reads(file, {"charisma": 7, "xp": 2100, "hp": 3, "max_hp": 9, "ac": None, "save": 10})
    reading = read(file)
    assert reading.found[0].sheet.rolls[4] == NamedRoll("Save vs spells", "d20>=12")
    assert reading.found[0].sheet.items[0].value == 300
    assert reading.ignored == ["“Tam”: the keys “thac0”."]


def test_ose_armor_is_worn_though_only_something_else_is_equipped():
    symbol = thing("Holy symbol", "item", weight=10, equipped=True)
    file = actor(OSE_ACTOR, symbol, thing("Plate", "armor", type="heavy", weight=500))
    assert_reads(file, {"armor": "plate"})
    assert "“Plate” is worn" in warnings(file)


def test_ose_gear_that_is_partly_weighed_is_brought_up_to_the_flat_weight():
    assert_reads(
        actor(OSE_ACTOR, thing("Rope", "item"), thing("Pole", "item", weight=30)), {"load": 8}
    )


def test_an_ose_move_that_was_set_by_hand_is_not_slowed_twice():
    assert_reads(actor(OSE_ACTOR, config={"movementAuto": False}), {"move": 12})


def test_swords_and_wizardry_figures_may_be_text():
    arrows = thing("Arrows", "item", weight=1, quantity=20)
    fields = {"level": {"value": "3/4"}, "treasure": {"gp": "37.55"}, "carryWeight": {"value": 60}}
    file = actor(SW_ACTOR, arrows, ac={"value": 4}, xp={"value": 5000}, **fields)
    assert_reads(file, {"level": 4, "ac": 4, "xp": 5000, "load": 5.7})
    assert all(part in warnings(file) for part in ("5 sp and 5 cp", "“60”", "show 20 lb"))


def test_a_ring_of_protection_is_not_ring_mail():
    ring = thing("Ring of Protection +2", "armor", effectOnAC=2)
    assert_reads(actor(SW_ACTOR, ring), {"armor": None})


def test_a_monster_has_no_hit_points_until_they_are_rolled_and_no_experience():
    file = actor({**SW_ACTOR, "type": "npc"}, hp={"value": 0, "max": 0}, xp={"value": 15})
    assert_reads(file, {"hp": None, "max_hp": None, "xp": None, "move": 9})
