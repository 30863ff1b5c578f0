import re

from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP, fill, invite_link, press

RESULT = re.compile("Cleared|Caught the ledge|Fell")


def test_from_an_empty_database_to_a_roll_that_survives_a_restart(empty_site, visit):
    with empty_site.serving() as site:
        gm = visit(site, site.setup_link, viewport=DESKTOP)
        fill(gm, username="gwen", password="a long passphrase")
        press(gm, "Create account")
        fill(gm, name="The Deep")
        press(gm, "Start a campaign")
        press(gm, "Invite your players")
        press(gm, "Make an invite link")
        expect(gm.get_by_alt_text("QR code")).to_be_visible()
        player = visit(site, invite_link(gm))
        press(gm, "Table")

        fill(player, username="pat", password="another long one")
        press(player, "Join")
        press(player, "Add your character")
        fill(player, name="Borin", ancestry="Dwarf", character_class="Fighter", level=4)
        fill(player, strength=17, dexterity=8, total=125)
        player.get_by_label("Armor worn").select_option("Plate mail")
        press(player, "Add character")
        expect(player.locator("#figures")).to_contain_text("2d4+1")

        press(player, "Table")
        press(player, "Jump")
        player.get_by_label("Running").check()
        fill(player, gap=7)
        expect(player.locator("#verdict")).to_contain_text("3/8")
        press(player, "Ask the GM")

        expect(gm.locator("#queue")).to_contain_text("running jump at 7 ft")
        expect(gm).to_have_title(re.compile(r"^\(1\) "))
        press(gm, "Confirm")
        expect(player.locator("#result .answer")).to_contain_text(RESULT)
        expect(player.locator("#result svg.leap")).to_be_visible()
        expect(player.locator("#news")).to_contain_text("Borin's running jump")
        expect(player.locator("#match")).to_be_visible()
        expect(gm.locator("#feed")).to_contain_text(RESULT)
        expect(gm).to_have_title(re.compile("^Table"))
        result = player.locator("#result .answer").inner_text()

    with empty_site.serving() as site:
        assert "/setup/" not in site.output
        press(player, "History")
        expect(player.locator("#entries")).to_contain_text(
            f"Borin's running jump at 7 ft: {result}"
        )
