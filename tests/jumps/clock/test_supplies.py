from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.gear.catalog import usual_name
from campaign.sheets.load import Carrying, Jumper
from campaign.sheets.sheet import Sheet
from jumps.clock.supplies import Quicker, Stack, food_for, meals, quicker, supply_named
from tests.factories import item, plate

NAMES = {
    "torch": "Torch|TORCHES|Torches (6)|Bundle of torches|Pitch torch|Torches x3",
    "candle": "Candle|Tallow candles|Candle, wax",
    "lantern": "Lantern|Lantern, hooded|Brass lantern|Oil lamp|Lantern (empty)",
    "oil": "Flask of oil|Oil (1 flask)|Lamp oil|Oil, lamp|flasks of oil|Lantern oil|"
    "Oil for lantern",
    "food": "Iron rations|Rations (iron, 7 days)|Rations, standard|3 days of rations|Food|"
    "Iron rations, 1 day|Rations 7 days|Rations - iron|Provisions (days)|Hardtack",
    None: "Lantern of revealing|Oil of slipperiness|Olive oil|Ration bag|Candlestick|Burnt torch|"
    "Flask of oil (empty)|Scroll of purify food|Dog food|Decorations|Torch holder|"
    "Everburning torch|Magic lamp",
}


@pytest.mark.parametrize("supply", NAMES)
def test_supplies_are_known_as_people_name_them(supply):
    names = NAMES[supply].split("|")
    assert {name: supply_named(name) for name in names} == dict.fromkeys(names, supply)


@pytest.mark.parametrize(
    ("names", "is_in_doubt"),
    [
        ("Torches (6)|Torches x3|Bundle of 12 torches|Rations, 1 week|3 days of rations", True),
        ("Torch|Oil (1 flask)|Iron rations, 1 day|Torch (30 ft, 6 turns)|Lantern (2)", False),
    ],
)
def test_a_name_that_sounds_like_several_of_what_has_one_use(names, is_in_doubt):
    for name in names.split("|"):
        stack = Stack("ann", "ref", name, supply_named(name), left=1)
        assert (stack.is_in_doubt, stack._replace(uses=7).is_in_doubt) == (is_in_doubt, False), name


def test_an_oil_lamp_is_not_lamp_oil():
    assert [usual_name(name) for name in ("oil lamp", "lamp oil")] == ["Lantern", "Flask of oil"]


def food(holder, name, left, uses=7):
    return Stack(holder, f"{holder} {name} {left}", name, "food", left, uses)


def test_their_own_first_then_an_animals_standard_before_iron_and_an_opened_one_first():
    stacks = [
        carried := food("mule", "Iron rations", 7),
        fresh := food("mule", "Standard rations", 1),
        whole := food("ann", "Iron rations", 7),
        opened := food("ann", "Iron rations", 2),
        standard := food("ann", "Standard rations", 7),
    ]
    order = [*[standard] * 7, *[opened] * 2, *[whole] * 7, fresh, *[carried] * 7]
    for days in range(1, 27):
        eaten, hungry = meals(["ann"], {"mule"}, stacks, days)
        assert (eaten["ann"], hungry["ann"]) == (Counter(order[:days]), max(days - 24, 0))


def test_an_animals_food_is_shared_a_day_at_a_time_and_a_companions_is_not():
    stacks = [food("mule", "Rations", 4), food("rich", "Rations", 70), food("pet", "Rations", 7)]
    assert meals(["ann", "pip", "rich"], {"mule"}, stacks, 5).hungry == {"ann": 3, "pip": 3}


@given(own=st.lists(st.integers(0, 20), min_size=1, max_size=5), carried=st.integers(0, 30))
def test_the_days_of_food_are_those_on_which_nobody_goes_hungry(own, carried):
    eaters = [str(number) for number in range(len(own))]
    stacks = [food(who, "Rations", left) for who, left in zip(eaters, own, strict=True)]
    stacks.append(food("mule", "Rations", carried))
    days, if_shared = food_for(eaters, {"mule"}, stacks)
    assert not meals(eaters, {"mule"}, stacks, days).hungry
    assert meals(eaters, {"mule"}, stacks, days + 1).hungry
    assert if_shared == (sum(own) + carried) // len(own)


def carrying(pounds, *items, game="sw", **fields):
    sheet = Sheet("X", strength=7, items=(item("Sack", pounds), *items), **fields)
    return Jumper.of(sheet, Carrying(game))


@pytest.mark.parametrize(
    ("party", "faster"),
    [
        ({"a": carrying(95), "b": carrying(10)}, (12, {"a": 20})),
        ({"a": carrying(160), "b": carrying(301)}, (3, {"b": 1})),
        ({"a": carrying(110), "b": carrying(101), "c": carrying(90)}, (9, {"a": 10, "b": 1})),
        ({"a": carrying(110), "b": carrying(0, move=Decimal(7))}, (7, {"a": 10})),
        ({"a": carrying(110), "b": carrying(0, move=Decimal(6))}, None),
        ({"a": carrying(0, plate(), game="adnd")}, None),
        ({"a": carrying(75)}, None),
        ({}, None),
    ],
)
def test_what_the_slowest_would_have_to_drop(party, faster):
    moves = {who: jumper.move for who, jumper in party.items()}
    assert quicker(moves, party) == (faster and Quicker(*faster))
