"""Named rolls: the usual ones, editing them, and those from the first notation."""

import io
import json

import pytest

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused
from campaign.core.locking import locked
from campaign.importing.detect import read_file
from campaign.importing.formats.character_file import write_character
from campaign.importing.merging import LastImported
from campaign.importing.services import last_imported
from campaign.log.services import record
from campaign.models import Campaign, LastImport
from campaign.sheets.events import RollsRespelled
from campaign.sheets.named_rolls import parse_named_rolls
from campaign.sheets.rule_tables import VERSIONS
from campaign.sheets.services import give_usual_rolls, update_character
from campaign.sheets.sheet import NamedRoll, Sheet
from campaign.sheets.usual_rolls import usual_rolls
from farledge import archive
from farledge.archive import writing
from farledge.managing.old_sheets import upgrade_all_sheets
from jumps.dice.services import RollUpAsk, roll_up_character
from tests.cast import fresh
from tests.pages import open_page


def dice_of(rolls):
    return {roll.name: roll.dice for roll in rolls}


def usual(game="ose", **fields):
    return dice_of(usual_rolls(Sheet("Ann", **fields), game))


@pytest.mark.parametrize("typed", ["Climb sheer surfaces 89%", "Climb sheer surfaces: 89 %"])
def test_a_percentage_is_a_chance_on_percentile_dice(typed):
    assert dice_of(parse_named_rolls(typed)) == {"Climb sheer surfaces": "d%<=89"}


def test_five_saves_may_be_a_name():
    assert dice_of(parse_named_rolls("Save D12 W13 P14: d20")) == {"Save D12 W13 P14": "d20"}


def test_shorthand_that_would_be_misread_is_refused_all_at_once():
    with pytest.raises(Refused) as refusal:
        parse_named_rolls("Saves: D13 W14 P13 B16 S15\nShort sword +0, 1d6\nHear noise 1-3")
    for advice in ("is five saves", "no dice come before the comma", "Hear noise: 3 in 6"):
        assert advice in str(refusal.value)


def test_a_sheet_typed_from_paper_starts_with_its_usual_rolls(cast):
    change_settings(cast.gm, encumbrance="ose")
    paper = {"character_class": "Thief", "dexterity": "16 (+2)", "ac": "5 [14]", "hp": "3/4"}
    open_page(cast.player, cast.url("new-character")).press("Add character", name="Nix", **paper)
    nix = cast.campaign.characters.get(name="Nix")
    assert (nix.dexterity, nix.ac, nix.hp, nix.max_hp) == (16, 5, 3, 4)
    assert dice_of(nix.sheet().rolls) == usual(character_class="Thief")
    call = open_page(cast.gm, cast.url("new-call")).press("Call for the roll")
    assert "Choose a roll, or type dice." in call.text


def test_going_up_a_level_rolls_hit_points_once_and_updates_the_usual_rolls(cast):
    change_settings(cast.gm, encumbrance="ose")
    nix = cast.add("Nix", character_class="Thief", hp=3, max_hp=4, xp=1300, next_level_xp=1200)
    give_usual_rolls(cast.player, character=nix)
    path = open_page(cast.player, nix.get_absolute_url()).soup.select_one("#vitals .button")["href"]
    page, stale = open_page(cast.player, path), open_page(cast.gm, path)
    page = page.press("Go up a level", hit_points="d4+1", next_level_xp="2,400")
    assert "is now level 2, so nothing" in stale.press("Go up a level", hit_points="3").text
    (rolled,), nix = cast.events("dice.rolled"), fresh(nix)
    figures = (2, 3 + rolled.total, 4 + rolled.total, 2400)
    assert (nix.level, nix.hp, nix.max_hp, nix.next_level_xp) == figures
    assert dice_of(nix.sheet().rolls) == usual(character_class="Thief", level=2)
    assert "enough experience" not in page.text
    assert cast.verified().entries


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ({"strength": "18(76)"}, {"strength": 18, "exceptional": 76}),
        ({"strength": "18/76 (+2)"}, {"strength": 18, "exceptional": 76}),
        ({"hp": "-2/9"}, {"hp": -2, "max_hp": 9}),
    ],
)
def test_what_only_looks_like_an_aside_or_a_change_is_kept(cast, typed, stored):
    nix = cast.add("Nix", hp=8, max_hp=9)
    open_page(cast.player, cast.url("edit-character", nix)).press("Save", **typed)
    assert cast.campaign.characters.values(*stored).get(pk=nix.pk) == stored


def test_no_level_passes_the_limits_of_a_sheet(cast):
    nix = cast.add("Nix", level=39, hp=5, max_hp=5)
    for hit_points in ("10000", "d4"):
        page = open_page(cast.player, cast.url("level-up", nix))
        page = page.press("Go up a level", hit_points=hit_points)
    assert "from 0 to 40, not 41" in page.text
    assert (fresh(nix).level, fresh(nix).max_hp, cast.events("dice.rolled")) == (40, 10_000, [])


def test_editing_the_level_ends_the_notice_too(cast):
    nix = cast.add("Nix", xp=1300, next_level_xp=1200)
    open_page(cast.player, cast.url("edit-character", nix)).press("Save", level="2")
    assert not fresh(nix).has_reached_next_level


def test_any_game_has_three_usual_rolls():
    wanted = {"Listen": "1 in 6", "Search": "1 in 6", "Open doors": "2 in 6"}
    assert usual("sw", character_class="Thief", ancestry="Elf", strength=18) == wanted == usual()


@pytest.mark.parametrize(
    ("name", "level", "saves"),
    [
        ("Cleric", 4, "11 12 14 16 15"),
        ("Cleric", 13, "3 5 7 8 7"),
        ("Dwarf", 4, "6 7 8 10 10"),
        ("Halfling", 1, "8 9 10 13 12"),
        ("Elf", 10, "6 7 8 8 8"),
        ("Fighter", 0, "12 13 14 15 16"),
        ("Dwarf fighter", 7, "8 9 10 10 12"),
        ("MU", 6, "11 12 11 14 12"),
        ("Thief", 40, "8 9 7 10 8"),
        ("Fighter/Thief", 1, "12 13 13 15 15"),
        ("Bard", 1, ""),
    ],
)
def test_the_five_saves(name, level, saves):
    rolls = usual(character_class=name, level=level)
    assert [d for n, d in rolls.items() if "Save" in n] == [f"d20>={n}" for n in saves.split()]


def test_strength_ancestry_and_a_thiefs_level():
    doors = [usual(strength=score)["Open doors"][0] for score in (1, 8, 9, 12, 13, 15, 16, 17, 18)]
    assert "".join(doors) == "112233445"
    assert (
        usual(character_class="Dwarf").items()
        >= {"Listen": "2 in 6", "Find room traps": "2 in 6"}.items()
    )
    assert usual(ancestry="Wood elf")["Find secret doors"] == "2 in 6"
    thieves = [usual(character_class="Thief", level=level) for level in range(1, 15)]
    assert "".join(each["Listen"][0] for each in thieves) == "22333344445555"
    assert (thieves[5]["Hide"], thieves[13]["Pick pockets"]) == ("d%<=36", "d%<=125")


def test_they_come_in_one_tap_and_follow_the_level_but_leave_a_players_own(cast):
    change_settings(cast.gm, encumbrance="ose")
    bo = cast.add("Bo", character_class="Fighter", level=3, rolls=(NamedRoll("listen", "3 in 6"),))
    stale = open_page(cast.player, bo.get_absolute_url())
    page = open_page(cast.player, bo.get_absolute_url()).press("Add the usual rolls")
    sheet = fresh(bo).sheet()
    assert (len(sheet.rolls), sheet.save, "usual roll" in page.text) == (8, 14, False)
    assert "Saves Death 12 45% Wands 13 40%" in page.text
    assert "Nothing changed" in stale.press("Add the usual rolls").notices[0]
    own = (
        NamedRoll("Save vs death", "d20>=8"),
        *(r for r in sheet.rolls[2:] if r.name != "Search"),
    )
    update_character(cast.player, character=bo, level=4, rolls=own)
    open_page(cast.player, bo.get_absolute_url()).press("Bring 4 usual rolls up to date")
    rolls = dice_of((sheet := fresh(bo).sheet()).rolls)
    assert (rolls["Save vs death"], rolls["Save vs wands"], sheet.save) == ("d20>=8", "d20>=11", 12)
    assert not {"Search", "Listen"} & rolls.keys()
    assert cast.verified().entries


def test_a_saving_throw_that_was_set_by_hand_stays(cast):
    change_settings(cast.gm, encumbrance="ose")
    give_usual_rolls(cast.player, character=(bo := cast.add("Bo", character_class="Elf", save=5)))
    assert fresh(bo).sheet().save == 5


def test_rolling_up_leads_on_to_class_hit_points_and_the_usual_rolls(cast):
    pip = roll_up_character(cast.player, RollUpAsk(name="Pip")).character
    stale, save = open_page(cast.gm, pip.get_absolute_url()), "Save, with the usual rolls"
    assert "Next: a class" not in open_page(cast.other, pip.get_absolute_url()).text
    page = open_page(cast.player, pip.get_absolute_url())
    page = page.press(save, character_class="Thief", hit_points="lots")
    page = page.press(save, hit_points="d4-9")
    sheet = fresh(pip).sheet()
    assert (sheet.name, sheet.character_class, sheet.hp, sheet.max_hp) == ("Pip", "Thief", 1, 1)
    assert (len(sheet.rolls), "Next: a class" in page.text) == (3, False)
    assert "already has a class" in stale.press(save, character_class="Elf", hit_points="6").text
    assert cast.verified().replayed == 2


@pytest.mark.parametrize(
    ("line", "name", "dice"),
    [
        ("Sword +1: d20+1>=13, 1d8+1", "Sword +1", "d20+1>=13, 1d8+1"),
        ("Claws 2x d20>=15", "Claws", "2x d20>=15"),
        ("Bow: long: d20 # note: far", "Bow: long", "d20 # note: far"),
        ("Trap: 2d6 spikes: 1 in 6", "Trap: 2d6 spikes", "1 in 6"),
        ("/gr Reaction: 2d6", "Reaction", "/gr 2d6"),
        ("d8+1 # Axe +1", "Axe +1", "d8+1"),
    ],
)
def test_a_line_as_people_type_it(line, name, dice):
    assert parse_named_rolls(line) == (NamedRoll(name, dice),)


def test_two_peoples_edits_both_hold_unless_they_changed_the_same_line(cast):
    tam, save = (
        cast.add("Tam", rolls=parse_named_rolls("Axe: d6\nClub: d4\nHide: d%")),
        "Save the rolls",
    )
    stale = open_page(cast.player, cast.url("named-rolls", tam))
    update_character(
        cast.gm, character=tam, rolls=parse_named_rolls("Axe: d8\nHide: d20\nDart: d3")
    )
    page = stale.press(save, rolls="Axe: d10\nClub: d4\nHide: d%\nBow: d6")
    assert ("“Axe” is now d8." in page.text, "Bow" in dice_of(fresh(tam).sheet().rolls)) == (
        True,
        False,
    )
    page.press(save)
    assert dice_of(fresh(tam).sheet().rolls) == {
        "Axe": "d10",
        "Hide": "d20",
        "Bow": "d6",
        "Dart": "d3",
    }


def test_a_sheets_roll_cannot_claim_to_be_secret(cast):
    page = open_page(cast.player, cast.url("named-rolls", cast.ann))
    assert "cannot hide itself" in page.press("Save the rolls", rolls="Bow: /gr d6").text


OLD = (NamedRoll("Omen", "d66"), NamedRoll("Loot", "2d6+1*10"), NamedRoll("Gold", "3d6*10"))
RESPELLED = {"Omen": "1d66", "Loot": "2d6+1x10", "Gold": "3d6*10"}


@pytest.fixture
def old(cast, monkeypatch):
    with monkeypatch.context() as released:
        released.delitem(VERSIONS, 3)
        tam = cast.add("Tam", rolls=OLD)
        cast.add("Spy", rolls=OLD, hidden=True)
        for roll in OLD:
            cast.throw(tam, named=roll.name)
    return tam


def test_the_upgrade_keeps_the_meaning_of_stored_rolls_and_of_old_entries(cast, old):
    Campaign.objects.update(has_current_sheets=False)
    cast.campaign.members.update(recent_dice=[["D66 omen", True]])
    LastImport.objects.create(character=old, said=LastImported(old.sheet()).data)
    upgrade_all_sheets()
    assert fresh(cast.gm).recent_dice == [["1d66 omen", True]]
    assert dice_of(last_imported(fresh(old)).sheet.rolls) == RESPELLED
    assert dice_of(fresh(old).sheet().rolls) == RESPELLED
    assert "Spy" not in "".join(cast.history(cast.player))
    for roll in OLD:
        cast.throw(old, named=roll.name)
    formulas = [event.formula for event in cast.events("dice.rolled")]
    assert formulas == ["1d66", "2d6+1x10", "3d6x10"] * 2
    assert cast.verified().replayed == 6


def test_a_campaign_file_from_before_is_respelled(cast, old, monkeypatch):
    def imported():
        file = io.BytesIO(b"".join(archive.export_campaign(cast.gm.campaign_id)))
        return archive.import_campaign(file, user=cast.stranger)

    with pytest.raises(Refused, match="whole sum"):
        imported()
    monkeypatch.setattr(writing, "ARCHIVE_VERSION", 2)
    cast.gm = imported()
    assert dice_of(cast.campaign.characters.get(name="Tam").sheet().rolls) == RESPELLED
    assert cast.verified().replayed == 3


def test_nothing_is_respelled_once_the_notation_has_changed(cast):
    cast.throw(tam := cast.add("Tam", rolls=OLD[:1]), named="Omen")
    with locked(cast.gm.campaign_id) as campaign:
        changes = RollsRespelled.of(tam.sheet())[1]
        record(campaign, RollsRespelled(character=tam.mention, changes=changes))
    with pytest.raises(Refused, match="after the notation had changed"):
        cast.verified()


def test_a_character_files_roll_that_reads_two_ways_is_asked_about():
    file = json.dumps({"name": "Tam", "rolls": [{"name": r.name, "dice": r.dice} for r in OLD]})
    omen, loot = read_file(file.encode()).questions
    assert list(omen.options.values()) == ["One die with 66 sides", "A d6 times 10 plus a d6"]
    answers = {omen.key: list(omen.options)[1], loot.key: next(iter(loot.options))}
    (found,) = read_file(file.encode(), answers=answers).found
    assert dice_of(found.sheet.rolls) == RESPELLED | {"Omen": "d66"}
    again = read_file(write_character(found.sheet).encode())
    assert (again.questions, again.found[0].sheet) == ([], found.sheet)
