"""A GM's call for a roll: making it, answering it and ending it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from campaign.core.dice.reading import parse_line
from campaign.core.errors import Refused, Stale, quoted
from campaign.core.locking import Actor, acting
from campaign.core.text import with_and
from campaign.log import visibility
from campaign.log.services import record
from campaign.log.visibility import event_for
from campaign.models import Character, Member
from campaign.sheets.access import editable_character
from jumps.dice.attempts import Attempt
from jumps.dice.call_board import endings_of
from jumps.dice.events import CallEnded, CallMade, SkipUndone
from jumps.dice.services import DiceAsk, roll_dice
from jumps.models import Awaited, InstantRoll, RollCall
from jumps.rolls.services import reveal_roll

MOST_OPEN = 50
MOST_CALLED = 100
NOBODY_LEFT = "This call is no longer waiting on anyone."


class AlreadyRolled(Stale):
    def __init__(self, roll: InstantRoll) -> None:
        super().__init__(f"{roll.requester} has already rolled this for {roll.character}.")
        self.roll = roll


def _callable(gm: Actor, characters: Iterable[Character]) -> list[Character]:
    called = list(
        visibility.characters(gm).filter(pk__in=[c.pk for c in characters]).order_by("pk")
    )
    if not 1 <= len(called) <= MOST_CALLED:
        raise Refused(f"Choose from 1 to {MOST_CALLED} characters.", field="who")
    for character in called:
        if character.is_stash:
            raise Refused(f"{character} is a stash, and cannot roll.")
        if character.is_hidden:
            raise Refused(f"Players see a call, so roll for {character} from its sheet instead.")
        if not character.is_active:
            raise Stale(f"{character} is {character.status}, and cannot roll.")
    return called


def _for_each_of(called: list[Character], attempt: Attempt) -> Attempt:
    """The attempt, spelled as a sheet spells it, once it is known that they all can roll it."""
    if attempt.dice:
        parse_line(attempt.dice)
    if not attempt.named:
        return attempt
    own = {each: each.sheet().roll_named(attempt.named) for each in called}
    if (lacking := [str(each) for each, roll in own.items() if not roll]) and not attempt.dice:
        lack = f"{with_and(lacking)} {'have' if len(lacking) > 1 else 'has'}"
        cause = f"{lack} no roll called {quoted(attempt.named)}."
        raise Refused(f"{cause} Give dice for whoever lacks it.", field="other_dice")
    return replace(attempt, named=next((r.name for r in own.values() if r), attempt.named))


def _check_room(actor: Actor) -> None:
    awaited = Awaited.objects.filter(call__campaign=actor.campaign)
    if awaited.values("call").distinct().count() >= MOST_OPEN:
        raise Refused(f"A campaign can have {MOST_OPEN} open calls. End one first.")


def _terms_of(made: CallMade) -> dict[str, Any]:
    return made.model_dump(include={"sheet_check", "named", "notation", "modifier", "note", "call"})


def call_for_roll(
    member: Member,
    *,
    attempt: Attempt,
    characters: Iterable[Character],
    note: str = "",
    blind: bool = False,
) -> RollCall:
    with acting(member, as_gm=True) as gm:
        called, call = _callable(gm, characters), RollCall(campaign=gm.campaign)
        attempt = _for_each_of(called, attempt)
        _check_room(gm)
        made = CallMade(
            sheet_check=attempt.check,
            named=attempt.named,
            notation=attempt.dice,
            modifier=attempt.modifier,
            call=call.ref,
            called=tuple(character.mention for character in called),
            note=note,
            blind=blind,
        )
        call.entry = record(gm, made)
        call.save()
        Awaited.objects.bulk_create(Awaited(call=call, character=each) for each in called)
        return call


def _stop_waiting(actor: Actor, call: RollCall, character: Character) -> Character:
    character = editable_character(actor, character)
    deleted, _ = call.awaited.filter(character=character).delete()
    if deleted:
        return character
    if roll := call.rolls.filter(character=character).order_by("pk").last():
        raise AlreadyRolled(roll)
    raise Stale(f"This call is no longer waiting on {character}.")


def answer_call(
    member: Member,
    *,
    call: RollCall,
    character: Character,
    shown: str = "",
    faces: Sequence[int] = (),
    client_seed: str = "",
    commitment: str = "",
) -> InstantRoll:
    with acting(member) as actor:
        made = event_for(actor, call.entry, CallMade)
        ask = DiceAsk(
            character=_stop_waiting(actor, call, character),
            attempt=made.terms,
            note=made.note,
            blind=made.blind,
            call=call,
            shown=shown,
            faces=faces,
            client_seed=client_seed,
            commitment=commitment,
        )
        return roll_dice(actor, ask)


def _still_awaited(call: RollCall) -> list[Character]:
    rows = call.awaited.select_related("character").order_by("character")
    if not rows:
        raise Stale(NOBODY_LEFT)
    return [row.character for row in rows]


def _theirs_to_roll(actor: Actor, call: RollCall) -> list[Character]:
    terms = event_for(actor, call.entry, CallMade).terms
    own = (each for each in _still_awaited(call) if each.is_editable_by(actor))
    return [each for each in own if terms.is_possible_for(each.sheet())]


def roll_for_the_rest(
    member: Member,
    *,
    call: RollCall,
    characters: Sequence[Character] = (),
    shown: Mapping[str, str] | None = None,
    client_seed: str = "",
) -> list[InstantRoll]:
    """Rolls for those given, or else for all who wait and are the member's to roll for.

    `shown` has the dice that the page gave, by each character's ref. Only the first roll takes the
    random value, since later commitments are made after it has arrived. A browser sends each apart.
    """
    with acting(member) as actor:
        if not (chosen := characters or _theirs_to_roll(actor, call)):
            raise Stale("This call is not waiting on anyone for whom you can roll it.")
        rolls: list[InstantRoll] = []
        for each in dict.fromkeys(chosen):
            dice, seed = (shown or {}).get(each.ref, ""), "" if rolls else client_seed
            rolls.append(
                answer_call(actor, call=call, character=each, shown=dice, client_seed=seed)
            )
        return rolls


def end_call(
    member: Member, *, call: RollCall, character: Character | None = None, reason: str = ""
) -> None:
    """Ends a call for one character or, if a GM gives none, for all on whom it still waits."""
    with acting(member, as_gm=character is None) as actor:
        chosen = [character] if character else _still_awaited(call)
        ended = tuple(_stop_waiting(actor, call, each).mention for each in chosen)
        made = event_for(actor, call.entry, CallMade)
        whole = character is None
        record(actor, CallEnded(**_terms_of(made), called=ended, reason=reason, whole=whole))


def undo_skip(member: Member, *, call: RollCall, character: Character) -> None:
    with acting(member) as actor:
        character = editable_character(actor, character)
        if call.awaited.filter(character=character).exists():
            raise Stale(f"This call is already waiting on {character}.")
        if roll := call.rolls.filter(character=character).order_by("pk").last():
            raise AlreadyRolled(roll)
        ended = endings_of(actor, [call])
        if call.ref in ended.calls:
            raise Stale("A GM has ended this call.")
        if not ended.can_undo(actor, call, character):
            raise Stale(f"This call is no longer open to {character}.")
        if not call.awaited.exists():
            _check_room(actor)
        made = event_for(actor, call.entry, CallMade)
        record(actor, SkipUndone(**_terms_of(made), called=(character.mention,), blind=made.blind))
        call.awaited.create(character=character)


def reveal_all(member: Member, *, call: RollCall) -> None:
    with acting(member, as_gm=True) as gm:
        if not (blind := call.rolls.filter(result_seal__lifted=False).order_by("pk")):
            raise Stale("The players can already see every result.")
        for roll in blind:
            reveal_roll(gm, roll)


def end_all_for(actor: Actor, character: Character, reason: str) -> None:
    for row in character.awaited.select_related("call").order_by("pk"):
        end_call(actor, call=row.call, character=character, reason=reason)
