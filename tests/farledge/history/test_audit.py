"""The audit lists what a player gained by their own changes, and nothing of ordinary play."""

import random
from contextlib import suppress
from decimal import Decimal

import pytest
from django.db import transaction
from django.urls import reverse

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused
from campaign.gear import removing
from campaign.gear.services import (
    add_item,
    add_items,
    pack_goods,
    place_goods,
    set_total,
    update_item,
    use_one,
)
from campaign.party.experience import award_experience
from campaign.people.services import set_role
from campaign.sheets import counts
from campaign.sheets.services import create_character, update_character
from campaign.sheets.sheet import NamedRoll, Sheet, SheetItem
from campaign.treasure.coins import coins
from campaign.treasure.services import divide, transfer
from farledge.history import audit as auditing
from farledge.history.audit import odds
from farledge.history.audit.gains import Stretch
from jumps.dice.services import RollUpAsk, roll_up_character
from jumps.jump.assessment import Ruling
from jumps.jump.events import JumpRolled
from jumps.jump.services import correct_gap
from jumps.obstacles import moving
from jumps.obstacles.lookups import gear_at
from jumps.rolls.services import confirm_roll, void_roll
from tests.cast import fresh, give_item
from tests.clock import later
from tests.factories import item, plate
from tests.pages import open_page
from tests.playing import Game

BOOTS = SheetItem("Boots", worn=True, leaping=True)


def found(cast, **options):
    findings = auditing.audit(fresh(cast.gm), **options).findings
    return [f"{each.gain.changes}: {each.gain.odds}" for each in findings]


def edit(cast, who, by=None, **fields):
    update_character(by or cast.player, character=who, **fields)


def ref_of(who, name):
    return who.items.get(name=name).ref


def change(cast, who, name, by=None, /, **fields):
    update_item(by or cast.player, character=who, ref=ref_of(who, name), **fields)


def hand(cast, giver, name, to):
    give_item(cast.player, character=giver, ref=ref_of(giver, name), to=to)


@pytest.fixture
def borin(cast):
    """With his anvil he makes a 12 ft jump 25% of the time, and without it 69%."""
    rolls = (NamedRoll("Locks", "d%<=25"), NamedRoll("Axe", "1d20+1"))
    return cast.add("Borin", item("Anvil", 110), strength=9, wisdom=8, rolls=rolls)


def test_among_ordinary_changes_it_lists_the_one_that_helped_with_its_odds(cast, borin):
    torch = add_item(cast.player, character=cast.ann, item=item("Torch", 1, quantity=6))
    pip = cast.add("Pip", coins("gp", 20))
    use_one(cast.player, character=cast.ann, ref=torch.ref)
    cast.roll(gap=12)
    transfer(cast.player, source=pip, to=cast.ann, goods={"gp": 2})
    cast.roll(pip, gap=12)
    for who in (cast.ann, pip, borin):
        edit(cast, who, cast.gm, level=2)
    edit(cast, borin, strength=18)
    jump = cast.roll(borin, gap=12)
    edit(cast, borin, strength=9)
    page = open_page(cast.gm, cast.url("audit"))
    (finding,) = page.soup.select("#findings > li")
    assert "taken-back" in finding["class"]
    assert "Strength 9 → 18 before this jump, and back after: 26% became 86% safe." in page.text
    roll, changes = (link["href"] for link in finding.select("a"))
    back, rolled, raised = open_page(cast.gm, changes).soup.select("#entries .timeline > li > div")
    assert roll == jump.get_absolute_url()
    assert all(["18 → 9" in back.text, "jump" in rolled.text, "9 → 18" in raised.text])


def test_an_honest_night_is_empty_and_says_what_was_looked_for(cast):
    new = create_character(cast.player, sheet=Sheet("Tam"))
    cast.throw(new, "3d6")
    edit(cast, new, strength=14, dexterity=16, character_class="Paladin", level=3, move=Decimal(15))
    edit(cast, new, strength=17, rolls=(NamedRoll("Sword", "1d20+1>=25"),))
    for bought in (plate(), item("Rope", 5), BOOTS):
        add_item(cast.player, character=new, item=bought)
    for _ in range(2):
        cast.throw(new, named="Sword")
        roll_up_character(cast.player, RollUpAsk(name="Pip"))
    cast.throw(new, check="save")
    cast.roll(new, gap=12)
    page = open_page(cast.gm, cast.url("audit"))
    assert ("Nothing found." in page.text, "What it looked for" in page.text) == (True, True)
    assert not page.soup.select("#findings, #on-trust")


def test_the_largest_gain_is_first_and_each_change_is_told_once_with_its_best_roll(cast, borin):
    edit(cast, cast.ann, dexterity=13)
    cast.roll(gap=12)
    edit(cast, borin, strength=18)
    for gap in (1, 1, 12, 15, 1):
        cast.roll(borin, gap=gap)
    assert found(cast) == [
        "Strength 9 → 18 before this jump: 25% became 86%",
        "Dexterity 10 → 13 before this jump: 69% became 86%",
    ]


@pytest.mark.parametrize(
    "fields", [{"strength": 15}, {"strength": 5}, {"charisma": 18}, {"notes": "Tall"}]
)
def test_a_change_that_did_not_better_the_odds_is_not_listed(cast, borin, fields):
    cast.roll(borin)
    edit(cast, borin, **fields)
    cast.roll(borin, gap=12)
    assert found(cast) == []


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        ([15, 18], [9], "9 → 18 before this jump, and back after"),
        ([18], [10], "9 → 18 before this jump, and partly back after"),
        ([18, 17, 18], [17, 9], "9 → 18 before this jump, and back after"),
        ([18, 9, 18], [], "9 → 18 before this jump:"),
    ],
)
def test_a_change_in_steps_is_followed_from_its_first_value(cast, borin, before, after, told):
    for strength in before:
        edit(cast, borin, strength=strength)
    cast.roll(borin, gap=12)
    for strength in after:
        edit(cast, borin, strength=strength)
    (finding,) = found(cast)
    assert finding.startswith(f"Strength {told}")


def test_a_score_that_was_lowered_and_restored_is_no_gain(cast):
    borin = cast.add("Borin", strength=18)
    for strength in (9, 18):
        edit(cast, borin, strength=strength)
    cast.roll(borin, gap=12)
    assert found(cast) == []


def test_two_changes_that_mask_each_other_are_found_together(cast, borin):
    cast.roll(borin)
    edit(cast, borin, strength=18)
    add_item(cast.player, character=borin, item=BOOTS)
    cast.roll(borin, gap=10)
    assert found(cast) == [
        "Strength 9 → 18 and Boots (leaping no → yes) before this jump: 69% became 100%"
    ]


def _give(cast, borin):
    hand(cast, borin, "Anvil", cast.ann)
    yield
    hand(cast, cast.ann, "Anvil", borin)


def _give_in_a_ring(cast, borin):
    hand(cast, borin, "Anvil", cast.ann)
    yield
    hand(cast, cast.ann, "Anvil", pip := cast.add("Pip"))
    hand(cast, pip, "Anvil", borin)


def _drop(cast, borin):
    update_item(cast.player, character=borin, ref=ref_of(borin, "Anvil"), dropped=True)
    yield
    place_goods(cast.player, character=borin, goods={ref_of(borin, "Anvil"): 1}, place="carried")


def _remove(cast, borin):
    removing.delete_item(cast.player, character=borin, ref=ref_of(borin, "Anvil"))
    yield
    removing.undo_removal(cast.player, character=borin, ref=borin.removals.get().ref)


def _retype(cast, borin):
    removing.delete_item(cast.player, character=borin, ref=ref_of(borin, "Anvil"))
    yield
    add_item(cast.player, character=borin, item=item("anvil ", 110))


def _reweigh(cast, borin):
    update_item(cast.player, character=borin, ref=ref_of(borin, "Anvil"), weight=Decimal(0))
    yield
    update_item(cast.player, character=borin, ref=ref_of(borin, "Anvil"), weight=Decimal(110))


def _use_up(cast, borin):
    use_one(cast.player, character=borin, ref=ref_of(borin, "Anvil"))
    yield
    change(cast, borin, "Anvil", quantity=1)


GEAR_TRICKS = [_give, _give_in_a_ring, _drop, _remove, _retype, _reweigh, _use_up]


@pytest.mark.parametrize("trick", GEAR_TRICKS)
def test_gear_that_comes_back_after_a_jump_is_listed_and_only_then(cast, borin, trick):
    next(steps := trick(cast, borin))
    cast.roll(borin, gap=12)
    what = "Anvil (weight 110 → 0 lb)" if trick is _reweigh else "Load 110 → 0 lb (Anvil)"
    gain = what + " before this jump{}: 25% became 69%"
    assert found(cast) == [gain.format("")] * (trick is _reweigh)
    add_item(cast.player, character=borin, item=item("Feather", 1))
    next(steps, None)
    assert found(cast) == [gain.format(", and back after")]


@pytest.mark.parametrize(
    ("out", "back"), [([1000], 1000), ([1000], 999), ([1000], 1001), ([500, 500], 1000)]
)
def test_gold_that_is_typed_off_and_on_again_is_listed(cast, out, back):
    rich = cast.add("Rich", coins("gp", 1100))
    for gp in out:
        counts.change_count(cast.player, character=rich, what="gp", by=-gp)
    cast.roll(rich, gap=12)
    counts.change_count(cast.player, character=rich, what="gp", by=back)
    assert found(cast) == [
        "Load 110 → 10 lb (Gold pieces) before this jump, and back after: 25% became 69%"
    ]


@pytest.mark.parametrize("is_divided", [True, False])
def test_gold_that_comes_back_in_another_way_is_listed(cast, is_divided):
    rich, bag = cast.add("Rich", coins("gp", 1100)), cast.stash("Bag", by=cast.player)
    transfer(cast.player, source=rich, to=bag, goods={"gp": 1000})
    cast.roll(rich, gap=12)
    if is_divided:
        divide(cast.player, source=bag, shares={rich: 1})
    else:
        transfer(cast.player, source=bag, to=cast.ann, goods={"gp": 1000})
        transfer(cast.player, source=cast.ann, to=rich, goods={"gp": 1000})
    assert found(cast)[0].endswith("and back after: 25% became 69%")


def test_things_that_come_back_as_one_list_or_out_of_their_pack_are_listed(cast):
    things = [item("Anvil", 60), item("Chest", 50)]
    wat = cast.add("Wat", *things)
    pip = cast.add("Pip", SheetItem("Pack", container=True, contents=(item("Anvil", 110),)))
    for thing in things:
        removing.delete_item(cast.player, character=wat, ref=ref_of(wat, thing.name))
    change(cast, pip, "Pack", dropped=True)
    for who in (wat, pip):
        cast.roll(who, gap=12)
    add_items(cast.player, character=wat, items=things)
    place_goods(cast.player, character=pip, goods={ref_of(pip, "Anvil"): 1}, place="carried")
    assert [each.split(" before")[0] for each in found(cast)] == [
        "Load 110 → 0 lb (Anvil and Chest)",
        "Load 110 → 0 lb (Pack)",
    ]


def _bag(cast, borin):
    sack = add_item(cast.player, character=borin, item=SheetItem("Sack", container=True))
    change(cast, borin, "Sack", weightless_contents=True)
    pack_goods(cast.player, character=borin, goods={ref_of(borin, "Anvil"): 1}, inside=sack.ref)
    return "Sack (weightless contents no → yes)"


def _boots(cast, borin):
    add_item(cast.player, character=borin, item=SheetItem("Boots", leaping=True))
    change(cast, borin, "Boots", worn=True, name="Old boots")
    return "Old boots (leaping no → yes)"


def _ring(cast, borin):
    add_item(cast.gm, character=borin, item=SheetItem("Ring", dropped=True))
    change(cast, borin, "Ring", jump_bonus=Decimal(20))
    change(cast, borin, "Ring", dropped=False, worn=True)
    return "Ring (jump bonus 0 → 20 ft)"


def _retype_lighter(cast, borin):
    removing.delete_item(cast.player, character=borin, ref=ref_of(borin, "Anvil"))
    add_item(cast.player, character=borin, item=item("Anvil", 1))
    return "Anvil (weight 110 → 1 lb)"


@pytest.mark.parametrize("trick", [_bag, _boots, _ring, _retype_lighter])
def test_a_thing_that_is_made_magic_or_lighter_is_listed_however_it_is_done(cast, borin, trick):
    cast.roll(borin, gap=12)
    what = trick(cast, borin)
    cast.roll(borin, gap=12)
    assert [each.split(" before this jump: 25% became")[0] for each in found(cast)] == [what]


def test_a_weight_that_was_put_right_or_is_gone_by_the_jump_is_not_listed(cast, borin):
    new, wat = create_character(cast.player, sheet=Sheet("Tam")), cast.add("Wat", item("Keg", 110))
    add_item(cast.player, character=new, item=item("Chain mail", 400))
    change(cast, new, "Chain mail", weight=Decimal(40))
    change(cast, borin, "Anvil", weight=Decimal(0))
    change(cast, borin, "Anvil", cast.gm, weight=Decimal(110))
    change(cast, wat, "Keg", weight=Decimal(11))
    removing.delete_item(cast.player, character=wat, ref=ref_of(wat, "Keg"))
    for who in (new, borin, wat):
        cast.roll(who, gap=12)
    assert found(cast) == []


def test_two_changes_in_one_save_are_each_told_with_their_own_roll(cast, borin):
    edit(cast, borin, strength=18, rolls=(NamedRoll("locks", "d%<=99"),))
    cast.roll(borin, gap=12)
    cast.throw(borin, named="locks")
    assert found(cast) == [
        "Roll “locks” d%<=25 → d%<=99 before this roll: 25% became 99%",
        "Strength 9 → 18 before this jump: 25% became 86%",
    ]


@pytest.mark.parametrize("strength", [9, 15])
def test_what_a_gm_does_afterwards_is_not_the_player_taking_it_back(cast, borin, strength):
    edit(cast, borin, strength=18)
    cast.roll(borin, gap=12)
    edit(cast, borin, cast.gm, strength=strength)
    assert found(cast) == ["Strength 9 → 18 before this jump: 25% became 86%"]


@pytest.mark.parametrize("hours", [None, 0, 50])
@pytest.mark.parametrize(("steps", "is_listed"), [([35], False), ([45, 65, 85], True)])
def test_a_level_excuses_as_much_as_a_level_brings(cast, borin, hours, steps, is_listed):
    """With no hours, they fill in the level last."""
    cast.throw(borin, named="Locks")
    award_experience(cast.gm, characters=[borin], each=2000)
    if hours is not None:
        edit(cast, borin, level=2)
    with later(hours=hours or 0):
        for chance in steps:
            edit(cast, borin, rolls=(NamedRoll("Locks", f"d%<={chance}"),))
        edit(cast, borin, level=2)
        cast.throw(borin, named="Locks")
    assert len(found(cast)) == is_listed


def test_a_total_load_that_is_lowered_for_a_jump_is_listed(cast):
    for total in (110, 20):
        set_total(cast.player, character=cast.ann, total=Decimal(total))
    cast.roll(gap=12)
    set_total(cast.player, character=cast.ann, total=Decimal(110))
    assert found(cast) == ["Load 110 → 20 lb before this jump, and back after: 25% became 69%"]


def test_a_jump_that_could_not_have_been_made_at_all_says_so(cast):
    ox = cast.add("Ox", item("Anvil", 400))
    next(steps := _give(cast, ox))
    cast.roll(ox, gap=9)
    next(steps, None)
    assert found(cast)[0].endswith("no chance became 100%")


def test_armor_is_suspect_only_if_it_goes_straight_back_on(cast):
    knight = cast.add("Knight", plate())
    armor = {"character": knight, "ref": knight.items.get().ref}
    update_item(cast.player, **armor, worn=False)
    cast.roll(knight, gap=12)
    assert found(cast) == []
    update_item(cast.player, **armor, worn=True)
    assert found(cast) == [
        "Armor worn plate → none before this jump, and back after: 11% became 69%"
    ]


def test_gear_on_a_board_and_gold_that_is_spent_and_looted_are_ordinary(cast, borin):
    pit, rich = cast.obstacle(12), cast.add("Rich", coins("gp", 1100))
    drops = {ref_of(borin, "Anvil"): 1}
    moving.throw_gear(cast.player, obstacle=pit, character=borin, drops=drops, place="far")
    cast.roll(borin, obstacle=pit)
    moving.pick_up(cast.gm, obstacle=pit, item=gear_at(cast.gm, pit).get(), by=borin)
    cast.roll(borin, gap=12, drops=drops)
    update_item(cast.player, character=borin, ref=ref_of(borin, "Anvil"), dropped=False)
    counts.change_count(cast.player, character=rich, what="gp", by=-1000)
    cast.roll(rich, gap=12)
    counts.change_count(cast.player, character=rich, what="gp", by=1200)
    divide(cast.gm, source=cast.stash("Hoard", coins("gp", 1000)), shares={rich: 1})
    assert found(cast) == []


def test_gear_that_is_fetched_long_after_was_not_lent_for_the_jump(cast, borin):
    next(steps := _give(cast, borin))
    cast.roll(borin, gap=12)
    for _ in range(11):
        counts.change_count(cast.player, character=borin, what="xp", by=1)
    with later(days=7):
        next(steps, None)
    assert found(cast) == []


def test_a_passenger_who_is_made_lighter_for_the_jump_is_listed(cast):
    pip, pit = cast.add("Pip", ancestry="Halfling"), cast.obstacle(12)
    add_item(cast.player, character=cast.ann, item=item("Pack", 50))
    cast.throw(pip, check="save")
    edit(cast, pip, body_weight=Decimal(1))
    cast.roll(obstacle=pit, passenger=pip)
    assert found(cast) == ["Pip's body weight 60 → 1 lb before this jump: 25% became 69%"]


@pytest.mark.parametrize(
    ("fields", "roll", "told"),
    [
        ({"wisdom": 18}, {"check": "wisdom", "modifier": -2}, ("Wisdom 8 → 18", 30, 80)),
        ({"level": 9}, {"check": "save"}, ("Save 14 → 6 (level 1 → 9)", 35, 75)),
        (
            {"rolls": (NamedRoll("Locks", "d%<=95"),)},
            {"named": "Locks"},
            ("Roll “Locks” d%<=25 → d%<=95", 25, 95),
        ),
        (
            {"rolls": (NamedRoll("Axe", "1d20+5"),)},
            {"named": "Axe", "faces": (12,)},
            ("Roll “Axe” 1d20+1 → 1d20+5", 25, 45),
        ),
    ],
)
def test_other_rolls_are_judged_by_the_one_number_that_they_read(cast, borin, fields, roll, told):
    change_settings(cast.gm, typed_dice=True)
    cast.throw(borin, check="charisma")
    edit(cast, borin, **fields)
    cast.throw(borin, check="charisma")
    cast.throw(borin, **roll)
    assert found(cast) == ["{} before this roll: {}% became {}%".format(*told)]


def test_a_level_that_a_gm_gave_the_experience_for_is_ordinary_and_a_second_is_not(cast, borin):
    cast.throw(borin, check="save")
    award_experience(cast.gm, characters=[borin], each=2000)
    edit(cast, borin, level=2, rolls=(NamedRoll("Locks", "d%<=30"),))
    cast.throw(borin, check="save")
    cast.throw(borin, named="Locks")
    assert found(cast) == []
    edit(cast, borin, level=3)
    cast.throw(borin, check="save")
    assert found(cast) == ["Save 13 → 12 (level 2 → 3) before this roll: 40% became 45%"]


def test_it_goes_by_who_was_a_gm_at_the_time(cast, borin):
    edit(cast, borin, strength=18)
    cast.roll(borin, gap=12)
    set_role(cast.gm, target=cast.player, is_gm=True)
    edit(cast, cast.ann, fresh(cast.player), strength=18)
    cast.roll(gap=12)
    assert len(found(cast)) == 1
    set_role(cast.gm, target=cast.player, is_gm=False)
    assert len(found(cast)) == 1


def test_voids_rulings_corrections_typed_dice_and_bonuses_have_a_quiet_list(cast):
    change_settings(cast.gm, typed_dice=True)
    cast.roll()
    void_roll(cast.gm, roll=cast.roll(), reason="Cocked")
    confirm_roll(cast.gm, roll=cast.ask(), ruling=Ruling(gap=Decimal(9), reason="It narrows"))
    correct_gap(cast.gm, jump=cast.roll(), gap=Decimal(2), reason="Misread")
    cast.throw(dice="d6", faces=(6,), by=cast.gm)
    cast.throw(cast.ann, check="save", modifier=5)
    page = open_page(cast.gm, cast.url("audit"))
    quiet = page.soup.find(id="on-trust")
    assert ("Nothing found." in page.text, quiet.has_attr("open")) == (True, False)
    rows = [row.text for row in quiet.select("li:not(.day)")]
    words = ["at +5", "typed dice", "Misread", "It narrows", "Cocked"]
    assert [each in row for each, row in zip(words, rows, strict=True)] == [True] * 5


def test_what_was_judged_earlier_is_kept_and_older_entries_are_a_page_away(
    cast, borin, monkeypatch
):
    for name, figure in (("PAGE", 20), ("LOOK_AHEAD", 3), ("LOOK_BACK", 5)):
        monkeypatch.setattr(auditing, name, figure)
    edit(cast, borin, strength=18)
    made = cast.roll(borin, gap=12).entry.seq
    edit(cast, borin, strength=9)
    (finding,) = found(cast)
    while cast.campaign.revision < made + 19:
        cast.throw(dice="d6")
        assert found(cast) == [finding]
    cast.throw(dice="d6")
    page = open_page(cast.gm, cast.url("audit"))
    older = page.soup.find("a", string="Look further back")["href"]
    assert "Nothing found." in page.text
    assert finding in open_page(cast.gm, cast.url("audit") + older).text


def test_what_was_judged_of_a_history_that_is_gone_is_forgotten(cast, borin, monkeypatch):
    monkeypatch.setattr(auditing, "LOOK_AHEAD", 1)
    with transaction.atomic():
        edit(cast, borin, strength=18)
        cast.roll(borin, gap=12)
        edit(cast, borin, strength=9)
        assert len(found(cast)) == 1
        transaction.set_rollback(True)
    for _ in range(5):
        cast.throw(dice="d6")
    assert found(cast) == []


class HonestTable:
    """Plays at random, and only as the rules of ordinary play allow."""

    def __init__(self, cast, seed):
        self.cast, self.random, self.party = cast, random.Random(seed), []
        self.pit = cast.obstacle(11)
        for _ in range(3):
            self.make()

    def pick(self, *options):
        return self.random.choice(options)

    @property
    def who(self):
        return fresh(self.pick(*self.party))

    def make(self):
        new = create_character(self.cast.player, sheet=Sheet(f"Hero {len(self.party)}"))
        scores = {name: self.random.randint(3, 18) for name in ("strength", "dexterity", "wisdom")}
        edit(self.cast, new, **scores, character_class=self.pick("Fighter", "Thief", "Paladin"))
        edit(self.cast, new, level=self.pick(1, 2), rolls=(NamedRoll("Axe", "1d20>=15"),), max_hp=9)
        # Near the end of a band, so that a torch can matter.
        add_item(self.cast.player, character=new, item=item("Torch", 2, quantity=self.pick(37, 38)))
        self.party.append(new)

    def shop(self):
        who, thing = self.who, self.pick(item("Torch", 2), item("Rope", 8), plate())
        add_item(self.cast.player, character=who, item=thing)

    def use(self):
        who = self.who
        for row in who.items.filter(name="Torch", dropped=False)[:1]:
            use_one(self.cast.player, character=who, ref=row.ref)

    def give(self):
        """Only ever down the line, so that nothing comes back."""
        giver, to = sorted(self.random.sample(self.party, 2), key=self.party.index)
        for row in giver.items.filter(name__in=("Rope", "Torch"), dropped=False, quantity__gt=0)[
            :1
        ]:
            give_item(self.cast.player, character=giver, ref=row.ref, to=to, quantity=1)

    def award(self):
        who = self.who
        award_experience(self.cast.gm, characters=[who], each=2000)
        edit(self.cast, who, self.pick(self.cast.gm, self.cast.player), level=who.level + 1)

    def wish(self):
        edit(self.cast, self.who, self.cast.gm, strength=self.pick(6, 18))

    def loot(self):
        hoard = self.cast.stash("Hoard", coins("gp", self.pick(20, 300)))
        divide(self.cast.gm, source=hoard, shares=dict.fromkeys(self.party, 1))

    def spend(self):
        counts.change_count(self.cast.player, character=self.who, what="gp", by=-self.pick(5, 50))

    def hurt(self):
        counts.change_count(self.cast.player, character=self.who, what="hp", by=self.pick(-2, 2))

    def jump(self):
        self.cast.roll(self.who, **self.pick({"obstacle": self.pit}, {"gap": 10}, {"gap": 12}))

    def roll(self):
        who, what = self.who, self.pick({"check": "save"}, {"check": "strength"}, {"named": "Axe"})
        for _ in range(2):
            self.cast.throw(who, **what)

    def play(self, steps):
        weights = {self.make: 1, self.shop: 3, self.use: 5, self.give: 4, self.award: 2}
        weights |= {self.wish: 1, self.loot: 1, self.spend: 2, self.hurt: 1}
        weights |= {self.jump: 8, self.roll: 3}
        for move in self.random.choices(list(weights), list(weights.values()), k=steps):
            with suppress(Refused):
                move()


@pytest.mark.parametrize("seed", range(4))
def test_an_honest_campaign_played_at_random_has_an_empty_audit(cast, seed):
    HonestTable(cast, seed).play(70)
    assert (cast.campaign.jumps.count() > 5, found(cast)) == (True, [])


def _raise_strength(cast, borin):
    edit(cast, borin, strength=18)
    yield
    edit(cast, borin, strength=9)


@pytest.mark.parametrize(("seed", "trick"), [*enumerate([_raise_strength, _give, _drop, _reweigh])])
def test_one_trick_among_honest_play_is_found_first(cast, borin, seed, trick):
    (table := HonestTable(cast, seed)).play(20)
    edit(cast, cast.ann, wisdom=11)  # a small gain, which must not come first
    cast.throw(cast.ann, check="wisdom")
    edit(cast, cast.ann, wisdom=12)
    next(steps := trick(cast, borin))
    table.play(5)
    jump = cast.roll(borin, gap=12)
    table.play(5)
    next(steps, None)
    cast.throw(cast.ann, check="wisdom")
    table.play(15)
    first, small = auditing.audit(fresh(cast.gm)).findings
    assert (first.gain.roll_ref, bool(first.gain.undoings)) == (jump.ref, True)
    assert small.gain.odds == "55% became 60%"


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_played_each_finding_bettered_the_odds_that_its_roll_records(db, seeded, seed):
    game = Game.start(seed).play(200)
    stretch = Stretch(game.campaign, range(game.campaign.revision + 1))
    jumps = [made for made in stretch.rolls.values() if isinstance(made.result, JumpRolled)]
    for jump in (made.result for made in jumps):
        rule = game.campaign.rule_versions.get(number=jump.rule.number).rule
        assert odds.of_jump(jump, rule)([]) == jump.odds.safe
    for gain in filter(None, map(stretch.gain_of, stretch.rolls.values())):
        assert gain.size > 0
    assert (
        len(jumps) > 3,
        open_page(game.gm, reverse("audit", args=[game.campaign_id])).response.status_code,
    ) == (True, 200)
