import pytest

from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.engines import browser, firefox, webkit

RESULT = "Cleared|Caught the ledge|Fell"


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_from_an_empty_database_to_a_roll(engine, empty_site, tmp_path):
    with (
        empty_site.serving() as site,
        browser(engine, tmp_path / "gm", DESKTOP) as gm,
        browser(engine, tmp_path / "player", PHONE) as player,
    ):
        gm.driver.get(site.setup_link)
        gm.fill(username="gwen", password="a long passphrase")
        gm.follow("Create account")
        gm.fill(name="The Deep")
        gm.follow("Start a campaign")
        gm.follow("Invite your players")
        gm.press("Make an invite link")
        player.driver.get(gm.shows(".copy textarea", "http.+/join/.+/"))
        gm.follow("Table")
        gm.driver.execute_script("window.isSamePage = true")

        player.fill(username="pat", password="another long one")
        player.follow("Join")
        player.follow("Add your character")
        player.fill(name="Borin", ancestry="Dwarf", character_class="Fighter", level=4)
        player.fill(strength=17, dexterity=8, total=125)
        player.find('option[value="Plate mail"]').click()
        player.follow("Add character")
        player.tap("#reach summary")
        player.shows("#reach", r"2d4\+1")

        player.follow("Table")
        player.follow("Jump")
        player.press("Running")
        player.fill(gap=7)
        player.shows("#verdict", "38%")
        player.follow("Ask the GM")
        player.driver.execute_script("window.isSamePage = true")

        gm.shows("#queue", "running jump at 7 ft")
        gm.until(lambda: gm.driver.title.startswith("(1) "), "no count in the title")
        gm.press("Confirm")
        result = player.shows("#result .answer", RESULT)
        player.until(lambda: player.find("#result svg.leap").is_displayed(), "no picture")
        player.shows("#match", "the record matches")
        gm.shows("#feed", result)
        for page in (gm, player):
            assert page.driver.execute_script("return window.isSamePage")
