"""Several rolls in one entry, the box's offers, and a GM's own named rolls."""

import csv
import io
import json

import pytest
from bs4 import BeautifulSoup

from campaign.campaigns.services import change_settings
from campaign.people.services import set_role
from campaign.sheets.services import update_character
from campaign.sheets.sheet import NamedRoll
from farledge import archive
from farledge.history.audit import audit
from farledge.history.fairness import fairness
from jumps.obstacles.moving import move_people
from jumps.proof.faces import secret_after
from jumps.proof.verify import BadEntry, verify
from jumps.rolls.services import reveal_roll, void_roll
from tests.cast import bot_for, client_for, fresh, text_of
from tests.forging import rechained, second_opinion
from tests.pages import open_page

SWORD = NamedRoll("Sword", "d20+1>=13, 1d8+1")


@pytest.fixture(autouse=True)
def _physical_dice(cast):
    change_settings(cast.gm, typed_dice=True)


def test_six_goblins_attack_in_one_entry(cast):
    roll = cast.throw(dice="6x 1d20>=15", faces=(15, 3, 20, 14, 1, 17), note="goblins")
    (event,) = cast.events("dice.rolled")
    assert event.sentence().endswith("typed: 3 of 6 succeeded (natural 20 and natural 1).")
    assert (
        event.arithmetic == "6x 1d20>=15, 30% each to succeed; pat typed 15 | 3 | 20 | 14 | 1 | 17"
    )
    assert "1d20>=15 30% 14 14, failed" in open_page(cast.other, roll.get_absolute_url()).text
    assert cast.verified().typed == 1


def test_a_modifier_helps_the_attack_and_the_damage_is_always_rolled(cast):
    cast.throw(cast.add("Tam", rolls=(SWORD,)), named="sword", modifier=2, faces=(4, 5))
    (event,) = cast.events("dice.rolled")
    assert (event.formula, event.outcome) == ("1d20+3>=13, 1d8+1", "failure")
    assert event.sentence() == "Tam's Sword at +2, typed: Failed with 7, then 6 on 1d8+1."
    sheet = client_for(cast.gm).get(cast.url("history-csv")).getvalue().decode("utf-8-sig")
    row = next(row for row in csv.DictReader(io.StringIO(sheet)) if row["formula"])
    assert (row["total"], row["chance"], row["dice"]) == ("7; 6", "0.5500", "d20:4 d8:5")


def test_each_roll_counts_toward_luck(cast):
    cast.throw(dice="6x 1d20>=15, 1d6")
    (event,), (luck,) = cast.events("dice.rolled"), fairness(cast.gm).other_luck
    assert (luck.jumps, luck.safe) == (6, event.successes)


def test_the_api_gives_each_result_and_a_player_none_of_a_blind_one(cast):
    player, gm = bot_for(cast.player), bot_for(cast.gm)
    roll = player("rolls", {"dice": "d20+1>=13, 1d8+1", "faces": [20, 2]}).json()
    assert [roll[key] for key in ("total", "success", "chance", "successes")] == [None] * 3 + [1]
    each = [(r["total"], r["success"], r["chance"], r["natural"]) for r in roll["results"]]
    assert each == [(21, True, "9/20", 20), (3, None, None, None)]
    (alone,) = (one := player("rolls", {"dice": "d6>3"}).json())["results"]
    assert all(one[key] == alone[key] for key in ("total", "dice", "success", "chance"))
    blind = player("rolls", {"dice": "/gr 3x d100+987000>987050"}).json()
    assert (blind["secret"], blind["results"], blind["successes"], blind["dice"]) == (
        True,
        [],
        None,
        [],
    )
    totals = [str(each["total"]) for each in gm(f"rolls/{blind['id']}").json()["results"]]
    assert len(totals) == 3
    assert not any(f'"total":{total}' in "".join(cast.history(cast.player)) for total in totals)
    secret = gm("rolls", {"dice": "/gr 2x d6"}).json()
    assert player(f"rolls/{secret['id']}").status_code == 404
    assert player("chance?dice=6x d20>=15").json() == {"chance": "3/10"}
    assert "different chances" in player("chance?dice=d20>=15, d6>1").json()["detail"]
    assert (
        "Did you mean “1d20+5 attack”"
        in player("rolls", {"dice": "d20 attack +5"}).json()["detail"]
    )
    reveal_roll(cast.gm, cast.campaign.instantrolls.get(ref=blind["id"]))
    assert cast.verified().replayed == 4


@pytest.mark.parametrize(
    "forge",
    [
        lambda body: body["results"][1].update(total=99),
        lambda body: body["results"][0].update(success=not body["results"][0]["success"]),
        lambda body: body["results"][0]["dice"][0].update(
            face=body["results"][0]["total"] % 20 + 1
        ),
        lambda body: body["results"].pop(),
        lambda body: body.update(outcome=""),
        lambda body: body.update(total=7),
        lambda body: body.update(follows=body["jump"]),
    ],
)
def test_a_changed_result_fails_both_verifiers(cast, forge):
    cast.throw(dice="1d20>=11, 1d6*10+1d6")
    entries = [json.loads(line) for line in cast.history()[1:]]
    forge(entries[-1]["body"])
    with pytest.raises(BadEntry):
        verify(forged := rechained(entries))
    assert second_opinion(forged)


def test_the_audit_sees_damage_that_was_raised_for_one_roll(cast):
    tam = cast.add("Tam", rolls=(SWORD,))
    update_character(cast.player, character=tam, rolls=(NamedRoll("Sword", "d20+1>=13, 1d8+5"),))
    cast.throw(tam, named="Sword", faces=(15, 4))
    gains = [finding.gain for finding in audit(fresh(cast.gm)).findings if finding.gain]
    assert [(gain.measure, gain.odds) for gain in gains] == [
        ("to roll 9 or more", "12% became 62%")
    ]


def test_an_offer_is_taken_in_one_tap_and_keeps_its_command(cast):
    refused = open_page(cast.player, cast.url("table")).press("Roll dice", dice="/gr d20 attack +5")
    assert "the label holds a modifier" in refused.text
    assert not cast.events("dice.rolled")
    refused.press("/gr 1d20+5 attack")
    (event,) = cast.events("dice.rolled")
    assert (event.formula, event.note, event.is_blind) == ("1d20+5", "attack", True)


def test_the_hint_offers_a_repeat_for_a_sum_of_d20s(cast):
    asked = {"dice": "/gr 6d20>=15 goblins"}
    hint = client_for(cast.gm).get(cast.url("dice-hint"), asked, headers={"HX-Request": "true"})
    said = "The sum of 6 d20s, needing 15 or more. For “goblins”. It is secret."
    assert f"{said} Did you mean /gr 6x 1d20>=15 # goblins" in " ".join(
        BeautifulSoup(text_of(hint), "html.parser").text.split()
    )


def test_a_gm_keeps_named_rolls_in_the_box(cast):
    typed = "Xreaction: /gr 2d6\nXmorale +1: 2d6<=7"
    open_page(cast.gm, cast.url("own-rolls")).press("Save", rolls=typed)
    assert "Xmorale" not in open_page(cast.player, cast.url("table")).text + "".join(cast.history())
    for button in ("secret Xreaction", "Xmorale +1"):
        open_page(cast.gm, cast.url("table")).press(button)
    assert [(e.formula, e.note) for e in cast.events("dice.rolled")] == [
        ("2d6", "Xreaction"),
        ("2d6<=7", "Xmorale +1"),
    ]
    assert "Xreaction" not in "".join(cast.history(cast.player))
    file = io.BytesIO(b"".join(archive.export_campaign(cast.campaign.pk)))
    assert archive.import_campaign(file, user=cast.stranger).own_rolls == fresh(cast.gm).own_rolls


def test_a_page_from_when_a_player_was_a_gm_never_publishes_a_secret_label(cast):
    set_role(cast.gm, target=cast.other, is_gm=True)
    stale = open_page(cast.other, cast.url("table"))
    set_role(cast.gm, target=cast.other, is_gm=False)
    stale.press("Roll dice", dice="/gr d6 the assassin")
    assert not cast.events("dice.rolled")


def test_those_who_fall_together_share_one_random_value(cast):
    pit, bo, spy = cast.obstacle(depth=20), cast.add("Bo"), cast.add("Spy", hidden=True)
    falling, promised = [cast.ann, bo, spy, cast.add("Cy")], fresh(cast.gm).commitment
    how = {"place": "bottom", "fall": True, "client_seed": "mine", "commitment": promised}
    move_people(cast.gm, obstacle=pit, characters=falling, **how)
    ann, bo, spy, cy = rolls = cast.events("dice.rolled")
    assert ({roll.seed for roll in rolls}, ann.commitment) == ({"mine"}, promised)
    assert [roll.follows for roll in rolls] == ["", ann.roll_ref, "", bo.roll_ref]
    assert fresh(cast.gm).dice_secret != secret_after(cy.secret)
    assert cast.verified().replayed == 4


@pytest.mark.parametrize("is_a_jump", [False, True])
def test_rolling_again_takes_the_browsers_value(cast, is_a_jump):
    roll = void_roll(cast.gm, cast.roll() if is_a_jump else cast.throw(dice="1d6"), "Cocked")
    open_page(cast.gm, roll.get_absolute_url()).press("Roll again", client_seed="mine")
    assert (cast.events()[-1].seed, cast.events()[-1].replaces) == ("mine", roll.ref)
    assert cast.verified().replayed == 2


def test_a_modifier_that_takes_a_roll_past_the_limits_breaks_no_page(cast):
    tam = cast.add("Tam", rolls=(SWORD,))
    update_character(cast.player, character=tam, rolls=(NamedRoll("Sword", "d20+1000000, d6"),))
    roll = cast.throw(tam, named="Sword", modifier=1)
    for path in (roll.get_absolute_url(), cast.url("history"), cast.url("audit")):
        assert client_for(cast.gm).get(path).status_code == 200
    assert cast.verified().replayed == 1


def test_an_offer_for_an_old_secret_button_is_secret(cast):
    cast.campaign.members.update(recent_dice=[["d20 Xassassin +2", True]])
    refused = open_page(cast.gm, cast.url("table")).press("secret d20 Xassassin +2")
    refused.press("/gr 1d20+2 Xassassin")
    assert cast.events("dice.rolled")[0].note == "Xassassin"
    assert "Xassassin" not in "".join(cast.history(cast.player))


def test_the_damage_is_told_after_several_attacks(cast):
    cast.throw(dice="2x 1d20>=13, 1d8+2", faces=(13, 2, 8))
    assert cast.events("dice.rolled")[0].headline == "1 of 2 succeeded, then 10"
