from urllib.parse import urlencode

import pytest
from django.test import Client
from django.urls import reverse

from campaign.models import User
from farledge.notifications import mail
from jumps.dice import calls
from jumps.models import Channel
from jumps.rolls.services import confirm_roll
from tests.cast import fresh
from tests.factories import UserFactory
from tests.farledge.notifications.test_notifications import drain
from tests.pages import open_page
from tests.site import free_port


def subscribe(member, about="results", button="Save", **typed):
    typed = {"email": f"{member.name}@example.org", "wants_mail": "on", **typed}
    return open_page(member, reverse("account")).press(button, mail_about=about, **typed)


def test_each_gets_what_they_chose(cast, mailbox):
    for member, about in ((cast.gm, "waiting"), (cast.player, "waiting"), (cast.other, "results")):
        subscribe(member, about)
    jump, call = cast.ask(), cast.call(cast.ann, note="Gas")
    drain()
    confirm_roll(cast.gm, roll=jump)
    calls.answer_call(cast.player, call=call, character=cast.ann)
    drain()
    (to_gwen,), (to_pat,) = mailbox.to("gwen"), mailbox.to("pat")
    assert "[The Deep] Waiting on you: pat asked for Ann's running jump" in to_gwen["Subject"]
    assert "[The Deep] Waiting on you: gwen called on Ann" in to_pat["Subject"]
    to_olly = mailbox.text_to("olly")
    assert [to_olly.count(w) for w in ("Waiting on", "asked for", "receipt")] == [0, 0, 3]


def test_nobody_is_mailed_their_own_action(cast, mailbox):
    for member in (cast.gm, cast.other):
        subscribe(member)
    call = cast.call(cast.ann, *(cast.add(name) for name in ("Bo", "Cy", "Di")))
    calls.roll_for_the_rest(cast.gm, call=call)
    drain()
    assert (mailbox.to("gwen"), mailbox.text_to("olly").count("receipt")) == ([], 5)


@pytest.mark.parametrize("is_multipart", [True, False])
def test_one_click_stops_the_mail(cast, mailbox, is_multipart):
    subscribe(cast.player)
    cast.roll()
    drain()
    (message,) = mailbox.received
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = dict(message.raw_items())["List-Unsubscribe"].strip().removeprefix("<").removesuffix(">")
    assert link.startswith("http://testserver/unsubscribe/")
    assert link in message.get_content()
    provider, body = Client(enforce_csrf_checks=True), {"List-Unsubscribe": "One-Click"}
    assert "Stop mail?" in open_page(provider, link).text
    assert provider.post(link[:-3] + "zz/", body).status_code == 404
    assert fresh(cast.player.user).wants_mail
    sending = (body,) if is_multipart else (urlencode(body), "application/x-www-form-urlencoded")
    assert [provider.post(link, *sending).status_code for _ in range(2)] == [200, 200]
    cast.roll()
    drain()
    assert len(mailbox.received) == 1


def test_an_old_address_cannot_stop_the_mail_to_a_new_one(cast, mailbox):
    subscribe(cast.player, button="Test mail and save")
    link = mailbox.received[0]["List-Unsubscribe"].strip(" <>")
    subscribe(cast.player, email="new@example.org")
    assert Client().post(link).status_code == 404


def test_a_first_address_turns_mail_on_and_a_test_says_if_it_is_off(cast, mailbox):
    open_page(cast.player, "/account/").press("Save", email="pat@example.org")
    assert fresh(cast.player.user).wants_mail
    page = subscribe(cast.player, button="Test mail and save", wants_mail=None)
    assert "You get no other mail until" in page.notices[0]


def test_a_failed_test_says_why_and_keeps_what_was_typed(cast, mailbox, settings):
    mailbox.unknown = ["pat@example.org"]
    page = subscribe(cast.player, button="Test mail and save")
    assert "refused your address: “550 No such user here”" in page.text
    assert page.soup.find(id="id_email")["value"] == "pat@example.org"
    assert not fresh(cast.player.user).wants_mail
    settings.EMAIL_PORT = free_port()
    page = subscribe(cast.player, button="Test mail and save")
    assert "The mail server could not be reached: it refused the connection." in page.text


def test_mail_to_a_refused_address_waits_for_a_better_one(cast, mailbox):
    subscribe(cast.player)
    mailbox.unknown = ["pat@example.org"]
    cast.call(cast.ann)
    drain()
    assert "550 No such user" in open_page(cast.player, reverse("account")).text
    assert "no mail or Discord reaches them" in open_page(cast.gm, cast.url("table")).text
    assert "550" not in subscribe(cast.player, email="pat@example.net").text
    drain()
    assert mailbox.text_to("pat").count("called on Ann") == 1


def test_a_refused_message_does_not_hold_up_the_rest(cast, mailbox):
    subscribe(cast.player)
    mailbox.blocked_words = ["Xspam"]
    cast.roll(note="Xspam")
    cast.roll(note="Xham")
    drain()
    assert ("Xspam" in mailbox.text_to("pat"), "Xham" in mailbox.text_to("pat")) == (False, True)
    assert "554 That looks like spam" in open_page(cast.player, reverse("account")).text


def test_turning_mail_on_leaves_the_other_preferences_alone(cast, mailbox):
    User.objects.update(discord_id="100000000000000002", mail_about="waiting")
    open_page(cast.player, reverse("account")).press("Save", email="p@example.org", wants_mail="on")
    user = fresh(cast.player.user)
    assert (user.wants_mail, user.mail_about, user.discord_id[-1]) == (True, "waiting", "2")


def test_a_server_that_never_answers_gets_a_message_three_times_at_most(cast, mailbox, monkeypatch):
    monkeypatch.setattr("farledge.notifications.mail.TIMEOUT", 1)
    subscribe(cast.player)
    mailbox.delay = 60
    cast.roll()
    for _ in range(5):
        drain()
    assert 1 <= len(mailbox.received) <= 3
    assert "fell silent" in open_page(cast.player, reverse("account")).text


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("RCPT", "550 relay not permitted"),
        ("RCPT", "550 5.1.8 Sender address rejected: User unknown"),
        ("RCPT", "552 5.2.2 Mailbox full"),
        ("RCPT", "450 4.1.1 User unknown for now"),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded"),
        ("DATA", "554 Message rejected: Email address is not verified"),
        ("DATA", "550 5.7.26 Unauthenticated mail is not accepted"),
    ],
)
def test_a_refusal_that_can_be_mended_is_retried_and_the_operator_is_told(
    cast, mailbox, command, reply
):
    operator = UserFactory(is_operator=True)
    subscribe(cast.player)
    mailbox.refusals = {command: reply}
    cast.roll(note="Xfirst")
    cast.roll(note="Xsecond")
    drain()
    drain()
    for path in ("/", reverse("account")):
        assert reply in open_page(operator, path).text
        assert reply not in open_page(cast.gm, path).text
    mailbox.refusals = {}
    drain()
    assert [mailbox.text_to("pat").count(word) for word in ("Xfirst", "Xsecond")] == [1, 1]
    assert "held up" not in open_page(operator, "/").text


@pytest.mark.parametrize("status", ["5.1.1", "5.1.2", "5.1.10", "5.2.1"])
def test_a_bad_recipient_stops_their_mail(cast, mailbox, status):
    subscribe(cast.player)
    mailbox.refusals = {"RCPT": f"550 {status} No"}
    cast.roll()
    drain()
    mailbox.refusals = {}
    drain()
    assert mailbox.received == []
    assert "refused your address" in open_page(cast.player, reverse("account")).text


def test_a_message_that_is_refused_for_days_is_skipped_in_the_end(cast, mailbox, monkeypatch):
    monkeypatch.setattr(mail, "MOST_DOUBTED_TRIES", 2)
    subscribe(cast.player)
    mailbox.refusals = {"DATA": "554 5.7.1 No"}
    Channel.objects.update(failures=500, problem="It could not be reached.")
    cast.roll(note="Xfirst")
    cast.roll(note="Xnext")
    for _ in range(2):
        drain()
        assert Channel.objects.get().skipped == []
    drain()
    mailbox.refusals = {}
    drain()
    assert [mailbox.text_to("pat").count(word) for word in ("Xfirst", "Xnext")] == [0, 1]


@pytest.mark.parametrize("more", ["", " Zoë", " and a very long name" * 3])
def test_a_name_stays_text_in_a_subject(cast, mailbox, more):
    subscribe(cast.player)
    cast.roll(cast.add(name := f"=?utf-8?q?=0D=0AX:_y?={more}"))
    drain()
    (message,) = mailbox.received
    assert message["Subject"].startswith(f"[The Deep] {name}'s")
