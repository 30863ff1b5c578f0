"""Giving a count of coins or a total load, and making the items on the sheet agree with it."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from campaign.models import Character, Item, Member
from campaign.rules import catalog
from campaign.rules import sheet as values
from campaign.rules.amounts import ZERO, plain
from campaign.rules.changes import Change, changes_between
from campaign.rules.errors import Refused
from campaign.rules.load import Burden
from campaign.services.characters import editing, store_items


def purse(character: Character, denomination: str) -> list[Item]:
    """Loose coins on the person, as against those in a bag or in store."""
    loose = character.items.filter(parent=None, dropped=False, stored=False)
    return list(loose.filter(denomination=denomination))


def _resize(pile: Item, quantity: int) -> None:
    if quantity:
        pile.quantity = quantity
        pile.save(update_fields=["quantity"])
    else:
        pile.delete()


def _recount(character: Character, denomination: values.Denomination, count: int) -> list[Change]:
    """Ordinary coins make up the difference, so piles such as "Rubies" keep their names."""
    piles = purse(character, denomination)
    before = sum(pile.quantity for pile in piles)
    if count == before:
        return []
    changes, rest = changes_between({denomination: before}, {denomination: count}), count
    ordinary = [pile for pile in piles if catalog.is_ordinary_money(pile.value())]
    for pile in (pile for pile in piles if pile not in ordinary):
        kept = min(pile.quantity, rest)
        changes += changes_between({pile.name: pile.quantity}, {pile.name: kept})
        _resize(pile, kept)
        rest -= kept
    for pile in ordinary:
        _resize(pile, rest)
        rest = 0
    store_items(character, [catalog.coins(denomination, rest)] if rest else [])
    return changes


def set_coins(
    member: Member, *, character: Character, counts: Mapping[values.Denomination, int]
) -> None:
    with editing(member, character) as edit:
        edit.notes["changes"] = [
            change
            for denomination, count in counts.items()
            for change in _recount(edit.character, denomination, count)
        ]


def set_total(member: Member, *, character: Character, total: Decimal) -> None:
    """Make the load come to `total`, with one line standing for all that is not listed."""
    with editing(member, character) as edit:
        jumper = edit.character.jumper()
        if total == jumper.load:
            return
        unlisted = edit.character.items.filter(
            kind="bundle", parent=None, contents=None, dropped=False, stored=False
        )
        unlisted.filter(name=catalog.BUNDLE_NAME).delete()
        room = total - replace(jumper, burden=Burden.of(edit.character.inventory())).load
        # Lines with names of their own, such as "Camp gear", shrink only if they must.
        for line in unlisted:
            if room < 0 and (weight := line.weight * line.quantity):
                kept = max(weight + room, ZERO)
                edit.notes.setdefault("changes", []).extend(
                    changes_between({f"{line.name}, lb": weight}, {f"{line.name}, lb": kept})
                )
                line.weight, line.quantity, room = kept, 1, room + weight - kept
                line.save(update_fields=["weight", "quantity"])
        if room < 0:
            message = (
                f"The listed items already weigh {plain(total - room)} lb. Drop or remove some."
            )
            raise Refused(message, field="total")
        store_items(edit.character, catalog.armor_and_total(None, room))
