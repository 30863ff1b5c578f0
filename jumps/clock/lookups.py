"""The clock as it stands, and the party whose supplies it burns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from more_itertools import map_reduce

from campaign.core.errors import Stale
from campaign.core.text import bidi_isolate
from campaign.log.visibility import Viewer
from campaign.models import Campaign, Character, Item, Member
from campaign.party.roster import at_the_table
from campaign.sheets.sheet import SheetItem, at_hand
from jumps.clock.rules import BURNS_FOR, Light, TableClock, Timer
from jumps.clock.supplies import Stack, next_up, supply_of

EATERS = (Character.Role.ADVENTURER, Character.Role.HIRELING)


def clock_of(campaign: Campaign) -> TableClock:
    return TableClock.model_validate(campaign.clock)


def stacks_of(characters: Iterable[Character]) -> list[Stack]:
    """The supplies that they have at hand. The table reads these, so it builds no whole items."""
    holders = {character.pk: character.ref for character in characters}
    columns = ["ref", "name", "kind", "quantity", "uses", "used", "dropped", "stored"]
    columns += ["container", "capacity", "weightless_contents"]
    found = Item.objects.filter(character__in=holders)
    rows = {r.pk: r for r in found.values_list("pk", "character", "parent", *columns, named=True)}
    bags = {row.parent for row in rows.values()}
    bags |= {r.pk for r in rows.values() if r.container or r.capacity or r.weightless_contents}

    def is_at_hand(key: int | None) -> bool:
        row = rows.get(key or 0)
        return row is None or (not (row.dropped or row.stored) and is_at_hand(row.parent))

    return [
        Stack(holders[r.character], r.ref, r.name, supply, r.quantity * r.uses - r.used, r.uses)
        for r in rows.values()
        if (supply := supply_of(r.name, r.kind, is_container=r.pk in bags))
        if r.quantity and is_at_hand(r.pk)
    ]


def lightable(character: Character, items: Iterable[SheetItem]) -> set[str]:
    """The refs of the items that a tap can light."""
    if not character.is_a_companion or character.is_storage:
        return set()
    return {
        item.ref
        for item in at_hand(items)
        if item.quantity
        and supply_of(item.name, item.kind, is_container=item.is_container) in BURNS_FOR
    }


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
    def _all_stacks(self) -> list[Stack]:
        return stacks_of(self.members.values())

    @cached_property
    def stacks(self) -> list[Stack]:
        return [stack for stack in self._all_stacks if not stack.is_in_doubt]

    @property
    def in_doubt(self) -> dict[str, str]:
        """Names, by ref. The clock neither counts nor uses these, lest a week's go in one meal."""
        unclear = (stack for stack in self._all_stacks if stack.is_in_doubt)
        return {s.ref: f"{self.members[s.holder]}'s “{bidi_isolate(s.name)}”" for s in unclear}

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

    def _lantern(self, ref: str) -> Stack | None:
        """One that is given to someone who has its like joins their stack, and loses its ref."""
        lanterns = {stack.ref: stack for stack in self.stacks if stack.supply == "lantern"}
        joined = next((stack for stack in lanterns.values() if stack.quantity > 1), None)
        if ref in lanterns or not joined:
            return lanterns.get(ref)
        anywhere = Item.objects.filter(character__campaign=self.members[joined.holder].campaign_id)
        return None if anywhere.filter(ref=ref).exists() else joined

    def _as_borne(self, light: Timer) -> Timer | None:
        if not light.lantern:
            return light if light.bearer in self.members else None
        stack = self._lantern(light.lantern)
        return stack and light.but(bearer=stack.holder, lantern=stack.ref)

    @cached_property
    def lights(self) -> list[Timer]:
        """Those that are here, each with whoever now has it."""
        return [borne for t in self.clock.timers if t.light and (borne := self._as_borne(t))]

    @cached_property
    def paused(self) -> tuple[str, ...]:
        """The lights that went away with their bearers. One that was left behind burns on."""
        here = {light.ref for light in self.lights}
        burning = (timer for timer in self.clock.timers if timer.is_burning)
        return tuple(t.ref for t in burning if not (t.ref in here or t.bearer in self.members))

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
        bearer = self.members[stack.holder]
        lit = [light for light in self.lights if light.lantern == stack.ref]
        if filled := next((light for light in lit if light.is_put_out), None):
            return Lighting("lantern", timer=filled)
        low = next((light for light in lit if light.is_about_to_go_out), None)
        if not low and len(lit) >= stack.quantity:
            raise Stale(f"{bearer}'s lantern is already burning.")
        oil = next_up(self.held_by(bearer.ref), "oil") or (bearer.present and self._shared_oil)
        if not oil:
            raise Stale(f"{bearer} has no flask of oil, and nor has a shared animal that is here.")
        return Lighting("lantern", oil, low)
