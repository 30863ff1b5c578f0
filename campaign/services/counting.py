"""Giving a count of coins or a total load, and making the items on the sheet agree with it."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from campaign.models import Character, Item, Member
from campaign.rules import catalog
from campaign.rules import sheet as values
from campaign.rules.amounts import plain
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
    usual, piles = catalog.coins(denomination, count), purse(character, denomination)
    ordinary = [pile for pile in piles if (pile.name, pile.weight) == (usual.name, usual.weight)]
    named = [pile for pile in piles if pile not in ordinary]
    changes = changes_between(
        {denomination: sum(pile.quantity for pile in piles)}, {denomination: count}
    )
    if not changes:
        return []
    rest = count - sum(pile.quantity for pile in named)
    if rest < 0:
        if count and len(named) > 1:
            names = " and ".join(map(str, named[:3]))
            message = f"Some would have to come from {names}. Change those on their own lines."
            raise Refused(message, field=denomination)
        for pile in named:
            changes += changes_between({pile.name: pile.quantity}, {pile.name: count})
            _resize(pile, count)
    for number, pile in enumerate(ordinary):
        _resize(pile, 0 if number else max(rest, 0))
    if rest > 0 and not ordinary:
        store_items(character, [replace(usual, quantity=rest)])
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
        # Lines with names of their own, such as "Camp gear", go only if the total leaves no room.
        for rows in (unlisted.filter(name=catalog.BUNDLE_NAME), unlisted):
            rows.delete()
            listed = replace(jumper, burden=Burden.of(edit.character.inventory())).load
            if listed <= total:
                store_items(edit.character, catalog.armor_and_total(None, total - listed))
                return
        message = f"The listed items already weigh {plain(listed)} lb. Drop or remove some."
        raise Refused(message, field="total")
