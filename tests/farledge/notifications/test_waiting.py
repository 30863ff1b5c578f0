"""The right person hears, once."""

import json

import pytest
from django.urls import reverse

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused, Stale
from campaign.models import User
from campaign.people.services import set_role
from campaign.sheets.services import create_character
from farledge.notifications import reminders
from jumps.dice import calls
from jumps.jump.assessment import Ruling
from jumps.obstacles.services import call_on, reveal_gap
from jumps.rolls.services import confirm_roll, decline_roll, reveal_roll, withdraw_roll
from tests.cast import bot_for, client_for, fresh, text_of
from tests.clock import later
from tests.factories import CharacterFactory, SheetFactory
from tests.farledge.notifications.test_notifications import connect, drain
from tests.mocks import pinged_by
from tests.pages import open_page

IDS = {"gwen": "100000000000000001", "pat": "100000000000000002", "olly": "100000000000000003"}


@pytest.fixture
def heard(cast, discord):
    """Gives who has been pinged, and all that has been posted, since it was last asked."""
    for name, discord_id in IDS.items():
        User.objects.filter(username=name).update(discord_id=discord_id)
    connect(cast, discord)
    names = {discord_id: name for name, discord_id in IDS.items()}

    def since():
        drain()
        messages, discord.received = discord.received, []
        pinged = [names.get(each, each) for message in messages for each in pinged_by(message)]
        return pinged, "\n".join(message["content"] for message in messages)

    return since


def test_each_step_of_a_request_mentions_only_whoever_is_next(cast, heard):
    jump = cast.ask(note=f"<@{IDS['olly']}> @everyone")
    assert heard()[0] == ["gwen"]
    decline_roll(cast.gm, roll=jump, reason="You are asleep.")
    pinged, text = heard()
    assert (pinged, "You are asleep." in text) == (["pat"], True)
    jump = cast.ask()
    heard()
    confirm_roll(cast.gm, roll=jump, ruling=Ruling(gap=3, reason="It narrows here."))
    pinged, text = heard()
    assert (pinged, "It narrows here." in text, "Cleared" in text) == ([], True, True)


def test_a_call_mentions_each_player_once_and_carries_its_line(cast, heard, discord):
    oz = CharacterFactory(member=cast.other, sheet=SheetFactory(name="Oz"))
    own = create_character(cast.gm, sheet=SheetFactory(name="Own"), owner=cast.gm)
    chasm, party = cast.obstacle(), [cast.ann, cast.add("Pip"), oz, own]
    User.objects.filter(username="olly").update(discord_id="")
    call_on(cast.gm, obstacle=chasm, characters=party, note="The bridge is burning.")
    drain()
    (message,) = discord.received
    assert message["allowed_mentions"] == {"parse": [], "users": [IDS["pat"]]}
    assert f"Waiting on <@{IDS['pat']}> and olly:" in message["content"]
    assert "The bridge is burning." in message["content"]
    for path in ("/", cast.url("table"), chasm.get_absolute_url(), cast.url("ask-at", oz, chasm)):
        assert "The bridge is burning." in open_page(cast.other, path).text, path


def test_calling_again_tells_only_those_who_have_something_new_to_hear(cast, heard):
    def call(**typed):
        return open_page(cast.gm, chasm.get_absolute_url()).press("Call on them", **typed)

    chasm = cast.obstacle()
    call(note="Now!")
    heard()
    assert "called on already" in call(note="Now!").notices[0]
    CharacterFactory(member=cast.other, sheet=SheetFactory(name="Oz"))
    call()
    assert heard()[0] == ["olly"]
    call(note="It is collapsing!")
    assert heard()[0] == ["pat", "olly"]


def test_a_passenger_hears_of_the_request_and_the_carrier_of_a_refusal(cast, heard):
    oz = CharacterFactory(member=cast.other, sheet=SheetFactory(name="Oz", body_weight=20))
    jump = cast.ask(obstacle=cast.obstacle(), passenger=oz)
    assert heard()[0] == ["gwen", "olly"]
    open_page(cast.other, cast.url("table")).press("Refuse to be carried")
    pinged, text = heard()
    assert (pinged, "Oz will not be carried." in text) == (["pat"], True)
    page = open_page(cast.player, jump.get_absolute_url())
    assert "Ask again" in page.text
    assert "Got it" not in page.press("Got it").text


def test_a_blocked_call_still_mentions_its_player(cast, heard, discord):
    discord.blocked_words = ["Xrude"]
    call = cast.call(cast.ann, note="Xrude")
    pinged, text = heard()
    assert (pinged, call.get_absolute_url() in text) == (["pat"], True)


def test_a_call_that_has_been_answered_mentions_nobody(cast, heard):
    calls.answer_call(cast.player, call=cast.call(cast.ann), character=cast.ann)
    assert heard()[0] == []


def test_a_call_that_the_gm_does_not_send_still_reaches_whoever_it_waits_on(cast, heard):
    change_settings(cast.gm, rolls_sent="jumps")
    call = cast.call(cast.ann)
    assert heard()[0] == ["pat"]
    calls.answer_call(cast.player, call=call, character=cast.ann)
    assert heard() == ([], "")


def test_a_withdrawal_is_sent_only_if_its_request_was(cast, heard):
    withdraw_roll(cast.player, roll=cast.ask())
    assert heard() == ([], "")
    jump = cast.ask()
    heard()
    withdraw_roll(cast.player, roll=jump)
    pinged, text = heard()
    assert (pinged, "pat withdrew Ann's request" in text) == ([], True)


def test_a_reveal_sends_what_it_reveals(cast, heard):
    chasm, secret = cast.obstacle("11.5", hidden=True), cast.roll(gap=1, by=cast.gm, secret=True)
    assert "11.5" not in heard()[1]
    reveal_gap(cast.gm, obstacle=chasm)
    reveal_roll(cast.gm, roll=secret)
    text = heard()[1]
    assert "It is 11.5 ft across." in text
    assert text.count("Ann's running jump at 1 ft: Cleared") == 1


def test_a_secret_request_waits_on_nobody_outside_the_site(cast, heard):
    set_role(cast.gm, target=cast.other, is_gm=True)
    change_settings(cast.gm, remind_after=1)
    cast.ask(by=cast.gm, secret=True)
    with later(hours=2):
        reminders.send_due()
        assert heard() == ([], "")


@pytest.mark.parametrize(
    "typed",
    [
        "100000000000000007",
        " <@!100000000000000007> ",
        "https://discord.com/users/100000000000000007",
    ],
)
def test_an_id_is_read_as_discord_copies_it(cast, typed):
    open_page(cast.player, reverse("account")).press("Save", discord_id=typed)
    assert fresh(cast.player.user).discord_id == "100000000000000007"


@pytest.mark.parametrize("typed", ["pat#1234", "1234", "9" * 19, "@", "１" * 18])
def test_anything_else_is_not_an_id(cast, typed):
    page = open_page(cast.player, reverse("account")).press("Save", discord_id=typed)
    assert "It is not your username." in page.text


def test_the_gm_sees_who_is_waited_on_and_reminds_them_once(cast, heard):
    call_on(cast.gm, obstacle=cast.obstacle(), characters=[cast.ann])
    cast.call(cast.ann, note="Gas")
    heard()
    with later(days=2, hours=3):
        page, stale = (open_page(cast.gm, cast.url("table")) for _ in range(2))
        assert (
            "The table is waiting on 1 player pat , asked 2 days ago Ann is called on to jump"
            in page.text
        )
        assert "The table is waiting" not in open_page(cast.other, cast.url("table")).text
        assert "reminded a moment ago" in page.press("Remind pat").text
        assert stale.press("Remind pat").notices == ["pat was reminded a moment ago."]
        pinged, text = heard()
    assert (pinged, "jump The chasm" in text, "Gas" in text) == (["pat"], True, True)
    assert cast.verified()


def test_a_reminder_is_refused_if_it_would_do_nothing(cast):
    with pytest.raises(Stale, match="Nothing is waiting on pat"):
        reminders.remind(cast.gm, target=cast.player)
    cast.call(cast.ann)
    with pytest.raises(Refused, match="gets no mail, and nothing is being sent to Discord"):
        reminders.remind(cast.gm, target=cast.player)


def test_the_site_reminds_after_the_chosen_time_and_only_once(cast, heard):
    open_page(cast.gm, cast.url("settings")).press("Save", remind_after="24")
    cast.call(cast.ann)
    cast.ask()
    heard()
    for hours, reminded in ((23, []), (25, ["pat", "gwen"]), (26, []), (500, [])):
        with later(hours=hours):
            reminders.send_due()
            assert heard()[0] == reminded, hours
    assert cast.verified()


def test_the_wait_begins_again_when_a_request_comes_back(cast, heard):
    change_settings(cast.gm, remind_after=24)
    call_on(cast.gm, obstacle=(chasm := cast.obstacle()), characters=[cast.ann])
    jump = cast.ask(obstacle=chasm, roped=True)
    with later(hours=30):
        decline_roll(cast.gm, roll=jump)
        reminders.send_due()
    assert cast.sentences("member.reminded") == []
    with later(hours=55):
        reminders.send_due()
    assert cast.sentences("member.reminded") == ["Farledge reminded pat that the table is waiting."]


def test_a_line_that_could_not_be_sent_is_not_lost(cast):
    board = open_page(cast.gm, cast.obstacle().get_absolute_url())
    page = board.press("Call on them", note="Run & jump!", who=None)
    assert (page.notices, page.soup.find(id="id_note").text) == (
        ["Choose at least one character."],
        "Run & jump!",
    )
    assert "the limit is 300" in board.press("Call on them", note="n" * 301).notices[0]
    assert cast.events("obstacle.called") == []


def test_a_bot_can_send_a_line_with_a_call(cast):
    body = {"characters": [cast.ann.ref], "note": "Now!"}
    assert bot_for(cast.gm)(f"obstacles/{cast.obstacle().ref}/call", body).status_code == 200
    assert "Now!" in text_of(client_for(cast.player).get(cast.url("table")))
    assert json.loads(cast.history()[-1])["body"]["note"] == "Now!"
