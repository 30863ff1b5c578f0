"""A sample campaign, played for a few minutes through the ordinary services."""

import secrets
from dataclasses import replace
from decimal import Decimal

from campaign.models import Character, Member, User
from campaign.rules import catalog
from campaign.rules.sheet import Item, Sheet
from campaign.services import campaigns, characters, equipment, members
from campaign.services.once import writing
from farledge.services.managing import start_campaign
from jumps.assessment import Ruling
from jumps.rules.plan import Modifier
from jumps.services import obstacles, requests
from jumps.services.requests import Ask

SAMPLE_NAME = "The Sunken Stair"


def _gear(*names: str) -> tuple[Item, ...]:
    return tuple(catalog.recognize(name) for name in names)


def _pack(*names: str, torches: int = 3) -> Item:
    light = replace(catalog.recognize("Torch"), quantity=torches)
    return replace(catalog.recognize("Backpack"), contents=(light, *_gear(*names)))


PARTY = (
    Sheet(
        "Borin", "Dwarf", "Fighter", 4, strength=17, dexterity=8,
        items=(
            *_gear("Plate mail", "Battle axe", "Shield"),
            _pack("Iron rations", "Bedroll", torches=3),
            catalog.coins("gp", 100),
        ),
    ),
    Sheet(
        "Ann", "Human", "Fighter", 1, strength=12, dexterity=10,
        items=(
            *_gear("Chain mail", "Long sword"),
            _pack("Iron rations", "Rope, 50 ft", torches=2),
            catalog.coins("gp", 35),
        ),
    ),
    Sheet(
        "Pip", "Halfling", "Thief", 5, strength=9, dexterity=17,
        items=(*_gear("Leather armor", "Short sword", "Sling"), _pack("Spike", "Mirror")),
    ),
    Sheet(
        "Céleste", "Elf", "Magic-user", 3, strength=6, dexterity=14,
        items=(*_gear("Staff", "Dagger", "Cloak"), catalog.coins("gems", 4)),
    ),
)  # fmt: skip
HIRELING = Sheet("Wat", "Human", level=0, items=_gear("Lantern", "Standard rations", "Pole, 10 ft"))


@writing()
def add_sample_campaign(*, user: User, player_user: User | None = None) -> Member:
    gm = start_campaign(user=user, name=SAMPLE_NAME)
    player = None
    if player_user:
        invite = members.make_invite(gm, days=1)
        player = members.join(user=player_user, invite=invite)
        members.revoke_invite(gm, invite=invite)
    borin, ann, pip, celeste = (
        characters.create_character(gm, sheet=sheet, owner=player if number < 2 else None)
        for number, sheet in enumerate(PARTY)
    )
    characters.create_character(gm, sheet=HIRELING, role=Character.Role.HIRELING)
    campaigns.set_label(gm, label="Night 1: the flooded halls")

    def ask(character: Character, feet: int, note: str = "") -> Ask:
        return Ask(
            character, "running", Decimal(feet), note=note, client_seed=secrets.token_hex(16)
        )

    requests.confirm(gm, jump=requests.request_jump(player or gm, ask(ann, 8, "Over the drain.")))
    equipment.add_item(player or gm, character=ann, item=catalog.coins("sp", 60))
    wet = Ruling(modifiers=(Modifier("Wet flagstones", Decimal(-1)),))
    requests.confirm(gm, jump=requests.request_jump(player or gm, ask(borin, 5)), ruling=wet)
    stair = obstacles.create_obstacle(
        gm,
        name="The broken stair",
        description="Six steps have fallen into black water. The far edge is cracked but sound.",
        gap=Decimal(9),
    )
    obstacles.roll_for(gm, obstacle=stair, characters=[pip, celeste])
    requests.request_jump(gm, ask(pip, 12, "I try for the alcove with the idol."))
    return gm
