import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import reuse
from tests.cast import client_for
from tests.conftest import need

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 800}
FAULT = re.compile("Content Security|htmx:oob")
# The first is the same engine without a browser's windows, and so much quicker.
PROGRAMS = ("chromium-headless-shell", "chromium", "google-chrome")
NO_CHROMIUM = "No Chromium. Get it with: .venv/bin/playwright install --with-deps chromium"

expect.set_options(timeout=20_000)


@contextmanager
def _launched():
    # Playwright's event loop is in this thread, but nothing here runs concurrently with it.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        path = next(filter(None, map(shutil.which, PROGRAMS)), playwright.chromium.executable_path)
        need(Path(path).exists(), NO_CHROMIUM)
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def chromium(request):
    return reuse.kept_open(request, _launched)


@pytest.fixture
def visit(chromium):
    """Opens a page in a browser of its own. A script error or a refused resource fails the test."""
    contexts, faults = [], []

    def open_page(site, path="/", who=None, viewport=PHONE, **options):
        context = chromium.new_context(base_url=site.url, viewport=viewport, **options)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda said: FAULT.search(said.text) and faults.append(said.text))
        if who:
            session = client_for(who).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def press(page, name):
    control = page.get_by_role("button", name=name, exact=True)
    control.or_(page.get_by_role("link", name=name, exact=True)).first.click()


def unfold(page, words):
    page.locator("summary", has_text=words).first.click()


def fill(page, **fields):
    for name, value in fields.items():
        page.locator(f'[name="{name}"]').fill(str(value))


def invite_link(page):
    """On a slow line its box can be there before its text."""
    box = page.get_by_label("Invite link")
    expect(box).to_have_value(re.compile("/join/.+/$"))
    return box.input_value()
