"""The one way to roll, whatever the kind: commit, request, confirm, end, void and reveal.

What differs between kinds is behind the interface in `kind.py`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.db.models import Q

from campaign.core.amounts import counted
from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, LockedCampaign, acting
from campaign.log import chain, visibility
from campaign.log.commitments import renew_secrets
from campaign.log.events import SealLifted
from campaign.log.services import lift_seal, record, tell_open_pages
from campaign.log.visibility import event_for
from campaign.models import Campaign, Entry, Member, Seal
from campaign.sheets.access import editable_character
from jumps.models import InstantRoll, RequestedRoll, Roll, requested_models
from jumps.proof.faces import DiceSource, secret_after
from jumps.rolls.events import (
    Declined,
    DiceCommitted,
    Requested,
    RollEvent,
    Withdrawn,
    faces_text,
    guarantee_of,
)
from jumps.rolls.kind import (
    Asked,
    AskedAtOnce,
    InstantAsk,
    InstantFields,
    InstantKind,
    RequestedKind,
    RequestFields,
    ResultFields,
    RollAsk,
    Ruled,
    kind_of,
    requested_kind_of,
)
from jumps.rolls.lookups import AnyRequest, AnyRoll, visible_rolls
from jumps.rules.resolving import with_typed_faces

MOST_CORRECTIONS = 100  # stored secrets rely on this figure
MOST_PENDING = 200
ROLLED_ELSEWHERE = "You have rolled elsewhere since this page last heard. Roll again to go ahead."
NOT_YOURS_TO_WITHDRAW = "Only a character's player or a GM can withdraw a request."


class WrongStatus(Stale):
    """The roll is not in the state that the action needs. It carries the roll as it stands."""

    def __init__(self, roll: Roll, message: str = "") -> None:
        state = "still pending" if roll.is_pending else f"already {roll.status}"
        super().__init__(message or f"{roll} is {state}.")
        self.roll = roll


def current_roll(actor: Actor, roll: AnyRoll, *statuses: str) -> AnyRoll:
    """The roll as it stands, which must be in one of these states."""
    roll = visible_rolls(actor, type(roll)).get(pk=roll.pk)
    if roll.status not in statuses:
        raise WrongStatus(roll)
    return roll


def record_for_roll(author: Actor | LockedCampaign, roll: Roll, event: RollEvent) -> Entry:
    """Record one of the roll's events, under whatever seals the roll has."""
    return record(author, event, seal=roll.seal, gap_seal=roll.gap_seal)


def _commit_for_roll(actor: Actor, roll: Roll, noun: str, secret: str) -> None:
    """Publish a commitment that is for this roll alone."""
    committed = DiceCommitted(
        roll_ref=roll.ref,
        character=roll.character_mention,
        obstacle=roll.obstacle_mention,
        what=noun,
        commits={roll.ref: chain.commitment(secret)},
    )
    record_for_roll(actor, roll, committed)


def _give_up_secret(roll: RequestedRoll, *, is_correctable: bool = False) -> dict[str, str]:
    """Retires a secret that an event reveals. Returns the commitments that the event must make."""
    roll.dice_secret = ""
    commits = {} if roll.seal else renew_secrets([roll.character])
    if is_correctable:
        # One commitment fixes them all, or a first correction could choose the dice of a second.
        roll.correction_secret = chain.new_secret()
        commits[roll.ref] = chain.hashed(roll.correction_secret, MOST_CORRECTIONS)
    return commits


def secret_for_correction(gm: Actor, roll: RequestedRoll, noun: str, number: int) -> str:
    """The secret for a roll's first correction, its second and so on."""
    if number > MOST_CORRECTIONS:
        raise Refused(f"A roll can be corrected {MOST_CORRECTIONS} times. Void it instead.")
    if roll.correction_secret:
        return chain.hashed(roll.correction_secret, MOST_CORRECTIONS - number)
    _commit_for_roll(gm, roll, noun, secret := chain.new_secret())
    return secret


def _asked_before(actor: Actor, model: type[AnyRequest], ask: RollAsk) -> AnyRequest | None:
    if not ask.idempotency_key:
        return None
    own = visible_rolls(actor, model).filter(requester=actor)
    roll = own.filter(idempotency_key=ask.idempotency_key).first()
    if roll and roll.request_digest != ask.digest:
        raise Refused("That idempotency key was used for a different request.")
    return roll


def _check_can_request(
    actor: Actor, kind: RequestedKind[Any, Any, Any], roll: RequestedRoll, ask: RollAsk
) -> None:
    character, is_open, verb = roll.character, roll.seal is None, kind.noun_for(ask)
    if character.is_stash:
        raise Refused(f"{character} is a stash, and cannot {verb}.")
    if not character.is_active:
        raise Refused(f"{character} is {character.status}, and cannot {verb}.")
    waiting = 0
    # Of any kind, since they would share the character's commitment.
    for model in requested_models():
        pending = visible_rolls(actor, model).filter(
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
        since = f"{character} has had a try since this page was opened."
        raise Stale(f"{since} Check it and ask again.")


def request_roll(
    member: Member,
    kind: RequestedKind[AnyRequest, Asked, Ruled],
    ask: Asked,
    ruling: Ruled | None = None,
) -> AnyRequest:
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
        _check_can_request(actor, kind, roll, ask)
        # A secret roll cannot use its character's commitment: the players would see it change.
        roll.dice_secret = chain.new_secret() if roll.seal else character.dice_secret
        common = RequestFields(
            roll_ref=roll.ref,
            character=character.mention,
            asked_by=actor.mention,
            note=ask.note,
            faces=tuple(ask.faces),
            seed=ask.client_seed,
            commitment=chain.commitment(roll.dice_secret),
            guarantee=guarantee_of(actor.is_gm, ask.client_seed),
            replaces=ask.replaces.ref if ask.replaces else "",
        )
        draft, noun = kind.draft(actor, roll, ask, ruling, common), kind.noun_for(ask)
        if ask.faces:
            check_physical_dice(actor, roll)
            # This only tries whether they fit, so any face will do for what was not typed.
            with_typed_faces(draft.resolving, ask.faces, noun, untyped=lambda *_: 1)
        if roll.seal:
            roll.seal.save()
            _commit_for_roll(actor, roll, noun, roll.dice_secret)
        roll.entry = record_for_roll(actor, roll, draft.event)
        roll.save()
        answered = kind.model._default_manager.filter(character=character, requester=actor)
        answered.filter(is_unread=True).update(is_unread=False)
        if draft.approved_by:
            _resolve(actor, roll, approved_by=draft.approved_by)
        return roll


def request_and_confirm(
    member: Member,
    kind: RequestedKind[AnyRequest, Asked, Ruled],
    ask: Asked,
    ruling: Ruled | None = None,
) -> AnyRequest:
    """A GM's own request, confirmed in the same step."""
    with acting(member, as_gm=True) as gm:
        roll = request_roll(gm, kind, ask, ruling)
        return confirm_roll(gm, roll, ruling=ruling) if roll.is_pending else roll


def check_physical_dice(actor: Member, roll: Roll) -> None:
    if not actor.campaign.typed_dice:
        raise Refused("This campaign does not allow physical dice.", field="faces")
    if roll.is_blind and not actor.is_gm:
        raise Refused("A blind roll cannot use your own dice: you would see them.", field="faces")
    if not visibility.sees_behind(actor, roll.gap_seal):
        # Whether a save is needed would tell the player how wide it is.
        raise Refused("While its size is hidden, only the GM can type dice.", field="faces")


def objection(campaign: Campaign, roll: RequestedRoll, request: Requested) -> str:
    """Why a request that was allowed when it was made may not be rolled now, if it may not."""
    if not roll.character.is_active:
        return f"{roll.character} is {roll.character.status}, and cannot {request.noun}."
    if request.faces and not campaign.typed_dice:
        return f"Physical dice were turned off after {request.asked_by} typed these faces."
    return ""


def confirm_roll(
    member: Member,
    roll: AnyRequest,
    *,
    revision: str | None = None,
    ruling: object = None,
    faces: Sequence[int] = (),
) -> AnyRequest:
    """`revision` is what the GM was looking at; without one, the request as it was made."""
    with acting(member, as_gm=True) as gm:
        roll = current_roll(gm, roll, Roll.Status.PENDING)
        requested_kind_of(roll).check_confirmation(gm, roll, revision, ruling)
        _resolve(gm, roll, ruling=ruling, faces=faces)
        return roll


def _resolve(
    actor: Actor,
    roll: RequestedRoll,
    *,
    ruling: object = None,
    faces: Sequence[int] = (),
    approved_by: Member | None = None,
) -> None:
    kind, request = requested_kind_of(roll), event_for(visibility.GMS, roll.entry, Requested)
    if problem := objection(actor.campaign, roll, request):
        raise Refused(f"{problem} This request can only be declined.")
    if faces:
        check_physical_dice(actor, roll)
    typed = tuple(faces) or request.faces or None
    typist = request.asked_by if typed == request.faces else actor.mention
    common = ResultFields(
        roll_ref=roll.ref,
        character=roll.character.mention,
        asked_by=request.asked_by,
        confirmed_by=(approved_by or actor).mention,
        in_advance=approved_by is not None,
        faces=typed or (),
        typed_by=typist if typed else None,
        guarantee="typed" if typed else request.guarantee,
        seed=request.seed,
        commitment=request.commitment,
        secret=roll.dice_secret,
        note=request.note,
        replaces=request.replaces,
    )
    dice = DiceSource(kind.noun_for(roll), roll.dice_secret, request.seed, typed)
    try:
        result = kind.resolve(actor, roll, ruling, dice, common)
    except Refused as refusal:
        if faces or refusal.field != "faces":
            raise
        earlier = f"The faces that {request.asked_by} typed ({faces_text(request.faces)})"
        message = f"{earlier} no longer fit. {refusal} Type them as they should be, or decline."
        raise Refused(message, field="faces") from None
    commits = _give_up_secret(roll, is_correctable=result.is_correctable)
    roll.entry = record_for_roll(actor, roll, result.committing_to(commits))
    roll.status = Roll.Status.ROLLED
    roll.save()
    kind.follow_through(actor, roll)


def _unsaved(actor: Actor, ask: InstantAsk) -> InstantRoll:
    character = editable_character(actor, ask.character) if ask.character else None
    if character and character.is_stash:
        raise Refused(f"{character} is a stash, and cannot roll.")
    if character and not character.is_active:
        raise Refused(f"{character} is {character.status}, and cannot roll.")
    is_secret = ask.secret or bool(character and character.is_hidden)
    return InstantRoll(
        campaign=actor.campaign,
        character=character,
        requester=actor,
        replaces=ask.replaces,
        status=Roll.Status.ROLLED,
        seal=Seal(campaign=actor.campaign) if is_secret else None,
        result_seal=Seal(campaign=actor.campaign) if ask.blind and not is_secret else None,
    )


def _renew_own(actor: Actor, *, is_followed: bool) -> dict[str, str]:
    if not is_followed:
        return renew_secrets([actor])
    actor.dice_secret = secret_after(actor.dice_secret)
    actor.save(update_fields=["dice_secret"])
    return {actor.ref: actor.commitment}


def roll_at_once(member: Member, kind: InstantKind[AskedAtOnce], ask: AskedAtOnce) -> InstantRoll:
    with acting(member, as_gm=ask.secret) as actor:
        roll = _unsaved(actor, ask)
        if ask.faces:
            check_physical_dice(actor, roll)
        if not roll.seal and ask.commitment not in ("", actor.commitment):
            raise Stale(ROLLED_ELSEWHERE)
        throwing = kind.prepare(actor, roll, ask)
        # Players would see a GM's own commitment change, so a secret roll has one to itself.
        secret = chain.new_secret() if roll.seal else actor.dice_secret
        common = InstantFields(
            roll_ref=roll.ref,
            note=ask.note,
            replaces=ask.replaces.ref if ask.replaces else "",
            typed_by=actor.mention if ask.faces else None,
            guarantee="typed" if ask.faces else guarantee_of(actor.is_gm, ask.client_seed),
            seed=ask.client_seed,
            commitment=chain.commitment(secret),
            secret=secret,
            follows=ask.follows.ref if ask.follows else "",
        )
        dice = DiceSource(kind.noun, secret, ask.client_seed, tuple(ask.faces) or None)
        result = throwing(dice, common)
        if seal := roll.seal or roll.result_seal:
            seal.save()
        if roll.seal:
            _commit_for_roll(actor, roll, kind.noun, secret)
        commits = {} if roll.seal else _renew_own(actor, is_followed=ask.is_followed)
        roll.entry = record_for_roll(actor, roll, result.committing_to(commits))
        roll.save()
        kind.follow_through(actor, roll)
        return roll


def _end(
    actor: Actor, roll: RequestedRoll, status: str, ending: type[Declined | Withdrawn], reason: str
) -> None:
    event = ending(
        roll_ref=roll.ref,
        character=roll.character.mention,
        obstacle=roll.obstacle_mention,
        reason=reason,
        secret=roll.dice_secret,
    )
    record_for_roll(actor, roll, event.committing_to(_give_up_secret(roll)))
    roll.status, roll.is_unread = status, roll.requester_id != actor.pk
    roll.save()


def decline_roll(member: Member, roll: AnyRequest, reason: str = "") -> AnyRequest:
    with acting(member, as_gm=True) as gm:
        roll = current_roll(gm, roll, Roll.Status.PENDING)
        _end(gm, roll, Roll.Status.DECLINED, requested_kind_of(roll).declined, reason)
        return roll


def withdraw_roll(member: Member, roll: AnyRequest, reason: str = "") -> AnyRequest:
    with acting(member) as actor:
        if not roll.is_withdrawable_by(actor):
            raise PermissionDenied(NOT_YOURS_TO_WITHDRAW)
        roll = current_roll(actor, roll, Roll.Status.PENDING)
        _end(actor, roll, Roll.Status.WITHDRAWN, requested_kind_of(roll).withdrawn, reason)
        return roll


def withdraw_all(actor: Actor, which: Q, reason: str) -> None:
    for model in requested_models():
        for roll in visible_rolls(actor, model).filter(which, status=Roll.Status.PENDING):
            withdraw_roll(actor, roll, reason)


def abandon_all(campaign: LockedCampaign, by: Actor | None, reason: str) -> None:
    """Ends every open request after an import or a restore, which has canceled the commitments."""
    for model in requested_models():
        rolls = model._default_manager.filter(campaign=campaign)
        rolls.exclude(correction_secret="").update(correction_secret="")
        pending = rolls.filter(status=Roll.Status.PENDING)
        for roll in pending.select_related(*model.RELATED).order_by("pk"):
            withdrawn = requested_kind_of(roll).withdrawn(
                roll_ref=roll.ref,
                character=roll.character.mention,
                obstacle=roll.obstacle_mention,
                reason=reason,
            )
            record_for_roll(by or campaign, roll, withdrawn)
            roll.status, roll.dice_secret, roll.is_unread = Roll.Status.WITHDRAWN, "", True
            roll.save()


def dismiss_answer(member: Member, roll: RequestedRoll) -> None:
    """The requester has read how it ended."""
    with acting(member) as actor:
        if roll.requester_id != actor.pk:
            raise PermissionDenied("Only whoever asked can dismiss the answer.")
        if type(roll)._default_manager.filter(pk=roll.pk, is_unread=True).update(is_unread=False):
            tell_open_pages(actor.campaign_id)


def amendable_roll(gm: Actor, roll: AnyRoll, reason: str, seen: int | None) -> AnyRoll:
    """The standing roll, unless it has been corrected since the GM's page was drawn."""
    if not reason.strip():
        raise Refused("Give a reason. The players will see it.", field="reason")
    roll = current_roll(gm, roll, Roll.Status.ROLLED)
    if seen is not None and roll.entry.seq > seen:
        change = event_for(gm, roll.entry).sentence()
        raise Stale(f"This changed after you opened the page. {change} Send it again to go ahead.")
    return roll


def void_roll(member: Member, roll: AnyRoll, reason: str, seen: int | None = None) -> AnyRoll:
    with acting(member, as_gm=True) as gm:
        roll = amendable_roll(gm, roll, reason, seen)
        kind = kind_of(roll)
        record_for_roll(gm, roll, kind.void_event(gm, roll, reason))
        roll.mark_void()
        kind.follow_through(gm, roll)
        return roll


def roll_again(
    member: Member,
    roll: AnyRoll,
    seen: int | None = None,
    *,
    client_seed: str = "",
    commitment: str = "",
) -> AnyRoll:
    """A new roll in place of a voided one, from the sheet and rules as they now stand."""
    with acting(member, as_gm=True) as gm:
        roll = current_roll(gm, roll, Roll.Status.VOID)
        if type(roll)._default_manager.filter(replaces=roll).exists():
            raise WrongStatus(roll, f"{roll} has already been rolled again.")
        again: Any
        seeded: dict[str, Any] = {"client_seed": client_seed, "commitment": commitment}
        match kind := kind_of(roll):
            case RequestedKind():
                ask, ruling = kind.second_try(gm, roll, seen)
                again = request_and_confirm(gm, kind, replace(ask, **seeded), ruling)
            case InstantKind() if isinstance(roll, InstantRoll):
                again = roll_at_once(gm, kind, replace(kind.second_try(gm, roll, seen), **seeded))
        return cast(AnyRoll, again)


def reveal_roll(member: Member, roll: AnyRoll) -> AnyRoll:
    with acting(member, as_gm=True) as gm:
        roll = current_roll(gm, roll, *set(Roll.Status) - {Roll.Status.PENDING})
        noun, character = kind_of(roll).noun_for(roll), roll.character
        seal, what = (roll.gap_seal, "result") if roll.is_blind else (roll.seal, noun)
        if seal is None or seal.lifted:
            raise Stale(f"The players can already see this {noun}.")
        if character and character.is_hidden:
            raise Refused(f"Reveal {character} first: this {noun} would give it away.")
        reveal = SealLifted(what=what, roll_ref=roll.ref, character=roll.character_mention)
        lift_seal(gm, seal, reveal)
        if roll.status == Roll.Status.ROLLED:
            kind_of(roll).follow_through(gm, roll)
        return roll
