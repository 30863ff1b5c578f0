"""The clock's rules, mostly as the API gives them."""

import io
import json
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from hashlib import sha256

import pytest
from django.core.exceptions import PermissionDenied

from campaign.core.errors import Refused, Stale
from campaign.gear.services import add_item, update_item, use_one
from campaign.party.services import set_presence
from campaign.sheets.counts import change_count
from campaign.sheets.services import update_character
from campaign.sheets.sheet import walk
from campaign.treasure.services import transfer
from farledge import archive
from jumps.clock import services, timers
from jumps.clock.lookups import clock_of
from jumps.clock.rules import MOST_TIMERS, TableClock, Timer
from jumps.rolls.services import roll_again, void_roll
from tests.cast import bot_for, fresh
from tests.factories import item
from tests.farledge.archive.test_archive import exported, imported
from tests.forging import body_of, caught_at, forged, last, parsed, second_opinion


def torches(count=4):
    return item("Torch", 1, quantity=count)


def oil(count=1):
    return item("Flask of oil", 1, quantity=count)


def rations(kind="Iron", **fields):
    return item(f"{kind} rations", 7.5, uses=7, **fields)


LANTERN = item("Lantern", 2)


def ref_of(character, name):
    return character.items.filter(name=name).first().ref


def light(cast, character, name="Torch", by=None, **options):
    timers.light(by or cast.player, character=character, ref=ref_of(character, name), **options)


def left(character, name):
    return sum(each.uses_left for each in walk(character.inventory()) if each.name == name)


def turns(cast, count=1, **options):
    services.pass_turns(cast.gm, turns=count, **{"wandering": False, **options})


def read(member):
    return bot_for(member)("clock").json()


def burning(member):
    return [(each["label"], each["turns_left"]) for each in read(member)["timers"]]


def a_timer(cast, label):
    return next(each.ref for each in clock_of(cast.campaign).timers if each.label == label)


def dice_show(monkeypatch, *faces):
    """One face for each roll, on all of its dice. Such a history does not verify."""
    rolls = (lambda *_, face=face: face for face in faces)
    monkeypatch.setattr("jumps.proof.faces.seeded_faces", lambda *_: next(rolls))


def test_before_it_starts_it_reads_day_1_turn_0(cast):
    assert read(cast.player) == {
        "day": 1,
        "turn": 0,
        "turns_of_light": 0,
        "rest_due": False,
        "dark": True,
        "feet_a_turn": "120",
        "miles_a_day": "24",
        "timers": [],
    }


def test_the_worked_figures(cast):
    tam = cast.add("Tam", torches(4), LANTERN, oil())
    cast.add("Borin", item("Statue", 95), strength=7)
    lit = bot_for(cast.player)(f"characters/{tam.ref}/items/{ref_of(tam, 'Torch')}/light", {})
    assert (lit.status_code, lit.json()["turns_of_light"], left(tam, "Torch")) == (200, 48, 3)
    clock = bot_for(cast.gm)("clock/advance", {"turns": 4, "wandering": False}).json()
    (torch,) = clock["timers"]
    assert (torch["label"], torch["character"], torch["turns_left"]) == ("Torch", tam.ref, 2)
    assert (clock["turn"], clock["turns_of_light"]) == (4, 44)
    assert (clock["feet_a_turn"], clock["miles_a_day"]) == ("90", "18")
    assert cast.verified()


@pytest.mark.parametrize(("name", "lasts"), [("Torch", 6), ("Candle", 6), ("Lantern", 24)])
def test_how_long_each_light_burns(cast, name, lasts):
    light(cast, cast.add("Tam", item(name, 1), oil()), name)
    turns(cast, lasts - 1)
    assert (burning(cast.player), read(cast.player)["dark"]) == ([(name, 1)], False)
    turns(cast)
    assert (burning(cast.player), read(cast.player)["dark"]) == ([], True)
    assert cast.sentences()[-1].endswith(f"Tam's {name.lower()} went out.")


def test_only_what_is_at_hand_and_here_gives_light(cast):
    cast.add("Tam", torches(1), item("Pack", 1, torches(), dropped=True), oil(2))
    cast.add("Pip", replace(LANTERN, stored=True), item("Gold candle", 1, kind="treasure"))
    cast.stash("Cache", torches())
    cast.stash("Goblin", torches(), role="creature")
    cast.add("Lurker", torches(), hidden=True)
    away = cast.add("Away", torches(), LANTERN)
    set_presence(cast.gm, present={away.ref: False})
    assert read(cast.gm)["turns_of_light"] == 6
    cast.mule(LANTERN)
    assert read(cast.gm)["turns_of_light"] == 6 + 48


def test_a_light_that_is_put_out_or_away_keeps_its_turns(cast):
    tam = cast.add("Tam", torches(1))
    light(cast, tam)
    turns(cast, 2)
    timers.set_burning(cast.player, ref=(ref := a_timer(cast, "Torch")), burning=False)
    turns(cast, 9)
    assert (read(cast.gm)["dark"], read(cast.gm)["turns_of_light"]) == (True, 4)
    timers.set_burning(cast.player, ref=ref, burning=True)
    set_presence(cast.gm, present={tam.ref: False})
    turns(cast, 9)
    assert burning(cast.gm) == []
    set_presence(cast.gm, present={tam.ref: True})
    turns(cast)
    assert burning(cast.gm) == [("Torch", 3)]
    with pytest.raises(PermissionDenied):
        timers.set_burning(cast.other, ref=ref, burning=False)
    assert cast.verified()


def test_a_flask_comes_from_the_bearer_or_else_a_shared_animal_that_is_here(cast):
    tam, mule = cast.add("Tam", LANTERN, oil()), cast.mule(oil(2))
    cast.add("Pip", oil(5))
    light(cast, tam, "Lantern")
    with pytest.raises(Stale, match="already burning"):
        light(cast, tam, "Lantern")
    turns(cast, 23)
    for shared, present in ((False, True), (True, False)):
        update_character(cast.gm, character=mule, shared=shared, present=present)
        with pytest.raises(Stale, match="no flask of oil"):
            light(cast, tam, "Lantern")
    update_character(cast.gm, character=mule, present=True)
    light(cast, tam, "Lantern")
    assert (left(tam, "Flask of oil"), left(mule, "Flask of oil")) == (0, 1)
    assert (burning(cast.player), left(tam, "Lantern")) == ([("Lantern", 25)], 1)
    assert cast.verified()


@pytest.mark.parametrize("then", ["stays", "leaves", "dies"])
@pytest.mark.parametrize("had_one", [False, True])
def test_a_lit_lantern_goes_with_whoever_is_handed_it(cast, then, had_one):
    tam, pip = cast.add("Tam", LANTERN, oil()), cast.add("Pip", oil(), *[LANTERN] * had_one)
    update_character(cast.gm, character=pip, owner=cast.other)
    light(cast, tam, "Lantern")
    transfer(cast.player, source=tam, to=pip, goods={ref_of(tam, "Lantern"): 1})
    fate = {"stays": {}, "leaves": {"present": False}, "dies": {"status": "dead"}}[then]
    update_character(cast.gm, character=tam, **fate)
    turns(cast, 4)
    (lantern,) = read(cast.gm)["timers"]
    assert (lantern["character"], lantern["turns_left"]) == (pip.ref, 20)
    for is_lit in (False, True):
        timers.set_burning(cast.other, ref=lantern["id"], burning=is_lit)
    turns(cast, 20)
    assert cast.sentences()[-1].endswith("Pip's lantern went out.")
    assert cast.verified()


def test_a_lantern_that_is_left_burns_on_and_no_other_stands_in_for_it(cast):
    tam, pip = cast.add("Tam", LANTERN, oil()), cast.add("Pip", replace(LANTERN, quantity=2))
    light(cast, tam, "Lantern")
    update_item(cast.player, character=tam, ref=(ref := ref_of(tam, "Lantern")), dropped=True)
    assert (read(cast.gm)["dark"], read(cast.gm)["turns_of_light"]) == (True, 0)
    with pytest.raises(Stale, match="no flask of oil"):
        light(cast, pip, "Lantern")
    turns(cast, 4)
    update_item(cast.player, character=tam, ref=ref, dropped=False)
    assert burning(cast.gm) == [("Lantern", 20)]


def test_no_meal_takes_a_bag_or_what_may_be_a_weeks_food(cast):
    bag, week = item("Bag of food", 1, rations(used=6)), item("Rations (7 days)", 7)
    tam = cast.add("Tam", bag, week)
    services.pass_days(cast.gm, days=2)
    assert [left(tam, name) for name in (bag.name, week.name, "Iron rations")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("thing", "status", "why"),
    [
        (item("Rope", 1), 422, "not an ordinary torch"),
        (oil(), 422, "not an ordinary torch"),
        (replace(item("Box of candles", 1), container=True), 422, "not an ordinary torch"),
        (item("Torch", 1, capacity=Decimal(5)), 422, "not an ordinary torch"),
        (item("Torches (6)", 15), 422, "sounds like several"),
        (torches(0), 409, "none left"),
        (replace(torches(), dropped=True), 409, "not at hand"),
    ],
)
def test_what_cannot_be_lit_says_why(cast, thing, status, why):
    tam = cast.add("Tam", thing)
    before = cast.campaign.revision
    reply = bot_for(cast.player)(f"characters/{tam.ref}/items/{tam.items.get().ref}/light", {})
    assert (reply.status_code, cast.campaign.revision) == (status, before)
    assert why in reply.json()["detail"]


def test_a_hidden_creature_cannot_give_itself_away_with_a_light(cast):
    with pytest.raises(Refused, match="not one of the party"):
        light(cast, cast.add("Lurker", torches(), hidden=True), by=cast.gm)


def test_rest_is_due_after_five_turns_without_one(cast):
    due = []
    for rest in (*[False] * 6, True, *[False] * 5):
        turns(cast, rest=rest)
        due.append(read(cast.player)["rest_due"])
    assert due == [*[False] * 4, True, True, *[False] * 5, True]
    services.pass_days(cast.gm)
    assert not read(cast.player)["rest_due"]


def test_every_second_turn_has_a_secret_check_that_is_proved(cast, seeded):
    for _ in range(5):
        turns(cast, wandering=True)
    checks = bot_for(cast.gm)("rolls").json()["items"]
    assert {(each["label"], each["formula"], each["secret"]) for each in checks} == {
        ("day 1, turn 2", "1d6<=1", True),
        ("day 1, turn 4", "1d6<=1", True),
    }
    assert bot_for(cast.player)("rolls").json()["items"] == []
    assert cast.verified().replayed == 2


def test_several_turns_stop_at_a_check_that_comes_up_and_record_no_more(cast, monkeypatch):
    dice_show(monkeypatch, 3, 2, 1)
    light(cast, cast.add("Tam", LANTERN, oil()), "Lantern")
    clock = bot_for(cast.gm)("clock/advance", {"turns": 97}).json()
    assert (clock["turn"], clock["came_up"], burning(cast.gm)) == (6, True, [("Lantern", 18)])
    body = parsed(cast.history())[-1]["body"]
    assert (body["turns"], 97 in body.values()) == (6, False)
    assert "came_up" not in read(cast.player)


def test_a_campaign_can_change_the_checks_or_turn_them_off(cast, monkeypatch):
    dice_show(monkeypatch, 3, 2)
    services.set_wandering(cast.gm, every=3, in_six=2)
    turns(cast, 20, wandering=True)
    assert [each.formula for each in cast.events("wandering.rolled")] == ["1d6<=2"] * 2
    services.set_wandering(cast.gm, every=0)
    turns(cast, 20, wandering=True)
    assert (read(cast.gm)["turn"], len(cast.events("wandering.rolled"))) == (26, 2)


def test_a_check_is_not_rolled_again_but_can_be_voided_before_its_turn_is_taken_back(cast):
    turns(cast, 2, wandering=True)
    void_roll(cast.gm, check := cast.campaign.instantrolls.get(), "Cocked")
    with pytest.raises(Refused, match="made by the clock"):
        roll_again(cast.gm, check)
    services.take_back(cast.gm)
    assert (read(cast.gm)["turn"], cast.verified().voided) == (0, 1)


def test_timers_run_down_and_only_their_setter_or_a_gm_ends_them(cast):
    bot_for(cast.player)("clock/timers", {"label": "Bless", "turns": 6})
    bot_for(cast.gm)("clock/timers", {"label": "Guards", "turns": 3, "hidden": True})
    turns(cast, 2)
    assert (burning(cast.player), burning(cast.gm)) == (
        [("Bless", 4)],
        [("Guards", 1), ("Bless", 4)],
    )
    bless, guards = (f"clock/timers/{a_timer(cast, name)}" for name in ("Bless", "Guards"))
    player, nothing = bot_for(cast.player), "clock/timers/0123456789ab"
    assert player(guards, {}, "DELETE").json() == player(nothing, {}, "DELETE").json()
    assert player("clock/timers", {"label": "X", "turns": 1, "hidden": True}).status_code == 403
    assert bot_for(cast.other)(bless, {}, "DELETE").status_code == 403
    assert player(bless, {}, "DELETE").json()["timers"] == []
    assert cast.verified()


def test_hidden_timers_take_none_of_the_room_for_open_ones(cast):
    for _ in range(MOST_TIMERS):
        timers.start_timer(cast.gm, label="Trap", turns=9, hidden=True)
    with pytest.raises(Refused, match="at most 100"):
        timers.start_timer(cast.gm, label="Trap", turns=9, hidden=True)
    timers.start_timer(cast.player, label="Bless", turns=6)
    assert burning(cast.player) == [("Bless", 6)]


def test_a_new_day_feeds_those_who_are_here_and_ends_every_light_and_timer(cast):
    tam, mule = cast.add("Tam", torches(), rations(), rations("Standard", used=5)), cast.mule()
    add_item(cast.gm, character=mule, item=rations(used=3))
    porter, away = cast.stash("Porter", role="hireling"), cast.add("Away", rations())
    goblin = cast.stash("Goblin", rations(), role="creature")
    set_presence(cast.gm, present={away.ref: False})
    light(cast, tam)
    timers.start_timer(cast.gm, label="Guards", turns=9, hidden=True)
    turns(cast, 3)
    clock = bot_for(cast.gm)("clock/advance", {"days": 3}).json()
    assert (clock["day"], clock["turn"], clock["timers"]) == (4, 0, [])
    assert (left(tam, "Standard rations"), left(tam, "Iron rations")) == (0, 6)
    assert [left(each, "Iron rations") for each in (mule, away, goblin)] == [0, 7, 7]
    assert cast.sentences()[-1] == (
        "gwen advanced the clock by 3 days, to day 4. The party ate 7 meals. "
        "The new day ended Tam's torch. "
        f"Ann and {porter} went hungry."
    )
    bot_for(cast.gm)("clock/advance", {"days": 2, "eat": False})
    assert (left(tam, "Iron rations"), cast.events()[-1].hungry) == (6, ())
    assert cast.verified()


def test_a_day_of_rest_heals_1d3_up_to_the_maximum(cast, monkeypatch):
    dice_show(monkeypatch, 2, 3, 1)
    figures = [(3, 20), (11, 12), (-4, 8), (8, 8), (5, None), (14, 12)]
    party = [cast.add(f"P{hp}", hp=hp, max_hp=most) for hp, most in figures]
    party.append(cast.mule(hp=1, max_hp=9))
    services.pass_days(cast.gm)
    assert cast.events("dice.rolled") == []
    services.pass_days(cast.gm, days=2, rest=True)
    assert [fresh(each).hp for each in party] == [7, 12, -2, 8, 5, 14, 1]
    assert [each.formula for each in cast.events("dice.rolled")] == ["2d3"] * 3


@pytest.mark.parametrize(
    "body", [{}, {"turns": 1, "days": 1}, {"turns": 0}, {"turns": 145}, {"days": 101}, {"days": -1}]
)
def test_a_step_is_some_turns_or_some_days(cast, body):
    assert bot_for(cast.gm)("clock/advance", body).status_code == 422
    assert cast.campaign.clock == {}


def test_a_day_that_would_change_too_many_sheets_is_refused_whole(cast, monkeypatch):
    monkeypatch.setattr(services, "MOST_IN_A_DAY", 1)
    party = [cast.add(name, rations()) for name in ("Tam", "Pip")]
    with pytest.raises(Refused, match="skip the meal"):
        services.pass_days(cast.gm)
    assert [left(each, "Iron rations") for each in party] == [7, 7]


def sheets(cast):
    return {each.ref: each.state() for each in cast.campaign.characters.all()}


@pytest.fixture
def rested(cast):
    tam = cast.add("Tam", torches(), rations(used=6), item("Spike", 1, quantity=3), hp=2, max_hp=9)
    light(cast, tam)
    timers.start_timer(cast.gm, label="Guards", turns=9, hidden=True)
    turns(cast, 5)
    before = sheets(cast), read(cast.gm)
    services.pass_days(cast.gm, rest=True)
    return tam, before


def test_taking_back_returns_lights_food_and_healing_and_voids_the_rolls(cast, rested):
    assert bot_for(cast.gm)("clock/undo", {}).status_code == 200
    assert (sheets(cast), read(cast.gm)) == rested[1]
    assert cast.verified().voided == 1
    assert [sentence.partition(":")[0] for sentence in cast.sentences()[-3:]] == [
        "gwen gave Tam back Iron rations",
        "gwen took back Tam's rest",
        "gwen took back 1 day, to day 1, turn 5. Tam's torch is back.",
    ]
    again = bot_for(cast.gm)("clock/undo", {})
    assert (again.status_code, "Only the latest" in again.json()["detail"]) == (409, True)


@pytest.mark.parametrize("since", ["hurt", "bought", "gave", "spike", "lit"])
def test_it_is_refused_if_what_the_step_touched_has_changed_and_only_then(cast, rested, since):
    tam, food = rested[0], ref_of(rested[0], "Iron rations")
    {
        "hurt": lambda: change_count(cast.player, character=tam, what="hp", by=-1),
        "bought": lambda: change_count(cast.player, character=tam, what=food, by=1),
        "gave": lambda: update_item(cast.player, character=tam, ref=food, name="Wrapper"),
        "spike": lambda: use_one(cast.player, character=tam, ref=ref_of(tam, "Spike")),
        "lit": lambda: light(cast, tam),
    }[since]()
    before, reply = sheets(cast), bot_for(cast.gm)("clock/undo", {})
    if since in ("spike", "lit"):
        assert (reply.status_code, fresh(tam).hp, left(tam, "Iron rations")) == (200, 2, 1)
        assert len(reply.json()["timers"]) == 2 + (since == "lit")
    else:
        assert (reply.status_code, sheets(cast), read(cast.gm)["day"]) == (409, before, 2)
    assert cast.verified()


def test_a_turn_is_not_taken_back_once_its_light_is_put_out_or_its_lantern_refilled(cast):
    tam = cast.add("Tam", torches(), LANTERN, oil(2))
    light(cast, tam, "Lantern")
    turns(cast, 24)
    light(cast, tam, "Lantern")
    with pytest.raises(Stale, match="A lantern has changed"):
        services.take_back(cast.gm)
    timers.set_burning(cast.player, ref=a_timer(cast, "Lantern"), burning=False)
    with pytest.raises(Stale, match="A lantern has changed"):
        services.take_back(cast.gm)
    timers.set_burning(cast.player, ref=a_timer(cast, "Lantern"), burning=True)
    turns(cast)
    timers.set_burning(cast.player, ref=a_timer(cast, "Lantern"), burning=False)
    with pytest.raises(Stale, match="A lantern has changed"):
        services.take_back(cast.gm)


def test_a_rest_that_was_rolled_again_is_void_too(cast, rested):
    roll_again(cast.gm, void_roll(cast.gm, cast.campaign.instantrolls.get(), "Cocked"))
    services.take_back(cast.gm)
    assert (sheets(cast), cast.verified().voided) == (rested[1][0], 2)


def test_the_campaign_file_has_the_clock_and_its_latest_step(cast, rested):
    services.set_wandering(cast.gm, every=3)
    moved = replace(cast, gm=imported(cast, exported(cast.gm)))
    assert clock_of(moved.campaign) == clock_of(cast.campaign)
    services.take_back(moved.gm)
    assert (sheets(moved), read(moved.gm)) == rested[1]
    assert moved.verified()


A_HIDDEN_LIGHT = {"ref": "0" * 12, "label": "X", "turns_left": 1, "is_hidden": True}
A_HIDDEN_LIGHT |= {"light": "torch", "bearer": "0" * 12}


@pytest.mark.parametrize(
    "edit", [{"time": {"day": 9}}, {"step": None}, {"moved_at": 1}, {"timers": [A_HIDDEN_LIGHT]}]
)
def test_a_campaign_file_whose_clock_was_edited_is_refused(cast, rested, edit):
    header, *entries, _ = exported(cast.gm).splitlines()
    data = json.loads(header)
    lines = [json.dumps(data | {"clock": data["clock"] | edit}).encode(), *entries]
    lines.append(json.dumps({"sha256": sha256(b"".join(lines)).hexdigest()}).encode())
    with pytest.raises(
        Refused, match=r"turns and timers are not as its history|light cannot be hidden"
    ):
        archive.import_campaign(io.BytesIO(b"\n".join(lines)), user=cast.stranger)


@pytest.mark.parametrize(
    ("kind", "lie", "is_plain_to_both"),
    [
        ("clock.turns", {"turn": 4}, True),
        ("clock.days", {"days": 2}, True),
        ("clock.taken_back", {"step": 3}, True),
        ("clock.days", {"ran_out": []}, False),
        ("clock.turns", {"made": 30}, False),
        ("light.lit", {"turns": 24}, False),
        ("light.lit", {"made": 0}, False),
        ("clock.turns", "player", False),
        ("light.lit", "other", False),
    ],
)
def test_a_forged_clock_is_caught(cast, rested, kind, lie, is_plain_to_both):
    services.take_back(cast.gm)
    entry = last(entries := parsed(cast.history()), kind)
    by = {"by": dict(getattr(cast, lie).mention)} if isinstance(lie, str) else lie
    body_of(entry).update(by)
    assert caught_at(history := forged(entries)) == entry["seq"]
    assert second_opinion(history) == (entry["seq"] if is_plain_to_both else None)


class Delve:
    """Plays at random, and keeps its own account of all that was burned and eaten."""

    def __init__(self, cast, seed):
        self.cast, self.random, self.sent = cast, random.Random(seed), 0
        kit = (torches(5), LANTERN, oil(2), rations(), rations("Standard", used=4))
        self.party = [cast.add(name, *kit, hp=1, max_hp=30) for name in ("Tam", "Pip")]
        self.party += [cast.ann, cast.mule(oil(3), rations(quantity=2), shared=True)]
        self.held, self.steps_back = self.count(), 0

    def count(self):
        names = ("Torch", "Lantern", "Flask of oil", "Iron rations", "Standard rations")
        return Counter({name: sum(left(each, name) for each in self.party) for name in names})

    def twice(self, member, path, body):
        """The second must do nothing."""
        self.sent += 1
        bot = bot_for(member)
        first = bot(path, body, **{"Idempotency-Key": str(self.sent)})
        revision = self.cast.campaign.revision
        if first.status_code == 200:
            assert bot(path, body, **{"Idempotency-Key": str(self.sent)}).json() == first.json()
        assert (first.status_code in (200, 409), self.cast.campaign.revision) == (True, revision)
        return first.status_code == 200

    def light(self):
        who, name = self.random.choice(self.party[:3]), self.random.choice(["Torch", "Lantern"])
        if row := who.items.filter(name=name).first():
            fuel = sum(each.turns_left for each in clock_of(self.cast.campaign).timers)
            self.twice(self.cast.player, f"characters/{who.ref}/items/{row.ref}/light", {})
            more = sum(each.turns_left for each in clock_of(self.cast.campaign).timers) - fuel
            self.held -= Counter({0: {}, 6: {"Torch": 1}, 24: {"Flask of oil": 1}}[more])

    def tend(self):
        if found := clock_of(self.cast.campaign).timers:
            timer = self.random.choice(found)
            if timer.light:
                timers.set_burning(self.cast.gm, ref=timer.ref, burning=timer.is_put_out)
            else:
                timers.end_timer(self.cast.gm, ref=timer.ref)

    def time(self):
        hidden = self.random.random() < 0.5
        timers.start_timer(self.cast.gm, label="X", turns=self.random.randint(1, 9), hidden=hidden)

    def hand_over(self):
        source, to = self.random.sample(self.party, 2)
        if rows := list(source.items.filter(quantity__gt=0)):
            transfer(self.cast.gm, source=source, to=to, goods={self.random.choice(rows).ref: 1})

    def come_or_go(self):
        who = self.random.choice(self.party)
        set_presence(self.cast.gm, present={who.ref: not fresh(who).present})

    def step(self):
        pick, before = self.random.choice, (sheets(self.cast), clock_of(self.cast.campaign))
        body = pick([{"turns": pick([1, 1, 5, 30])}] * 3 + [{"days": pick([1, 3])}])
        assert self.twice(self.cast.gm, "clock/advance", body | {"rest": pick([True, False])})
        if pick([True, False]):
            assert self.twice(self.cast.gm, "clock/undo", {})
            clock, was = clock_of(self.cast.campaign), before[1]
            assert (sheets(self.cast), clock.time, clock.timers) == (
                before[0],
                was.time,
                was.timers,
            )
            self.steps_back += 1

    def take_back_later(self):
        with suppress(Stale):
            services.take_back(self.cast.gm)

    def eaten(self):
        entries = dict(enumerate(self.cast.events(), 1))
        undone = {each.step for each in entries.values() if each.kind == "clock.taken_back"}
        days = (e for seq, e in entries.items() if e.kind == "clock.days" and seq not in undone)
        return sum(sum(each.eaten.values()) for each in days)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_created_or_lost_and_a_step_and_its_undoing_change_no_sheet(cast, seeded, seed):
    delve = Delve(cast, seed)
    moves = [delve.step, delve.light, delve.hand_over] * 3
    moves += [delve.tend, delve.time, delve.come_or_go, delve.take_back_later]
    for _ in range(70):
        delve.random.choice(moves)()
    gone = delve.held - (now := delve.count())
    assert now <= delve.held
    assert gone.keys() <= {"Iron rations", "Standard rations"}
    assert gone.total() == delve.eaten()
    assert delve.steps_back
    assert cast.verified()
    assert clock_of(imported(cast, exported(cast.gm)).campaign) == clock_of(cast.campaign)


def test_a_hidden_timer_cannot_have_an_open_ones_ref():
    bless = Timer(ref="0" * 12, label="Bless", turns_left=6)
    with pytest.raises(ValueError, match="share a ref"):
        TableClock(timers=(bless, bless.but(is_hidden=True)))
