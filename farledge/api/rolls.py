from typing import Literal

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from campaign.core.dice.reading import parse_roll
from campaign.core.errors import Refused
from campaign.core.value_types import Ref
from campaign.log.chain import Json
from campaign.models import Member
from campaign.sheets.access import character_or_404
from farledge.api import schemas, serializers
from farledge.api.access import GM, ApiRequest
from farledge.api.idempotency import idempotent
from farledge.api.jumps import NO_REASON, PAGE
from farledge.api.serializers import listing
from jumps.clock.events import WanderingRolled
from jumps.dice.attempts import Attempt
from jumps.dice.events import DiceRolled
from jumps.dice.odds import odds_of
from jumps.dice.services import DiceAsk, roll_dice
from jumps.models import InstantRoll
from jumps.rolls import services as roll_services
from jumps.rolls.lookups import visible_instant_rolls

router = Router(tags=["Rolls"], exclude_unset=True)
ALL = "/{id:campaign_id}/rolls"
ONE = ALL + "/{ref:roll}"


def _rolls(member: Member) -> QuerySet[InstantRoll]:
    return visible_instant_rolls(member).filter(
        entry__kind__in=(DiceRolled.kind, WanderingRolled.kind)
    )


@router.get("/{id:campaign_id}/chance", response=schemas.Chance)
def get_chance(request: ApiRequest, campaign_id: int, dice: str) -> Json:
    """The exact chance of dice with a target, or of one of a repeat. Write + as %2B."""
    odds = odds_of(parse_roll(dice).line)
    if odds.too_many:
        raise Refused(odds.too_many)
    if not odds.chances:
        raise Refused("Give a target, as in 2d6>=7. In an address, write + as %2B.")
    if odds.chance is None:
        raise Refused("These rolls have different chances. Ask for one at a time.")
    return {"chance": str(odds.chance)}


@router.post(ALL, response={201: schemas.Roll})
def make_roll(request: ApiRequest, campaign_id: int, body: schemas.NewRoll) -> Status[Json]:
    """It is rolled at once, with the caller's own commitment."""
    member = request.auth
    character = character_or_404(member, body.character, editable=True) if body.character else None
    dice, label, is_unseen = ("", "", False) if body.dice is None else parse_roll(body.dice)
    is_unseen |= body.secret
    ask = DiceAsk(
        attempt=Attempt(body.check or "", body.named, str(dice), body.modifier or 0),
        character=character,
        note=body.label or label,
        secret=is_unseen and member.is_gm,
        blind=is_unseen and not member.is_gm,
        faces=body.faces,
        client_seed=body.client_seed or "",
        commitment=body.commitment,
    )
    asked = body.model_dump(exclude={"client_seed", "commitment"})  # a retry may renew those
    ref = idempotent(request, asked, lambda: roll_dice(member, ask).ref)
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
    return listing(
        request, [serializers.roll(request, member, row) for row in rows[:PAGE]], **onward
    )


@router.get(ONE, response=schemas.Roll)
def get_roll(request: ApiRequest, campaign_id: int, roll: str) -> Json:
    return serializers.roll(
        request, request.auth, get_object_or_404(_rolls(request.auth), ref=roll)
    )


@router.post(ONE + "/void", response=schemas.Roll, auth=GM)
def void_roll(
    request: ApiRequest, campaign_id: int, roll: str, body: schemas.Reason = NO_REASON
) -> Json:
    """For GMs. The reason is required, and the roll stays in view."""
    row = get_object_or_404(_rolls(request.auth), ref=roll)
    idempotent(request, body, lambda: roll_services.void_roll(request.auth, row, body.reason).ref)
    return get_roll(request, campaign_id, roll)
