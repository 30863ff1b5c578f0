import re
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup

from campaign.campaigns.services import change_settings
from campaign.gear.services import add_item, add_items
from campaign.party.services import set_presence
from campaign.sheets.counts import change_count
from campaign.sheets.services import give_usual_rolls, update_character
from campaign.sheets.sheet import NamedRoll
from farledge.pages.table.pins import Pins
from jumps.dice import calls
from jumps.jump.services import correct_gap
from jumps.rolls.services import reveal_roll, void_roll
from tests.cast import client_for, fresh, text_of
from tests.factories import item
from tests.pages import open_page


def party_seen_by(cast, member):
    page = text_of(client_for(member).get(cast.url("table")))
    return page.partition('class="roster"')[2].partition("</ul>")[0]


def test_a_cached_row_follows_every_change_that_it_shows(cast):
    changes = [
        lambda: update_character(cast.gm, character=cast.ann, name="Anna"),
        lambda: update_character(cast.gm, character=cast.ann, hp=3, max_hp=8),
        lambda: add_item(cast.gm, character=cast.ann, item=item("Rope", 5)),
        lambda: update_character(cast.gm, character=cast.ann, ac=4),
        lambda: cast.ask(by=cast.gm),
    ]
    seen = [party_seen_by(cast, cast.gm)]
    for change in changes:
        change()
        seen.append(party_seen_by(cast, cast.gm))
    assert len(set(seen)) == len(changes) + 1


def test_the_usual_supplies_are_lights_then_food_then_arrows(cast):
    names = ("Large sack", "Arrow", "Flask of oil", "Iron rations", "Torch")
    wat = cast.add("Wat", *(item(name, 1, quantity=2) for name in names))
    pinned = Pins(wat, wat.inventory()).chosen[-3:]
    assert pinned == ["supply:Torch", "supply:Iron rations", "supply:Arrow"]


def test_a_row_drawn_for_one_member_is_not_shown_to_another(cast):
    update_character(cast.gm, character=cast.ann, hp=5)
    rows = [party_seen_by(cast, member) for member in (cast.gm, cast.player, cast.other)]
    assert ["data-tally" in row for row in rows] == [True, True, False]


class OpenTable:
    """A page that has been drawn, and asks for what has changed since."""

    def __init__(self, member, path=None):
        self.client, self.path = client_for(member), path or member.campaign.get_absolute_url()
        self.note(self.client.get(self.path))

    def note(self, response):
        soup = BeautifulSoup(response.content, "html.parser")
        self.state = soup.find(id="state")
        return soup

    def refresh(self, **headers):
        seen = {
            "Seen-Revision": self.state["data-revision"],
            "Seen-Version": self.state["data-version"],
        }
        headers = {"HX-Request": "true", "HX-Trigger": "refresh", **seen, **headers}
        return self.note(self.client.get(self.path, headers=headers))


def parts(update):
    return {each["id"] for each in update.select("[hx-swap-oob][id]")} - {"state"}


def lines(soup):
    return [" ".join(line.text.split()) for line in soup.select("li[data-seq]")]


def test_the_feed_has_every_roll_newest_first_with_faces_and_labels(cast):
    change_settings(cast.gm, typed_dice=True)
    cast.throw(cast.ann, "1d6<=1", note="Listen at the door", faces=(1,))
    cast.roll(gap=2, kind="standing")
    cast.throw(dice="2x d20>=15", by=cast.gm, note="goblins", faces=(3, 20))
    newest, jump, oldest = lines(open_page(cast.other, cast.url("table")).soup)
    assert re.fullmatch(
        r"gwen goblins typed dice \S+ 3 ✗ 20 ✓ 2x 1d20>=15 1 of 2 succeeded natural 20", newest
    )
    assert re.search(r"Ann standing jump at 2 ft \S+ \d Cleared by", jump)
    assert re.fullmatch(r"Ann Listen at the door typed dice \S+ 1 1d6<=1 Succeeded with 1", oldest)


def test_the_feed_holds_20_and_leads_on_to_the_rest_without_javascript(cast):
    for number in range(41):
        cast.throw(dice="d6", note=f"n{number}")
    path, seen = cast.url("table"), []
    for count in (20, 20, 1):
        page = open_page(cast.other, path)
        assert len(lines(page.soup)) == count
        seen += [line.split()[1] for line in lines(page.soup)]
        path = (older := page.soup.find(id="older"))["href"]
    assert (seen, older.has_attr("hidden")) == ([f"n{n}" for n in range(40, -1, -1)], True)


def test_a_roll_sends_an_open_table_only_its_line(cast, django_assert_max_num_queries):
    cast.throw(cast.ann, "d6")
    mine, theirs = OpenTable(cast.player), OpenTable(cast.other)
    before = theirs.state["data-receipt"]
    cast.throw(cast.ann, "d8", note="Sword")
    assert parts(mine.refresh()) == {"more-rolls", "dice-recent"}
    with django_assert_max_num_queries(4):  # the session, the user, the seat and the entries
        update = theirs.refresh()
    assert (parts(update), len(lines(update))) == ({"more-rolls"}, 1)
    assert theirs.state["data-held"] == before


@pytest.mark.parametrize("page", ["sheet", "board", "people"])
def test_a_roll_sends_any_other_page_only_the_news(cast, page):
    paths = {"sheet": cast.ann.get_absolute_url(), "board": cast.obstacle().get_absolute_url()}
    table = OpenTable(cast.gm, paths.get(page, cast.url("table")))
    table.path = paths.get(page, cast.url("campaign-news"))
    cast.throw(dice="d6", note="Sword")
    update = table.refresh()
    assert (parts(update), "Sword" in update.text) == (set(), True)


def test_each_change_names_the_parts_that_it_touched(cast):
    table, call = OpenTable(cast.gm), cast.call(cast.ann)
    assert {"party", "others", "waiting"} <= parts(table.refresh())
    calls.roll_for_the_rest(cast.gm, call=call)
    assert parts(table.refresh()) & {"party", "others", "more-rolls"} == {"others", "more-rolls"}
    cast.throw(dice="d6")
    set_presence(cast.gm, present={cast.ann.ref: False})
    assert parts(table.refresh()) & {"party", "feed", "more-rolls"} == {"party", "more-rolls"}
    assert parts(table.refresh()) == set()
    assert "waiting" in parts(table.refresh(**{"Changed-Elsewhere": "true"}))


def test_a_void_a_correction_and_a_reveal_reach_an_open_feed(cast):
    dice, jump = cast.throw(dice="d6"), cast.roll(gap=40)
    secret, table = (
        cast.throw(dice="d6", by=cast.gm, secret=True, note="Morale"),
        OpenTable(cast.other),
    )
    void_roll(cast.gm, roll=dice, reason="Cocked")
    correct_gap(cast.gm, jump=jump, gap=Decimal(1), reason="Misread")
    corrected, voided = lines(table.refresh())
    assert ("corrected" in corrected, "Cleared" in corrected, "Void" in voided) == (True,) * 3
    reveal_roll(cast.gm, roll=secret)
    assert "Morale" in lines(table.refresh().find(id="feed"))[0]


def test_a_line_drawn_for_a_gm_is_not_shown_to_a_player(cast):
    blind = cast.throw(cast.ann, "d6>=1", blind=True)
    seen = [lines(open_page(who, cast.url("table")).soup)[0] for who in (cast.gm, cast.player)]
    assert ["Succeeded" in line for line in seen] == [True, False]
    reveal_roll(cast.gm, roll=blind)
    assert "Succeeded" in lines(open_page(cast.player, cast.url("table")).soup)[0]


def test_a_secret_roll_sends_a_player_no_part_at_all(cast):
    table = OpenTable(cast.player)
    cast.throw(dice="d6", by=cast.gm, secret=True)
    change_count(cast.gm, character=cast.add("Lurker", hidden=True, hp=5), what="hp", by=-1)
    assert parts(table.refresh()) == set()


@pytest.mark.parametrize("seen", ["", "-1", "٣", "9" * 14, "0"])
def test_a_page_that_is_lost_or_far_behind_gets_everything(cast, monkeypatch, seen):
    monkeypatch.setattr("jumps.rolls.news.MOST_READ", 2)
    assert {"feed", "party", "queue"} <= parts(
        OpenTable(cast.gm).refresh(**{"Seen-Revision": seen})
    )


def pins(cast):
    buttons = open_page(cast.player, cast.url("table")).soup.select("#own .pins button")
    return [" ".join(button.text.split()) for button in buttons]


@pytest.fixture
def equipped(cast):
    add_items(
        cast.player, character=cast.ann, items=[item("Torch", 1, quantity=2), item("Rope", 5)]
    )
    give_usual_rolls(cast.player, character=cast.ann)
    rolls = (*fresh(cast.ann).sheet().rolls, NamedRoll("Sword", "d20+1, d8"))
    update_character(cast.player, character=cast.ann, rolls=rolls)


def test_a_players_own_rolls_and_supplies_are_pinned_unasked(cast, equipped):
    assert (pins(cast)[0], pins(cast)[-1]) == ("Sword d20+1, d8", "Torch light 1 of 2")
    table = open_page(cast.player, cast.url("table"))
    table.press("Roll Sword")
    assert cast.sentences()[-1].startswith("Ann's Sword")
    assert table.press("Light: Torch, 2 left").path == cast.url("table")
    add_items(cast.player, character=cast.ann, items=[item("Arrow", 0, quantity=2)])
    table = open_page(cast.player, cast.url("table"))
    assert table.press("Use 1: Arrow, 2 left").path == cast.url("table")
    assert pins(cast)[-2:] == ["Torch light", "Arrow use 1 of 1"]


def test_pins_are_chosen_and_outlast_an_empty_stack(cast, equipped):
    revision, page = cast.campaign.revision, open_page(cast.player, cast.url("pins", cast.ann))
    page.press("Save", rolls="check:dexterity", supplies="supply:Torch")
    assert cast.campaign.revision == revision
    change_count(cast.player, character=cast.ann, what=cast.ann.items.get(name="Torch").ref, to=0)
    assert pins(cast) == ["Dexterity check 1d20<=10", "Torch use 1 of 0"]
    everything = [box["value"] for box in page.soup.select("[name=rolls]")]
    assert "Pin at most 8" in page.press("Save", rolls=everything).text


def test_hit_points_changed_from_the_table_lead_back_to_it(cast):
    update_character(cast.gm, character=cast.ann, hp=9, max_hp=9)
    link = open_page(cast.gm, cast.url("table")).soup.select_one("#party .hp")["href"]
    table = open_page(cast.gm, link).press("Damage", amount=4)
    assert (table.path, fresh(cast.ann).hp) == (cast.url("table"), 5)
