import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP, PHONE

NAME_OF_THE_FOCUSED = """() => {
    const control = document.activeElement, box = control.getBoundingClientRect();
    const name = control.ariaLabel ?? (control.labels?.[0] ?? control).textContent;
    return box.width && box.height ? name.replace(/\\s+/g, " ").trim() : "";
}"""


def tab_to(page, name):
    for _ in range(120):
        page.keyboard.press("Tab")
        if page.evaluate(NAME_OF_THE_FOCUSED) == name:
            return
    pytest.fail(f"Tab never reaches {name!r} on {page.url}")


def enter(page, *names):
    """Each leads to another page."""
    for name in names:
        tab_to(page, name)
        with page.expect_navigation():
            page.keyboard.press("Enter")


def act(page, name, then_shown):
    """In place if there is JavaScript."""
    tab_to(page, name)
    page.keyboard.press("Enter")
    expect(page.locator("body")).to_contain_text(then_shown, use_inner_text=True)
    page.wait_for_load_state()


def write(page, texts):
    for name, text in texts.items():
        tab_to(page, name)
        page.keyboard.type(text)


@pytest.mark.parametrize("scripts", [True, False], ids=["with JavaScript", "without"])
def test_a_whole_night_by_keyboard(committed, server, visit, scripts):
    table = committed.url("table")
    gm = visit(server, table, committed.gm, DESKTOP, java_script_enabled=scripts)
    player = visit(server, table, committed.other, PHONE, java_script_enabled=scripts)

    enter(player, "Add your character")
    write(player, {"Name": "Borin", "Strength": "15", "Hit points": "30", "Maximum": "30"})
    enter(player, "Add character")
    write(player, {"Add an item": "6 torches"})
    act(player, "Add", "Torch")
    act(player, "Take 1 damage", "29/30")
    act(player, "Light: Torch", "6 turns")
    write(player, {"Dice": "2d6+100"})
    act(player, "Roll dice", "Borin's 2d6+100")
    enter(gm, "Table")
    act(gm, "Next turn", "turn 1")

    enter(gm, "New obstacle")
    write(gm, {"Name": "The pit", "Size, ft": "40", "Depth, ft": "10"})
    enter(gm, "Save and show")
    enter(player, "Table", "Jump it with Borin", "Ask the GM")
    enter(gm, "Table")
    act(gm, "Confirm", "At the bottom: Borin")
    enter(gm, "Run the crossing", "Haul up", "Move")
    act(gm, "More", "Put away")
    act(gm, "Put away", "put away")

    enter(gm, "Table", "New obstacle")
    write(gm, {"Name": "The wall", "Crossed by": "Climbing up", "Size, ft": "15"})
    enter(gm, "Save and show")
    act(gm, "Roll their climbs", re.compile("Climbed up|Fell"))

    enter(gm, "Table", "Call for a roll", "Call for the roll")
    enter(player, "Table")
    act(player, "Roll for Borin", re.compile("Succeeded|Failed"))

    enter(gm, "Treasure", "New stash")
    write(gm, {"Name": "The hoard"})
    enter(gm, "Add stash")
    write(gm, {"Add an item": "100 gp"})
    act(gm, "Add", "Gold pieces")
    enter(gm, "Divide", "Divide it", "Give experience")
    enter(gm, "Give experience")

    enter(player, "Sheet")
    expect(player.locator("#purse")).to_contain_text("50 gp")
    expect(player.locator("#vitals")).to_contain_text("50")
    enter(player, "Add a list, or buy")
    write(player, {"Items, with commas or new lines between them": "lantern"})
    act(player, "Preview", "Pay and add")
    enter(player, "Pay and add")
    expect(player.locator("#purse")).to_contain_text("40 gp")
    act(player, "More", "Go up a level")
    enter(player, "Go up a level")
    player.keyboard.type("4")
    enter(player, "Go up a level")
    expect(player.locator("body")).to_contain_text("Borin is now level 2")
    assert committed.verified().replayed == 5
