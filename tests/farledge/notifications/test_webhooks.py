"""Setting up a webhook, and what becomes of messages that Discord does not simply take."""

from datetime import timedelta
from unittest.mock import patch

import pytest

from farledge import __version__
from farledge.notifications import sending_a_test
from farledge.notifications.discord_api import versioned
from farledge.notifications.dispatcher import Dispatcher
from farledge.notifications.webhooks import set_webhook
from jumps.models import Channel
from tests.clock import later
from tests.factories import CharacterFactory, GMFactory, JumpFactory
from tests.farledge.notifications.test_notifications import connect, drain
from tests.mocks import THREAD, deliver_due, mock_discord
from tests.pages import open_page
from tests.site import free_port, wait_for


def set_up(cast, discord, button="Save", **typed):
    typed = {"address": f"{discord.origin}/token", **typed}
    return open_page(cast.gm, cast.url("webhook")).press(button, **typed)


def posted(discord):
    return "\n".join(message["content"] for message in discord.received)


@pytest.mark.parametrize("version", ["", "/v6", "/v10"])
def test_discord_is_asked_for_the_version_whose_units_are_known(version):
    address = f"https://discord.com/api{version}/webhooks/1/a?thread_id=2"
    assert versioned(address) == "https://discord.com/api/v10/webhooks/1/a?thread_id=2"


def test_the_user_agent_is_as_discord_asks(cast, discord):
    set_up(cast, discord, "Test and save")
    assert discord.agent == f"DiscordBot (http://testserver, {__version__})"


@pytest.mark.parametrize(("backlog", "sent"), [("send", 1), (None, 1), ("skip", 0)])
def test_what_a_failed_webhook_missed_goes_to_the_next_or_is_skipped(cast, discord, backlog, sent):
    connect(cast, discord)
    discord.answers = [(404, {"code": 10015})]
    cast.roll(note="Xwaiting")
    drain()
    set_up(cast, discord, address=f"{discord.origin}/new", backlog=backlog)
    cast.roll(note="Xnext")
    drain()
    assert (posted(discord).count("Xwaiting"), posted(discord).count("Xnext")) == (sent, 1)


def test_a_message_that_is_taken_but_not_answered_is_not_repeated(cast, discord, monkeypatch):
    monkeypatch.setattr("farledge.notifications.discord.TIMEOUT", 0.2)
    connect(cast, discord)
    discord.may_answer.clear()
    cast.roll()
    drain()
    drain()
    wait_for(lambda: discord.received)
    assert discord.tries == 1
    assert "Discord gave no answer" in open_page(cast.gm, cast.url("table")).text


def test_a_message_that_hangs_at_an_old_address_goes_to_the_new_one(cast, discord, monkeypatch):
    monkeypatch.setattr("farledge.notifications.discord.TIMEOUT", 0.2)
    connect(cast, discord)
    discord.may_answer.clear()
    discord.answers = [(500, {})]
    cast.roll(note="Xwaiting")
    with (carrier := Dispatcher()).pool:
        carrier.dispatch()
        set_up(cast, discord, address=f"{discord.origin}/new")
    discord.may_answer.set()
    carrier.settle()
    drain()
    assert (posted(discord).count("Xwaiting"), Channel.objects.get().skipped) == (1, [])


def test_no_other_process_sends_what_is_on_its_way(cast, discord):
    connect(cast, discord)
    Channel.objects.update(problem="It was down.")
    discord.may_answer.clear()
    cast.roll()
    with (carrier := Dispatcher()).pool:
        carrier.dispatch()
        set_up(cast, discord)
        for _ in range(3):  # for longer than one lease
            with patch("django.utils.timezone.now") as now:
                now.return_value = Channel.objects.get().leased_until - timedelta(seconds=30)
                carrier.settle()
                now.return_value += timedelta(seconds=60)
                assert deliver_due() == 0
        discord.may_answer.set()
    carrier.settle()
    drain()
    assert discord.tries == 1


def test_a_stale_page_leaves_the_thread_alone(cast, discord):
    connect(cast, discord)
    stale = open_page(cast.gm, cast.url("webhook"))
    set_up(cast, discord, thread=THREAD)
    stale.press("Save")
    assert Channel.objects.get().thread_id == THREAD
    set_up(cast, discord, thread="")
    assert Channel.objects.get().thread_id == ""


def test_a_silent_receiver_holds_up_no_other_campaign(cast, discord, settings):
    connect(cast, discord)
    discord.may_answer.clear()
    cast.roll()
    carrier = Dispatcher()
    with mock_discord() as other, carrier.pool:
        settings.WEBHOOK_ORIGINS = [discord.origin, other.origin]
        set_webhook(gm := GMFactory(), address=f"{other.origin}/token", site="")
        for count in (1, 2):
            JumpFactory(member=gm, character=CharacterFactory(member=gm), kind="running", gap=5)
            carrier.dispatch()
            wait_for(carrier.settle)
            assert len(other.received) == count
        assert [each.channel.campaign for each in carrier.under_way.values()] == [cast.campaign]
        discord.may_answer.set()
    carrier.settle()
    drain()
    assert discord.tries == 1


def test_one_refused_notice_is_skipped_alone_and_the_gm_is_told(cast, discord):
    connect(cast, discord)
    discord.blocked_words = ["Xrude"]
    _, rude, _ = (cast.roll(note=note) for note in ("Xfirst", "Xrude", "Xlast"))
    drain()
    assert [posted(discord).count(word) for word in ("Xfirst", "Xrude", "Xlast")] == [1, 0, 1]
    page = open_page(cast.gm, cast.url("table"))
    assert f"entry {rude.entry.seq} will not be sent again. Your server's AutoMod" in page.text
    assert "AutoMod" not in open_page(cast.player, cast.url("table")).text
    assert "AutoMod" not in page.press("Got it").text


def test_a_forum_asks_for_a_thread_and_then_gets_one_post_with_all_the_news(cast, discord):
    discord.is_forum = True
    connect(cast, discord)
    cast.roll(note="Xfirst")
    drain()
    assert "for a forum channel, so it needs a thread" in open_page(cast.gm, cast.url("table")).text
    set_up(cast, discord, address="", thread="The Deep, by post")
    drain()
    open_page(cast.gm, cast.url("webhook")).press("Test and save")
    cast.roll(note="Xsecond")
    drain()
    assert list(discord.threads.values()) == ["Old", "The Deep, by post"]
    assert [message["thread"] for message in discord.received] == [list(discord.threads)[1]] * 3
    assert "Xfirst" in posted(discord)


@pytest.mark.parametrize(
    "typed",
    [
        THREAD,
        f"<#{THREAD}>",
        f"https://discord.com/channels/800000000000000000/{THREAD}",
        f"https://ptb.discord.com/channels/800000000000000000/{THREAD}/700000000000000000",
        f"https://discord.com/channels/800000000000000000/700000000000000000/threads/{THREAD}",
    ],
)
def test_a_thread_is_read_as_discord_copies_it(cast, discord, typed):
    set_up(cast, discord, "Test and save", thread=typed)
    cast.roll()
    drain()
    assert [message["thread"] for message in discord.received] == [THREAD] * 2


def test_a_released_address_keeps_its_own_thread(cast, discord):
    set_webhook(cast.gm, address=f"{discord.origin}/token?thread_id={THREAD}", site="")
    cast.roll()
    drain()
    assert discord.received[0]["thread"] == THREAD


@pytest.mark.parametrize(
    ("answer", "thread", "cause"),
    [
        ((401, {"code": 50027}), "", "does not know this webhook's token"),
        ((404, {"code": 10015}), "", "no longer exists"),
        ((400, {"code": 40067}), "A title", "This forum needs a tag"),
        ((403, ["no"]), "", "error 403"),
        (None, "A title", "only in a forum channel"),
        (None, "900000000000000009", "no such thread"),
    ],
)
def test_a_failed_test_says_why_and_saves_nothing(cast, discord, answer, thread, cause):
    discord.answers = [answer] * bool(answer)
    page = set_up(cast, discord, "Test and save", thread=thread)
    assert cause in page.text
    assert page.soup.find(id="id_address")["value"].endswith("/token")
    assert not Channel.objects.exists()


def test_a_receiver_that_is_not_there_is_named_as_such(cast, discord, settings):
    settings.WEBHOOK_ORIGINS = [nobody := f"http://127.0.0.1:{free_port()}"]
    page = set_up(cast, discord, "Test and save", address=f"{nobody}/token")
    assert "Discord could not be reached: it refused the connection." in page.text


def test_a_test_that_arrives_starts_a_stopped_webhook_and_is_sent_once(cast, discord):
    connect(cast, discord)
    discord.answers = [(400, {"code": 160005})]
    cast.roll(note="Xwaiting")
    drain()
    test = open_page(cast.gm, cast.url("settings")).form("Send a test")
    assert test.send().notices == test.send().notices == ["Discord took the test message."]
    drain()
    assert [posted(discord).count(word) for word in ("a test from gwen", "Xwaiting")] == [1, 1]


def test_tests_are_limited(cast, discord, monkeypatch):
    monkeypatch.setattr(sending_a_test, "MOST_AN_HOUR", 2)
    pages = [set_up(cast, discord, "Test and save") for _ in range(3)]
    assert (discord.tries, "2 tests in an hour" in pages[-1].text) == (2, True)


@pytest.mark.parametrize(
    ("site", "host", "warning"),
    [
        ("", "localhost", "only on the computer that runs Farledge"),
        ("", "testserver", "only on your own network"),
        ("https://jump.example.org", "testserver", ""),
    ],
)
def test_links_that_will_not_open_elsewhere_are_warned_of(cast, settings, site, host, warning):
    settings.SITE_URL, client = site, open_page(cast.gm, "/").client
    client.defaults["HTTP_HOST"] = host
    text = open_page(client, cast.url("webhook")).text
    assert warning in text
    assert ("FARLEDGE_URL" in text) == bool(warning)


UNCONFIRMED = [(None, None), (504, b"<h1>Gateway Time-out</h1>"), (524, b"error code: 524")]


@pytest.mark.parametrize("answer", UNCONFIRMED)
def test_a_message_that_may_have_been_saved_is_not_repeated(cast, discord, answer):
    connect(cast, discord)
    discord.answers = [answer]
    cast.roll(note="Xfirst")
    drain()
    cast.roll(note="Xnext")
    drain()
    assert (discord.tries, "Xfirst" in posted(discord), "Xnext" in posted(discord)) == (
        2,
        False,
        True,
    )
    assert "Discord gave no answer" in open_page(cast.gm, cast.url("table")).text


@pytest.mark.parametrize("answer", [*UNCONFIRMED, (200, b'{"channel_id": "9')])
def test_a_forums_post_that_may_have_been_started_is_not_started_again(cast, discord, answer):
    discord.is_forum = True
    set_up(cast, discord, thread="The Deep")
    discord.answers = [answer]
    cast.roll()
    drain()
    drain()
    assert discord.tries == 1
    assert "may have started the post" in open_page(cast.gm, cast.url("table")).text


@pytest.mark.parametrize(
    "answer",
    [
        (408, {}),
        (403, b"<html>Blocked</html>"),
        (404, b"<html>"),
        (403, {"code": 40333}),
        (502, b"<"),
    ],
)
def test_a_failure_on_the_way_to_discord_is_retried(cast, discord, answer):
    connect(cast, discord)
    discord.answers = [answer]
    cast.roll(note="Xwaiting")
    drain()
    drain()
    assert posted(discord).count("Xwaiting") == 1


@pytest.mark.parametrize(("remaining", "tries"), [("0", 1), ("1", 2)])
def test_it_waits_when_the_rate_limit_is_used_up(cast, discord, remaining, tries):
    connect(cast, discord)
    discord.headers = {"X-RateLimit-Remaining": remaining, "X-RateLimit-Reset-After": "60.5"}
    for _ in range(2):
        cast.roll()
        deliver_due()
    assert discord.tries == tries
    with later(seconds=61):
        deliver_due()
    assert discord.tries == 2
