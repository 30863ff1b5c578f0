import pytest
from playwright.sync_api import expect

from tests.browser.conftest import fill, press


@pytest.mark.parametrize("javascript", [True, False])
def test_a_question_is_answered_and_a_post_is_edited(committed, server, visit, javascript):
    path = committed.url("import-characters")
    page = visit(server, path, committed.player, java_script_enabled=javascript)
    fill(page, pasted="Name,Weight\nPip,60")
    press(page, "Preview")
    page.get_by_label("A party").check()
    page.get_by_label("Column “Weight”").select_option("load")
    press(page, "Read it this way")
    press(page, "Update the preview")
    expect(page.get_by_text("60 lb", exact=True)).to_be_visible()

    page.get_by_text("Edit what you pasted").click()
    expect(page.get_by_label("What you pasted")).to_have_value("Name,Weight\nPip,60")
    fill(page, pasted="Pip, halfling thief 5\nSTR 9, DEX 17\nGear: leather, sword")
    press(page, "Start a new preview")
    expect(page.get_by_text("“sword” is “Long sword”")).to_be_visible()
    press(page, "Import")
    expect(page.get_by_role("heading", name="Pip")).to_be_visible()
    assert committed.player.characters.get(name="Pip").jumper().load == 35
