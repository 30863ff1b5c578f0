import re

from playwright.sync_api import expect

from campaign.gear.services import add_item
from campaign.models import Character
from campaign.sheets.services import create_character, create_creatures, update_character
from jumps.obstacles import moving
from jumps.obstacles.services import call_on
from tests.browser.conftest import DESKTOP, fill, press, unfold
from tests.browser.test_first_night import RESULT
from tests.cast import fresh
from tests.factories import SheetFactory, item, plate


def test_twelve_jumpers_cross_a_new_obstacle_in_five_actions(committed, server, visit):
    for number in range(9):
        committed.add(f"Hero {number}")
    for name in ("Wat", "Hob"):
        create_character(
            committed.player, sheet=SheetFactory(name=name), role=Character.Role.HIRELING
        )
    create_creatures(committed.gm, sheet=SheetFactory(name="Goblin"), count=4)
    gm = visit(server, committed.url("table"), committed.gm, DESKTOP)

    press(gm, "New obstacle")
    fill(gm, name="The chasm")
    fill(gm, gap=12)
    press(gm, "Save and show")
    press(gm, "Roll their jumps")

    expect(gm.locator("#board .outcome")).to_have_count(12)
    expect(gm.locator("#board input:checked")).to_have_count(0)
    assert len({event.secret for event in committed.events("jump.rolled")}) == 12


def test_a_jump_by_post_with_no_javascript(committed, server, visit):
    borin = committed.add("Borin", plate(), item("Pack", 5, item("Loot", 40)))
    call_on(committed.gm, obstacle=committed.obstacle(11), characters=[borin])
    player = visit(server, "/", committed.player, java_script_enabled=False)

    expect(player).to_have_title(re.compile(r"^\(1\) "))
    press(player, "Jump")
    press(player, "Do it: Drop the Pack")
    expect(player.locator("#verdict")).to_contain_text("Leaving: Pack")
    press(player, "Roll")
    expect(player.locator("#result .answer")).to_contain_text(RESULT)
    player.get_by_text("BBCode").first.click()
    expect(player.get_by_label("BBCode to copy")).to_have_value(
        re.compile(r"\[b\]Borin's.*\[url=http", re.S)
    )

    press(player, "Table")
    press(player, "Jump")
    expect(player.get_by_role("link", name="Jump The chasm")).to_be_visible()
    fill(player, gap=12)
    player.keyboard.press("Enter")
    expect(player.locator("#verdict")).to_contain_text("5/8")
    press(player, "Ask the GM")
    gm = visit(server, committed.url("table"), committed.gm, java_script_enabled=False)
    press(gm, "Confirm")
    expect(gm.locator("#feed")).to_contain_text("Ann")
    assert [event.guarantee for event in committed.events("jump.rolled")] == ["unseeded"] * 2


def test_advice_is_one_tap_and_the_gear_waits_at_the_obstacle(committed, server, visit):
    borin = committed.add("Borin", plate(), item("Pack", 5, item("Loot", 40)))
    chasm = committed.obstacle(11, approved=True)
    player = visit(server, committed.url("ask-at", borin, chasm), committed.player)
    press(player, "Do it: Drop the Pack")
    expect(player.locator("#workings")).to_contain_text("2d4+4")
    press(player, "Roll")
    press(player, "Back to the board")
    assert fresh(borin).jumper().load == 70
    moving.move_people(committed.gm, obstacle=chasm, characters=[borin], place="near")
    press(player, "Pick up")
    press(player, "Pick it up")
    expect(player.locator("#left")).to_be_hidden()
    assert fresh(borin).jumper().load == 115


def test_a_house_rule_from_the_workshop_is_used_by_a_player(committed, server, visit):
    gm = visit(server, committed.url("workshop"), committed.gm, DESKTOP)
    unfold(gm, "Which dice")
    fill(gm, name="Springheel", **{"rows.2.running": "1d0"})
    expect(gm.locator("#effect")).to_contain_text("Row 3: Running")
    fill(gm, **{"rows.2.running": "3d6+10"})
    expect(gm.locator("#effect")).to_contain_text("13–28 ft")
    press(gm, "Save as a new version")
    expect(gm.locator("h1")).to_have_text("Springheel")

    player = visit(server, committed.url("ask", committed.ann), committed.player)
    fill(player, gap=13)
    press(player, "Ask the GM")
    press(gm, "Table")
    press(gm, "Confirm")
    expect(player.locator("#result")).to_contain_text("3d6+10")
    expect(player.locator("#workings")).to_contain_text("“Springheel”, version 2")


def test_the_sheet_updates_in_place(committed, server, visit):
    player = visit(server, committed.url("sheet", committed.ann), committed.player)
    player.evaluate("window.unreloaded = true")
    # If focus waited on a timer, a live update could arrive first and undo it.
    player.evaluate("() => { window.setTimeout = () => 0; }")
    fill(player, name="Anvil")
    press(player, "Add")
    expect(player.locator("#add-item")).to_contain_text("give its weight")
    expect(player.locator("[name=weight]")).to_be_focused()
    player.keyboard.type("35 kg\n")
    expect(player.locator("#figures")).to_contain_text("77.16")
    expect(player.locator("[name=name]")).to_be_focused()
    expect(player.locator("[name=name]")).to_have_value("")
    add_item(committed.gm, character=committed.ann, item=plate())
    player.get_by_role("button", name="Take off: Plate mail").dblclick(delay=80)
    player.get_by_role("button", name="Wear: Plate mail").press("Enter")
    expect(player.get_by_role("button", name="Take off: Plate mail")).to_be_focused()
    assert player.evaluate("window.unreloaded")


def test_a_ruling_is_previewed_and_a_changed_sheet_stops_it(committed, server, visit):
    jump = committed.ask(gap=12)
    gm = visit(server, jump.get_absolute_url(), committed.gm, DESKTOP)
    fill(gm, modifier="-2", reason="Wet stone")
    expect(gm.locator("#story")).to_contain_text("2d4+5")
    update_character(committed.player, character=committed.ann, strength=18)
    expect(gm.locator("#result")).to_contain_text("strength 12 → 18")
    press(gm, "Confirm and roll")
    expect(gm.locator("#terms")).to_contain_text("has changed")
    press(gm, "Confirm and roll")
    expect(gm.locator("#result")).to_contain_text("2d4+8")


def test_the_keyboard_keeps_its_place(committed, server, visit):
    borin = committed.add("Borin", plate(), item("Pack", 5, item("Loot", 40)))
    player = visit(server, committed.url("ask", borin), committed.player)
    gm = visit(server, committed.url("table"), committed.gm, DESKTOP)
    expect(player.locator("[name=gap]")).to_be_focused()
    player.keyboard.type("11")
    player.get_by_role("button", name="Do it: Drop the Pack").press("Enter")
    expect(player.locator("#workings")).to_be_focused()
    press(player, "Ask the GM")
    expect(gm.locator("[aria-live]", has_text="1 waiting on you")).to_be_visible()
    gm.get_by_role("button", name="Confirm").press("Enter")
    expect(gm.locator("main")).to_be_focused()
    expect(player.locator("#result .answer")).to_contain_text(RESULT)
