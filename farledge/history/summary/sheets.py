"""What a summary says of the sheets: damage, treasure and experience."""

from bisect import bisect
from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal

from campaign.core.amounts import counted, grouped
from campaign.core.text import bidi_isolate, list_names
from campaign.gear.catalog import is_magic
from campaign.log.changes import Change
from campaign.log.events import Mention
from campaign.sheets.events import GAINS, HURTING, SheetChanged, SheetCreated
from campaign.sheets.sentences import FATES
from campaign.sheets.sheet import SheetItem
from campaign.sheets.tracked_fields import HISTORY_NAMES
from campaign.treasure.coins import COIN_NAMES, worth
from farledge.history.summary.wording import Deed, Line, of_kind, together
from jumps.jump.events import JumpRolled
from jumps.rolls.events import Result
from jumps.rolls.timeline import TimelineEntry

VALUABLE = 25  # gp
SLIP = timedelta(minutes=2)


@dataclass
class SheetActivity:
    """What happened to one sheet."""

    who: Mention
    edits: dict[int, SheetChanged] = field(default_factory=dict)  # by the number of each entry
    from_jumps: int = 0  # damage that came off the sheet
    left_alone: int = 0  # from falls that Farledge did not take off the sheet
    falls: list[int] = field(default_factory=list)  # the entries of those jumps
    by_hand: list[int] = field(default_factory=list)  # hit points lost, or below zero, healed

    @property
    def role(self) -> str:
        """A creature that a player runs is one of the party."""
        update = next(reversed(self.edits.values())).update if self.edits else None
        is_pet = update and update.role == "creature" and update.owner
        return update.role if update and not is_pet else ""

    def changes_to(self, name: str) -> dict[int, Change]:
        found = {seq: edit.change_to(HISTORY_NAMES[name]) for seq, edit in self.edits.items()}
        return {seq: change for seq, change in found.items() if change}

    def net(self, name: str) -> tuple[str, str]:
        """A field's first value and its last, or two blanks if it was never changed."""
        steps = list(self.changes_to(name).values())
        return (steps[0].before, steps[-1].after) if steps else ("", "")

    def deed(self, what: str, name: str) -> Deed:
        """Something that is said of them because that field changed."""
        return Deed(self.who, what, list(self.changes_to(name)))

    @property
    def fate(self) -> str:
        was, now = self.net("status")
        return FATES[now] if was != now and self.role != "stash" else ""

    @property
    def taken_by_hand(self) -> int:
        return sum(points for points in self.by_hand if points > 0)

    def damage(self, not_counted: Container[str]) -> tuple[int, int]:
        """What came off the sheet, and what went back. `not_counted` has every roll but a drop."""
        drops = {
            edit.from_roll or seq: edit.damage
            for seq, edit in self.edits.items()
            if edit.from_roll not in not_counted
        }
        taken = self.taken_by_hand
        return taken + self.from_jumps + sum(drops.values()), taken - sum(self.by_hand)


def _without_slips(edits: Mapping[int, SheetChanged], rolls: Sequence[int]) -> list[int]:
    """The changes to hit points by hand, less any undone at once with no roll between."""
    kept: list[tuple[int, SheetChanged]] = []
    for seq, edit in edits.items():
        if not edit.hp_lost or edit.action in HURTING:
            continue
        earlier_seq, earlier = kept[-1] if kept else (seq, edit)
        is_at_once = edit.at - earlier.at <= SLIP and bisect(rolls, earlier_seq) == bisect(
            rolls, seq
        )
        if is_at_once and earlier.hp_lost == -edit.hp_lost:
            kept.pop()
        else:
            kept.append((seq, edit))
    return [edit.hp_lost for _, edit in kept]


def activity_in(
    entries: Sequence[TimelineEntry], applied: Container[tuple[str, str]]
) -> list[SheetActivity]:
    """`applied` has the refs of each roll and character whose damage came off a sheet."""
    found: dict[str, SheetActivity] = {}
    for entry in entries:
        if isinstance(event := entry.event, SheetChanged):
            activity = found.setdefault(event.character.ref, SheetActivity(event.character))
            activity.who, activity.edits[entry.seq] = event.character, event
        elif isinstance(event, JumpRolled):
            for who in filter(None, (event.character, event.passenger)):
                damage = event.damage.get(who.ref, 0)
                activity = found.setdefault(who.ref, SheetActivity(who))
                activity.falls += [entry.seq] if damage else []
                if (event.roll_ref, who.ref) in applied:
                    activity.from_jumps += damage
                else:
                    activity.left_alone += damage
    rolls = list(of_kind(Result, entries))
    for activity in found.values():
        activity.by_hand = _without_slips(activity.edits, rolls)
    return list(found.values())


def _wounds(activity: SheetActivity, taken: int, healed: int) -> Line:
    told = [f"took {taken:,} damage"] if taken else []
    told += [f"got {healed:,} back" if taken else f"healed {healed:,}"] if healed else []
    if left := activity.net("hp")[1]:
        told += ["is down" if int(left) <= 0 else f"ended on {counted(int(left), 'hit point')}"]
    return Line(
        f"{activity.who} {list_names(told)}.", [*activity.changes_to("hp"), *activity.falls]
    )


def damage(everyone: Sequence[SheetActivity], not_counted: Container[str]) -> Iterator[Line]:
    """The party first, and then the GM's creatures in brief."""
    party = [activity for activity in everyone if activity.role != "creature"]
    yield from together(each.deed("died", "status") for each in party if each.fate == "died")
    for activity in party:
        taken, healed = activity.damage(not_counted)
        if (taken or healed) and activity.fate != "died":
            yield _wounds(activity, taken, healed)
        if not activity.fate and (due := activity.left_alone - activity.taken_by_hand) > 0:
            told = f"{activity.who} fell for {due:,} damage, which did not come off the sheet."
            yield Line(told, activity.falls)
    creatures = []
    for activity in (each for each in everyone if each.role == "creature"):
        is_dead, left = activity.fate == "died", activity.net("hp")[1]
        if is_dead:
            creatures.append(activity.deed("went down", "status"))
        elif activity.damage(not_counted)[0]:
            is_down = left and int(left) <= 0
            creatures.append(activity.deed("went down" if is_down else "took damage", "hp"))
    yield from together(creatures)


def _is_valuable(item: SheetItem) -> bool:
    return item.kind == "treasure" or (item.value or 0) >= VALUABLE or is_magic(item)


def _valuables(edits: Collection[SheetChanged]) -> set[str]:
    """The names of valuable items.

    An entry describes one that came, but only prices one that went.
    """
    came = (
        row.value().item for e in edits if e.update and e.action in GAINS for row in e.update.items
    )
    went = (edit.item for edit in edits if edit.item and (edit.gained or 0) <= -VALUABLE)
    coins = {name for coin, name in COIN_NAMES.items() if coin != "gems"}
    return {*(item.name for item in came if _is_valuable(item)), *went} - coins


def _fortune(activity: SheetActivity, valuables: Container[str]) -> str:
    counts = Counter[str]()
    for edit in activity.edits.values():
        for pile in (*edit.named_piles, *edit.contents):
            counts[pile.name] += (
                GAINS.get(edit.action, 0) * pile.quantity * (pile.name in valuables)
            )
    came, went = list_names(map(bidi_isolate, +counts)), list_names(map(bidi_isolate, -counts))
    gained, told = Decimal(sum(edit.gained or 0 for edit in activity.edits.values())), []
    if gained > 0:
        told.append(f"gained {grouped(gained)} gp{f' in all, counting {came}' if came else ''}")
    elif came:
        told.append(f"got {came}")
    if activity.role == "stash":  # what leaves one is told of whoever got it
        return "".join(told)
    if gained < 0:
        told.append(
            f"parted with {grouped(-gained)} gp{f' in all, counting {went}' if went else ''}"
        )
    elif went:
        told.append(f"parted with {went}")
    return ", and ".join(told)


def _dealings(activity: SheetActivity, valuables: Container[str]) -> list[int]:
    return [
        seq
        for seq, edit in activity.edits.items()
        if edit.gained
        or any(pile.name in valuables for pile in (*edit.named_piles, *edit.contents))
    ]


def treasure(entries: Sequence[TimelineEntry], everyone: Sequence[SheetActivity]) -> Iterator[Line]:
    for seq, stash in of_kind(SheetCreated, entries).items():
        if stash.standing and stash.standing.role == "stash" and stash.recorded.items:
            gold = worth(stash.recorded.items)
            told = (
                f"{stash.character} came to light{f', worth {grouped(gold)} gp' if gold else ''}."
            )
            yield Line(told, [seq])
    valuables = _valuables(of_kind(SheetChanged, entries).values())
    fortunes = (Deed(a.who, _fortune(a, valuables), _dealings(a, valuables)) for a in everyone)
    yield from together((fortune for fortune in fortunes if fortune.what), each=True)


def experience(everyone: Sequence[SheetActivity]) -> Iterator[Line]:
    points, levels = [], []
    for activity in everyone:
        was, now = (int(figure or 0) for figure in activity.net("xp"))
        if now != was:
            verb = "gained" if now > was else "lost"
            points.append(activity.deed(f"{verb} {abs(now - was):,} experience", "xp"))
        was, now = (int(figure or 0) for figure in activity.net("level"))
        if now != was:
            verb = "reached" if now > was else "fell to"
            levels.append(activity.deed(f"{verb} level {now}", "level"))
    yield from together(points, each=True) + together(levels)
