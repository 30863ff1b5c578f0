"""What a jump does to hit points and places, and how that is put right."""

import re
from decimal import Decimal
from operator import itemgetter

import pytest

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused, Stale
from campaign.log import visibility
from campaign.sheets import counts
from campaign.sheets.jump_dice import parse_dice
from campaign.sheets.services import create_character, reveal_character, update_character
from campaign.sheets.sheet import Sheet
from jumps.jump.kind import OddsChanged
from jumps.jump.services import correct_gap
from jumps.obstacles import moving
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.lookups import position_of
from jumps.obstacles.services import call_on, update_obstacle
from jumps.rolls.services import confirm_roll, reveal_roll, roll_again, void_roll, withdraw_roll
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from tests.cast import bot_for, client_for, fresh, text_of
from tests.factories import item
from tests.forging import body_of, caught_at, forged, last, parsed, second_opinion
from tests.pages import open_page

TOO_WIDE, A_STEP = Decimal(40), Decimal(1)


@pytest.fixture
def borin(cast):
    return cast.add("Borin", hp=40, max_hp=40)


@pytest.fixture
def pit(cast):
    return cast.obstacle(TOO_WIDE, depth=Decimal(30))


def standing(obstacle, character):
    return position_of(obstacle, character).place, fresh(character).hp


def latest_hurt(cast):
    return [event.hurt for event in cast.events() if hasattr(event, "hurt")][-1]


def correct(cast, jump, gap):
    correct_gap(cast.gm, jump=jump, gap=gap, reason="Misread")


def void(cast, jump):
    return void_roll(cast.gm, roll=jump, reason="Cocked")


def test_a_fall_is_rolled_with_the_jump_and_comes_off_hit_points(cast, borin, pit):
    jump = cast.roll(borin, obstacle=pit)
    told = bot_for(cast.other)(f"jumps/{jump.ref}").json()
    dice = [die for die in told["dice"] if die["purpose"] == "fall"]
    assert [die["sides"] for die in dice] == [6, 6, 6]
    assert told["fall_damage"] == sum(die["face"] for die in dice)
    assert standing(pit, borin) == ("bottom", 40 - told["fall_damage"])
    assert told["text"].endswith(f"Borin took {told['fall_damage']} damage.")
    assert cast.verified().replayed == 1


def test_a_void_gives_the_damage_back_up_to_the_maximum(cast, borin, pit):
    jump = cast.roll(borin, obstacle=pit)
    counts.change_count(cast.player, character=borin, what="hp", by=2)
    void(cast, jump)
    assert standing(pit, borin) == ("near", 40)
    cast.verified()


def test_a_void_leaves_the_place_of_someone_who_has_moved_since(cast, borin, pit):
    jump = cast.roll(borin, obstacle=pit)
    moving.move_people(cast.gm, obstacle=pit, characters=[borin], place="far")
    roll_again(cast.gm, roll=void(cast, jump))
    correct(cast, fresh(jump).reroll, A_STEP)
    assert standing(pit, borin) == ("far", 40)  # the second try began where the first had
    void(cast, fresh(jump).reroll)
    assert standing(pit, borin) == ("far", 40)


def test_a_correction_rolls_the_damage_once(cast, borin):
    pit = cast.obstacle(A_STEP, depth=Decimal(30))
    jump = cast.roll(borin, obstacle=pit)
    assert standing(pit, borin) == ("far", 40)
    correct(cast, jump, TOO_WIDE)
    (damage,) = latest_hurt(cast)
    correct(cast, jump, TOO_WIDE + 1)
    assert standing(pit, borin) == ("bottom", 40 - damage)
    counts.change_count(cast.player, character=borin, what="hp", by=40)
    correct(cast, jump, A_STEP)
    assert standing(pit, borin) == ("far", 40)
    correct(cast, jump, TOO_WIDE)
    assert standing(pit, borin) == ("bottom", 40 - damage)
    cast.verified()


def test_someone_hauled_up_before_a_correction_is_still_to_go(cast, borin, pit):
    jump = cast.roll(borin, obstacle=pit)
    moving.move_people(cast.gm, obstacle=pit, characters=[borin], place="near")
    correct(cast, jump, A_STEP)
    assert "To go 2 Across 0" in open_page(cast.gm, pit.get_absolute_url()).text


def test_a_gm_confirms_from_the_board(cast, borin, pit):
    jump = cast.ask(borin, obstacle=pit)
    page = open_page(cast.gm, pit.get_absolute_url()).press("Confirm Borin's jump")
    assert (page.path, fresh(jump).status) == (pit.get_absolute_url(), "rolled")


def test_a_gm_declines_from_the_board_and_comes_back(cast, borin, pit):
    jump = cast.ask(borin, obstacle=pit)
    link = open_page(cast.gm, pit.get_absolute_url()).soup.find("a", string="Decline")["href"]
    page = open_page(cast.gm, link).press("Decline")
    assert (page.path, fresh(jump).status) == (pit.get_absolute_url(), "declined")
    assert open_page(cast.gm, link).path == jump.get_absolute_url()


@pytest.mark.parametrize("is_from_the_table", [False, True])
def test_declining_goes_on_to_the_table_and_cancelling_goes_back(cast, is_from_the_table):
    jump, table = cast.ask(), cast.url("table")
    path = table if is_from_the_table else jump.get_absolute_url()
    page = open_page(cast.gm, open_page(cast.gm, path).soup.find("a", string="Decline")["href"])
    assert page.soup.find("a", string="Cancel")["href"] == path
    page = page.press("Decline")
    assert (page.path, page.notices[0]) == (table, "You declined Ann's request.")


def test_declining_never_leads_off_the_site(cast):
    page = open_page(cast.gm, cast.url("decline", cast.ask()) + "?back=//elsewhere.example/")
    assert page.press("Decline").path == cast.url("table")


def test_a_campaign_can_leave_hit_points_to_the_gm(cast, borin, pit):
    change_settings(cast.gm, manual_damage=True)
    jump = cast.roll(borin, obstacle=pit)
    assert (len(latest_hurt(cast)), standing(pit, borin)) == (1, ("bottom", 40))
    counts.change_count(cast.gm, character=borin, what="hp", by=-5)
    void(cast, jump)
    assert standing(pit, borin) == ("near", 35)
    cast.verified()


def test_a_sheet_without_hit_points_is_given_none(cast, pit):
    cast.roll(obstacle=pit)
    assert standing(pit, cast.ann) == ("bottom", None)


def test_a_bad_landing_hurts_and_a_failed_high_jump_leads_nowhere(cast):
    save_rule(cast.gm, rule=preset("wsg"))
    change_settings(cast.gm, typed_dice=True)
    frog = create_character(cast.gm, sheet=Sheet("Frog", hp=9, high_dice=parse_dice("1d8")))
    wall = cast.obstacle(6, kind_name="high_jump")
    cast.roll(frog, kind="high", by=cast.gm, obstacle=wall, faces=(1,))
    assert standing(wall, frog) == ("near", 9)
    cast.roll(frog, kind="high", by=cast.gm, obstacle=wall, faces=(8, 20, 2))
    assert standing(wall, frog) == ("far", 7)
    cast.verified()


def test_typed_dice_may_leave_the_damage_to_the_server(cast, borin, pit):
    change_settings(cast.gm, typed_dice=True)
    jump = cast.roll(borin, obstacle=pit, faces=(1, 1))
    correct(cast, jump, TOO_WIDE + 1)
    told = bot_for(cast.player)(f"jumps/{jump.ref}").json()
    assert told["dice_from"] == ["typed"] * 2 + ["server"] * 3
    cast.roll(borin, obstacle=pit, faces=(1, 1, 2, 3, 4))
    assert latest_hurt(cast) == (9,)
    cast.verified()


def test_a_roped_fall_ends_at_the_ledge_and_waits_for_the_gm(cast, borin, pit):
    update_obstacle(cast.gm, obstacle=pit, approved=True)
    call_on(cast.gm, obstacle=pit, characters=[borin])
    jump = cast.ask(borin, obstacle=pit, roped=True)
    assert jump.is_pending
    confirm_roll(cast.gm, roll=jump)
    assert standing(pit, borin) == ("ledge", 40)
    (row,) = (r for r in bot_for(cast.gm)(f"obstacles/{pit.ref}").json()["board"] if r["jump"])
    assert (row["state"], row["place"]) == ("fell", "ledge")
    cast.verified()


def test_a_passenger_ends_in_the_same_place_with_their_own_dice(cast, borin, pit):
    pip = cast.add("Pip", ancestry="Halfling", hp=30)
    own_request = cast.ask(pip, obstacle=pit)
    jump = cast.roll(borin, obstacle=pit, passenger=pip)
    his, hers = latest_hurt(cast)
    (rolled,) = cast.events("jump.rolled")
    assert [die.purpose for die in rolled.roll.dice[-6:]] == ["fall"] * 3 + ["passenger"] * 3
    assert [standing(pit, who) for who in (borin, pip)] == [
        ("bottom", 40 - his),
        ("bottom", 30 - hers),
    ]
    assert fresh(own_request).status == "withdrawn"
    void(cast, jump)
    assert [standing(pit, who) for who in (borin, pip)] == [("near", 40), ("near", 30)]
    cast.verified()


def test_a_passengers_player_can_say_no_and_their_load_is_checked_again(cast, borin, pit):
    pip = create_character(cast.other, sheet=Sheet("Pip", ancestry="Halfling"))
    withdraw_roll(cast.other, roll=cast.ask(borin, obstacle=pit, passenger=pip))
    jump = cast.ask(borin, obstacle=pit, passenger=pip)
    update_character(cast.other, character=pip, body_weight=Decimal(70))
    with pytest.raises(OddsChanged):
        confirm_roll(cast.gm, roll=jump)
    moving.move_people(cast.gm, obstacle=pit, characters=[pip], place="far")
    assert fresh(jump).status == "withdrawn"
    with pytest.raises(Stale, match="Pip is on the far side"):
        cast.ask(borin, obstacle=pit, passenger=pip)
    cast.verified()


def test_the_board_does_not_roll_for_someone_who_is_about_to_be_carried(cast, borin, pit):
    cast.ask(borin, obstacle=pit, passenger=(pip := cast.add("Pip", ancestry="Halfling")))
    crossing = roll_for_group(cast.gm, obstacle=pit, characters=[pip, borin])
    assert [jump.character for jump in crossing.rolled] == [borin]


def test_ropes_and_passengers_that_make_no_sense_are_refused(cast, borin, pit):
    for fields, cause in [
        ({"roped": True}, "needs an obstacle"),
        ({"obstacle": pit, "passenger": borin}, "only carry someone else"),
        ({"obstacle": pit, "passenger": cast.stash("Cart")}, "is a stash"),
        ({"obstacle": pit, "passenger": cast.add("Imp", hidden=True)}, "Reveal Imp"),
    ]:
        with pytest.raises(Refused, match=cause):
            cast.ask(borin, by=cast.gm, **fields)


def test_a_secret_fall_changes_nothing_that_players_get_until_it_is_revealed(cast, borin, pit):
    def seen():
        bot = bot_for(cast.player)
        return [bot(path).json() for path in (f"obstacles/{pit.ref}", f"characters/{borin.ref}")]

    before = seen()
    jump = cast.roll(borin, obstacle=pit, by=cast.gm, secret=True)
    correct(cast, jump, TOO_WIDE + 1)
    assert seen() == before
    assert "Nothing that" in text_of(client_for(cast.gm).get(cast.url("recap", pit)))
    assert re.search(
        "secret corrected Fell.*until you reveal it",
        open_page(cast.gm, pit.get_absolute_url()).text,
    )
    reveal_roll(cast.gm, roll=jump)
    assert standing(pit, borin) == ("bottom", 40 - latest_hurt(cast)[0])
    cast.verified()


def test_a_hidden_creature_falls_at_once_and_is_found_there(cast, pit):
    imp = cast.add("Imp", hidden=True, hp=40)
    jump = cast.roll(imp, obstacle=pit, by=cast.gm)
    reveal_character(cast.gm, character=imp)
    board = bot_for(cast.player)(f"obstacles/{pit.ref}").json()["board"]
    assert [row["place"] for row in board if row["character"] == imp.ref] == ["bottom"]
    cast.verified()
    reveal_roll(cast.gm, roll=jump)
    assert standing(pit, imp) == ("bottom", 40 - latest_hurt(cast)[0])


def test_at_a_hidden_gap_players_get_only_the_hit_points_lost(cast, borin):
    pit = cast.obstacle(TOO_WIDE, depth=Decimal(30), hidden=True)
    odds = f"characters/{borin.ref}/odds?kind=running&obstacle={pit.ref}"
    assert [bot_for(who)(odds).json()["downed"] for who in (cast.player, cast.gm)] == [None, "0"]
    told = bot_for(cast.player)(f"jumps/{cast.roll(borin, obstacle=pit).ref}").json()
    assert ("dice" in told, told["fall_damage"]) == (False, 40 - fresh(borin).hp)
    assert '"fall"' not in "".join(cast.history(visibility.PLAYERS))
    cast.verified()


def test_the_api_gives_the_risk_with_a_rope_or_a_passenger(cast):
    pit = cast.obstacle(TOO_WIDE, depth=Decimal(30))
    ann = cast.add("Ann", item("Pack", 35), strength=12, hp=12)
    pip = cast.add("Pip", item("Pack", 20), ancestry="Halfling")

    def odds(more=""):
        path = f"characters/{ann.ref}/odds?kind=running&obstacle={pit.ref}{more}"
        return bot_for(cast.player)(path).json()

    assert (odds()["downed"], odds("&roped=true")["downed"]) == ("3/8", "0")
    assert itemgetter("load", "formula")(odds(f"&carrying={pip.ref}")) == ("115", "2d4+5")


def test_a_drop_from_the_ledge_takes_the_fall_and_a_void_undoes_it(cast, borin, pit):
    moving.move_people(cast.gm, obstacle=pit, characters=[borin], place="ledge")
    moving.move_people(cast.gm, obstacle=pit, characters=[borin], place="bottom", fall=True)
    assert standing(pit, borin) == ("bottom", 40 - cast.events("dice.rolled")[0].total)
    voided = void_roll(cast.gm, cast.campaign.instantrolls.get(), "Cocked")
    assert standing(pit, borin) == ("ledge", 40)
    roll_again(cast.gm, voided)
    assert standing(pit, borin) == ("bottom", 40 - cast.events("dice.rolled")[1].total)
    cast.verified()


@pytest.mark.parametrize(
    ("kind", "change", "both"),
    [
        ("jump.rolled", {"hurt": [1]}, True),
        ("jump.rolled", {"fall": "2d6"}, True),
        ("jump.rolled", {"roped": True}, True),
        ("sheet.changed", {"damage": 1}, False),
        ("sheet.changed", {"from_roll": "0" * 12}, False),
        ("sheet.changed", {"damage_was": 1}, False),
    ],
)
def test_forged_damage_is_caught(cast, borin, pit, kind, change, both):
    cast.roll(borin, obstacle=pit)
    entries = parsed(cast.history())
    body_of(entry := last(entries, kind)).update(change)
    assert caught_at(history := forged(entries)) == entry["seq"]
    assert second_opinion(history) == (entry["seq"] if both else None)


def test_a_revealed_creatures_jump_follows_its_corrections_and_is_not_taken_again(cast, pit):
    imp = cast.add("Imp", hidden=True, hp=40)
    jump = cast.roll(imp, obstacle=pit, by=cast.gm)
    reveal_character(cast.gm, character=imp)
    correct(cast, jump, A_STEP)
    assert standing(pit, imp) == ("far", 40)
    assert "until you reveal it" not in open_page(cast.gm, pit.get_absolute_url()).text
    change_settings(cast.gm, manual_damage=True)
    correct(cast, jump, TOO_WIDE)
    change_settings(cast.gm, manual_damage=False)
    reveal_roll(cast.gm, roll=jump)
    assert standing(pit, imp) == ("bottom", 40)
    cast.verified()


def test_a_request_from_a_place_that_an_amendment_took_away_is_shown_to_the_gm_again(cast):
    first = cast.roll(obstacle=(pit := cast.obstacle(A_STEP)))
    back = cast.ask(obstacle=pit)
    moving_page = open_page(cast.gm, f"{cast.url('move-at', pit)}?who={cast.ann.ref}&way=drop")
    void(cast, first)
    assert "is now on the near side" in moving_page.press("Move").text
    board = open_page(cast.gm, pit.get_absolute_url()).press("Roll their jumps")
    assert "They have moved since their request" in board.text
    assert "Ann is now on the near side" in open_page(cast.gm, back.get_absolute_url()).text
    assert confirm_roll(cast.gm, roll=back).status == "rolled"


def test_a_carrying_jump_is_rolled_again_for_both_wherever_they_now_are(cast, borin, pit):
    jump = cast.roll(borin, obstacle=pit, passenger=(pip := cast.add("Pip", ancestry="Halfling")))
    moving.move_people(cast.gm, obstacle=pit, characters=[pip], place="far")
    roll_again(cast.gm, roll=void(cast, jump))
    assert standing(pit, pip)[0] == "bottom"
