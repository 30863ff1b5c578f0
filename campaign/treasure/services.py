"""Moving things from one sheet to another. Each transfer is all or nothing."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial

from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, acting
from campaign.gear import piles
from campaign.log import visibility
from campaign.log.events import Mention
from campaign.models import Character, Item, Member
from campaign.sheets.access import source_character
from campaign.sheets.sentences import Pile
from campaign.sheets.services import recording_change
from campaign.treasure import dividing
from campaign.treasure.coins import Goods


def _as_known(character: Character) -> Mention:
    return Mention(ref="", name="someone unseen") if character.is_hidden else character.mention


def move_between(
    actor: Actor,
    giver: Character,
    to: Character,
    set_aside: Callable[[], list[Item]],
    *,
    found_at: Mention | None = None,
    is_share: bool = False,
    inside: Item | None = None,
) -> None:
    """Moves things, with one entry for each sheet.

    `set_aside` gives the rows, and may split them.
    """
    gave = "taken" if giver.is_loot else "gave"
    loses, gains = ("lost", "found") if found_at else (gave, "received")
    with recording_change(actor, to) as receiving, recording_change(actor, giver) as giving:
        rows = set_aside()
        held = piles.held_by(*rows)
        contents = tuple(Pile(name=each.name, quantity=each.quantity) for each in held)
        for edit, action, other in ((giving, loses, to), (receiving, gains, giver)):
            edit.note(action, *((row.name, row.quantity) for row in rows))
            edit.notes |= {"other": _as_known(other), "contents": contents}
            if found_at:
                edit.notes["obstacle"] = found_at
            if is_share:
                edit.notes["is_share"] = True
            if inside:
                edit.notes["place"] = inside.name
        Item.objects.filter(pk__in=[each.pk for each in held]).update(character=to)
        for row in rows:
            row.character, row.parent, row.worn = to, inside, False
            row.dropped, row.stored, row.whereabouts = False, False, ""
            row.lie_at()
            piles.settle(row)


def transfer(
    member: Member,
    *,
    source: Character,
    to: Character,
    goods: Goods,
    is_share: bool = False,
    inside: str = "",
) -> None:
    """Anyone may give to anyone whom they can see, and take from what is shared."""
    with acting(member) as actor:
        giver, receiver = (
            source_character(actor, source),
            visibility.characters(actor).get(pk=to.pk),
        )
        if giver.pk == receiver.pk:
            raise Refused(f"{giver} has that already.", field="to")
        if not receiver.is_active:
            fate = "put away" if receiver.is_stash else receiver.status
            raise Stale(f"{receiver} is {fate}, and can be given nothing.", field="to")
        set_aside = partial(piles.set_aside, giver, goods, viewer=actor)
        bag = piles.current_item(receiver, inside) if inside else None
        move_between(actor, giver, receiver, set_aside, is_share=is_share, inside=bag)


def hand_out(
    member: Member, *, source: Character, takers: Mapping[Character, dividing.Taker]
) -> None:
    with acting(member) as actor:
        source_character(actor, source)
        for character, taker in takers.items():
            give = partial(transfer, actor, source=source, to=character, is_share=True)
            if taker.bag and taker.packed:
                give(goods=taker.packed, inside=taker.bag.ref)
            if loose := taker.goods - taker.packed:
                give(goods=loose)


def divide(
    member: Member,
    *,
    source: Character,
    shares: Mapping[Character, Fraction],
    pace: Decimal | None = None,
    without_slowing: bool = False,
) -> None:
    """Hauls its treasure at a pace, or else divides its coins. The rest stays."""
    with acting(member) as actor:
        source = source_character(actor, source)
        if source in shares:
            raise Refused(f"{source} cannot have a share of itself. What is left stays in it.")
        if not (pace or without_slowing or any(shares.values())):
            raise Refused("Give at least one character a share.")
        is_wanted = dividing.is_treasure if pace else dividing.is_money
        lots = list(filter(is_wanted, dividing.lots_in(source.inventory())))
        named, takers = visibility.characters(actor).filter(pk__in=[c.pk for c in shares]), {}
        for row in named.order_by("pk"):
            jumper = row.jumper()
            takers[row] = dividing.Taker(jumper, shares[row], jumper.room_at(pace or jumper.move))
        of_coins = dividing.within_room if without_slowing else dividing.by_shares
        (dividing.haul if pace else of_coins)(lots, list(takers.values()))
        hand_out(actor, source=source, takers=takers)
