"""What goes on around a sheet in play: armor, coins, packs, ties and the dead."""

from decimal import Decimal

import pytest

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused
from campaign.gear.services import add_item, update_item
from campaign.importing.services import CharacterImport, import_characters
from campaign.sheets.services import create_character, update_character
from campaign.sheets.sheet import Sheet
from campaign.treasure.coins import coins
from farledge.managing.services import set_status
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from tests.cast import bot_for, fresh, purse
from tests.factories import item, plate
from tests.pages import open_page

OUT_OF_DATE = "armor class may be out of date"


def chain(**fields):
    return item("Chain mail", 50, kind="armor", armor="mail", **{"worn": True, **fields})


def sheet_of(who, character):
    return open_page(who, character.get_absolute_url())


def worn(character):
    return [each.name for each in character.items.filter(worn=True)]


@pytest.mark.parametrize("how", ["shares", "12"])
def test_a_tie_is_the_same_for_everyone_and_is_shown(cast, how):
    create_character(cast.other, sheet=Sheet("Oz"))
    hoard = cast.stash("Hoard", item("Crown", 2, value=Decimal(500)), coins("gp", 3), shared=True)

    def shares(who):
        page = open_page(who, cast.url("divide", hoard)).press("Show who gets what", how=how)
        return [" ".join(row.text.split()) for row in page.soup.select(".shares li")]

    anns, ozs = shares(cast.player)
    assert shares(cast.other) == shares(cast.gm) == [anns, ozs]
    assert ("Ann " in anns, "Crown" in anns, "Tied" in anns) == (True, True, False)
    assert "Tied for Crown (500 gp)" in ozs


def test_what_divides_evenly_is_no_tie(cast):
    cast.add("Borin")
    hoard = cast.stash("Hoard", item("Ruby", 0, quantity=2, value=Decimal(50)), coins("gp", 3))
    assert "Tied" not in open_page(cast.gm, cast.url("divide", hoard)).text


def test_a_pack_that_gained_a_ruby_is_not_moved_from_an_old_page(cast):
    pip = cast.add("Pip", item("Pack", 2, item("Rope", 5)))
    pack = pip.items.get(name="Pack")
    old = open_page(cast.player, cast.url("move-things", pip))
    add_item(cast.gm, character=pip, item=item("Ruby", 0), inside=pack.ref)
    stopped = old.press("Move", pick=f"{pack.ref}:1", to=cast.ann.ref)
    assert "What Pack holds changed after you opened the page" in stopped.text
    assert ("Ruby" in stopped.text, pip.items.count()) == (True, 3)
    stopped.press("Move")
    assert pip.items.count() == 0


def test_coins_change_only_through_the_purse_which_counts_a_pouch(cast):
    rubies = item("Rubies", 0.1, quantity=3, denomination="gems", value=Decimal(50))
    pip = cast.add("Pip", item("Pouch", 0, coins("gp", 40)), coins("gp", 2), rubies)
    page = sheet_of(cast.player, pip)
    tallies = {each["data-name"]: each["data-tally"] for each in page.soup.select("[data-tally]")}
    others = {f"Pip's {coin}": "0" for coin in ("pp", "ep", "sp", "cp")}
    assert tallies == {"Pip's gp": "42", "Rubies": "3", **others}
    open_page(cast.player, cast.url("count", pip, "sp")).press("Add", amount=7)
    assert purse(pip) == {"gp": 2, "sp": 7, "gems": 3}


@pytest.mark.parametrize(
    ("typed", "left"),
    [({"max_hp": "5"}, 5), ({"max_hp": "12"}, 10), ({"max_hp": "5", "hp": "7"}, 7)],
)
def test_lowering_the_maximum_lowers_hit_points_unless_those_are_typed_too(cast, typed, left):
    pip = cast.add("Pip", hp=10, max_hp=10)
    open_page(cast.player, cast.url("edit-character", pip)).press("Save", **typed)
    assert fresh(pip).hp == left


def test_one_suit_is_worn_at_a_time(cast):
    pip = cast.add("Pip", chain(), item("Plate mail", 70, kind="armor", armor="plate"))
    sheet_of(cast.player, pip).press("Wear: Plate mail")
    assert worn(pip) == ["Plate mail"]
    assert "suit Chain mail → Plate mail" in cast.sentences()[-1]
    bot_for(cast.player)(f"characters/{pip.ref}/items", {"name": "Leather armor", "worn": True})
    assert worn(pip) == ["Leather armor"]
    cast.verified()


def test_a_suit_that_is_fetched_is_not_put_on_over_another(cast):
    pip = cast.add("Pip", chain(stored=True), plate())
    sheet_of(cast.player, pip).press("Take along: Chain mail")
    assert worn(pip) == ["Plate mail"]
    cast.verified()


def test_the_sheet_says_when_armor_class_may_be_out_of_date(cast):
    pip = cast.add("Pip", plate(), ac=3)
    ref = pip.items.get().ref
    assert OUT_OF_DATE not in sheet_of(cast.player, pip).text
    cast.roll(pip, gap=2, drops={ref: 0})
    assert "AC 3?" in open_page(cast.gm, cast.url("table")).text
    assert OUT_OF_DATE not in sheet_of(cast.player, pip).press("Wear: Plate mail").text
    update_item(cast.player, character=pip, ref=ref, worn=False)
    assert OUT_OF_DATE not in sheet_of(cast.player, pip).press("It is right").text
    assert fresh(pip).ac == 3
    update_item(cast.player, character=pip, ref=ref, worn=True)
    assert OUT_OF_DATE in sheet_of(cast.other, pip).text
    update_character(cast.player, character=pip, ac=2)
    assert OUT_OF_DATE not in sheet_of(cast.player, pip).text


def test_a_dead_companion_is_looted_as_a_stash_once_that_is_allowed(cast):
    oz, pip = create_character(cast.other, sheet=Sheet("Oz")), cast.add("Pip", coins("gp", 30))
    take = {"from": pip.ref, "to": oz.ref, "coins": {"gp": 10}}
    set_status(cast.gm, character=pip, status="dead")
    assert bot_for(cast.other)("transfers", take).status_code == 403
    sheet_of(cast.player, pip).press("Let the party take their things")
    assert "Pip" in open_page(cast.other, cast.url("treasure")).text
    gold = f"n-{pip.items.get().ref}"
    open_page(cast.other, cast.url("move-things", pip)).press("Move", **{gold: "10"})
    assert (purse(oz), purse(pip)) == ({"gp": 10}, {"gp": 20})
    assert cast.sentences()[-2].startswith("olly took 10 gp from Pip for Oz")
    for status in ("active", "dead"):
        set_status(cast.gm, character=pip, status=status)
        assert bot_for(cast.other)("transfers", take).status_code == 403
    cast.verified()


@pytest.mark.parametrize("rule", ["strength", "dsg", "wsg"])
def test_move_0_has_no_running_jump(cast, rule):
    change_settings(cast.gm, encumbrance="ose")
    if rule != "strength":
        save_rule(cast.gm, rule=preset(rule))
    laden = cast.add("Pip", item("Loot", 161), strength=18, level=5)
    with pytest.raises(Refused, match=r"no running jump|Too heavy"):
        cast.ask(laden, gap=3)


def test_the_sheet_folds_its_jumps_and_has_no_drop_on_a_row(cast):
    page = sheet_of(cast.player, cast.add("Pip", item("Rope", 5)))
    fold = page.soup.select_one("#reach:not([open])")
    assert " ".join(fold.summary.text.split()) == "Jumps: standing 5–8 ft, running 9–15 ft"
    assert (len(fold.select(".chart")), page.soup.select(".items button")) == (2, [])


def test_raising_the_maximum_takes_no_hit_points_away(cast):
    pip = cast.add("Pip", hp=15, max_hp=10)
    assert update_character(cast.player, character=pip, max_hp=12).hp == 15


def test_an_import_that_changes_armor_but_not_armor_class_casts_doubt_on_it(cast):
    pip = cast.add("Pip", plate(), ac=3)
    for sheet in (Sheet("Pip", ac=3), Sheet("Pip", ac=3, level=2)):
        import_characters(cast.player, arrivals=[CharacterImport(sheet, updates=fresh(pip))])
        assert OUT_OF_DATE in sheet_of(cast.player, pip).text


def test_leave_to_loot_does_not_come_with_a_file(cast):
    set_status(cast.gm, character=(pip := cast.add("Pip", shared=True)), status="dead")
    assert not fresh(pip).is_open_to(cast.other)
