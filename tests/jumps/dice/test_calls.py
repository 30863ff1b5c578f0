"""A GM's call for a roll."""

import io
import json
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused, Stale
from campaign.core.locking import acting
from campaign.log.services import record
from campaign.sheets.services import update_character
from campaign.sheets.sheet import NamedRoll
from farledge import archive
from farledge.history.audit import audit
from farledge.managing.services import set_status
from jumps.dice import calls
from jumps.dice.attempts import Attempt
from jumps.dice.events import SkipUndone
from jumps.models import Awaited
from jumps.rolls.services import reveal_roll, roll_again, void_roll
from tests.cast import bot_for, client_for, fresh, text_of
from tests.factories import CharacterFactory, SheetFactory
from tests.farledge.notifications.test_notifications import connect, drain
from tests.pages import open_page


@pytest.fixture
def bo(cast):
    return CharacterFactory(member=cast.other, sheet=SheetFactory(name="Bo", save=9))


def board(cast, call, who=None):
    return open_page(who or cast.gm, call.get_absolute_url())


def test_it_waits_on_each_player_and_the_gm_rolls_for_the_absent(cast, bo):
    page = open_page(cast.gm, cast.url("new-call")).press(
        "Call for the roll", modifier="−2", label="Gas"
    )
    assert cast.sentences()[-1] == "gwen called on Ann and Bo to roll: saving throw at −2 (“Gas”)."
    assert "Bo 50% on 1d20-2>=9" in page.text
    home = open_page(cast.player, reverse("home")).text
    assert ("1 waiting on you" in home, "roll: saving throw at −2" in home) == (True, True)
    open_page(cast.player, cast.url("table")).press("Roll for Ann")
    page = page.press("Roll for the rest")
    rolls = cast.events("dice.rolled")
    assert [(roll.roller, roll.author) for roll in rolls] == [("Ann", "pat"), ("Bo", "gwen")]
    assert all(roll.headline in page.text for roll in rolls)
    assert "waiting on you" not in open_page(cast.other, reverse("home")).text
    assert cast.verified().replayed == 2


def test_nobody_rolls_twice_for_one_call_or_for_anothers_character(cast, bo):
    call = cast.call(cast.ann, bo)
    stale = open_page(cast.player, cast.url("table"))
    calls.answer_call(cast.gm, call=call, character=cast.ann)
    assert "gwen has already rolled this for Ann." in stale.press("Roll for Ann").text
    for act in (calls.answer_call, calls.end_call):
        with pytest.raises(PermissionDenied):
            act(cast.player, call=call, character=bo)
    assert (len(cast.events("dice.rolled")), call.awaited.count()) == (1, 1)


def test_a_changed_sheet_stops_the_roll_and_the_call_still_waits(cast, bo):
    call = cast.call(cast.ann, bo)
    stale = board(cast, call)
    update_character(cast.other, character=bo, save=2)
    assert "Bo's sheet has changed" in stale.press("Roll for the rest").notices[0]
    assert (cast.events("dice.rolled"), call.awaited.count()) == ([], 2)


def test_either_side_ends_it_and_so_does_a_death(cast, bo):
    cy = cast.add("Cy")
    call = cast.call(cast.ann, bo, cy)
    board(cast, call, cast.player).press("Skip Ann")
    set_status(cast.player, character=cy, status="dead")
    text = board(cast, call).press("End the call").text
    assert "Ann Skipped by pat not rolled Bo Ended by gwen not rolled Cy Cy is dead." in text
    assert cast.sentences("call.ended") == [
        "pat skipped Ann's saving throw at −2.",
        "pat ended the call on Cy: saving throw at −2. “Cy is dead.”",
        "gwen ended the call on Bo: saving throw at −2.",
    ]
    with pytest.raises(Stale, match="no longer waiting on Bo"):
        calls.answer_call(cast.other, call=call, character=bo)
    assert cast.verified().replayed == 0


def test_a_blind_call_keeps_its_results_from_the_players(cast, bo):
    call = cast.call(cast.ann, bo, blind=True)
    calls.answer_call(cast.player, call=call, character=cast.ann)
    calls.roll_for_the_rest(cast.gm, call=call)
    assert board(cast, call, cast.player).text.count("Only a GM sees the result") == 2
    assert all(roll.headline in board(cast, call).text for roll in cast.events("dice.rolled"))
    board(cast, call).press("Reveal the results")
    assert "Only a GM sees" not in board(cast, call, cast.player).text
    assert cast.verified().replayed == 2


def test_a_call_waits_on_the_sheet_and_is_news_on_other_pages(cast, bo):
    seen = {"HX-Request": "true", "Seen-Revision": str(cast.campaign.revision)}
    cast.call(cast.ann, bo, note="Dragon")
    news = client_for(cast.player).get(cast.url("campaign-news"), headers=seen)
    assert "gwen called on Ann and Bo" in text_of(news)
    open_page(cast.player, cast.ann.get_absolute_url()).press("Roll for Ann")
    (roll,) = cast.events("dice.rolled")
    assert (roll.modifier, roll.note) == (-2, "Dragon")
    assert roll.headline in open_page(cast.player, cast.url("table")).soup.find(id="queue").text


def test_the_audit_lists_a_score_filled_in_after_its_call_however_late_the_answer(
    cast, monkeypatch
):
    call = cast.call(cast.ann, attempt=Attempt("wisdom"))
    assert "(blank, so 10)" in board(cast, call).text
    update_character(cast.player, character=cast.ann, wisdom=20)
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    calls.answer_call(cast.player, call=call, character=cast.ann)
    (finding,) = audit(fresh(cast.gm)).findings
    assert (finding.gain.changes, finding.gain.odds) == (
        "Wisdom blank → 20 before this roll",
        "50% became 100%",
    )


def test_the_board_shows_a_void_and_then_the_second_try(cast):
    call = cast.call(cast.ann)
    roll = void_roll(cast.gm, calls.answer_call(cast.player, call=call, character=cast.ann), "No")
    assert "Void:" in board(cast, call).text
    again = roll_again(cast.gm, roll)
    assert board(cast, call).soup.select(f'#board [href="{again.get_absolute_url()}"]')
    assert cast.verified().replayed == 2


def test_a_call_never_names_a_hidden_creature_and_has_a_limit(cast, monkeypatch):
    with pytest.raises(Refused, match="Players see a call"):
        cast.call(cast.add("Lurker", hidden=True))
    monkeypatch.setattr(calls, "MOST_OPEN", 1)
    cast.call(cast.ann)
    with pytest.raises(Refused, match="1 open calls"):
        cast.call(cast.ann)


def test_the_campaign_file_carries_calls_blind_rolls_and_settings(cast, bo):
    change_settings(cast.gm, score_dice="4d6kh3", rolls_sent="all", name="Deeper")
    call = cast.call(cast.ann, bo, cy := cast.add("Cy"), blind=True)
    calls.answer_call(cast.player, call=call, character=cast.ann)
    calls.end_call(cast.player, call=call, character=cy)
    file = io.BytesIO(b"".join(archive.export_campaign(cast.campaign.pk)))
    cast.gm = archive.import_campaign(file, user=cast.stranger)
    copy = cast.campaign
    assert (copy.score_dice, copy.rolls_sent) == ("4d6kh3", "all")
    assert Awaited.objects.get(call__campaign=copy).character.name == "Bo"
    reveal_roll(cast.gm, copy.instantrolls.get())
    calls.roll_for_the_rest(cast.gm, call=copy.roll_calls.get())
    assert cast.verified().replayed == 2


@pytest.mark.parametrize(
    ("choice", "sent"),
    [("jumps", []), (None, ["called on", "Xgas"]), ("all", ["called on", "Xgas", "Xown", "Xvoid"])],
)
def test_the_gm_chooses_which_rolls_are_sent(cast, discord, choice, sent):
    open_page(cast.gm, cast.url("settings")).press("Save", rolls_sent=choice)
    connect(cast, discord)
    cast.roll(note="Xjump")
    calls.roll_for_the_rest(cast.gm, call=cast.call(cast.ann, note="Xgas"))
    void_roll(cast.gm, cast.throw(dice="d6", note="Xown"), "Xvoid")
    cast.throw(dice="d6", note="Xsecret", by=cast.gm, secret=True)
    drain()
    markers = ("Xjump", "called on", "Xgas", "Xown", "Xvoid", "Xsecret")
    assert [each for each in markers if each in json.dumps(discord.received)] == ["Xjump", *sent]


@pytest.fixture
def thief(cast):
    return cast.add("Tam", rolls=(NamedRoll("Listen", "3 in 6"),))


def test_each_rolls_their_own_named_roll_and_the_rest_the_dice_given(cast, thief):
    form = open_page(cast.gm, cast.url("new-call"))
    refused = form.press("Call for the roll", check="named|listen", label="the iron door")
    assert "Ann has no roll called “listen”. Give dice for whoever lacks it." in refused.text
    page = refused.press("Call for the roll", other_dice="1 in 6")
    assert page.soup.h1.text == "The iron door"
    assert "Ann 17% on 1d6<=1 (not on the sheet)" in page.text
    assert "Tam 50% on 1d6<=3" in page.text
    page.press("Roll for the rest")
    rolls = cast.events("dice.rolled")
    assert [(roll.named, roll.chance) for roll in rolls] == [("Listen", "1/6"), ("Listen", "1/2")]
    assert cast.verified().replayed == 2


def test_a_roll_that_leaves_the_sheet_can_only_be_skipped(cast, thief):
    stale = board(cast, call := cast.call(thief, attempt=Attempt(named="listen")))
    update_character(cast.player, character=thief, rolls=())
    assert "That roll is no longer on the sheet." in board(cast, call).text
    assert "has no roll called" in stale.press("Roll for Tam").text
    board(cast, call).press("Skip Tam")
    assert cast.verified().replayed == 0


def test_a_skip_is_undone_once_and_by_its_own_player(cast, bo):
    call = cast.call(cast.ann, blind=True, note="Gas")
    skipped = open_page(cast.player, cast.url("table")).press("Skip Ann")
    stale = board(cast, call)
    with pytest.raises(PermissionDenied):
        calls.undo_skip(cast.other, call=call, character=cast.ann)
    with pytest.raises(Stale, match="no longer open to Bo"):
        calls.undo_skip(cast.other, call=call, character=bo)
    skipped.press("Undo")
    assert "already waiting on Ann" in stale.press("Undo the skip of Ann").notices[0]
    assert cast.sentences()[-1] == "pat took back the skip of Ann's saving throw at −2 (“Gas”)."
    file = io.BytesIO(b"".join(archive.export_campaign(cast.campaign.pk)))
    cast.gm = archive.import_campaign(file, user=cast.stranger)
    board(cast, cast.campaign.roll_calls.get()).press("Roll for Ann")
    assert (cast.events("dice.rolled")[0].is_blind, cast.verified().replayed) == (True, 1)


def test_a_skip_stands_once_the_gm_has_ended_the_call(cast, bo):
    call = cast.call(cast.ann, bo)
    calls.end_call(cast.player, call=call, character=cast.ann)
    calls.end_call(cast.gm, call=call)
    assert "Undo" not in board(cast, call, cast.player).text
    with pytest.raises(Stale, match="A GM has ended this call"):
        calls.undo_skip(cast.player, call=call, character=cast.ann)
    with acting(cast.player) as actor:
        terms = {"sheet_check": "save", "modifier": -2, "call": call.ref}
        record(actor, SkipUndone(**terms, called=(cast.ann.mention,)))
    with pytest.raises(Refused, match="A GM had ended its call"):
        cast.verified()


def test_the_api_makes_a_call_and_each_answers_for_their_own(cast, bo, thief):
    gm, pat, olly = map(bot_for, (cast.gm, cast.player, cast.other))
    asked = {"characters": [cast.ann.ref, bo.ref, thief.ref], "named": "LISTEN", "blind": True}
    refused = gm("calls", asked)
    assert (refused.status_code, "Ann and Bo have no roll" in refused.json()["detail"]) == (
        422,
        True,
    )
    made = gm("calls", asked | {"dice": "1 in 6", "modifier": 1})
    call = made.json()
    assert (made.status_code, [row["chance"] for row in call["rows"]]) == (
        201,
        ["1/3", "1/3", "2/3"],
    )
    path = f"calls/{call['id']}/roll"
    assert pat(path, {"characters": [thief.ref, bo.ref]}).status_code == 403
    rows = pat(path, {}).json()["rows"]
    assert [bool(row["roll"]) for row in rows] == [True, False, True]
    assert [row["chance"] for row in rows] == ["1/3", "1/3", "2/3"]
    assert (pat(path, {}).status_code, pat(f"rolls/{rows[0]['roll']}").json()["total"]) == (
        409,
        None,
    )
    assert gm(path, {"characters": [bo.ref, thief.ref]}).status_code == 409
    assert olly(f"calls/{call['id']}").json()["rows"] == rows
    assert olly(path, {"characters": [bo.ref], "client_seed": "mine"}).status_code == 200
    assert (cast.events()[-1].guarantee, cast.verified().replayed) == ("player", 3)


def test_only_a_gm_takes_back_a_gms_skip(cast):
    calls.end_call(cast.gm, call=(call := cast.call(cast.ann)), character=cast.ann)
    with pytest.raises(Stale, match="no longer open to Ann"):
        calls.undo_skip(cast.player, call=call, character=cast.ann)
    calls.undo_skip(cast.gm, call=call, character=cast.ann)
    assert (call.awaited.count(), cast.verified().replayed) == (1, 0)
