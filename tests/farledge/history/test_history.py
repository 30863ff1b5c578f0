import csv
import io
from datetime import UTC, datetime
from unittest.mock import patch

import pytest

from campaign.campaigns.services import change_settings
from campaign.models import Campaign
from campaign.nights.services import start_night
from farledge.history import filters
from farledge.history.fairness import DieRecord, Luck, chi_squared_tail, fairness
from jumps.jump.staleness import changes_since_request
from jumps.rolls.services import withdraw_roll
from jumps.sharing.posts import as_post
from tests.cast import Cast, client_for, fresh, text_of
from tests.clock import at


def found(cast, **query):
    return [
        entry.event
        for entry in client_for(cast.player).get(cast.url("history"), query).context["entries"]
    ]


def test_each_filter_narrows_the_timeline(cast):
    pip, chasm = cast.add("Pip"), cast.obstacle(90)
    cast.roll(gap=1, note="Över the drain")
    start_night(cast.gm, name="Night 2")
    cast.roll(pip, obstacle=chasm, by=cast.gm)
    for query, name in [
        ({"character": pip.ref}, "Pip"),
        ({"person": cast.player.ref}, "Ann"),
        ({"obstacle": chasm.ref}, "Pip"),
        ({"outcome": "cleared"}, "Ann"),
        ({"label": "Night 2"}, "Pip"),
        ({"text": "DRAIN över"}, "Ann"),
    ]:
        assert [str(event.character) for event in found(cast, topic="roll", **query)] == [name]


def test_pages_follow_on_with_nothing_missed(cast):
    for number in range(filters.PAGE):
        start_night(cast.gm, name=str(number))
    first, before = filters.page_of(player := fresh(cast.player), {})
    second, end = filters.page_of(player, {"before": before})
    assert ([entry.seq for entry in first + second], end) == (
        list(range(cast.campaign.revision, 0, -1)),
        None,
    )


def test_times_and_days_are_the_viewers(db):
    moments = [(11, 1, 5, 30), (11, 1, 6, 30), (12, 26, 2, 0)]
    october = datetime(2026, 10, 1, tzinfo=UTC)
    made_then = patch.object(Campaign._meta.get_field("changed_at"), "get_default", lambda: october)
    with made_then, at(october):
        cast = Cast.gather()
    for moment in moments:
        with at(datetime(2026, *moment, tzinfo=UTC)):
            cast.roll()
    player = client_for(cast.player)
    player.cookies["zone"] = "America%2FNew_York"
    page = text_of(player.get(cast.url("history")))
    assert page.index("Nov 1, 2026, 01:30 EST") < page.index("Nov 1, 2026, 01:30 EDT")
    for day, rolls in (("2026-12-25", 1), ("2026-12-26", 0)):
        response = player.get(cast.url("history"), {"topic": "roll", "since": day, "until": day})
        assert len(response.context["entries"]) == rolls


def test_a_name_stays_text_in_csv_and_bbcode(cast):
    cast.roll(cast.add("=1+1"), note="@SUM(A1)")
    jump = cast.roll(cast.add("[b]x"))
    file = text_of(client_for(cast.player).get(cast.url("history-csv")))
    cells = [cell for row in csv.reader(io.StringIO(file)) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith(("=", "@", "+")) for cell in cells)
    assert as_post(jump.entry, "", "BBCode").count("[b]") == 1


def test_only_settings_that_bear_on_a_request_are_listed_with_it(cast):
    jump = cast.ask()
    change_settings(cast.gm, typed_dice=True)
    change_settings(cast.gm, flat_gear=True)
    (change,) = changes_since_request(cast.gm, jump)
    assert "as a flat weight" in change


def test_fairness_counts_only_the_servers_open_dice(cast):
    change_settings(cast.gm, typed_dice=True)
    cast.roll(gap=1)
    cast.roll(faces=(4, 4))
    cast.roll(by=cast.gm, secret=True)
    (die,) = fairness(cast.gm).dice
    assert (die.sides, die.rolls) == (4, 2)
    assert "Too few rolls" in die.verdict


@pytest.mark.parametrize(
    ("statistic", "freedom"), [(3.841, 1), (7.815, 3), (9.488, 4), (30.144, 19)]
)
def test_the_chi_squared_tail_matches_the_tables(statistic, freedom):
    assert chi_squared_tail(statistic, freedom) == pytest.approx(0.05, abs=1e-4)


def test_verdicts():
    assert "Nothing unusual" in DieRecord((26, 22, 29, 23)).verdict
    assert "Unusually uneven" in DieRecord((10, 15, 15, 60)).verdict
    assert Luck("Ann", 40, 35, 20, 10).verdict.startswith("Lucky")
    assert Luck("Ann", 3, 3, 1.5, 0.75).verdict.startswith("Too few")


def test_a_search_finds_the_words_on_the_screen(cast):
    withdraw_roll(cast.player, roll=cast.ask())
    assert [event.kind for event in found(cast, text="pat withdrew")] == ["jump.withdrawn"]
