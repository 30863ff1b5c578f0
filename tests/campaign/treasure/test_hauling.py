"""Carrying a hoard out at a pace, and the experience that it brings."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.gear.catalog import is_magic
from campaign.gear.services import add_items
from campaign.party.experience import award_experience
from campaign.sheets.load import Carrying, Jumper
from campaign.sheets.services import update_character
from campaign.sheets.sheet import Sheet, SheetItem
from campaign.treasure import dividing
from campaign.treasure.coins import coins, worth
from campaign.treasure.divided import takings
from campaign.treasure.services import divide, transfer
from tests import strategies
from tests.cast import bot_for, fresh, purse
from tests.factories import item
from tests.forging import body_of, caught_at, forged, parsed
from tests.pages import open_page

CROWN = item("Crown", 5, kind="treasure", value=Decimal(500), ref="crown")


@pytest.fixture
def laden(cast):
    """Ann, with 70 lb and six torches, and an empty mule."""
    add_items(
        cast.player, character=cast.ann, items=[item("Gear", 64), item("Torch", 1, quantity=6)]
    )
    return cast.ann, cast.mule()


def texts(page, selector):
    return [" ".join(each.text.split()) for each in page.soup.select(selector)]


@pytest.mark.parametrize(
    ("pace", "carried"), [(12, (100, 2000)), (9, (350, 2000)), (6, (850, 4000)), (3, (2350, 4000))]
)
def test_what_ann_and_a_mule_carry_at_each_pace(cast, laden, pace, carried):
    (ann, mule), hoard = laden, cast.stash("Hoard", coins("gp", 10_000))
    body = {"shares": {ann.ref: 1, mule.ref: 0}, "how": "at_pace", "pace": pace}
    bot_for(cast.gm)(f"characters/{hoard.ref}/divide", body)
    assert (purse(ann)["gp"], purse(mule)["gp"]) == carried


@pytest.mark.parametrize("how", [{"how": "at_pace"}, {"pace": 6}, {"how": "at_pace", "pace": 0}])
def test_a_pace_goes_with_at_pace(cast, how):
    path = f"characters/{cast.stash('Hoard', coins('gp', 9)).ref}/divide"
    assert bot_for(cast.gm)(path, {"shares": {cast.ann.ref: 1}, **how}).status_code == 422


LOTS = st.lists(
    st.builds(
        SheetItem,
        name=st.just("Loot"),
        weight=st.sampled_from([Decimal(0), Decimal("0.1"), Decimal(7), Decimal(60)]),
        quantity=st.sampled_from([1, 3, 40]),
        kind=st.sampled_from(["treasure", "gear"]),
        value=st.sampled_from([None, Decimal(1), Decimal(900)]),
    ),
    max_size=4,
)


@given(
    sheets=st.lists(strategies.sheets(), min_size=1, max_size=4),
    carrying=st.builds(Carrying, st.sampled_from(["sw", "adnd", "ose"]), st.booleans()),
    pace=st.sampled_from(dividing.PACES).map(Decimal),
    things=LOTS,
    gold=st.integers(1, 9000),
    shares=st.lists(st.sampled_from([0, 1, Fraction(1, 2)]), min_size=5, max_size=5),
)
def test_a_haul_keeps_the_pace_and_leaves_nothing_that_fits(
    sheets, carrying, pace, things, gold, shares
):
    things = [replace(thing, ref=str(n)) for n, thing in enumerate(things)]
    lots = dividing.lots_in([coins("gp", gold), coins("cp", 700), *things])
    jumpers = [Jumper.of(s, carrying) for s in sheets] + [Jumper.of(Sheet("Mule"), role="animal")]
    party = [
        dividing.Taker(j, Fraction(s), j.room_at(pace))
        for j, s in zip(jumpers, shares, strict=False)
    ]
    dividing.haul(lots, party)
    left = dividing.left_over(lots, party)
    assert worth(left) + sum(taker.worth for taker in party) == worth(lots)
    assert all(lot.quantity > 0 for lot in left)
    for taker in party:
        got = [replace(lot, quantity=taker.goods[lot.ref]) for lot in lots]

        def move_with(*more, jumper=taker.jumper, got=got):
            return replace(jumper, burden=jumper.burden.plus([*got, *more])).move

        assert move_with() >= pace if taker.jumper.move >= pace else not taker.goods
        assert all(move_with(replace(lot, quantity=1)) < pace for lot in left)


@pytest.mark.parametrize("thing", [CROWN, replace(CROWN, weight=Decimal(55))])
def test_with_room_to_spare_coins_even_out_the_shares(thing):
    party = [dividing.Taker(Jumper.of(Sheet("A")), Fraction(n, 2), Decimal(200)) for n in (2, 2, 1)]
    dividing.haul(dividing.lots_in([coins("gp", 1500), thing]), party)
    assert [taker.worth for taker in party] == [800, 800, 400]


def test_a_hoard_opens_on_four_answers(cast, laden):
    hoard = cast.stash("Hoard", coins("gp", 10_000), shared=True)
    cast.obstacle(10)
    page = open_page(cast.player, hoard.get_absolute_url())
    assert texts(page, ".hauls a") == [
        "Move 12 2,100 gp 86% safe Light for 4,320 ft",
        "Move 9 2,350 gp 69% safe Light for 3,240 ft",
        "Move 6 4,850 gp 25% safe Light for 2,160 ft",
        "Move 3 6,350 gp 0% safe Light for 1,080 ft",
    ]
    page = open_page(cast.player, page.soup.select(".hauls a")[2]["href"]).press("Divide it")
    assert texts(page, "#divided li") == ["Ann worth 850 gp 850 gp", "Mule worth 4,000 gp 4,000 gp"]
    assert "Give experience" not in page.text


def test_the_answers_give_no_odds_at_a_hidden_gap(cast, laden):
    hoard = cast.stash("Hoard", coins("gp", 10_000), shared=True)
    cast.obstacle(10, hidden=True)
    assert "safe" not in open_page(cast.player, hoard.get_absolute_url()).text


def test_a_party_that_is_already_slow_starts_at_its_own_pace(cast):
    cast.add("Borin", item("Anvil", 200))
    page = open_page(cast.gm, cast.url("divide", cast.stash("Hoard", coins("gp", 4000))))
    assert page.form("Divide it").values["how"] == "3"
    assert "Nothing is left behind" in page.text
    assert texts(page, "#haul-12") == ["800 gp Someone is already at 3"]


def test_it_starts_at_a_faster_pace_only_if_that_takes_it_all_more_safely(cast, laden):
    cast.add("Borin", item("Anvil", 200))
    path = cast.url("divide", cast.stash("Hoard", coins("gp", 4000)))
    assert open_page(cast.gm, path).form("Divide it").values["how"] == "3"
    cast.obstacle(8)
    assert open_page(cast.gm, path).form("Divide it").values["how"] == "6"


def test_by_shares_the_coins_make_up_for_a_crown(cast):
    wat, hoard = cast.add("Wat"), cast.stash("Hoard", coins("gp", 900), CROWN)
    open_page(cast.gm, cast.url("divide", hoard) + "?how=shares").press("Divide it")
    assert [worth(each.inventory()) for each in (cast.ann, wat)] == [700, 700]


def test_magic_is_dealt_round_whoever_has_most_coins(cast):
    magic = [item(name, 1) for name in ("Sword +1", "Shield +1")]
    wat, hoard = cast.add("Wat"), cast.stash("Hoard", coins("gp", 900), CROWN, *magic)
    open_page(cast.gm, cast.url("divide", hoard) + "?how=shares").press("Divide it")
    assert [each.items.filter(name__endswith="+1").count() for each in (cast.ann, wat)] == [1, 1]


def test_a_sale_says_when_its_coins_slow_the_seller(cast):
    wat = cast.add("Wat", replace(CROWN, value=Decimal(1200)))
    page = open_page(cast.player, cast.url("sell", wat))
    page = page.press("Sell", pick=f"{wat.items.get().ref}:1")
    assert page.notices == ["Sold Crown for 1,200 gp. Wat now moves at 6."]


def test_magic_is_carried_out_before_gold(cast):
    hoard = cast.stash("Hoard", coins("gp", 9000), item("Sword +1", 5), item("Old boot", 1))
    open_page(cast.gm, cast.url("divide", hoard)).press("Divide it")
    assert {row.name for row in cast.ann.items.all()} == {"Gold pieces", "Sword +1"}


def test_a_crown_that_is_pooled_and_divided_again_is_listed_once(cast):
    pot, whole = cast.stash("Pot"), {cast.ann: Fraction(1)}
    divide(cast.gm, source=cast.stash("Hoard", CROWN), shares=whole, pace=Decimal(3))
    transfer(cast.gm, source=cast.ann, to=pot, goods={cast.ann.items.get().ref: 1})
    add_items(cast.gm, character=pot, items=[item("Sword +1", 5, value=Decimal(900))])
    divide(cast.gm, source=pot, shares=whole, pace=Decimal(3))
    found = takings(cast.gm)[1]
    assert [each.name for each in (*found.valuables, *found.magic)] == ["Crown", "Sword +1"]


def test_part_of_a_pile_can_be_taken(cast):
    hoard = cast.stash("Hoard", coins("gp", 400), coins("cp", 900))
    page = open_page(cast.gm, cast.url("divide", hoard))
    assert "There are only 400" in page.press("Show who gets what", **{"part-gp": "401"}).text
    page = page.press("Show who gets what", **{"part-gp": "150", "part-cp": "0"})
    assert "Not being divided: 250 gp, 900 cp." in page.text
    page.press("Divide it")
    assert purse(cast.ann) == {"gp": 150}


def test_a_share_fills_a_magic_bag_and_the_rest_is_carried(cast):
    bag = item("Bag", 10, item("Rope", 50), weightless_contents=True, capacity=Decimal(250))
    update_character(cast.gm, character=cast.ann, status="retired")
    pip, hoard = cast.add("Pip", bag), cast.stash("Hoard", coins("gp", 9000), shared=True)
    into = {f"into-{pip.ref}": pip.items.get(name="Bag").ref}
    page = open_page(cast.other, cast.url("divide", hoard)).press("Show who gets what", **into)
    assert "Pip 2,700 gp Into Bag: 2,000 gp worth 2,700 gp load 80 lb move 12" in page.text
    page.press("Divide it")
    assert (purse(pip), fresh(pip).jumper().load) == ({"gp": 700}, 80)
    shown = texts(open_page(cast.gm, cast.url("treasure")), "#divided li")
    assert shown == ["Pip worth 2,700 gp 2,000 gp, into Bag; 700 gp"]
    told = "olly divided Hoard. Pip got 2,000 gp, into Bag. Pip got 700 gp."
    assert told in open_page(cast.gm, cast.url("history")).text
    assert cast.verified().entries


@pytest.mark.parametrize(
    ("name", "is_it"),
    [
        ("Sword +1", True),
        ("Potion of healing", True),
        ("Ring of protection", True),
        ("Ring of gold", False),
        ("Ring of sapphires", False),
        ("Rope of climbing", True),
        ("Crown of the king", False),
        ("Necklace of pearls", False),
        ("Ivory scroll case", False),
        ("Jeweled sword", False),
    ],
)
def test_what_looks_magic(name, is_it):
    assert is_magic(SheetItem(name)) == is_it


def test_experience_offers_what_was_divided_but_nothing_magic_and_nothing_twice(cast):
    wand = item("Wand of cold", 1, value=Decimal(2000))
    hoard, pool = (
        cast.stash("Hoard", coins("gp", 300), CROWN, wand),
        cast.stash("Pool", coins("gp", 40)),
    )
    divide(cast.gm, source=hoard, shares={cast.ann: 1}, pace=Decimal(3))
    transfer(cast.player, source=cast.ann, to=pool, goods={"gp": 200})
    divide(cast.gm, source=pool, shares={cast.ann: 1})
    page = open_page(cast.gm, cast.url("experience"))
    assert page.form("Give experience").values["amount"] == "840"
    assert "800 gp from Hoard; 40 gp from Pool. That includes Crown (500 gp)." in page.text
    assert "those who had a share before: 200 gp" in page.text
    assert "Not counted, since it looks magic: Wand of cold (2,000 gp)." in page.text
    page.press("Give experience", amount="840gp + 1,000 + 3 x 20 − 30 XP")
    assert (fresh(cast.ann).xp, takings(cast.gm)[1].points) == (1870, 0)


def test_what_the_mule_brought_home_is_not_offered_again_after_its_award(cast):
    hoard, pool, mule = cast.stash("Hoard", coins("gp", 2000)), cast.stash("Pool"), cast.mule()
    divide(cast.gm, source=hoard, shares={cast.ann: 1, mule: 0}, pace=Decimal(12))
    for _ in range(2):
        award_experience(cast.gm, characters=[cast.ann], each=10)
    transfer(cast.gm, source=mule, to=pool, goods={"gp": 1200})
    divide(cast.gm, source=pool, shares={cast.ann: 1})
    page = open_page(cast.gm, cast.url("experience"))
    assert page.form("Give experience").values["amount"] == ""
    assert "Before the last award, 2,000 gp was divided." in page.text


def test_treasure_that_is_divided_under_an_open_page_is_not_passed_over(cast):
    page = open_page(cast.gm, cast.url("experience"))
    divide(cast.gm, source=cast.stash("Hoard", coins("gp", 300)), shares={cast.ann: 1})
    page = page.press("Give experience", amount="30")
    assert ("300 gp from Hoard" in page.text, fresh(cast.ann).xp) == (True, None)


def test_without_slowing_gives_each_their_share_of_each_coin(cast):
    party, hoard = [cast.ann, cast.add("Bo")], cast.stash("Hoard", coins("pp", 1), coins("gp", 30))
    divide(cast.gm, source=hoard, shares=dict.fromkeys(party, 1), without_slowing=True)
    assert [purse(each) for each in party] == [{"pp": 1, "gp": 15}, {"gp": 15}]


def test_a_total_is_split_by_shares_and_then_bonuses_apply(cast):
    bo, cy, wat, mule = cast.add("Bo", xp_bonus=10), cast.add("Cy"), cast.add("Wat"), cast.mule()
    update_character(cast.gm, character=wat, role="hireling")
    everyone, bot = (cast.ann, bo, cy, wat, mule), bot_for(cast.gm)
    page = open_page(cast.gm, cast.url("experience")).press("Show what each gets", amount="1000")
    assert "Bo 313 285 with +10% 0 → 313" in page.text
    bot("experience", {"characters": [each.ref for each in everyone], "total": 1000})
    assert [fresh(each).xp for each in everyone] == [285, 313, 285, 142, None]
    told = "gave Ann and Cy 285 experience each. gwen gave Bo 313 experience. gwen gave Wat 142"
    assert told in open_page(cast.player, cast.url("history")).text
    bot("experience", {"characters": [each.ref for each in everyone], "total": -1000})
    bot("experience", {"characters": [bo.ref], "each": 100})
    assert [fresh(each).xp for each in everyone] == [0, 100, 0, 0, None]
    assert cast.verified().entries


@pytest.mark.parametrize("amount", [{}, {"each": 5, "total": 5}])
def test_an_award_is_each_or_a_total(cast, amount):
    assert (
        bot_for(cast.gm)("experience", {"characters": [cast.ann.ref], **amount}).status_code == 422
    )


def test_two_open_pages_do_not_give_one_award_twice(cast):
    one, other = (open_page(cast.gm, cast.url("experience")) for _ in range(2))
    one.press("Give experience", amount="500")
    other = other.press("Show what each gets", amount="500").press("Give experience", amount="500+")
    other = other.press("Give experience", amount="500")
    assert ("after you opened" in other.text, fresh(cast.ann).xp) == (True, 500)
    other.press("Give experience")
    assert fresh(cast.ann).xp == 1000


def test_the_next_level_is_told_once_and_is_not_taken(cast):
    page = open_page(cast.player, cast.url("edit-character", cast.ann))
    page = page.press("Save", xp_bonus="+5", next_level_xp="2,000")
    open_page(cast.player, cast.url("edit-character", cast.ann)).press("Save", xp_bonus="+10%")
    for _ in range(3):
        award_experience(cast.gm, characters=[cast.ann], total=1000)
    told = ["Ann has 2,200 experience, enough for the next level."]
    assert (cast.sentences("sheet.next_level_reached"), fresh(cast.ann).level) == (told, 1)
    for who in (cast.gm, cast.player):
        assert "next level" in open_page(who, cast.url("table")).text
    sheet = bot_for(cast.player)(f"characters/{cast.ann.ref}").json()["sheet"]
    assert (sheet["xp_bonus"], sheet["next_level_xp"]) == (10, 2000)
    again = bot_for(cast.player)("characters", sheet | {"name": "Twin"}).json()["sheet"]
    assert again == sheet | {"name": "Twin"}


@pytest.mark.parametrize("back", [1, 2])
def test_a_player_cannot_have_written_an_award(cast, back):
    update_character(cast.player, character=cast.ann, next_level_xp=5)
    award_experience(cast.gm, characters=[cast.ann], each=5)
    entries = parsed(cast.history())
    body_of(entries[-back])["by"] = cast.player.mention.model_dump()
    assert caught_at(forged(entries)) == len(entries) + 1 - back
