"""The worked figures for load, pack animals, worth and dividing."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.core.amounts import parse_gold
from campaign.core.errors import Refused
from campaign.gear import catalog
from campaign.gear.catalog_data import ANIMALS
from campaign.sheets.load import Carrying, Jumper
from campaign.sheets.rule_tables import current_tables
from campaign.sheets.sheet import Sheet, healed, walk
from campaign.treasure import dividing
from campaign.treasure.coins import coins, gather, worth
from jumps.jump.assessment import assess
from jumps.rules.plan import Terms, room_to_jump
from jumps.rules.rulefile import PRESETS, preset
from tests import strategies
from tests.factories import SheetFactory, item, plate

OSE = Carrying("ose")


def ann(pounds, carrying=None, **fields):
    return Jumper.of(SheetFactory(items=(item("Gear", pounds),), **fields), carrying)


def animal(name, pounds, carrying=None, **fields):
    sheet = replace(ANIMALS[name], items=(item("Gear", pounds),), **fields)
    return Jumper.of(sheet, carrying, role="animal")


def running(jumper):
    return assess(jumper, preset("strength"), Terms("running"), Decimal(10))


@pytest.mark.parametrize(
    ("pounds", "move"),
    [(40, 12), (40.1, 9), (60, 9), (60.1, 6), (80, 6), (80.1, 3), (160, 3), (160.1, 0)],
)
def test_ose_bands_ignore_strength(pounds, move):
    assert {ann(pounds, OSE, strength=score).move for score in (3, 18)} == {move}


def test_ose_ignores_armor_and_leaves_a_rules_own_bands_alone():
    armored = Jumper.of(SheetFactory(items=(replace(plate(), weight=Decimal(40)),)), OSE)
    assert (armored.move, running(ann(70, OSE)).plan.formula) == (12, "2d4+7")


def test_flat_gear_is_8_lb_under_ose_and_10_otherwise():
    assert [ann(100, Carrying(scheme, True)).load for scheme in ("ose", "sw")] == [8, 10]


@pytest.mark.parametrize(
    ("ancestry", "character_class", "cleared"),
    [
        ("", "Dwarf", "5/8"),
        ("", "gnome", "5/8"),
        ("", "Halfling 3", "13/16"),
        ("", "Elf", "15/16"),
        ("Human", "Dwarf", "15/16"),
    ],
)
def test_a_race_as_class_is_the_ancestry_if_none_is_given(ancestry, character_class, cleared):
    jumper = ann(40, ancestry=ancestry, character_class=character_class)
    assert str(running(jumper).odds.cleared) == cleared


@pytest.mark.parametrize(
    ("fields", "pounds"),
    [
        ({"ancestry": "Dwarven"}, 150),
        ({"character_class": "Elf"}, 120),
        ({"ancestry": "hobbit"}, 60),
        ({"ancestry": "Gnome", "size": "small"}, 80),
        ({"size": "small"}, 60),
        ({"size": "tiny"}, 15),
        ({"size": "large"}, 600),
        ({"size": "huge"}, 2400),
        ({"ancestry": "Half-elf"}, 175),
        ({"ancestry": "Dwarf", "body_weight": Decimal(99)}, 99),
    ],
)
def test_a_blank_body_weight_comes_from_ancestry_or_size(fields, pounds):
    assert Sheet("Ann", **fields).body_weight_under(current_tables()) == pounds


@pytest.mark.parametrize(
    ("hp", "by", "most", "after"),
    [(5, -7, 12, -2), (5, 20, 12, 12), (5, 20, None, 25), (15, 1, 12, 15), (15, -1, 12, 14)],
)
def test_healing_stops_at_the_maximum(hp, by, most, after):
    assert healed(hp, by, most) == after


@pytest.mark.parametrize(
    ("name", "move", "limit"),
    [
        ("Mule", 12, 200),
        ("Camel", 15, 300),
        ("Draft horse", 9, 450),
        ("Riding horse", 24, 300),
        ("War horse", 12, 400),
    ],
)
def test_an_animal_has_its_own_limits_under_any_settings(name, move, limit):
    for carrying in (Carrying(), Carrying("adnd", True), OSE):
        loads = (limit, limit + 0.1, 2 * limit, 2 * limit + 0.1)
        moves = [animal(name, load, carrying, size="large").move for load in loads]
        assert moves == [move, move / 2, move / 2, 0]


def test_an_animal_jumps_only_with_its_own_dice_and_a_stash_never():
    assert "gives it dice" in running(animal("Mule", 0)).reason
    dice = preset("strength").rows[0].running
    assert running(animal("Mule", 0, running_dice=dice)).plan.formula == "2d4+5"
    stash = replace(ann(5000, Carrying("sw", True), running_dice=dice), role="stash")
    assert (stash.load, stash.move, running(stash).plan) == (5000, 0, None)


def test_containers_have_their_capacities():
    names = ("Backpack", "Large sack", "Small sack", "Pouch")
    assert [catalog.look_up(name).capacity for name in names] == [40, 60, 20, 5]


def test_worth_counts_coins_and_values_wherever_they_are():
    piles = [coins("pp", 1), coins("ep", 2), coins("sp", 10), coins("cp", 100), coins("gems", 9)]
    rubies = replace(coins("gems", 3), value=Decimal(500))
    assert [worth([pile]) for pile in piles] == [5, 1, 1, 1, 0]
    assert worth([item("Chest", 25, rubies, *piles, value=Decimal(2))]) == 1510


@pytest.mark.parametrize(
    ("text", "gold"),
    [
        ("1,500", "1500"),
        ("1.125", "1.125"),
        ("5 SP", "0.5"),
        ("2pp", "10"),
        ("5 silver", "0.5"),
        ("2 gold pieces and 3 coppers", "2.03"),
        ("Free", "0"),
    ],
)
def test_a_value_can_be_in_any_coin(text, gold):
    assert parse_gold(text) == Decimal(gold)


def takers(*pairs):
    return [dividing.Taker(j, dividing.parse_shares(shares), j.room) for j, shares in pairs]


def test_shares_round_down_and_the_rest_stays():
    lots = dividing.lots_in([coins("gp", 3000), item("Chest", 25, coins("gp", 1001))])
    party = takers((ann(0), 1), (ann(0), "1"), (ann(0), "½"))
    dividing.by_shares(lots, party)
    assert [taker.goods["gp"] for taker in party] == [1600, 1600, 800]
    assert [(lot.ref, lot.quantity) for lot in dividing.left_over(lots, party)] == [("gp", 1)]


@pytest.mark.parametrize(
    ("diamond", "shares", "worths"),
    [(5000, ("½", 1, 1), [500, 5000, 1000]), (1000, (1, 1, 1), [1000, 1000, 500])],
)
def test_the_dearest_gem_goes_to_a_full_share_and_the_rest_even_it_out(diamond, shares, worths):
    gems = [
        replace(coins("gems", count), value=Decimal(value), ref=str(count))
        for count, value in ((3, 500), (1, diamond))
    ]
    dividing.haul(dividing.lots_in(gems), party := takers(*((ann(0), s) for s in shares)))
    assert [taker.worth for taker in party] == worths


def test_a_third_of_a_share_is_exact():
    assert [dividing.parse_shares(text) for text in ("1/3", "1⅓", "0.333")] == [
        Fraction(1, 3),
        Fraction(4, 3),
        Fraction(333, 1000),
    ]


def test_ann_can_take_100_coins_the_most_valuable_first():
    (taker,) = takers((ann(70), 1))
    dividing.haul(dividing.lots_in([coins("cp", 99), coins("gp", 80), coins("pp", 30)]), [taker])
    assert taker.goods == {"pp": 30, "gp": 70}
    assert room_to_jump(ann(70), preset("strength")) == 5


def test_room_runs_to_the_end_of_the_last_band_with_the_same_move():
    in_plate = Jumper.of(
        SheetFactory(items=(replace(plate(), weight=Decimal(30)),)), Carrying("adnd")
    )
    assert (in_plate.move, in_plate.room, ann(400).room) == (6, 85, 0)


def test_those_with_no_share_carry_only_the_overflow():
    for count, carried in ((90, [90, 0]), (5000, [100, 2000])):
        party = takers((ann(70), 1), (animal("Mule", 0), 0))
        dividing.haul(dividing.lots_in([coins("gp", count)]), party)
        assert [taker.goods["gp"] for taker in party] == carried


def test_single_gems_go_to_different_people():
    gems = [replace(coins("gems", 1), name=name, ref=name) for name in ("Ruby", "Opal", "Jet")]
    dividing.haul(dividing.lots_in(gems), party := takers(*[(ann(0), 1)] * 3))
    assert [taker.goods.total() for taker in party] == [1, 1, 1]


@given(
    sheets=st.lists(strategies.sheets(), min_size=1, max_size=4),
    carrying=st.builds(Carrying, st.sampled_from(["sw", "adnd", "ose"]), st.booleans()),
    rule=st.sampled_from(list(PRESETS)).map(preset),
    gold=st.integers(1, 3000),
    shares=st.sampled_from([0, 1, Fraction(1, 2)]),
)
def test_keeping_everyones_jump_costs_nobody_a_foot(sheets, carrying, rule, gold, shares):
    rugs = item("Rug", 7, quantity=9, value=Decimal(5), ref="rugs")
    lots = dividing.lots_in([coins("gp", gold), coins("sp", 500), rugs])
    jumpers = [Jumper.of(sheet, carrying) for sheet in sheets]
    party = [
        dividing.Taker(j, Fraction(shares or n), room_to_jump(j, rule))
        for n, j in enumerate(jumpers)
    ]
    dividing.haul(lots, party)
    left = dividing.left_over(lots, party)
    assert all(lot.quantity > 0 for lot in left)
    assert worth(left) + sum(taker.worth for taker in party) == worth(lots)
    for taker in party:
        before, after = (
            assess(j, rule, Terms("running")).plan for j in (taker.jumper, taker.laden)
        )
        assert (after and after.full_formula) == (before and before.full_formula)
        assert not any(taker.room_for(lot) for lot in left)


class TestGathering:
    SHEET = Sheet(
        "Hoard",
        items=(
            item("Chest", 25, replace(coins("gp", 100), ref="packed"), ref="chest"),
            replace(coins("gp", 5), name="Old crowns", ref="named"),
            replace(coins("gp", 30), ref="loose"),
            replace(coins("gp", 999), stored=True, ref="stored"),
        ),
    )

    def gathered(self, **goods):
        return [(pile.ref, count) for pile, count in gather(self.SHEET, goods)]

    def test_loose_and_ordinary_coins_go_first(self):
        assert self.gathered(gp=132) == [("loose", 30), ("packed", 100), ("named", 2)]

    def test_nothing_is_counted_twice(self):
        refs = [pile.ref for pile in walk(self.SHEET.items)][:2]
        assert self.gathered(**dict(zip(refs, (1, 100), strict=True))) == [("chest", 1)]
        with pytest.raises(Refused, match="Hoard has only 35 gp left, so 36 cannot be taken"):
            self.gathered(chest=1, gp=36)
        with pytest.raises(Refused, match="Chest goes with all that it holds"):
            self.gathered(chest=1, packed=5)
