"""Small files in the shapes that people keep and post."""

import re

import pytest

from tests.campaign.importing.reading import assert_reads, read, warnings
from tests.site import ROOT

FILES = ROOT / "tests" / "data" / "files"
MAUD = {"name": "Maud Tallow", "level": 2, "strength": 16, "dexterity": 8, "armor": "mail"}
RIGHT = {
    "as-kept/chain-and-ring.csv": [{"load": 12.1, "armor": None}],
    "as-kept/bold-total.md": [{"load": 30}],
    "as-kept/subtotals.csv": [{"load": 35}],
    "as-kept/text-after-table.md": [{"load": 20}],
    "as-kept/equipment-list.csv": [{"load": 21}],
    "as-kept/gear-by-owner.csv": [{"name": "Ysolde", "load": 40}, {"name": "Corwin", "load": 50}],
    "as-kept/breastplate.csv": [{"armor": "mail", "load": 60}],
    "as-kept/scores-with-modifiers.csv": [{"strength": 16, "dexterity": 13}],
    "as-kept/level-in-class.csv": [{"character_class": "Thief", "level": 7}],
    "as-kept/monsters.csv": [{"role": "creature", "move": 18}],
    "as-kept/forum-post.txt": [
        {"name": "Ysolde", "ancestry": "Half-elf", "character_class": "Cleric", "level": 2}
        | {"strength": 13, "dexterity": 15, "armor": "mail", "load": 45 + 10 + 8 * 2.5}
    ],
    "as-kept/free-text-role.json": [{"strength": 17, "role": "adventurer"}],
    "as-kept/foreign.json": [{"strength": 17, "load": 90}],
    "as-kept/ose-bag-of-holding.json": [{"load": 0}],
    "as-kept/ose-gear-without-weights.json": [{"load": 83, "armor": "plate"}],
    "as-posted/boxed-sheet.txt": [MAUD | {"load": 60, "ac": 6}],
    "as-posted/colored-labels.txt": [MAUD | {"name": "Maud Tallow of the Fens", "load": 62}],
    "as-posted/equipment-pack.md": [{"load": 78, "armor": "mail"}],
    "as-posted/filled-in-template.txt": [MAUD | {"load": 54, "xp": 2300}],
    "as-posted/front-matter.md": [MAUD | {"load": 60, "max_hp": 9}],
    "as-posted/generator.json": [MAUD | {"load": 44.9}],
    "as-posted/keys-and-property.txt": [MAUD | {"load": 64, "save": 14}],
    "as-posted/numbered-pregens.txt": [
        {"name": "Maud Tallow", "strength": 16, "save": 14},
        {"name": "Wat Reed", "ancestry": "Halfling", "dexterity": 17},
    ],
    "as-posted/session-report.md": [{"level": 2}, {"character_class": "Dwarf", "level": 3}],
    "as-posted/wiki-bullets.txt": [MAUD | {"load": 84.5, "xp": 2300}],
}


@pytest.mark.parametrize("name", [f"{p.parent.name}/{p.name}" for p in sorted(FILES.glob("*/*"))])
def test_a_sample_gives_its_right_result(name):
    assert_reads((FILES / name).read_bytes(), *RIGHT[name])


def test_what_a_sample_leaves_in_doubt_is_said():
    assert "flat 8 lb" in warnings((FILES / "as-kept/ose-gear-without-weights.json").read_bytes())
    reading = read((FILES / "as-kept/free-text-role.json").read_bytes())
    assert reading.ignored == ["The character: the role “Scout”."]


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
@pytest.mark.parametrize("name", RIGHT)
def test_a_no_break_space_is_a_space(name, space):
    # Between the parts of a JSON document, only a plain space is valid.
    between = r"(?<=\w) (?=\w)" if name.endswith(".json") else " "
    assert_reads(re.sub(between, space, (FILES / name).read_text("utf-8")), *RIGHT[name])


def test_a_space_may_be_written_as_an_entity():
    assert_reads("Maud, fighter&nbsp;2\nSTR&nbsp;16, DEX&nbsp;8", {"level": 2, "strength": 16})
