import psutil
import pytest
from playwright.sync_api import expect

from jumps.rolls.services import confirm_roll
from tests.browser.conftest import PHONE
from tests.browser.engines import SET_HIDDEN, asleep, browser, firefox, phone_line, webkit
from tests.cast import client_for


@pytest.fixture
def line(server):
    with phone_line(server) as line:
        yield line


@pytest.fixture
def processes(chromium):
    """Lists this Chromium's processes, and no other's."""
    session = chromium.new_browser_cdp_session()

    def find():
        every = session.send("SystemInfo.getProcessInfo")["processInfo"]
        [first] = (each["id"] for each in every if each["type"] == "browser")
        return [psutil.Process(first), *psutil.Process(first).children(recursive=True)]

    yield find
    session.detach()


def table(committed, line, visit, has_workers):
    page = visit(line, "/healthz", committed.player)
    if not has_workers:
        page.add_init_script("delete window.SharedWorker")
    page.goto(committed.url("table"))
    assert page.evaluate("'SharedWorker' in window") == has_workers
    return page


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_phone_catches_up_on_waking(engine, committed, line, tmp_path):
    pip = committed.add("Pip")
    with browser(engine, tmp_path / "phone", PHONE) as page:
        page.driver.get(f"{line.url}/sign-in/")
        session = client_for(committed.player).cookies["sessionid"].value
        page.driver.add_cookie({"name": "sessionid", "value": session})
        page.driver.get(line.url + committed.url("table"))
        jump = committed.ask()
        page.shows("#now", "Ann")
        page.find("#dice-text").send_keys("2d6")

        with page.hidden(), asleep(page.processes(), line):
            confirm_roll(committed.gm, roll=jump)

        page.shows("#feed", "Ann")
        committed.roll(pip)
        page.shows("#feed", "Pip")
        assert page.find("#dice-text").get_property("value") == "2d6"
        page.until(lambda: not page.find("#offline").is_displayed(), "still offline")


@pytest.mark.parametrize("has_workers", [True, False])
def test_chromium_catches_up_on_waking(has_workers, committed, line, visit, processes):
    pip, page = committed.add("Pip"), table(committed, line, visit, has_workers)
    jump = committed.ask()
    expect(page.locator("#now")).to_contain_text("Ann")
    page.locator("#dice-text").fill("2d6")

    page.evaluate(SET_HIDDEN, True)
    with asleep(processes(), line):
        confirm_roll(committed.gm, roll=jump)
    page.evaluate(SET_HIDDEN, False)

    expect(page.locator("#feed")).to_contain_text("Ann")
    committed.roll(pip)
    expect(page.locator("#feed")).to_contain_text("Pip")
    expect(page.locator("#dice-text")).to_have_value("2d6")
    expect(page.locator("#offline")).to_be_hidden()


def test_a_page_that_was_never_hidden_notices_the_silence(committed, line, visit, processes):
    page = table(committed, line, visit, has_workers=False)
    page.clock.install()
    page.reload()
    jump = committed.ask()
    expect(page.locator("#now")).to_contain_text("Ann")
    with asleep(processes(), line):
        confirm_roll(committed.gm, roll=jump)
    page.clock.fast_forward("01:00")
    expect(page.locator("#feed")).to_contain_text("Ann")
    committed.roll(committed.add("Pip"))
    expect(page.locator("#feed")).to_contain_text("Pip")


def test_with_no_shared_workers_a_hidden_tab_lets_go_and_then_hears_again(committed, server, visit):
    page = table(committed, server, visit, has_workers=False)
    jump = committed.ask()
    expect(page.locator("#now")).to_contain_text("Ann")
    # Six hidden tabs that kept their streams would leave no connection for a seventh.
    with page.expect_event("requestfailed", lambda sent: sent.resource_type == "eventsource"):
        page.evaluate(SET_HIDDEN, True)
    confirm_roll(committed.gm, roll=jump)
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator("#feed")).to_contain_text("Ann")
    committed.roll(committed.add("Pip"))
    expect(page.locator("#feed")).to_contain_text("Pip")
