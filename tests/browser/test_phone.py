"""Under a thumb, on a poor connection."""

import re

from playwright.sync_api import expect

from campaign.treasure.coins import coins
from jumps.rolls.services import confirm_roll
from tests.browser.conftest import PHONE, fill, press
from tests.factories import item

BUSY = re.compile("busy")


def test_the_sheet_the_dice_and_the_table_are_each_one_tap_away(committed, server, visit):
    page = visit(server, committed.url("history"), committed.player)

    def tap(control):
        assert control.bounding_box()["y"] > PHONE["height"] - 70
        control.click()

    tap(page.get_by_role("link", name="Sheet", exact=True))
    expect(page.locator("h1")).to_have_text("Ann")
    tap(page.get_by_label("More dice"))
    press(page, "d20")
    expect(page.locator("#dice-result")).to_contain_text("Ann's 1d20")
    tap(page.get_by_role("link", name="Table", exact=True))
    expect(page.locator("#feed")).to_contain_text("1d20")


def test_a_first_visit_is_small_installable_and_from_this_site_alone(committed, server, visit):
    committed.roll(obstacle=committed.obstacle())
    page = visit(server, committed.url("table"), committed.player)
    entries = "['navigation', 'resource'].flatMap(type => performance.getEntriesByType(type))"
    sizes = dict(page.evaluate(f"{entries}.map(each => [each.name, each.transferSize])"))
    assert all(address.startswith(server.url) for address in sizes)
    assert 30_000 < sum(sizes.values()) < 120_000

    address = page.locator("[rel=manifest]").evaluate("link => link.href")
    manifest = page.request.get(address)
    assert "immutable" in manifest.headers["cache-control"]
    assert manifest.json()["display"] == "standalone"
    for icon in manifest.json()["icons"]:
        picture = page.request.get(address.replace("manifest.webmanifest", icon["src"]))
        assert picture.headers["content-type"] == "image/png"


def test_a_tap_answers_at_once_and_costs_one_round_trip(committed, server, visit):
    borin = committed.add("Borin", hp=9, max_hp=12)
    page, held = visit(server, borin.get_absolute_url(), committed.player), []
    page.route("**/count/hp/", lambda route: held.append(route))
    damage = page.get_by_label("Take 1 damage")
    damage.click()
    expect(damage).to_have_class(re.compile("pressed"))
    expect(page.locator("#slow")).to_be_visible()
    with page.expect_response("**/count/hp/") as answer:
        held[0].continue_()
    assert answer.value.status == 200
    expect(page.locator("#hit-points")).to_contain_text("8")
    expect(page.locator("html")).not_to_have_class(BUSY)
    expect(page.locator("#slow")).to_be_hidden()
    expect(damage).to_be_focused()


def test_a_form_that_would_leave_the_page_stays_while_there_is_no_connection(
    committed, server, visit
):
    page = visit(server, committed.url("new-character"), committed.player)
    fill(page, name="Borin")
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    press(page, "Add character")
    expect(page.locator("#failure")).to_contain_text("nothing was sent")
    expect(page.locator("[name=name]")).to_have_value("Borin")
    page.context.set_offline(False)
    press(page, "Add character")
    expect(page.locator("h1")).to_have_text("Borin")


def test_a_menu_shuts_on_escape_and_on_a_tap_elsewhere(committed, server, visit):
    page = visit(server, committed.ann.get_absolute_url(), committed.player)
    for shut in (lambda: page.keyboard.press("Escape"), page.locator("h1").click):
        page.locator("#sheet-menu summary").click()
        expect(page.get_by_role("link", name="Download")).to_be_visible()
        shut()
        expect(page.get_by_role("link", name="Download")).to_be_hidden()


def test_news_can_be_tapped_while_typing(committed, server, visit):
    jump = committed.ask(committed.add("Pip"))
    page = visit(server, committed.ann.get_absolute_url(), committed.player)
    page.get_by_label("Add an item").focus()
    confirm_roll(committed.gm, roll=jump)
    page.locator("#news.overhead a").first.click()
    page.wait_for_url(f"**{jump.get_absolute_url()}")


def test_news_gets_out_of_the_way_of_someone_who_begins_to_type(committed, server, visit):
    page = visit(server, committed.ann.get_absolute_url(), committed.player)
    committed.throw(dice="d20", by=committed.gm)
    expect(page.locator("#news:not(.overhead) .toast")).to_be_visible()
    page.get_by_label("Add an item").focus()
    expect(page.locator("#news.overhead .toast")).to_be_visible()


def test_news_leaves_the_button_that_jumps_uncovered(committed, server, visit):
    path = committed.url("ask-at", committed.ann, committed.obstacle(depth=30))
    page = visit(server, path, committed.player, {**PHONE, "height": 500})
    committed.throw(dice="d20", by=committed.gm)
    toast = page.locator("#news .toast").bounding_box()
    assert toast["y"] + toast["height"] <= page.locator(".sticky").bounding_box()["y"]


def test_a_double_tap_that_dismisses_news_presses_nothing_under_it(committed, server, visit):
    page = visit(server, committed.ann.get_absolute_url(), committed.player)
    committed.throw(dice="d20", by=committed.gm)
    page.evaluate("() => { taps = 0; document.addEventListener('click', () => taps++); }")
    page.get_by_label("Dismiss").dblclick()
    expect(page.locator("#news .toast")).to_have_count(0)
    assert page.evaluate("taps") == 1


def test_undo_is_in_view_after_a_removal(committed, server, visit):
    pip = committed.add("Pip", item("Rope", 5), hp=4)
    page = visit(server, committed.url("item", pip, pip.items.get()), committed.player)
    press(page, "Remove from the sheet")
    expect(page.get_by_role("button", name="Undo")).to_be_in_viewport()


def test_a_menu_stays_on_a_narrow_screen(committed, server, visit):
    committed.add("Wat the Torchbearer")
    cart = committed.stash("Cart", coins("gp", 9), by=committed.player)
    page = visit(server, cart.get_absolute_url(), committed.player, {**PHONE, "width": 320})
    for menu in page.locator(".menu").all():
        menu.locator("summary").click()
        expect(menu.locator("div")).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
