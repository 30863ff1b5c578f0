import re

from playwright.sync_api import expect

from tests.browser.conftest import fill, press, unfold


def test_one_button_copies_a_post_in_the_format_that_was_last_chosen(committed, server, visit):
    first, second = committed.roll(gap=1), committed.roll(gap=2)
    clipboard = ["clipboard-read", "clipboard-write"]
    page = visit(server, first.get_absolute_url(), committed.player, permissions=clipboard)
    page.get_by_role("radio", name="BBCode").check()
    page.goto(second.get_absolute_url())
    expect(page.get_by_role("button", name="Copy")).to_have_count(1)
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("[b]Ann's running jump at 2 ft")


def test_each_format_can_be_read_without_javascript(committed, server, visit):
    path = committed.roll(gap=1).get_absolute_url()
    page = visit(server, path, committed.player, java_script_enabled=False)
    page.get_by_role("radio", name="Markdown").check()
    expect(page.locator(".post textarea:visible")).to_have_value(re.compile(r"^\*\*Ann's"))


def test_a_rule_that_is_typed_and_left_is_there_on_coming_back(committed, server, visit):
    page = visit(server, committed.url("workshop"), committed.gm)
    with page.expect_response(lambda answer: "Springheel" in (answer.request.post_data or "")):
        fill(page, name="Springheel")
    page.goto(committed.url("table"))
    page.goto(committed.url("workshop"))
    unfold(page, "Start from another rule")
    file = {"name": "rule.toml", "mimeType": "text/plain", "buffer": b"= no"}
    page.get_by_label("Rule file").set_input_files(file)
    press(page, "Load it")
    expect(page.get_by_text("not valid TOML")).to_be_visible()
    expect(page.locator("[name=name]")).to_have_value("Springheel")
