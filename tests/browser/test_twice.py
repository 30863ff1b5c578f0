import time

import pytest
from playwright.sync_api import expect

from campaign.sheets.counts import change_count
from tests.browser.conftest import DESKTOP, fill, invite_link, press
from tests.browser.slow import slow_line
from tests.browser.test_first_night import RESULT
from tests.factories import item
from tests.site import wait_for

COUNT_ANSWERS = """() => window.act.addEventListener("htmx:afterRequest", () => {
    document.body.dataset.answers = Number(document.body.dataset.answers ?? 0) + 1;
})"""


def tap_twice(page, name):
    """The second tap comes while the first is on its way."""
    button = page.get_by_role("button", name=name, exact=True).first
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        time.sleep(0.08)


def send(page, name):
    """Wait for the next page, even if it is the browser's own about a lost connection."""
    with page.expect_event("load"):
        press(page, name)


@pytest.mark.parametrize("scripts", [True, False], ids=["javascript", "none"])
def test_a_first_night_on_a_slow_line_with_everything_tapped_twice(empty_site, visit, scripts):
    with empty_site.serving() as site, slow_line(site) as line:
        setup = site.setup_link.removeprefix(site.url)
        gm = visit(line, setup, viewport=DESKTOP, java_script_enabled=scripts)
        fill(gm, username="gwen", password="a long passphrase")
        tap_twice(gm, "Create account")
        fill(gm, name="The Deep")
        tap_twice(gm, "Start a campaign")
        press(gm, "Invite your players")
        tap_twice(gm, "Make an invite link")
        link = invite_link(gm)

        player = visit(line, link, java_script_enabled=scripts)
        fill(player, username="pat", password="another long one")
        tap_twice(player, "Join")
        press(player, "Add your character")
        fill(player, name="Pip")
        tap_twice(player, "Add character")
        expect(player.locator("h1")).to_have_text("Pip")
        press(player, "Table")
        player.locator("#add-to-party summary").click()
        press(player, "Add a character")
        fill(player, name="Borin", ancestry="Dwarf", character_class="Fighter", level=4)
        fill(player, strength=17, dexterity=8, total=120)
        player.get_by_label("Armor worn").select_option("Plate mail")
        tap_twice(player, "Add character")
        press(player, "0 gp: change")
        fill(player, amount="100")
        tap_twice(player, "Gain" if scripts else "Add")
        press(player, "Move, drop or give")
        player.get_by_label("How many: Gold pieces").fill("50")
        player.get_by_label("Where to").select_option(
            index=player.locator("[name=to] option").count() - 1
        )
        tap_twice(player, "Move")
        press(player, "Jump")
        fill(player, gap=7)
        tap_twice(player, "Ask the GM")
        expect(player.locator("#result")).to_contain_text("3/8")

        press(gm, "Table")
        tap_twice(gm, "Confirm")
        gm.locator("#feed").get_by_role("link", name="Borin").click()
        gm.locator("#jump-menu summary").click()
        press(gm, "Void")
        fill(gm, reason="Cocked die")
        tap_twice(gm, "Void it")
        expect(gm.locator("#result")).to_contain_text("it would be 2d4+1 at 7 ft")
        tap_twice(gm, "Roll again")
        expect(gm.locator("#result")).to_contain_text("This replaces")
        expect(gm.locator("#result .answer")).to_contain_text(RESULT)
        expect(gm.locator(".notice.error:visible")).to_have_count(0)

        with site.api(site.run("token", "gwen").stdout.strip()) as api:
            assert len(api.get("/campaigns").json()["items"]) == 1
            party, jumps, history = (
                api.get(f"/campaigns/1/{kind}").json()["items"]
                for kind in ("characters", "jumps", "history")
            )
    assert [(each["name"], each["load"]) for each in party] == [("Pip", "5"), ("Borin", "125")]
    assert [(each["status"], each["gap"], each["odds"]["cleared"]) for each in jumps] == [
        ("rolled", "7", "3/8"),
        ("void", "7", "3/8"),
    ]
    kinds = [entry["body"]["kind"] for entry in history]
    assert [kinds.count(kind) for kind in ("invite.made", "member.joined", "jump.rolled")] == [
        1,
        1,
        2,
    ]


def test_a_retry_of_use_1_counts_once_and_a_new_tap_counts_again(committed, server, visit):
    mule = committed.add("Mule", item("Arrow", 1, quantity=9))
    with slow_line(server, round_trip=0) as line:
        page = visit(line, mule.get_absolute_url(), committed.player)
        use = page.get_by_role("button", name="Use 1: Arrow")
        line.loses_answers = True
        use.press("Enter")
        expect(page.locator("#failure")).to_contain_text("could not be reached")
        expect(page.locator("#equipment")).to_contain_text("× 8")
        line.loses_answers = False
        use.press("Enter")
        expect(page.locator("#failure")).to_be_hidden()
        assert mule.items.get().quantity == 8

        line.round_trip = 0.5
        page.evaluate(COUNT_ANSWERS)
        use.press("Enter")
        use.press("Enter")
        expect(page.locator("body")).to_have_attribute("data-answers", "2")
        assert mule.items.get().quantity == 6


def test_going_back_to_a_form_acts_again_only_if_it_was_answered(committed, server, visit):
    with slow_line(server, round_trip=0) as line:
        page = visit(line, "/", committed.stranger)
        for line.loses_answers, campaigns in ((True, 1), (False, 1), (False, 2)):
            send(page, "Add a sample campaign")
            assert committed.stranger.seats.count() == campaigns
            page.go_back()


def test_a_request_that_never_arrived_raises_no_alarm_at_the_gms_roll(committed, server, visit):
    page = visit(server, committed.url("ask", committed.ann), committed.player)
    fill(page, gap=9)
    page.route("**/jump/", lambda route: route.abort())
    send(page, "Ask the GM")
    jump = committed.roll(by=committed.gm)
    page.goto(jump.get_absolute_url())
    expect(page.locator("#result .answer")).to_contain_text(RESULT)
    expect(page.locator("#mismatch")).to_be_hidden()


def test_a_roll_whose_answer_was_lost_is_found_by_reloading(committed, server, visit):
    with slow_line(server, round_trip=0) as line:
        page = visit(line, committed.url("ask", committed.ann), committed.gm)
        line.loses_answers = True
        fill(page, gap=9)
        send(page, "Roll")
        line.loses_answers = False
        page.reload()
        expect(page.locator("#match")).to_be_visible()
    assert len(committed.events("jump.rolled")) == 1


def test_a_slow_double_tap_does_not_act_on_the_row_that_slid_under_it(committed, server, visit):
    mule = committed.add(
        "Mule", *(item(name, 9, dropped=True) for name in ("Anvil", "Bell", "Crate"))
    )
    page = visit(server, mule.get_absolute_url(), committed.player)
    page.clock.install()
    page.clock.pause_at(time.time() + 1)
    drop = page.get_by_role("button", name="Pick up: Anvil")
    drop.scroll_into_view_if_needed()
    box = drop.bounding_box()
    drop.click()
    expect(drop).to_have_count(0)
    page.clock.run_for(700)
    with page.expect_request(lambda request: request.method == "POST") as sent:
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.get_by_role("button", name="Pick up: Crate").press("Enter")
    assert mule.items.get(name="Crate").ref in sent.value.post_data


def test_a_tap_just_as_a_slow_answer_comes_does_not_act_on_what_it_brought(
    committed, server, visit
):
    mule = committed.add("Mule", *(item(name, 9, dropped=True) for name in ("Anvil", "Bell")))
    page, held = visit(server, mule.get_absolute_url(), committed.player), []
    page.clock.set_fixed_time(0)
    page.route("**/quick/", lambda route: held.append(route))
    (take := page.get_by_role("button", name="Pick up: Anvil")).scroll_into_view_if_needed()
    box = take.bounding_box()
    take.click()
    page.clock.set_fixed_time(2)
    wait_for(lambda: page.wait_for_timeout(10) or held)[0].continue_()
    expect(take).to_have_count(0)
    page.evaluate("taps = 0; document.addEventListener('click', () => (taps += 1))")
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert page.evaluate("taps") == 0


def test_a_double_tap_opens_a_dialog_or_closes_it_and_does_no_more(committed, server, visit):
    pip = committed.add("Pip", hp=9, max_hp=12)
    page = visit(server, pip.get_absolute_url(), committed.player)
    page.clock.set_fixed_time(0)  # however slow the machine, the taps are then a double tap
    page.locator("a[data-tally]").first.dblclick()
    expect(dialog := page.locator("#tally-dialog")).to_be_visible()
    page.clock.set_fixed_time(5)
    page.evaluate("taps = 0; document.addEventListener('click', () => (taps += 1))")
    dialog.locator("[method=dialog] button").dblclick()
    expect(dialog).to_be_hidden()
    assert page.evaluate("taps") == 1


def test_the_second_half_of_a_double_tap_presses_nothing_on_the_next_page(committed, server, visit):
    page = visit(server, committed.call(committed.ann).get_absolute_url(), committed.gm)
    page.evaluate("taps = 0; document.addEventListener('click', () => (taps += 1))")
    page.get_by_role("button", name="End the call").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.evaluate("taps") == 0


def test_tapping_a_count_and_typing_replaces_it(committed, server, visit):
    change_count(committed.player, character=committed.ann, what="gp", to=800)
    page = visit(
        server, committed.url("item", committed.ann, committed.ann.items.get()), committed.player
    )
    page.locator("[name=quantity]").click(position={"x": 4, "y": 10})
    page.keyboard.type("+50")
    expect(page.locator("[name=quantity]")).to_have_value("+50")
