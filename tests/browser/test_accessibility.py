import pytest
from axe_playwright_python.sync_playwright import Axe

from campaign.models import User
from tests.browser.conftest import DESKTOP, PHONE, fill, press
from tests.factories import item
from tests.scene import ANYONE, EXPECTED, set_scene

NOT_PAGES = {"live", "export", "api:openapi-json", "api:api-root", "history-csv", "history-jsonl"}


@pytest.mark.parametrize(("scheme", "viewport"), [("light", DESKTOP), ("dark", PHONE)])
def test_axe_finds_nothing_and_nothing_overflows(committed, server, visit, scheme, viewport):
    scene, faults = set_scene(committed), []
    options = {"viewport": viewport, "color_scheme": scheme}
    gm, visitor = visit(server, "/", committed.gm, **options), visit(server, **options)

    def check(page):
        faults.extend(
            (page.url, violation["id"], violation["nodes"][0]["html"][:150])
            for violation in Axe().run(page).response["violations"]
        )
        if page.evaluate("document.documentElement.scrollWidth") > viewport["width"]:
            faults.append((page.url, "too wide"))

    for route in EXPECTED:
        is_page = route.name not in NOT_PAGES and not route.name.startswith("download")
        if route.method == "GET" and is_page and not route.is_api:
            User.objects.filter(username="gwen").update(is_operator=route.name == "reset-link")
            page = visitor if route.who == ANYONE else gm
            page.goto(route.path(scene))
            check(page)
    gm.goto(committed.url("import-characters"))
    fill(gm, pasted="Item\tWeight\nRope\t7.5\n")
    press(gm, "Preview")
    check(gm)
    gm.goto(committed.url("new-character"))
    fill(gm, name="X", level="many")
    press(gm, "Add character")
    check(gm)
    assert faults == []


def test_a_sheet_of_sixty_items_prints_on_one_page(committed, server, visit):
    mule = committed.add("Mule", *(item(f"Thing {n}", 1) for n in range(60)))
    page = visit(server, mule.get_absolute_url(), committed.player, DESKTOP)
    assert page.pdf(format="Letter").count(b"/Type /Page\n") == 1
