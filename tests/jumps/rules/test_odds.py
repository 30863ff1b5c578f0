import json
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial

import icepool
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from campaign.sheets.load import Carrying, Jumper
from farledge.cli import main
from jumps.rules.odds import odds_of, percent
from jumps.rules.plan import CannotJump, Terms, make_plan
from jumps.rules.resolving import resolve, with_typed_faces
from jumps.rules.rulefile import preset, with_options
from tests import strategies
from tests.factories import SheetFactory, item, plate
from tests.site import ROOT

CASES = json.loads((ROOT / "tests/data/odds.json").read_text())
EXPLODING = with_options(preset("movement"), {"exploding": True})
kinds = st.sampled_from(["standing", "running", "high"])


def plan_for(sheet, kind="running", rule=None, carrying=None):
    return make_plan(Jumper.of(sheet, carrying), rule or preset("strength"), Terms(kind))


def resolve_typed(plan, gap, typed):
    return with_typed_faces(partial(resolve, plan, gap), typed, "jump")


def possible_plan(sheet, kind, rule):
    try:
        return plan_for(sheet, kind, rule)
    except CannotJump:
        assume(False)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['rules']} {case['case']}")
def test_the_command_gives_the_reference_odds(case, tmp_path, capsys):
    (file := tmp_path / "sheet.json").write_text(json.dumps(case["sheet"]))
    words = ["odds", str(file), "--json", "--kind", case["kind"], "--gap", str(case["gap"])]
    for name, value in case["options"].items():
        text = ",".join(f"{k}:{v}" for k, v in value.items()) if isinstance(value, dict) else value
        words += ["--option", f"{name}={text}"]
    assert main([*words, "--rules", case["rules"]]) == 0
    (found,) = json.loads(capsys.readouterr().out)
    assert {key: found[key] for key in case["expect"]} == case["expect"]
    assert found["can_jump"] or found["reason"]


@pytest.mark.parametrize(
    ("pounds", "formula"),
    [
        (75, "2d4+7"),
        (75.5, "2d4+6"),
        (100, "2d4+6"),
        (100.5, "2d4+5"),
        (150, "2d4+5"),
        (150.5, "2d4+3"),
        (300, "2d4+3"),
    ],
)
def test_a_band_ends_exactly_at_its_limit(pounds, formula):
    assert plan_for(SheetFactory(items=(item("Gear", pounds),))).formula == formula


def test_past_the_last_band_there_is_no_jump():
    with pytest.raises(CannotJump, match=r"300\.5 lb"):
        plan_for(SheetFactory(items=(item("Gear", 300.5),)))


def test_a_hopeless_jump_reads_plainly_and_goes_nowhere():
    sheet = SheetFactory(
        ancestry="dwarf", strength=3, dexterity=8, items=(plate(), item("Loot", 81))
    )
    plan = plan_for(sheet, "standing")
    assert plan.formula == "1d4−8"
    assert odds_of(plan, Decimal(1)).distances == {0: 1}


def test_an_exploding_stumble_keeps_every_face():
    roll = resolve_typed(plan_for(SheetFactory(), rule=EXPLODING), Decimal(10), [15, 6, 6, 2])
    assert (roll.distance, [die.face for die in roll.dice]) == (10, [15, 6, 6, 2])
    standing = resolve_typed(plan_for(SheetFactory(), "standing", EXPLODING), Decimal(4), [15, 2])
    assert standing.distance == 4


class NeedsAFace(Exception):
    pass


def every_roll(plan, gap, faces=(), chance=Fraction(1)):
    remaining = list(faces)

    def next_face(sides, purpose):
        if not remaining:
            raise NeedsAFace(sides)
        return remaining.pop(0)

    try:
        yield resolve(plan, gap, next_face), chance
    except NeedsAFace as need:
        (sides,) = need.args
        for face in range(1, sides + 1):
            yield from every_roll(plan, gap, (*faces, face), chance / sides)


@given(
    strategies.sheets(),
    kinds,
    strategies.presets | st.just(EXPLODING) | strategies.house_rules(),
    strategies.gaps,
)
def test_the_odds_are_what_every_possible_roll_adds_up_to(sheet, kind, rule, gap):
    plan = possible_plan(sheet, kind, rule)
    odds, distances, outcomes = odds_of(plan, gap), Counter(), Counter()
    for roll, chance in every_roll(plan, gap):
        distances[roll.distance] += chance
        outcomes[roll.outcome] += chance
    assert sum(odds.distances.values()) == 1
    assert odds.distances == dict(distances)
    assert [odds.cleared, odds.caught, odds.fell] == [
        outcomes[o] for o in ("cleared", "caught", "fell")
    ]
    assert (plan.shortest, plan.longest) == (min(distances), max(distances))


@given(
    strategies.sheets(),
    kinds,
    strategies.presets,
    strategies.weights,
    strategies.gaps,
    st.sampled_from(["sw", "adnd"]),
)
def test_more_load_never_lengthens_a_jump(sheet, kind, rule, extra, gap, scheme):
    def chance(sheet):
        try:
            return odds_of(plan_for(sheet, kind, rule, Carrying(scheme)), gap).cleared
        except CannotJump:
            return 0

    assert chance(replace(sheet, items=(*sheet.items, item("More", extra * 3)))) <= chance(sheet)


def by_icepool(plan):
    roll = plan.dice.count @ icepool.d(plan.dice.sides) if plan.dice.count else icepool.Die([0])
    if plan.stumble:
        lost = plan.stumble.dice.count @ icepool.d(plan.stumble.dice.sides)
        lost = lost.explode(depth=12) if plan.stumble.dice.explodes else lost
        roll -= (icepool.d20 <= plan.stumble.avoided_on).if_else(0, lost)
    die = roll.map(lambda net: max(plan.minimum, net + plan.bonus))
    return {distance: die.probability(distance) for distance in die.outcomes()}


@given(strategies.sheets(), kinds, strategies.presets | st.just(EXPLODING))
def test_icepool_agrees(sheet, kind, rule):
    plan = possible_plan(sheet, kind, rule)
    assert odds_of(plan, Decimal(10)).distances == by_icepool(plan)


def test_a_rounded_chance_is_never_a_false_certainty():
    chances = [Fraction(1, 999), Fraction(998, 999), Fraction(1, 8), Fraction(7, 8), Fraction(1)]
    assert [percent(chance) for chance in chances] == ["<1%", ">99%", "12%", "88%", "100%"]
