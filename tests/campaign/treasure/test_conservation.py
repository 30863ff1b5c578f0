"""Several people play at random, with forms that they keep and send late, and again."""

import random
from collections import Counter
from contextlib import suppress
from decimal import Decimal

import pytest
from django.db import transaction

from campaign.core.amounts import GOLD_IN
from campaign.models import Item
from campaign.sheets.load import Burden
from campaign.sheets.services import create_character
from campaign.treasure.coins import coins
from tests.factories import SheetFactory, item
from tests.pages import browser, everything_stored, open_page

pytestmark = pytest.mark.usefixtures("seeded")
STEPS = 100
PRICES = [Decimal(text) for text in ("0", "0.07", "12.5", "450")]


class Play:
    def __init__(self, cast, seed):
        self.cast, self.random = cast, random.Random(seed)
        self.gm, self.chasm = browser(cast.gm), cast.obstacle(9, approved=True)
        self.keepers = {}
        for member in (cast.player, cast.other):
            sacks = (
                item("Sack", 1, item("Idol", 30)),
                item("Sack", 1, item("Torch", 2, quantity=6)),
            )
            sheet = SheetFactory(items=(coins("gp", 400), *sacks))
            self.keepers[create_character(member, sheet=sheet)] = browser(member)
        rubies = item("Ruby", 0.1, quantity=7, value=Decimal(50))
        self.stores = [
            cast.stash("Hoard", item("Chest", 9, coins("gp", 3000)), rubies, shared=True),
            cast.stash("Secret", coins("gp", 700), rubies, hidden=True),
            cast.mule(coins("gp", 90), shared=True),
        ]
        self.expected, self.held, self.done, self.tally = self.counts(), [], [], Counter()

    def counts(self):
        found = Counter()
        for row in Item.objects.all():
            is_coin = row.denomination in GOLD_IN
            found["gp" if is_coin else row.name] += row.quantity * GOLD_IN.get(row.denomination, 1)
        return found

    def someone(self):
        character, keeper = self.random.choice(list(self.keepers.items()))
        return character, self.random.choice([keeper, keeper, self.gm])

    def one_of(self, rows):
        return self.random.choice(list(rows.order_by("pk")))

    def item_page(self):
        character, who = self.someone()
        row = self.one_of(character.items)
        return row, open_page(who, self.cast.url("item", character, row))

    def jump_page(self, route, status):
        return open_page(
            self.gm,
            self.cast.url(route, self.one_of(self.cast.campaign.jumps.filter(status=status))),
        )

    # Each gives a form, and the gold and things that the person means it to add.

    def add_or_spend(self):
        (character, who), by = self.someone(), self.random.choice([50, -20, -390])
        page = open_page(who, self.cast.url("count", character, "gp"))
        return page.form("Apply").filled(amount=f"{by:+}"), {"gp": by}

    def make_change(self):
        (character, who), coin = self.someone(), self.random.choice(["pp", "ep", "sp", "cp"])
        page = open_page(who, self.cast.url("count", character, coin))
        return page.form("Apply").filled(amount="-13"), {"gp": -13 * GOLD_IN[coin]}

    def buy(self):
        character, who = self.someone()
        page = open_page(who, self.cast.url("add-list", character) + "?text=4+spikes,+lantern")
        (_, lantern), price = page.soup.select(".preview input"), self.random.choice(PRICES)
        form = page.form("Pay and add").filled(**{lantern["name"]: price})
        return form, {"gp": -price - Decimal("0.34"), "Spike": 4, "Lantern": 1}

    def sell(self):
        source, who = self.holder()
        row, price = self.one_of(source.items.filter(denomination="")), self.random.choice(PRICES)
        form = open_page(who, self.cast.url("sell", source)).form("Sell")
        form = form.filled(price="" if row.gp_each else price, **{f"n-{row.ref}": 1})
        return form, {"gp": row.gp_each or price, row.name: -1}

    def type_a_count(self):
        character, who = self.someone()
        form = open_page(who, self.cast.url("count", character, "gp")).form("Set")
        return form.filled(amount=int(form.values["was"]) + 7), {"gp": 7}

    def pack_or_drop(self):
        _, page = self.item_page()
        holders = [option["value"] for option in page.soup.select("[name=inside] option")]
        edit = {"inside": self.random.choice(holders)}
        moves = [edit, edit, {"place": "dropped"}, {"place": "carried"}]
        return page.form("Save").filled(**self.random.choice(moves)), {}

    def holder(self):
        """With someone who may take from it."""
        (character, who), store = self.someone(), self.random.choice(self.stores)
        return self.random.choice([(character, who), (store, self.gm if store.is_hidden else who)])

    def move_several(self):
        source, who = self.holder()
        page = open_page(who, self.cast.url("move-things", source))
        picks = [box["value"] for box in page.soup.select("[name=pick]")]
        places = [option["value"] for option in page.soup.select("[name=to] option")][1:]
        some = {f"n-{self.random.choice(picks)[:12]}": self.random.choice(["", 1, 40])}
        ticks = self.random.sample(picks, min(2, len(picks)))
        return page.form("Move").filled(pick=ticks, to=self.random.choice(places), **some), {}

    def divide(self):
        store, how = self.random.choice(self.stores), self.random.choice(["shares", "12", "3"])
        page = open_page(self.gm, self.cast.url("divide", store))
        return page.press("Show who gets what", how=how).form("Divide it"), {}

    def jump(self):
        character, who = self.someone()
        page = open_page(who, self.cast.url("ask-at", character, self.chasm))
        row = self.one_of(character.items)
        leave = f"{row.ref}:{self.random.randint(1, row.quantity)}"
        form = page.form(page.soup.find_all(id="go")[0].text.strip())
        return form.filled(leave=self.random.choice(["", leave])), {}

    def confirm(self):
        return self.jump_page("jump", "pending").form("Confirm and roll"), {}

    def void(self):
        return self.jump_page("void", "rolled").form("Void it").filled(reason="Cocked"), {}

    def roll_again(self):
        return self.jump_page("jump", "void").form("Roll again"), {}

    def pick_up(self):
        (character, who), row = self.someone(), self.one_of(Item.objects.exclude(left_at=""))
        page = open_page(who, self.cast.url("pick-up", self.chasm, row))
        return page.form("Pick it up").filled(by=character.ref), {}

    def send(self, name, form, gains):
        before = self.cast.campaign.version
        assert form.post().status_code < 500
        if self.cast.campaign.version == before:
            self.tally["refused"] += 1
        else:
            self.expected.update(gains)
            self.tally[name] += 1
            self.done.append(form)

    def step(self):
        move = self.random.choice(MOVES)
        with suppress(IndexError, StopIteration):  # there is nothing to do that to just now
            self.held.append((move.__name__, *move(self)))
        while self.held and self.random.random() < 0.6:
            self.send(*self.held.pop(self.random.randrange(len(self.held))))
        if self.done and self.random.random() < 0.3:
            before = everything_stored()
            self.random.choice(self.done).post()
            assert everything_stored() == before
            self.tally["repeated"] += 1


MOVES = [
    Play.add_or_spend,
    Play.type_a_count,
    Play.make_change,
    Play.buy,
    Play.sell,
    Play.move_several,
    Play.pack_or_drop,
    Play.move_several,
    Play.move_several,
    Play.divide,
    Play.pack_or_drop,
    Play.jump,
    Play.confirm,
    Play.void,
    Play.roll_again,
    Play.pick_up,
]


def test_coins_and_items_are_conserved_and_the_history_verifies(cast):
    tally, everything = Counter(), {"refused", "repeated", *(move.__name__ for move in MOVES)}
    for seed in range(12):
        if seed >= 3 and tally.keys() == everything:
            break
        with transaction.atomic():
            play = Play(cast, seed)
            for _ in range(STEPS):
                play.step()
                assert +play.counts() == +play.expected, seed
            for character in cast.campaign.characters.all():
                assert character.jumper().burden == Burden.of(character.inventory())
            rolled = cast.campaign.jumps.filter(status__in=["rolled", "void"])
            assert cast.verified().replayed == rolled.count()
            tally += play.tally
            transaction.set_rollback(True)
    assert tally.keys() == everything
