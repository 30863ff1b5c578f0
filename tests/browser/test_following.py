"""Open pages follow what changes under them."""

from django.utils import timezone
from playwright.sync_api import expect

from campaign.campaigns.services import change_settings
from campaign.people.services import set_role
from campaign.sheets.services import update_character
from jumps.rolls.services import decline_roll, withdraw_roll
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from tests.browser.conftest import DESKTOP, fill, press
from tests.farledge.notifications.test_notifications import connect


def tab(page, path):
    other = page.context.new_page()
    other.goto(path)
    return other


def test_pages_follow_a_promotion_and_a_demotion_and_keep_what_was_typed(committed, server, visit):
    lurker = committed.add("Lurker", hidden=True)
    people = visit(server, committed.url("people"), committed.player)
    typing = tab(people, committed.url("edit-character", committed.ann))
    fill(typing, ancestry="Half-typed")

    set_role(committed.gm, target=committed.player, is_gm=True)
    expect(people.get_by_label("Invite link")).to_be_visible()
    expect(people.locator("#messages")).to_contain_text("You are now a GM")
    expect(typing.get_by_label("Played by")).to_be_visible()
    expect(typing.get_by_label("Ancestry")).to_have_value("Half-typed")
    secrets = [tab(people, path) for path in (lurker.get_absolute_url(), committed.url("audit"))]

    set_role(committed.gm, target=committed.player, is_gm=False)
    for page in (people, typing, *secrets):
        expect(page.locator("#messages")).to_contain_text("You are now a player")
        expect(page.locator("body")).not_to_contain_text("Lurker")
        expect(page.locator("#campaign-menu a", has_text="Settings")).to_have_count(0)
    expect(people.get_by_label("Invite link")).to_have_count(0)
    press(typing, "Save")
    expect(typing.locator("#identity")).to_contain_text("Half-typed")


def test_a_sheet_follows_a_change_of_player(committed, server, visit):
    old, new = (
        visit(server, committed.ann.get_absolute_url(), who)
        for who in (committed.player, committed.other)
    )
    update_character(committed.gm, character=committed.ann, owner=committed.other)
    expect(new.locator("#add-item")).to_be_visible()
    expect(old.locator("#add-item")).to_have_count(0)


def test_adjust_goes_on_following_after_a_withdrawal(committed, server, visit):
    jump = committed.ask()
    gm = visit(server, jump.get_absolute_url(), committed.gm, DESKTOP)
    withdraw_roll(committed.player, roll=jump)
    expect(gm.locator("#result")).to_contain_text("Withdrawn")
    gm.evaluate("window.unreloaded = true")
    committed.ask()
    expect(gm.locator("#waiting")).to_contain_text("1 waiting on you")
    expect(gm.locator("#failure")).to_be_hidden()
    assert gm.evaluate("window.unreloaded")


def test_pages_follow_the_rule_and_the_settings(committed, server, visit):
    rules = visit(server, committed.url("rules"), committed.player)
    asking = tab(rules, committed.url("ask", committed.ann))
    fill(asking, gap=4)
    version = save_rule(committed.gm, rule=preset("wsg"))
    change_settings(committed.gm, typed_dice=True)
    expect(rules.locator("h1")).to_have_text(version.rule.name)
    expect(asking.get_by_label("High", exact=True)).to_be_visible()
    expect(asking.locator("main").get_by_label("Physical dice")).to_be_visible()
    expect(asking.locator("#verdict")).to_contain_text("% safe")


def test_the_gms_pages_follow_a_webhook_that_fails_and_recovers(
    committed, shared_site, visit, discord
):
    connect(committed, discord)
    discord.answers.append((429, {"retry_after": 3600}))
    channel = committed.campaign.channels
    channel.update(stopped=True)
    committed.roll()
    with shared_site(FARLEDGE_WEBHOOK_ORIGINS=discord.origin).serving() as site:
        table = visit(site, committed.url("table"), committed.gm)
        pages = [table, tab(table, committed.url("settings"))]
        for problems in (1, 0):
            channel.update(stopped=False, due_at=timezone.now())
            for page in pages:
                expect(page.locator("#discord .notice", has_text="slow down")).to_have_count(
                    problems
                )


def test_a_page_recovers_when_the_browser_ends_its_worker(committed, server, visit, chromium):
    page = visit(server, committed.url("table"), committed.player)
    jump = committed.ask()
    expect(page.locator("#now")).to_contain_text("Ann")
    devtools = chromium.new_browser_cdp_session()
    targets = devtools.send("Target.getTargets")["targetInfos"]
    (worker,) = (t for t in targets if t["type"] == "shared_worker" and server.url in t["url"])
    assert devtools.send("Target.closeTarget", {"targetId": worker["targetId"]})["success"]
    decline_roll(committed.gm, roll=jump, reason="You are asleep.")
    expect(page.locator("#now")).to_contain_text("You are asleep.")
    committed.roll()
    expect(page.locator("#feed")).to_contain_text("Ann")
    expect(page.locator("#offline")).to_be_hidden()


def test_a_change_elsewhere_swaps_no_part_that_is_the_same(committed, server, visit):
    chasm = committed.obstacle()
    committed.ask()
    board = visit(server, chasm.get_absolute_url(), committed.gm)
    paths = [committed.url("table"), committed.url("people"), committed.ann.get_absolute_url()]
    pages = [board, *(tab(board, path) for path in paths)]
    for page in pages:
        page.evaluate(
            "() => { window.parts = [...document.querySelectorAll('main [hx-swap-oob]')]; }"
        )
    change_settings(committed.gm, typed_dice=True)
    for page in pages:
        expect(page.locator("#state")).to_have_attribute(
            "data-revision", str(committed.campaign.revision)
        )
        assert page.evaluate("parts.length") > 1
        assert (
            page.evaluate("parts.filter((part) => !part.isConnected).map((part) => part.id)") == []
        )
