import pytest
from playwright.sync_api import expect

from campaign.progress import Progress
from farledge.server.work import books
from tests.browser.conftest import press


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_slow_answer_shows_progress_and_then_arrives(committed, server, visit, has_scripts):
    page = visit(server, committed.url("verify"), committed.player, java_script_enabled=has_scripts)
    (worker := server.worker()).suspend()
    press(page, "Verify the history")
    expect(page.get_by_role("progressbar")).to_be_visible()
    worker.resume()
    expect(page.get_by_role("status", name="Report")).to_contain_text("The history holds")


def test_a_download_shows_what_is_under_way_beneath_its_link(committed, server, visit):
    page = visit(server, committed.url("history"), committed.player)
    work = books.begin(committed.player.user, "Exporting a campaign", "/")
    books.carry_on(work, Progress("Reading the history", 1, 4), has_reader=True)
    with page.expect_download() as download:
        press(page, "JSON Lines")
    assert download.value.path().read_text().count("\n") == committed.campaign.revision + 1
    expect(page.locator(".work").first).to_contain_text("Reading the history: 25%")
    books.end(work)
    expect(page.locator(".work")).to_have_count(0)
