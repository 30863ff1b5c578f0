from collections import Counter
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.core.errors import Refused
from campaign.sheets.jump_dice import parse_dice
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import Sheet, SheetItem
from campaign.treasure.coins import coins
from jumps.jump.assessment import assess
from jumps.jump.falling import Stakes, as_recorded, chance_of_zero_hp
from jumps.jump.what_to_drop import suggest
from jumps.obstacles.kinds import USUAL_KIND as JUMP
from jumps.rules.odds import odds_of
from jumps.rules.plan import Terms, make_plan
from jumps.rules.resolving import with_typed_faces
from jumps.rules.rulefile import preset

RULE = preset("strength")


def laden(name, pounds, **fields):
    return Jumper.of(Sheet(name, items=(SheetItem("Pack", Decimal(pounds)),), **fields))


@pytest.mark.parametrize(
    ("depth", "own", "fall"),
    [
        (None, "", ""),
        ("9.9", "", ""),
        ("10", "", "1d6"),
        ("39", "", "3d6"),
        ("200", "", "20d6"),
        ("5000", "", "20d6"),
        ("30", "1d4", "1d4"),
        (None, "0", "0"),
    ],
)
def test_a_fall_does_a_die_for_each_full_ten_feet(depth, own, fall):
    assert JUMP.fixed_fall(depth and Decimal(depth), own) == fall


@pytest.mark.parametrize(
    ("typed", "recorded"), [("2D6 + 1", "2d6+1"), ("d8+d4", "1d8+1d4"), ("007", "7"), ("", "")]
)
def test_own_dice_have_one_spelling(typed, recorded):
    assert as_recorded(typed) == recorded


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2d6>=7", "no target"),
        ("100d8", "600 sides"),
        ("+".join(["d6"] * 33), "over 100"),
        ("2d6 spikes", "such as 3d6"),
    ],
)
def test_dice_that_are_no_damage_are_refused(typed, cause):
    with pytest.raises(Refused, match=cause):
        as_recorded(typed)


def test_borin_is_brought_down_three_times_in_sixteen():
    borin = Sheet("Borin", hp=12, running_dice=parse_dice("1d2+9"))
    plan, gap = make_plan(Jumper.of(borin), RULE, Terms("running", ledge=False)), Decimal(11)
    odds = odds_of(plan, gap)
    assert odds.fell == Fraction(1, 2)
    assert chance_of_zero_hp(borin, plan, gap, odds, Stakes("3d6")) == Fraction(3, 16)
    assert chance_of_zero_hp(borin, plan, gap, odds, Stakes("3d6", is_roped=True)) == 0
    assert chance_of_zero_hp(Sheet("Ann"), plan, gap, odds, Stakes("3d6")) is None


def test_ann_carries_a_halfling_at_115_pounds():
    ann = laden("Ann", 35, strength=12).with_passenger(laden("Pip", 20, ancestry="Halfling"))
    assert (ann.load, make_plan(ann, RULE, Terms("running")).formula) == (115, "2d4+5")


class NeedsAFace(Exception):
    pass


def every_ending(resolving, faces=(), chance=Fraction(1)):
    remaining = iter(faces)

    def next_face(sides, purpose):
        if (face := next(remaining, None)) is None:
            raise NeedsAFace(sides)
        return face

    try:
        yield resolving(next_face), chance
    except NeedsAFace as need:
        (sides,) = need.args
        for face in range(1, sides + 1):
            yield from every_ending(resolving, (*faces, face), chance / sides)


@settings(max_examples=40)
@given(
    rule=st.sampled_from(["strength", "dsg", "wsg"]).map(preset),
    data=st.data(),
    fall=st.sampled_from(["", "0", "3", "1d6", "2d3-3", "2d3kh1x2", "1d4-1d2"]),
    hit_points=st.tuples(st.integers(-1, 5), st.integers(1, 5)),
    is_roped=st.sampled_from([False, False, True]),
    has_passenger=st.booleans(),
    short_by=st.integers(0, 3),
)
def test_the_stated_risk_is_that_of_every_sequence_of_faces(
    rule, data, fall, hit_points, is_roped, has_passenger, short_by
):
    kind = data.draw(st.sampled_from(rule.kinds))
    own = {f"{kind}_dice": parse_dice("1d4+4")}
    sheets = [Sheet("Ann", hp=hit_points[0], **own), Sheet("Pip", max_hp=hit_points[1])]
    plan = make_plan(Jumper.of(sheets[0]), rule, Terms(kind))
    gap = plan.longest - short_by
    stakes, downed = Stakes("" if kind == "high" else fall, is_roped, has_passenger), Counter()
    for landed, chance in every_ending(partial(JUMP.resolve, plan, gap, stakes)):
        for who, damage in enumerate(landed.hurt):
            downed[who] += chance * (damage > 0 and damage >= hit_points[who])
    for who, sheet in enumerate(sheets[: 1 + has_passenger]):
        assert chance_of_zero_hp(sheet, plan, gap, odds_of(plan, gap), stakes) == downed[who]


def test_damage_is_typed_whole_or_left_to_the_server():
    plan = make_plan(laden("Ann", 0, strength=12), RULE, Terms("running"))
    resolving = partial(JUMP.resolve, plan, Decimal(40), Stakes("2d6", has_passenger=True))

    def hurt(*faces):
        return with_typed_faces(resolving, (1, 1, *faces), "jump", lambda *_: 6).hurt

    assert [hurt(), hurt(1, 2), hurt(1, 2, 3, 4)] == [(12, 12), (3, 12), (3, 7)]
    with pytest.raises(Refused, match="add a d6 for the fall"):
        hurt(1)


def test_advice_has_no_near_twins():
    pack = SheetItem(
        "Pack", Decimal(5), contents=(SheetItem("Idol", Decimal(30), kind="treasure"),), ref="a"
    )
    armor = SheetItem("Plate", Decimal("64.5"), armor="plate", worn=True, ref="b")
    gear = (pack, armor, replace(coins("gp", 300), ref="c"))
    jumper = Jumper.of(Sheet("Ann", strength=12, items=gear))
    now = assess(jumper, RULE, Terms("running"), Decimal(12))
    found = suggest(jumper, now.odds_for, JUMP.load_limits(jumper, RULE))
    assert [each.drops for each in found] == [{"b": 1}, {"b": 0}, {"c": 295}, {"a": 1}]
