"""Take the manual's screenshots from the sample campaign, and draw the home-screen icons.

Run it from the project's folder: .venv/bin/python -m scripts.pictures
"""

import base64
import re
import shutil
import tempfile

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from tests.site import ROOT, Site

PICTURES = ROOT / "docs/pictures"
PHONE = ViewportSize(width=390, height=780)
DESKTOP = ViewportSize(width=1180, height=780)
ICON_SIZES = (192, 512)


def draw_icons(browser: Browser) -> None:
    """With room around the drawing, since a phone cuts each icon to a shape of its own."""
    drawing = (ROOT / "static/icons/icon.svg").read_text()
    drawing = drawing.replace('"0 0 32 32"', '"-4 -4 40 40" style="display: block"')
    for size in ICON_SIZES:
        page = browser.new_page(viewport={"width": size, "height": size})
        page.set_content(f'<body style="margin: 0; background: #183a6b">{drawing}')
        page.screenshot(path=ROOT / f"static/icons/icon-{size}.png")


def sign_in(browser: Browser, site: Site, name: str, password: str, size: ViewportSize) -> Page:
    page = browser.new_page(base_url=site.url, viewport=size)
    page.goto("/")
    page.fill("[name=username]", name)
    page.fill("[name=password]", password)
    page.get_by_role("button", name="Sign in").click()
    return follow(page, "The Sunken Stair")


def follow(page: Page, *links: str) -> Page:
    for link in links:
        page.get_by_role("link", name=link, exact=True).first.click()
        page.wait_for_load_state()
    page.mouse.move(0, 0)
    return page


def side_by_side(browser: Browser, name: str, *shots: bytes) -> None:
    frame = "border-radius: 14px; box-shadow: 0 0 0 1px #8888"
    row = "display: flex; gap: 20px; padding: 2px; width: max-content"
    sources = (base64.b64encode(shot).decode() for shot in shots)
    images = "".join(f'<img style="{frame}" src="data:image/png;base64,{s}">' for s in sources)
    page = browser.new_page()
    page.set_content(f'<p style="{row}">{images}')
    page.locator("p").screenshot(path=PICTURES / f"{name}.png", omit_background=True)


def take_screenshots(browser: Browser, gm: Page, player: Page) -> None:
    table = player.screenshot()
    odds = follow(player, "Jump it with Borin").screenshot()
    side_by_side(browser, "crossing", follow(gm, "Run the crossing").screenshot(), odds)

    sheet = follow(player, "Sheet").screenshot()
    player.emulate_media(color_scheme="dark")
    follow(player, "Table").get_by_label("More dice").click()
    player.get_by_role("button", name="3d6", exact=True).click()
    player.wait_for_selector(".rolled")
    side_by_side(browser, "phone", table, sheet, player.screenshot())

    side_by_side(browser, "table", follow(gm, "Table").screenshot())
    follow(gm, "Treasure", "Divide The drowned king's hoard")
    side_by_side(browser, "dividing", gm.screenshot())
    side_by_side(browser, "history", follow(gm, "History").screenshot())
    gm.locator("#campaign-menu summary").click()
    follow(gm, "Rules", "Change the rule")
    gm.get_by_label("Levels per +1 ft").fill("2")
    gm.wait_for_selector("#every-range strong", state="attached")
    side_by_side(browser, "workshop", gm.screenshot())


def main() -> None:
    with tempfile.TemporaryDirectory() as data, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-headless-shell")
        )
        draw_icons(browser)
        site = Site(data)
        passwords = dict(re.findall(r"(gm|player): (\w+)", site.run("demo").stdout))
        with site.serving():
            gm = sign_in(browser, site, "gm", passwords["gm"], DESKTOP)
            player = sign_in(browser, site, "player", passwords["player"], PHONE)
            take_screenshots(browser, gm, player)


if __name__ == "__main__":
    main()
