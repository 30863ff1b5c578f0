"""Items typed faster than they are answered: none is lost, and none is added twice."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import fill, press


@pytest.fixture
def page(committed, server, visit):
    page = visit(server, committed.ann.get_absolute_url(), committed.player)
    page.get_by_label("Add an item").focus()
    return page


def type_ahead(page, text):
    """Gives the first request, which has yet to arrive."""
    held = []
    page.route("**/items/", lambda route: held.append(route), times=1)
    page.keyboard.type(text)
    expect(page.locator("#slow")).to_be_visible()
    return held[0]


def settle(page):
    expect(page.locator("#entered > form:not(.failed)")).to_have_count(0)


def carried(cast):
    return sorted(item.name.lower() for item in cast.ann.items.all() for _ in range(item.quantity))


def test_each_is_added_in_turn_and_the_one_being_typed_stays(committed, page):
    request = type_ahead(page, "dagger\n\nlantern\ndagger\niron sp")
    expect(page.locator("#entered span")).to_have_text(["dagger", "lantern", "dagger"])
    request.continue_()
    settle(page)
    page.keyboard.type("ikes")
    expect(page.get_by_label("Add an item")).to_have_value("iron spikes")
    assert carried(committed) == ["dagger", "dagger", "lantern"]


def test_questions_and_lists_wait_for_someone_who_has_typed_on(committed, page):
    type_ahead(page, "zorblat\nmace\ntinderbox, crowbar\nlantern\n").continue_()
    settle(page)
    expect(page.locator("#unfinished span")).to_have_text("zorblat, mace, tinderbox, crowbar")
    expect(page.locator("#messages")).to_have_text("Added Lantern.")
    assert carried(committed) == ["lantern"]
    press(page, "Finish adding")
    page.get_by_label("Zorblat", exact=True).fill("3")
    page.get_by_label("Light mace").check()
    press(page, "Add without paying")
    expect(page.locator("h1")).to_have_text("Ann")
    assert carried(committed) == ["crowbar", "lantern", "light mace", "tinderbox", "zorblat"]


def test_a_question_comes_back_to_the_box_if_that_is_free(committed, page):
    page.keyboard.type("mace\n")
    page.get_by_role("button", name="Light mace (5 lb)").wait_for()
    assert page.get_by_label("Add an item").evaluate("box => box.selectionStart") == len("mace")
    press(page, "Light mace (5 lb)")
    expect(page.locator("#messages")).to_contain_text("Added Light mace.")
    expect(page.get_by_label("Add an item")).to_be_focused()
    assert carried(committed) == ["light mace"]


@pytest.mark.parametrize("is_retyped", [False, True])
def test_an_item_whose_answer_was_lost_is_added_once(committed, page, is_retyped):
    request = type_ahead(page, "dagger\nlantern\n")
    request.fetch()
    request.abort()
    expect(page.locator("#messages")).to_contain_text("Added Lantern.")
    expect(page.locator("#entered span")).to_have_text(["dagger"])
    if is_retyped:
        page.keyboard.type("dagger\n")
    else:
        press(page, "Try again")
    expect(page.locator("#entered > form")).to_have_count(0)
    assert carried(committed) == ["dagger", "lantern"]


def test_what_is_entered_offline_waits_with_its_details(committed, page):
    page.context.set_offline(True)
    page.locator("#add-item summary").click()
    fill(page, name="Anvil", weight="35")
    page.keyboard.type("\nlantern\n")
    expect(page.locator("#entered .failed span")).to_have_text(["Anvil", "lantern"])
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.locator("#entered span")).to_have_text(["lantern"])
    expect(page.get_by_label("Add an item")).to_be_focused()
    assert committed.ann.items.get().weight == 35


def test_a_list_that_is_typed_or_pasted_is_previewed(page):
    page.keyboard.type("dagger, lantern\n")
    expect(page.locator(".preview span")).to_have_text(["Dagger 2 lb", "Lantern 6 lb"])
    page.get_by_label("Items, with commas").fill("6 torches\nlantern")
    page.keyboard.press("Control+A")
    page.keyboard.press("Control+C")
    press(page, "Cancel")
    page.get_by_label("Add an item").press("Control+V")
    expect(page.locator(".preview span")).to_have_text(["Torch × 6 2.5 lb each", "Lantern 6 lb"])


def test_a_question_that_must_wait_keeps_its_details(committed, page):
    page.locator("#add-item summary").click()
    fill(page, name="mace", quantity="4")
    type_ahead(page, "\nlantern\n").continue_()
    settle(page)
    press(page, "Try again")
    page.get_by_role("button", name="Light mace").click()
    expect(page.locator("#messages")).to_contain_text("Light mace")
    assert carried(committed) == ["lantern", *["light mace"] * 4]


def test_an_answer_leaves_the_details_open_and_offers_the_new_container(page):
    request = type_ahead(page, "backpack\n")
    page.locator("#add-item summary").click()
    page.get_by_label("How many").focus()
    request.continue_()
    settle(page)
    expect(page.get_by_label("How many")).to_be_focused()
    expect(page.locator("[name=inside]")).to_contain_text("Backpack")


def test_a_double_tap_on_a_choice_presses_nothing_else(page):
    page.keyboard.type("mace\n")
    page.evaluate("() => { taps = 0; document.addEventListener('click', () => taps++); }")
    page.get_by_role("button", name="Light mace").wait_for()
    before = page.evaluate("taps")
    page.get_by_role("button", name="Light mace").dblclick()
    assert page.evaluate("taps") == before + 1


def test_leaving_with_something_not_added_asks_first(page):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    type_ahead(page, "mace\nlant").continue_()
    settle(page)
    page.get_by_role("link", name="Table", exact=True).click(no_wait_after=True)
    page.get_by_label("Add an item").fill("lantern")
    press(page, "Finish adding")
    expect(page.get_by_label("Items, with commas")).to_have_value("mace\nlantern")
    assert asked == ["beforeunload"]
