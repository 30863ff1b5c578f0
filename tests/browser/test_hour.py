"""The clock, on tables that stay open."""

from playwright.sync_api import expect

from campaign.sheets.services import create_character, update_character
from campaign.sheets.sheet import Sheet
from jumps.clock.services import set_wandering
from tests.browser.conftest import DESKTOP, press
from tests.factories import item


def tap(page, name):
    page.wait_for_timeout(500)  # or it could be the second half of a double tap
    press(page, name)


def test_an_hour_underground_in_which_nobody_loads_a_page(committed, server, visit):
    update_character(committed.gm, character=committed.ann, present=False)
    set_wandering(committed.gm, in_six=6)
    create_character(committed.player, sheet=Sheet("Tam", items=(item("Torch", 1, quantity=3),)))
    create_character(committed.other, sheet=Sheet("Mira"))
    table, loads = committed.url("table"), []
    gm = visit(server, table, committed.gm, DESKTOP)
    tam, mira = (visit(server, table, who) for who in (committed.player, committed.other))
    for page in (gm, tam, mira):
        page.on("framenavigated", loads.append)

    def all_read(words):
        for page in (gm, tam, mira):
            expect(page.locator("#clock summary")).to_contain_text(words)

    press(tam, "Light: Torch, 3 left")
    all_read("Tam's torch: 6 turns")
    expect(gm.get_by_role("button", name="Start the clock")).to_be_hidden()
    mira.locator("#clock summary").click()
    for turn in range(1, 6):
        tap(gm, "Next turn")
        all_read(f"Day 1, turn {turn}")
        expect(mira.get_by_text(f"Light for {18 - turn} turns")).to_be_visible()
        expect(gm.get_by_role("link", name="wandering check")).to_have_count(turn // 2)
    expect(tam.locator("#clock .notice")).to_contain_text("Tam's torch is about to go out.")
    expect(tam.locator("#clock .notice")).to_be_in_viewport(ratio=1)
    expect(mira.locator("#clock .notice")).to_have_count(0)
    all_read("Tam's torch: 1 turn")
    press(tam, "Light a torch for Tam")
    expect(gm.get_by_text("about to go out")).to_have_count(0)
    tap(gm, "Rest for a turn")
    all_read("Tam's torch: 5 turns")
    for page in (gm, tam, mira):
        expect(page.locator("#feed li")).to_have_count(1)
        expect(page.locator("#feed li")).to_contain_text("Tam's torch went out.")
        expect(page.locator("#clock")).not_to_contain_text("Rest is due")
    assert (loads, committed.verified().replayed) == ([], 3)


def test_the_meals_follow_the_form_and_a_rest_has_the_browsers_value(committed, server, visit):
    committed.add("Tam", item("Iron rations", 7, uses=7), hp=1, max_hp=40)
    gm = visit(server, committed.url("pass-days"), committed.gm)
    gm.get_by_label("How many days").fill("3")
    gm.get_by_label("They rest").check()
    expect(gm.locator("#plan")).to_contain_text("Tam eats 3 meals from “Iron rations”.")
    expect(gm.locator("#plan")).to_contain_text("Rest heals Tam.")
    press(gm, "Begin the day")
    expect(gm.locator("#clock summary")).to_contain_text("Day 4, turn 0")
    (roll,) = committed.events("dice.rolled")
    assert (roll.formula, len(roll.seed)) == ("3d3", 32)
