import pytest
from playwright.sync_api import expect

from campaign.models import Work
from tests.browser.conftest import press
from tests.site import wait_for


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_slow_answer_shows_progress_and_then_arrives(committed, server, visit, has_scripts):
    page = visit(server, committed.url("verify"), committed.player, java_script_enabled=has_scripts)
    (worker := server.worker()).suspend()
    press(page, "Verify the history")
    expect(page.get_by_role("progressbar")).to_be_visible()
    worker.resume()
    expect(page.get_by_role("status", name="Report")).to_contain_text("The history holds")


def test_a_slow_download_shows_its_progress_under_the_link(committed, server, visit):
    page = visit(server, committed.url("history"), committed.player)
    (worker := server.worker()).suspend()
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON Lines").click(no_wait_after=True)
        wait_for(Work.objects.exists)
        expect(page.locator(".work")).to_contain_text("Downloading a history")
        worker.resume()
    assert download.value.path().read_text().count("\n") == committed.campaign.revision + 1
    expect(page.locator(".work")).to_have_count(0)
