"""A campaign played at random, from a seed, through the ordinary services."""

import random
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from django.core.exceptions import PermissionDenied

from campaign.campaigns import deleting
from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused
from campaign.gear import catalog, removing
from campaign.gear.removing import delete_item
from campaign.gear.services import (
    add_item,
    pack_goods,
    pick_up_item,
    place_goods,
    set_total,
    split_stack,
    update_item,
    use_one,
)
from campaign.importing.detect import read_file
from campaign.importing.merging import updated
from campaign.importing.services import CharacterImport, import_characters
from campaign.models import Campaign, Item, User
from campaign.nights.services import rename_night, start_night
from campaign.party.experience import award_experience
from campaign.people.services import join_campaign, make_invite, set_role
from campaign.sheets import counts
from campaign.sheets.counts import change_count
from campaign.sheets.services import create_character, reveal_character, update_character
from campaign.sheets.sheet import NamedRoll, Sheet, SheetItem
from campaign.treasure import trading
from campaign.treasure.coins import coins
from campaign.treasure.services import divide, transfer
from farledge.managing.services import remove_member, set_status, start_campaign
from farledge.notifications import reminders
from jumps.clock import timers
from jumps.clock.lookups import clock_of
from jumps.clock.services import pass_days, pass_turns, take_back
from jumps.dice import calls
from jumps.dice.attempts import Attempt
from jumps.dice.services import DiceAsk, RollUpAsk, roll_dice, roll_up_character
from jumps.jump.assessment import Ruling, revision_of
from jumps.jump.kind import JumpAsk
from jumps.jump.services import correct_gap, request_jump
from jumps.models import Awaited
from jumps.obstacles import moving
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.kinds import KINDS
from jumps.obstacles.services import (
    call_on,
    create_obstacle,
    cross_again,
    reveal_gap,
    update_obstacle,
)
from jumps.rolls.services import (
    confirm_roll,
    decline_roll,
    reveal_roll,
    roll_again,
    void_roll,
    withdraw_roll,
)
from jumps.rules.plan import Modifier
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from jumps.sharing.services import revoke_link, share_crossing, share_roll
from tests.cast import give_item

GEAR = ("Plate mail", "Chain mail", "Backpack", "Torch", "Rope, 50 ft", "Long sword")
GAPS = [Decimal(feet) for feet in ("2", "3", "4.125", "7", "8.5", "10", "11", "12")]


class Game:
    def __init__(self, campaign_id, seed):
        self.campaign_id, self.random = campaign_id, random.Random(seed)

    @classmethod
    def start(cls, seed):
        user = User.objects.create(username=f"gm{seed}")
        game = cls(start_campaign(user=user, name="The Deep").campaign_id, seed)
        change_settings(game.gm, typed_dice=True, allows_links=True)
        for step in (game.join, game.join, *[game.add_character] * 4, game.make_obstacle):
            step()
        return game

    def play(self, steps):
        moves = {
            self.ask: 14, self.confirm: 10, self.roll_for: 2, self.correct: 5, self.void: 2,
            self.roll_again: 2, self.end: 2, self.reveal: 2, self.edit: 3, self.change_gear: 6,
            self.hand_over: 3, self.add_character: 1, self.make_obstacle: 2, self.set_up: 1,
            self.change_obstacle: 3, self.call: 2, self.join: 1, self.change_seats: 1,
            self.throw: 8, self.roll_up: 1, self.call_for_roll: 2, self.answer: 4, self.amend: 4,
            self.add_store: 1, self.move_goods: 6, self.count: 2, self.move: 3, self.throw_gear: 1,
            self.share: 2, self.remind: 1, self.import_again: 4, self.delete_and_bring_back: 1,
            self.rename_night: 1, self.move_the_clock: 4, self.tend_timers: 4,
        }  # fmt: skip
        for move in self.random.choices(list(moves), list(moves.values()), k=steps):
            with suppress(Refused, PermissionDenied, NothingToPick):
                move()
        return self

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self.campaign_id)

    @property
    def gm(self):
        return self.row(self.campaign.members.active(), is_gm=True)

    def pick(self, *options):
        return self.random.choice(options)

    def sometimes(self, chance=0.25):
        return self.random.random() < chance

    def row(self, rows, **which):
        if not (found := list(rows.filter(**which).order_by("pk"))):
            raise NothingToPick
        return self.pick(*found)

    def character(self):
        """With someone who may act for them."""
        character = self.row(self.campaign.characters)
        is_theirs = character.owner and character.owner.is_active and self.sometimes(0.8)
        return character, character.owner if is_theirs else self.gm

    def jump(self, status):
        return self.row(self.campaign.jumps, status=status)

    def obstacle(self):
        return self.row(self.campaign.obstacles)

    def gear(self):
        torches = SheetItem("Torch", Decimal(2), 3)
        return self.pick(
            *map(catalog.recognize, GEAR),
            coins("gp", 400),
            SheetItem("Ring", jump_bonus=Decimal(2), worn=True),
            SheetItem("Odd  idol ", Decimal("1.125"), 3, "treasure"),
            SheetItem("Camp", Decimal(9), kind="bundle", contents=self.pick((), (torches,))),
            SheetItem("Bag", Decimal(1), 2, worn=True, container=True, contents=(torches,)),
            SheetItem("Sack", container=True, contents=(coins("sp", 300),)),
        )

    def faces(self):
        return self.pick((4, 4), (1, 1), (3, 2), (2, 2, 15), (3,), (1, 9))

    def join(self):
        seat = self.campaign.members.filter(user=None, left_at=None).first()
        invite = make_invite(self.gm, days=1, seat=seat)
        user = User.objects.create(username=f"player{User.objects.count()}")
        join_campaign(user=self.row(User.objects) if self.sometimes() else user, invite=invite)

    def change_seats(self):
        target = self.row(self.campaign.members.active())
        if self.sometimes(0.2):
            remove_member(self.pick(self.gm, target), target=target)
        else:
            set_role(self.gm, target=target, is_gm=self.sometimes(0.4))

    def set_up(self):
        if self.sometimes():
            save_rule(self.gm, rule=preset(self.pick("strength", "movement", "dsg", "wsg")))
        with suppress(Refused):
            start_night(self.gm, name=self.pick("", "Night 1", "Night 2 "))
        change_settings(
            self.gm,
            encumbrance=self.pick("sw", "adnd", "ose"),
            flat_gear=self.sometimes(),
            typed_dice=self.sometimes(0.8),
            score_dice=self.pick("3d6", "4d6kh3"),
            manual_damage=self.sometimes(),
            allows_links=self.sometimes(0.9),
        )

    def rename_night(self):
        rename_night(
            self.gm, entry=self.row(self.campaign.entries), name=self.pick("Night 1", "II")
        )

    def add_character(self):
        sheet = Sheet(
            f"Hero {self.campaign.characters.count()}",
            ancestry=self.pick("Human", "Dwarf", "Halfling", ""),
            character_class=self.pick("Fighter", "Thief", "Dwarf"),
            strength=self.pick(9, 12, 17),
            dexterity=self.pick(8, 14, None),
            items=(self.gear(), self.gear()),
            rolls=(NamedRoll("Locks", "d%<=25"), NamedRoll("Climb", "d%<=60")),
            max_hp=self.pick(None, 8, 30),
        )
        is_hidden = self.sometimes(0.2)
        member = self.gm if is_hidden else self.row(self.campaign.members.active())
        role = self.pick("adventurer", "adventurer", "creature")
        create_character(member, sheet=sheet, hidden=is_hidden, role=role)

    def edit(self):
        character, member = self.character()
        fields = self.pick(
            {"strength": self.pick(3, 12, 18, None)},
            {"wisdom": self.pick(7, None), "rolls": (NamedRoll("Locks", self.dice()),)},
            {"level": self.pick(1, 7), "save": self.pick(None, 9)},
            {"name": self.pick("Ann", "Bo  b"), "notes": " Tall\n"},
            {"move": self.pick(Decimal(9), Decimal(20) / 3)},
            {"owner": self.row(self.campaign.members)},
            {"present": self.sometimes(0.5), "max_hp": self.pick(4, 12), "ac": self.pick(None, 5)},
        )
        update_character(member, character=character, **fields)
        status = self.pick("dead", *["active"] * 4)
        set_status(member, character=character, status=status)

    def change_gear(self):
        character, member = self.character()
        theirs = {"member": member, "character": character}
        if self.sometimes(0.4):
            add_item(**theirs, item=self.gear())
            return
        ref, other = (self.row(character.items).ref for _ in range(2))
        flag = self.pick("worn", "dropped", "stored")
        self.pick(
            lambda: update_item(**theirs, ref=ref, inside=other),
            lambda: update_item(**theirs, ref=ref, **{flag: self.sometimes(0.5)}),
            lambda: use_one(**theirs, ref=ref),
            lambda: delete_item(**theirs, ref=ref),
            lambda: change_count(**theirs, what="gp", to=self.pick(0, 50)),
            lambda: set_total(**theirs, total=Decimal(self.pick(40, 90))),
            lambda: import_characters(
                theirs["member"],
                arrivals=[CharacterImport(character.sheet((self.gear(),)), updates=character)],
            ),
        )()

    def shuffled(self, items):
        chosen = self.random.sample(items, len(items) - (len(items) > 1 and self.sometimes()))
        return tuple(replace(item, contents=self.shuffled(item.contents)) for item in chosen)

    def import_again(self):
        character, member = self.character()
        sheet = character.sheet(character.inventory())
        file = self.pick(
            f"Name,Strength,Load\nTam,14,{self.pick(60, 90)}",
            "Name,Armor,GP\nTam,Chain mail,30",
            None,
        )
        if file:
            (found,) = read_file(file.encode()).found
            sheet = updated(sheet, found, give_up_list=self.sometimes(0.5))
        else:
            sheet = replace(sheet, items=self.shuffled((*sheet.items, self.gear())))
        import_characters(member, arrivals=[CharacterImport(sheet, updates=character)])

    def delete_and_bring_back(self):
        deleting.delete_campaign(gm := self.gm)
        deleting.undelete_campaign(gm)

    def hand_over(self):
        (character, member), (to, _) = self.character(), self.character()
        if self.sometimes(0.4):
            lying = Item.objects.filter(character__campaign=self.campaign_id).exclude(left_at="")
            pick_up_item(member, item=self.row(lying, character__seal=None), by=character)
        elif member.is_gm or not to.is_hidden:
            ref, quantity = self.row(character.items).ref, self.pick(None, 1)
            give_item(member, character=character, ref=ref, to=to, quantity=quantity)

    def add_store(self):
        role, gear = self.pick("stash", "animal"), (self.gear(), coins("gp", 900))
        sheet = Sheet("Store", items=gear, shared=self.sometimes(0.7))
        create_character(self.gm, sheet=sheet, role=role, hidden=self.sometimes())

    def move_goods(self):
        (character, member), (to, other) = self.character(), self.character()
        rows = [self.row(character.items) for _ in range(3)]
        goods = {row.ref: self.pick(1, row.quantity) for row in rows[1:]}
        theirs, taker = {"member": member, "character": character}, self.pick(member, other)
        taker, shares = self.gm if to.is_hidden else taker, {to: Fraction(1)}
        self.pick(
            lambda: transfer(taker, source=character, to=to, goods=goods),
            lambda: divide(taker, source=character, shares=shares),
            lambda: pack_goods(**theirs, goods=goods, inside=rows[0].ref),
            lambda: place_goods(**theirs, goods=goods, place=self.pick("carried", "stored")),
            lambda: split_stack(**theirs, ref=rows[0].ref, quantity=1),
            lambda: split_stack(**theirs, ref=rows[-1].ref, quantity=2),
            lambda: removing.remove_goods(**theirs, goods=goods),
            lambda: removing.undo_removal(**theirs, ref=self.row(character.removals).ref),
        )()

    def count(self):
        (character, member), what = self.character(), self.pick("hp", "xp", "gp", "sp")
        counts.change_count(member, character=character, what=what, by=(by := self.pick(-7, 30)))
        if what == "gp" and by > 0:
            torches = [catalog.look_up("Torch")]
            trading.buy(member, character=character, items=torches, prices=[None])
            torch = character.items.filter(name="Torch", quantity__gt=0, left_at="").last()
            trading.sell(member, character=character, goods={torch.ref: 1}, price=Decimal("0.25"))
        if what == "xp" and by > 0:
            update_character(member, character=character, xp_bonus=5, next_level_xp=100)
            award_experience(self.gm, characters=[character], total=100)

    def make_obstacle(self):
        kind = self.pick("jump", *KINDS) if self.campaign.obstacles.exists() else "jump"
        has_depth = "depth" in KINDS[kind].features
        create_obstacle(
            self.gm,
            name="The  pit",
            gap=self.pick(*GAPS) * (1 if KINDS[kind].crossed_by == "jump" else 5),
            hidden=self.sometimes(0.4),
            approved=self.sometimes(0.4),
            footing=Decimal(self.pick(0, -1)),
            kind_name=kind,
            depth=self.pick(None, Decimal(10), Decimal(25)) if has_depth else None,
        )

    def change_obstacle(self):
        obstacle = self.obstacle()
        fields = self.pick(
            {"gap": self.pick(*GAPS)},
            {"footing": Decimal(self.pick(0, -1)), "footing_reason": self.pick("", "Wet")},
            {"name": self.pick("The pit", "The rift"), "ledge": self.sometimes(0.7)},
            {"approved": self.sometimes(0.6)},
            {"depth": self.pick(None, Decimal(30)), "fall_dice": self.pick("", "2", "2d4kh1-2")},
            {"closed": self.sometimes(0.3), "run_up": self.pick(None, Decimal(40))},
            {},
        )
        if fields:
            update_obstacle(self.gm, obstacle=obstacle, **fields)
        else:
            cross_again(self.gm, obstacle=obstacle)

    def move(self):
        obstacle, chosen = self.obstacle(), [self.character()[0] for _ in range(2)]
        place = self.pick(*obstacle.kind.places)
        fall = place == "bottom" and self.sometimes(0.7)
        moving.move_people(
            self.gm,
            obstacle=obstacle,
            characters=chosen,
            place=place,
            fall=fall,
            client_seed="a seed",
        )

    def throw_gear(self):
        (character, member), obstacle = self.character(), self.obstacle()
        what = {
            "drops": {self.row(character.items).ref: 1},
            "place": self.pick(*obstacle.kind.places),
        }
        moving.throw_gear(member, obstacle=obstacle, character=character, **what)

    def call(self):
        called, note = [self.character()[0]], self.pick("", "Now!")
        call_on(self.gm, obstacle=self.obstacle(), characters=called, note=note)

    def share(self):
        member, campaign = self.row(self.campaign.members.active()), self.campaign
        if self.sometimes(0.2):
            revoke_link(member, link=self.row(campaign.public_links))
        elif self.sometimes():
            share_crossing(member, obstacle=self.row(campaign.obstacles, draft=False), crossing=1)
        else:
            rolls = self.pick(campaign.jumps, campaign.instantrolls)
            share_roll(member, roll=self.row(rolls, seal=None))

    def remind(self):
        # No dispatcher is running, and it would refuse this address if one were.
        self.campaign.channels.get_or_create(member=None, defaults={"sent_through": 0})
        reminders.remind(self.gm, target=self.row(self.campaign.members.active()))

    def roll_for(self):
        chosen = [self.character()[0] for _ in range(2)]
        roll_for_group(self.gm, obstacle=self.obstacle(), characters=chosen)

    def ask(self):
        character, member = self.character()
        obstacle = self.obstacle() if self.sometimes(0.6) else None
        left = [self.row(character.items) for _ in range(self.pick(0, 0, 0, 1, 3))]
        ask = JumpAsk(
            character,
            self.pick(*(obstacle.kind.styles if obstacle else ("running", "standing", "high"))),
            None if obstacle else self.pick(*GAPS),
            obstacle,
            drops={item.ref: self.pick(0, 1, 1) for item in left},
            faces=self.faces() if self.sometimes() else (),
            secret=member.is_gm and self.sometimes(0.4),
            client_seed=self.pick("", "a seed", "another"),
            roped=bool(obstacle) and self.sometimes(0.15),
            passenger=self.character()[0] if obstacle and self.sometimes(0.2) else None,
        )
        request_jump(member, ask)

    def confirm(self):
        jump = self.jump("pending")
        ruling = self.pick(
            *[None] * 3,
            Ruling(gap=self.pick(*GAPS)),
            Ruling(kind="standing", modifiers=(Modifier("Wind", Decimal(1)),)),
        )
        revision = revision_of(jump, self.campaign.rule_versions.latest())
        faces = self.faces() if self.sometimes() else ()
        confirm_roll(self.gm, roll=jump, revision=revision, ruling=ruling, faces=faces)

    def end(self):
        jump = self.jump("pending")
        if self.sometimes(0.5) or jump.is_secret:
            decline_roll(self.gm, roll=jump, reason="No")
        else:
            withdraw_roll(jump.requester, roll=jump)

    def correct(self):
        jump, gap = self.jump("rolled"), self.pick(*GAPS)
        correct_gap(self.gm, jump=jump, gap=gap, reason="Misread")

    def void(self):
        void_roll(self.gm, roll=self.jump("rolled"), reason="Cocked")

    def roll_again(self):
        roll_again(self.gm, roll=self.jump("void"))

    def dice(self):
        one = ("1d20", "2d4+1", "4d6kh3>=15", "2d20kl1-2<9", "0-1d4+9x10>50", "11d100>9")
        scaled = ("1d6*10+1d6>=44", "1d8-(1d6/2)", "(1d4-9)x3/2<-9", "(1d6*10+1d6)x10")
        return self.pick(*one, *scaled, "3x 1d20>=15", "1d20+1>=13, 1d8+1", "2x 3d6, 6d6/2")

    def attempt(self):
        own = {"named": "locks", "dice": "1d6<=1"}
        what = self.pick({"check": "save"}, {"check": "wisdom"}, {"named": "Locks"}, own, {}, {})
        return Attempt(**what or {"dice": self.dice()}, modifier=self.pick(0, 0, -2))

    def how(self):
        faces = self.faces() if self.sometimes(0.15) else ()
        return {"faces": faces, "client_seed": self.pick("", "a seed", "another")}

    def throw(self):
        character, member = self.character()
        ask = DiceAsk(
            attempt=self.attempt(),
            character=self.pick(character, character, None),
            secret=member.is_gm and self.sometimes(0.4),
            blind=self.sometimes(),
            **self.how(),
        )
        roll_dice(member, ask)

    def roll_up(self):
        member = self.row(self.campaign.members.active())
        roll_up_character(member, RollUpAsk(name="Pip", client_seed="a seed"))

    def call_for_roll(self):
        chosen = [self.character()[0] for _ in range(3)]
        blind = self.sometimes()
        calls.call_for_roll(self.gm, attempt=self.attempt(), characters=chosen, blind=blind)

    def answer(self):
        row = self.row(Awaited.objects, call__campaign=self.campaign_id)
        owner, theirs = row.character.owner, {"call": row.call, "character": row.character}
        member = owner if owner and owner.is_active else self.gm
        self.pick(
            *[lambda: calls.answer_call(member, **theirs, **self.how())] * 3,
            lambda: calls.end_call(member, **theirs),
            lambda: (calls.end_call(member, **theirs), calls.undo_skip(member, **theirs)),
            lambda: calls.end_call(self.gm, call=row.call),
            lambda: calls.roll_for_the_rest(self.gm, call=row.call),
        )()

    def amend(self):
        rolls = self.campaign.instantrolls
        self.pick(
            lambda: void_roll(self.gm, self.row(rolls), "Cocked"),
            lambda: roll_again(self.gm, self.row(rolls, status="void")),
            lambda: reveal_roll(self.gm, self.row(rolls, seal__lifted=False)),
            lambda: reveal_roll(self.gm, self.row(rolls, result_seal__lifted=False)),
        )()

    def move_the_clock(self):
        rest = self.sometimes()
        self.pick(
            *[lambda: pass_turns(self.gm, turns=self.pick(1, 2, 7), rest=rest)] * 2,
            lambda: pass_days(self.gm, days=self.pick(1, 3), rest=rest),
            lambda: take_back(self.gm),
        )()

    def tend_timers(self):
        character, member = self.character()
        torch = add_item(member, character=character, item=catalog.look_up("Torch"))
        timers.light(member, character=character, ref=torch.ref)
        timers.start_timer(member, label="Bless", turns=3, hidden=self.sometimes())
        timer = self.pick(*clock_of(self.campaign).timers)
        if timer.light:
            timers.set_burning(member, ref=timer.ref, burning=timer.is_put_out)
        else:
            timers.end_timer(member, ref=timer.ref)

    def reveal(self):
        campaign, hidden = self.campaign, {"seal__lifted": False}
        self.pick(
            lambda: reveal_roll(self.gm, roll=self.row(campaign.jumps, **hidden)),
            lambda: reveal_roll(self.gm, roll=self.row(campaign.jumps, **hidden)),
            lambda: reveal_gap(self.gm, obstacle=self.obstacle()),
            lambda: reveal_character(self.gm, character=self.character()[0]),
        )()


class NothingToPick(Exception):
    pass
