"""Rolling at once, on a phone."""

import re

from playwright.sync_api import expect

from campaign.campaigns.services import change_settings
from campaign.sheets.services import give_usual_rolls, update_character
from jumps.rolls.services import void_roll
from tests.browser.conftest import fill, press


def result(page):
    return page.locator("#dice-result")


def test_a_save_takes_two_taps_from_the_sheet(committed, server, visit):
    page = visit(server, committed.ann.get_absolute_url(), committed.player)
    watching = visit(server, committed.url("rules"), committed.other)
    page.get_by_role("radio", name="Save").click()
    press(page, "Roll")
    expect(result(page)).to_contain_text("Ann's saving throw")
    (event,) = committed.events("dice.rolled")
    assert event.guarantee == "player"
    expect(watching.locator("#news")).to_contain_text(event.sentence())
    expect(page.locator("#sheet-roll")).to_be_hidden()
    result(page).get_by_role("link").click()
    expect(page.locator("#match")).to_be_visible()


def test_the_box_shows_the_chance_and_takes_rolls_in_quick_succession(committed, server, visit):
    committed.call(committed.ann)  # whose button Enter must not press
    page = visit(server, committed.url("table"), committed.player)
    box = page.get_by_label("Dice", exact=True).and_(page.locator("input"))
    box.fill("4d6kh3>=15")
    expect(page.locator("#dice-hint")).to_contain_text("25/108")
    box.fill("4d6kh5")
    box.press("Enter")
    expect(result(page)).to_contain_text("the number to keep must be from 1 to 4")
    expect(box).to_have_value("4d6kh5")
    box.fill("2d6+1 reaction")
    box.press("Enter")
    expect(box).to_have_value("")
    page.get_by_label("More dice").click()
    page.evaluate("for (const n of [0, 1, 2]) document.querySelectorAll('[name=pick]')[n].click()")
    expect(result(page)).to_contain_text("pat's 2d6")
    expect(page.locator("#dice-recent button")).to_have_count(1)
    events = committed.events("dice.rolled")
    assert [event.formula for event in events] == ["2d6+1", "1d4", "1d6", "2d6"]
    assert len({event.seed for event in events}) == 4
    expect(page.locator("#failure")).to_be_hidden()


def test_six_characters_are_called_to_save_in_four_gm_actions(committed, server, visit):
    for name in ("Bo", "Cy", "Di", "Ed", "Flo"):
        committed.add(name)
    gm, player = (
        visit(server, committed.url("table"), who) for who in (committed.gm, committed.player)
    )
    press(gm, "Call for a roll")
    fill(gm, modifier="-2")
    fill(gm, label="gas trap")
    press(gm, "Call for the roll")
    expect(gm.locator("#board")).to_contain_text("Waiting on 6 of 6")
    press(player, "Roll for Cy")
    expect(result(player)).to_contain_text("Cy's saving throw at −2 (“gas trap”)")
    expect(gm.locator("#board")).to_contain_text("Waiting on 5 of 6")
    press(gm, "Roll for the rest")
    expect(gm.locator("#board .outcome")).to_have_count(6)
    expect(player.locator("#waiting")).to_be_empty()
    assert committed.verified().replayed == 6


def test_a_blind_result_is_in_nothing_that_the_players_browser_gets(committed, server, visit):
    player, gm = (
        visit(server, committed.url("table"), who) for who in (committed.player, committed.gm)
    )
    received = []

    def keep(route):
        response = route.fetch()
        received.append(response.text())
        route.fulfill(response=response)

    player.route("**/campaigns/**", keep)
    player.get_by_label("More dice").click()
    player.get_by_label("Blind").check()
    fill(player, dice="1d100+987000 search for traps")
    press(player, "Roll dice")
    expect(result(player)).to_contain_text("Only a GM sees the result")
    expect(player.locator("#feed")).to_contain_text("search for traps")
    (event,) = committed.events("dice.rolled")
    expect(gm.locator("#feed")).to_contain_text(str(event.total))
    result(player).get_by_role("link").click()
    expect(player.locator("#match")).to_be_visible()
    for name in ("history", "history-csv", "history-jsonl", "fairness"):
        received.append(player.request.get(committed.url(name)).text())
    everything = "".join(received) + player.evaluate("JSON.stringify(localStorage)")
    assert (len(received) > 6, "987000" in everything) == (True, True)
    assert not re.search(rf"\b{event.total}\b|{event.secret}", everything)
    player.unroute_all(behavior="ignoreErrors")


def test_a_roll_needs_no_javascript(committed, server, visit):
    page = visit(server, committed.url("history"), committed.player, java_script_enabled=False)
    fill(page, dice="1d6<=2 listen at the door")
    page.locator("[name=dice]").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("listen at the door")
    (event,) = committed.events("dice.rolled")
    expect(page.locator(".answer")).to_have_text(event.headline)
    assert event.guarantee == "unseeded"


def test_rolling_up_brings_the_browsers_value(committed, server, visit):
    page = visit(server, committed.url("roll-up"), committed.other)
    press(page, "Roll them up")
    press(page, "starting rolls")
    expect(page.locator("#match")).to_be_visible()
    assert committed.events("scores.rolled")[0].guarantee == "player"


def test_a_double_tap_keeps_the_result_and_a_lost_answer_gives_the_dice_back(
    committed, server, visit
):
    page = visit(server, committed.url("rules"), committed.player)
    fill(page, dice="d20")
    page.get_by_role("button", name="Roll dice").dblclick()
    expect(result(page)).to_contain_text("pat's 1d20")
    press(page, "Roll dice")
    expect(result(page)).to_contain_text("pat's 1d20")
    page.route("**/dice/", lambda route: (route.fetch(), route.abort()), times=1)
    fill(page, dice="d8")
    press(page, "Roll dice")
    expect(result(page)).to_contain_text("No answer came")
    expect(page.locator("#dice-text")).to_have_value("d8")
    press(page, "Roll dice")
    expect(result(page)).to_contain_text("pat's 1d8")
    assert [event.formula for event in committed.events("dice.rolled")] == ["1d20", "1d8"]


def test_a_chosen_roll_outlasts_an_edit_unless_its_dice_change(committed, server, visit):
    page = visit(server, committed.ann.get_absolute_url(), committed.player)
    page.get_by_role("radio", name="Wisdom").click()
    expect(page.locator("#sheet-odds")).to_contain_text("Wisdom check: blank, so 10")
    update_character(committed.gm, character=committed.ann, charisma=17)
    expect(page.locator("#chips")).to_contain_text("17")
    expect(page.get_by_role("radio", name="Wisdom")).to_be_checked()
    update_character(committed.gm, character=committed.ann, wisdom=3)
    expect(result(page)).to_contain_text("The sheet has just changed that roll")
    expect(page.locator("#sheet-roll")).to_be_hidden()


def test_an_attack_and_its_damage_take_one_tap_from_the_sheet(committed, server, visit):
    page = visit(server, committed.ann.get_absolute_url(), committed.player)
    press(page, "Write a roll")
    page.get_by_label("Named rolls").fill("Sword: d20 attack +1")
    press(page, "Save the rolls")
    expect(page.locator("#roll-editor")).to_contain_text("the label holds a modifier")
    page.get_by_label("Named rolls").fill("Sword: d20+1>=13, 1d8+1")
    press(page, "Save the rolls")
    expect(page.locator("#roll-editor")).to_be_empty()
    press(page, "Roll Sword")
    expect(result(page)).to_contain_text("Ann's Sword")
    (event,) = committed.events("dice.rolled")
    assert (event.formula, event.guarantee) == ("1d20+1>=13, 1d8+1", "player")
    expect(result(page).get_by_text(event.headline)).to_be_in_viewport()


def test_six_goblins_attack_in_one_line(committed, server, visit):
    page = visit(server, committed.url("table"), committed.gm)
    fill(page, dice="6d20>=15 goblins")
    expect(page.locator("#dice-hint")).to_contain_text("The sum of 6 d20s")
    press(page, "6x 1d20>=15 # goblins")
    expect(result(page)).to_contain_text("of 6 succeeded")
    expect(page.locator("#dice-text")).to_have_value("")
    (event,) = committed.events("dice.rolled")
    expect(result(page).locator(".die")).to_have_text([str(each.total) for each in event.results])


def test_a_blind_listen_is_called_on_a_thief_and_a_fighter(committed, server, visit):
    change_settings(committed.gm, encumbrance="ose")
    give_usual_rolls(committed.player, character=committed.add("Tam", character_class="Thief"))
    gm, player = (
        visit(server, committed.url("table"), who) for who in (committed.gm, committed.player)
    )
    press(gm, "Call for a roll")
    gm.get_by_label("Roll", exact=True).select_option(label="Listen (1 of 2)")
    fill(gm, other_dice="1 in 6")
    gm.get_by_label("Blind: only GMs see the results").check()
    press(gm, "Call for the roll")
    expect(player.locator("#queue")).to_contain_text(re.compile(r"Ann\s+17%.*Tam\s+33%", re.DOTALL))
    press(player, "Skip Ann")
    press(player, "Undo")
    expect(player.get_by_label("Roll for Ann")).to_be_visible()
    expect(gm.locator("#board")).to_contain_text("Waiting on 2 of 2")
    press(gm, "Roll for the rest")
    expect(gm.locator("#board .outcome")).to_have_count(2)
    expect(player.locator("#feed").get_by_text("Only a GM sees")).to_have_count(2)
    rolls = committed.events("dice.rolled")
    assert [(roll.chance, roll.is_blind) for roll in rolls] == [("1/6", True), ("1/3", True)]
    assert len({roll.seed for roll in rolls} - {""}) == committed.verified().replayed == 2


def test_a_gms_other_rolls_bring_the_browsers_value(committed, server, visit):
    roll = void_roll(committed.gm, committed.throw(dice="1d6"), "Cocked")
    page, pit = (
        visit(server, roll.get_absolute_url(), committed.gm),
        committed.obstacle(1, depth=10),
    )
    press(page, "Roll again")
    expect(page.locator("#match")).to_be_visible()
    page.goto(pit.get_absolute_url())
    press(page, "Roll their jumps")
    expect(page.locator("main")).to_contain_text("Cleared")
    page.goto(committed.url("move-at", pit) + f"?who={committed.ann.ref}")
    page.locator("[name=place][value=bottom]").check()
    page.locator("[name=fall]").check()
    press(page, "Move")
    expect(page.locator("main")).to_contain_text("damage")
    rolls = [*committed.events("dice.rolled")[1:], *committed.events("jump.rolled")]
    assert len({roll.seed for roll in rolls} - {""}) == 3


def test_a_refused_roll_from_the_sheet_says_why_in_view(committed, server, visit):
    page = visit(server, committed.ann.get_absolute_url(), committed.player)
    page.get_by_role("radio", name="Save").click()
    expect(page.get_by_label("Roll Save")).to_be_hidden()  # it would ignore the form
    fill(page, modifier="500")
    press(page, "Roll")
    expect(page.locator("#sheet-roll .errorlist")).to_be_in_viewport(ratio=1)
    expect(result(page)).to_be_empty()


def test_the_call_button_is_in_view_with_fourteen_names(committed, server, visit):
    for number in range(13):
        committed.add(f"Hireling number {number}")
    page = visit(server, committed.url("new-call"), committed.gm, {"width": 1280, "height": 800})
    button = page.get_by_role("button", name="Call for the roll").bounding_box()
    assert button["y"] + button["height"] < page.locator("#dice").bounding_box()["y"]
