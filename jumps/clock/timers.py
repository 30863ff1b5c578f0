"""Starting and stopping lights, and any other timer."""

from django.core.exceptions import PermissionDenied

from campaign.core.errors import Refused, Stale
from campaign.core.http import Gone
from campaign.core.locking import Actor, acting
from campaign.gear.piles import current_item
from campaign.gear.services import use_up
from campaign.log.services import record, tell_open_pages
from campaign.log.visibility import event_for
from campaign.models import Character, Item, Member
from campaign.models.fields import new_ref
from campaign.sheets.access import character_or_404, editable_character
from campaign.sheets.services import recording_change
from jumps.clock.events import LightEvent, LightLit, LightPutOut, TimerEnded, TimerSet
from jumps.clock.lookups import Party, clock_of
from jumps.clock.rules import BURNS_FOR, TableClock, Timer
from jumps.clock.services import keep
from jumps.clock.supplies import Stack, supply_of


def _record_light(
    actor: Actor, kind: type[LightEvent], bearer: Character, timer: Timer, made: int = 0
) -> str:
    assert timer.light
    event = kind(
        timer=timer.ref,
        character=bearer.mention,
        light=timer.light,
        lantern=timer.lantern,
        turns=timer.turns_left,
        is_own=bearer.owner_id == actor.pk,
        made=made,
    )
    keep(actor, clock_of(actor.campaign).with_timer(event.as_timer).but(is_shown=True))
    return event_for(actor, record(actor, event)).sentence()


def _check_not_just_lit(actor: Actor, bearer: Character, seen: int | None) -> None:
    """A player and a GM may both answer the same warning."""
    own = actor.campaign.entries.filter(character=bearer.ref, kind=LightLit.kind)
    if seen is not None and (lit := own.filter(seq__gt=seen).first()):
        since = "Your page had not shown that yet, so nothing more was lit."
        raise Stale(f"{event_for(actor, lit).sentence()} {since}")


def _stack_to_light(party: Party, item: Item) -> Stack:
    if item.ref in party.in_doubt:
        raise Refused(f"{item} has one use, but sounds like several. Set its uses, or rename it.")
    for stack in party.stacks:
        if stack.ref == item.ref and stack.supply in BURNS_FOR:
            return stack
    is_a_bag = item.value().is_container or item.contents.exists()
    if supply_of(item.name, item.kind, is_container=is_a_bag) not in BURNS_FOR:
        raise Refused(f"{item} is not an ordinary torch, candle or lantern.")
    raise Stale(f"{item}: {'it is not at hand' if item.quantity else 'there is none left'}.")


def light(member: Member, *, character: Character, ref: str, seen: int | None = None) -> str:
    """Lights a torch, candle or lantern from their sheet, and says what that did."""
    with acting(member) as actor:
        bearer = editable_character(actor, character)
        item = current_item(bearer, ref, viewer=actor)
        if not bearer.is_a_companion:
            raise Refused(f"{bearer} is not one of the party. A timer can count their light.")
        _check_not_just_lit(actor, bearer, seen)
        party = Party.of(actor, bearer)
        kind, fuel, was = party.lighting(_stack_to_light(party, item))
        if fuel:
            with recording_change(actor, party.members[fuel.holder]) as edit:
                use_up(edit, {fuel.ref: 1})
        lit = Timer(
            ref=was.ref if was else new_ref(),
            label=kind,
            turns_left=(was.turns_left if was else 0) + (BURNS_FOR[kind] if fuel else 0),
            light=kind,
            bearer=bearer.ref,
            lantern=ref if kind == "lantern" else None,
        )
        said = _record_light(actor, LightLit, bearer, lit, made=1 if fuel else 0)
        if fuel and fuel.holder != bearer.ref:
            return f"{said} The flask came from {party.members[fuel.holder]}."
        return said


def _timer(actor: Actor, clock: TableClock, ref: str) -> Timer:
    timer = clock.timer(ref)
    if timer is None or (timer.is_hidden and not actor.is_gm):
        raise Gone("That light or timer is over", "It has run out, or someone has ended it.")
    return timer


def set_burning(member: Member, *, ref: str, burning: bool) -> None:
    """Puts a light out, or lights it again. It keeps its turns."""
    with acting(member) as actor:
        party = Party.of(actor)
        borne = (light for light in party.lights if light.ref == ref)
        timer = next(borne, None) or _timer(actor, party.clock, ref)
        if not timer.bearer:
            raise Refused(f"“{timer}” is a timer, and not a light.")
        bearer = character_or_404(actor, timer.bearer, editable=True)
        if timer.is_burning != burning:
            _record_light(actor, LightLit if burning else LightPutOut, bearer, timer)


def start_timer(member: Member, *, label: str, turns: int, hidden: bool = False) -> None:
    """The history knows nothing of a hidden one."""
    with acting(member, as_gm=hidden) as actor:
        timer = Timer(
            ref=new_ref(), label=label, turns_left=turns, set_by=actor.ref, is_hidden=hidden
        )
        clock = clock_of(actor.campaign).with_timer(timer)
        keep(actor, clock.but(is_shown=clock.is_shown or not hidden))
        if hidden:
            tell_open_pages(actor.campaign_id, gms_only=True)
        else:
            record(actor, TimerSet(timer=timer.ref, name=timer.label, turns=turns))


def end_timer(member: Member, *, ref: str) -> None:
    with acting(member) as actor:
        timer = _timer(actor, clock := clock_of(actor.campaign), ref)
        if timer.light:
            raise Refused(f"A {timer} is put out, and keeps its turns.")
        if not (actor.is_gm or timer.set_by == actor.ref):
            raise PermissionDenied("Only whoever set a timer, or a GM, can end it.")
        keep(actor, clock.without(ref))
        if timer.is_hidden:
            tell_open_pages(actor.campaign_id, gms_only=True)
        else:
            record(actor, TimerEnded(timer=ref, name=timer.label, turns=timer.turns_left))
