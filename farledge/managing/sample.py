"""A sample campaign, played for three nights through the ordinary services."""

import secrets
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from campaign.core.idempotency import writing
from campaign.gear import catalog
from campaign.gear.services import add_item
from campaign.models import Character, Member, User
from campaign.nights.services import start_night
from campaign.party.experience import award_experience
from campaign.people.services import join_campaign, make_invite, revoke_invite
from campaign.sheets import counts
from campaign.sheets.services import create_character
from campaign.sheets.sheet import NamedRoll, Sheet, SheetItem
from campaign.treasure.coins import coins
from farledge.managing.services import start_campaign
from jumps.clock import timers
from jumps.clock.services import pass_turns
from jumps.dice import calls
from jumps.dice.attempts import Attempt
from jumps.dice.services import DiceAsk, roll_dice
from jumps.jump.assessment import Ruling
from jumps.jump.kind import JumpAsk
from jumps.jump.services import request_jump
from jumps.obstacles import moving
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.services import create_obstacle
from jumps.rolls.services import confirm_roll
from jumps.rules.plan import Modifier

SAMPLE_NAME = "The Sunken Stair"


def _gear(*names: str) -> tuple[SheetItem, ...]:
    return tuple(catalog.recognize(name) for name in names)


def _pack(*names: str, torches: int = 3) -> SheetItem:
    light = replace(catalog.recognize("Torch"), quantity=torches)
    return replace(catalog.recognize("Backpack"), contents=(light, *_gear(*names)))


PARTY = (
    Sheet(
        "Borin", ancestry="Dwarf", character_class="Fighter", level=4,
        strength=17, dexterity=8,
        intelligence=9, wisdom=11, constitution=16, charisma=10, hp=27, max_hp=27, ac=2, xp=8200,
        rolls=(NamedRoll("Axe", "d20+2>=13, 1d8+2"), NamedRoll("Spot stonework", "2 in 6")),
        items=(
            *_gear("Plate mail", "Battle axe", "Shield"),
            _pack("Iron rations", "Bedroll", torches=3),
            coins("gp", 100),
        ),
    ),
    Sheet(
        "Ann", ancestry="Human", character_class="Fighter", level=1,
        strength=12, dexterity=10,
        intelligence=11, wisdom=13, constitution=12, charisma=14, hp=8, max_hp=8, ac=5, xp=300,
        rolls=(NamedRoll("Sword", "d20>=13, 1d8"),),
        items=(
            *_gear("Chain mail", "Long sword"),
            _pack("Iron rations", "Rope, 50 ft", torches=2),
            coins("gp", 35),
        ),
    ),
    Sheet(
        "Pip", ancestry="Halfling", character_class="Thief", level=5,
        strength=9, dexterity=17,
        intelligence=12, wisdom=8, constitution=11, charisma=13, hp=14, max_hp=14, ac=6, xp=10400,
        rolls=(NamedRoll("Open locks", "d%<=40"), NamedRoll("Hear noise", "4 in 6")),
        items=(*_gear("Leather armor", "Short sword", "Sling"), _pack("Spike", "Mirror")),
    ),
    Sheet(
        "Céleste", ancestry="Elf", character_class="Magic-user", level=3,
        strength=6, dexterity=14,
        intelligence=17, wisdom=12, constitution=9, charisma=12, hp=9, max_hp=9, ac=8, xp=5100,
        items=(*_gear("Staff", "Dagger", "Cloak"), coins("gems", 4)),
    ),
)  # fmt: skip
HIRELING = Sheet(
    "Wat", ancestry="Human", level=0, hp=7, max_hp=7,
    items=_gear("Lantern", "Standard rations", "Pole, 10 ft"),
)  # fmt: skip
HOARD = Sheet(
    "The drowned king's hoard",
    items=(
        coins("gp", 2400),
        coins("sp", 900),
        SheetItem("Jade idol", Decimal(12), kind="treasure", value=Decimal(750)),
        SheetItem("Pearl", Decimal(0), quantity=6, kind="treasure", value=Decimal(100)),
    ),
)


class SampleParty(NamedTuple):
    gm: Member
    player: Member  # the GM again, if nobody else is there
    borin: Character
    ann: Character
    pip: Character
    celeste: Character
    wat: Character

    @property
    def adventurers(self) -> list[Character]:
        return [self.borin, self.ann, self.pip, self.celeste]


def _ask(character: Character, feet: int, note: str = "") -> JumpAsk:
    return JumpAsk(
        character, "running", Decimal(feet), note=note, client_seed=secrets.token_hex(16)
    )


def _gather(user: User, player_user: User | None) -> SampleParty:
    gm, player = start_campaign(user=user, name=SAMPLE_NAME), None
    start_night(gm, name="Night 1: the flooded halls")
    if player_user:
        invite = make_invite(gm, days=1)
        player = join_campaign(user=player_user, invite=invite)
        revoke_invite(gm, invite=invite)
    borin, ann, pip, celeste = [
        create_character(gm, sheet=sheet, owner=player if number < 2 else None)
        for number, sheet in enumerate(PARTY)
    ]
    wat = create_character(gm, sheet=HIRELING, role=Character.Role.HIRELING)
    return SampleParty(gm, player or gm, borin, ann, pip, celeste, wat)


def _first_night(table: SampleParty) -> None:
    gm, player = table.gm, table.player
    over_the_drain = request_jump(player, _ask(table.ann, 8, "Over the drain."))
    confirm_roll(gm, roll=over_the_drain)
    add_item(player, character=table.ann, item=coins("sp", 60))
    wet = Ruling(modifiers=(Modifier("Wet flagstones", Decimal(-1)),))
    confirm_roll(gm, roll=request_jump(player, _ask(table.borin, 5)), ruling=wet)


def _second_night(table: SampleParty) -> None:
    gm = table.gm
    start_night(gm, name="Night 2: the drowned king")
    roll_dice(gm, DiceAsk(attempt=Attempt(named="Open locks"), character=table.pip))
    gas = calls.call_for_roll(
        gm, attempt=Attempt("save"), characters=table.adventurers, note="Marsh gas"
    )
    calls.roll_for_the_rest(gm, call=gas)
    counts.change_count(gm, character=table.borin, what="hp", by=-6)
    create_character(gm, sheet=HOARD, role=Character.Role.STASH)
    award_experience(gm, characters=table.adventurers, each=450)


def _set_out(table: SampleParty) -> None:
    gm = table.gm
    start_night(gm, name="Night 3: the way out")
    timers.light(table.player, character=table.ann, ref=table.ann.items.get(name="Torch").ref)
    roll_dice(gm, DiceAsk(attempt=Attempt(named="Hear noise"), character=table.pip))
    pass_turns(gm, turns=2, wandering=False)


def _skirmish(table: SampleParty) -> None:
    gm = table.gm
    for number in (1, 2):
        roll_dice(gm, DiceAsk(attempt=Attempt(dice="1d6"), note=f"Initiative, round {number}"))
        for fighter, weapon in ((table.borin, "Axe"), (table.ann, "Sword")):
            roll_dice(table.player, DiceAsk(attempt=Attempt(named=weapon), character=fighter))
        roll_dice(gm, DiceAsk(attempt=Attempt(dice="2x d20>=17"), note="The rats bite Borin"))
    pass_turns(gm, wandering=False)


def _crossing(table: SampleParty) -> None:
    """Whatever the dice do, someone is across, someone is still to go and nobody is down."""
    gm = table.gm
    stair = create_obstacle(
        gm,
        name="The broken stair",
        description="Six steps have fallen into black water. The far edge is cracked but sound.",
        gap=Decimal(9),
        depth=Decimal(10),
    )
    moving.move_people(
        gm, obstacle=stair, characters=[table.wat], place="far", how="Vaults with the pole"
    )
    roll_for_group(gm, obstacle=stair, characters=[table.pip, table.celeste])
    request_jump(gm, _ask(table.pip, 12, "I try for the alcove with the lamp."))
    listeners = [table.ann, table.celeste]
    call = calls.call_for_roll(
        gm, attempt=Attempt("wisdom"), characters=listeners, note="Something stirs"
    )
    calls.answer_call(gm, call=call, character=table.celeste)


@writing()
def add_sample_campaign(*, user: User, player_user: User | None = None) -> Member:
    table = _gather(user, player_user)
    for scene in (_first_night, _second_night, _set_out, _skirmish, _crossing):
        scene(table)
    return table.gm
