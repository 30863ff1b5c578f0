"""The server's clock is set 100 days ahead for one roll, and then put right."""

import io
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from campaign.nights.lookups import Nights
from campaign.templatetags.amounts import moment
from farledge import archive
from jumps.jump.services import correct_gap
from tests.cast import client_for, fresh
from tests.clock import at, later
from tests.farledge.notifications.test_notifications import connect
from tests.forging import caught_at, forged, last, parsed
from tests.mocks import deliver_due
from tests.pages import open_page


@pytest.fixture
def days(cast):
    """Three rolls: ahead, the next day by the true clock, and the day after."""
    noon = timezone.now().replace(hour=12)
    moments = [noon + timedelta(days=days) for days in (100, 1, 2)]
    rolls = []
    for each in moments:
        with at(each):
            rolls.append(cast.roll())
    return dict(zip(rolls, moments, strict=True))


def test_each_entry_shows_its_true_time_and_at_never_falls(cast, days):
    for roll, when in days.items():
        assert moment(when) in open_page(cast.player, roll.get_absolute_url()).text
    ahead, _, latest = days.values()
    body = last(parsed(cast.history()), "jump.rolled")["body"]
    assert [body["at"][:10], body["clock"][:10]] == [str(ahead.date()), str(latest.date())]
    assert f"Last change {latest:%b} {latest.day}, " in open_page(cast.player, "/").text
    assert cast.verified().replayed == 3


def test_dates_and_nights_go_by_the_true_time(cast, days):
    for roll, when in days.items():
        asked = {"topic": "roll", "since": when.date(), "until": when.date()}
        found = client_for(cast.player).get(cast.url("history"), asked).context["entries"]
        assert [entry.seq for entry in found] == [roll.entry.seq]
        night = Nights(cast.campaign).night_of(fresh(cast.player), roll.entry)
        assert night.span == range(roll.entry.seq - 1, roll.entry.seq + 1)


def test_it_outlasts_a_move_and_ends_once_the_clock_has_caught_up(cast, days):
    file = io.BytesIO(b"".join(archive.export_campaign(cast.gm.campaign_id)))
    moved = replace(cast, gm=archive.import_campaign(file, user=cast.stranger))
    assert moved.campaign.changed_at <= timezone.now()
    with later(days=101):
        correct_gap(moved.gm, jump=moved.campaign.jumps.last(), gap=Decimal(3), reason="x")
    assert "clock" not in last(parsed(moved.history()), "jump.corrected")["body"]
    assert moved.verified().corrections == 1


def test_a_clock_that_was_not_behind_does_not_verify(cast, days):
    roll = last(entries := parsed(cast.history()), "jump.rolled")
    roll["body"]["clock"] = "2999-01-01T00:00:00+00:00"
    assert caught_at(forged(entries)) == roll["seq"]


def test_notices_do_not_wait_for_the_clock_to_catch_up(cast, discord):
    connect(cast, discord)
    with later(days=100):
        cast.roll()
        deliver_due()
    cast.roll()
    deliver_due()
    assert len(discord.received) == 2
