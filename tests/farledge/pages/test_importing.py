from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaign.campaigns.services import change_settings
from campaign.importing.formats.character_file import character_data
from tests.campaign.gear.test_gear import carried
from tests.campaign.importing.test_readers import PARTY
from tests.cast import client_for, fresh, text_of
from tests.factories import item, plate
from tests.pages import open_page


def preview(cast, who, data):
    return client_for(who).post(
        cast.url("import-characters"), {"file": SimpleUploadedFile("any", data)}
    )


def save(cast, who, previewed, **edits):
    fields = {f.html_name: f.value() for form in previewed.context["forms"] for f in form}
    posted = {name: value for name, value in fields.items() if value is not None}
    posted |= {form["previewed"].html_name: form.update_key for form in previewed.context["forms"]}
    posted |= {"reading": previewed.context["signed"], "save": "", **edits}
    return client_for(who).post(cast.url("review-import"), posted)


def test_a_party_is_previewed_corrected_and_saved(cast):
    previewed = preview(cast, cast.gm, PARTY.encode())
    assert "2d4+1" in text_of(previewed)
    assert cast.campaign.characters.count() == 1
    save(
        cast,
        cast.gm,
        previewed,
        **{"c0-size": "large", "c0-owner": cast.other.ref, "c2-action": "skip"},
    )
    borin, zoe = cast.campaign.characters.order_by("pk")[1:]
    assert (borin.size, borin.owner, zoe.jumper().load) == ("large", cast.other, Decimal("22.5"))


def test_an_old_school_essentials_roster_gets_its_saves_and_keeps_them_on_a_second_import(cast):
    change_settings(cast.gm, encumbrance="ose")
    for level in (1, 4):
        roster = f"Name,Class,Level,Str\nMorg,Dwarf,{level},15\n".encode()
        save(cast, cast.gm, preview(cast, cast.gm, roster))
        morg = cast.campaign.characters.get(name="Morg")
        assert (morg.level, morg.sheet().roll_named("Save vs death").dice) == (level, "d20>=8")
    assert morg.usual_offer.updated
    assert cast.verified().entries


def paste(cast, text):
    return open_page(cast.player, cast.url("import-characters")).press("Preview", pasted=text)


def test_nothing_can_be_saved_while_a_question_is_open(cast):
    page = paste(cast, "Pip, thief 2\nSTR 9\nGear: sword, anvil, lucky tooth")
    assert not page.soup.select("[name=reading], [name=save], [type=radio][checked]")
    page = page.press(
        "Continue", **{"chosen-line-3-sword": "short-sword-5-lb", "typed-weight-anvil": "lots"}
    )
    assert ("“lots” is not a weight" in page.text, page.soup.select("[name=save]")) == (True, [])
    page.press("Continue", **{"typed-weight-anvil": "50", "weigh-nothing": "on"}).press("Import")
    assert gear(cast.player.characters.get(name="Pip")) == {
        "Short sword": 5,
        "Anvil": 50,
        "Lucky tooth": 0,
    }


def test_an_answer_can_be_changed_from_the_preview(cast):
    page = paste(cast, "Pip, thief 2\nSTR 9\nGear: anvil").press(
        "Continue", **{"typed-weight-anvil": "5"}
    )
    page.press("Read it again", **{"typed-weight-anvil": "50"}).press("Import")
    assert cast.player.characters.get(name="Pip").jumper().load == 50


def test_items_are_added_renamed_packed_and_removed_in_the_preview(cast):
    page = paste(cast, "Pip, thief 2\nSTR 9\nGear: backpack, pouch (9 gp), spear, rope\nDeity: Sun")
    assert "Gear: backpack, pouch (9 gp)" in page.soup.select_one(".source").text
    edits = {
        "c0-place1": "removed",
        "c0-item3": "Boar spear",
        "c0-place4": "in0",
        "c0-item5": "idol",
    }
    page = page.press("Import", **edits)
    assert "idol is not in the catalog" in page.text
    page = page.press("Update the preview", **{"c0-weight5": "3"})
    page.press("Import", **{"c0-item6": "6 torches", "c0-place6": "in0", "c0-notes": "Sun priest"})
    pip = cast.player.characters.get(name="Pip")
    assert carried(pip) == [
        "1 Backpack [1 Rope, 50 ft, 6 Torch]",
        "9 Gold pieces",
        "1 Boar spear",
        "1 Idol",
    ]
    assert pip.notes == "Sun priest"


def test_what_is_still_to_answer_is_said_and_a_new_choice_beats_what_was_typed(cast):
    page = paste(cast, "Pip, thief 2\nSTR 9\nMove: 30").press("Continue")
    assert "Still to answer: 1 question." in page.text
    page = page.press("Continue", **{"typed-pip-move": "7"})
    page.press("Read it again", **{"chosen-pip-move": "9"}).press("Import")
    assert cast.player.characters.get(name="Pip").move == 9


def test_what_is_typed_in_the_preview_joins_a_sheet_that_the_file_lists_nothing_for(cast):
    paste(cast, "Pip, thief 2\nSTR 9\nGear: leather armor, spear").press("Import")
    edits = {"c0-item0": "plate mail", "c0-notes": "Knighted"}
    paste(cast, "Pip, thief 3\nSTR 9").press("Import", **edits)
    pip = cast.player.characters.get(name="Pip")
    assert {each.name: each.worn for each in pip.inventory()} == {
        "Leather armor": False,
        "Spear": False,
        "Plate mail": True,
    }
    assert (pip.level, pip.notes) == (3, "Knighted")


def test_armor_follows_its_new_name_and_one_suit_is_worn(cast):
    page = paste(cast, "Pip, thief 2\nSTR 9\nGear: leather armor")
    page = page.press("Import", **{"c0-item1": "chain mail", "c0-place1": "worn"})
    assert "Only one suit" in page.text
    edits = {"c0-item0": "Plate mail", "c0-item1": "6 torches", "c0-weight1": "1", "c0-place1": ""}
    page.press("Import", **edits)
    pip = cast.player.characters.get(name="Pip")
    assert (pip.jumper().burden.armor, carried(pip)) == ("plate", ["1 Plate mail worn", "6 Torch"])


def test_a_preview_from_before_a_namesake_arrived_adds_no_second_unasked(cast):
    stale = paste(cast, "Pip, thief 2\nSTR 9")
    paste(cast, "Pip, thief 2\nSTR 9").press("Import")
    page = stale.press("Import")
    assert "This would add another" in page.text
    assert cast.player.characters.filter(name="Pip").count() == 1
    page.press("Import")
    assert cast.player.characters.filter(name="Pip").count() == 2


@pytest.mark.parametrize("strength", ["18/05", "18/00"])
def test_the_preview_writes_a_percentile_as_the_sheet_does(cast, strength):
    assert f"STR {strength}, DEX blank" in paste(cast, f"Pip, fighter 2\nSTR {strength}").text


def test_two_containers_cannot_be_packed_in_each_other(cast):
    page = paste(cast, "Pip, thief 2\nGear: backpack, pouch")
    assert "inside itself" in page.press("Import", **{"c0-place0": "in1", "c0-place1": "in0"}).text


def test_one_bad_field_saves_nothing(cast):
    response = save(
        cast,
        cast.gm,
        preview(cast, cast.gm, PARTY.encode()),
        **{"c2-level": "ten", "c0-name": "Dorin"},
    )
    assert all(text in text_of(response) for text in ("Nothing was saved", "Dorin"))
    assert cast.campaign.characters.count() == 1


def test_importing_again_shows_the_differences_and_updates(cast):
    previewed = preview(cast, cast.player, b"Name,STR\nann,17\n")
    assert "Strength: 12 → 17" in text_of(previewed)
    save(cast, cast.player, previewed)
    assert (fresh(cast.ann).strength, fresh(cast.ann).dexterity) == (17, 10)


def test_a_player_cannot_overwrite_someone_elses_character(cast):
    previewed = preview(cast, cast.other, b"Name,STR\nAnn,3\n")
    save(cast, cast.other, previewed, **{"c0-action": cast.ann.ref})
    assert fresh(cast.ann).strength == 12


def test_nesting_survives_a_download_and_an_import(cast):
    mule = cast.add(
        "Mule", item("Pack", 5, item("Sack", 1, item("Piton", 0.25, quantity=3)), worn=True)
    )
    file = client_for(cast.other).get(cast.url("download-character", mule)).content
    save(cast, cast.other, preview(cast, cast.other, file))
    twin = cast.other.characters.get()
    assert twin.jumper().load == Decimal("6.75")
    assert character_data(twin.sheet(twin.inventory())) == character_data(
        mule.sheet(mule.inventory())
    )


def gear(character):
    return {each.name: each.weight for each in fresh(character).inventory()}


def test_a_party_row_replaces_a_list_of_equipment_only_when_asked_and_seen(cast):
    borin = cast.add("Borin", plate(), item("Rope", 7.5), item("Chest", 30, stored=True))
    row, listed = b"Name,STR,Armor,Load\nBorin,17,Chain mail,60\n", gear(borin)
    save(cast, cast.player, preview(cast, cast.player, row))
    assert (fresh(borin).strength, gear(borin)) == (17, listed)

    again = save(cast, cast.player, preview(cast, cast.player, row), **{"c0-give_up_list": "on"})
    assert "Loses: 1 × Rope" in text_of(again)
    assert gear(borin) == listed
    save(cast, cast.player, again)
    assert gear(borin) == {"Chain mail": 50, "Everything else": 10, "Chest": 30}


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Name,Load\nBorin,90", {"Plate mail": 70, "Everything else": 20}),
        ("Name,Armor\nBorin,Leather", {"Leather": 25, "Everything else": 55}),
        ("Name,Armor,Load\nBorin,None,", {"Everything else": 55}),
        ("Name,STR\nBorin,9", {"Plate mail": 70, "Everything else": 55}),
    ],
)
def test_an_update_keeps_what_the_row_does_not_speak_of(cast, row, expected):
    borin = cast.add("Borin", plate(), item("Everything else", 55, kind="bundle"))
    save(cast, cast.player, preview(cast, cast.player, row.encode()))
    assert gear(borin) == expected


def test_an_update_chosen_on_the_page_is_shown_before_it_is_saved(cast):
    previewed = preview(cast, cast.player, b"Name,STR\nZed,3\n")
    again = save(cast, cast.player, previewed, **{"c0-action": cast.ann.ref})
    assert "Name: Ann → Zed" in text_of(again)
    assert fresh(cast.ann).name == "Ann"


def test_a_second_character_of_one_name_is_pointed_out(cast):
    assert "already has a character" in text_of(preview(cast, cast.other, b"Name,STR\nann,3\n"))


def test_players_and_roles_come_in_and_a_download_keeps_the_role(cast):
    previewed = preview(cast, cast.gm, b"Name,Player,Role\nWat,OLLY,Henchman\nHob,Sam,\n")
    assert "“Sam”, is not in this campaign" in text_of(previewed)
    save(cast, cast.gm, previewed)
    wat = cast.other.characters.get(role="hireling")
    file = client_for(cast.player).get(cast.url("download-character", wat)).content
    save(cast, cast.player, preview(cast, cast.player, file))
    assert cast.player.characters.get(name="Wat").role == "hireling"
