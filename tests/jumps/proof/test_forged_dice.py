"""Forged rolls that were made at once, each with the chain recomputed."""

import pytest

from campaign.campaigns.services import change_settings
from campaign.log import chain, visibility
from jumps.dice import calls
from jumps.dice.services import RollUpAsk, roll_up_character
from jumps.rolls.services import reveal_roll, roll_again, void_roll
from tests.forging import body_of, caught_at, forged, last, parsed, second_opinion
from tests.jumps.proof.test_played import changed, fields_of, other_values, paths_in


def test_changing_any_one_value_of_such_a_roll_or_its_call_fails_to_verify(cast):
    change_settings(cast.gm, typed_dice=True)
    bo = cast.add("Bo", wisdom=7, save=3)
    calls.roll_for_the_rest(cast.gm, call=cast.call(cast.ann, blind=True))
    roll_again(cast.gm, void_roll(cast.gm, cast.throw(bo, check="wisdom"), "No"))
    reveal_roll(cast.gm, cast.throw(dice="2d6kh1>=4", by=cast.gm, secret=True))
    cast.throw(dice="1d8+1", faces=(3,))
    roll_up_character(cast.player, RollUpAsk(name="Pip"))
    history, tried = cast.history(), 0
    refs = [cast.ann.ref, bo.ref, cast.gm.ref]
    for index, entry in enumerate(parsed(history)):
        if body_of(entry)["kind"] in ("dice.rolled", "dice.voided", "scores.rolled", "call.made"):
            for _, start, field in fields_of(entry):
                for path, value in paths_in(field, start):
                    for other in other_values(value, refs)[:1]:
                        assert caught_at(changed(history, index, path, other)) > index, path
                        tried += 1
    assert tried > 100


def both_catch(entries, entry):
    history = forged(entries)
    return caught_at(history) == second_opinion(history) == entry["seq"]


def test_a_try_that_is_cut_out_is_missed_by_the_next(cast):
    for _ in range(2):
        cast.throw(dice="d20>=11", blind=True)
    entries = parsed(cast.history(visibility.PLAYERS))
    del entries[-2]
    assert both_catch(entries, entries[-1])


def test_a_roll_cannot_use_a_characters_commitment(cast):
    cast.throw(cast.ann, "d1")
    entries, secret = parsed(cast.history()), cast.ann.dice_secret
    entries[-1]["body"] |= {"secret": secret, "commitment": chain.commitment(secret)}
    assert both_catch(entries, entries[-1])


def test_a_blind_roll_cannot_show_players_another_outcome(cast):
    cast.throw(dice="d6>6", blind=True)
    entries = parsed(cast.history(visibility.PLAYERS))
    entries[-1]["body"]["outcome"] = "success"
    assert both_catch(entries, entries[-1])


@pytest.mark.parametrize("key", ["strength", "items"])
def test_a_rolled_up_sheet_must_have_what_was_rolled(cast, key):
    roll_up_character(cast.player, RollUpAsk(name="Pip"))
    entries = parsed(cast.history())
    sheet = last(entries, "sheet.created")["body"]["sheet"]
    sheet[key] = 19 if key == "strength" else [sheet["items"][0] | {"quantity": 999}]
    assert caught_at(forged(entries)) == len(entries)


def test_a_call_is_answered_once(cast):
    calls.roll_for_the_rest(cast.gm, call=(call := cast.call(cast.ann)))
    cast.throw(cast.ann, check="save", modifier=-2)
    entries = parsed(cast.history())
    entries[-1]["body"]["call"] = call.ref
    assert caught_at(forged(entries)) == len(entries)


@pytest.mark.parametrize("kind", ["dice.voided", "dice.rolled"])
def test_a_roll_cannot_become_someone_elses_when_it_is_voided_or_rolled_again(cast, kind):
    roll_again(cast.gm, void_roll(cast.gm, cast.throw(dice="d6"), "No"))
    entries = parsed(cast.history())
    (entry := last(entries, kind))["body"]["first_by"] = cast.other.mention.model_dump()
    assert caught_at(forged(entries)) == entry["seq"]
