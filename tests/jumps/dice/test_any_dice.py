"""The notation, its exact chances, and throwing it."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

import icepool
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from campaign.core.dice.notation import COMPARISONS, Notation, Pool
from campaign.core.dice.reading import parse_line, parse_notation
from jumps.dice.chances import can_be_counted, chance_of, chances_of
from jumps.dice.throwing import throw, throw_each
from jumps.proof.faces import seeded_faces
from tests.forging import SECOND


def showing(faces):
    remaining = iter(faces)
    return lambda sides, use: next(remaining)


@st.composite
def notations(draw, most_dice, most_sides):
    pools, scale = [], st.sampled_from([1, 1, 1, 2, 3, 10])
    for count in draw(st.lists(st.integers(1, most_dice), min_size=1, max_size=3)):
        keep, sides = draw(st.integers(1, count)), draw(st.integers(1, most_sides))
        is_low, sign = draw(st.booleans()) and keep < count, draw(st.sampled_from([1, 1, -1]))
        pools.append(Pool(count, sides, keep, is_low, sign, draw(scale), draw(scale)))
    dice = Notation(tuple(pools), draw(st.integers(-5, 5)), draw(scale), divisor=draw(scale))
    # A total that can come up, so that the chance is seldom 0 or 1.
    target = throw(dice, seeded_faces("", draw(st.text("ab", max_size=4)))).total
    return replace(dice, comparison=draw(st.sampled_from([*COMPARISONS])), target=target)


@pytest.mark.parametrize(
    ("dice", "chance"),
    [
        ("4d6kh3>=15", "25/108"),
        ("2d20kl1+2>=12", "121/400"),
        ("2d6<=7", "7/12"),
        ("1d8+1d6-1>=10", "5/24"),
        ("3d6x10>=100", "5/8"),
        ("d%<=25", "1/4"),
        ("4d6dl1>=15", "25/108"),
        ("d20+3 vs 15", "9/20"),
        ("d20+3 DC 15", "9/20"),
        ("1d6*10+1d6>=55", "2/9"),
        ("d66>=55", "2/9"),
        ("2d6/2>=4", "5/12"),
        ("d20>20", "0"),
        ("d20<21", "1"),
    ],
)
def test_the_table_of_chances(dice, chance):
    assert chance_of(parse_notation(dice)) == Fraction(chance)


@given(notations(most_dice=4, most_sides=4))
@settings(max_examples=80)
def test_every_sequence_of_faces_gives_the_stated_chance(dice):
    sides = [pool.sides for pool in dice.pools for _ in range(pool.count)]
    assume(prod(sides) <= 1500)
    sequences = list(product(*(range(1, each + 1) for each in sides)))
    successes = sum(throw(dice, showing(faces)).success for faces in sequences)
    assert chance_of(dice) == Fraction(successes, len(sequences))


@given(notations(most_dice=8, most_sides=20))
@settings(max_examples=60)
def test_icepool_agrees(dice):
    assume(can_be_counted([dice]))
    total = icepool.Die([dice.bonus])
    for pool in dice.pools:
        keeping = (
            icepool.d(pool.sides).lowest if pool.keeps_lowest else icepool.d(pool.sides).highest
        )
        total += keeping(pool.count, pool.keep) * pool.multiplier // pool.divisor * pool.sign
    total = total * dice.multiplier // dice.divisor
    assert chance_of(dice) == total.probability(dice.comparison, dice.target)


@given(notations(most_dice=33, most_sides=100))
def test_the_recorded_spelling_reads_back_as_the_same_roll(dice):
    read = parse_notation(str(dice))
    assert throw(read, seeded_faces("", "")) == throw(dice, seeded_faces("", ""))
    assert parse_notation(str(read)) == read


@given(notations(most_dice=4, most_sides=20))
@example(parse_notation("0-(d6*2)"))
@settings(max_examples=200)
def test_the_second_verifier_reads_every_formula_alike(dice):
    thrown = throw(dice, seeded_faces("a", "b"))
    second = SECOND["replay_formula"](str(dice), SECOND["fair_dice"]("a", "b"))
    assert (second["total"], second["outcome"]) == (thrown.total, thrown.outcome)


def test_kept_dice_are_marked_and_a_plus_always_helps():
    thrown = throw(parse_notation("4d6kh3-2d4kl1+1x2"), showing([3, 6, 3, 5, 4, 2]))
    assert [die.kept for die in thrown.dice] == [True, True, False, True, False, True]
    assert (thrown.total, thrown.success) == (26, None)
    helped = [str(parse_notation(dice).helped_by(2)) for dice in ("d20>=9", "d20<=9", "d8")]
    assert helped == ["1d20+2>=9", "1d20<=11", "1d8+2"]


def test_chances_stop_at_their_limits():
    assert chance_of(parse_notation("6d100>=600")) == Fraction(1, 100**6)
    assert chance_of(parse_notation("6d100+d1>=600")) is None
    assert chance_of(parse_notation("d50*50+d50>2549")) == Fraction(1, 2500)
    assert chance_of(parse_notation("d51*50+d50>2549")) is None
    assert chances_of(parse_line("3x 3d100>299"))[:1] == [Fraction(1, 100**3)]
    assert chances_of(parse_line("4d100>1, 3d100>2, d4>2")) == [None, None, Fraction(1, 2)]


def test_every_sequence_of_faces_gives_each_roll_on_a_line_its_own_chance():
    line = parse_line("2x d4>=4, d2, 2d3kl1/2>0")
    sequences = list(product(*(range(1, sides + 1) for sides in (4, 4, 2, 3, 3))))
    thrown = [throw_each(line, showing(faces)) for faces in sequences]
    counted = [
        Fraction(sum(bool(each.success) for each in one), 288) for one in zip(*thrown, strict=True)
    ]
    assert [chance or 0 for chance in chances_of(line)] == counted
    assert chances_of(parse_line("6x d20>=15")) == [Fraction(3, 10)] * 6


@pytest.mark.parametrize(
    ("dice", "faces", "natural"),
    [
        ("d20+5", [20], 20),
        ("d20+d4", [1, 4], 1),
        ("d20 adv", [1, 20], 20),
        ("d20 adv", [1, 7], None),
        ("2d20", [20, 3], None),
        ("d100", [20], None),
    ],
)
def test_a_natural_is_the_one_d20_that_counts(dice, faces, natural):
    assert throw(parse_notation(dice), showing(faces)).natural == natural
