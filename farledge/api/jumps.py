from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from ninja import Router, Status

from campaign.core.errors import Refused
from campaign.core.value_types import Ref
from campaign.log.chain import Json
from campaign.models import Member
from campaign.sheets.access import character_or_404
from farledge.api import schemas, serializers
from farledge.api.access import GM, ApiRequest
from farledge.api.idempotency import idempotent, key_of
from farledge.api.serializers import listing
from jumps.jump import services as jump_services
from jumps.jump.assessment import Manner, Ruling
from jumps.jump.kind import JumpAsk
from jumps.models import Jump
from jumps.obstacles.lookups import obstacle_or_404
from jumps.rolls.lookups import jump_or_404, visible_jumps
from jumps.rolls.services import (
    NOT_YOURS_TO_WITHDRAW,
    confirm_roll,
    decline_roll,
    void_roll,
    withdraw_roll,
)
from jumps.rules.plan import Modifier
from jumps.rules.services import version_in_force

PAGE = 100
router = Router(tags=["Jumps"], exclude_unset=True)
ALL = "/{id:campaign_id}/jumps"
ONE = ALL + "/{ref:jump}"
AS_ASKED, NO_REASON = schemas.Confirmation(), schemas.Reason()


def manner_of(member: Member, target: schemas.Target) -> Manner:
    if (target.gap is None) == (target.obstacle is None):
        raise Refused("Give either a gap or an obstacle.")
    return Manner(
        obstacle_or_404(member, target.obstacle) if target.obstacle else None,
        target.roped,
        character_or_404(member, target.carrying) if target.carrying else None,
    )


@router.post(ALL, response={201: schemas.Jump})
def request_jump(request: ApiRequest, campaign_id: int, body: schemas.Request) -> Status[Json]:
    """409 if that character has a request pending. At an approved obstacle it is rolled at once."""
    # These keys are kept with their jumps, for ever.
    member, key = request.auth, key_of(request, body.idempotency_key)
    character = character_or_404(member, body.character, editable=True)
    manner = manner_of(member, body)
    ask = JumpAsk(
        character,
        body.kind,
        body.gap,
        manner.obstacle,
        note=body.note,
        drops=body.leave,
        faces=body.faces,
        secret=body.secret,
        client_seed=body.client_seed or "",
        commitment=body.commitment,
        idempotency_key=key,
        roped=manner.roped,
        passenger=manner.passenger,
    )
    return Status(201, serializers.jump(request, member, jump_services.request_jump(member, ask)))


@router.get(ALL, response=schemas.Page[schemas.Jump])
def list_jumps(
    request: ApiRequest,
    campaign_id: int,
    status: Jump.Status | None = None,
    before: Ref | None = None,
) -> Json:
    """Newest first."""
    member = request.auth
    found = visible_jumps(member).order_by("-pk")
    found = found.filter(status=status) if status else found
    found = found.filter(pk__lt=jump_or_404(member, before).pk) if before else found
    rows = list(found[: PAGE + 1])
    version = version_in_force(member.campaign)
    onward = {"before": rows[PAGE - 1].ref} if len(rows) > PAGE else {}
    return listing(
        request, [serializers.jump(request, member, row, version) for row in rows[:PAGE]], **onward
    )


@router.get(ONE, response=schemas.Jump)
def get_jump(request: ApiRequest, campaign_id: int, jump: str) -> Json:
    return serializers.jump(request, request.auth, jump_or_404(request.auth, jump))


def _act(
    request: ApiRequest, ref: str, body: object, service: Callable[..., Jump], **how: Any
) -> Json:
    member, jump = request.auth, jump_or_404(request.auth, ref)
    idempotent(request, body, lambda: service(member, jump, **how).ref)
    return serializers.jump(request, member, jump_or_404(member, ref))


@router.post(ONE + "/confirm", response=schemas.Jump, auth=GM)
def confirm_jump(
    request: ApiRequest, campaign_id: int, jump: str, body: schemas.Confirmation = AS_ASKED
) -> Json:
    """For GMs; it needs no body. If the odds have changed: 409, with a revision to send back."""
    modifiers = tuple(Modifier(m.reason, m.feet) for m in body.modifiers)
    ruling = Ruling(body.kind, body.gap, modifiers, body.reason)
    how = {"revision": body.revision, "ruling": ruling, "faces": body.faces}
    return _act(request, jump, body, confirm_roll, **how)


@router.post(ONE + "/decline", response=schemas.Jump, auth=GM)
def decline_jump(
    request: ApiRequest, campaign_id: int, jump: str, body: schemas.Reason = NO_REASON
) -> Json:
    """For GMs; it needs no body."""
    return _act(request, jump, body, decline_roll, reason=body.reason)


@router.post(ONE + "/withdraw", response=schemas.Jump)
def withdraw_jump(request: ApiRequest, campaign_id: int, jump: str) -> Json:
    if not jump_or_404(request.auth, jump).is_withdrawable_by(request.auth):
        raise PermissionDenied(NOT_YOURS_TO_WITHDRAW)
    return _act(request, jump, None, withdraw_roll)


@router.post(ONE + "/void", response=schemas.Jump, auth=GM)
def void_jump(
    request: ApiRequest, campaign_id: int, jump: str, body: schemas.Reason = NO_REASON
) -> Json:
    """For GMs. The reason is required, and the roll stays in view."""
    return _act(request, jump, body, void_roll, reason=body.reason)
