from decimal import Decimal

from axe_playwright_python.sync_playwright import Axe

from campaign.models import User
from campaign.sheets.services import update_character
from tests.browser.conftest import DESKTOP, PHONE, fill, press
from tests.factories import item
from tests.scene import ANYONE, EXPECTED, set_scene

NOT_PAGES = {
    "live",
    "export",
    "api:openapi-json",
    "api:api-root",
    "history-csv",
    "history-jsonl",
    "receipts",
    "dice-hint",
    "item-names",
}

LOOKS = {"light": DESKTOP, "dark": PHONE}
# Only the violations are sent back: the whole report takes longer to carry than to make.
RUN_AXE = """async () => (await axe.run({resultTypes: ["violations"]})).violations.map(
    (violation) => `${violation.id}: ${violation.nodes[0].html.slice(0, 150)}`)"""


def test_axe_finds_nothing_and_nothing_overflows(committed, server, visit):
    scene, faults, axe = set_scene(committed), [], Axe()
    gm, visitor = visit(server, "/", committed.gm), visit(server)

    def check(page):
        page.evaluate(axe.axe_script)
        for scheme, viewport in LOOKS.items():
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(viewport)
            faults.extend((page.url, scheme, violation) for violation in page.evaluate(RUN_AXE))
            if page.evaluate("document.documentElement.scrollWidth") > viewport["width"]:
                faults.append((page.url, scheme, "too wide"))

    for route in EXPECTED:
        is_page = route.name not in NOT_PAGES and not route.name.startswith("download")
        if route.method == "GET" and is_page and not route.is_api:
            User.objects.filter(username="gwen").update(is_operator=route.name == "reset-link")
            page = visitor if route.who == ANYONE else gm
            page.goto(route.path(scene))
            check(page)
    for pasted in ("Item\tWeight\nRope\t7.5\n", "Name,Weight\nPip,60"):
        gm.goto(committed.url("import-characters"))
        fill(gm, pasted=pasted)
        press(gm, "Preview")
        check(gm)
    gm.goto(committed.url("add-list", scene["borin"]) + "?text=sword,+idol,+backpack+(rope)")
    check(gm)
    gm.goto(committed.url("sheet", scene["hoard"]))
    gm.get_by_role("link", name="4,000 gp: change").click()
    check(gm)
    for kind, style in (("climb_down", "climb"), ("swim", "swim")):
        there = committed.obstacle(40, kind_name=kind, fall_dice="1")
        tried = committed.roll(committed.add("Wat", hp=9), kind=style, obstacle=there)
        asking = committed.url("ask-at", scene["borin"], there)
        for path in (there.get_absolute_url(), asking, tried.get_absolute_url()):
            gm.goto(path)
            check(gm)
    gm.goto(committed.url("new-character"))
    fill(gm, name="X", level="many")
    press(gm, "Add character")
    check(gm)
    assert faults == []


def test_a_full_sheet_of_sixty_items_prints_on_one_page(committed, server, visit):
    things = [item(f"Thing {n}", 1, quantity=n % 3 + 1, value=Decimal(n % 2)) for n in range(59)]
    pack = item("Backpack", 2, *things[:20], capacity=Decimal(40))
    figures = {"hp": 9, "max_hp": 12, "ac": 4, "xp": 2000, "notes": "Owes 5 gp.\n" * 4}
    pip = committed.add("Pip", pack, *things[20:], **figures)
    update_character(committed.player, character=pip, private_notes="A spy.\n" * 3)
    page = visit(server, pip.get_absolute_url(), committed.player, DESKTOP)
    assert page.pdf(format="Letter").count(b"/Type /Page\n") == 1
