"""What is particular to a swim. The tests of climbs and of random crossings cover the rest."""

from decimal import Decimal
from fractions import Fraction

import pytest

from campaign.campaigns.services import change_settings
from campaign.sheets.sheet import Sheet
from jumps.obstacles import moving
from jumps.obstacles.kinds import KINDS
from tests.cast import bot_for
from tests.factories import item, plate
from tests.forging import body_of, caught_at, forged, last, parsed, second_opinion
from tests.jumps.obstacles.test_climbs import BORIN, MAIL, looks, own, standing
from tests.pages import open_page


@pytest.mark.parametrize(
    ("items", "rolls", "chance"),
    [
        ((plate(), item("Pack", 55)), (), "1/4"),
        ((), (), "17/20"),
        ((MAIL,), (), "11/20"),
        ((item("Pack", 131),), (), "11/20"),
        ((item("Pack", 181),), (), "1/4"),
        ((MAIL,), own("Swimming: d%<=95", "Climb: d%<=100"), "13/20"),
    ],
)
def test_armor_and_load_drag_borin_down(items, rolls, chance):
    now = looks(Sheet("Borin", items=items, rolls=rolls, **BORIN), "swim", depth=Decimal(30))
    assert (now.odds.safe, now.risk) == (Fraction(chance), 0)


@pytest.mark.parametrize(
    ("dice", "faces", "roped", "ending", "words"),
    [
        ("", (17,), False, ("far", 12), "Swam across."),
        ("", (18,), False, ("bottom", 12), "Went under."),
        ("1d6", (18, 4), False, ("bottom", 8), "Went under. Borin took 4 damage."),
        ("1d6", (18,), True, ("near", 12), "Was pulled back. The rope held."),
    ],
)
def test_where_a_swim_leaves_them(cast, dice, faces, roped, ending, words):
    change_settings(cast.gm, typed_dice=True)
    river = cast.obstacle(40, kind_name="swim", depth=Decimal(30), fall_dice=dice)
    borin = cast.add("Borin", **BORIN)
    jump = cast.roll(borin, kind="swim", obstacle=river, faces=faces, roped=roped)
    told = bot_for(cast.player)(f"jumps/{jump.ref}").json()
    assert (standing(river, borin), told["kind"], "distance" in told) == (ending, "swim", False)
    assert told["text"] == f"Borin's {'roped ' * roped}swim at The chasm (40 ft): {words}"
    assert (
        "fall"
        not in " ".join(cast.sentences()[-2:])
        + open_page(cast.gm, told["url"]).soup.find(id="result").text.lower()
    )
    cast.verified()
    entries = parsed(cast.history())
    body_of(last(entries, "jump.rolled"))["place"] = "ledge"
    assert caught_at(forged(entries)) == second_opinion(forged(entries)) == jump.entry.seq


def test_someone_in_the_water_sheds_gear_and_is_hauled_out(cast):
    river, borin = cast.obstacle(40, "The Styx", kind_name="swim"), cast.add("Borin", plate())
    moving.move_people(cast.gm, obstacle=river, characters=[borin], place="bottom")
    drops = {borin.items.get().ref: 1}
    moving.throw_gear(cast.player, obstacle=river, character=borin, drops=drops, place="bottom")
    board = open_page(cast.gm, river.get_absolute_url())
    assert "On the near bank: Ann. In the water: Borin, Borin's Plate mail." in board.text
    open_page(cast.gm, board.soup.find("a", string="Haul out")["href"]).press("Move")
    assert cast.sentences()[-1].startswith("gwen moved Borin from the water to the near bank")
    cast.verified()


@pytest.mark.parametrize(("gap", "drawn"), [(10, 40), (30, 120), (300, 140)])
def test_water_is_drawn_to_scale_until_it_has_to_shrink(gap, drawn):
    assert KINDS["swim"].shape(Decimal(gap), None).gap == drawn


def test_a_roll_that_no_face_could_make_says_so():
    now = looks(Sheet("Ann", strength=9, items=(plate(), item("Pack", 60))), "swim")
    assert (now.odds.safe, now.plan.reach) == (0, "cannot succeed")


def test_a_mule_swims_if_it_has_a_roll_for_it(cast):
    river, mule = cast.obstacle(40, kind_name="swim"), cast.mule(rolls=own("Swim: d20<=15"))
    assert "Swim with Mule" in str(open_page(cast.gm, river.get_absolute_url()).soup)
    assert cast.roll(mule, kind="swim", obstacle=river, by=cast.gm).status == "rolled"
    cast.verified()
