"""From sheet to chances, against icepool computing the same distribution."""

from decimal import Decimal
from timeit import repeat

from icepool import Die

from campaign.sheets.load import Jumper
from jumps.rules.odds import odds_of
from jumps.rules.plan import Terms, make_plan
from jumps.rules.rulefile import build_rule, preset, with_options
from tests.factories import SheetFactory, item, plate

BORIN = SheetFactory(ancestry="dwarf", strength=17, dexterity=8, items=(plate(), item("Gear", 55)))
WORST = {
    "name": "Worst",
    "rows": [{"from": 1, "to": 25, "running": "10d20+100"}],
    "jumps": {"running": {"move_times": 5, "stumble": "1d2!"}},
}


def ours(sheet, rule):
    plan = make_plan(Jumper.of(sheet), rule, Terms("running"))
    return odds_of.__wrapped__(plan, Decimal(7)).distances  # without its cache


def d(sides):
    # icepool's own d() remembers its sums, and neither side may start from a cache.
    return Die(range(1, sides + 1))


def plain():
    return (2 @ d(4) + 1).clip(0)


def exploding():
    return (24 - (d(20) <= 10).if_else(0, d(6).explode(depth=3))).clip(0)


def theirs(make):
    die = make()
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


def best(work, number=200):
    return min(repeat(work, number=number, repeat=7)) / number


def run():
    movement = with_options(preset("movement"), {"exploding": True})
    for make, *jump in ((plain, BORIN, preset("strength")), (exploding, SheetFactory(), movement)):
        assert ours(*jump) == theirs(make)
        we, they = best(lambda jump=jump: ours(*jump)), best(lambda make=make: theirs(make))
        print(
            f"  {make.__name__}: {we * 1e6:.0f} µs; "
            f"icepool {they * 1e6:.0f} µs; {they / we:.1f}× as fast"
        )
    worst = build_rule(WORST)
    print(f"  the worst rule within the limits: {best(lambda: ours(BORIN, worst), 1) * 1e3:.1f} ms")
