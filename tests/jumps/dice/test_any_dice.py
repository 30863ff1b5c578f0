"""The notation, its exact chances, and throwing it."""

from fractions import Fraction
from itertools import product
from math import prod

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from campaign.core.dice.notation import COMPARISONS, Notation, Pool
from campaign.core.dice.reading import parse_notation, parse_roll
from campaign.core.errors import Refused
from jumps.dice.chances import chance_of
from jumps.dice.throwing import throw
from jumps.proof.faces import seeded_faces


def showing(faces):
    remaining = iter(faces)
    return lambda sides, use: next(remaining)


@st.composite
def notations(draw, most_dice, most_sides):
    pools = []
    for count in draw(st.lists(st.integers(1, most_dice), min_size=1, max_size=3)):
        keep, sides = draw(st.integers(1, count)), draw(st.integers(1, most_sides))
        is_low, sign = draw(st.booleans()) and keep < count, draw(st.sampled_from([1, 1, -1]))
        pools.append(Pool(count, sides, keep, is_low, sign))
    dice = Notation(tuple(pools), draw(st.integers(-5, 5)), draw(st.sampled_from([1, 1, 3, 10])))
    # A total that can come up, so that the chance is seldom 0 or 1.
    target = throw(dice, seeded_faces("", draw(st.text("ab", max_size=4)))).total
    return Notation(
        dice.pools, dice.bonus, dice.multiplier, draw(st.sampled_from([*COMPARISONS])), target
    )


@pytest.mark.parametrize(
    ("dice", "chance"),
    [
        ("4d6kh3>=15", "25/108"),
        ("2d20kl1+2>=12", "121/400"),
        ("2d6<=7", "7/12"),
        ("1d8+1d6-1>=10", "5/24"),
        ("3d6x10>=100", "5/8"),
        ("d%<=25", "1/4"),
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
    total = icepool.Die([dice.bonus])
    for pool in dice.pools:
        keeping = (
            icepool.d(pool.sides).lowest if pool.keeps_lowest else icepool.d(pool.sides).highest
        )
        total += keeping(pool.count, pool.keep) * pool.sign
    assert chance_of(dice) == (total * dice.multiplier).probability(dice.comparison, dice.target)


@given(notations(most_dice=33, most_sides=100))
def test_the_recorded_spelling_reads_back_as_itself(dice):
    assert parse_notation(str(dice)) == dice


PIECES = [*"dD%+-*x<>= 0126≥−²٣\n\0", "kh", "kl", "in", "d6", "100", "listen", "9" * 12]


@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=10).map("".join)))
@settings(max_examples=1500)
def test_any_text_is_parsed_or_refused_clearly(text):
    try:
        dice, _ = parse_roll(text)
    except Refused as refusal:
        message = str(refusal)
    else:
        assert len(throw(dice, seeded_faces("", "")).dice) <= 100
        return
    assert "For example: " in message or "control character" in message


@pytest.mark.parametrize(
    ("typed", "dice", "label"),
    [
        ("D20", "1d20", ""),
        (" 4 D 6 KH 3 > = 15 ", "4d6kh3>=15", ""),
        ("3d6*10", "3d6x10", ""),
        ("3d6 × 10 gold", "3d6x10", "gold"),
        ("2d% − 1 ≤ 25", "2d100-1<=25", ""),
        ("1d6<=2 listen at the Door", "1d6<=2", "listen at the Door"),
        ("1d6 2 goblins", "1d6", "2 goblins"),
        ("1d6+1 damage", "1d6+1", "damage"),
        ("2d6 xp", "2d6", "xp"),
        ("4d6 khan's strength", "4d6", "khan's strength"),
        ("10-d4+1>-2", "0-1d4+11>-2", ""),
        ("/roll 2-in-6 surprise", "1d6<=2", "surprise"),
        ("100d100x1000", "100d100x1000", ""),
        ("d6 __import__('os')", "1d6", "__import__('os')"),
    ],
)
def test_dice_as_people_type_them(typed, dice, label):
    notation, found = parse_roll(typed)
    assert (str(notation), found) == (dice, label)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("2d", "After “2d”: the number of sides is missing"),
        ("2d6+", "After “2d6+”: dice or a number should come"),
        ("2d6 + listen", "At “listen”: dice or a number should come"),
        ("2d6>=", "After “2d6>=”: the target is missing"),
        ("2d6 x", "the multiplier is missing"),
        ("4d6kh5", "At “5”: the number to keep must be from 1 to 4"),
        ("1d101", "At “101”: the number of sides must be from 1 to 100"),
        ("0d6", "the number of dice must be from 1 to 100"),
        ("60d6+41d6", "At “41d6”: one roll can have at most 100 dice"),
        ("d6x1001", "the multiplier must be from 1 to 1,000"),
        ("3d6x10+5", "At “+5”: write the sum, then"),
        ("d20=5", "a target takes >=, <=, > or <"),
        ("1d6+1.5", "At “.5”: that is not dice"),
        ("1d8 1d6", "join these dice to the others"),
        ("1 0d6", "there are no dice"),
        ("2d6 plus 1", "write plus as +"),
        ("d6 " + "y" * 101, "a label can have at most 100"),
        ("d6+" * 400, "at most 1,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_dice_are_refused_at_their_place(typed, message):
    with pytest.raises(Refused) as refusal:
        parse_roll(typed)
    assert message in str(refusal.value)


def test_kept_dice_are_marked_and_a_plus_always_helps():
    thrown = throw(parse_notation("4d6kh3-2d4kl1+1x2"), showing([3, 6, 3, 5, 4, 2]))
    assert [die.kept for die in thrown.dice] == [True, True, False, True, False, True]
    assert (thrown.total, thrown.success) == (26, None)
    helped = [str(parse_notation(dice).helped_by(2)) for dice in ("d20>=9", "d20<=9", "d8")]
    assert helped == ["1d20+2>=9", "1d20<=11", "1d8+2"]


def test_chances_stop_at_a_thousand_sides_in_all():
    assert chance_of(parse_notation("6d100>=600")) == Fraction(1, 100**6)
    assert chance_of(parse_notation("6d100+d1>=600")) is None
