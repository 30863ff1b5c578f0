"""Moving the clock, and taking its latest step back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone
from more_itertools import map_reduce

from campaign.core.amounts import counted
from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, acting
from campaign.core.text import bidi_isolate, with_and
from campaign.gear.services import use_up
from campaign.log import chain
from campaign.log.services import record, tell_open_pages
from campaign.log.visibility import event_for
from campaign.models import Character, Entry, Member
from campaign.party.roster import at_the_table
from campaign.sheets.events import SheetChanged
from campaign.sheets.services import editing, update_character
from campaign.sheets.sheet import healed
from campaign.sheets.tracked_fields import HISTORY_NAMES
from jumps.clock import supplies
from jumps.clock.events import (
    WANDERING_CHECK,
    DaysPassed,
    NamedTimer,
    Stepped,
    TakenBack,
    TurnsPassed,
    WanderingRolled,
    WanderingVoided,
)
from jumps.clock.lookups import Party, clock_of
from jumps.clock.rules import Alert, Step, TableClock, Wandering
from jumps.dice.attempts import Attempt
from jumps.dice.events import DiceRolled
from jumps.dice.services import DiceAsk, DiceKind, roll_dice
from jumps.models import InstantRoll, Roll
from jumps.rolls.kind import register
from jumps.rolls.lookups import visible_instant_rolls
from jumps.rolls.services import roll_at_once, void_roll

MOST_IN_A_DAY = 100  # sheets that one step feeds from or heals, so that its transaction is short
JUST_NOW = timedelta(seconds=2)
TAKEN_BACK = "The clock's step was taken back."


class WanderingKind(DiceKind):
    name, noun = "wandering", WANDERING_CHECK
    rolled, voided = WanderingRolled, WanderingVoided

    def follow_through(self, actor: Actor, roll: InstantRoll) -> None:
        if roll.status == Roll.Status.VOID:
            clock = clock_of(actor.campaign)
            alerts = (a.but(check=None) if a.check == roll.ref else a for a in clock.alerts)
            keep(actor, clock.with_alerts(alerts))

    def objection_to_second_try(self, gm: Member, roll: InstantRoll) -> str:
        return "A wandering check is made by the clock. Roll another from the dice box."

    def second_try(self, gm: Member, roll: InstantRoll, seen: int | None = None) -> DiceAsk:
        raise Refused(self.objection_to_second_try(gm, roll))


WANDERING = WanderingKind()
register(WANDERING)


def keep(actor: Actor, clock: TableClock) -> None:
    actor.campaign.clock = clock.data
    actor.campaign.save(update_fields=["clock"])


def show_clock(member: Member, *, shown: bool) -> None:
    """Puts it on the table, or away. It keeps its time."""
    with acting(member, as_gm=True) as gm:
        if (clock := clock_of(gm.campaign)).is_shown != shown:
            keep(gm, clock.but(is_shown=shown))
            tell_open_pages(gm.campaign_id)


def set_wandering(member: Member, **figures: int) -> None:
    """The history has each check's own dice, and not these, which are the GMs' business."""
    with acting(member, as_gm=True) as gm:
        clock = clock_of(gm.campaign)
        if (wandering := Wandering(**dict(clock.wandering) | figures)) != clock.wandering:
            keep(gm, clock.but(wandering=wandering))
            tell_open_pages(gm.campaign_id, gms_only=True)


def dismiss_alerts(member: Member, *, seen: int) -> None:
    with acting(member, as_gm=True) as gm:
        clock = clock_of(gm.campaign)
        if (after := clock.with_alerts(a for a in clock.alerts if a.seq > seen)) != clock:
            keep(gm, after)
            tell_open_pages(gm.campaign_id, gms_only=True)


def _unmoved(gm: Actor, seen: int | None) -> TableClock:
    """The clock, unless it has moved since the GM could have seen it."""
    clock = clock_of(gm.campaign)
    if seen is not None and clock.moved_at:
        last = gm.campaign.entries.get(seq=clock.moved_at)
        # A page hears of another GM's tap sooner than a finger can be stopped.
        is_too_soon = last.person != gm.ref and abs(timezone.now() - last.at) < JUST_NOW
        if last.seq > seen or is_too_soon:
            moved = f"{event_for(gm, last).author} has just moved the clock, to {clock.time}."
            raise Stale(f"{moved} Nothing more was done.")
    return clock


def _named(gm: Actor, party: Party, step: Step) -> tuple[NamedTimer, ...]:
    """The open timers that it ended."""
    borne = {light.ref: light for light in party.lights}
    ended = [borne.get(timer.ref, timer) for timer in step.ran_out if not timer.is_hidden]
    refs = {timer.bearer for timer in ended if timer.bearer}
    bearers = {each.ref: each.mention for each in gm.campaign.characters.filter(ref__in=refs)}
    return tuple(
        NamedTimer(timer=timer.ref, name=timer.label, character=bearers.get(timer.bearer or ""))
        for timer in ended
    )


def _record_step(
    gm: Actor,
    party: Party,
    after: TableClock,
    began: int,
    kind: type[Stepped],
    came_up: str | None,
    **fields: Any,
) -> Stepped:
    """`began` is the history's length before the step made any entry."""
    step, time = after.step, after.time
    assert step
    made, ran_out = gm.campaign.revision - began, _named(gm, party, step)
    event = kind(day=time.day, turn=time.turn, made=made, ran_out=ran_out, **fields)
    seq = record(gm, event).seq
    hidden = tuple(timer.label for timer in step.ran_out if timer.is_hidden)
    alerts = [*after.alerts, Alert(seq=seq, time=time, check=came_up, timers=hidden)]
    keep(gm, after.with_alerts(alerts).but(is_shown=True, moved_at=seq))
    return event


def _until_a_check_comes_up(gm: Actor, clock: TableClock, turns: int) -> tuple[int, str | None]:
    """How many of the turns pass, and the roll that stopped them, if one did."""
    attempt = Attempt(dice=f"1d6<={clock.wandering.in_six}")
    for turn in clock.wandering.due(clock.time.turn, turns):
        ask = DiceAsk(attempt=attempt, note=str(clock.time.but(turn=turn)), secret=True)
        roll = roll_at_once(gm, WANDERING, ask)
        if roll.entry.outcome == "success":
            return turn - clock.time.turn, roll.ref
    return turns, None


def pass_turns(
    member: Member,
    *,
    turns: int = 1,
    rest: bool = False,
    wandering: bool = True,
    seen: int | None = None,
) -> int:
    """Returns how many passed. The history has only those, and not how many were asked for."""
    with acting(member, as_gm=True) as gm:
        clock, began = _unmoved(gm, seen), gm.campaign.revision
        turns, came_up = _until_a_check_comes_up(gm, clock, turns) if wandering else (turns, None)
        party = Party.of(gm)
        after = clock.after_turns(turns, rest=rest, paused=party.paused)
        fields = {"turns": turns, "rest": rest, "paused": party.paused}
        _record_step(gm, party, after, began, TurnsPassed, came_up, **fields)
        return turns


class DayPlan(NamedTuple):
    """What some days would do to the sheets."""

    party: Party
    meals: supplies.Meals
    resting: list[Character]  # those who are hurt

    @classmethod
    def of(cls, party: Party, *, days: int, rest: bool, eat: bool) -> "DayPlan":
        meals = supplies.meals(party.eaters if eat else [], party.animals, party.stacks, days)
        eaters = (party.members[ref] for ref in party.eaters)
        hurt = [each for each in eaters if each.max_hp and each.hit_points < each.max_hp]
        return cls(party, meals, hurt if rest else [])

    @property
    def eaten(self) -> Counter[supplies.Stack]:
        return sum(self.meals.eaten.values(), Counter())

    def lines(self) -> Iterator[tuple[Character, str, int]]:
        """Each who eats or goes without, what they eat, and for how many days they are hungry."""
        members = self.party.members

        def whose(stack: supplies.Stack, eater: str) -> str:
            return "" if stack.holder == eater else f"{members[stack.holder]}'s "

        for ref, own in self.meals.eaten.items():
            told = [
                f"{counted(days, 'meal')} from {whose(stack, ref)}“{bidi_isolate(stack.name)}”"
                for stack, days in own.items()
            ]
            yield members[ref], with_and(told), self.meals.hungry[ref]

    @property
    def digest(self) -> str:
        """Equal for two plans in which the same people eat the same things."""
        meals = {who: {s.ref: n for s, n in own.items()} for who, own in self.meals.eaten.items()}
        return chain.digest(chain.canonical([meals, self.meals.hungry]))


def _heal(gm: Actor, resting: Sequence[Character], days: int, seed: str, commitment: str) -> None:
    roll = None
    for character in resting:
        ask = DiceAsk(
            attempt=Attempt(dice=f"{days}d3"),
            character=character,
            note="Rest",
            client_seed=seed,
            commitment="" if roll else commitment,
            follows=roll,
            is_followed=character != resting[-1],
        )
        roll = roll_dice(gm, ask)
        total = event_for(gm, roll.entry, DiceRolled).total or 0
        hp = healed(character.hit_points, total, character.max_hp)
        update_character(gm, character=character, hp=hp)


def pass_days(
    member: Member,
    *,
    days: int = 1,
    rest: bool = False,
    eat: bool = True,
    seen: int | None = None,
    shown: str | None = None,
    client_seed: str = "",
    commitment: str = "",
) -> Stepped:
    """`shown` is the digest of the plan that the GM was looking at."""
    with acting(member, as_gm=True) as gm:
        clock, began = _unmoved(gm, seen), gm.campaign.revision
        plan = DayPlan.of(Party.of(gm), days=days, rest=rest, eat=eat)
        if eat and shown not in (None, plan.digest):
            raise Stale("Nothing is done yet. Check who will eat what, and then send it again.")
        eaten, members = plan.eaten, plan.party.members
        larders = map_reduce(eaten, lambda stack: stack.holder)
        if max(len(larders), len(plan.resting)) > MOST_IN_A_DAY:
            most = f"A step can feed from {MOST_IN_A_DAY} sheets, and heal as many."
            raise Refused(f"{most} Mark some of the party as away, or skip the meal.")
        for holder, stacks in larders.items():
            with editing(gm, members[holder]) as edit:
                use_up(edit, {stack.ref: eaten[stack] for stack in stacks})
        _heal(gm, plan.resting, days, client_seed, commitment)
        fields = {
            "days": days,
            "rest": rest,
            "eaten": {stack.ref: count for stack, count in eaten.items()},
            "hungry": tuple(members[ref].mention for ref in plan.meals.hungry),
        }
        return _record_step(
            gm, plan.party, clock.after_days(days), began, DaysPassed, None, **fields
        )


def _check_untouched(gm: Actor, edits: Sequence[SheetChanged], since: int) -> None:
    """Refuses if the food or hit points that these changed have changed again."""
    food = {(edit.character.ref, ref) for edit in edits for ref in edit.touched}
    rested = {edit.character.ref for edit in edits if edit.hp_lost}
    whose = {edit.character.ref for edit in edits}
    later = gm.campaign.entries.filter(kind=SheetChanged.kind, character__in=whose, seq__gt=since)
    for entry in later.order_by("seq").iterator():
        edit = event_for(gm, entry, SheetChanged)
        is_eaten = any((entry.character, ref) in food for ref in edit.touched)
        if is_eaten or (entry.character in rested and edit.change_to(HISTORY_NAMES["hp"])):
            raise Stale(f"That step is out of date, and cannot be taken back. {edit.sentence()}")


def _put_back(gm: Actor, was: SheetChanged, step: Stepped) -> None:
    with editing(gm, gm.campaign.characters.get(ref=was.character.ref)) as edit:
        if was.hp_lost:
            edit.character.hp = edit.character.hit_points + was.hp_lost
            edit.notes["action"] = "unhealed"
        elif isinstance(step, DaysPassed):
            eaten = {ref: -meals for ref, meals in step.eaten.items() if ref in was.touched}
            use_up(edit, eaten, action="unused")


def _void_rolls(gm: Actor, made: QuerySet[Entry]) -> None:
    """With any that were rolled again in their place."""
    rolls = visible_instant_rolls(gm).order_by("pk")
    found = list(rolls.filter(entry__in=made))
    while found:
        for roll in found:
            if roll.status == Roll.Status.ROLLED:
                void_roll(gm, roll, TAKEN_BACK)
        found = list(rolls.filter(replaces__in=found))


def take_back(member: Member, *, seen: int | None = None) -> None:
    with acting(member, as_gm=True) as gm:
        clock, began = _unmoved(gm, seen), gm.campaign.revision
        before, seq = clock.taken_back(), clock.moved_at
        assert clock.step
        step = event_for(gm, gm.campaign.entries.get(seq=seq), Stepped)
        made = gm.campaign.entries.filter(seq__in=step.span(seq)).order_by("seq")
        edits = [event_for(gm, e, SheetChanged) for e in made.filter(kind=SheetChanged.kind)]
        _check_untouched(gm, edits, seq)
        _void_rolls(gm, made)
        for edit in edits:
            _put_back(gm, edit, step)
        event = TakenBack(
            day=before.time.day,
            turn=before.time.turn,
            made=gm.campaign.revision - began,
            ran_out=_named(gm, Party.among(before, at_the_table(gm)), clock.step),
            step=seq,
            turns=clock.step.turns,
            days=clock.step.days,
            was_notable=step.is_notable,
        )
        before = before.with_alerts(alert for alert in before.alerts if alert.seq != seq)
        keep(gm, before.but(is_shown=True, moved_at=record(gm, event).seq))
