"""Weight that a player shed before a jump, and that came back after it."""

from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate

from campaign.core.amounts import ZERO
from campaign.core.text import name_key
from campaign.sheets.sentences import ON_THE_BOARD
from campaign.treasure.coins import COIN_NAMES
from farledge.history.audit.suspects import LOAD, LOOK_AHEAD, REACH, Edit, Suspect
from farledge.history.audit.things import QUALITIES

HEAVIEST_SUPPLY = 20  # lb: nothing heavier is really used up
LEEWAY = Decimal("0.1")  # within which a weight that is typed in is the one that was taken off
PLACES = ("item dropped", "item stored", "item inside")


def things_in(edit: Edit) -> list[str]:
    """The names of what it is about. A file or a total names nothing."""
    coins = [name for coin, name in COIN_NAMES.items() if edit.event.change_to(coin)]
    return coins or [pile.name for pile in edit.event.named_piles if pile.name]


def _have_things_in_common(one: Edit, other: Edit) -> bool:
    ours, theirs = (set(map(name_key, things_in(each))) for each in (one, other))
    return not (ours and theirs and ours.isdisjoint(theirs))


@dataclass
class Loan:
    edit: Edit
    returns: list[tuple[Edit, Decimal]] = field(default_factory=list)

    @property
    def still_out(self) -> Decimal:
        return self.edit.shed - sum(weight for _, weight in self.returns)

    def is_fetched_by(self, edit: Edit) -> bool:
        """The very things, and not more like them that were bought, looted or awarded."""
        out, back = self.edit.event, edit.event
        if out.other and back.other:  # from whoever was given it, or by way of others
            arrived = {row.ref for row in back.update.items} if back.update else set()
            is_the_same = (arrived - set(back.touched)) & set(out.touched)
            is_back = out.other.ref == back.other.ref or bool(is_the_same)
            is_awarded = back.is_share and not edit.is_a_players
            return is_back and not is_awarded and _have_things_in_common(self.edit, edit)
        is_moved = back.action == "carried" or any(map(back.change_to, PLACES))
        if out.other or not (is_moved and edit.is_a_players):
            return False
        rows = out.update.items if out.update else ()
        could_hold_it = not back.obstacle and any(row.item.get("container") for row in rows)
        return could_hold_it or _have_things_in_common(self.edit, edit)

    def could_be_made_up_by(self, edit: Edit) -> bool:
        """Things that are typed in again are like any others, and so are coins."""
        out, back = self.edit.event, edit.event
        is_money = set(things_in(edit)) <= set(COIN_NAMES.values())
        is_alike = is_money if out.other and back.other else not (out.other or back.other)
        is_own = edit.is_a_players and not back.is_share
        return is_own and is_alike and _have_things_in_common(self.edit, edit)


def _weighing_about(weight: Decimal, latest_first: list[Loan]) -> list[Loan]:
    """The latest few together, or any one."""
    sums = accumulate(loan.still_out for loan in latest_first)
    for count, (loan, together) in enumerate(zip(latest_first, sums, strict=True), 1):
        if abs(loan.still_out - weight) <= weight * LEEWAY:
            return [loan]
        if abs(together - weight) <= weight * LEEWAY:
            return latest_first[:count]
    return []


class Loans:
    """One character's."""

    def __init__(self) -> None:
        self._loans: list[Loan] = []

    def add(self, edit: Edit) -> None:
        event = edit.event
        if any(change.field in QUALITIES for change in event.changes):
            return  # the thing has changed, and gone nowhere
        is_used_up = event.action == "used" and edit.shed <= HEAVIEST_SUPPLY
        if edit.shed < 0:
            self._take_back(edit)
        elif edit.shed and edit.is_a_players and not (is_used_up or event.action in ON_THE_BOARD):
            self._loans.append(Loan(edit))

    def _between(self, after: int, through: int) -> list[Loan]:
        start, stop = (bisect(self._loans, n, key=lambda x: x.edit.seq) for n in (after, through))
        return self._loans[start:stop]

    def _take_back(self, edit: Edit) -> None:
        recent = self._between(edit.seq - LOOK_AHEAD - REACH, edit.seq)
        weight, loans = -edit.shed, [loan for loan in reversed(recent) if loan.still_out]
        if not (returned := [loan for loan in loans if loan.is_fetched_by(edit)]):
            alike = [loan for loan in loans if loan.could_be_made_up_by(edit)]
            returned = _weighing_about(weight, alike)
            weight = sum((loan.still_out for loan in returned), ZERO)
        for loan in returned:
            if back := min(weight, loan.still_out):
                loan.returns.append((edit, back))
                weight -= back

    def suspects_at(self, seq: int, is_soon: Callable[[Edit], bool]) -> Iterator[Suspect]:
        lent = [
            (loan.edit, back, weight)
            for loan in self._between(seq - REACH, seq)
            for back, weight in loan.returns
            if seq < back.seq <= seq + LOOK_AHEAD and is_soon(back)
        ]
        if lent:
            outs, backs, weights = zip(*lent, strict=True)
            edits = list({edit.seq: edit for edit in outs}.values())
            yield Suspect(LOAD, edits, weight=sum(weights, ZERO), taken_back_by=backs[0])
