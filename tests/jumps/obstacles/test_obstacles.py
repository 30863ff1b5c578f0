from decimal import Decimal

import pytest

from campaign.core.errors import Refused
from campaign.core.locking import acting
from jumps.jump.kind import JumpAsk
from jumps.jump.services import request_jump
from jumps.obstacles.board import board_rows
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.services import call_on, cross_again
from jumps.rolls.services import decline_roll, roll_again, void_roll
from jumps.rolls.waiting import calls_waiting_on, count_waiting_on, requests_waiting_on
from tests.cast import fresh
from tests.factories import item


def states(cast, obstacle):
    places = board_rows(cast.gm, fresh(obstacle), cast.campaign.rule_versions.latest())
    return {place.character.name: place.state for place in places}


def test_the_obstacle_sets_the_terms(cast):
    narrow = cast.obstacle(
        6, run_up=Decimal(10), footing=Decimal(-1), footing_reason="Moss", ledge=False
    )
    with pytest.raises(Refused, match="20 ft run-up"):
        cast.ask(obstacle=narrow)
    roll_for_group(cast.gm, obstacle=narrow, characters=[cast.ann])
    plan = cast.events("jump.rolled")[0].plan
    assert (plan.kind, plan.formula, plan.ledge_margin) == ("standing", "1d4+3", 0)


def test_approval_covers_one_try_each_way(cast):
    chasm = cast.obstacle(2, approved=True)
    assert cast.ask(obstacle=chasm).status == "rolled"
    second = cast.ask(obstacle=chasm)
    assert second.is_pending
    decline_roll(cast.gm, roll=second)
    assert states(cast, chasm) == {"Ann": "cleared"}
    cross_again(cast.gm, obstacle=chasm)
    assert states(cast, chasm) == {"Ann": "ready"}
    assert cast.ask(obstacle=chasm).status == "rolled"
    assert cast.verified().replayed == 2


def test_a_call_waits_on_the_player_until_they_roll(cast):
    chasm = cast.obstacle(90)
    call_on(cast.gm, obstacle=chasm, characters=[cast.ann])
    assert count_waiting_on(cast.player.user) == 1
    cast.ask(obstacle=chasm)
    assert (count_waiting_on(cast.player.user), states(cast, chasm)) == (0, {"Ann": "fell"})


def test_rolling_for_all_passes_over_those_who_cannot_or_just_did(cast):
    chasm, mule, pip = cast.obstacle(), cast.add("Mule", item("Anvil", 400)), cast.add("Pip")
    seen = cast.campaign.revision
    cast.roll(pip, obstacle=chasm)
    waiting = cast.ask(obstacle=chasm, client_seed="mine")
    crossing = roll_for_group(cast.gm, obstacle=chasm, characters=[cast.ann, mule, pip], seen=seen)
    assert crossing.rolled == [waiting]
    assert "Too heavy" in crossing.skipped[0]
    assert "just had their try" in crossing.skipped[1]


def test_rolling_an_old_jump_again_leaves_the_new_crossing_alone(cast):
    jump = cast.roll(obstacle=(chasm := cast.obstacle()))
    cross_again(cast.gm, obstacle=chasm)
    roll_again(cast.gm, roll=void_roll(cast.gm, roll=jump, reason="Cocked"))
    assert states(cast, chasm) == {"Ann": "ready"}


def test_the_count_of_things_waiting_is_the_length_of_the_list(cast):
    call_on(cast.gm, obstacle=cast.obstacle(), characters=[cast.add("Pip"), cast.add("Wat")])
    cast.ask()
    for member, count in ((cast.gm, 1), (cast.player, 2), (cast.other, 0)):
        listed = [*requests_waiting_on(member.user), *calls_waiting_on(member.user)]
        assert count_waiting_on(member.user) == len(listed) == count


def test_a_refused_request_leaves_the_call_and_no_seal_even_under_an_outer_lock(cast):
    mule, chasm = cast.add("Mule", item("Anvil", 900)), cast.obstacle()
    call_on(cast.gm, obstacle=chasm, characters=[mule])
    with acting(cast.gm) as gm:
        for secret in (False, True):
            with pytest.raises(Refused, match="Too heavy"):
                request_jump(gm, JumpAsk(mule, "running", None, chasm, secret=secret))
    assert (chasm.calls.count(), cast.campaign.seals.count()) == (1, 0)
