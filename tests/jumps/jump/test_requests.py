from decimal import Decimal

import pytest
from django.core.exceptions import PermissionDenied

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused
from campaign.gear.services import add_item
from jumps.jump.assessment import Ruling
from jumps.jump.services import correct_gap
from jumps.rolls.services import WrongStatus, confirm_roll, roll_again, void_roll, withdraw_roll
from jumps.rules.plan import Modifier
from tests.cast import client_for, fresh, text_of
from tests.factories import item
from tests.pages import open_page


@pytest.fixture
def typing(cast):
    change_settings(cast.gm, typed_dice=True)


def test_a_second_confirm_is_shown_the_first_roll(cast):
    jump = cast.roll()
    page = client_for(cast.gm).post(cast.url("confirm", jump), follow=True)
    assert all(text in text_of(page) for text in ("already rolled", "chart leap"))
    assert len(cast.events("jump.rolled")) == 1


def test_a_withdrawn_request_is_never_rolled(cast):
    jump = withdraw_roll(cast.player, roll=cast.ask())
    with pytest.raises(WrongStatus, match="already withdrawn"):
        confirm_roll(cast.gm, roll=jump)
    assert cast.events("jump.rolled") == []


def test_a_sheet_changed_after_the_request_stops_the_gm(cast):
    mule = cast.add("Mule", item("Gear", 75))
    jump, gm = cast.ask(mule), client_for(cast.gm)
    add_item(cast.player, character=mule, item=item("Idol", 30))
    stopped = gm.post(cast.url("confirm", jump), follow=True)
    assert "load 75 → 105 lb" in text_of(stopped)
    assert fresh(jump).is_pending
    gm.post(cast.url("rule-on", jump), {"kind": "running", "revision": stopped.context["revision"]})
    assert cast.events("jump.rolled")[0].plan.formula == "2d4+5"


def test_one_request_at_a_time(cast):
    cast.ask()
    page = client_for(cast.player).post(
        cast.url("ask", cast.ann), {"kind": "running", "gap": 3, "note": "Keep me"}
    )
    assert all(text in text_of(page) for text in ("already has a request waiting", "Keep me"))


def test_a_double_tap_rolls_once(cast):
    form = open_page(cast.gm, cast.url("ask", cast.ann)).form("Roll").filled(gap=9, secret="on")
    first, second = form.post(), form.post()
    assert first.url == second.url
    assert len(cast.events("jump.rolled")) == 1


def test_a_ruling_changes_the_jump_and_is_recorded(cast):
    page = open_page(cast.gm, cast.ask().get_absolute_url())
    page = page.press("Confirm and roll", kind="standing", gap="6'", modifier="−2")
    assert "Say what the modifier is for" in page.text
    page.press("Confirm and roll", reason="Ice")
    (rolled,), (ruled,) = cast.events("jump.rolled"), cast.events("jump.ruled")
    assert (rolled.plan.formula, rolled.gap, ruled.gap_was) == ("1d4+2", 6, 10)
    assert cast.verified().replayed == 1


def test_a_declined_request_tells_the_player_why(cast):
    jump = cast.ask()
    client_for(cast.gm).post(cast.url("decline", jump), {"reason": "You are asleep."})
    assert "You are asleep." in text_of(client_for(cast.player).get(jump.get_absolute_url()))
    assert cast.verified().pending == 0


def test_a_gms_jump_for_an_absent_player_names_everyone(cast):
    client_for(cast.gm).post(cast.url("ask", cast.ann), {"kind": "running", "gap": 9})
    (rolled,) = cast.events("jump.rolled")
    named = (rolled.character, rolled.owner, rolled.asked_by, rolled.confirmed_by)
    assert [*map(str, named), rolled.guarantee] == ["Ann", "pat", "gwen", "gwen", "gm"]


def test_typed_dice_are_checked_and_marked(cast, typing):
    for faces, message in (
        ((5, 1), "cannot show 5"),
        ((3,), "Another face"),
        ((3, 4, 1), "uses 2 faces"),
    ):
        with pytest.raises(Refused, match=message):
            cast.ask(faces=faces)
    jump = cast.roll(faces=(3, 4))
    assert cast.events("jump.rolled")[0].roll.distance == 14
    assert "typed by pat" in text_of(client_for(cast.other).get(jump.get_absolute_url()))
    assert cast.verified().typed == 1


def test_typed_dice_need_the_campaigns_leave(cast):
    with pytest.raises(Refused, match="does not allow"):
        cast.ask(faces=(3, 4))


def test_a_near_miss_saves_in_the_same_step(cast, typing):
    for save in (14, 13):
        cast.roll(faces=(1, 1, save))
    assert [event.outcome for event in cast.events("jump.rolled")] == ["caught", "fell"]


def test_a_void_needs_a_reason_and_leaves_the_roll_in_view(cast):
    ice = Ruling(modifiers=(Modifier("Ice", Decimal(-2)),))
    jump = confirm_roll(cast.gm, roll=cast.ask(), ruling=ice)
    with pytest.raises(Refused, match="reason"):
        void_roll(cast.gm, roll=jump, reason=" ")
    with pytest.raises(PermissionDenied):
        void_roll(cast.player, roll=jump, reason="Please")
    void_roll(cast.gm, roll=jump, reason="Wrong character")
    again = roll_again(cast.gm, roll=jump)
    with pytest.raises(WrongStatus, match="already been rolled again"):
        roll_again(cast.gm, roll=jump)
    player = client_for(cast.player)
    old, new = (text_of(player.get(each.get_absolute_url())) for each in (jump, again))
    assert all(text in old for text in ("Wrong character", "2d4+5", again.get_absolute_url()))
    assert all(text in new for text in ("Ice", jump.get_absolute_url()))
    assert cast.verified().replayed == 2


def test_a_corrected_gap_keeps_the_dice_and_rolls_a_new_save_only_once(cast):
    jump = cast.roll(gap=1)
    first = cast.events("jump.rolled")[0].roll
    for gap in (first.distance + 1, first.distance + 5, first.distance + Decimal("0.5")):
        correct_gap(cast.gm, jump=jump, gap=gap, reason="Misread the map")
    close, far, close_again = (event.roll for event in cast.events("jump.corrected"))
    assert close.dice[:2] == far.dice == first.dice
    assert (close.dice[2].purpose, far.outcome) == ("save", "fell")
    assert close_again.dice == close.dice
    assert cast.verified().replayed == 4


def test_a_rolls_page_shows_what_changed_since_the_last_jump(cast):
    add_item(cast.player, character=cast.ann, item=item("Older", 1))
    cast.roll()
    add_item(cast.player, character=cast.ann, item=item("Newer", 1))
    page = text_of(client_for(cast.other).get(cast.roll().get_absolute_url()))
    assert "added Newer" in page
    assert "added Older" not in page


def test_typed_faces_that_no_longer_fit_are_explained(cast, typing):
    jump = cast.ask(faces=(1, 1, 15))
    with pytest.raises(Refused, match=r"that pat typed \(1, 1, 15\) no longer fit"):
        confirm_roll(cast.gm, roll=jump, ruling=Ruling(gap=Decimal(5)))


def test_the_table_shows_a_corrected_roll_once(cast):
    correct_gap(cast.gm, jump=cast.roll(), gap=Decimal(1), reason="Misread")
    (shown,) = client_for(cast.player).get(cast.url("table")).context["feed"].stories
    assert shown.result.gap == 1
