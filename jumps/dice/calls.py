"""A GM's call for a roll: making it, answering it and ending it."""

from collections.abc import Iterable, Mapping, Sequence

from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, acting
from campaign.log import visibility
from campaign.log.services import record
from campaign.log.visibility import event_for
from campaign.models import Character, Member
from campaign.sheets.access import editable_character
from jumps.dice.attempts import Attempt
from jumps.dice.events import CallEnded, CallMade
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
        if attempt.named:
            raise Refused("A call is for a save, a check or dice that everyone can roll.")
        attempt.notation(called[0].sheet())  # which refuses bad dice
        awaited = Awaited.objects.filter(call__campaign=gm.campaign)
        if awaited.values("call").distinct().count() >= MOST_OPEN:
            raise Refused(f"A campaign can have {MOST_OPEN} open calls. End one first.")
        made = CallMade(
            sheet_check=attempt.check,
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


def roll_for_the_rest(
    member: Member, *, call: RollCall, shown: Mapping[str, str] | None = None
) -> list[InstantRoll]:
    """`shown` has the dice that the page gave, by each character's ref.

    It takes no random value: every commitment but the first is made after one would have arrived.
    """
    with acting(member, as_gm=True) as gm:
        return [
            answer_call(gm, call=call, character=each, shown=(shown or {}).get(each.ref, ""))
            for each in _still_awaited(call)
        ]


def end_call(
    member: Member, *, call: RollCall, character: Character | None = None, reason: str = ""
) -> None:
    """Ends a call for one character or, if a GM gives none, for all on whom it still waits."""
    with acting(member, as_gm=character is None) as actor:
        chosen = [character] if character else _still_awaited(call)
        ended = tuple(_stop_waiting(actor, call, each).mention for each in chosen)
        made = event_for(actor, call.entry, CallMade)
        event = CallEnded(
            sheet_check=made.sheet_check,
            notation=made.notation,
            modifier=made.modifier,
            note=made.note,
            call=call.ref,
            called=ended,
            reason=reason,
            whole=character is None,
        )
        record(actor, event)


def reveal_all(member: Member, *, call: RollCall) -> None:
    with acting(member, as_gm=True) as gm:
        if not (blind := call.rolls.filter(result_seal__lifted=False).order_by("pk")):
            raise Stale("The players can already see every result.")
        for roll in blind:
            reveal_roll(gm, roll)


def end_all_for(actor: Actor, character: Character, reason: str) -> None:
    for row in character.awaited.select_related("call").order_by("pk"):
        end_call(actor, call=row.call, character=character, reason=reason)
