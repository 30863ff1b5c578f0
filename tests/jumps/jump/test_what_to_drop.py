from decimal import Decimal

from campaign.gear.services import pick_up_item
from campaign.treasure.coins import coins
from jumps.jump.assessment import assess
from jumps.jump.what_to_drop import suggest
from jumps.rolls.services import confirm_roll, withdraw_roll
from jumps.rules.plan import Terms
from jumps.rules.rulefile import preset
from tests.cast import fresh
from tests.factories import item, plate


def suggestions(character, gap):
    jumper = character.jumper(character.inventory())
    now = assess(jumper, preset("strength"), Terms("running"), Decimal(gap))
    return suggest(jumper, now.odds_for, now.kind.load_limits(jumper, now.rule))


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
    withdraw_roll(cast.player, roll=cast.ask(mule, obstacle=chasm, drops={gold.ref: 350}))
    jump = cast.ask(mule, obstacle=chasm, drops={gold.ref: 350})
    assert fresh(mule).jumper().load == 110
    confirm_roll(cast.gm, roll=jump)
    assert fresh(jump).drops == {gold.ref: 350}
    assert cast.events("jump.rolled")[0].load == fresh(mule).jumper().load == 75
    pick_up_item(cast.player, item=mule.items.get(left_at=chasm.ref), by=cast.ann)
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
