"""Crossings played at random, against a plain account of where everyone is and what they lost."""

import random
import re
from collections import Counter
from contextlib import suppress
from decimal import Decimal

import pytest

from campaign.core.errors import Refused
from campaign.log import visibility
from campaign.models import Item
from jumps.jump.services import correct_gap
from jumps.obstacles import moving
from jumps.obstacles.kinds import KINDS
from jumps.obstacles.lookups import gear_at
from jumps.obstacles.recap import of_crossing
from jumps.obstacles.services import cross_again
from jumps.rolls.services import reveal_roll, roll_again, void_roll
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from tests.cast import bot_for, fresh
from tests.factories import item

pytestmark = pytest.mark.usefixtures("seeded")
HIT_POINTS = 500
OTHER = {"near": "far", "far": "near"}
FOOT = {"climb_up": "near", "climb_down": "far"}


class Crossing:
    def __init__(self, cast, seed, kind="jump"):
        self.cast, self.random, self.kind = cast, random.Random(seed), kind
        if kind == "high_jump":
            save_rule(cast.gm, rule=preset("wsg"))
        gap = {"high_jump": 3, "jump": 10}.get(kind, 40)
        depth = Decimal(20) if "depth" in KINDS[kind].features else None
        dice = "" if kind in ("jump", "high_jump", *FOOT) else "1d4"
        self.pit = cast.obstacle(gap, kind_name=kind, depth=depth, fall_dice=dice)
        fields = {"strength": 17, "body_weight": Decimal(20), "max_hp": HIT_POINTS}
        self.party = [
            cast.add(f"Hero {n}", item("Spike", 1, quantity=6), **fields) for n in range(4)
        ]
        self.steps = {hero: [] for hero in self.party}  # each is a side, and a jump or a place
        self.done = Counter()

    def pick(self, options):
        return self.random.choice(list(options) or [None])

    def result(self, jump):
        jump = fresh(jump)
        if jump.status == "rolled" and not jump.is_secret:
            return visibility.event_for(visibility.GMS, jump.entry)
        return None

    def whereabouts(self, hero):
        """The place, and the side that a jump would start from."""
        for side, step in reversed(self.steps[hero]):
            if isinstance(step, str):
                return step, step if step in OTHER else side
            if result := self.result(step):
                if result.outcome == "cleared":
                    return OTHER[side], OTHER[side]
                if place := self.place_of_failure(side, result):
                    return place, place if place in OTHER else side
        return "near", "near"

    def place_of_failure(self, side, result):
        if self.kind == "high_jump":
            return None
        if self.kind == "jump":
            return "ledge" if result.outcome == "caught" or result.roped else "bottom"
        return side if result.roped else FOOT.get(self.kind, "bottom")

    def note(self, jump, side):
        for hero in filter(None, (jump.character, jump.passenger)):
            self.steps[hero].append((side, jump))

    def jump(self):
        hero, other = self.random.sample(self.party, 2)
        side, how = self.whereabouts(hero)[1], self.pick(["", "", "roped", "passenger", "secret"])
        fields = {how: other if how == "passenger" else True} if how else {}
        fields["kind"] = self.pit.kind.styles[0]
        self.note(self.cast.roll(hero, obstacle=self.pit, by=self.cast.gm, **fields), side)

    def any_jump(self, **which):
        if jump := self.pick(self.pit.jumps.filter(**which).order_by("pk")):
            return jump
        raise Refused("There is none.")

    def void(self):
        void_roll(self.cast.gm, roll=self.any_jump(status="rolled"), reason="Cocked")

    def roll_again(self):
        first = self.any_jump(status="void", crossing=fresh(self.pit).crossing)
        (side,) = (side for side, step in self.steps[first.character] if step == first)
        self.note(roll_again(self.cast.gm, roll=first), side)

    def correct(self):
        gap = Decimal(self.pick([1, 11, 13, 30, 70]))
        correct_gap(self.cast.gm, jump=self.any_jump(status="rolled"), gap=gap, reason="No")

    def reveal(self):
        reveal_roll(self.cast.gm, roll=self.any_jump(seal__lifted=False))

    def move(self):
        hero, place = self.pick(self.party), self.pick(self.pit.kind.places)
        side = self.whereabouts(hero)[1]
        if moving.move_people(self.cast.gm, obstacle=self.pit, characters=[hero], place=place):
            self.steps[hero].append((side, place))

    def throw(self):
        hero = self.pick(self.party)
        drops = {row.ref: 1 for row in hero.items.filter(dropped=False)[:1]}
        where = {"obstacle": self.pit, "place": self.pick(self.pit.kind.places)}
        moving.throw_gear(self.cast.player, character=hero, drops=drops, **where)

    def pick_up(self):
        if lying := self.pick(gear_at(self.cast.player, self.pit)):
            moving.pick_up(
                self.cast.player, obstacle=self.pit, item=lying, by=self.pick(self.party)
            )

    def turn(self):
        cross_again(self.cast.gm, obstacle=self.pit)

    def drop(self):
        fallers = [self.pick(self.party)]
        moving.move_people(
            self.cast.gm, obstacle=self.pit, characters=fallers, place="bottom", fall=True
        )

    def amend_drop(self):
        if roll := self.pick(self.cast.campaign.instantrolls.order_by("pk")):
            roll_again(self.cast.gm, roll) if roll.status == "void" else void_roll(
                self.cast.gm, roll, "No"
            )

    def roll_an_earlier_one_again(self):
        roll_again(
            self.cast.gm, roll=self.any_jump(status="void", crossing__lt=fresh(self.pit).crossing)
        )

    def play(self, steps, **more):
        weights = {"jump": 12, "void": 4, "roll_again": 3, "correct": 6, "reveal": 2, "move": 3}
        weights |= {"throw": 3, "pick_up": 3, "turn": 1, **more}
        for name in self.random.choices(list(weights), list(weights.values()), k=steps):
            with suppress(Refused):
                getattr(self, name)()
                self.done[name] += 1

    def lost_by(self, hero):
        results = (self.result(step) for _, step in self.steps[hero] if not isinstance(step, str))
        return sum(result.damage.get(hero.ref, 0) for result in results if result)


@pytest.mark.parametrize(("seed", "kind"), list(enumerate([*KINDS, *KINDS])))
def test_everyone_is_in_one_place_and_hit_points_and_gear_add_up(cast, seed, kind):
    crossing, bot = Crossing(cast, seed, kind), bot_for(cast.player)
    for _ in range(7):
        crossing.play(10)
        board = bot(f"obstacles/{crossing.pit.ref}").json()
        assert [(row["character"], row["place"]) for row in board["board"][1:]] == [
            (hero.ref, crossing.whereabouts(hero)[0]) for hero in crossing.party
        ]
        for hero in crossing.party:
            assert fresh(hero).hit_points == HIT_POINTS - crossing.lost_by(hero)
        carried = sum(row.quantity for row in Item.objects.filter(name="Spike", dropped=False))
        assert carried + sum(each["quantity"] for each in board["gear"]) == 24
    assert {"jump", "void", "correct", "move"} <= crossing.done.keys()
    cast.verified()


def last_words(lines, party):
    """Where each line that stands leaves whom, read from its words alone."""
    places = {}
    for line in (line for line in lines if not line.startswith("Void: ")):
        if jump := re.match(r"Hero \d \((.*?)\): (Cleared|Caught|Fell)", line):
            landings = {"Cleared": "near" if "from the far side" in jump[1] else "far"}
            landings |= {"Caught": "ledge", "Fell": "ledge" if "roped" in jump[1] else "bottom"}
            who, place = jump[0], landings[jump[2]]
        elif move := re.match(r"(.*?) (?:went|dropped) to the (\w+)", line):
            who, place = move.groups()
        else:
            continue
        places |= {hero.ref: place for hero in party if hero.name in who}
    return places


@pytest.mark.parametrize("seed", range(4, 8))
def test_the_recaps_last_word_on_each_character_agrees_with_the_board(cast, seed):
    crossing, bot = Crossing(cast, seed), bot_for(cast.player)
    for _ in range(12):
        crossing.play(6, drop=3, amend_drop=3, roll_an_earlier_one_again=3)
        pit, said = (
            fresh(crossing.pit),
            dict.fromkeys((hero.ref for hero in crossing.party), "near"),
        )
        for number in range(1, pit.crossing + 1):
            recap = of_crossing(fresh(cast.player), pit, number)
            said |= last_words(recap.lines, crossing.party)
        board = {
            row["character"]: row["place"] for row in bot(f"obstacles/{pit.ref}").json()["board"]
        }
        assert {**said, cast.ann.ref: "near"} == board
        assert {who.ref: position.place for who, position in recap.party.items()} == board
    assert {"jump", "void", "correct", "move"} <= crossing.done.keys()
    cast.verified()
