"""Adding, moving, splitting, merging, sorting and removing gear, from the pages."""

from dataclasses import replace
from decimal import Decimal

import pytest

from campaign.campaigns.services import change_settings
from campaign.gear import removing
from campaign.gear.catalog import recognize
from campaign.gear.removing import delete_item
from campaign.gear.services import update_item
from campaign.sheets.counts import change_count
from campaign.sheets.sheet import sheet_data
from campaign.treasure.coins import coins
from tests.cast import bot_for, client_for, fresh, give_item, text_of
from tests.factories import item
from tests.pages import open_page


def carried(character):
    def told(thing):
        place = " dropped" * thing.dropped + " stored" * thing.stored + " worn" * thing.worn
        held = f" [{', '.join(map(told, thing.contents))}]" if thing.contents else ""
        return f"{thing.quantity} {thing.name}{place}{held}"

    return [told(thing) for thing in character.inventory()]


def sheet_of(cast, character, who=None):
    return open_page(who or cast.player, cast.url("sheet", character))


def list_page(cast, text):
    return open_page(cast.player, cast.url("add-list", cast.ann)).press("Preview", text=text)


def moving(cast, character, *names, who=None):
    """The page, and the ticks for those items."""
    rows = character.items.filter(name__in=names)
    page = open_page(who or cast.player, cast.url("move-things", character))
    return page, [f"{row.ref}:{row.quantity}" for row in rows]


@pytest.fixture
def pip(cast):
    pack = replace(recognize("Backpack"), contents=(item("Torch", 2.5, quantity=6),))
    return cast.add("Pip", pack, item("Rope", 7.5), coins("gp", 800))


def test_a_list_is_previewed_and_then_saved_as_one_entry(cast):
    page = list_page(cast, "chain mail, leather\nbackpack: 6 torches\nrope 50', 30 gp")
    assert ("50 lb, mail armor" in page.text, "load 0 → 102.5 lb" in page.text) == (True, True)
    assert carried(cast.ann) == []
    before = cast.campaign.revision
    page.press("Save to Ann", **{"chosen-worn": "chain-mail"})
    assert carried(cast.ann) == [
        "1 Chain mail worn",
        "1 Leather armor",
        "1 Backpack [6 Torch]",
        "1 Rope, 50 ft",
        "30 Gold pieces",
    ]
    assert cast.verified().entries == before + 1


def test_a_lists_questions_must_be_answered_and_answers_are_kept(cast):
    page = list_page(cast, "sword, idol")
    sword, idol = "chosen-sword", "typed-weight-idol"
    page = page.press("Add without paying", **{sword: "short-sword-5-lb"})
    assert ("Answer each question" in page.text, carried(cast.ann)) == (True, [])
    page = page.press("Add without paying", text="2 torches, sword, idol", **{idol: "3 kg"})
    assert ("has changed, so check" in page.text, carried(cast.ann)) == (True, [])
    page.press("Add without paying")
    assert carried(cast.ann) == ["2 Torch", "1 Short sword", "1 Idol"]


def test_trinkets_weigh_nothing_in_one_tap(cast):
    page = list_page(cast, "lucky tooth, bent nail, anvil")
    page.press("Add without paying", **{"weigh-nothing": "on", "typed-weight-anvil": "50"})
    assert [each.weight for each in cast.ann.inventory()] == [0, 0, 50]


@pytest.mark.parametrize(
    ("first", "second"), [("2 torches", "torches"), ("oil", "2 flasks of oil")]
)
def test_a_thing_joins_its_stack_however_it_is_typed(cast, first, second):
    sheet_of(cast, cast.ann).press("Add", name=first).press("Add", name=second)
    assert [each.quantity for each in cast.ann.inventory()] == [3]


def test_coins_of_no_metal_are_asked_about_and_a_minus_sign_adds_nothing(cast):
    page = sheet_of(cast, cast.ann).press("Add", name="300 coins")
    page = page.press("300 × Silver pieces (0.1 lb each)").press("Add", name="-5 sp")
    assert ("only adds" in page.text, carried(cast.ann)) == (True, ["300 Silver pieces"])


def test_a_new_campaigns_game_sets_the_weights_of_new_gear(cast):
    page = open_page(cast.gm, "/").press("Start a campaign", name="Caves", game="ose")
    gm = cast.gm.user.seats.get(campaign__name="Caves")
    assert "Chain mail (40 lb)" in open_page(gm, f"{page.path}characters/new/").text
    change_settings(cast.gm, encumbrance="ose")
    list_page(cast, "chain, shield, sword").press("Add without paying")
    bot_for(cast.player)(f"characters/{cast.ann.ref}/items", {"name": "Dagger"})
    change_settings(cast.gm, encumbrance="sw")
    assert (gm.campaign.encumbrance, fresh(cast.ann).jumper().load) == ("ose", 57)


def test_a_pack_joins_what_was_typed(cast):
    page = open_page(cast.player, cast.url("add-list", cast.ann)).press(
        "Light pack 25 gp 5 sp", text="club"
    )
    page.press("Add without paying")
    assert carried(cast.ann)[:2] == ["1 Club", "1 Backpack [1 Iron rations, 1 Tinderbox, 3 Torch]"]


def test_a_list_typed_as_one_item_goes_to_the_preview(cast):
    page = sheet_of(cast, cast.ann).press("Add", name="dagger, 2 torches")
    assert page.notices == ["That looks like several things. Check them, then save."]
    page.press("Add without paying")
    assert carried(cast.ann) == ["1 Dagger", "2 Torch"]


def test_a_name_that_could_be_two_things_takes_one_more_tap(cast):
    sheet_of(cast, cast.ann).press("Add", name="2 maces").press("2 × Light mace (5 lb each)")
    assert carried(cast.ann) == ["2 Light mace"]
    refusal = bot_for(cast.player)(f"characters/{cast.ann.ref}/items", {"name": "Mace"})
    assert refusal.json()["detail"] == "Mace could be Heavy mace or Light mace. Say which."


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ({"name": "Plate", "weight": "1"}, "1 Plate"),
        ({"name": "Magic ring"}, "1 Magic ring"),
        ({"name": "Chain (10 ft)"}, "1 Chain (10 ft)"),
        ({"name": "Half plate"}, "1 Half plate worn"),
        ({"name": "2 handed sword"}, "1 2 handed sword"),
        ({"name": "2 man tent", "weight": "20"}, "1 2 man tent"),
        ({"name": "300 gold coins"}, "300 Gold pieces"),
        ({"name": "3 iron rations"}, "3 Iron rations"),
        ({"name": "Nine Lives Stealer", "weight": "10"}, "1 Nine Lives Stealer"),
        ({"name": "Wand of fire (12)", "weight": "1"}, "1 Wand of fire (12)"),
        ({"name": "Plate +1", "weight": "35"}, "1 Plate +1 worn"),
        ({"name": "spare plate mail"}, "1 Plate mail"),
        ({"name": "spare chain mail", "weight": "40"}, "1 spare chain mail"),
        ({"name": "30gp", "weight": "0.1"}, "30 Gold pieces"),
        ({"name": "oil (3 flasks)"}, "3 Flask of oil"),
        ({"name": "Rubies, 500 gp each", "weight": "0.1"}, "1 Rubies, 500 gp each"),
    ],
)
def test_one_item_is_added_as_it_was_meant(cast, typed, line):
    page = sheet_of(cast, cast.ann).press("Add", **typed)
    assert (carried(cast.ann), "armor, worn" in page.text) == ([line], line.endswith("worn"))


def test_seven_iron_rations_are_asked_about(cast):
    page = sheet_of(cast, cast.ann).press("Add", name="iron rations (7)")
    assert ("Which do you mean?" in page.text, carried(cast.ann)) == (True, [])


def test_a_value_outlasts_being_asked_for_a_weight(cast):
    sheet_of(cast, cast.ann).press("Add", name="idol worth 500 gp").press("Add", weight="5")
    (idol,) = cast.ann.inventory()
    assert (idol.name, idol.weight, idol.value) == ("Idol", 5, 500)


def test_a_second_suit_of_armor_is_carried(cast):
    sheet_of(cast, cast.ann).press("Add", name="Chain mail").press("Add", name="Plate mail")
    assert carried(cast.ann) == ["1 Chain mail worn", "1 Plate mail"]


def test_a_name_cannot_grow_past_its_limit_in_the_reading(cast):
    page = sheet_of(cast, cast.ann).press("Add", name="1 day food " + "x" * 88, weight="1")
    assert ("the limit is 100" in page.text, carried(cast.ann)) == (True, [])


def test_a_campaign_remembers_its_own_items_after_they_are_gone(cast):
    sheet_of(cast, cast.ann).press("Add", name="Waybread", weight="0.5", value="90")
    bread = cast.ann.items.get()
    update_item(cast.player, character=cast.ann, ref=bread.ref, weight=Decimal(2))
    delete_item(cast.player, character=cast.ann, ref=bread.ref)
    list_page(cast, "3 waybreads").press("Add without paying")
    assert (carried(cast.ann), fresh(cast.ann).jumper().load) == (["3 Waybread"], 6)
    assert cast.ann.items.get().gp_each is None
    assert "Waybread" in text_of(client_for(cast.other).get(cast.url("item-names")))


def test_storing_part_of_a_stack_splits_it(cast, pip):
    page = open_page(cast.player, cast.url("item", pip, pip.items.get(denomination="gp")))
    page.press("Save", quantity="500", place="stored", whereabouts="The inn")
    assert carried(pip)[-2:] == ["300 Gold pieces", "500 Gold pieces stored"]
    assert cast.verified().entries


def test_several_things_move_at_once(cast, pip):
    page, picks = moving(cast, pip, "Rope")
    gold, pack = pip.items.get(denomination="gp"), pip.items.get(name="Backpack")
    page = page.press("Move", pick=picks, to=f"in:{pack.ref}", **{f"n-{gold.ref}": "200"})
    assert carried(pip) == ["1 Backpack [1 Rope, 6 Torch, 200 Gold pieces]", "600 Gold pieces"]
    assert "42.5 of 40 lb: too full" in page.text
    page, picks = moving(cast, pip, "Gold pieces", "Torch")
    page.press("Move", pick=picks, to="stored", whereabouts="The inn")
    assert sorted(carried(pip)) == [
        "1 Backpack [1 Rope]",
        "6 Torch stored",
        "800 Gold pieces stored",
    ]
    assert cast.verified().entries


def test_moving_like_stacks_to_where_they_are_loses_nothing(cast):
    pip = cast.add("Pip", coins("gp", 1), coins("gp", 20), coins("gp", 300))
    page, picks = moving(cast, pip, "Gold pieces")
    page.press("Move", pick=picks, to="carried")
    assert carried(pip) == ["321 Gold pieces"]


def test_a_move_from_a_stale_page_does_nothing_and_keeps_its_ticks(cast, pip):
    page, picks = moving(cast, pip, "Rope", "Gold pieces")
    change_count(cast.gm, character=pip, what="gp", to=30)
    page = page.press("Move", pick=picks, to=cast.ann.ref)
    assert ("Pip has only 30 × Gold pieces left" in page.text, carried(cast.ann)) == (True, [])
    page.press("Move")
    assert carried(cast.ann) == ["1 Rope", "30 Gold pieces"]


@pytest.mark.parametrize("names", [["Backpack"], ["Backpack", "Torch", "Rope"], ["Torch"]])
def test_removing_can_be_undone_once(cast, pip, names):
    def held():
        return sorted(map(str, sheet_data(pip.sheet(pip.inventory()))["items"]))

    before, (page, picks) = held(), moving(cast, pip, *names)
    page = page.press("Remove", pick=picks)
    assert not pip.items.filter(name__in=names).exists()
    other_tab = sheet_of(cast, pip)
    page.press("Undo")
    assert "already been put back" in other_tab.press("Undo").text
    assert held() == before
    assert cast.verified().entries


def test_part_of_a_stack_that_is_put_back_rejoins_it(cast, pip):
    before, some = carried(pip), {f"n-{pip.items.get(name='Torch').ref}": "2"}
    moving(cast, pip)[0].press("Remove", **some).press("Undo")
    assert (carried(pip), "removal of 2 × Torch" in cast.sentences()[-1]) == (before, True)
    assert cast.verified().entries


def test_undoing_leaves_what_has_moved_since(cast, pip):
    pack, torches = pip.items.get(name="Backpack"), pip.items.get(name="Torch")
    delete_item(cast.player, character=pip, ref=pack.ref)
    give_item(cast.player, character=pip, ref=torches.ref, to=cast.ann)
    removing.undo_removal(cast.player, character=pip, ref=pip.removals.get().ref)
    assert (carried(pip)[-1], carried(cast.ann)) == ("1 Backpack", ["6 Torch"])


@pytest.mark.parametrize(("is_flat", "held"), [(True, "10"), (False, "55")])
def test_gear_that_is_not_weighed_fills_no_container(cast, is_flat, held):
    change_settings(cast.gm, flat_gear=is_flat)
    pack = item("Backpack", 2, item("Tent", 45), coins("gp", 100), capacity=Decimal(40))
    assert f"{held} of 40 lb" in sheet_of(cast, cast.add("Smith", pack)).text


def test_under_flat_gear_the_lines_add_up_to_the_load(cast):
    change_settings(cast.gm, flat_gear=True, encumbrance="ose")
    smith = cast.add("Smith", item("Anvil", 100), item("Sack", 1, coins("gp", 500)))
    page = sheet_of(cast, smith)
    assert [cell.text for cell in page.soup.select(".items .number")] == ["flat", "flat", "50 lb"]
    assert ("Load 58 lb" in page.text, "counts as 8 lb" in page.text) == (True, True)


def test_creatures_get_their_singular_and_are_numbered_on(cast):
    open_page(cast.gm, cast.url("new-creatures")).press("Add", name="9 goblins", hidden="on")
    for name in ("2 harpies", "2 men-at-arms", "2 goblins", "2 Goblins", "1 goblin", "2 pegasus"):
        open_page(cast.gm, cast.url("new-creatures")).press("Add", name=name)
    names = cast.campaign.characters.filter(role="creature", seal=None).order_by("pk")
    assert [each.name for each in names] == [
        *("Harpy 1", "Harpy 2", "Man-at-arms 1", "Man-at-arms 2"),
        *(f"Goblin {n}" for n in range(1, 6)),
        *("Pegasus 1", "Pegasus 2"),
    ]
