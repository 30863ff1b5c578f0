"""The clock as it stands, and the party whose supplies it burns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from more_itertools import map_reduce

from campaign.core.errors import Stale
from campaign.log.visibility import Viewer
from campaign.models import Campaign, Character, Item, Member
from campaign.party.roster import at_the_table
from campaign.sheets.sheet import SheetItem, at_hand
from jumps.clock.rules import BURNS_FOR, Light, TableClock, Timer
from jumps.clock.supplies import Stack, next_up, supply_named, totals

EATERS = (Character.Role.ADVENTURER, Character.Role.HIRELING)


def clock_of(campaign: Campaign) -> TableClock:
    return TableClock.model_validate(campaign.clock)


def stacks_of(characters: Iterable[Character]) -> list[Stack]:
    """The supplies that they have at hand. The table reads these, so it builds no whole items."""
    holders = {character.pk: character.ref for character in characters}
    columns = ("ref", "name", "kind", "quantity", "uses", "used", "dropped", "stored")
    found = Item.objects.filter(character__in=holders)
    rows = {r.pk: r for r in found.values_list("pk", "character", "parent", *columns, named=True)}

    def is_at_hand(key: int | None) -> bool:
        row = rows.get(key or 0)
        return row is None or (not (row.dropped or row.stored) and is_at_hand(row.parent))

    return [
        Stack(holders[r.character], r.ref, r.name, supply, r.quantity * r.uses - r.used, r.uses)
        for r in rows.values()
        if (supply := supply_named(r.name)) and r.quantity and r.kind != "treasure"
        if is_at_hand(r.pk)
    ]


def lightable(character: Character, items: Iterable[SheetItem]) -> set[str]:
    """The refs of the items that a tap can light."""
    if not character.is_a_companion or character.is_storage:
        return set()
    gear = (item for item in at_hand(items) if item.quantity and item.kind != "treasure")
    return {item.ref for item in gear if supply_named(item.name) in BURNS_FOR}


class Lighting(NamedTuple):
    """A way to make a light: by using something up, by relighting one, or both."""

    light: Light
    fuel: Stack | None = None
    timer: Timer | None = None


@dataclass(frozen=True)
class Party:
    """Those who are here, as the clock counts them."""

    clock: TableClock
    members: dict[str, Character]  # by ref

    @classmethod
    def among(cls, clock: TableClock, characters: Iterable[Character]) -> "Party":
        return cls(clock, {each.ref: each for each in characters if each.is_in_the_party})

    @classmethod
    def of(cls, member: Member, *also: Character) -> "Party":
        """`also` are counted even if they are away, since their sheets work as ever."""
        party = cls.among(clock_of(member.campaign), at_the_table(member))
        return cls(party.clock, party.members | {each.ref: each for each in also})

    @cached_property
    def stacks(self) -> list[Stack]:
        return stacks_of(self.members.values())

    @cached_property
    def _held(self) -> dict[str, list[Stack]]:
        return map_reduce(self.stacks, lambda stack: stack.holder)

    def held_by(self, ref: str | None) -> list[Stack]:
        return self._held.get(ref or "", [])

    @property
    def eaters(self) -> list[str]:
        return [ref for ref, each in self.members.items() if each.role in EATERS]

    @property
    def animals(self) -> set[str]:
        return {ref for ref, each in self.members.items() if each.role == Character.Role.ANIMAL}

    @cached_property
    def lights(self) -> list[Timer]:
        """A lantern gives no light to a party that has left it behind."""
        here = [timer for timer in self.clock.timers if timer.bearer in self.members]
        return [t for t in here if t.light != "lantern" or totals(self.stacks)["lantern"]]

    def timers_for(self, viewer: Viewer) -> list[Timer]:
        """With the lights first."""
        others = (timer for timer in self.clock.timers if not timer.light)
        return [*self.lights, *(timer for timer in others if viewer.is_gm or not timer.is_hidden)]

    @cached_property
    def _shared_oil(self) -> Stack | None:
        shared = {ref for ref in self.animals if self.members[ref].shared}
        return next_up((stack for stack in self.stacks if stack.holder in shared), "oil")

    def lighting(self, stack: Stack) -> Lighting:
        """What it would take to light a torch, candle or lantern that someone has at hand."""
        if stack.supply != "lantern":
            return Lighting("candle" if stack.supply == "candle" else "torch", stack)
        bearer, own = self.members[stack.holder], self.held_by(stack.holder)
        lit = [timer for timer in self.lights if timer.light == "lantern"]
        theirs = [timer for timer in lit if timer.bearer == bearer.ref]
        has_a_spare = len(theirs) < totals(own)["lantern"]
        # One that was handed over still has its oil in it.
        handed = [t for t in lit if has_a_spare and not totals(self.held_by(t.bearer))["lantern"]]
        if filled := [*(timer for timer in theirs if timer.is_put_out), *handed]:
            return Lighting("lantern", timer=filled[0])
        low = next((timer for timer in theirs if timer.is_about_to_go_out), None)
        if not (low or has_a_spare):
            raise Stale(f"{bearer}'s lantern is already burning.")
        if not (oil := next_up(own, "oil") or self._shared_oil):
            raise Stale(f"{bearer} has no flask of oil, and nor has a shared animal that is here.")
        return Lighting("lantern", oil, low)
