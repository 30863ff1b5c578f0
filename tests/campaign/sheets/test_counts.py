"""Hit points, experience, coins and counts, changed in place."""

import json
from dataclasses import replace
from decimal import Decimal

import pytest

from campaign.sheets import counts
from campaign.sheets.services import update_character
from campaign.treasure.coins import coins
from tests.cast import bot_for, client_for, fresh
from tests.factories import item
from tests.pages import open_page


@pytest.fixture
def pip(cast):
    pouch = item("Pouch", 1, coins("gp", 40))
    return cast.add("Pip", pouch, item("Arrows", 1, quantity=20), hp=9, max_hp=12, ac=5)


def counter(cast, character, what):
    return open_page(cast.player, cast.url("count", character, what))


@pytest.mark.parametrize(
    ("button", "amount", "hp"),
    [
        ("Damage", "7", 2),
        ("Damage", "-7", 2),
        ("Damage", "", 8),
        ("Heal", "50", 12),
        ("Apply", "-11", -2),
        ("Apply", "−7 hp", 2),
        ("Apply", "+1", 10),
        ("Apply", "=-2", -2),
        ("Set", "15", 15),
    ],
)
def test_a_signed_number_is_a_change_and_a_plain_one_sets(cast, pip, button, amount, hp):
    """Apply is what Enter presses."""
    page = counter(cast, pip, "hp").press(button, amount=amount)
    assert (fresh(pip).hp, "down" in page.soup.h1.text) == (hp, hp <= 0)
    deed = f"took {9 - hp} damage" if hp < 9 else f"healed {hp - 9}"
    assert cast.sentences()[-1] == f"Pip {deed}: hit points 9 → {hp}."


@pytest.mark.parametrize(
    ("what", "button", "amount", "cause"),
    [
        ("hp", "Heal", "-7", "sign says one thing"),
        ("hp", "Set", "-2", "type =-2"),
        ("gp", "Apply", "30", "Choose what to do with 30"),
        ("hp", "Set", "", "Type a number"),
        ("hp", "Damage", "1d6", "not a number"),
        ("hp", "Damage", "99999", "from -10,000 to 10,000"),
        ("gp", "Take", "41", "Pip is 1 gp short of 41 gp"),
        ("xp", "Set", "=-1", "from 0 to"),
    ],
)
def test_a_bad_number_is_explained_and_kept(cast, pip, what, button, amount, cause):
    page = counter(cast, pip, what).press(button, amount=amount)
    assert (cause in page.text, page.form(button).values["amount"]) == (True, amount)
    assert fresh(pip).revision == pip.revision


def test_from_a_stale_page_a_change_holds_and_setting_stops(cast, pip):
    changing, setting = counter(cast, pip, "hp"), counter(cast, pip, "hp")
    counts.change_count(cast.gm, character=pip, what="hp", by=-3)
    changing.press("Damage", amount="2")
    stopped = setting.press("Set", amount="8")
    assert (fresh(pip).hp, "went from 9 to 4" in stopped.text) == (4, True)
    stopped.press("Set")
    assert fresh(pip).hp == 8


def test_coins_are_spent_from_and_added_to_a_pouch(cast, pip):
    counter(cast, pip, "gp").press("Take", amount="15")
    counter(cast, pip, "gp").press("Apply", amount="+100 gp")
    counter(cast, pip, "sp").press("Add", amount="3")
    pouch, _, silver = pip.inventory()
    assert (pouch.contents[0].quantity, silver.quantity) == (125, 3)
    assert cast.verified().entries


def test_coins_with_a_value_of_their_own_are_not_spent_at_their_face(cast):
    pip = cast.add("Pip", replace(coins("gp", 10), name="Old crowns", value=Decimal(50)))
    assert "Pip is 1 gp short" in counter(cast, pip, "gp").press("Take").text


def test_a_stack_changes_in_place(cast, pip):
    counter(cast, pip, arrows := pip.items.get(name="Arrows")).press("Apply", amount="-7")
    assert fresh(arrows).quantity == 13


def test_the_edit_page_tells_a_change_from_a_number_below_zero(cast, pip):
    def saved(**typed):
        open_page(cast.player, cast.url("edit-character", pip)).press("Save", **typed)
        return fresh(pip).hp, fresh(pip).ac

    assert saved(hp="=-2", ac="-2") == (-2, 3)
    assert saved(name="Pippin") == (-2, 3)
    assert saved(hp="-2", ac="=-1") == (-4, -1)
    assert saved(hp="+30", ac="") == (12, None)


def test_a_bare_sheet_shows_none_of_it(cast, pip):
    assert open_page(cast.player, cast.url("sheet", cast.ann)).soup.select(".vitals a") == []
    assert "Hit points 9 /12 AC 5" in open_page(cast.other, cast.url("sheet", pip)).text


@pytest.mark.parametrize(("how", "each"), [("each", 1001), ("total", 500)])
def test_experience_goes_to_several_at_once(cast, pip, how, each):
    mule = cast.mule()
    open_page(cast.gm, cast.url("experience")).press("Give experience", amount="1,001", how=how)
    assert [fresh(c).xp for c in (cast.ann, pip, mule)] == [each, each, None]


def test_experience_is_given_to_all_or_none(cast, pip):
    update_character(cast.gm, character=cast.ann, xp=100)
    page = open_page(cast.gm, cast.url("experience")).press("Give experience", amount="-50")
    assert ("Pip has only 0" in page.text, fresh(cast.ann).xp) == (True, 100)


def test_the_overview_says_who_sets_the_partys_move(cast, pip):
    cast.add("Ogre", item("Rock", 290), hidden=True)
    cast.stash("Hoard", coins("gp", 9000))
    assert "The party moves at 12" in open_page(cast.gm, cast.url("table")).text
    mule = cast.mule(item("Grain", 201))
    table = open_page(cast.player, cast.url("table"))
    assert "The party moves at 6" in table.text
    assert [each.find_parent("li").a.text for each in table.soup.select(".slowest")] == ["Mule"]
    assert bot_for(cast.player)("party").json() == {"move": "6", "set_by": [mule.ref]}
    update_character(cast.gm, character=mule, status="dead")
    assert bot_for(cast.player)("party").json() == {"move": "12", "set_by": []}


WHOLE = {"hp": -2, "max_hp": 12, "ac": -1, "xp": 2500, "alignment": "Lawful", "body_weight": "140"}


def test_the_whole_sheet_goes_through_the_api_and_the_character_file(cast):
    bot, whole = bot_for(cast.player), {**WHOLE, "private_notes": "A spy"}
    changed = bot(f"characters/{cast.ann.ref}", whole, "PATCH").json()
    assert (changed["sheet"].items() >= whole.items(), changed["down"]) == (True, True)
    bot(
        f"characters/{cast.ann.ref}/items", {"name": "Urn", "weight": 3, "value": 40, "capacity": 2}
    )
    file = client_for(cast.player).get(cast.url("download-character", cast.ann)).json()
    copy = bot("characters", file).json()
    assert (copy["sheet"], copy["worth"]) == (
        bot(f"characters/{cast.ann.ref}").json()["sheet"],
        "40",
    )
    assert (copy["items"][0]["value"], copy["items"][0]["capacity"]) == ("40", "2")
    assert cast.verified().entries


def test_a_file_that_says_nothing_of_hit_points_leaves_them(cast, pip):
    update_character(cast.player, character=pip, private_notes="A spy")
    upload = open_page(cast.player, cast.url("import-characters"))
    file = json.dumps({"name": "Pip", "rolls": [], "xp": 7})
    upload.press("Preview", pasted=file).press("Import")
    assert (fresh(pip).hp, fresh(pip).xp, fresh(pip).private_notes) == (9, 7, "A spy")
