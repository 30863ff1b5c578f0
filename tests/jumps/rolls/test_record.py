"""An entry says what happened: who did it, what moved, and where each die came from."""

import csv
import io
import json
import re
from dataclasses import replace
from decimal import Decimal

import pytest

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused
from campaign.gear.services import update_item
from campaign.importing.services import CharacterImport, import_characters
from campaign.people.services import set_role
from campaign.sheets.counts import change_count
from campaign.treasure.coins import coins
from farledge.history.audit import audit
from farledge.managing.services import remove_member, set_status
from jumps.jump.assessment import Ruling
from jumps.jump.services import correct_gap
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.services import call_on, update_obstacle
from jumps.proof.verify import verify
from jumps.rolls.services import confirm_roll, decline_roll, roll_again, void_roll, withdraw_roll
from jumps.rules.plan import Modifier
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from tests.cast import client_for, fresh, give_item, purse, text_of
from tests.factories import plate
from tests.farledge.api.test_api import Bot
from tests.forging import first, rechained
from tests.pages import open_page

ICE = {"footing": Decimal(-2), "footing_reason": "Ice"}
TAILWIND = Ruling(modifiers=(Modifier("Tailwind", Decimal(3)),))


@pytest.fixture
def typing(cast):
    change_settings(cast.gm, typed_dice=True)


def confirm_as_it_stands(cast, jump, **typed):
    return open_page(cast.gm, jump.get_absolute_url()).press("Confirm and roll", **typed)


def rolled_again(cast, jump):
    roll_again(cast.gm, roll=void_roll(cast.gm, roll=jump, reason="Cocked"))
    assert cast.verified().pending == 0
    return cast.events("jump.rolled")[-1]


def test_footing_added_after_the_request_counts_once_when_rolled_again(cast):
    jump = cast.ask(obstacle=(chasm := cast.obstacle()))
    update_obstacle(cast.gm, obstacle=chasm, **ICE)
    confirm_as_it_stands(cast, jump)
    assert rolled_again(cast, jump).plan.formula == "2d4+5"


def test_the_gms_own_modifier_outlives_the_footing(cast):
    jump = cast.ask(obstacle=(chasm := cast.obstacle(**ICE)))
    update_obstacle(cast.gm, obstacle=chasm, footing=Decimal(0))
    confirm_as_it_stands(cast, jump, modifier="+3", reason="Tailwind")
    assert rolled_again(cast, jump).terms.modifiers == TAILWIND.modifiers


@pytest.mark.parametrize(("ruled", "gap"), [(None, 12), (Decimal(8), 8)])
def test_a_second_try_has_the_obstacle_as_it_stands_but_keeps_a_ruling(cast, ruled, gap):
    jump = cast.ask(obstacle=(chasm := cast.obstacle(7, **ICE)))
    update_obstacle(cast.gm, obstacle=chasm, gap=Decimal(9))
    confirm_as_it_stands(cast, jump, gap=ruled or "", modifier="+3", reason="Tailwind")
    update_obstacle(cast.gm, obstacle=chasm, gap=Decimal(12), footing=Decimal(-1))
    again = rolled_again(cast, jump)
    assert (again.gap, again.plan.formula) == (gap, "2d4+9")


def test_a_gms_typed_faces_are_checked_with_their_modifier(cast, typing):
    page = open_page(cast.gm, cast.url("ask", cast.ann))
    typed = {"gap": 12, "modifier": "-2", "reason": "Ice"}
    assert "add a d20 for the ledge save" in page.press("Roll", **typed, faces="3 3").text
    page.press("Roll", **typed, faces="3 3 15")
    (rolled,) = cast.events("jump.rolled")
    assert (rolled.roll.distance, rolled.outcome, cast.verified().typed) == (11, "caught", 1)


def test_a_reason_with_no_modifier_is_recorded(cast):
    page = confirm_as_it_stands(cast, cast.ask(), gap=12, reason="It is wider than it looks")
    assert "gap 10 → 12 ft. “It is wider than it looks”" in page.text
    open_page(cast.gm, cast.url("ask", cast.ann)).press("Roll", gap=5, reason="Chased")
    assert cast.events("jump.ruled")[-1].reason == "Chased"
    assert cast.verified().replayed == 2


def test_a_ruling_says_what_the_gm_changed_and_what_the_obstacle_gave(cast, typing):
    jump = cast.ask(obstacle=cast.obstacle(4, **ICE), faces=(1, 1))
    page = confirm_as_it_stands(cast, jump, kind="standing", modifier=3, reason="Wind", faces="4")
    assert (
        "gwen ruled: kind running → standing; "
        "the obstacle's Ice −2 ft; Wind +3 ft; typed faces 1, 1 replaced by 4."
    ) in page.soup.find(id="result").text


def test_replacing_typed_faces_is_a_ruling_of_its_own(cast, typing):
    confirm_as_it_stands(cast, cast.ask(gap=5, faces=(1, 1)), faces="4 4")
    (story,) = audit(fresh(cast.gm)).on_trust
    assert story.remarks == ["gwen ruled: typed faces 1, 1 replaced by 4, 4."]
    assert cast.verified().typed == 1


def test_a_gms_typed_faces_are_sealed_with_a_hidden_gap(cast, typing):
    chasm = cast.obstacle(hidden=True)
    open_page(cast.gm, cast.url("ask-at", cast.ann, chasm)).press("Roll", faces="1 1 15")
    assert "typing the faces 1, 1, 15" in open_page(cast.gm, cast.url("history")).text
    assert '"faces"' not in "".join(cast.history(cast.player))
    assert cast.verified().typed == 1


def _hand_all_away(cast, mule, gold):
    give_item(cast.player, character=mule, ref=gold.ref, to=cast.ann)


def _import_again(cast, mule, gold):
    sheet = mule.sheet((plate(), coins("gp", 299)))
    import_characters(cast.player, arrivals=[CharacterImport(sheet, updates=mule)])


def _store(cast, mule, gold):
    update_item(cast.player, character=mule, ref=gold.ref, stored=True)


def _spend_some(cast, mule, gold):
    change_count(cast.player, character=mule, what="gp", to=100)


@pytest.mark.parametrize(
    ("meanwhile", "left"),
    [(_hand_all_away, 0), (_import_again, 0), (_store, 0), (_spend_some, 100)],
)
def test_only_what_was_really_left_is_recorded(cast, meanwhile, left):
    mule, chasm = cast.add("Mule", plate(), coins("gp", 300)), cast.obstacle()
    gold = mule.items.get(denomination="gp")
    jump = cast.ask(mule, obstacle=chasm, drops={gold.ref: 300})
    meanwhile(cast, mule, gold)
    assert "Leaving: 300" not in open_page(cast.gm, cast.url("table")).text
    page = confirm_as_it_stands(cast, jump)
    words = (f"{left} × Gold pieces",) if left else ()
    assert cast.events("jump.rolled")[0].leaving == words
    assert sum(row.quantity for row in mule.items.filter(left_at=chasm.ref)) == left
    assert re.findall("Left: (.*?)[.]", page.text) == [f"{left} gp"] * bool(left)
    assert purse(cast.ann) == ({"gp": 300} if meanwhile is _hand_all_away else {})


@pytest.fixture
def corrected(cast, typing):
    """Typed dice clear 10 ft. At 14 ft they call for a save, which the server rolls."""
    jump = cast.roll(faces=(3, 3))
    return correct_gap(cast.gm, jump=jump, gap=Decimal(14), reason="Misread")


def test_each_die_has_its_own_source(cast, corrected):
    typed, drawn = cast.events()[-1].arithmetic.split("; ")[1:]
    assert typed == "rolled 3, 3, typed by pat"
    assert drawn.endswith("rolled by the server for a correction")
    page = open_page(cast.other, corrected.get_absolute_url())
    assert "Ledge save rolled by the server for a correction" in page.text
    sources = Bot(cast.other)(f"GET /jumps/{corrected.ref}")["dice_from"]
    assert sources == ["typed", "typed", "correction"]


def test_a_die_stays_the_corrections_through_a_second_one(cast, corrected):
    correct_gap(cast.gm, jump=corrected, gap=Decimal("13.5"), reason="Again")
    assert cast.events()[-1].drawn == ("save",)
    assert cast.verified().corrections == 2


def test_a_correction_that_passes_its_die_off_as_typed_does_not_verify(cast, corrected):
    entries = [json.loads(line) for line in cast.history()[1:]]
    first(entries, "jump.corrected")["body"]["drawn"] = []
    with pytest.raises(Refused, match="which of its dice are new"):
        verify(rechained(entries))


def test_an_older_correction_claims_no_source_for_a_die_that_may_be_new(cast, corrected):
    older = cast.events()[-1].model_copy(update={"drawn": None})
    assert older.sources == ["typed", "typed", "unknown"]


def test_typed_faces_are_not_rolled_once_physical_dice_are_off(cast, typing):
    jump = cast.ask(obstacle=(chasm := cast.obstacle()), faces=(4, 4))
    stale = open_page(cast.gm, cast.url("table"))
    change_settings(cast.gm, typed_dice=False)
    assert "Physical dice were turned off" in stale.press("Confirm").notices[0]
    crossing = roll_for_group(cast.gm, obstacle=chasm, characters=[cast.ann, cast.add("Pip")])
    assert [each.character.name for each in crossing.rolled] == ["Pip"]
    assert fresh(jump).is_pending
    assert "Confirm" not in open_page(cast.gm, cast.url("table")).text


@pytest.mark.parametrize(
    "unseat",
    [
        lambda cast: remove_member(cast.gm, target=cast.other),
        lambda cast: set_role(cast.gm, target=cast.other, is_gm=False),
    ],
)
def test_an_approval_or_a_call_ends_with_the_right_to_give_it(cast, unseat):
    set_role(cast.gm, target=cast.other, is_gm=True)
    chasm, pip = replace(cast, gm=cast.other).obstacle(approved=True), cast.add("Pip")
    call_on(cast.other, obstacle=chasm, characters=[pip])
    unseat(cast)
    assert "approved" not in open_page(cast.player, chasm.get_absolute_url()).text
    assert [cast.ask(each, obstacle=chasm).is_pending for each in (cast.ann, pip)] == [True, True]
    open_page(cast.gm, cast.url("edit-obstacle", chasm)).press("Save", approved="on")
    assert cast.ask(cast.add("Wat"), obstacle=chasm).status == "rolled"


def test_a_dead_characters_secret_request_is_not_rolled(cast):
    jump = cast.ask(by=cast.gm, secret=True)
    set_status(cast.player, character=cast.ann, status="dead")
    page = open_page(cast.gm, jump.get_absolute_url())
    assert ("Ann is dead" in page.text, "Confirm" in page.text) == (True, False)
    with pytest.raises(Refused, match="Ann is dead"):
        confirm_roll(cast.gm, roll=jump, revision=page.response.context["revision"])
    assert cast.events("jump.rolled") == []
    assert decline_roll(cast.gm, roll=jump).status == "declined"


def test_a_spreadsheet_and_the_verifier_count_what_stands(cast):
    voided, *others = (cast.roll(gap=90) for _ in range(3))
    void_roll(cast.gm, roll=voided, reason="Cocked")
    for jump in others:
        correct_gap(cast.gm, jump=jump, gap=Decimal(80), reason="Misread")
    file = text_of(client_for(cast.player).get(cast.url("history-csv")))
    falls = [row for row in csv.DictReader(io.StringIO(file)) if row["outcome"] == "fell"]
    assert [(row["jump id"], row["status"]) for row in falls] == [
        (voided.ref, "void"),
        *((jump.ref, "corrected") for jump in others),
        *((jump.ref, "stands") for jump in others),
    ]
    assert {(row["formula"], row["load"], row["dice from"]) for row in falls} == {
        ("2d4+7", "0", "server server")
    }
    assert list(cast.verified().lines())[1:4] == [
        "3 rolls replayed to the same result.",
        "2 corrections of a gap replayed too.",
        "The GM voided 1 roll.",
    ]


def test_the_rules_page_says_which_jumps_improve(cast):
    rule = preset("movement")
    options = rule.options.model_copy(update={"advance_every": 2, "advance_by_class": {"thief": 1}})
    save_rule(cast.gm, rule=rule.model_copy(update={"options": options}))
    text = open_page(cast.player, cast.url("rules")).text
    assert "+1 ft every 2 levels, for running jumps." in text
    assert "Thief: +1 ft every 1 level, for running jumps." in text


def test_the_move_and_its_bar_agree_and_name_the_armor(cast):
    change_settings(cast.gm, encumbrance="adnd")
    borin = cast.add("Borin", plate(), coins("gp", 20), strength=17)
    page = open_page(cast.player, borin.get_absolute_url())
    assert "Move 6 Load 72 lb" in page.text
    assert page.soup.select("#figures svg.chart")[-1]["aria-label"] == "72 lb: move 6"
    assert "Wearing Plate mail holds the move to 6" in page.text


def test_a_declined_request_waits_for_its_player_until_they_have_read_it(cast):
    withdraw_roll(cast.player, roll=cast.ask())
    decline_roll(cast.gm, roll=cast.ask(obstacle=(chasm := cast.obstacle())), reason="Asleep")
    for path in ("/", chasm.get_absolute_url(), cast.url("table"), cast.url("table")):
        assert "Not rolled gwen declined Ann's jump. “Asleep”" in open_page(cast.player, path).text
        assert "Asleep" not in open_page(cast.other, path).text
    page = open_page(cast.player, cast.url("table")).press("Got it")
    assert ("Not rolled" in page.text, page.notices) == (False, [])


def test_asking_again_clears_the_last_answer(cast):
    decline_roll(cast.gm, roll=cast.ask(), reason="Asleep")
    cast.ask()
    assert "Asleep" not in open_page(cast.player, cast.url("table")).text
