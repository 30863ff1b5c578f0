"""What the history says was divided: in the last division, and since the last award."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from more_itertools import partition

from campaign.core.amounts import ZERO
from campaign.gear.catalog import is_magic
from campaign.log import visibility
from campaign.log.events import Mention, is_one_action
from campaign.models import Member
from campaign.sheets.events import AWARD, GIFT, SHARE, SheetChanged
from campaign.sheets.sheet import SheetItem
from campaign.treasure.coins import worth


class LastDivision(NamedTuple):
    stash: Mention | None
    at: datetime
    shares: list[SheetChanged]


def last_division(member: Member) -> LastDivision | None:
    """Each share is two entries, the stash's and then the taker's."""
    shares, first = list[SheetChanged](), 0
    for entry in visibility.entries(member).filter(outcome=SHARE).order_by("-seq").iterator(50):
        share = visibility.event_for(member, entry, SheetChanged)
        if shares and not (first - entry.seq <= 2 and is_one_action(share, shares[0])):
            break
        shares.insert(0, share)
        first = entry.seq
    return LastDivision(shares[0].other, shares[0].at, shares) if shares else None


def _latest(gm: Member, **which: object) -> int:
    """The number of the last such entry, or 0."""
    entries = gm.campaign.entries.filter(**which).order_by("-seq")
    return entries.values_list("seq", flat=True).first() or 0


def standing(gm: Member) -> int:
    """It changes with every division and every award."""
    return _latest(gm, outcome__in=[SHARE, AWARD])


def _valuables_in(got: SheetChanged) -> Iterator[SheetItem]:
    """The entry has each stack as it then stood, with any that the new things joined."""
    came = Counter[str]()
    for pile in (*got.named_piles, *got.contents):
        came[pile.name] += pile.quantity
    for item in (row.value().item for row in (got.update.items if got.update else ())):
        if item.value and (count := min(item.quantity, came[item.name])):
            came[item.name] -= count
            yield replace(item, quantity=count)


@dataclass
class Takings:
    """The treasure that was divided between one award and the next."""

    by_stash: dict[str, Decimal] = field(default_factory=dict)  # in gp, by its name
    valuables: list[SheetItem] = field(default_factory=list)
    magic: list[SheetItem] = field(default_factory=list)  # which brings no experience
    divided_again: Decimal = ZERO

    @property
    def points(self) -> int:
        return int(sum(self.by_stash.values()))

    def add(self, got: SheetChanged, counted: defaultdict[str, Decimal]) -> None:
        """`counted` is how much of what was divided each sheet holds, by its ref."""
        assert got.other
        plain, magic = map(list, partition(is_magic, _valuables_in(got)))
        gold = (got.gained or ZERO) - worth(magic)
        again, is_pooled = min(gold, counted[got.other.ref]), counted[got.other.ref] > 0
        counted[got.other.ref] -= again
        counted[got.character.ref] += gold if got.is_share else again
        if got.is_share:
            self.divided_again += again
            for listed, items in ((self.valuables, plain), (self.magic, magic)):
                known = {item.name for item in listed} if is_pooled else ()
                listed += [item for item in items if item.name not in known]
            if gold > again:
                name = got.other.name
                self.by_stash[name] = self.by_stash.get(name, ZERO) + gold - again


def takings(gm: Member) -> tuple[Takings, Takings]:
    """The last that an award followed, and those since.

    Treasure that is carried home, pooled and divided again counts once, even after its award.
    """
    last_award = _latest(gm, outcome=AWARD)
    start = _latest(gm, outcome=AWARD, seq__lt=_latest(gm, outcome=SHARE, seq__lt=last_award))
    moves = visibility.entries(gm).filter(outcome__in=[SHARE, GIFT], seq__gt=start)
    earlier, since, counted = Takings(), Takings(), defaultdict[str, Decimal](Decimal)
    for entry in moves.order_by("seq").iterator():
        got = visibility.event_for(gm, entry, SheetChanged)
        (since if entry.seq > last_award else earlier).add(got, counted)
    return earlier, since
