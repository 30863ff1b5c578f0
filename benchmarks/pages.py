"""The busiest pages against a plain one, at an ordinary size and at ten times that."""

from decimal import Decimal

from django.urls import reverse

from benchmarks.support import LIVE, Browser, ask, campaign_of, medians, site
from campaign.gear.services import update_item
from campaign.sheets.services import create_character, update_character
from campaign.treasure.coins import coins
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.services import create_obstacle
from jumps.rolls.services import confirm_roll
from tests.cast import what_a_page_sends
from tests.factories import SheetFactory


def boards(server, scale):
    """In a campaign of their own, with a different Strength for each of twelve."""
    gm, (player, _), party = campaign_of(12 * scale, 100 * scale, players=2)
    update_character(gm, character=party[0], owner=player)
    for number, character in enumerate(party):
        update_character(gm, character=character, hp=7, strength=6 + number % 12)
    fields = {"gap": Decimal(12), "depth": Decimal(30)}
    ahead, crossed = (create_obstacle(gm, name=name, **fields) for name in "AB")
    roll_for_group(gm, obstacle=crossed, characters=party)
    browser, players = Browser(server, gm), Browser(server, player)
    return {
        "board, a player": lambda: players.seconds(crossed.get_absolute_url()),
        "board, before the jumps": lambda: browser.seconds(ahead.get_absolute_url()),
        "board, after the jumps": lambda: browser.seconds(crossed.get_absolute_url()),
    }


def measure(server, scale):
    gm, players, party = campaign_of(12 * scale, 100 * scale, players=2)
    first = Browser(server, players[0])
    browser, (laden, light, waiting, *_) = Browser(server, gm), party
    table, sheet = gm.campaign.get_absolute_url(), laden.get_absolute_url()
    for player, character in zip(players, party[3:], strict=False):
        update_character(gm, character=character, owner=player)
    for _ in range(6):
        confirm_roll(gm, roll=ask(gm, light))
    ask(gm, waiting)
    for character in party:
        update_character(gm, character=character, hp=7, max_hp=12, ac=5, xp=2000)
    hoard = SheetFactory(name="Hoard", items=(coins("gp", 4000), coins("gems", 3)))
    create_character(gm, sheet=hoard, role="stash")
    preview = reverse("ask", args=[gm.campaign_id, laden.ref])

    def confirm(character):
        path = reverse("confirm", args=[gm.campaign_id, ask(gm, character).ref])
        return browser.seconds(path, what_a_page_sends(gm.campaign_id))

    def after_an_edit(path):
        update_character(gm, character=laden, notes=str(gm.campaign.entries.count()))
        return browser.seconds(path)

    def after_a_new_count(path):
        thing = laden.items.first()
        update_item(gm, character=laden, ref=thing.ref, weight=0, quantity=thing.quantity + 1)
        return browser.seconds(path)

    def previewing(gap):
        return browser.seconds(preview, {"kind": "running", "gap": gap, "preview": ""}, **LIVE)

    works = {
        "baseline": lambda: browser.seconds(f"/baseline/{gm.campaign_id}/"),
        "campaign page, the GM after a change": lambda: after_an_edit(table),
        "campaign page, a player": lambda: first.seconds(table),
        "sheet, just changed": lambda: after_an_edit(sheet),
        "sheet, an item just changed": lambda: after_a_new_count(sheet),
        **boards(server, scale),
        "preview": lambda: previewing(7),
        "preview, with advice": lambda: previewing(12),
        "confirm, few items": lambda: confirm(light),
        "confirm, the laden character": lambda: confirm(laden),
    }
    return medians(works, 100 // scale + 20)


def run():
    with site().serving() as server:
        small, large = measure(server, 1), measure(server, 10)
    for name, seconds in small.items():
        ratio, growth = seconds / small["baseline"], large[name] / seconds
        print(
            f"  {name}: {seconds * 1e3:.1f} ms, {ratio:.2f}× the baseline; "
            f"{growth:.1f}× that at ten times the size"
        )
