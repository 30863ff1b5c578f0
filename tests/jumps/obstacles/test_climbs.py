"""A climb has all that a jump has."""

import json
import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused, Stale
from campaign.log import visibility
from campaign.sheets import rule_tables
from campaign.sheets.load import Carrying, Jumper
from campaign.sheets.services import update_character
from campaign.sheets.sheet import NamedRoll, Sheet
from farledge.history.audit import audit
from farledge.history.character_story import story_of
from jumps.jump.assessment import Manner, Ruling, assess
from jumps.jump.services import correct_gap
from jumps.models import Obstacle
from jumps.obstacles import moving
from jumps.obstacles.kinds import KINDS
from jumps.obstacles.kinds.check import Check
from jumps.obstacles.lookups import position_of
from jumps.obstacles.recap import of_crossing
from jumps.obstacles.services import call_on, cross_again, update_obstacle
from jumps.rolls.services import confirm_roll, decline_roll, reveal_roll, roll_again, void_roll
from jumps.rules.plan import Modifier
from jumps.rules.rulefile import preset
from tests.cast import bot_for, fresh
from tests.factories import item, plate
from tests.forging import body_of, caught_at, forged, last, parsed, second_opinion
from tests.jumps.jump.test_falling import every_ending
from tests.pages import open_page

RULE = preset("strength")
LEATHER = item("Leather", 25, kind="armor", armor="light", worn=True)
MAIL = item("Chain mail", 50, kind="armor", armor="mail", worn=True)
BORIN = {"strength": 17, "dexterity": 8, "hp": 12}
CHECKS = [name for name, kind in KINDS.items() if isinstance(kind, Check)]


def looks(sheet, kind_name="climb_down", gap=60, roped=False, role="adventurer", **fields):
    obstacle = Obstacle(kind_name=kind_name, gap=Decimal(gap), **fields)
    terms = obstacle.terms(obstacle.kind.styles[0])
    return assess(Jumper.of(sheet, role=role), RULE, terms, obstacle.gap, Manner(obstacle, roped))


def own(*rolls):
    return tuple(NamedRoll(*roll.split(": ")) for roll in rolls)


@pytest.fixture
def borin(cast):
    change_settings(cast.gm, typed_dice=True)
    return cast.add("Borin", plate(), item("Pack", 55), **BORIN)


@pytest.fixture
def shaft(cast):
    return cast.obstacle(60, "The shaft", kind_name="climb_down")


def climb(cast, who, obstacle, *faces, **how):
    return cast.roll(who, kind="climb", obstacle=obstacle, faces=faces, **how)


def standing(obstacle, who):
    return position_of(obstacle, who).place, fresh(who).hp


def test_borin_climbs_on_4_and_risks_three_tenths():
    now = looks(Sheet("Borin", items=(plate(), item("Pack", 55)), **BORIN))
    assert now.plan.lines == [("Plate armor", -3), ("Load 125 lb, over 105", -1)]
    assert (now.plan.basis, now.plan.reach) == ("Dexterity 8", "4 or less on d20")
    assert (now.odds.safe, now.risk, now.roped_risk) == (Fraction(1, 5), Fraction(3, 10), 0)


def test_a_thief_in_leather_and_the_second_band_has_41_in_50():
    sheet = Sheet("Tam", items=(LEATHER, item("Pack", 65)), rolls=own("Climb: d%<=87"))
    assert (looks(sheet).odds.safe, looks(sheet).plan.lines[0][1]) == (Fraction(41, 50), -5)


@pytest.mark.parametrize(
    ("items", "target"),
    [((), 14), ((LEATHER,), 14), ((MAIL,), 12), ((replace(MAIL, worn=False),), 14)]
    + [((item("Pack", lb),), n) for lb, n in [(80, 14), (80.5, 13), (106, 12), (305, 10)]],
)
def test_armor_that_is_worn_and_each_band_of_load_count(items, target):
    assert looks(Sheet("Ann", dexterity=14, items=items)).odds.safe == Fraction(target, 20)


def test_the_bands_are_those_of_the_campaigns_game():
    ann = Jumper.of(Sheet("Ann", dexterity=14, items=(item("Pack", 70),)), Carrying("ose"))
    terms = Obstacle(kind_name="climb_up").terms("climb")
    assert KINDS["climb_up"].plan(ann, RULE, terms).full_formula == "1d20<=12"


@pytest.mark.parametrize(
    ("rolls", "formula"),
    [
        (["climbing walls: d% <= 70"], "1d100<=60"),
        (["Climb: d%<=40"], "1d20<=8"),
        (["Climb: d%<=60", "Climb (rope): d20+4 vs 10"], "1d20+2>=10"),
        (["Climb: 2d20kl1<=12"], "2d20kl1<=10"),
        (["Climb: 5 in 6", "Climb fast: d20+9", "Wall climb: d%<=99"], "1d20<=8"),
    ],
)
def test_a_named_d20_or_percentile_roll_is_used_if_it_is_better(rolls, formula):
    assert looks(Sheet("Ann", rolls=own(*rolls)), footing=-2).plan.full_formula == formula


@pytest.mark.parametrize(
    ("sheet", "role", "reason"),
    [
        (Sheet("Ann", items=(item("Anvil", 306),)), "adventurer", "With move 0 and 306 lb"),
        (Sheet("Mule"), "animal", "only with a named roll"),
    ],
)
def test_who_cannot_climb_is_told_why(sheet, role, reason):
    assert reason in looks(sheet, role=role).reason


@pytest.mark.parametrize(("gap", "fall"), [(19.9, ""), (20, "1d6"), (59, "2d6"), (1000, "20d6")])
def test_a_fall_is_of_half_the_height(gap, fall):
    assert looks(Sheet("Ann"), gap=str(gap)).stakes.fall == fall


@settings(max_examples=80)
@given(
    kind_name=st.sampled_from(CHECKS),
    score=st.sampled_from([None, 3, 12, 18]),
    roll=st.sampled_from(["d%<=87", "d%<40", "d%>30", "d20+2>=8", "2d20kl1<=14", "d6<=5"]),
    items=st.sampled_from([(), (MAIL,), (plate(), item("Pack", 55))]),
    terrain=st.fixed_dictionaries(
        {
            "gap": st.sampled_from([10, 25]),
            "footing": st.integers(-8, 8),
            "fall_dice": st.sampled_from(["", "0", "3", "2d2-2"]),
            "roped": st.sampled_from([False, False, True]),
        }
    ),
    hit_points=st.tuples(st.integers(-1, 5), st.integers(1, 5)),
    has_passenger=st.booleans(),
)
def test_the_stated_odds_and_risk_are_those_of_every_sequence_of_faces(
    kind_name, score, roll, items, terrain, hit_points, has_passenger
):
    rolls = own(f"{KINDS[kind_name].words.noun}: {roll}")
    sheet = Sheet(
        "Ann", strength=score, dexterity=score, hp=hit_points[0], rolls=rolls, items=items
    )
    now = looks(sheet, kind_name, **terrain)
    if has_passenger:
        pip = Jumper.of(Sheet("Pip", hp=hit_points[1]))
        now = replace(now, passenger=pip, stakes=replace(now.stakes, has_passenger=True))
    seen = Counter()
    for landed, chance in every_ending(now.resolve):
        seen[landed.roll.outcome] += chance
        for who, damage in enumerate(landed.hurt):
            seen[who] += chance * (damage > 0 and damage >= hit_points[who])
    assert (seen["cleared"], seen["fell"]) == (now.odds.cleared, now.odds.fell)
    assert (seen[0], seen[1]) == (now.risk, now.passenger_risk or 0)


@pytest.mark.parametrize(
    ("kind_name", "start", "faces", "roped", "ending", "words"),
    [
        ("climb_up", "near", (4,), False, ("far", 12), "Climbed up."),
        ("climb_up", "near", (5, 1, 2, 3), False, ("near", 6), "Fell 30 ft. Borin took 6 damage."),
        ("climb_up", "far", (4,), False, ("near", 12), "Climbed down."),
        ("climb_up", "far", (5, 1, 1, 1), False, ("near", 9), "Fell 30 ft. Borin took 3 damage."),
        ("climb_down", "near", (5, 1, 1, 1), False, ("far", 9), "Fell 30 ft. Borin took 3 damage."),
        ("climb_down", "far", (5, 1, 1, 1), False, ("far", 9), "Fell 30 ft. Borin took 3 damage."),
        ("climb_down", "near", (20,), True, ("near", 12), "Slipped. The rope held."),
        ("climb_up", "far", (20,), True, ("far", 12), "Slipped. The rope held."),
    ],
)
def test_where_a_climb_leaves_them(cast, borin, kind_name, start, faces, roped, ending, words):
    wall = cast.obstacle(60, kind_name=kind_name)
    moving.move_people(cast.gm, obstacle=wall, characters=[borin], place=start)
    jump = climb(cast, borin, wall, *faces, roped=roped)
    assert (standing(wall, borin), visibility.event_for(cast.gm, jump.entry).result) == (
        ending,
        words,
    )
    void_roll(cast.gm, jump, "Cocked")
    assert standing(wall, borin) == (start, 12)
    cast.verified()


def test_a_player_sees_why_drops_gear_and_asks_and_the_gm_adjusts(cast, borin, shaft):
    asking = open_page(cast.player, cast.url("ask-at", borin, shaft))
    for words in (
        "Borin climbs The shaft 60 ft deep A fall does 3d6 damage",
        "20% safe Make it 20% Fall 80% 30% risk of going to 0 hp",
        "Dexterity 8 1d20<=8 Plate armor −3 Load 125 lb, over 105 −1 To climb it 4 or less on d20",
        "Leave the Plate mail behind 40% safe",
        "With a rope 0% risk",
    ):
        assert words in asking.text
    asking.press("Do it: Leave the Plate mail behind").press("Ask the GM")
    ruling = open_page(cast.gm, borin.jumps.get().get_absolute_url())
    assert "Give whole points" in ruling.press("Confirm and roll", modifier="1.5").text
    done = ruling.press("Confirm and roll", gap="40", modifier="−10 %", reason="Wet", faces="7 2 3")
    assert "Fell 20 ft" in done.text
    assert [line for line in cast.sentences()[-4:] if "climb" in line] == [
        "Borin left Plate mail behind for a climb: load 125 → 55 lb, armor worn plate → none.",
        "gwen ruled on Borin's climb: climb at The shaft (40 ft); height 60 → 40 ft; Wet −2.",
        "Borin's climb at The shaft (40 ft): Fell 20 ft. Borin took 5 damage.",
    ]
    board = open_page(cast.player, shaft.get_absolute_url())
    assert "At the top: Ann, Borin's Plate mail. At the foot: Borin." in board.text
    cast.verified()


def test_nothing_that_is_said_of_a_climb_calls_it_a_jump(cast, borin, shaft):
    call_on(cast.gm, obstacle=shaft, characters=[borin, cast.ann])
    pages = [cast.url("ask-at", borin, shaft), cast.url("throw", shaft, borin)]
    decline_roll(cast.gm, cast.ask(borin, kind="climb", obstacle=shaft, roped=True))
    void_roll(cast.gm, first := climb(cast, borin, shaft, 20, 1, 1, 1), "Cocked")
    reveal_roll(cast.gm, climb(cast, borin, shaft, 1, by=cast.gm, secret=True))
    waiting = cast.ask(kind="climb", obstacle=shaft, roped=True)
    pages += [each.get_absolute_url() for each in (shaft, first, waiting)]
    texts = [open_page(cast.gm, path).soup.main.get_text(" ") for path in pages]
    texts += [*cast.sentences()[-12:], *of_crossing(fresh(cast.gm), shaft, 1).lines]
    assert re.findall(r"(?i).{0,30}\b(?:jump|gap\b).{0,30}", "\n".join(texts)) == []


def test_the_party_is_rolled_for_and_an_approved_climb_needs_no_gm(cast, borin, shaft):
    mule = cast.mule()
    update_obstacle(cast.gm, obstacle=shaft, approved=True)
    assert cast.ask(borin, kind="climb", obstacle=shaft).status == "rolled"
    body = {"characters": [cast.ann.ref, mule.ref]}
    answer = bot_for(cast.gm)(f"obstacles/{shaft.ref}/roll", body).json()
    assert [each["kind"] for each in answer["rolled"]] == ["climb"]
    assert "only with a named roll" in answer["skipped"][0]
    assert cast.verified().replayed == 2


def test_the_party_can_be_rolled_for_roped_but_not_whoever_asked_otherwise(cast, borin, shaft):
    cast.ask(kind="climb", obstacle=shaft)
    board = open_page(cast.gm, shaft.get_absolute_url()).press("Roll roped")
    assert board.notices[0].strip().startswith("Not rolled: Ann. They asked to go without a rope.")
    assert (borin.jumps.get().roped, cast.verified().replayed) == (True, 1)


def test_whoever_the_rope_held_stays_on_it(cast, borin, shaft):
    climb(cast, borin, shaft, 20, roped=True)
    assert (
        "No risk of going to 0 hp" in open_page(cast.player, cast.url("ask-at", borin, shaft)).text
    )
    board = open_page(cast.gm, shaft.get_absolute_url())
    assert ("To go 2" in board.text, "still roped" in board.text) == (True, True)
    assert story_of(cast.gm, borin).worst_fall is None
    board.press("Roll their climbs")
    assert [jump.roped for jump in shaft.jumps.order_by("pk")] == [True, False, True]


def test_a_roll_that_is_not_used_is_named(cast, shaft):
    tam = cast.add("Tam", rolls=own("Climb: 5 in 6"))
    assert "“Climb” is not used" in open_page(cast.player, cast.url("ask-at", tam, shaft)).text


@pytest.mark.parametrize(
    ("typed", "footing"), [("-2", -2), ("+10%", 2), ("3 points", 3), ("12%", None), ("2 ft", None)]
)
def test_footing_is_typed_in_points_or_percent(cast, typed, footing):
    form = open_page(cast.gm, cast.url("new-obstacle"))
    page = form.press("Save and show", name="Wall", gap=30, kind_name="climb_up", footing=typed)
    stored = cast.campaign.obstacles.values_list("footing", flat=True).first()
    assert (stored, "Give whole points" in page.text) == (footing, footing is None)


def test_a_page_from_before_a_change_of_kind_moves_nobody(cast, shaft):
    page = open_page(cast.gm, cast.url("move-at", shaft))
    update_obstacle(cast.gm, obstacle=shaft, kind_name="climb_up")
    assert "climb down → climb up" in page.press("Move", who=cast.ann.ref, place="far").text
    assert not shaft.moves.exists()


def test_gear_in_a_place_that_the_obstacle_no_longer_has_is_still_shown(cast, borin, shaft):
    borin.items.filter(name="Pack").update(dropped=True, left_at=shaft.ref, left_place="bottom")
    assert "At the bottom: Borin's Pack" in open_page(cast.gm, shaft.get_absolute_url()).text


def test_the_audit_counts_a_renamed_roll_from_what_it_was(cast, shaft):
    tam = cast.add("Tam", rolls=own("Climb sheer surfaces: d%<=87"))
    cast.throw(tam, check="save")
    update_character(cast.player, character=tam, rolls=own("Climb: d%<=99"))
    climb(cast, tam, shaft)
    assert [each.gain.odds for each in audit(fresh(cast.gm)).findings] == ["87% became 99%"]


def test_a_correction_does_not_hide_where_the_next_climb_began(cast, borin, shaft):
    slip = climb(cast, borin, shaft, 20, roped=True)
    correct_gap(cast.gm, jump=slip, gap=Decimal(50), reason="Misread")
    jump, entries = climb(cast, borin, shaft, 1), parsed(cast.history())
    body_of(last(entries, "jump.rolled")).update(origin="far", place="near")
    assert caught_at(forged(entries)) == jump.entry.seq


def test_a_passenger_has_to_be_where_the_climb_began(cast, borin, shaft):
    pip = cast.add("Pip", ancestry="Halfling")
    moving.move_people(cast.gm, obstacle=shaft, characters=[borin, pip], place="far")
    jump, entries = climb(cast, borin, shaft, 1, passenger=pip), parsed(cast.history())
    body_of(last(entries, "obstacle.moved"))["character"] = cast.ann.mention.model_dump()
    assert caught_at(forged(entries)) == jump.entry.seq


def test_a_passenger_adds_to_the_load_and_falls_too(cast, borin, shaft):
    pip = cast.add("Pip", ancestry="Halfling", hp=10)
    jump = climb(cast, borin, shaft, 2, 1, 1, 1, 2, 2, 2, passenger=pip)
    assert visibility.event_for(cast.gm, jump.entry).plan.full_formula == "1d20<=1"
    assert (standing(shaft, borin), standing(shaft, pip)) == (("far", 9), ("far", 4))
    cast.verified()


def test_a_hidden_height_hides_the_risk_and_the_dice_but_not_the_odds(cast, borin):
    def seen(gap):
        wall = cast.obstacle(gap, "The wall", kind_name="climb_up", hidden=True)
        bot, pages = (
            bot_for(cast.player),
            (wall.get_absolute_url(), cast.url("ask-at", borin, wall)),
        )
        odds = bot(f"characters/{borin.ref}/odds?kind=climb&obstacle={wall.ref}").json()
        board, asking = (open_page(cast.player, path).soup.main for path in pages)
        return wall, (odds, board.text, asking.text, str(board.figure))

    (_, low), (wall, high) = seen(15), seen(140)
    assert (low == high, high[0]["cleared"], high[0]["downed"]) == (True, "1/5", None)
    jump = climb(cast, borin, wall, 20, *[1] * 7, by=cast.gm)
    result = open_page(cast.player, jump.get_absolute_url()).soup.select_one("#result")
    assert (" ".join(result.text.split())[:25], result.select(".die")) == (
        "Fell Borin took 7 damage.",
        [],
    )
    assert '"140"' not in "".join(cast.history(visibility.PLAYERS))
    cast.verified()


def test_a_corrected_height_keeps_the_dice_and_rolls_only_the_rest(cast, borin, shaft):
    def corrected(gap):
        entry = correct_gap(cast.gm, jump=jump, gap=Decimal(gap), reason="Misread").entry
        event = visibility.event_for(cast.gm, entry)
        return [die.face for die in event.roll.dice], event.sources

    update_character(cast.gm, character=borin, hp=40)
    jump = climb(cast, borin, shaft, 20, 1, 2, 3)
    assert (corrected(20), fresh(borin).hp) == (([20, 1], ["typed"] * 2), 39)
    faces, sources = corrected(100)
    assert (faces[:4], sources) == ([20, 1, 2, 3], ["typed"] * 4 + ["correction"] * 2)
    assert (corrected(80)[0], corrected(101)[0]) == (faces[:5], faces)
    assert fresh(borin).hp == 40 - sum(faces[1:])
    assert cast.verified().corrections == 4


def test_half_a_point_is_refused_and_nothing_is_left_behind(cast, borin, shaft):
    drops = {borin.items.get(name="Pack").ref: 1}
    jump = cast.ask(borin, kind="climb", obstacle=shaft, drops=drops)
    ruling = {"modifiers": [{"reason": "Wet", "feet": 0.5}]}
    response = bot_for(cast.gm)(f"jumps/{jump.ref}/confirm", ruling)
    assert (response.status_code, "whole points" in response.text) == (422, True)
    assert (fresh(jump).status, fresh(borin).jumper().load) == ("pending", 125)


def test_a_second_try_keeps_the_ruling_and_starts_where_the_first_did(cast, borin, shaft):
    ruling = Ruling(modifiers=(Modifier("Stairs", Decimal(20)),))
    first = confirm_roll(cast.gm, cast.ask(borin, kind="climb", obstacle=shaft), ruling=ruling)
    again = roll_again(cast.gm, void_roll(cast.gm, first, "Cocked"))
    assert visibility.event_for(cast.gm, again.entry).headline == "Climbed down"
    cast.verified()


def test_a_new_named_roll_makes_a_page_stale_only_if_the_climb_reads_it(cast, borin, shaft):
    seen = fresh(cast.campaign).revision
    update_character(cast.player, character=borin, rolls=own("Axe: d20+1"))
    decline_roll(cast.gm, cast.ask(borin, kind="climb", obstacle=shaft, seen=seen))
    update_character(cast.player, character=borin, rolls=own("Climb: d%<=99"))
    with pytest.raises(Stale, match="affects this climb has changed"):
        cast.ask(borin, kind="climb", obstacle=shaft, seen=seen)


def test_the_audit_sees_a_skill_or_a_score_that_was_given_for_the_climb(cast, borin, shaft):
    thief = cast.add("Tam", rolls=own("Climb: d%<=87"))
    for who in (thief, borin, cast.ann):
        cast.throw(who, check="save")
    update_character(cast.player, character=borin, rolls=own("Climb: d%<=100"))
    update_character(cast.player, character=cast.ann, dexterity=3)
    update_character(cast.gm, character=cast.ann, dexterity=10)
    update_character(cast.player, character=cast.ann, dexterity=18)
    for who in (thief, borin, cast.ann):
        climb(cast, who, shaft, 1)
    assert [f"{f.gain.changes}: {f.gain.odds}" for f in audit(fresh(cast.gm)).findings] == [
        "Roll “Climb” blank → d%<=100 before this climb: 20% became 80%",
        "Dexterity 10 → 18 before this climb: 50% became 90%",
    ]


def test_the_way_back_reverses_it_and_the_recap_says_so(cast, borin, shaft):
    climb(cast, borin, shaft, 1)
    moving.move_people(cast.gm, obstacle=shaft, characters=[cast.ann], place="far")
    cross_again(cast.gm, obstacle=shaft)
    assert "Climb up" in open_page(cast.player, shaft.get_absolute_url()).text
    climb(cast, borin, shaft, 1)
    recap = of_crossing(fresh(cast.gm), fresh(shaft), 2)
    assert recap.title == "The shaft (60 ft deep, crossing 2)"
    assert recap.lines == ["Borin (climb from the foot, 20% safe, dice typed by pat): Climbed up."]
    assert recap.ending == ["At the top: Borin.", "At the foot: Ann."]


def test_a_program_describes_a_climb_and_asks_for_it(cast, borin):
    gm, player = bot_for(cast.gm), bot_for(cast.player)
    wall = gm(
        "obstacles", {"name": "Wall", "gap": 60, "crossed_by": "Climb_Up", "footing": 2}
    ).json()
    assert (wall["crossed_by"], wall["kinds"], wall["fall"]) == ("climb_up", ["climb"], "3d6")
    odds = player(f"characters/{borin.ref}/odds?kind=climb&obstacle={wall['id']}").json()
    assert (odds["cleared"], odds["downed"], "distances" in odds) == ("3/10", "21/80", False)
    asked = player(
        "jumps", {"character": borin.ref, "kind": "climb", "obstacle": wall["id"]}
    ).json()
    ruling = {"modifiers": [{"reason": "Dark", "feet": -1}], "faces": [6, 1, 1, 1]}
    done = gm(f"jumps/{asked['id']}/confirm", ruling).json()
    assert (done["kind"], done["outcome"], done["fall_damage"]) == ("climb", "fell", 3)
    assert (done["odds"]["cleared"], "distance" in done) == ("1/4", False)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("obstacles", {"crossed_by": "climb_up", "depth": 20}, "no depth of its own"),
        ("obstacles", {"crossed_by": "climb_up", "footing": 0.5}, "whole points"),
        ("obstacles", {"crossed_by": "climb_up", "is_height": True}, "only for a jump"),
        ("obstacles", {"crossed_by": "fly"}, "climb_down"),
        ("jumps", {"kind": "climb", "gap": 20}, "needs an obstacle"),
        ("jumps", {"kind": "running", "obstacle": "{shaft}"}, "calls for a climb"),
        ("characters/{ann}/odds?kind=running&obstacle={shaft}", None, "needs an obstacle"),
        ("characters/{ann}/odds?kind=climb&gap=5", None, "needs an obstacle"),
        ("obstacles/{shaft}/move", {"characters": ["{ann}"], "place": "bottom"}, "near, far"),
    ],
)
def test_what_makes_no_sense_at_a_climb_is_refused(cast, shaft, path, body, cause):
    more = {"obstacles": {"name": "Wall", "gap": 9}, "jumps": {"character": "{ann}"}}.get(path, {})
    request = json.dumps([path, body and body | more])
    request = request.replace("{ann}", cast.ann.ref).replace("{shaft}", shaft.ref)
    response = bot_for(cast.gm)(*json.loads(request))
    assert (response.status_code, cause in response.text) == (422, True)


def test_a_jump_is_the_default_and_a_kind_is_fixed_once_it_is_tried(cast):
    open_page(cast.gm, cast.url("new-obstacle")).press("Save and show", name="Pit", gap=30, depth=9)
    pit = cast.campaign.obstacles.get()
    editing = open_page(cast.gm, cast.url("edit-obstacle", pit))
    refused = editing.press("Save", kind_name="climb_up")
    assert (pit.kind_name, "A climb has no depth of its own" in refused.text) == ("jump", True)
    refused.press("Save", depth="")
    assert "crossed by jump → climb up" in cast.sentences()[-1]
    climb(cast, cast.ann, fresh(pit))
    with pytest.raises(Refused, match="make a new obstacle"):
        update_obstacle(cast.gm, obstacle=pit, kind_name="climb_down")
    cast.verified()


@pytest.mark.parametrize(("gap", "drawn"), [(10, 40), (40, 160), (300, 180)])
def test_the_picture_puts_the_foot_below_the_top_to_scale(cast, borin, gap, drawn):
    shaft = cast.obstacle(gap, kind_name="climb_down")
    climb(cast, borin, shaft, 1)
    tokens = open_page(cast.player, shaft.get_absolute_url()).soup.select("#picture [data-token]")
    top, foot = (int(token["transform"][:-1].split()[1]) for token in tokens)
    assert foot - top == drawn


def test_the_rules_page_has_the_table(cast):
    page = open_page(cast.player, cast.url("rules")).text
    assert ("Load, fourth band −4" in page, "a fall of half the height" in page) == (True, True)


def test_an_old_climb_replays_under_its_own_table(cast, borin, shaft, monkeypatch):
    climb(cast, borin, shaft, 4)
    tables = rule_tables.current_tables()
    harder = {**tables.checks, "climb": replace(tables.checks["climb"], load=(-3, -6, -9))}
    monkeypatch.setitem(rule_tables.VERSIONS, 99, replace(tables, version=99, checks=harder))
    jump = climb(cast, borin, shaft, 4, 1, 1, 1)
    assert visibility.event_for(cast.gm, jump.entry).outcome == "fell"
    assert cast.verified().replayed == 2


def _set(path, value):
    def forge(body):
        *way, key = path.split(".")
        for step in way:
            body = body[int(step) if step.isdigit() else step]
        assert body[key] != value
        body[key] = value

    return forge


@pytest.mark.usefixtures("seeded")
@pytest.mark.parametrize(
    ("path", "value", "is_seen_twice"),
    [
        ("plan.modifiers.0.feet", "-2", False),
        ("plan.modifiers.2.feet", "20", True),
        ("terms.modifiers.0.feet", "-19", True),
        ("plan.check", "1d20<=9", False),
        ("plan.point", 2, False),
        ("plan.kind", "running", True),
        ("roll.dice.0.face", 21, True),
        ("roll.dice.1.face", 7, True),
        ("outcome", "cleared", True),
        ("place", "near", True),
        ("place", None, True),
        ("origin", "far", False),
        ("origin", None, False),
        ("obstacle.crossed_by", "climb_up", True),
    ],
)
def test_a_forged_climb_fails_to_verify(cast, borin, path, value, is_seen_twice):
    jump = climb(cast, borin, cast.obstacle(60, kind_name="climb_down", footing=Decimal(-20)))
    entries = parsed(cast.history())
    _set(path, value)(body_of(last(entries, "jump.rolled")))
    assert caught_at(history := forged(entries)) == jump.entry.seq
    assert second_opinion(history) == (jump.entry.seq if is_seen_twice else None)


def test_a_forged_move_at_a_climb_fails_to_verify(cast, borin, shaft):
    climb(cast, borin, shaft, 1)
    moving.move_people(cast.gm, obstacle=shaft, characters=[borin], place="near")
    for change in ({"place": "far"}, {"was": "near", "place": "far"}, {"place": "ledge"}):
        entries = parsed(cast.history())
        body_of(entries[-1]).update(change)
        assert caught_at(forged(entries)) == len(entries)
