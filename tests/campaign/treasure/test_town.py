"""Prices, paying with change, buying and selling."""

import io
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.core.amounts import parse_gold
from campaign.gear import catalog
from campaign.gear.catalog_data import PRICES
from campaign.gear.services import update_item
from campaign.sheets.services import update_character
from campaign.sheets.sheet import SheetItem
from campaign.treasure.coins import coins
from campaign.treasure.paying import COINS, after_paying, face_value
from campaign.treasure.prices import PriceList
from farledge import archive
from tests.cast import bot_for, fresh, purse
from tests.factories import item
from tests.forging import body_of, caught_at, forged, parsed
from tests.pages import everything_stored, open_page

RUBIES = replace(coins("gems", 3), name="Ruby", value=Decimal(500))


@pytest.fixture
def pip(cast):
    return cast.add("Pip", coins("gp", 100), RUBIES, item("Sack", 1, item("Old sword", 10)))


def preview(who, cast, character, text):
    return open_page(who, cast.url("add-list", character)).press("Preview", text=text)


def boxes(page):
    return {box["name"]: box.get("value", "") for box in page.soup.select(".preview input")}


def ref(character, name):
    return character.items.get(name=name).ref


@pytest.mark.parametrize(
    ("had", "price", "left"),
    [
        ({"gp": 10}, "5 sp", {"gp": 9, "sp": 5}),
        ({"pp": 3}, "2 gp", {"pp": 2, "gp": 3}),
        ({"pp": 1, "gp": 1, "sp": 25}, "3 gp", {"pp": 1, "sp": 5}),
        ({"pp": 1, "gp": 1, "ep": 1}, "2 sp", {"pp": 1, "gp": 1, "sp": 3}),
        ({"gp": 2, "sp": 9, "cp": 70}, "67 cp", {"gp": 2, "sp": 9, "cp": 3}),
        ({"gp": 1}, "67 cp", {"sp": 3, "cp": 3}),
        ({"gp": 3}, "2 gp, 5 sp", {"sp": 5}),
    ],
)
def test_paying(had, price, left):
    assert after_paying(had, parse_gold(price)) == left


@given(
    had=st.dictionaries(st.sampled_from(COINS), st.integers(0, 120)),
    coin=st.sampled_from([None, *COINS]),
    data=st.data(),
)
def test_paying_takes_exactly_the_price(had, coin, data):
    price = Decimal(data.draw(st.integers(0, int(face_value(had) * 100)))) / 100
    left = after_paying(had, price, coin)
    assert face_value(left) == face_value(had) - price
    assert all(left[each] <= had.get(each, 0) for each in ("pp", "ep"))


@pytest.mark.parametrize(
    ("name", "count", "gp"),
    [
        ("Torch", 4, "0.67"),
        ("Torches", 6, "1"),
        ("Iron spikes", 12, "1"),
        ("Arrows", 20, "5"),
        ("Bolts", 20, "6.67"),
        ("Rope, 50 ft", 1, "1"),
        ("Hemp rope 100'", 1, "2"),
        ("Pole, 10 ft", 2, "2"),
        ("Iron rations", 1, "15"),
        ("Standard rations, 1 day", 3, "2.15"),
        ("Mace", 1, "5"),
        ("Crossbow", 1, "30"),
        ("Hammer", 1, "2"),
        ("Dagger", 2, "6"),
        ("Silver daggers", 2, "60"),
        ("Wooden holy symbol", 1, "25"),
        ("Waterskin, full", 1, "1"),
        ("Bow", 1, None),
        ("Dagger +1", 1, None),
        ("Silver sword", 1, None),
        ("Magic shield", 1, None),
        ("Tent", 1, None),
    ],
)
def test_the_usual_prices(name, count, gp):
    assert PriceList({}).price_of(SheetItem(name, quantity=count)) == (gp and Decimal(gp))


def test_everything_that_has_a_price_is_in_the_catalog_and_is_found():
    assert [name for name in PRICES if not catalog.look_up(name)] == []
    assert [name for name in PRICES if not PriceList({}).price_of(catalog.look_up(name))] == []


@pytest.mark.parametrize(("coin", "typed"), [("sp", "5"), ("gp", "5 SP")])
def test_spending_makes_change_and_the_history_says_so(cast, pip, coin, typed):
    open_page(cast.player, cast.url("count", pip, coin)).press("Take", amount=typed)
    assert purse(pip) == {"gp": 99, "sp": 5, "gems": 3}
    assert cast.sentences()[-1].startswith("Pip spent 5 sp: gp 100 → 99, sp 0 → 5")
    assert cast.verified().entries


def test_coins_that_were_left_behind_pay_for_nothing(cast):
    pip = cast.add("Pip", replace(coins("gp", 50), stored=True), coins("sp", 3))
    answer = bot_for(cast.player)(
        f"characters/{pip.ref}/buy", {"items": [{"name": "torch", "quantity": 6}]}
    )
    told = "Pip is 7 sp short of 1 gp, with 3 sp at hand."
    assert (answer.status_code, answer.json()["detail"]) == (409, told)


def test_each_pack_shows_what_it_then_costs(cast, pip):
    page = open_page(cast.player, cast.url("add-list", pip))
    for button in page.soup.select("[name=pack]"):
        cost, pressed = button.small.text, page.press(" ".join(button.text.split()))
        assert f"It costs {cost} . Paying leaves" in pressed.text


def test_a_purchase_is_one_entry_and_is_what_the_preview_said(cast, pip):
    page = preview(cast.player, cast, pip, "chain mail, backpack: 4 torches")
    assert list(boxes(page).values()) == ["40 gp", "5 gp", "67 cp"]
    assert "Paying leaves 54 gp 3 sp 3 cp , and a load of 79.3 lb" in page.text
    before = cast.campaign.revision
    page.press("Pay and add")
    assert (purse(pip), cast.campaign.revision) == (
        {"gp": 54, "sp": 3, "cp": 3, "gems": 3},
        before + 1,
    )
    assert fresh(pip).jumper().load == Decimal("79.3")
    told = "Pip bought Chain mail; Backpack (and inside those, 4 × Torch) for 45 gp 6 sp 7 cp"
    assert told in open_page(cast.other, cast.url("history")).text
    assert cast.verified().entries


def test_coins_in_a_magic_bag_lighten_nobody(cast):
    pip = cast.add("Pip", item("Bag", 1, coins("gp", 100), weightless_contents=True))
    page = preview(cast.player, cast, pip, "shield")
    assert "and a load of 11 lb" in page.text


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("lantern 12 gp", "12 gp"),
        ("3 daggers 3 gp", "9 gp"),
        ("6 torches 1 gp", "1 gp"),
        ("3 daggers 2 gp each", "6 gp"),
        ("3 daggers 5 gp in all", "5 gp"),
        ("3 daggers 5 gp", ""),
        ("2 rubies worth 50 gp each", "100 gp"),
        ("tent", ""),
        ("shield 1 gp 5 sp", "1 gp 5 sp"),
        ("lantern (2 gp, 5 sp)", "2 gp 5 sp"),
        ("lantern for 12 gp", "12 gp"),
        ("dagger 3 gp, dagger 30 gp, dagger", "3 gp|30 gp|3 gp"),
        ("sword, short sword 9 gp", "10 gp|9 gp"),
    ],
)
def test_a_price_that_is_typed_in_the_list_is_the_one_offered(cast, pip, text, offered):
    assert list(boxes(preview(cast.player, cast, pip, text)).values()) == offered.split("|")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "type a price"),
        ("lots", "is not a value"),
        ("0.001", "No coins make"),
        ("500", "410 gp short"),
    ],
)
def test_a_purchase_that_fails_keeps_what_was_typed_and_changes_nothing(cast, pip, typed, cause):
    page = preview(cast.player, cast, pip, "lantern, tent")
    (_, tent), before = boxes(page), everything_stored()
    page = page.press("Pay and add", **{tent: typed})
    assert (cause in page.text, boxes(page)[tent], everything_stored()) == (True, typed, before)


def test_an_answer_that_changes_a_price_is_shown_before_it_is_paid(cast, pip):
    page = preview(cast.player, cast, pip, "sword")
    page = page.press("Pay and add", **{"chosen-sword": "two-handed-sword-15-lb"})
    assert ("These are new prices" in page.text, purse(pip)["gp"]) == (True, 100)
    page.press("Pay and add")
    assert purse(pip)["gp"] == 85


def test_a_sum_beside_a_purse_may_be_what_it_holds(cast, pip):
    page = preview(cast.player, cast, pip, "Purse 30 gp 5 sp")
    assert "holding 30 × Gold pieces, holding 5 × Silver pieces" in page.text


def test_a_list_with_coins_in_it_is_only_added(cast, pip):
    page = preview(cast.player, cast, pip, "lantern, rope, 30 gp")
    assert (boxes(page), "Pay and add" in page.text) == ({}, False)


def test_only_a_gms_price_is_remembered_and_it_moves_with_the_campaign(cast, pip):
    def buy(who, name, **row):
        return bot_for(who)(f"characters/{pip.ref}/buy", {"items": [{"name": name, **row}]})

    buy(cast.player, "Lantern", price=1)
    buy(cast.gm, "Dagger", price=0)
    buy(cast.gm, "Dagger +1", price=20)
    buy(cast.gm, "torches", quantity=3, price=3)
    file = io.BytesIO(b"".join(archive.export_campaign(cast.gm.campaign_id)))
    moved = archive.import_campaign(file, user=cast.stranger)
    page = preview(moved, replace(cast, gm=moved), pip, "lantern, dagger, dagger +1, 2 torches")
    assert list(boxes(page).values()) == ["10 gp", "3 gp", "20 gp", "2 gp"]


def test_the_api_buys_all_or_nothing_and_once(cast, pip):
    bot, path, before = bot_for(cast.player), f"characters/{pip.ref}/buy", cast.campaign.revision
    for ware, status, cause in (
        ({"name": "Plate mail", "quantity": 2}, 409, "30 gp short"),
        ({"name": "Tent"}, 422, "no usual price"),
        ({"name": "Sword"}, 422, "Say which"),
        ({"name": "Widget", "price": 1}, 422, "give its weight"),
        ({"name": "gp", "price": 1}, 422, "Coins are neither"),
    ):
        answer = bot(path, {"items": [{"name": "Shield"}, ware]})
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert cast.campaign.revision == before
    body = {"items": [{"name": "torches", "quantity": 4}, {"name": "arrows", "price": "2.5"}]}
    for _ in range(2):
        answer = bot(path, body, **{"Idempotency-Key": "once"}).json()
    assert answer["sheet"]["coins"] == {"gp": 96, "sp": 8, "cp": 3}
    assert [(i["name"], i["quantity"]) for i in answer["items"][-2:]] == [
        ("Torch", 4),
        ("Arrows", 20),
    ]


def test_things_sell_for_their_value_or_for_what_is_typed(cast, pip):
    open_page(cast.player, cast.url("sell", pip)).press("Sell", **{f"n-{ref(pip, 'Ruby')}": "2"})
    assert cast.sentences()[-1].startswith("Pip sold 2 × Ruby for 1,000 gp")
    page = open_page(cast.player, cast.url("sell", pip)).press("Sell", pick=f"{ref(pip, 'Sack')}:1")
    assert "Sack has no value, so give a price" in page.text
    page.press("Sell", price="1 gp 25 cp")
    assert purse(pip) == {"gp": 1101, "sp": 2, "cp": 5, "gems": 1}
    assert pip.items.get(name="Old sword").parent is None
    assert cast.verified().entries


def test_selling_takes_the_unopened_first(cast):
    pip = cast.add("Pip", item("Iron rations", 7.5, quantity=2, uses=7, used=3))
    bot_for(cast.player)(
        f"characters/{pip.ref}/sell", {"items": {ref(pip, "Iron rations"): 1}, "price": 7}
    )
    assert pip.items.get(name="Iron rations").value().uses_left == 4


def test_an_old_page_sells_nothing_at_another_value_or_twice(cast, pip):
    one, other = (open_page(cast.player, cast.url("sell", pip)) for _ in range(2))
    pick = f"{ref(pip, 'Ruby')}:3"
    update_item(cast.gm, character=pip, ref=ref(pip, "Ruby"), value=Decimal(5))
    one = one.press("Sell", pick=pick)
    assert "The value of Ruby changed" in one.text
    one.press("Sell")
    assert "Pip sold 3 × Ruby for 15 gp" in other.press("Sell", pick=pick).text
    assert purse(pip) == {"gp": 115}


def test_whoever_may_take_from_a_stash_may_sell_from_it(cast, pip):
    hoard = cast.stash("Hoard", item("Chest", 9, RUBIES, coins("gp", 5), stored=True), shared=True)

    def sell(character, name, **more):
        body = {"items": {ref(character, name): 1}, **more}
        return bot_for(cast.other)(f"characters/{character.ref}/sell", body).status_code

    assert [sell(hoard, "Chest", price=2), sell(hoard, "Ruby"), sell(pip, "Ruby")] == [
        200,
        200,
        403,
    ]
    assert purse(hoard) == {"gp": 502}
    update_character(cast.gm, character=hoard, shared=False)
    assert sell(hoard, "Ruby") == 403
    assert cast.verified().entries


@pytest.mark.parametrize(
    "lie",
    [
        {"price": "501"},
        {"price": None},
        {"quantity": 2},
        {"quantity": 3, "contents": [{"name": "Ruby", "quantity": -2}]},
        {"action": "bought"},
        {"action": "paid"},
    ],
)
def test_a_sale_that_is_misstated_fails_to_verify(cast, pip, lie):
    bot_for(cast.player)(f"characters/{pip.ref}/sell", {"items": {ref(pip, "Ruby"): 1}})
    entries = parsed(cast.history())
    body_of(entries[-1]).update(lie)
    assert caught_at(forged(entries)) == len(entries)


def test_a_sale_from_a_shared_stash_cannot_rewrite_its_coins(cast):
    hoard = cast.stash("Hoard", RUBIES, coins("gp", 5), shared=True)
    bot_for(cast.other)(f"characters/{hoard.ref}/sell", {"items": {ref(hoard, "Ruby"): 1}})
    entries = parsed(cast.history())
    body_of(entries[-1])["update"]["items"][-1]["item"]["name"] = "Cursed gold"
    assert caught_at(forged(entries)) == len(entries)


@pytest.mark.parametrize(
    ("button", "cause"), [("Set", "To set pp, tap that coin"), ("Take", "short")]
)
def test_another_coin_is_never_taken_for_the_one_that_was_tapped(cast, pip, button, cause):
    page = open_page(cast.player, cast.url("count", pip, "gp")).press(button, amount="50 pp")
    assert (cause in page.text, page.form(button).values["amount"]) == (True, "50 pp")
