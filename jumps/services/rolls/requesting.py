"""Asking for a roll."""

from typing import Any

from campaign.models import Member, Seal
from campaign.proof import chain
from campaign.rules.amounts import counted
from campaign.rules.errors import Refused, Stale
from campaign.services.characters import editable_character
from campaign.services.locking import Actor, acting
from jumps import lookups
from jumps.entries.rolls import guarantee_of
from jumps.lookups import Request
from jumps.models import RequestedRoll, Roll, requested_models
from jumps.rules.roll import with_typed_faces
from jumps.services.rolls.committing import take_secret
from jumps.services.rolls.kind import Asked, RequestedKind, RollAsk, Ruled
from jumps.services.rolls.recording import WrongStatus, write
from jumps.services.rolls.resolving import check_typing, confirm, resolve

MOST_PENDING = 200


def _asked_before(actor: Actor, model: type[Request], ask: RollAsk) -> Request | None:
    if not ask.idempotency_key:
        return None
    own = lookups.rolls(actor, model).filter(requester=actor)
    roll = own.filter(idempotency_key=ask.idempotency_key).first()
    if roll and roll.request_digest != ask.digest:
        raise Refused("That idempotency key was used for a different request.")
    return roll


def _check_room(
    actor: Actor, kind: RequestedKind[Any, Any, Any], roll: RequestedRoll, ask: RollAsk
) -> None:
    character, is_open = roll.character, roll.seal is None
    if character.is_stash:
        raise Refused(f"{character} is a stash, and cannot {kind.name}.")
    if not character.is_active:
        raise Refused(f"{character} is {character.status}, and cannot {kind.name}.")
    waiting = 0
    # Of any kind, since they would share the character's commitment.
    for model in requested_models():
        pending = lookups.rolls(actor, model).filter(
            status=Roll.Status.PENDING, seal__isnull=is_open
        )
        asking = list(pending.values_list("character", flat=True))
        if character.pk in asking:
            earlier = pending.get(character=character)
            raise WrongStatus(earlier, f"{character} already has a request waiting.")
        waiting += len(asking)
    if waiting >= MOST_PENDING:
        raise Refused(f"A campaign can have at most {counted(MOST_PENDING, 'request')} waiting.")
    if is_open and ask.commitment not in ("", character.commitment):
        since = f"{character} has {kind.past_tense} since this page was opened."
        raise Stale(f"{since} Check it and ask again.")


def request(
    member: Member,
    kind: RequestedKind[Request, Asked, Ruled],
    ask: Asked,
    ruling: Ruled | None = None,
) -> Request:
    """`ruling` is the one that is about to follow, which any typed faces must fit."""
    with acting(member, as_gm=ask.secret) as actor:
        if earlier := _asked_before(actor, kind.model, ask):
            return earlier
        character = editable_character(actor, ask.character)
        roll = kind.model(
            campaign=actor.campaign,
            character=character,
            seal=Seal(campaign=actor.campaign) if ask.secret or character.is_hidden else None,
            requester=actor,
            replaces=ask.replaces,
            idempotency_key=ask.idempotency_key,
            request_digest=ask.digest,
        )
        _check_room(actor, kind, roll, ask)
        draft = kind.draft(actor, roll, ask, ruling)
        if ask.faces:
            check_typing(actor, roll)
            # This only tries whether they fit, so any face will do for what was not typed.
            with_typed_faces(draft.resolving, ask.faces, kind.noun, untyped=lambda *_: 1)
        if roll.seal:
            roll.seal.save()
        take_secret(actor, roll, kind.noun)
        roll.entry = write(
            actor,
            roll,
            kind.requested,
            **draft.fields,
            asked_by=actor.mention,
            note=ask.note,
            faces=ask.faces,
            seed=ask.client_seed,
            commitment=chain.commitment(roll.dice_secret),
            guarantee=guarantee_of(actor.is_gm, ask.client_seed),
            replaces=ask.replaces.ref if ask.replaces else "",
        )
        roll.save()
        answered = kind.model._default_manager.filter(character=character, requester=actor)
        answered.filter(is_unread=True).update(is_unread=False)
        if draft.approved_by:
            resolve(actor, roll, approved_by=draft.approved_by)
        return roll


def roll_now(
    member: Member,
    kind: RequestedKind[Request, Asked, Ruled],
    ask: Asked,
    ruling: Ruled | None = None,
) -> Request:
    """A GM's own request, confirmed in the same step."""
    with acting(member, as_gm=True) as gm:
        roll = request(gm, kind, ask, ruling)
        return confirm(gm, roll, ruling=ruling) if roll.is_pending else roll
