"""The timeline, the table, a recap, a summary and a notice tell a roll alike, as it now stands."""

import re
from decimal import Decimal

import pytest

from campaign.campaigns.services import change_settings
from campaign.gear.services import add_item
from campaign.sheets import counts
from campaign.sheets.services import reveal_character, update_character
from farledge.managing.services import set_status
from farledge.notifications.notices import unsent
from jumps.jump.assessment import Ruling
from jumps.jump.services import correct_gap
from jumps.models import Channel
from jumps.obstacles import moving
from jumps.obstacles.lookups import gear_at
from jumps.obstacles.recap import of_crossing
from jumps.obstacles.services import cross_again, update_obstacle
from jumps.rolls.services import confirm_roll, roll_again, void_roll
from tests.cast import fresh
from tests.clock import later
from tests.factories import item
from tests.farledge.history.test_nights import sure_of, told
from tests.pages import open_page


@pytest.fixture
def borin(cast):
    return sure_of(cast, "Borin", 8, hp=20, max_hp=20)


@pytest.fixture
def pit(cast):
    return cast.obstacle(10, fall_dice="4")


def recap(cast, pit, crossing=1):
    return of_crossing(fresh(cast.player), fresh(pit), crossing)


def notices(cast, since):
    channel = Channel(campaign=cast.campaign, sent_through=since)
    return [notice.text for notice in unsent(channel, "Plain text")[0]]


def move(cast, pit, who, place, **how):
    moving.move_people(cast.gm, obstacle=pit, characters=[who], place=place, **how)


def rule(cast, who, pit, gap, **fields):
    ruling = Ruling(gap=Decimal(gap), reason="It narrows")
    return confirm_roll(cast.gm, roll=cast.ask(who, obstacle=pit, **fields), ruling=ruling)


def test_a_corrected_fall_keeps_its_place_in_time(cast, borin, pit):
    fall = cast.roll(borin, obstacle=pit)
    made = fall.entry
    move(cast, pit, borin, "near", how="Hauled up")
    cleared = rule(cast, borin, pit, 8)
    with later(days=1):
        correct_gap(cast.gm, jump=fall, gap=Decimal(12), reason="Misread")
    first, hauled, last = recap(cast, pit).lines
    assert first == (
        "Borin (running jump, 12 ft, 0% safe): Fell, 4 ft short. Borin took 4 damage. "
        "gwen corrected it: gap 10 → 12 ft. “Misread”"
    )
    assert (hauled, "Cleared exactly" in last) == ("Borin went to the near side. “Hauled up”", True)
    newest, older = open_page(cast.player, cast.url("table")).soup.select("#feed li")
    assert (newest["data-shows"], older.time["datetime"]) == (cleared.ref, made.at.isoformat())
    assert "Fell, 4 ft short" in older.text
    that_night = open_page(cast.player, cast.url("history")).soup.select("#entries section > ol")[1]
    assert (
        "(12 ft): Fell, 4 ft short"
        in that_night.select_one(f"li:has(#fold-{made.seq - 1}) a.plain").text
    )
    assert (
        f"{made.at:%b} {made.at.day},"
        in open_page(cast.player, fall.get_absolute_url()).soup.find(id="heading").text
    )


def test_typed_dice_a_ruling_a_void_and_a_second_try_are_told_everywhere(cast, pit):
    change_settings(cast.gm, typed_dice=True)
    start = cast.campaign.revision
    first = rule(cast, cast.ann, pit, 9, faces=(4, 4))
    sent = notices(cast, start)
    assert len(sent) == 1
    assert all(words in sent[0] for words in ("typed by pat", "gwen ruled: gap 10 → 9 ft."))
    assert "(ruled on, typed dice)" in told(cast)["Crossings"][0]
    roll_again(cast.gm, roll=void_roll(cast.gm, roll=first, reason="Cocked"))
    voided, again = recap(cast, pit).lines
    assert voided == (
        "Void: Ann (running jump, 9 ft, 100% safe, dice typed by pat): Cleared by 6 ft. "
        "gwen ruled: gap 10 → 9 ft. “It narrows” gwen voided it. “Cocked” It was rolled again."
    )
    assert again.startswith("Ann (running jump, 9 ft, 100% safe, second try): Cleared")
    assert "(second try, ruled on)" in told(cast)["Crossings"][0]
    assert "It is a second try" in notices(cast, start)[-1]
    for page in ("table", "history"):
        tags = {tag.text for tag in open_page(cast.player, cast.url(page)).soup.select(".tag")}
        assert {"second try", "ruled on", "typed dice"} <= tags


def test_the_notice_of_a_void_names_the_jump(cast, borin, pit):
    jump = cast.roll(borin, obstacle=pit)
    void_roll(cast.gm, roll=jump, reason="Cocked")
    assert notices(cast, jump.entry.seq)[0].splitlines()[:2] == [
        "gwen voided Borin's jump at The chasm. “Cocked”",
        "It was: Borin's running jump at The chasm (10 ft): Fell, 2 ft short. Borin took 4 damage.",
    ]


def test_a_notice_that_goes_late_says_what_has_since_become_of_its_roll(cast, borin, pit):
    start, jump = cast.campaign.revision, cast.roll(borin, obstacle=pit)
    correct_gap(cast.gm, jump=jump, gap=Decimal(8), reason="Misread")
    assert (
        "It now stands: Borin's running jump at The chasm (8 ft): Cleared"
        in notices(cast, start)[0]
    )


def test_no_telling_gives_away_a_hidden_gap_that_was_ruled_or_corrected(cast, borin):
    start, pit = cast.campaign.revision, cast.obstacle(31, hidden=True)
    jump = correct_gap(cast.gm, jump=rule(cast, borin, pit, 37), gap=Decimal(41), reason="Misread")
    post = open_page(cast.gm, jump.get_absolute_url()).soup.find(id="copy-1").text
    texts = [*recap(cast, pit).lines, *notices(cast, start), post, str(told(cast))]
    texts += [
        open_page(cast.player, path).text for path in (cast.url("history"), jump.get_absolute_url())
    ]
    assert ("gwen ruled on it." in post, re.findall(r"(?:31|37|41) (?:ft|→)", " ".join(texts))) == (
        True,
        [],
    )


def throw(cast, pit, who, name):
    drops = {add_item(cast.player, character=who, item=item(name, 1)).ref: 1}
    moving.throw_gear(cast.player, obstacle=pit, character=who, drops=drops, place="bottom")


def pick_up(cast, pit, by):
    moving.pick_up(cast.gm, obstacle=pit, item=gear_at(cast.gm, pit).first(), by=by)


def _put_away(cast, pit):
    update_obstacle(cast.gm, obstacle=pit, closed=True)


def _go_back(cast, pit):
    cross_again(cast.gm, obstacle=pit)


@pytest.mark.parametrize("before", [[], [_put_away, _go_back]])
@pytest.mark.parametrize("end", [_put_away, _go_back])
def test_a_finished_crossing_stays_as_it_ended(cast, borin, pit, before, end):
    for step in before:
        step(cast, pit)
    number, ghoul = fresh(pit).crossing, cast.add("Ghoul", hidden=True)
    for name in ("Rope", "Pack"):
        throw(cast, pit, borin, name)
    move(cast, pit, ghoul, "bottom")
    pick_up(cast, pit, ghoul)
    cast.roll(borin, obstacle=pit)
    as_it_was = recap(cast, pit, number).copies("")
    assert "At the bottom: Borin, Borin's Pack." in as_it_was["Plain text"]
    end(cast, pit)
    pick_up(cast, pit, cast.ann)
    reveal_character(cast.gm, character=ghoul)
    move(cast, pit, borin, "far")
    update_character(cast.player, character=borin, name="Borin the Bold")
    assert recap(cast, pit, number).copies("") == as_it_was
    _go_back(cast, pit)
    assert (recap(cast, pit, number).copies(""), cast.verified().replayed) == (as_it_was, 1)


def test_what_a_creature_picked_up_is_told_once_before_and_after_it_is_revealed(cast, borin, pit):
    throw(cast, pit, borin, "Rope")
    pick_up(cast, pit, ghoul := cast.add("Ghoul", hidden=True))
    assert recap(cast, pit).lines[1:] == [
        "Borin lost Rope to someone unseen, who picked it up at The chasm (by gwen)."
    ]
    reveal_character(cast.gm, character=ghoul)
    assert [line[:20] for line in recap(cast, pit).lines[1:]] == ["Ghoul picked up Rope"]


@pytest.mark.parametrize(
    ("fields", "is_linked"),
    [
        ({"fall_dice": "1d1+6"}, True),
        ({"fall_dice": "7"}, False),
        ({"fall_dice": "1d1+6", "hidden": True}, False),
    ],
)
def test_the_board_and_the_recap_give_the_damage_of_a_drop(cast, borin, fields, is_linked):
    well = cast.obstacle(**fields)
    move(cast, well, borin, "ledge")
    move(cast, well, borin, "bottom", fall=True)
    board = open_page(cast.player, well.get_absolute_url()).soup.find(id="board")
    assert "Dropped, and took 7 damage from the fall" in board.text
    links = [link["href"] for link in board.select("a[href*='/rolls/']")]
    assert (
        links == [roll.get_absolute_url() for roll in cast.campaign.instantrolls.all()] * is_linked
    )
    assert recap(cast, well).lines[1:] == [
        "Borin dropped to the bottom, and took 7 damage from the fall."
    ]


def test_a_drop_that_is_voided_is_told_as_void_and_leaves_the_summary(cast, borin):
    move(cast, well := cast.obstacle(fall_dice="1d1+6"), borin, "bottom", fall=True)
    roll = cast.campaign.instantrolls.get()
    assert promised(cast, roll).startswith(
        "Borin gets back 7 hit points. Borin goes back to the near"
    )
    void_roll(cast.gm, roll=roll, reason="A ledge")
    assert recap(cast, well).lines[0].startswith("Void: Borin dropped to the bottom")
    assert told(cast)["Crossings"] == ["The chasm lay ahead."]


def promised(cast, roll):
    return " ".join(open_page(cast.gm, cast.url("void", roll)).soup.find(id="effects").text.split())


def test_the_void_page_says_what_will_happen(cast, borin, pit):
    jump = cast.roll(borin, obstacle=pit)
    assert promised(cast, jump) == (
        "Borin gets back 4 hit points. Borin goes back to the near side. "
        "You can then roll it again."
    )
    move(cast, pit, borin, "far")
    counts.change_count(cast.player, character=borin, what="hp", by=3)
    assert promised(cast, jump).startswith(
        "Borin gets back 1 hit point of the 4 that it took, having healed since. "
        "Borin has moved since, and stays on the far side."
    )
    page = open_page(cast.gm, cast.url("void", jump)).press("Void it", reason="Cocked")
    assert (fresh(borin).hp, "A second try starts from the near side" in page.text) == (20, True)
    assert promised(cast, cast.throw(dice="d6")).startswith("No hit points or places will change.")


@pytest.mark.parametrize("is_a_jump", [True, False])
def test_a_dead_characters_voided_roll_is_not_offered_again(cast, borin, pit, is_a_jump):
    roll = cast.roll(borin, obstacle=pit) if is_a_jump else cast.throw(borin, check="save")
    set_status(cast.gm, character=borin, status="dead")
    assert promised(cast, roll).endswith("It cannot be rolled again now. Borin is dead.")
    assert ("Borin stays dead" in promised(cast, roll)) == is_a_jump
    page = open_page(cast.gm, cast.url("void", roll)).press("Void it", reason="Cocked")
    assert ("Roll again" in page.text, "Borin is dead." in page.text) == (False, True)


def test_the_void_page_promises_no_second_try_that_cannot_be_had(cast, pit):
    jump = cast.roll(obstacle=pit)
    stale = open_page(cast.gm, cast.url("void", jump))
    add_item(cast.gm, character=cast.ann, item=item("Anvil", 900))
    assert "It cannot be rolled again now." in promised(cast, jump)
    void_roll(cast.gm, roll=jump, reason="Cocked")
    assert not stale.press("Void it", reason="Again").soup.find(id="effects")
    assert open_page(cast.gm, cast.url("void", jump)).path == jump.get_absolute_url()


def test_a_second_try_after_the_way_back_has_begun_has_its_first_ones_turn(cast, borin, pit):
    move(cast, pit, borin, "far")
    fall = cast.roll(borin, obstacle=pit)
    move(cast, pit, borin, "near", how="Hauled")
    void_roll(cast.gm, roll=fall, reason="Cocked")
    _go_back(cast, pit)
    move(cast, pit, borin, "far")
    roll_again(cast.gm, roll=fall)
    assert told(cast)["Crossings"] == [
        "The chasm: Borin went to the far side, then fell (second try), "
        "then went to the near side (“Hauled”), then went to the far side."
    ]
    assert ["from the far side" in line for line in recap(cast, pit).lines[1:3]] == [True, True]


def test_the_post_of_a_jump_that_was_corrected_often_ends_with_how_it_stands(cast, borin, pit):
    jump = cast.roll(borin, obstacle=pit)
    for gap in (13, 12, 6, 5):
        correct_gap(cast.gm, jump=jump, gap=Decimal(gap), reason="Misread")
    post = open_page(cast.gm, jump.get_absolute_url()).soup.find(id="copy-1").text
    assert post.splitlines()[-5:-1] == [
        "Its page has 1 earlier correction.",
        "Before that, gwen corrected it: gap 13 → 12 ft. “Misread”",
        "Before that, gwen corrected it: gap 12 → 6 ft. “Misread”",
        "It now stands: Borin's running jump at The chasm (5 ft): Cleared by 3 ft.",
    ]


@pytest.mark.parametrize("fall_dice", ["", "7"])
def test_a_drop_that_took_nothing_off_a_sheet_is_still_a_drop(cast, borin, fall_dice):
    change_settings(cast.gm, manual_damage=True)
    move(cast, well := cast.obstacle(fall_dice=fall_dice), borin, "bottom", fall=True)
    assert recap(cast, well).lines == ["Borin dropped to the bottom."]
    assert "Dropped." in open_page(cast.player, well.get_absolute_url()).text


@pytest.mark.parametrize("end", [_put_away, _go_back])
def test_whoever_was_down_when_a_crossing_ended_is_still_told_so(cast, borin, end):
    cast.roll(borin, obstacle=(pit := cast.obstacle(10, fall_dice="20")))
    end(cast, pit)
    counts.change_count(cast.player, character=borin, what="hp", by=5)
    assert "At the bottom: Borin (down)." in recap(cast, pit).ending
