from decimal import Decimal

import pytest

from campaign.core.amounts import parse_feet, parse_weight
from campaign.core.errors import Refused
from campaign.sheets.sheet import parse_strength
from tests.factories import SheetFactory


@pytest.mark.parametrize(
    ("typed", "pounds"),
    [
        ("35 kg", "77.16"),
        ("1,5", "1.5"),
        ("1/2", "0.5"),
        ("2 lbs", "2"),
        ("400 cn", "40"),
        ("1½", "1.5"),
        ("1,234.5", "1234.5"),
        (" .25 LB. ", "0.25"),
    ],
)
def test_weights_as_people_type_them(typed, pounds):
    assert parse_weight(typed) == Decimal(pounds)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1,250", "could mean 1.25 or 1250"),
        ("heavy", "not a weight"),
        ("1/0", "not a number"),
        ("NaN", "not a weight"),
        ("9" * 50, "too long"),
    ],
)
def test_an_unclear_weight_is_refused_with_the_cause(typed, message):
    with pytest.raises(Refused, match=message):
        parse_weight(typed)


@pytest.mark.parametrize(
    ("typed", "feet"), [("10'", "10"), ("7'6\"", "7.5"), ("3 m", "9.84"), ("2 yd", "6")]
)
def test_distances_as_people_type_them(typed, feet):
    assert parse_feet(typed) == Decimal(feet)


def test_percentile_strength():
    assert [parse_strength(text) for text in ("17", "18/76", "18(00)")] == [
        (17, None),
        (18, 76),
        (18, 100),
    ]
    with pytest.raises(Refused, match="Only Strength 18"):
        parse_strength("17/50")


@pytest.mark.parametrize(
    ("class_", "level", "save"),
    [
        ("Fighter", 4, 11),
        ("Magic User", 20, 5),
        ("fighter/thief", 1, 14),
        ("Paladin", 30, 2),
        ("Bard", 2, 14),
        ("", 0, 18),
    ],
)
def test_the_save_follows_from_class_and_level(class_, level, save):
    assert SheetFactory(character_class=class_, level=level).saving_throw == save
