"""No page rolls on odds other than those that it showed."""

import re
from decimal import Decimal

import pytest

from campaign.campaigns.services import change_settings
from campaign.gear.services import add_item
from campaign.people.services import set_role
from campaign.sheets.services import update_character
from jumps.jump.services import correct_gap
from jumps.obstacles.services import call_on, update_obstacle
from jumps.rolls.services import void_roll, withdraw_roll
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from tests.cast import client_for, text_of
from tests.factories import item
from tests.pages import open_page

CHANGES = {
    "gap 7 → 14 ft": lambda cast, at: update_obstacle(cast.gm, obstacle=at, gap=Decimal(14)),
    "footing 0 → -2": lambda cast, at: update_obstacle(cast.gm, obstacle=at, footing=Decimal(-2)),
    "load 0 → 90 lb": lambda cast, at: add_item(cast.gm, character=cast.ann, item=item("Idol", 90)),
    "saved the rule": lambda cast, at: save_rule(cast.gm, rule=preset("movement")),
    "as a flat weight": lambda cast, at: change_settings(cast.gm, flat_gear=True),
}


@pytest.fixture
def chasm(cast):
    call_on(cast.gm, obstacle=(chasm := cast.obstacle(7)), characters=[cast.ann])
    return chasm


def rolls(cast):
    return len(cast.events("jump.rolled"))


@pytest.mark.parametrize("who", ["player", "gm"])
@pytest.mark.parametrize("change", CHANGES)
def test_whoever_rolls_is_stopped_and_shown_the_change(cast, chasm, who, change):
    stale = open_page(getattr(cast, who), cast.url("ask-at", cast.ann, chasm))
    CHANGES[change](cast, chasm)
    stopped = stale.press("Roll", note="Geronimo")
    assert change in stopped.text
    assert rolls(cast) == 0
    stopped.press("Roll")
    assert [event.note for event in cast.events("jump.rolled")] == ["Geronimo"]


def test_what_does_not_bear_on_the_odds_stops_nobody(cast, chasm):
    stale = open_page(cast.player, cast.url("ask-at", cast.ann, chasm))
    cast.roll(cast.add("Pip"), obstacle=chasm)
    update_character(cast.gm, character=cast.ann, notes="Afraid of heights")
    update_obstacle(cast.gm, obstacle=chasm, description="Dark")
    change_settings(cast.gm, name="The Deeper")
    stale.press("Roll")
    assert cast.events("jump.rolled")[-1].character.name == "Ann"


def test_a_program_that_gives_no_revision_is_not_stopped(cast, chasm):
    CHANGES["gap 7 → 14 ft"](cast, chasm)
    client_for(cast.player).post(cast.url("ask-at", cast.ann, chasm), {"kind": "running"})
    assert cast.events("jump.rolled")[0].gap == 14


def test_at_a_hidden_gap_nothing_that_a_player_gets_depends_on_the_width(cast):
    chasm, player = cast.obstacle(7, hidden=True, approved=True), client_for(cast.player)
    path = cast.url("ask-at", cast.ann, chasm)

    def page():
        """Less what is random, and the end of the history, which is public."""
        varying = rf'(csrfmiddlewaretoken|form_key)" value="[^"]+"|"{cast.campaign.revision}"'
        varying += '|data-(receipt|changed)="[^"]+"'
        return re.sub(varying, "", text_of(player.get(path)))

    stale, before = open_page(cast.player, path), page()
    update_obstacle(cast.gm, obstacle=chasm, gap=Decimal(14))
    assert page() == before
    stale.press("Roll")
    assert rolls(cast) == 1


@pytest.mark.parametrize("change", CHANGES)
def test_the_board_passes_over_those_whose_odds_changed(cast, chasm, change):
    stale = open_page(cast.gm, chasm.get_absolute_url())
    CHANGES[change](cast, chasm)
    stopped = stale.press("Roll their jumps")
    assert "Not rolled: Ann. Their odds changed" in stopped.notices[0]
    assert rolls(cast) == 0
    stopped.press("Roll their jumps")
    assert rolls(cast) == 1


def test_the_board_passes_over_a_request_that_it_did_not_show_or_no_longer_stands(cast):
    chasm, pip = cast.obstacle(), cast.add("Pip")
    shown = cast.ask(pip, kind="standing", obstacle=chasm)
    stale = open_page(cast.gm, chasm.get_absolute_url())
    withdraw_roll(cast.player, roll=shown)
    cast.ask(kind="standing", obstacle=chasm)
    assert "Not rolled: Ann, Pip." in stale.press("Roll their jumps").notices[0]


def test_rolling_again_shows_its_odds_and_keeps_to_them(cast):
    jump = void_roll(cast.gm, roll=cast.roll(gap=12), reason="Cocked")
    stale = open_page(cast.gm, jump.get_absolute_url())
    assert "it would be 2d4+7 at 12 ft" in stale.text
    update_character(cast.player, character=cast.ann, strength=18)
    stopped = stale.press("Roll again")
    assert "strength 12 → 18" in stopped.notices[0]
    assert "it would be 2d4+10 at 12 ft" in stopped.text
    stopped.press("Roll again")
    assert [event.plan.formula for event in cast.events("jump.rolled")] == ["2d4+7", "2d4+10"]


def test_a_board_is_not_cleared_of_results_that_its_page_did_not_show(cast, chasm):
    stale = open_page(cast.gm, chasm.get_absolute_url())
    cast.ask(obstacle=chasm)
    assert "The board changed" in stale.press("Start the way back").notices[0]
    assert cast.events("obstacle.turned") == []


def test_faces_typed_on_a_page_that_no_longer_takes_them_are_not_ignored(cast):
    change_settings(cast.gm, typed_dice=True)
    stale = open_page(cast.gm, cast.url("ask", cast.ann))
    change_settings(cast.gm, typed_dice=False)
    assert "does not allow physical dice" in stale.press("Roll", gap=5, faces="4 4").text
    assert rolls(cast) == 0


def test_a_former_gms_secret_jump_is_not_made_in_the_open(cast):
    set_role(cast.gm, target=cast.player, is_gm=True)
    stale = open_page(cast.player, cast.url("ask", cast.ann))
    set_role(cast.gm, target=cast.player, is_gm=False)
    assert "Only a GM can make it secret" in stale.press("Roll", gap=5, secret="on").text
    assert cast.events("jump.requested") == []


@pytest.mark.parametrize(("route", "button"), [("correct", "Correct it"), ("void", "Void it")])
def test_a_roll_that_was_corrected_meanwhile_is_shown_before_it_is_changed(cast, route, button):
    stale = open_page(cast.gm, cast.url(route, jump := cast.roll(gap=7)))
    correct_gap(cast.gm, jump=jump, gap=Decimal(12), reason="Misread")
    stopped = stale.press(button, gap="8", reason="Mine")
    assert "gap 7 → 12 ft" in stopped.text
    assert cast.events()[-1].reason == "Misread"
    stopped.press(button)
    assert cast.events()[-1].reason == "Mine"


def test_a_signed_gap_is_not_taken_for_the_whole_gap(cast):
    page = open_page(cast.gm, cast.url("correct", cast.roll()))
    assert "with no sign" in page.press("Correct it", gap="+2", reason="Misread").text


def test_an_obstacle_that_is_put_away_offers_no_roll_and_marks_its_requests(cast, chasm):
    cast.ask(cast.add("Pip"), obstacle=chasm)
    update_obstacle(cast.gm, obstacle=chasm, closed=True)
    page = open_page(cast.player, cast.url("ask-at", cast.ann, chasm))
    assert ("has put The chasm away" in page.text, page.soup.find(id="go")) == (True, None)
    assert "has since been put away" in open_page(cast.gm, cast.url("table")).text
