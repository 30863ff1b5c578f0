"""The clock as the table and a sheet show it to one member."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from campaign.core.amounts import counted, grouped
from campaign.core.errors import Refused
from campaign.core.text import capitalized, with_and
from campaign.log.events import Mention
from campaign.models import Character, Member
from campaign.party.roster import March
from jumps.clock import supplies
from jumps.clock.lookups import Party
from jumps.clock.rules import BURNS_FOR, FEET_A_TURN, MILES_A_DAY, Light, Timer

MOST_ON_THE_LINE = 3
MOST_DROPS_NAMED = 3


class Button(NamedTuple):
    words: str
    route: str


class TimerRow(NamedTuple):
    timer: Timer
    name: str
    action: Button | None  # if the member may stop or start it


class Offer(NamedTuple):
    """The light that a character would make next: from an item, or by relighting a timer."""

    character: Mention
    words: str
    item: str = ""
    timer: str = ""


class LightWarning(NamedTuple):
    row: TimerRow
    offer: Offer | None


@dataclass(frozen=True)
class Panel:
    member: Member
    party: Party
    march: March

    @property
    def time(self) -> str:
        return capitalized(str(self.party.clock.time))

    @property
    def move(self) -> Decimal | None:
        return self.march.pace.move if self.march.pace else None

    @property
    def feet_a_turn(self) -> Decimal | None:
        return None if self.move is None else self.move * FEET_A_TURN

    @property
    def miles_a_day(self) -> Decimal | None:
        return None if self.move is None else self.move * MILES_A_DAY

    def _row(self, timer: Timer) -> TimerRow:
        if bearer := self.party.members.get(timer.bearer or ""):
            button = (
                Button("Put out", "put-out") if timer.is_burning else Button("Relight", "relight")
            )
            is_theirs = bearer.is_editable_by(self.member)
            return TimerRow(timer, f"{bearer}'s {timer}", button if is_theirs else None)
        is_theirs = self.member.is_gm or timer.set_by == self.member.ref
        return TimerRow(timer, str(timer), Button("End", "end-timer") if is_theirs else None)

    @cached_property
    def rows(self) -> list[TimerRow]:
        return list(map(self._row, self.party.timers_for(self.member)))

    @property
    def is_dark(self) -> bool:
        return not any(light.is_burning for light in self.party.lights)

    @property
    def on_the_line(self) -> list[TimerRow]:
        """The light that will last longest, and then whatever ends soonest."""
        burning = [row for row in self.rows if row.timer.is_burning]
        others = (row for row in self.rows if not row.timer.light)
        return [*burning[-1:], *others, *burning[:-1]][:MOST_ON_THE_LINE]

    @property
    def off_the_line(self) -> int:
        return max(sum(not row.timer.is_put_out for row in self.rows) - MOST_ON_THE_LINE, 0)

    @cached_property
    def turns_of_light(self) -> int:
        return supplies.turns_of_light(self.party.lights, self.party.stacks)

    def _if_lighter(self) -> str:
        moves = {each: move for each, move in self.march.moves.items() if each.is_on_the_march}
        if not (quicker := supplies.quicker(moves, self.march.jumpers)):
            return ""
        drops = [(character, grouped(pounds)) for character, pounds in quicker.drops.items()]
        (first, least), *others = drops
        who = with_and([f"{first} dropped {least} lb", *(f"{c} {lb} lb" for c, lb in others)])
        if len(drops) > MOST_DROPS_NAMED:
            who = f"{len(drops)} of them dropped {grouped(sum(quicker.drops.values()))} lb in all"
        return f"; {grouped(self.turns_of_light * quicker.move * FEET_A_TURN)} ft if {who}"

    @property
    def light_left(self) -> str:
        if not (turns := self.turns_of_light):
            return "Nobody here has any light."
        light = f"Light for {counted(turns, 'turn')}"
        if (feet := self.feet_a_turn) is None:
            return f"{light}."
        return f"{light}, or {grouped(turns * feet)} ft at this pace{self._if_lighter()}."

    @property
    def food_left(self) -> str:
        if not (eaters := self.party.eaters):
            return ""
        days, if_shared = supplies.food_for(eaters, self.party.animals, self.party.stacks)
        if not if_shared:
            return "There is not a day's food for everyone."
        if not days:
            return f"Food for {counted(if_shared, 'day')} if it is shared out; some have none."
        shared = f", or {if_shared:,} if it is shared out" * (if_shared > days)
        return f"Food for {counted(days, 'day')}{shared}."

    def of_bearer(self, bearer: Character) -> dict[str, object]:
        """What their sheet shows."""
        return {
            "lights": [row for row in self.rows if row.timer.bearer == bearer.ref],
            "warnings": [each for each in self.warnings if each.row.timer.bearer == bearer.ref],
        }

    def _offer(self, character: Character, first: Light | None = None) -> Offer | None:
        own = (light for light in self.party.lights if light.bearer == character.ref)
        if light := next((light for light in own if light.is_put_out), None):
            return Offer(character.mention, f"Relight the {light}", timer=light.ref)
        for kind in sorted(BURNS_FOR, key=lambda kind: kind != first):
            if stack := supplies.next_up(self.party.held_by(character.ref), kind):
                with suppress(Refused):
                    verb = "Refill the" if self.party.lighting(stack).timer else "Light a"
                    return Offer(character.mention, f"{verb} {kind}", item=stack.ref)
        return None

    def _has_a_lasting_light(self, ref: str | None) -> bool:
        own = (light for light in self.party.lights if light.bearer == ref)
        return any(light.is_burning and not light.is_about_to_go_out for light in own)

    @cached_property
    def warnings(self) -> list[LightWarning]:
        """For a bearer and the GMs, until that bearer has lit the next."""
        rows = (row for row in self.rows if row.action and row.timer.is_about_to_go_out)
        failing = {row.timer.bearer: row for row in rows}.values()
        return [
            LightWarning(row, self._offer(self.party.members[ref], row.timer.light))
            for row in failing
            if (ref := row.timer.bearer) and not self._has_a_lasting_light(ref)
        ]

    @cached_property
    def _offers(self) -> list[Offer]:
        """One for each who has no light burning, and whom the member may act for."""
        lit = {light.bearer for light in self.party.lights if light.is_burning}
        unlit = (c for ref, c in self.party.members.items() if not (ref in lit or c.is_storage))
        return [o for c in unlit if c.is_editable_by(self.member) and (o := self._offer(c))]

    @cached_property
    def offers_in_the_dark(self) -> list[Offer]:
        """For their own characters. A GM has one, for anyone, with their own first."""
        if not self.is_dark:
            return []
        own_first = sorted(
            self._offers, key=lambda o: bool(self.party.members[o.character.ref].owner_id)
        )
        return own_first[: 1 if self.member.is_gm else MOST_ON_THE_LINE]

    @cached_property
    def other_offers(self) -> list[Offer]:
        """A light that was put out has a row of its own."""
        shown = self.offers_in_the_dark
        return [offer for offer in self._offers if offer.item and offer not in shown]
