"""What the sheet and the treasure cost in taps, on a phone."""

from dataclasses import replace
from decimal import Decimal

from playwright.sync_api import expect

from campaign.sheets import counts
from campaign.sheets.services import update_character
from campaign.treasure.coins import coins
from tests.browser.conftest import fill, press
from tests.cast import fresh, purse
from tests.factories import item

FOURTEEN = (
    "chain mail, shield, sword, dagger, bow, 20 arrows, backpack, 6 torches, rope 50', rations, "
    "waterskin, tinderbox, 12 iron spikes, 30 gp"
)
COUNT_TAPS = """addEventListener("pointerdown", () => {
    sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1; }, {capture: true})"""


def counting_taps(page):
    """Returns what gives the count so far."""
    page.add_init_script(COUNT_TAPS)
    page.reload()
    return lambda: int(page.evaluate("sessionStorage.taps"))


def test_fourteen_items_take_at_most_twelve_taps(committed, server, visit):
    page = visit(server, committed.url("sheet", committed.ann), committed.player)
    taps = counting_taps(page)
    press(page, "Add a list, or buy")
    page.get_by_label("Items, with commas").click()
    page.keyboard.type(FOURTEEN)
    press(page, "Preview")
    for choice in ("Long sword", "Iron rations (a week"):
        page.get_by_label(choice).click()
    press(page, "Save to Ann")
    expect(page.locator("#equipment li")).to_have_count(14)
    assert (taps() <= 12, fresh(committed.ann).jumper().load) == (True, Decimal("130.2"))


def test_seven_damage_takes_two_taps_and_a_number(committed, server, visit):
    pip = committed.add("Pip", hp=7, max_hp=12)
    page, gm = (
        visit(server, committed.url("sheet", pip), committed.player),
        visit(server, committed.url("table"), committed.gm),
    )
    taps = counting_taps(page)
    page.evaluate("window.unreloaded = true")
    page.get_by_role("link", name="Hit points").click()
    page.keyboard.type("7")
    press(page, "Damage")
    expect(page.locator("#hit-points")).to_contain_text("0/12")
    expect(page.get_by_role("link", name="Hit points")).to_be_focused()
    expect(gm.locator("#party")).to_contain_text("down")
    assert (taps(), page.evaluate("window.unreloaded")) == (2, True)


def test_a_number_being_typed_outlasts_other_peoples_changes(committed, server, visit):
    pip = committed.add("Pip", item("Arrows", 0, quantity=20), hp=7)
    page = visit(server, committed.url("sheet", pip), committed.player)
    page.get_by_role("link", name="Arrows × 20").press("Enter")
    page.keyboard.type("=12")
    counts.change_count(committed.gm, character=pip, what=pip.items.get().ref, by=-1)
    expect(page.locator("#equipment")).to_contain_text("× 19")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("went from 20 to 19")
    page.keyboard.press("Enter")
    expect(page.locator("#equipment")).to_contain_text("× 12")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_each_quick_tap_on_a_stepper_counts_but_a_retry_does_not(committed, server, visit):
    pip = committed.add("Pip", hp=9)
    page = visit(server, committed.url("sheet", pip), committed.player)
    page.get_by_role("button", name="Take 1 damage").click(click_count=3, delay=20)
    expect(page.locator("#hit-points strong")).to_have_text("6")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/count/hp/", lose_the_answer, times=1)
    press(page, "Take 1 damage")
    expect(page.locator("#failure")).to_be_visible()
    press(page, "Take 1 damage")
    expect(page.locator("#failure")).to_be_hidden()
    assert fresh(pip).hp == 5


def test_a_double_tap_in_the_dialog_reaches_nothing_beneath_it(committed, server, visit):
    pip = committed.add("Pip", hp=9)
    page = visit(server, committed.url("sheet", pip), committed.player)
    page.get_by_role("link", name="Hit points").click()
    page.evaluate("""document.querySelector("main").addEventListener("click", ({target}) => {
        if (!target.closest("dialog")) window.reached = true; })""")
    box = page.get_by_role("button", name="Damage", exact=True).bounding_box()
    page.clock.set_fixed_time(0)  # however slow the machine, the taps are then a double tap
    page.mouse.click(box["x"] + 20, box["y"] + 20)
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.mouse.click(box["x"] + 20, box["y"] + 20)
    assert (page.evaluate("window.reached"), fresh(pip).hp) == (None, 8)


def test_suggestions_arrive_once_someone_starts_to_add(committed, server, visit):
    committed.add("Pip", item("Waybread", 1))
    page = visit(server, committed.url("sheet", committed.ann), committed.player)
    fill(page, name="Way")
    expect(page.locator("#catalog [value=Waybread]")).to_have_count(1)


def test_a_revealed_hoard_becomes_experience_in_at_most_six_actions(committed, server, visit):
    rubies = replace(coins("gems", 3), name="Ruby", value=Decimal(500))
    hoard, mule = committed.stash("Hoard", coins("gp", 9000), rubies, hidden=True), committed.mule()
    party = [committed.ann, *(committed.add(f"Hero {n}", item("Gear", 40)) for n in range(4))]
    update_character(committed.player, character=committed.ann, next_level_xp=1200)
    gm = visit(server, committed.url("sheet", hoard), committed.gm)
    player = visit(server, committed.url("sheet", committed.ann), committed.player)
    taps = counting_taps(gm)
    press(gm, "Reveal to the players")
    expect(gm.locator("#identity")).not_to_contain_text("hidden")
    gm.get_by_role("link", name="Move 9").click()
    press(gm, "Divide it")
    expect(gm.locator("#divided")).to_contain_text("Hoard is divided")
    press(gm, "Give experience")
    gm.get_by_label("Experience", exact=True).click()
    gm.keyboard.press("End")
    gm.keyboard.type("+33")
    expect(gm.locator("#portions")).to_contain_text("0 → 1,436")
    press(gm, "Give experience")
    expect(gm.locator("#messages")).to_contain_text("Ann now has enough for the next level")
    expect(player.locator("#news")).to_contain_text("Ann has 1,436 experience, enough for the next")
    expect(player.locator("#vitals")).to_contain_text("enough experience for the next level")
    assert [fresh(each).jumper().move for each in (*party, mule)] == [9] * 5 + [12]
    assert (taps() <= 6, purse(hoard)) == (True, {"gp": 3353})


def test_the_four_hauls_follow_the_form(committed, server, visit):
    hoard = committed.stash("Hoard", coins("gp", 9000))
    gm = visit(server, committed.url("divide", hoard), committed.gm)
    gm.get_by_label("Move 6").click()
    expect(gm.locator("#division")).to_contain_text("Ann 1,550 gp")
    gm.get_by_label("Keep everyone's odds").click()
    expect(gm.locator("#haul-6")).to_contain_text("750 gp")
    expect(gm.get_by_label("Move 6")).to_be_checked()


def test_a_rolled_up_character_shops_in_at_most_six_taps(committed, server, visit):
    page = visit(server, committed.url("roll-up"), committed.player)
    fill(page, name="Pip")
    page.locator("main button.primary").click()
    expect(page.locator("#purse")).to_be_visible()
    pip = committed.campaign.characters.get(name="Pip")
    counts.change_count(committed.gm, character=pip, what="gp", to=110)
    taps = counting_taps(page)
    press(page, "Add a list, or buy")
    page.get_by_label("Items, with commas").click()
    page.keyboard.type("chain mail, sword")
    press(page, "Dungeon pack 28 gp 5 sp")
    page.get_by_label("Short sword").click()
    expect(page.locator("#bill")).to_contain_text("It costs 75 gp 5 sp. Paying leaves 34 gp 5 sp")
    press(page, "Pay and add")
    expect(page.locator("#messages")).to_contain_text("Pip bought 10 items for 75 gp 5 sp")
    assert (taps() <= 6, purse(pip)) == (True, {"gp": 34, "sp": 5})


def test_a_price_is_typed_over_without_losing_a_key(committed, server, visit):
    pip = committed.add("Pip", coins("gp", 100))
    page = visit(server, committed.url("add-list", pip) + "?text=lantern", committed.player)
    page.get_by_label("Price of Lantern").click()
    page.keyboard.type("12.5", delay=200)
    expect(page.locator("#bill")).to_contain_text("Paying leaves 87 gp 5 sp")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Price of Lantern")).to_have_value("12.5")
    assert purse(pip) == {"gp": 100}


def test_a_gem_is_sold_in_three_taps(committed, server, visit):
    pip = committed.add("Pip", replace(coins("gems", 1), name="Ruby", value=Decimal(500)))
    page = visit(server, committed.url("sheet", pip), committed.player)
    taps = counting_taps(page)
    press(page, "Sell")
    page.get_by_label("Ruby").click()
    expect(page.locator("#takings")).to_have_text("It brings 500 gp.")
    press(page, "Sell")
    expect(page.locator("#purse")).to_contain_text("500 gp")
    assert (taps(), purse(pip)) == (3, {"gp": 500})
