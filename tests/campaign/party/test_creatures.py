"""A creature's hit points and armor class are the GM's, and creatures are cleared together."""

import io
import json
from decimal import Decimal

import pytest

from campaign.core.http import NOTHING_CHANGED
from campaign.importing.detect import read_file
from campaign.importing.services import CharacterImport, import_characters
from campaign.log import visibility
from campaign.models import Campaign, Character
from campaign.sheets.counts import change_count
from campaign.sheets.services import (
    create_character,
    create_creatures,
    reveal_character,
    update_character,
)
from campaign.sheets.sheet import Sheet
from farledge import archive
from farledge.managing.old_sheets import upgrade_all_sheets
from farledge.managing.services import set_status
from jumps.rolls.services import void_roll
from tests.cast import bot_for, fresh
from tests.pages import open_page

FIGURES = {"hp": 771, "max_hp": 771, "ac": 47}


def add(cast, count=1, name="Goblin", hidden=False):
    return create_creatures(cast.gm, sheet=Sheet(name, **FIGURES), count=count, hidden=hidden)


@pytest.fixture
def goblin(cast):
    return add(cast)[0]


def rows(cast, who):
    found = open_page(who, cast.url("table")).soup.select("#creatures li")
    return [" ".join(row.text.split()) for row in found]


def test_hit_dice_give_each_its_own_hit_points_in_one_secret_roll(cast):
    page = open_page(cast.gm, cast.url("new-creatures"))
    page.press("Add", name="6 goblins", hp="d8/2", ac="6 [13]")
    (rolled,) = cast.events("dice.rolled")
    goblins = cast.campaign.characters.filter(role="creature").order_by("pk")
    wanted = [(max(each.total, 1),) * 2 + (6,) for each in rolled.thrown]
    assert list(goblins.values_list("hp", "max_hp", "ac")) == wanted
    assert rolled.formula == "6x 1d8/2"
    assert "Hit points of new" not in "".join(cast.history(cast.player))
    assert cast.verified().entries


def test_too_many_hit_dice_for_one_roll_add_nobody(cast):
    page = open_page(cast.gm, cast.url("new-creatures")).press("Add", name="40 rats", hp="d4")
    assert "30" in page.soup.select_one("main .errorlist, main .notice.error").text
    assert not cast.campaign.characters.filter(role="creature").exists()


def test_a_pasted_monster_keeps_its_attacks_and_morale_from_the_players(cast):
    block = "Lizard Man (4): AC 5 [14], HD 2+1 (10hp), Att 1 x spear (1d6+1), MV 60' (20'), ML 12"
    (found,) = read_file(block.encode()).found
    assert (found.sheet.name, found.sheet.hp, found.sheet.notes) == ("Lizard Man", 10, "")
    assert "spear" in found.private_notes
    (ghouls,) = read_file(b"Ghouls (3): AC 6 [13], HD 2* (hp 9, 7, 12), MV 90'").found
    assert (ghouls.sheet.hp, "hp 9, 7, 12" in ghouls.private_notes) == (None, True)


def test_a_stat_block_is_added_to_the_gms_own_notes(cast):
    (goblin,) = add(cast)
    update_character(cast.gm, character=goblin, private_notes="Is the prince.")
    block = "Goblin: AC 6, HD 1-1 (3hp), ML 7"
    page = open_page(cast.gm, cast.url("import-characters")).press("Preview", pasted=block)
    page.press(page.soup.select_one("button[name=save]").get_text(strip=True))
    assert fresh(goblin).private_notes == "Is the prince.\nML 7"


def test_players_see_only_hurt_or_down(cast, goblin):
    seen = [rows(cast, cast.player)]
    for by in (-1, -770):
        change_count(cast.gm, character=goblin, what="hp", by=by)
        seen.append(rows(cast, cast.player))
    assert seen == [["Goblin move 12"], ["Goblin hurt move 12"], ["Goblin down move 12"]]
    assert rows(cast, cast.gm) == ["Goblin down AC 47 move 12 Goblin: 0/771 hp"]
    assert cast.sentences()[-1] == "gwen added Goblin."


def test_a_players_version_moves_only_when_they_could_see_a_change(cast, goblin):
    def versions():
        return fresh(cast.gm).version, fresh(cast.player).version

    change_count(cast.gm, character=goblin, what="hp", by=-1)
    gms, players = versions()
    change_count(cast.gm, character=goblin, what="hp", by=-1)
    update_character(cast.gm, character=goblin, ac=2, private_notes="Flees")
    cast.obstacle(draft=True), cast.stash("Hoard", hidden=True)
    assert versions() == (gms + 4, players)
    change_count(cast.gm, character=goblin, what="hp", by=-800)
    assert versions() == (gms + 5, players + 1)


def test_the_api_gives_figures_and_risk_to_a_gm_alone(cast, goblin):
    pit, path = cast.obstacle(40, fall_dice="999"), f"characters/{goblin.ref}"
    change_count(cast.gm, character=goblin, what="hp", by=-1)
    gms, players = (bot_for(who)(path).json() for who in (cast.gm, cast.player))
    assert [each["sheet"].get("hp") for each in (gms, players)] == [770, None]
    assert (players["hurt"], players["down"]) == (True, False)
    odds = f"{path}/odds?kind=running&obstacle={pit.ref}"
    assert [bot_for(who)(odds).json()["downed"] for who in (cast.gm, cast.player)] == ["1", None]


def test_a_carried_creatures_risk_is_the_gms_too(cast):
    (imp,) = create_creatures(cast.gm, sheet=Sheet("Imp", hp=1, body_weight=Decimal(5)), count=1)
    cast.ask(obstacle=cast.obstacle(40, fall_dice="9"), passenger=imp)
    risks = [
        "Imp: 100% risk" in open_page(who, cast.url("table")).text for who in (cast.gm, cast.player)
    ]
    assert risks == [True, False]


def test_a_falls_dice_are_public_and_a_void_gives_the_hit_points_back(cast, goblin):
    jump = cast.roll(goblin, by=cast.gm, obstacle=cast.obstacle(40, fall_dice="9"))
    assert "Goblin took 9 damage" in open_page(cast.player, cast.url("table")).text
    assert (fresh(goblin).hp, cast.sentences()[-1]) == (762, "Goblin took 9 damage from a fall.")
    void_roll(cast.gm, roll=jump, reason="Cocked")
    assert fresh(goblin).hp == 771
    assert '"hp"' not in "".join(cast.history())
    cast.verified()


def test_figures_are_recorded_only_while_a_player_has_the_creature(cast, goblin):
    update_character(cast.gm, character=goblin, owner=cast.player)
    change_count(cast.player, character=goblin, what="hp", by=-1)
    assert cast.sentences()[-1] == "Goblin took 1 damage: hit points 771 → 770."
    update_character(cast.gm, character=goblin, owner=None)
    change_count(cast.gm, character=goblin, what="hp", by=-5)
    cast.roll(goblin, by=cast.gm)
    assert (fresh(goblin).hp, "765" in " ".join(cast.sentences())) == (765, False)
    cast.verified()


def test_an_import_and_the_edit_form_keep_and_change_them_off_the_record(cast, goblin):
    revision, download = cast.campaign.revision, cast.url("download-character", goblin)
    import_characters(
        cast.gm, arrivals=[CharacterImport(Sheet("Goblin", **FIGURES | {"hp": 5}), updates=goblin)]
    )
    open_page(cast.gm, cast.url("edit-character", goblin)).press("Save", ac="3")
    assert cast.campaign.revision == revision
    open_page(cast.gm, cast.url("edit-character", goblin)).press("Save", level="2")
    file = json.loads(open_page(cast.gm, download).response.content)
    assert [file[name] for name in ("hp", "max_hp", "ac", "level")] == [5, 771, 3, 2]
    cast.verified()


def test_a_campaign_file_keeps_them(cast, goblin):
    file = io.BytesIO(b"".join(archive.export_campaign(cast.campaign.pk)))
    copy = archive.import_campaign(file, user=cast.stranger).campaign.characters.get(name="Goblin")
    assert (copy.hp, copy.max_hp, copy.ac) == (771, 771, 47)


def test_what_an_older_version_recorded_stays_and_nothing_is_added_to_it(cast, monkeypatch):
    pit = cast.obstacle(40, fall_dice="9")
    with monkeypatch.context() as released:
        released.setattr(Character, "is_gms_creature", False)
        (goblin,), (lurker,) = add(cast), add(cast, name="Lurker", hidden=True)
        fall = cast.roll(goblin, by=cast.gm, obstacle=pit)
        released.setattr("campaign.sheets.services._player_of", lambda _, owner: owner)
        update_character(cast.gm, character=goblin, owner=cast.gm)
    Campaign.objects.update(has_current_sheets=False)
    upgrade_all_sheets()
    assert cast.events()[-1].kind == "creatures.withheld"
    void_roll(cast.gm, roll=fall, reason="Cocked")
    change_count(cast.gm, character=goblin, what="hp", by=-100)
    reveal_character(cast.gm, character=lurker)
    cast.roll(goblin, by=cast.gm), cast.roll(lurker, by=cast.gm)
    history = "".join(cast.history(visibility.PLAYERS))
    assert (fresh(goblin).hp, '"hp":762' in history, '"hp":671' in history) == (671, True, False)
    cast.verified()


def test_creatures_are_cleared_in_one_action_which_can_be_undone(cast):
    first, second = add(cast, 2)
    (ambush,) = add(cast, name="Troll", hidden=True)
    wolf = create_character(cast.player, sheet=Sheet("Wolf"), role="creature")
    change_count(cast.gm, character=first, what="hp", to=0)
    cast.call(second), cast.ask(second, by=cast.gm)
    old = open_page(cast.gm, cast.url("table"))
    (late,) = add(cast, name="Ogre")
    cleared = old.press("Clear them")
    everyone = [first, second, ambush, wolf, late]
    assert [fresh(each).status for each in everyone] == ["dead", "retired", *["active"] * 3]
    assert not cleared.soup.select("#queue li, #others section")
    assert (
        "gwen cleared Goblin 1 and Goblin 2 from the table."
        in open_page(cast.player, cast.url("history")).text
    )
    cleared.press("Undo")
    assert [(fresh(each).status, fresh(each).hp) for each in everyone[:2]] == [
        ("active", 0),
        ("active", 771),
    ]
    cast.verified()


def test_hidden_and_visible_namesakes_end_with_distinct_names(cast):
    add(cast, 4), add(cast, 3, hidden=True)
    assert [each.name for each in add(cast, 2)] == ["Goblin 5", "Goblin 6"]
    add(cast, name="Ogre", hidden=True), add(cast, name="ogre")
    names = [name.casefold() for name in cast.campaign.characters.values_list("name", flat=True)]
    assert len(set(names)) == len(names) == 12
    cast.verified()


def test_a_creature_that_is_given_to_a_gm_by_name_keeps_its_figures_secret(cast, goblin):
    open_page(cast.gm, cast.url("edit-character", goblin)).press("Save", owner=cast.gm.ref)
    sheet = Sheet("Orc", **FIGURES)
    create_character(cast.gm, sheet=sheet, role="creature", owner=cast.gm)
    import_characters(cast.gm, arrivals=[CharacterImport(sheet, role="creature", owner=cast.gm)])
    assert len(rows(cast, cast.player)) == 3
    assert '"hp"' not in "".join(cast.history())


def test_a_wound_does_not_hold_up_a_creatures_jump(cast, goblin):
    jump = cast.ask(goblin, by=cast.gm)
    change_count(cast.gm, character=goblin, what="hp", by=-1)
    open_page(cast.gm, cast.url("table")).press("Confirm")
    assert fresh(jump).status == "rolled"


def test_old_buttons_neither_clear_the_revealed_nor_raise_the_dead(cast):
    (troll,) = add(cast, name="Troll", hidden=True)
    old = open_page(cast.gm, cast.url("table"))
    reveal_character(cast.gm, character=troll)
    assert old.press("Clear the hidden").notices == [NOTHING_CHANGED]
    cleared = open_page(cast.gm, cast.url("table")).press("Clear them")
    set_status(cast.gm, character=troll, status="dead")
    cleared.press("Undo")
    assert fresh(troll).status == "dead"


def test_a_cleared_creature_leaves_the_board(cast, goblin):
    cast.roll(goblin, by=cast.gm, obstacle=(pit := cast.obstacle(40)))
    open_page(cast.gm, cast.url("table")).press("Clear them")
    for path, part in ((pit.get_absolute_url(), ".board"), (cast.url("table"), "#crossing")):
        assert "Goblin" not in open_page(cast.player, path).soup.select_one(part).text


def test_those_that_were_cleared_can_be_brought_back_later(cast):
    first, second = add(cast, 2)
    open_page(cast.gm, cast.url("table")).press("Clear them")
    open_page(cast.gm, cast.url("party")).press("Bring back", creatures=[second.ref, cast.ann.ref])
    assert [fresh(each).status for each in (first, second)] == ["retired", "active"]


@pytest.mark.parametrize(("typed", "count"), [("goblin x3", 3), ("3 goblins", 3), ("2d4 rats", 0)])
def test_a_count_in_the_name_is_read_or_refused(cast, typed, count):
    page = open_page(cast.gm, cast.url("new-creatures")).press("Add", name=typed)
    assert cast.campaign.characters.filter(name__startswith="Goblin ").count() == count
    assert ("Roll for how many first" in page.text) == (not count)
