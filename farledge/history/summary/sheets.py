"""What a summary says of the sheets: damage, treasure and experience."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from campaign.core.amounts import counted, grouped
from campaign.core.text import bidi_isolate, list_names
from campaign.log.events import Event, Mention
from campaign.sheets.events import GAINS, HURTING, SheetChanged, SheetCreated
from campaign.sheets.sheet import SheetItem
from campaign.sheets.tracked_fields import HISTORY_NAMES
from campaign.treasure.coins import COIN_NAMES, worth
from farledge.history.summary.wording import of_kind, together
from jumps.jump.events import JumpRolled

VALUABLE = 25  # gp
FATES = {"dead": "died", "retired": "retired", "active": "came back"}


@dataclass
class SheetActivity:
    """What happened to one sheet."""

    who: Mention
    edits: list[SheetChanged] = field(default_factory=list)
    from_jumps: int = 0  # damage that came off the sheet
    left_alone: int = 0  # from falls that Farledge did not take off the sheet

    @property
    def role(self) -> str:
        """A creature that a player runs is one of the party."""
        update = self.edits[-1].update if self.edits else None
        is_pet = update and update.role == "creature" and update.owner
        return update.role if update and not is_pet else ""

    def net(self, name: str) -> tuple[str, str]:
        """A field's first value and its last, or two blanks if it was never changed."""
        steps = [c for edit in self.edits for c in edit.changes if c.field == HISTORY_NAMES[name]]
        return (steps[0].before, steps[-1].after) if steps else ("", "")

    @property
    def fate(self) -> str:
        was, now = self.net("status")
        return FATES[now] if was != now and self.role != "stash" else ""

    @property
    def _by_hand(self) -> tuple[int, int]:
        """The hit points that people took off, and gave back."""
        changes = [edit.hp_lost for edit in self.edits if edit.action not in HURTING]
        taken = sum(points for points in changes if points > 0)
        return taken, taken - sum(changes)

    def damage(self, not_counted: Container[str]) -> tuple[int, int]:
        """What came off the sheet, and what went back. `not_counted` has every roll but a drop."""
        taken, healed = self._by_hand
        drops = {
            edit.from_roll or edit.at: edit.damage
            for edit in self.edits
            if edit.from_roll not in not_counted
        }
        return taken + self.from_jumps + sum(drops.values()), healed

    @property
    def still_to_take(self) -> int:
        """Damage from falls that neither Farledge nor anyone else has taken off."""
        taken, _ = self._by_hand
        return max(self.left_alone - taken, 0)


def activity_in(
    events: Sequence[Event], applied: Container[tuple[str, str]]
) -> list[SheetActivity]:
    """`applied` has the refs of each roll and character whose damage came off a sheet."""
    found: dict[str, SheetActivity] = {}
    for event in events:
        if isinstance(event, SheetChanged):
            activity = found.setdefault(event.character.ref, SheetActivity(event.character))
            activity.who = event.character
            activity.edits.append(event)
        elif isinstance(event, JumpRolled):
            for who in filter(None, (event.character, event.passenger)):
                damage = event.damage.get(who.ref, 0)
                activity = found.setdefault(who.ref, SheetActivity(who))
                if (event.roll_ref, who.ref) in applied:
                    activity.from_jumps += damage
                else:
                    activity.left_alone += damage
    return list(found.values())


def damage(everyone: Sequence[SheetActivity], not_counted: Container[str]) -> Iterator[str]:
    """The party first, and then the GM's creatures in brief."""
    party = [activity for activity in everyone if activity.role != "creature"]
    yield from together((activity.who, "died") for activity in party if activity.fate == "died")
    creatures = []
    for activity in everyone:
        (taken, healed), (_, left) = activity.damage(not_counted), activity.net("hp")
        is_down = bool(left) and int(left) <= 0
        if activity.role == "creature":
            if taken or activity.fate == "died":
                is_out = is_down or activity.fate == "died"
                creatures.append((activity.who, "went down" if is_out else "took damage"))
        elif taken and activity.fate != "died":
            told = [f"took {taken:,} damage", *([f"got {healed:,} back"] if healed else [])]
            if left:
                told += ["is down" if is_down else f"ended on {counted(int(left), 'hit point')}"]
            yield f"{activity.who} {list_names(told)}."
        if activity.role != "creature" and not activity.fate and (due := activity.still_to_take):
            yield f"{activity.who} fell for {due:,} damage, which did not come off the sheet."
    yield from together(creatures)


def _is_valuable(item: SheetItem) -> bool:
    is_magic = item.jump_bonus or item.leaping or re.search(r"\+\d", item.name)
    return bool(item.kind == "treasure" or (item.value or 0) >= VALUABLE or is_magic)


def _valuables(edits: Sequence[SheetChanged]) -> set[str]:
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
    for edit in activity.edits:
        for pile in (*edit.named_piles, *edit.contents):
            counts[pile.name] += (
                GAINS.get(edit.action, 0) * pile.quantity * (pile.name in valuables)
            )
    came, went = list_names(map(bidi_isolate, +counts)), list_names(map(bidi_isolate, -counts))
    gained, told = Decimal(sum(edit.gained or 0 for edit in activity.edits)), []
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


def treasure(events: Sequence[Event], everyone: Sequence[SheetActivity]) -> Iterator[str]:
    for stash in of_kind(SheetCreated, events):
        if stash.standing and stash.standing.role == "stash" and stash.recorded.items:
            gold = worth(stash.recorded.items)
            yield f"{stash.character} came to light{f', worth {grouped(gold)} gp' if gold else ''}."
    valuables = _valuables(of_kind(SheetChanged, events))
    fortunes = ((activity.who, _fortune(activity, valuables)) for activity in everyone)
    yield from together(((who, told) for who, told in fortunes if told), each=True)


def experience(everyone: Sequence[SheetActivity]) -> Iterator[str]:
    points, levels = [], []
    for activity in everyone:
        was, now = (int(figure or 0) for figure in activity.net("xp"))
        if now != was:
            verb = "gained" if now > was else "lost"
            points.append((activity.who, f"{verb} {abs(now - was):,} experience"))
        was, now = (int(figure or 0) for figure in activity.net("level"))
        if now != was:
            levels.append((activity.who, f"{'reached' if now > was else 'fell to'} level {now}"))
    yield from together(points, each=True) + together(levels)
