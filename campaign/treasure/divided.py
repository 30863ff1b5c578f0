"""What the history says was divided: in the last division, and since the last award."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from campaign.core.amounts import ZERO
from campaign.gear.catalog import is_magic
from campaign.log import visibility
from campaign.log.events import Mention
from campaign.models import Member
from campaign.sheets.events import AWARD, GIFT, SHARE, SheetChanged
from campaign.sheets.sheet import SheetItem
from campaign.treasure.coins import worth

AT_ONCE = timedelta(seconds=10)  # between two shares of one division


class LastDivision(NamedTuple):
    stash: Mention | None
    at: datetime
    shares: list[SheetChanged]


def last_division(member: Member) -> LastDivision | None:
    """Each share is two entries, the stash's and then the taker's."""
    shares, first = list[SheetChanged](), 0
    for entry in visibility.entries(member).filter(outcome=SHARE).order_by("-seq").iterator(50):
        share = visibility.event_for(member, entry, SheetChanged)
        if shares and not (
            first - entry.seq <= 2
            and (share.other, share.by) == (shares[0].other, shares[0].by)
            and shares[0].at - share.at <= AT_ONCE
        ):
            break
        shares.insert(0, share)
        first = entry.seq
    return LastDivision(shares[0].other, shares[0].at, shares) if shares else None


def last_award(gm: Member) -> int:
    """The number of its last entry, or 0."""
    awards = gm.campaign.entries.filter(outcome=AWARD).order_by("-seq")
    return awards.values_list("seq", flat=True).first() or 0


def _magic_in(got: SheetChanged) -> Iterator[SheetItem]:
    """The entry has each stack as it then stood, with any that the new things joined."""
    came = defaultdict[str, int](int)
    for pile in (*got.named_piles, *got.contents):
        came[pile.name] += pile.quantity
    for item in (row.value().item for row in (got.update.items if got.update else ())):
        if item.value and is_magic(item) and (count := min(item.quantity, came[item.name])):
            came[item.name] -= count
            yield replace(item, quantity=count)


@dataclass
class Unawarded:
    """The treasure that has been divided since experience was last given."""

    since: int
    by_stash: dict[str, Decimal] = field(default_factory=dict)  # in gp, by its name
    magic: list[SheetItem] = field(default_factory=list)  # which brings no experience
    divided_again: Decimal = ZERO

    @property
    def points(self) -> int:
        return int(sum(self.by_stash.values()))


def unawarded(gm: Member) -> Unawarded:
    """Treasure that is carried home, pooled and divided again counts once."""
    found = Unawarded(last_award(gm))
    counted = defaultdict[str, Decimal](Decimal)  # how much of it each sheet now holds, by ref
    moves = visibility.entries(gm).filter(outcome__in=[SHARE, GIFT], seq__gt=found.since)
    for entry in moves.order_by("seq").iterator():
        got = visibility.event_for(gm, entry, SheetChanged)
        assert got.other
        magic = list(_magic_in(got))
        gold = (got.gained or ZERO) - worth(magic)
        again = min(gold, counted[got.other.ref])
        counted[got.other.ref] -= again
        counted[got.character.ref] += gold if got.is_share else again
        if got.is_share:
            found.magic += magic
            found.divided_again += again
            if gold > again:
                name = got.other.name
                found.by_stash[name] = found.by_stash.get(name, ZERO) + gold - again
    return found
