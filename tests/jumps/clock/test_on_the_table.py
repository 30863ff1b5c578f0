"""The clock on the table and a sheet, and in the history, the feed and Discord."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from campaign.campaigns.services import change_settings
from campaign.gear.services import use_one
from campaign.nights.services import start_night
from campaign.people.services import set_role
from jumps.clock import services, timers
from jumps.rolls.services import reveal_roll, void_roll
from tests.cast import client_for
from tests.clock import at
from tests.factories import item
from tests.farledge.notifications.test_notifications import connect, drain
from tests.farledge.pages.test_table import OpenTable, lines, parts
from tests.jumps.clock.test_clock import (
    LANTERN,
    dice_show,
    left,
    light,
    oil,
    rations,
    read,
    ref_of,
    torches,
    turns,
)
from tests.pages import open_page


def words(element):
    return " ".join(element.get_text(" ").split())


def table(cast, who):
    return open_page(who, cast.url("table"))


def clock(cast, who, part=""):
    return [words(each) for each in table(cast, who).soup.select(f"#clock {part}")]


def history(cast, who, query=""):
    page = open_page(who, cast.url("history") + query)
    for folded in page.soup.select("details.fold"):
        folded.decompose()
    return [words(each) for each in page.soup.select("#entries .timeline > li > div")]


def test_a_campaign_that_never_starts_it_sees_one_way_to(cast):
    assert "clock" not in table(cast, cast.player).text
    assert table(cast, cast.gm).text.count("clock") == 1
    started = table(cast, cast.gm).press("Start the clock")
    assert "Start the clock" not in started.text
    assert clock(cast, cast.player, "summary") == ["Day 1, turn 0 120 ft a turn It is dark"]
    started.press("Next turn").press("Put the clock away")
    assert (clock(cast, cast.player, "summary"), read(cast.gm)["turn"]) == ([], 1)


def test_the_line_and_its_answer(cast):
    tam = cast.add("Tam", torches(4), LANTERN, oil(), rations())
    cast.add("Borin", item("Statue", 95), strength=7)
    cast.mule(rations(used=2))
    light(cast, tam)
    turns(cast, 4)
    assert clock(cast, cast.other, "summary") == ["Day 1, turn 4 90 ft a turn Tam's torch: 2 turns"]
    assert clock(cast, cast.other, "details p") == [
        "Light for 44 turns, or 3,960 ft at this pace; 5,280 ft if Borin dropped 20 lb. "
        "Food for 2 days, or 4 if it is shared out. On the road, the party goes 18 miles a day."
    ]
    assert clock(cast, cast.other, "button") == []


def test_a_light_warns_its_bearer_and_offers_the_next_on_the_table_and_the_sheet(cast):
    tam = cast.add("Tam", torches(2))
    lit = open_page(cast.player, tam.get_absolute_url()).press("Light: Torch")
    assert lit.notices == ["Tam lit a torch, for 6 turns."]
    turns(cast, 4)
    assert clock(cast, cast.player, ".notice") == []
    turns(cast, rest=True)
    warning = "Tam's torch is about to go out. Light a torch"
    assert (clock(cast, cast.player, ".notice"), clock(cast, cast.other, ".notice")) == (
        [warning],
        [],
    )
    assert warning in open_page(cast.player, tam.get_absolute_url()).text
    late = table(cast, cast.gm)
    table(cast, cast.player).press("Light a torch for Tam")
    assert clock(cast, cast.player, ".notice") == []
    assert "nothing more was lit" in late.press("Light a torch for Tam").text
    assert left(tam, "Torch") == 0


def test_in_the_dark_a_light_that_was_put_out_is_offered_before_a_new_one(cast):
    light(cast, tam := cast.add("Tam", torches(2)))
    dark = table(cast, cast.player).press("Put out: Tam's torch")
    assert "It is dark" in dark.text
    assert "It is dark" not in dark.press("Relight the torch for Tam").text
    assert left(tam, "Torch") == 1


def test_two_gms_who_tap_next_turn_on_the_same_turn_move_it_once(cast):
    set_role(cast.gm, target=cast.other, is_gm=True)
    turns(cast)
    first, second = table(cast, cast.gm), table(cast, cast.other)
    cast.throw(dice="d6")  # which is no reason to refuse either
    first.press("Next turn")
    for button in ("Next turn", "Take back 1 turn"):
        assert "gwen has just moved the clock, to day 1, turn 2." in second.press(button).text
    assert (read(cast.gm)["turn"], len(cast.events("wandering.rolled"))) == (2, 1)


def test_so_do_two_whose_taps_are_a_moment_apart(cast):
    set_role(cast.gm, target=cast.other, is_gm=True)
    with at(now := timezone.now()):
        turns(cast)
        assert "gwen has just moved" in table(cast, cast.other).press("Next turn").text
        table(cast, cast.gm).press("Next turn")
    with at(now + timedelta(seconds=2)):
        table(cast, cast.other).press("Next turn")
    with at(now - timedelta(days=100)):  # the server's own clock was put back
        table(cast, cast.gm).press("Next turn")
    assert read(cast.gm)["turn"] == 4


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        *[(text, "Bless: 6 turns") for text in ("6", "6 turns", "1 Hour", "60min", "1h")],
        ("1½ hours", "Bless: 9 turns"),
        ("15 minutes", "not whole turns of ten minutes"),
        ("1d6+6", "is not"),
        ("1 day", "try 6, 30 min or 1 hour"),
        ("25 hours", "from 1 to 144"),
    ],
)
def test_a_time_as_people_type_it(cast, typed, told):
    page = open_page(cast.player, cast.url("new-timer"))
    assert told in page.press("Set it", label="Bless", turns=typed).text


def test_a_stale_form_keeps_what_was_typed_and_can_be_sent_again(cast):
    form = open_page(cast.gm, cast.url("pass-turns"))
    turns(cast)
    refused = form.press("Pass the turns", turns="6", wandering=None)
    assert (read(cast.gm)["turn"], "to day 1, turn 1" in refused.text) == (1, True)
    refused.press("Pass the turns")
    assert read(cast.gm)["turn"] == 7


def test_only_gms_are_told_of_a_check_that_came_up_or_a_hidden_timer_that_ran_out(
    cast, monkeypatch
):
    dice_show(monkeypatch, 1, 1)
    timers.start_timer(cast.gm, label="Guards", turns=2, hidden=True)
    turns(cast, 9, wandering=True)
    turns(cast)  # a quick second tap must not sweep it away
    alert = "Day 1, turn 2: the wandering check came up. “Guards” ran out."
    assert (clock(cast, cast.gm, ".notice p"), clock(cast, cast.player, ".notice")) == ([alert], [])
    earlier = table(cast, cast.gm)
    turns(cast, wandering=True)
    earlier.press("Got it: the clock's secret news")
    assert clock(cast, cast.gm, ".notice p") == ["Day 1, turn 4: the wandering check came up."]
    void_roll(cast.gm, cast.campaign.instantrolls.latest("pk"), "Cocked")
    assert (clock(cast, cast.gm, ".notice"), read(cast.gm)["came_up"]) == ([], False)


def test_supplies_that_are_not_counted_are_named(cast):
    cast.add("Tam", item("Rations (7 days)", 7))
    turns(cast)
    for page in (table(cast, cast.player), open_page(cast.gm, cast.url("pass-days"))):
        assert "Not counted: Tam's “Rations (7 days)”. It has one use" in page.text


def test_next_day_shows_who_will_eat_what_and_does_nothing_else(cast):
    tam = cast.add("Tam", rations(used=5))
    cast.mule(rations("Standard", used=3))

    def plan(page):
        return [words(each.div) for each in page.soup.select("#plan li")]

    page = open_page(cast.gm, cast.url("pass-days"))
    assert plan(page) == [
        "Ann eats 1 meal from Mule's “Standard rations”.",
        "Tam eats 1 meal from “Iron rations”.",
    ]
    page = page.press("Begin the day", days="4")
    assert plan(page) == [
        "Ann eats 3 meals from Mule's “Standard rations”, and then goes hungry for 1 day.",
        "Tam eats 2 meals from “Iron rations” and 1 meal from Mule's “Standard rations”, and then "
        "goes hungry for 1 day.",
    ]
    use_one(cast.player, character=tam, ref=ref_of(tam, "Iron rations"))
    page = page.press("Begin the day")
    assert (read(cast.gm)["day"], "Nothing is done yet" in page.text) == (1, True)
    page.press("Begin the day")
    assert (read(cast.gm)["day"], left(tam, "Iron rations")) == (5, 0)


def test_a_turn_sends_an_open_table_only_the_clock(cast):
    turns(cast)
    tables = [OpenTable(who) for who in (cast.gm, cast.player)]
    turns(cast)
    assert [parts(each.refresh()) - {"dice-recent", "waiting"} for each in tables] == [
        {"clock"}
    ] * 2


def test_a_run_of_turns_is_one_line_in_the_history_and_none_in_the_feed_or_discord(
    cast, discord, monkeypatch
):
    dice_show(monkeypatch, *[4] * 40)
    change_settings(cast.gm, rolls_sent="all")
    cast.throw(dice="d6", by=cast.gm, secret=True)
    earlier = {who: history(cast, who) for who in (cast.gm, cast.player)}
    for number in range(60):
        turns(cast, wandering=True, rest=number == 5)
    line = "gwen advanced the clock by 60 turns, 1 of them resting, to day 1, turn 60."
    assert history(cast, cast.gm)[0] == f"{line} partly secret"
    assert history(cast, cast.player)[0] == f"{line} With 60 sealed entries."
    older = f"?before={cast.campaign.revision - 119}"
    assert {who: history(cast, who, older) for who in earlier} == earlier
    assert history(cast, cast.player, "?topic=clock") == [line]

    connect(cast, discord)
    watching = OpenTable(cast.player)
    turns(cast, 2, wandering=True)
    reveal_roll(cast.gm, cast.campaign.instantrolls.latest("pk"))
    services.take_back(cast.gm)
    drain()
    assert (discord.received, lines(update := watching.refresh())) == ([], [])
    assert not update.select(".toast")
    assert len(lines(table(cast, cast.gm).soup)) == 1  # the d6


def test_a_checks_sealed_entries_are_told_from_others_just_before_them(cast):
    turns(cast)
    cast.throw(dice="d6", by=cast.gm, secret=True)
    turns(cast, wandering=True)
    turn, sealed, *_ = history(cast, cast.player)
    assert turn.endswith("turn 2. With 2 sealed entries.")
    assert sealed.startswith("2 sealed entries.")


def test_a_new_night_begins_a_new_run(cast):
    turns(cast)
    start_night(cast.gm, name="Second night")
    turns(cast)
    assert sum("by 1 turn" in line for line in history(cast, cast.player)) == 2


def test_the_feed_and_discord_tell_of_a_light_or_an_open_timer_that_ran_out(cast, discord):
    connect(cast, discord)
    light(cast, cast.add("Tam", torches()))
    timers.start_timer(cast.player, label="@everyone <b>Bless", turns=6)
    timers.start_timer(cast.gm, label="Guards", turns=2, hidden=True)
    watching = OpenTable(cast.other)
    for _ in range(6):
        turns(cast)
    news = "Tam's torch went out. “@everyone <b>Bless” ran out."
    for page in (watching.refresh(), table(cast, cast.other).soup):
        assert [line.startswith(news) for line in lines(page)] == [True]
    services.take_back(cast.gm)
    assert "gwen took back 1 turn" in lines(watching.refresh())[0]
    drain()
    said = json.dumps(discord.received)
    assert (said.count("advanced the clock"), said.count("took back")) == (1, 1)
    assert "@everyone" not in said


def test_a_day_and_its_taking_back_are_each_one_line(cast):
    for name in ("Tam", "Pip"):
        cast.add(name, rations(), hp=1, max_hp=9)
    services.pass_days(cast.gm, rest=True)
    services.take_back(cast.gm)
    assert history(cast, cast.player)[:2] == [
        "gwen took back 1 day, to day 1, turn 0.",
        "gwen advanced the clock by 1 day of rest, to day 2. The party ate 2 meals. "
        "Ann went hungry.",
    ]


def test_a_nights_summary_says_how_much_time_passed_and_what_was_used(cast):
    tam = cast.add("Tam", torches(), LANTERN, oil(), rations(), hp=1, max_hp=9)
    for name in ("Torch", "Torch", "Lantern"):
        light(cast, tam, name)
    turns(cast, 14)
    services.pass_days(cast.gm, days=2)
    services.pass_days(cast.gm, days=3, rest=True)
    start_night(cast.gm, name="Second night")
    services.take_back(cast.gm)
    night = client_for(cast.player).get(cast.url("night", 1))
    sections = night.context["summary"].sections
    assert [line.text for line in sections["Time"]] == [
        "2 days and 14 turns (2 hours and 20 minutes) passed.",
        "The party used 2 torches, 1 flask of oil and 2 days' rations.",
        "Ann went hungry.",
    ]
    assert sections.keys() == {"Time", "Also"}
