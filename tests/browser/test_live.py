from playwright.sync_api import expect

from farledge.managing.services import remove_member
from jumps.rolls.services import confirm_roll
from tests.browser.conftest import fill, press


def test_typing_and_focus_survive_someone_elses_roll(committed, server, visit):
    pip = committed.add("Pip")
    for route, field in (("sheet", "name"), ("ask", "gap"), ("edit-character", "ancestry")):
        page = visit(server, committed.url(route, committed.ann), committed.player)
        fill(page, **{field: "1"})
        committed.roll(pip)
        expect(page.locator("#news")).to_contain_text("Pip's running jump")
        expect(page.locator("#news svg.leap")).to_be_visible()
        page.keyboard.type("2")
        expect(page.locator(f"[name={field}]")).to_have_value("12")


def test_unticking_survives_a_refresh(committed, server, visit):
    pip, chasm = committed.add("Pip"), committed.obstacle()
    gm = visit(server, chasm.get_absolute_url(), committed.gm)
    gm.get_by_label("Ann", exact=True).uncheck()
    committed.roll(pip, obstacle=chasm)
    expect(gm.locator("#board .outcome")).to_have_count(1)
    expect(gm.locator("#board input:checked")).to_have_count(0)


def test_seven_tabs_all_hear(committed, server, visit):
    first = visit(server, committed.url("table"), committed.player)
    tabs = [first, *(first.context.new_page() for _ in range(6))]
    for tab in tabs[1:]:
        tab.goto(committed.url("table"))
    committed.roll()
    for tab in tabs:
        expect(tab.locator("#feed")).to_contain_text("Ann")


def test_a_browser_with_no_shared_workers_hears_too(committed, server, visit):
    page = visit(server, "/", committed.player)
    page.add_init_script("delete window.SharedWorker")
    page.goto(committed.url("table"))
    committed.roll()
    expect(page.locator("#feed")).to_contain_text("Ann")


def test_a_page_says_it_is_offline_and_then_catches_up(committed, shared_site, visit):
    with shared_site().serving() as site:
        page = visit(site, committed.url("table"), committed.player)
        jump = committed.ask()
        expect(page.locator("#now")).to_contain_text("Ann")
    expect(page.locator("#offline")).to_be_visible()
    press(page, "Withdraw")
    expect(page.locator("#failure")).to_contain_text("could not be reached")
    confirm_roll(committed.gm, roll=jump)
    with site.serving():
        expect(page.locator("#feed")).to_contain_text("Ann")
        expect(page.locator("#offline")).to_be_hidden()


def test_a_removed_players_page_tells_them(committed, server, visit):
    page = visit(server, committed.url("table"), committed.other)
    committed.ask()
    expect(page.locator("#now")).to_contain_text("Ann")
    remove_member(committed.gm, target=committed.other)
    expect(page.locator("h1")).to_have_text("You are no longer in this campaign")


def test_back_shows_the_whole_page(committed, server, visit):
    page = visit(server, committed.url("table"), committed.player)
    committed.roll()
    expect(page.locator("#feed")).to_contain_text("Ann")
    press(page, "Treasure")
    page.go_back()
    expect(page.get_by_role("navigation", name="Campaign")).to_be_visible()
    expect(page.locator("#feed")).to_contain_text("Ann")


def test_the_browser_warns_if_its_random_value_was_swapped(committed, server, visit):
    page = visit(server, committed.url("ask", committed.ann), committed.player)
    page.evaluate("addEventListener('submit', (e) => (e.target.client_seed.value = 'swapped'))")
    fill(page, gap=9)
    press(page, "Ask the GM")
    expect(page.locator("#mismatch")).to_be_visible()
