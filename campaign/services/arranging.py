"""Moving, splitting and merging the stacks on one sheet."""

from typing import Literal

from campaign.models import Character, Item, Member
from campaign.rules.errors import Refused
from campaign.rules.treasure import Goods
from campaign.services import piles
from campaign.services.characters import editing

Place = Literal["carried", "dropped", "stored"]


def _settle(row: Item) -> None:
    row.refresh_from_db(fields=["quantity"])  # another of the rows may just have joined it
    piles.settle(row)


def pack_goods(member: Member, *, character: Character, goods: Goods, inside: str) -> None:
    with editing(member, character) as edit:
        holder = piles.current_item(edit.character, inside, viewer=edit.actor)
        piles.check_reach(edit.actor, holder)
        rows = piles.set_aside(edit.character, goods, viewer=edit.actor)
        edit.note("packed", *((row.name, row.quantity) for row in rows))
        edit.notes["place"] = holder.name
        for row in rows:
            piles.pack(row, holder)
            row.worn, row.whereabouts = False, ""
            row.lie_at()
            _settle(row)


def place_goods(
    member: Member, *, character: Character, goods: Goods, place: Place, whereabouts: str = ""
) -> None:
    """They come out of any container."""
    with editing(member, character) as edit:
        rows = piles.set_aside(edit.character, goods, viewer=edit.actor)
        edit.note(place, *((row.name, row.quantity) for row in rows))
        edit.notes["place"] = whereabouts = "" if place == "carried" else whereabouts
        for row in rows:
            # What lies at an obstacle stays on its board, unless it is said to be somewhere else.
            if not (row.dropped and place == "dropped" and not whereabouts):
                row.whereabouts = whereabouts
                row.lie_at()
            row.parent, row.dropped, row.stored = None, place == "dropped", place == "stored"
            _settle(row)


def split_stack(member: Member, *, character: Character, ref: str, quantity: int) -> str:
    """Returns the ref of the new stack."""
    with editing(member, character) as edit:
        item = piles.current_item(edit.character, ref, viewer=edit.actor)
        if not 0 < quantity < item.quantity:
            message = f"The stack has {item.quantity:,}, and each part needs at least 1."
            raise Refused(message, field="quantity")
        edit.note("split", (item.name, quantity))
        return piles.split_off(item, quantity).ref


def merge_stacks(member: Member, *, character: Character) -> None:
    """Join things that are alike and lie in the same place."""
    with editing(member, character) as edit:
        seen: set[tuple[str, int | None]] = set()
        merged: dict[str, tuple[str, int]] = {}
        for row in edit.character.items.order_by("pk"):
            if (row.name, row.parent_id) in seen:
                pile = piles.settle(piles.current_item(edit.character, row.ref))
                merged |= {pile.ref: (pile.name, pile.quantity)} if pile.ref != row.ref else {}
            seen.add((row.name, row.parent_id))
        if merged:
            edit.note("merged", *merged.values())
