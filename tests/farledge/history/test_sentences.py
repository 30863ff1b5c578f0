"""The history reads as a player would write it, with one line for one action."""

import re
from datetime import UTC, datetime

import pytest

from campaign.gear.services import update_item, use_one
from campaign.nights.services import start_night
from campaign.party.experience import award_experience
from campaign.sheets import counts
from campaign.sheets.services import create_creatures
from campaign.sheets.sheet import Sheet
from campaign.treasure.coins import coins
from campaign.treasure.services import divide, transfer
from farledge.history import filters
from farledge.managing.services import set_status
from jumps.dice import calls
from jumps.dice.services import RollUpAsk, roll_up_character
from jumps.obstacles import moving
from tests.cast import fresh
from tests.clock import at, later
from tests.factories import item
from tests.farledge.history.test_nights import told
from tests.pages import open_page


@pytest.fixture
def lines(cast):
    """Reads the lines of a night that begins now, oldest first, without their folds."""

    def read(query=""):
        night = open_page(cast.player, cast.url("history") + query).soup.select_one("#entries ol")
        for fold in night.select(".fold"):
            fold.decompose()
        return [" ".join(line.text.split()) for line in night.select("li > div")][::-1][1:]

    def begin():
        start_night(cast.gm, name="Night 2")
        return read

    return begin


def test_an_award_is_one_line_and_a_second_award_another(cast, lines):
    party, read = [cast.ann, cast.add("Pip", xp=10400), cast.add("Wat")], lines()
    for _ in range(2):
        award_experience(cast.gm, characters=party, each=1450)
    assert read() == ["gwen gave Ann, Pip and Wat 1,450 experience each."] * 2
    assert cast.sentences()[-5] == "gwen gave Pip 1,450 experience: experience 10,400 → 11,850."


def test_a_division_and_a_hand_over_are_one_line_each_and_coins_are_short(cast, lines):
    pip, wat, hoard = cast.add("Pip"), cast.add("Wat"), cast.stash("Hoard", coins("gp", 1900))
    read = lines()
    divide(cast.gm, source=hoard, shares={cast.ann: 1, pip: 1, wat: 2})
    transfer(cast.player, source=pip, to=cast.ann, goods={"gp": 1})
    assert read() == [
        "gwen divided Hoard. Ann and Pip each got 475 gp. Wat got 950 gp.",
        "Pip gave 1 gp to Ann.",
    ]


def test_a_character_is_said_to_act_and_anyone_but_their_player_is_named(cast):
    mira, pit = (
        cast.add("Mira", coins("gp", 475), item("Torch", 0, quantity=3), hp=9),
        cast.obstacle(),
    )
    gold, torch = (row.ref for row in mira.items.all())
    moving.throw_gear(cast.player, obstacle=pit, character=mira, drops={gold: 475}, place="far")
    use_one(cast.gm, character=mira, ref=torch)
    counts.change_count(cast.player, character=mira, what="hp", by=-3)
    update_item(cast.player, character=mira, ref=torch, dropped=True)
    assert cast.sentences()[-4:] == [
        "Mira threw 475 gp to the far side of The chasm: load 47.5 → 0 lb.",
        "Mira used Torch (by gwen).",
        "Mira took 3 damage: hit points 9 → 6.",
        "Mira dropped 2 × Torch.",
    ]


def test_creatures_moves_reveals_and_rolling_up_are_one_line_each(cast, lines):
    pit, pip = cast.obstacle(), cast.add("Pip")
    calls.roll_for_the_rest(cast.gm, call=(call := cast.call(cast.ann, pip, blind=True)))
    read = lines()
    create_creatures(cast.gm, sheet=Sheet("Goblin"), count=3)
    moving.move_people(
        cast.gm, obstacle=pit, characters=[cast.ann, pip], place="far", how="A plank"
    )
    calls.reveal_all(cast.gm, call=call)
    roll_up_character(cast.player, RollUpAsk(name="Tam"))
    *others, rolled_up = read()
    assert others == [
        "gwen added Goblin 1, Goblin 2 and Goblin 3.",
        "gwen moved Ann and Pip to the far side of The chasm. “A plank”",
        "gwen revealed 2 blind rolls, for Ann and Pip.",
    ]
    assert rolled_up.startswith("pat rolled up Tam: Str")


def test_a_drop_with_its_damage_and_a_jump_with_its_gear_are_one_line_each(cast, lines):
    bo, well = cast.add("Bo", item("Anvil", 60), hp=30), cast.obstacle(1, fall_dice="1d1+3")
    read = lines()
    cast.roll(bo, obstacle=well, drops={bo.items.get().ref: 1})
    moving.move_people(cast.gm, obstacle=well, characters=[bo], place="bottom", fall=True)
    jump, drop = read()
    assert re.fullmatch(
        "Bo's running jump.* Bo left Anvil behind for a jump: load 60 → 0 lb.", jump
    )
    assert re.fullmatch(r"gwen ruled that Bo fell from the far side.* Bo's 1d1\+3.*: 4\..*", drop)


def test_a_page_does_not_end_in_the_middle_of_an_action(cast, monkeypatch):
    monkeypatch.setattr(filters, "PAGE", 3)
    cast.throw(dice="d6")
    create_creatures(cast.gm, sheet=Sheet("Goblin"), count=5)
    page, before = filters.page_of(fresh(cast.player), {})
    assert (len(page), before) == (5, cast.campaign.revision - 4)


def test_the_date_is_given_once_for_each_day(cast):
    for day, hour in ((4, 20), (4, 21), (9, 20)):
        with at(datetime(2100, 3, day, hour, tzinfo=UTC)):
            if not cast.campaign.label:
                start_night(cast.gm, name="By post")
            cast.roll()
    text = " ".join(
        open_page(cast.player, cast.url("history")).soup.select_one("#entries ol").text.split()
    )
    assert re.findall(r"March \d, 2100|Mar \d", text) == ["March 9, 2100", "March 4, 2100"]


def hurt(cast, who, *steps):
    for by in steps:
        counts.change_count(cast.player, character=who, what="hp", by=by)


def test_hit_points_that_are_mistyped_and_put_right_at_once_are_not_told(cast):
    pip, wat = cast.add("Pip", hp=15, max_hp=15), cast.add("Wat", hp=15, max_hp=15)
    hurt(cast, pip, -13, 13)
    hurt(cast, wat, -13, 13, -3)
    assert told(cast)["Damage"] == ["Wat took 3 damage and ended on 12 hit points."]


def test_healing_is_told_even_if_it_matches_the_damage_or_there_was_none(cast):
    pip, wat, bo = (cast.add(name, hp=5, max_hp=15) for name in ("Pip", "Wat", "Bo"))
    start_night(cast.gm, name="Night 2")
    hurt(cast, pip, 6)
    hurt(cast, wat, -4)
    cast.throw(dice="d6")
    hurt(cast, wat, 4)
    hurt(cast, bo, -2)
    with later(minutes=10):
        hurt(cast, bo, 2)
    assert told(cast)["Damage"] == [
        "Pip healed 6 and ended on 11 hit points.",
        "Wat took 4 damage, got 4 back and ended on 5 hit points.",
        "Bo took 2 damage, got 2 back and ended on 5 hit points.",
    ]


def test_each_line_of_a_summary_leads_to_just_its_entries(cast):
    pip, pit = cast.add("Pip", hp=9), cast.obstacle(1)
    start_night(cast.gm, name="Night 2")
    expected = [[cast.roll(obstacle=pit).entry.seq]]
    hurt(cast, pip, -2)
    expected.append([cast.campaign.revision])
    award_experience(cast.gm, characters=[cast.ann, pip], each=5)
    expected.append([cast.campaign.revision, cast.campaign.revision - 1])
    page = open_page(cast.player, cast.url("night", cast.campaign.revision))
    pages = [page.client.get(line.a["href"]) for line in page.soup.select(".digest li")]
    assert [[entry.seq for entry in each.context["entries"]] for each in pages] == expected


def test_runs_of_wounds_throws_and_gifts_say_what_was_done(cast, lines):
    things = item("Rope", 5), item("Pack", 9), coins("gp", 3)
    mira, pit = cast.add("Mira", *things, hp=9, xp=200), cast.obstacle()
    read = lines()
    hurt(cast, mira, -3, -2)
    set_status(cast.gm, character=cast.add("Pip"), status="dead")
    for row in mira.items.filter(denomination=""):
        moving.throw_gear(
            cast.player, obstacle=pit, character=mira, drops={row.ref: 1}, place="far"
        )
    for _ in range(3):
        transfer(cast.player, source=mira, to=cast.ann, goods={"gp": 1})
    counts.change_count(cast.player, character=mira, what="xp", by=-135)
    wounds, _, *others = read()
    assert [wounds, *others] == [
        "Mira took 5 damage: hit points 9 → 4.",
        "Pip died (by gwen).",
        "pat made 2 changes to Mira: load 14.3 → 0.3 lb, threw Rope and Pack.",
        "Mira gave 1 gp to Ann, 3 times.",
        "Mira lost 135 experience: experience 200 → 65.",
    ]


def test_a_line_that_is_secret_only_in_part_says_so(cast):
    pit, ghoul, wight = cast.obstacle(), *(cast.add(n, hidden=True) for n in ("Ghoul", "Wight"))
    for place, who in (("far", [cast.ann, ghoul]), ("bottom", [ghoul, wight])):
        moving.move_people(cast.gm, obstacle=pit, characters=who, place=place)
    tags = open_page(cast.gm, cast.url("history")).soup.select("#entries ol > li > div > .tag")
    assert [tag.text for tag in tags if not tag.find_parent("details")][:2] == [
        "secret",
        "partly secret",
    ]


def test_a_night_that_runs_past_midnight_gives_both_its_dates(cast):
    for day, hour in ((4, 23), (5, 1)):
        with at(datetime(2100, 3, day, hour, tzinfo=UTC)):
            cast.throw(dice="d6")
    night = open_page(cast.player, cast.url("history")).soup.select_one("#entries section")
    assert [day.text for day in night.select(".day")] == ["March 5, 2100", "March 4, 2100"]
