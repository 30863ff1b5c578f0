"""The table as the one screen of a night."""

import pytest
from playwright.sync_api import expect

from campaign.gear.services import add_item
from campaign.sheets.services import create_character, create_creatures, update_character
from campaign.sheets.sheet import NamedRoll, Sheet
from jumps.rolls.services import void_roll
from tests.browser.conftest import DESKTOP, press
from tests.browser.slow import slow_line
from tests.cast import fresh
from tests.factories import item

TALL_PHONE = {"width": 390, "height": 844}
# The ones that are whole on the screen, and that nothing covers at the top or bottom.
IN_VIEW = """all => all.filter(each => {
    const {left, top, bottom, width} = each.getBoundingClientRect();
    const isAt = y => each.contains(document.elementFromPoint(left + width / 2, y));
    return isAt(top + 3) && isAt(bottom - 3);
}).length"""
# Each word that is drawn on more than one line, or past the edge of the screen.
BROKEN_WORDS = """part => {
    const broken = [], texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        if (texts.currentNode.parentElement.closest(".read-aloud, .menu > div")) continue;
        for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            const boxes = [...range.getClientRects()];
            if (boxes.length > 1 || boxes[0]?.right > innerWidth) broken.push(word[0]);
        }
    }
    return broken;
}"""


def fighter(member, name):
    rolls, items = (NamedRoll("Sword", "d20+1, d8"),), (item("Arrow", 1, quantity=6),)
    return create_character(
        member, sheet=Sheet(name, hp=12, max_hp=12, ac=5, rolls=rolls, items=items)
    )


def wound(page, part, name, amount):
    page.locator(part).get_by_role("link", name=f"{name}:").click()
    page.keyboard.type(str(amount))
    page.wait_for_timeout(1000)  # or it could be the second half of a double tap
    press(page, "Damage")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_two_rounds_of_a_fight_in_which_nobody_loads_a_page(committed, server, visit):
    update_character(committed.gm, character=committed.ann, present=False)
    borin, mira = fighter(committed.player, "Borin"), fighter(committed.other, "Mira")
    create_creatures(committed.gm, sheet=Sheet("Goblin", hp=7, max_hp=7, ac=6), count=2)
    table, loads = committed.url("table"), []
    gm = visit(server, table, committed.gm, DESKTOP)
    phones = [visit(server, table, who, TALL_PHONE) for who in (committed.player, committed.other)]
    for page in (gm, *phones):
        page.on("framenavigated", loads.append)

    for number, condition in enumerate(("hurt", "down")):
        for phone, name in zip(phones, ("Borin", "Mira"), strict=True):
            press(phone, "Roll Sword")
            expect(gm.locator("#feed li").first).to_contain_text(f"{name} Sword")
        wound(gm, "#creatures", "Goblin 1", 4)
        gm.get_by_label("Dice", exact=True).last.fill("2x d20>=15 goblins")
        gm.keyboard.press("Enter")
        for phone in phones:
            expect(phone.locator("#creatures li").first).to_contain_text(condition)
            expect(phone.locator("#feed li")).to_have_count(3 * number + 3)
            expect(phone.locator("#feed li").first).to_contain_text("of 2 succeeded")
            expect(phone.locator("#feed li").first).to_be_in_viewport(ratio=1)
        wound(phones[0], "#own", "Borin", 3)
        wound(gm, "#party", "Mira", 2)
        expect(gm.locator("#party li").first).to_contain_text(f"{9 - 3 * number}/12")
        expect(phones[1].locator("#own")).to_contain_text(f"{10 - 2 * number}/12")

    press(phones[1], "Use 1: Arrow, 6 left")
    expect(phones[1].locator("#own")).to_contain_text("use 1 of 5")
    press(gm, "Clear them")
    for phone in phones:
        expect(phone.locator("#creatures li")).to_have_count(0)
    assert (loads, fresh(borin).hp, fresh(mira).hp) == ([], 6, 8)
    assert committed.verified().replayed == 6


def test_the_party_and_the_newest_rolls_are_on_the_first_screen(committed, server, visit):
    party = [committed.ann, *(fighter(committed.player, f"Hero {n}") for n in range(5))]
    for number in range(19):
        committed.throw(party[number % 6], "d20+1, d8", note="Sword")
    committed.roll()
    gm = visit(server, committed.url("table"), committed.gm, DESKTOP)
    assert gm.locator("#party li").evaluate_all(IN_VIEW) == 6
    assert gm.locator("#feed li").evaluate_all(IN_VIEW) >= 8
    for who in (committed.gm, committed.player):
        phone = visit(server, committed.url("table"), who, TALL_PHONE)
        assert phone.locator("#feed li").first.evaluate_all(IN_VIEW) == 1


def test_a_roll_costs_an_open_table_one_request(committed, server, visit):
    page, asked = visit(server, committed.url("table"), committed.other), []
    page.on("request", lambda request: asked.append(request.url))
    for number in range(3):
        committed.throw(dice="d6", note=f"n{number}")
        expect(page.locator("#feed li").first).to_contain_text(f"n{number}")
    page.wait_for_timeout(300)
    assert [url for url in asked if "/campaigns/" in url] == [page.url] * 3


def test_the_feed_keeps_20_until_older_ones_are_asked_for(committed, server, visit):
    first, *_ = [committed.throw(dice="d6", note=f"n{number}") for number in range(20)]
    page = visit(server, committed.url("table"), committed.other, DESKTOP)
    lines, older = page.locator("#feed li"), page.get_by_role("link", name="Older rolls")
    expect(older).to_be_hidden()
    committed.throw(dice="d6", note="n20")
    expect(older).to_be_visible()
    void_roll(committed.gm, roll=first, reason="Cocked")
    committed.throw(dice="d6", note="n21")
    expect(lines.first).to_contain_text("n21")
    expect(lines).to_have_count(20)
    older.click()
    expect(lines.last).to_contain_text("Void")
    committed.throw(dice="d6", note="n22")
    expect(lines).to_contain_text([f"n{number}" for number in range(22, -1, -1)])
    expect(older).to_be_hidden()


def test_two_taps_on_use_1_use_two_on_a_slow_line(committed, server, visit):
    torches = add_item(committed.gm, character=committed.ann, item=item("Arrow", 1, quantity=6))
    with slow_line(server, round_trip=0) as line:
        page = visit(line, committed.ann.get_absolute_url(), committed.player)
        line.round_trip = 2.5
        page.get_by_role("button", name="Use 1: Arrow").dblclick()
        page.wait_for_timeout(1300)
        page.get_by_role("button", name="Use 1: Arrow").click()
        expect(page.locator("#equipment")).to_contain_text("× 4")
    assert fresh(torches).quantity == 4


def test_going_back_after_a_move_ticks_nothing_else(committed, server, visit):
    pip = committed.add("Pip", item("Anvil", 50), item("Bell", 20))
    page = visit(server, committed.url("move-things", pip), committed.player)
    page.get_by_label("Anvil").check()
    page.get_by_label("Where to").select_option("Ann")
    press(page, "Move")
    expect(page.locator("#messages")).to_contain_text("Moved Anvil")
    page.go_back()
    expect(page.get_by_label("Bell")).not_to_be_checked()


def test_the_table_fits_a_phone_with_large_text(committed, server, visit):
    borin = fighter(committed.player, "Borin Stonehelm")
    add_item(committed.gm, character=borin, item=item("Anvil", 140))
    committed.throw(borin, check="constitution")
    page = visit(server, committed.url("table"), committed.player, TALL_PHONE)
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    expect(page.locator("#party h2")).to_contain_text("moves at 6")
    assert page.locator("main").evaluate(BROKEN_WORDS) == []
    assert page.evaluate("document.documentElement.scrollWidth") == TALL_PHONE["width"]


def test_a_roll_that_lands_above_a_scrolled_feed_is_announced(committed, server, visit):
    for _ in range(15):
        committed.throw(dice="d6")
    page = visit(server, committed.url("table"), committed.other, TALL_PHONE)
    page.locator(".lines").evaluate("lines => lines.scrollBy(0, 60)")
    committed.throw(dice="d6", note="Morale")
    expect(page.locator("#news:not(.quiet)")).to_contain_text("Morale")
    page.wait_for_timeout(100)
    expect(page.locator("#news .toast")).to_be_in_viewport(ratio=1)


def test_a_late_answer_does_not_close_the_next_dialog(committed, server, visit):
    orcs = create_creatures(committed.gm, sheet=Sheet("Orc", hp=8, max_hp=8), count=2)
    page, held = visit(server, committed.url("table"), committed.gm, DESKTOP), []
    page.route("**/count/hp/*", lambda route: held.append(route), times=1)
    page.get_by_role("link", name="Orc 1:").press("Enter")
    page.keyboard.type("-2\n")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Orc 2:").press("Enter")
    page.keyboard.type("-3")
    held[0].continue_()
    expect(page.locator("#creatures")).to_contain_text("6/8")
    page.keyboard.press("Enter")
    expect(page.locator("#creatures")).to_contain_text("5/8")
    assert [fresh(orc).hp for orc in orcs] == [6, 5]


def test_a_request_is_in_view_however_far_down_the_gm_is(committed, server, visit):
    create_creatures(committed.gm, sheet=Sheet("Orc"), count=20)
    page = visit(server, committed.url("table"), committed.gm, TALL_PHONE)
    page.locator("#creatures li").last.scroll_into_view_if_needed()
    committed.ask()
    expect(page.locator("#waiting .badge")).to_be_in_viewport()
    assert page.get_by_label("More dice").evaluate_all(IN_VIEW) == 1


@pytest.mark.parametrize("route", ["party", "new-call", "experience"])
def test_the_button_under_a_long_list_of_names_is_in_view(committed, server, visit, route):
    for number in range(30):
        committed.add(f"Hero {number}")
    page = visit(server, committed.url(route), committed.gm, TALL_PHONE)
    assert page.locator("main .primary").evaluate_all(IN_VIEW) == 1
