from django.db.models import QuerySet
from ninja import Router, Status

from campaign.core.errors import Refused
from campaign.log import visibility
from campaign.log.chain import Json
from campaign.models import Character, Member
from campaign.sheets.access import character_or_404
from farledge.api import schemas
from farledge.api.access import GM, ApiRequest
from farledge.api.idempotency import idempotent
from farledge.api.serializers import board, jump, listing, obstacle
from jumps.obstacles import moving
from jumps.obstacles import services as obstacle_services
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.lookups import obstacle_or_404, position_of, visible_obstacles
from jumps.obstacles.services import call_on, create_obstacle
from jumps.rolls.lookups import visible_jumps

router = Router(tags=["Obstacles"], exclude_unset=True)
ALL = "/{id:campaign_id}/obstacles"
ONE = ALL + "/{ref:obstacle}"


def _chosen(gm: Member, body: schemas.Chosen) -> QuerySet[Character]:
    found = visibility.characters(gm).filter(ref__in=body.characters)
    if unknown := set(body.characters) - {character.ref for character in found}:
        raise Refused(f"This campaign has no character {min(unknown)}.")
    return found


@router.get(ALL, response=schemas.Page[schemas.Obstacle])
def list_obstacles(request: ApiRequest, campaign_id: int) -> Json:
    rows = visible_obstacles(request.auth).order_by("-pk")
    return listing(request, [obstacle(request.auth, row) for row in rows])


@router.post(ALL, response={201: schemas.Board}, auth=GM)
def add_obstacle(request: ApiRequest, campaign_id: int, body: schemas.NewObstacle) -> Status[Json]:
    """For GMs."""
    fields = body.as_columns(body.given())
    ref = idempotent(request, body, lambda: create_obstacle(request.auth, **fields).ref)
    return Status(201, get_obstacle(request, campaign_id, ref))


@router.get(ONE, response=schemas.Board)
def get_obstacle(request: ApiRequest, campaign_id: int, obstacle: str) -> Json:
    """With everyone's odds, and who has crossed."""
    return board(request.auth, obstacle_or_404(request.auth, obstacle))


@router.post(ONE + "/call", response=schemas.Board, auth=GM)
def call_on_characters(
    request: ApiRequest, campaign_id: int, obstacle: str, body: schemas.Calling
) -> Json:
    """For GMs. Each can then roll once without waiting."""
    gm, row = request.auth, obstacle_or_404(request.auth, obstacle)

    def call() -> list[str]:
        return call_on(gm, obstacle=row, characters=_chosen(gm, body), note=body.note)

    idempotent(request, body, call)
    return board(gm, row)


@router.post(ONE + "/roll", response=schemas.Crossing, auth=GM)
def roll_for_characters(
    request: ApiRequest, campaign_id: int, obstacle: str, body: schemas.Rolling
) -> Json:
    """For GMs."""
    gm, row = request.auth, obstacle_or_404(request.auth, obstacle)

    def roll() -> tuple[list[str], list[str]]:
        crossing = roll_for_group(gm, obstacle=row, characters=_chosen(gm, body), roped=body.roped)
        return [jump.ref for jump in crossing.rolled], crossing.skipped

    refs, skipped = idempotent(request, body, roll)
    found = {j.ref: j for j in visible_jumps(gm).filter(ref__in=refs)}
    return {"rolled": [jump(request, gm, found[ref]) for ref in refs], "skipped": skipped}


@router.post(ONE + "/show", response=schemas.Board, auth=GM)
def show_obstacle(request: ApiRequest, campaign_id: int, obstacle: str) -> Json:
    """For GMs. It shows a draft to the players, and needs no body."""
    row = obstacle_or_404(request.auth, obstacle)
    idempotent(
        request, None, lambda: obstacle_services.show_obstacle(request.auth, obstacle=row).ref
    )
    return get_obstacle(request, campaign_id, obstacle)


@router.post(ONE + "/move", response=schemas.Board, auth=GM)
def move_characters(
    request: ApiRequest, campaign_id: int, obstacle: str, body: schemas.Moving
) -> Json:
    """For GMs. It needs no roll. Whoever is there already stays as they are."""
    gm, row = request.auth, obstacle_or_404(request.auth, obstacle)

    def move() -> None:
        chosen = _chosen(gm, body)
        moving.move_people(
            gm, obstacle=row, characters=chosen, place=body.place, how=body.how, fall=body.fall
        )

    idempotent(request, body, move)
    return board(gm, row)


@router.post(ONE + "/throw", response=schemas.Board)
def throw_gear(
    request: ApiRequest, campaign_id: int, obstacle: str, body: schemas.Throwing
) -> Json:
    """It needs no roll. To leave gear where the character is, give that place."""
    member, row = request.auth, obstacle_or_404(request.auth, obstacle)
    character = character_or_404(member, body.character, editable=True)

    def throw() -> None:
        place = body.place or row.kind.within_a_throw(position_of(row, character))[0]
        moving.throw_gear(member, obstacle=row, character=character, drops=body.items, place=place)

    idempotent(request, body, throw)
    return board(member, row)
