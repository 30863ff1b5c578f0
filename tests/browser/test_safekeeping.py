"""Deleting a campaign and bringing it back, and the operator's backups, in a browser."""

import pytest
from playwright.sync_api import expect

from campaign.models import Installation, User
from tests.browser.conftest import DESKTOP, fill, press
from tests.site import wait_for


@pytest.mark.parametrize("javascript", [True, False])
def test_a_campaign_is_deleted_and_brought_back(committed, server, visit, javascript):
    player = visit(server, committed.url("table"), committed.player)
    path = committed.url("delete-campaign")
    gm = visit(server, path, committed.gm, DESKTOP, java_script_enabled=javascript)
    fill(gm, name="the deep")
    gm.keyboard.press("Enter")
    expect(player.locator("body")).to_contain_text("This campaign has been deleted")
    gm.get_by_role("button", name="Bring back The Deep").press("Enter")
    expect(gm.locator("#messages")).to_contain_text("The Deep is back")
    player.reload()
    expect(player.locator("h1")).to_have_text("The Deep")


def test_the_operator_downloads_the_backup(committed, shared_site, visit, tmp_path):
    User.objects.filter(username="gwen").update(is_operator=True)
    with shared_site(FARLEDGE_BACKUPS=str(tmp_path)).serving() as site:
        wait_for(lambda: Installation.current().backed_up_at)
        page = visit(site, "/", committed.gm)
        press(page, "gwen")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the backup").click()
        made = tmp_path / download.value.suggested_filename
        assert download.value.path().read_bytes() == made.read_bytes()
