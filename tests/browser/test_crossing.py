from decimal import Decimal

import pytest
from playwright.sync_api import expect

from campaign.campaigns.services import change_settings
from campaign.sheets.jump_dice import parse_dice
from campaign.sheets.services import update_character
from campaign.sheets.sheet import NamedRoll
from jumps.obstacles import moving
from tests.browser.conftest import DESKTOP, fill, press, unfold
from tests.cast import fresh
from tests.factories import item, plate

COUNT_ANIMATIONS = """() => {
  const { animate } = Element.prototype;
  window.travelled = [];
  Element.prototype.animate = function (...how) {
    travelled.push(this.dataset.token);
    return animate.apply(this, how);
  };
}"""


def test_a_party_crosses_by_rope_by_being_carried_and_the_hard_way(committed, server, visit):
    borin = committed.add("Borin", item("Pack", 5, item("Loot", 40)), hp=30)
    pip, wat = committed.add("Pip", ancestry="Halfling"), committed.add("Wat", hp=30)
    for who, feet in ((committed.ann, "12"), (borin, "12"), (wat, "3")):
        own = {"running_dice": parse_dice(feet), "ignores_load": True}
        update_character(committed.gm, character=who, standing_dice=parse_dice("1"), **own)
    gm = visit(server, committed.url("table"), committed.gm, DESKTOP)
    player = visit(server, committed.url("table"), committed.player)

    press(gm, "New obstacle")
    unfold(gm, "Footing")
    fill(gm, name="The chasm", gap=10, depth=30, gm_notes="Rats below")
    press(gm, "Save as a draft")
    expect(gm.locator("#about")).to_contain_text("Rats below")
    player.reload()
    expect(player.get_by_text("The chasm")).to_have_count(0)
    press(gm, "Show it to the players")
    press(player, "The chasm")
    expect(player.locator("#about")).not_to_contain_text("Rats")

    press(player, "Jump with Borin")
    press(player, "Throw gear first")
    player.get_by_label("Pack · 45 lb").check()
    expect(player.locator("#verdict")).to_contain_text("with 0 lb")
    press(player, "Throw it")
    expect(gm.locator("#in-words")).to_contain_text("On the far side: Borin's Pack.")
    expect(gm.locator("#picture .gear")).to_have_count(1)

    player.get_by_label("Tie a rope on").check()
    press(player, "Ask the GM")
    press(player, "See the board")
    press(player, "Jump with Ann")
    player.get_by_label("Carry someone").select_option(pip.ref)
    press(player, "Ask the GM")
    press(player, "See the board")
    expect(gm.locator("#board")).to_contain_text("Carrying Pip")
    press(gm, "Roll their jumps")

    expect(player.locator("#in-words")).to_contain_text("At the bottom: Wat.")
    expect(player.locator("#picture .rope")).to_have_count(1)
    expect(player.locator("#board")).to_contain_text(f"Wat took {30 - fresh(wat).hp} damage.")
    press(gm, "Haul up")
    gm.get_by_label("Far side", exact=True).check()
    press(gm, "Move")
    press(player, "Pick up")
    press(player, "Pick it up")
    expect(gm.locator("#in-words")).to_have_text("On the far side: Ann, Borin, Pip, Wat.")
    unfold(gm, "More")
    press(gm, "Put away")
    expect(gm.locator("h1")).to_contain_text("put away")
    assert (fresh(borin).jumper().load, committed.verified().replayed) == (45, 3)


def describe(gm, table, name, kind, gap):
    gm.goto(table)
    press(gm, "New obstacle")
    gm.get_by_label("Crossed by").select_option(label=kind)
    fill(gm, name=name, gap=gap)


def test_a_party_goes_down_a_shaft_and_across_a_river(committed, server, visit):
    change_settings(committed.gm, typed_dice=True)
    committed.add("Tam", rolls=(NamedRoll("Climb", "d%<=87"),), strength=20, hp=4)
    borin = committed.add("Borin", plate(), item("Pack", 55), strength=17, dexterity=8, hp=12)
    update_character(committed.gm, character=committed.ann, strength=20, dexterity=20)
    gm = visit(server, committed.url("table"), committed.gm, DESKTOP)
    player, table = visit(server, committed.url("table"), committed.player), gm.url

    describe(gm, table, "The shaft", "Climbing down", 60)
    expect(gm.get_by_label("Depth, ft")).to_be_hidden()
    press(gm, "Save and show")
    press(player, "Climb it with Tam")
    expect(player.locator("#verdict")).to_contain_text("87% safe")
    fill(player, faces=31)
    press(player, "Ask the GM")
    press(gm, "Confirm Tam's climb")
    expect(player.locator("#result")).to_contain_text("Climbed down")

    press(player, "Back to the board")
    press(player, "Climb down with Borin")
    expect(player.locator("#verdict")).to_contain_text("30% risk of going to 0 hp")
    player.get_by_label("Tie a rope on").check()
    expect(player.locator("#verdict")).to_contain_text("No risk of going to 0 hp")
    fill(player, faces=19)
    press(player, "Ask the GM")
    expect(gm.locator("#board")).to_contain_text("Roped.")
    press(gm, "Roll roped")
    expect(player.locator("#result")).to_contain_text("The rope held.")
    expect(gm.locator("#in-words")).to_have_text(
        "At the top: Borin (roped). At the foot: Ann, Tam."
    )
    press(gm, "Climb down with Borin")
    expect(gm.get_by_label("Tie a rope on")).to_be_checked()
    fill(gm, faces=4)
    press(gm, "Roll")
    press(player, "Back to the board")
    expect(player.locator("#in-words")).to_have_text("At the foot: Ann, Tam, Borin.")
    expect(player.locator("#picture .rope")).to_have_count(1)

    describe(gm, table, "The river", "Swimming", 40)
    press(gm, "Save and show")
    player.goto(table)
    press(player, "Swim it with Borin")
    expect(player.locator("#verdict")).to_contain_text("25% safe")
    press(player, "Do it: Leave the Plate mail behind")
    expect(player.locator("#verdict")).to_contain_text("85% safe")
    fill(player, faces=17)
    press(player, "Ask the GM")
    press(player, "See the board")
    expect(gm.locator("#board")).to_contain_text("Leaving: Plate mail")
    press(gm, "Roll their swims")
    expect(player.locator("#in-words")).to_have_text(
        "On the near bank: Borin's Plate mail. On the far bank: Ann, Tam, Borin."
    )
    assert (fresh(borin).hp, fresh(borin).jumper().load) == (12, 55)
    assert committed.verified().replayed == 7


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_token_travels_unless_motion_is_reduced(committed, server, visit, motion):
    pit = committed.obstacle(depth=Decimal(20))
    player = visit(server, pit.get_absolute_url(), committed.player, reduced_motion=motion)
    player.evaluate(COUNT_ANIMATIONS)
    moving.move_people(committed.gm, obstacle=pit, characters=[committed.ann], place="bottom")
    expect(player.locator("#in-words")).to_have_text("At the bottom: Ann.")
    assert player.evaluate("travelled") == ([] if motion == "reduce" else [committed.ann.ref])
