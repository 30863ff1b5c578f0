from typing import Literal

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from campaign.entries.base import Ref
from campaign.models import Member
from campaign.proof.chain import Json
from campaign.rules.errors import Refused
from campaign.rules.notation import parse_roll
from campaign.views.access import character_or_404
from farledge.api import schemas, shapes
from farledge.api.access import GM, ApiRequest
from farledge.api.idempotency import once
from farledge.api.jumps import NO_REASON, PAGE
from jumps import lookups
from jumps.entries.dice_rolls import DiceRolled
from jumps.models import InstantRoll
from jumps.rules.chances import TOO_MANY, chance_of
from jumps.rules.checks import Attempt
from jumps.services.kinds.dice import DiceAsk, roll_dice
from jumps.services.rolls import amending

router = Router(tags=["Rolls"], exclude_unset=True)
ALL = "/{id:campaign_id}/rolls"
ONE = ALL + "/{ref:roll}"


def _rolls(member: Member) -> QuerySet[InstantRoll]:
    return lookups.instant_rolls(member).filter(entry__kind=DiceRolled.kind)


@router.get("/{id:campaign_id}/chance", response=schemas.Chance)
def get_chance(request: ApiRequest, campaign_id: int, dice: str) -> Json:
    """The exact chance of dice with a target. In an address, write + as %2B."""
    notation, _ = parse_roll(dice)
    if not notation.comparison:
        raise Refused("Give a target, as in 2d6>=7. In an address, write + as %2B.")
    if (chance := chance_of(notation)) is None:
        raise Refused(TOO_MANY)
    return {"chance": str(chance)}


@router.post(ALL, response={201: schemas.Roll})
def make_roll(request: ApiRequest, campaign_id: int, body: schemas.NewRoll) -> Status[Json]:
    """It is rolled at once, with the caller's own commitment."""
    member = request.auth
    character = character_or_404(member, body.character, editable=True) if body.character else None
    dice, label = ("", "") if body.dice is None else parse_roll(body.dice)
    ask = DiceAsk(
        attempt=Attempt(body.check or "", body.named, str(dice), body.modifier or 0),
        character=character,
        note=body.label or label,
        secret=body.secret and member.is_gm,
        blind=body.secret and not member.is_gm,
        faces=body.faces,
        client_seed=body.client_seed or "",
        commitment=body.commitment,
    )
    asked = body.model_dump(exclude={"client_seed", "commitment"})  # a retry may renew those
    ref = once(request, asked, lambda: roll_dice(member, ask).ref)
    return Status(201, get_roll(request, campaign_id, ref))


@router.get(ALL, response=schemas.Page[schemas.Roll])
def list_rolls(
    request: ApiRequest,
    campaign_id: int,
    status: Literal["rolled", "void"] | None = None,
    before: Ref | None = None,
) -> Json:
    """Newest first. Jumps and rolled-up characters are not among them."""
    member, found = request.auth, _rolls(request.auth)
    found = found.filter(pk__lt=get_object_or_404(found, ref=before).pk) if before else found
    found = found.filter(status=status) if status else found
    rows = list(found.order_by("-pk")[: PAGE + 1])
    onward = {"before": rows[PAGE - 1].ref} if len(rows) > PAGE else {}
    return shapes.listing(
        request, [shapes.roll(request, member, row) for row in rows[:PAGE]], **onward
    )


@router.get(ONE, response=schemas.Roll)
def get_roll(request: ApiRequest, campaign_id: int, roll: str) -> Json:
    return shapes.roll(request, request.auth, get_object_or_404(_rolls(request.auth), ref=roll))


@router.post(ONE + "/void", response=schemas.Roll, auth=GM)
def void_roll(
    request: ApiRequest, campaign_id: int, roll: str, body: schemas.Reason = NO_REASON
) -> Json:
    """For GMs. The reason is required, and the roll stays in view."""
    row = get_object_or_404(_rolls(request.auth), ref=roll)
    once(request, body, lambda: amending.void(request.auth, row, body.reason).ref)
    return get_roll(request, campaign_id, roll)
