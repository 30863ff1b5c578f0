import pytest
from django.urls import reverse
from playwright.sync_api import expect

from campaign.core.progress import Progress
from campaign.models import Work
from farledge.server.jobs.job_store import begin, carry_on, end
from tests.browser.conftest import press
from tests.farledge.archive.test_archive import exported
from tests.site import wait_for


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_slow_answer_shows_progress_and_then_arrives(committed, own_server, visit, has_scripts):
    page = visit(
        own_server, committed.url("verify"), committed.player, java_script_enabled=has_scripts
    )
    (worker := own_server.worker()).suspend()
    press(page, "Verify the history")
    expect(page.get_by_role("progressbar")).to_be_visible()
    worker.resume()
    expect(page.get_by_role("status", name="Report")).to_contain_text("The history holds")


def test_a_download_shows_what_is_under_way_beneath_its_link(committed, server, visit):
    page = visit(server, committed.url("history"), committed.player)
    work = begin(committed.player.user, "Exporting a campaign", "/")
    carry_on(work, Progress("Reading the history", 1, 4), has_reader=True)
    with page.expect_download() as download:
        press(page, "JSON Lines")
    assert download.value.path().read_text().count("\n") == committed.campaign.revision + 1
    expect(page.locator(".work").first).to_contain_text("Reading the history: 25%")
    end(work)
    expect(page.locator(".work")).to_have_count(0)


def test_going_back_from_the_progress_page_and_importing_again_imports_once(
    committed, own_server, visit
):
    file = {"name": "c.jsonl", "mimeType": "text/plain", "buffer": exported(committed.gm)}
    page = visit(own_server, reverse("import-campaign"), committed.stranger)
    (worker := own_server.worker()).suspend()
    page.get_by_label("Campaign file").set_input_files(file)
    press(page, "Import")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.go_back()
    page.get_by_label("Campaign file").set_input_files(file)
    press(page, "Import")
    expect(page.locator("#messages")).to_contain_text("The Deep is here")
    worker.resume()
    wait_for(lambda: not Work.objects.under_way().exists())
    assert committed.stranger.seats.count() == 1


def test_going_back_to_a_board_does_not_tick_those_who_have_jumped(committed, server, visit):
    obstacle = committed.obstacle(gap=1)
    page = visit(server, obstacle.get_absolute_url(), committed.gm)
    (box := page.locator('[name="who"]')).uncheck()
    box.check()
    press(page, "History")
    committed.roll(obstacle=obstacle)
    page.go_back()
    expect(box).not_to_be_checked()
