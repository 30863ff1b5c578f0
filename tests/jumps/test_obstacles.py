from decimal import Decimal

import pytest

from campaign.rules.catalog import coins
from campaign.rules.errors import Refused
from campaign.services import equipment
from jumps import lookups, overview
from jumps.rules import advice
from jumps.rules.plan import Terms
from jumps.rules.rulefile import preset
from jumps.services import amendments, obstacles, requests
from tests.cast import fresh
from tests.factories import item, plate


def states(cast, obstacle):
    places = overview.board(cast.gm, fresh(obstacle), cast.campaign.rule_versions.latest())
    return {place.character.name: place.state for place in places}


def test_the_obstacle_sets_the_terms(cast):
    narrow = cast.obstacle(
        6, run_up=Decimal(10), footing=Decimal(-1), footing_reason="Moss", ledge=False
    )
    with pytest.raises(Refused, match="20 ft run-up"):
        cast.ask(obstacle=narrow)
    obstacles.roll_for(cast.gm, obstacle=narrow, characters=[cast.ann])
    plan = cast.events("jump.rolled")[0].plan
    assert (plan.kind, plan.formula, plan.ledge_margin) == ("standing", "1d4+3", 0)


def test_approval_covers_one_try_each_way(cast):
    chasm = cast.obstacle(2, approved=True)
    assert cast.ask(obstacle=chasm).status == "rolled"
    second = cast.ask(obstacle=chasm)
    assert second.is_pending
    requests.decline(cast.gm, jump=second)
    assert states(cast, chasm) == {"Ann": "cleared"}
    obstacles.cross_again(cast.gm, obstacle=chasm)
    assert states(cast, chasm) == {"Ann": "ready"}
    assert cast.ask(obstacle=chasm).status == "rolled"
    assert cast.verified().replayed == 2


def test_a_call_waits_on_the_player_until_they_roll(cast):
    chasm = cast.obstacle(90)
    obstacles.call_on(cast.gm, obstacle=chasm, characters=[cast.ann])
    assert lookups.count_waiting_on(cast.player.user) == 1
    cast.ask(obstacle=chasm)
    assert (lookups.count_waiting_on(cast.player.user), states(cast, chasm)) == (0, {"Ann": "fell"})


def test_rolling_for_all_passes_over_those_who_cannot_or_just_did(cast):
    chasm, mule, pip = cast.obstacle(), cast.add("Mule", item("Anvil", 400)), cast.add("Pip")
    seen = cast.campaign.revision
    cast.roll(pip, obstacle=chasm)
    waiting = cast.ask(obstacle=chasm, client_seed="mine")
    crossing = obstacles.roll_for(
        cast.gm, obstacle=chasm, characters=[cast.ann, mule, pip], seen=seen
    )
    assert crossing.rolled == [waiting]
    assert "Too heavy" in crossing.skipped[0]
    assert "just jumped" in crossing.skipped[1]


def suggestions(character, gap):
    jumper = character.jumper(character.inventory())
    return advice.suggest(jumper, preset("strength"), Terms("running"), Decimal(gap))


def test_advice_is_only_what_helps(cast):
    mule = cast.add(
        "Mule", item("Pack", 2, item("Tent", 60)), item("Spike", 1, quantity=10), coins("gp", 90)
    )
    found = {each.text: str(each.odds.cleared) for each in suggestions(mule, 12)}
    texts = ["Shed 6 lb to reach the next band: 6 × Spike", "Leave the coins", "Drop the Pack"]
    assert found == dict.fromkeys(texts, "5/8")
    assert suggestions(mule, 5) == suggestions(cast.ann, 12) == []


def test_gear_is_left_on_confirmation_and_anyone_can_pick_it_up(cast):
    mule, chasm = cast.add("Mule", plate(), coins("gp", 400)), cast.obstacle()
    gold = mule.items.get(denomination="gp")
    requests.withdraw(cast.player, jump=cast.ask(mule, obstacle=chasm, drops={gold.ref: 350}))
    jump = cast.ask(mule, obstacle=chasm, drops={gold.ref: 350})
    assert fresh(mule).jumper().load == 110
    requests.confirm(cast.gm, jump=jump)
    assert cast.events("jump.rolled")[0].load == fresh(mule).jumper().load == 75
    equipment.pick_up(cast.player, item=mule.items.get(left_at=chasm.ref), by=cast.ann)
    assert fresh(cast.ann).jumper().load == 35
    assert cast.verified().replayed == 1
    assert [(e.action, str(e.obstacle)) for e in cast.events()[-2:]] == [
        ("lost", "The chasm"),
        ("found", "The chasm"),
    ]


def test_unlisted_weight_is_shed_by_the_pound(cast):
    mule = cast.add("Mule", item("Everything else", 80.5, kind="bundle"))
    (only,) = suggestions(mule, 12)
    assert only.text == "Shed 5.5 lb to reach the next band: 6 lb of Everything else"
    cast.roll(mule, drops=only.drops)
    assert [(row.weight, row.dropped) for row in mule.items.all()] == [
        (Decimal("74.5"), False),
        (6, True),
    ]


def test_rolling_an_old_jump_again_leaves_the_new_crossing_alone(cast):
    jump = cast.roll(obstacle=(chasm := cast.obstacle()))
    obstacles.cross_again(cast.gm, obstacle=chasm)
    amendments.roll_again(cast.gm, jump=amendments.void(cast.gm, jump=jump, reason="Cocked"))
    assert states(cast, chasm) == {"Ann": "ready"}


def test_the_count_of_things_waiting_is_the_length_of_the_list(cast):
    obstacles.call_on(
        cast.gm, obstacle=cast.obstacle(), characters=[cast.add("Pip"), cast.add("Wat")]
    )
    cast.ask()
    for member, count in ((cast.gm, 1), (cast.player, 2), (cast.other, 0)):
        listed = [*lookups.requests_waiting_on(member.user), *lookups.calls_waiting_on(member.user)]
        assert lookups.count_waiting_on(member.user) == len(listed) == count
