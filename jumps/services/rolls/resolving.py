"""Confirming a request, and rolling its dice."""

from collections.abc import Sequence

from campaign import visibility
from campaign.models import Campaign, Member
from campaign.rules.errors import Refused
from campaign.services.locking import Actor, acting
from campaign.visibility import event_for
from jumps.entries.requests import Requested
from jumps.entries.rolls import faces_text
from jumps.lookups import Request
from jumps.models import RequestedRoll, Roll
from jumps.proof.faces import DiceSource
from jumps.services.rolls.committing import give_up_secret
from jumps.services.rolls.kind import requested_kind_of
from jumps.services.rolls.recording import current, write


def check_typing(actor: Member, roll: Roll) -> None:
    if not actor.campaign.typed_dice:
        raise Refused("This campaign does not allow physical dice.", field="faces")
    if roll.is_blind and not actor.is_gm:
        raise Refused("A blind roll cannot use your own dice: you would see them.", field="faces")
    if not visibility.sees_behind(actor, roll.gap_seal):
        # Whether a save is needed would tell the player how wide it is.
        raise Refused("At a hidden gap, only the GM can type dice.", field="faces")


def objection(campaign: Campaign, roll: RequestedRoll, request: Requested) -> str:
    """Why a request that was allowed when it was made may not be rolled now, if it may not."""
    if not roll.character.is_active:
        return f"{roll.character} is {roll.character.status}, and cannot {request.noun}."
    if request.faces and not campaign.typed_dice:
        return f"Physical dice were turned off after {request.asked_by} typed these faces."
    return ""


def confirm(
    member: Member,
    roll: Request,
    *,
    revision: str | None = None,
    ruling: object = None,
    faces: Sequence[int] = (),
) -> Request:
    """`revision` is what the GM was looking at; without one, the request as it was made."""
    with acting(member, as_gm=True) as gm:
        roll = current(gm, roll, Roll.Status.PENDING)
        requested_kind_of(roll).check_confirmation(gm, roll, revision, ruling)
        resolve(gm, roll, ruling=ruling, faces=faces)
        return roll


def resolve(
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
        check_typing(actor, roll)
    typed = tuple(faces) or request.faces or None
    typed_by = typed and (request.asked_by if typed == request.faces else actor.mention)
    dice = DiceSource(kind.noun, roll.dice_secret, request.seed, typed)
    try:
        result = kind.resolve(actor, roll, ruling, dice)
    except Refused as refusal:
        if faces or refusal.field != "faces":
            raise
        earlier = f"The faces that {request.asked_by} typed ({faces_text(request.faces)})"
        message = f"{earlier} no longer fit. {refusal} Type them as they should be, or decline."
        raise Refused(message, field="faces") from None
    roll.entry = write(
        actor,
        roll,
        kind.rolled,
        **result,
        **give_up_secret(roll, is_correctable=kind.rolled.is_correctable),
        **({"faces": typed} if typed else {}),
        asked_by=request.asked_by,
        confirmed_by=(approved_by or actor).mention,
        in_advance=approved_by is not None,
        typed_by=typed_by,
        guarantee="typed" if typed_by else request.guarantee,
        seed=request.seed,
        commitment=request.commitment,
        note=request.note,
        replaces=request.replaces,
    )
    roll.status = Roll.Status.ROLLED
    roll.save()
    kind.follow_through(actor, roll)
