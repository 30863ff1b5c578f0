"""Every browser remembers the newest receipt that it saw."""

import json

from playwright.sync_api import expect

from campaign.log import chain, triggers
from campaign.models import Campaign
from campaign.nights.services import start_night
from tests.browser.conftest import fill, press
from tests.forging import forged, parsed

WARNING = "#witness"


def has_confirmed(page, cast):
    remembered = f'JSON.parse(localStorage["witness-{cast.campaign.pk}"]).seen'
    only = json.dumps(cast.campaign.receipt)
    expect(page.locator("#state")).to_have_attribute("data-receipt", cast.campaign.receipt)
    page.wait_for_function(f"() => {remembered}.map((each) => each.receipt).join() === {only}")


def rewrite_the_first_entry(cast):
    entries = parsed(cast.history())
    entries[0]["body"]["name"] = "Rewritten"
    forged(entries)
    triggers.remove()
    for entry in entries:
        columns = {"prev": entry["prev"], "hash": entry["hash"]}
        stored = cast.campaign.entries.filter(seq=entry["seq"])
        stored.update(**columns, body=chain.canonical(entry["body"]))
    Campaign.objects.update(head=entries[-1]["hash"])


def test_it_warns_of_a_rewrite_on_every_page_until_that_is_noted(committed, server, visit):
    page = visit(server, committed.url("table"), committed.player)
    committed.roll()
    has_confirmed(page, committed)
    expect(page.locator(WARNING)).to_be_hidden()
    seen = committed.campaign.receipt

    rewrite_the_first_entry(committed)
    start_night(committed.gm, name="As if nothing had happened")
    expect(page.locator(WARNING)).to_be_visible()
    page.goto(committed.url("history"))
    expect(page.get_by_role("alert")).to_contain_text(seen)
    expect(page.locator("#witness-restored")).to_be_hidden()

    press(page, "I have noted this")
    committed.roll()
    has_confirmed(page, committed)
    expect(page.locator(WARNING)).to_be_hidden()
    page.goto(committed.url("verify"))
    expect(page.locator(WARNING)).to_contain_text(seen)


def test_no_answer_raises_no_alarm_and_forgets_nothing(committed, server, visit):
    page = visit(server, committed.url("table"), committed.player)
    has_confirmed(page, committed)
    page.goto("/")
    rewrite_the_first_entry(committed)
    for failure in (lambda route: route.abort(), lambda route: route.fulfill(status=503)):
        page.route("**/receipts/*", failure)
        with page.expect_request("**/receipts/*"):
            page.goto(committed.url("table"))
        committed.roll()
        expect(page.locator("#state")).to_have_attribute("data-receipt", committed.campaign.receipt)
        expect(page.locator(WARNING)).to_be_hidden()
        page.unroute("**/receipts/*")
    page.reload()
    expect(page.locator(WARNING)).to_be_visible()


def test_an_open_page_warns_after_a_restore_and_cannot_vouch_for_it(empty_site, visit, tmp_path):
    password = empty_site.run("demo").stdout.split()[-1]
    token = empty_site.run("token", "gm").stdout.strip()
    with empty_site.serving() as site, site.api(token) as api:
        page = visit(site, "/campaigns/1/")
        fill(page, username="player", password=password)
        press(page, "Sign in")
        expect(page.locator("#crossing")).to_contain_text("The broken stair")
        site.run("backup", backup := tmp_path / "backup")
        api.post("/campaigns/1/obstacles", json={"name": "The lost pit", "gap": 9})
        expect(page.locator("#crossing")).to_contain_text("The lost pit")
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator(WARNING)).to_be_hidden()
    site.run("restore", backup)
    with site.serving():
        fill(page, username="player", password=password)  # the restore ended their session
        press(page, "Sign in")
        expect(page.locator(WARNING)).to_be_visible()
        expect(page.get_by_text("cannot tell a restore from a rewrite")).to_be_visible()
